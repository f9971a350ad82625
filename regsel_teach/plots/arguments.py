"""Say so when a plot or widget is given the wrong kind of result."""

from ..errors import RegselError
from ..scores.model import Model
from ..search.subsets import Subsets
from ..weights.posterior import Posterior


def require(value: object, kind: type, wanted: str) -> None:
    if not isinstance(value, kind):
        raise RegselError(f"This needs {wanted}, not a {type(value).__name__}.")


def require_model(model: object) -> None:
    require(model, Model, 'one model, such as models.best("aic")')


def require_models(models: object) -> None:
    require(models, Subsets, "the result of rt.all_subsets")


def require_posterior(posterior: object) -> None:
    examples = "models.posterior(alpha=2) or the result of rt.sample_models"
    require(posterior, Posterior, f"probabilities over models, such as {examples}")
