"""Say so when a plot or widget is given the wrong kind of result."""

from ..errors import RegselError
from ..scores.model import Model


def require(value: object, kind: type, wanted: str) -> None:
    if not isinstance(value, kind):
        raise RegselError(f"This needs {wanted}, not a {type(value).__name__}.")


def require_model(model: object) -> None:
    require(model, Model, 'one model, such as models.best("aic")')
