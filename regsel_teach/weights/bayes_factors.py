"""How strongly the data favour one model over another."""

import numpy as np

from ..errors import RegselError
from ..scores.criteria import loo_log_predictive
from ..scores.model import Model
from .weighting import g_prior, liang_log_weight


def log_bayes_factor(
    model: Model, against: Model, g: float | None = None, prior: str = "g"
) -> float:
    """log P(Y given model) − log P(Y given against).

    The prior is Zellner's, with g = n unless `g` is given, so the units do not matter. Under
    ``prior="liang"``, multiplying the response by c adds log c for each extra column.

    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> round(rt.log_bayes_factor(models.model(["x1"]), models.model([]), prior="liang"), 3)
    7.895
    """
    require_comparable(model, against)
    if prior == "liang":
        return float(liang_log_weight(model.summary, 0) - liang_log_weight(against.summary, 0))
    log_weight = g_prior(model.design, g).log_weight
    return float(log_weight(model.summary) - log_weight(against.summary))


def log_pseudo_bayes_factor(model: Model, against: Model) -> float:
    """The same comparison, by how well each model predicts every case from the others.

    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> round(rt.log_pseudo_bayes_factor(models.model(["x1"]), models.model([])), 3)
    3.838
    """
    require_comparable(model, against)
    return model.score(loo_log_predictive) - against.score(loo_log_predictive)


def require_comparable(model: Model, against: Model) -> None:
    """Refuse two models that do not explain the very same values."""
    if not isinstance(model, Model) or not isinstance(against, Model):
        raise RegselError("Give two models, such as models.best('bic') and models.model([]).")
    if not np.array_equal(model.design.y, against.design.y):
        raise RegselError(
            "These two models have different responses or different cases, so they cannot be "
            "compared. Take both from one call of rt.all_subsets."
        )
