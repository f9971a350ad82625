"""How strongly the data favour one model over another."""

import numpy as np

from ..errors import RegselError, unknown_name
from ..priors.slopes import Flat, SlopePrior, as_g_prior
from ..scores.criteria import loo_log_predictive
from ..scores.model import Model


def log_bayes_factor(
    model: Model, against: Model, g: float | SlopePrior | None = None, prior: str = "g"
) -> float:
    """log P(Y given model) − log P(Y given against). A positive value favours `model`.

    Parameters
    ----------
    model, against
        Two models of the same cases.
    g
        A number, or a prior on g from ``rt.priors``. By default g = n.
    prior
        ``"g"`` for Zellner's g-prior, under which the units do not matter. ``"liang"`` for the flat
        prior (7) of Liang (2002), under which multiplying the response by c adds log c for each
        extra column.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> pair = models.model(["x1"]), models.model([])
    >>> round(rt.log_bayes_factor(*pair), 3), round(rt.log_bayes_factor(*pair, prior="liang"), 3)
    (2.789, 7.895)
    """
    require_comparable(model, against)
    slopes = Flat() if is_liangs(prior, g) else as_g_prior(g, model.n_cases)
    return float(slopes.log_weight(model.statistics) - slopes.log_weight(against.statistics))


def is_liangs(prior: str, g: object) -> bool:
    """Whether `prior` names Liang's flat prior, and not the g-prior."""
    if (name := str(prior).lower()) not in (names := ("g", "liang")):
        raise unknown_name("prior", prior, names)
    if name == "liang" and g is not None:
        raise RegselError("Liang's flat prior has no g. Leave out g, or prior='liang'.")
    return name == "liang"


def log_pseudo_bayes_factor(model: Model, against: Model) -> float:
    """The same comparison, by how well each model predicts every case from the others.

    It is the pseudo-Bayes factor of Geisser and Eddy (1979), as cited by Liang (2002).

    Parameters
    ----------
    model, against
        Two models of the same cases.

    Examples
    --------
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
    one, other = (np.asarray(m.design.problem.case_weights) for m in (model, against))
    if not np.array_equal(model.design.y, against.design.y) or not np.array_equal(one, other):
        raise RegselError(
            "These two models have different responses, cases or weights, so they cannot be "
            "compared. Take both from one call of rt.all_subsets."
        )
