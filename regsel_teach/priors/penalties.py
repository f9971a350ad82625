"""Every prior is a penalty: how much a new predictor must improve the fit, to be let in."""

import numpy as np

from ..arrays import Floats, Numbers
from ..design.fit import Fit
from .models import ModelPrior
from .slopes import SlopePrior

#: The search for a break-even point ends where RSS has fallen by a factor of e³⁰.
_LARGEST_LOG_RATIO = 30.0
_HALVINGS = 50


def size_penalty(
    on_models: ModelPrior,
    g: float,
    size: Numbers,
    n_predictors: int,
) -> Numbers:
    """The α for one more column, in a model that has `size` of them, under the g-prior.

    >>> from regsel_teach.priors import beta
    >>> size_penalty(beta(1, 1), 45, np.array([0, 2, 4]), 5).round(2)
    array([7.05, 3.83, 0.61])
    """
    larger = on_models.log_weight(size + 1, n_predictors)
    smaller = on_models.log_weight(size, n_predictors)
    return np.log1p(g) - 2 * (larger - smaller)


def break_even(on_slopes: SlopePrior, n_cases: int, size: int, r2: Floats) -> Floats:
    """The fall in n log RSS at which one more column has a Bayes factor of 1, for each R².

    It is infinite where even a perfect fit would not be enough. The method is bisection.

    >>> from regsel_teach.priors.slopes import FixedG
    >>> break_even(FixedG(13), 13, 2, np.array([0.5, 0.99])).round(2)
    array([3.36,  inf])
    """
    sizes = np.full(len(r2), float(size))
    smaller = on_slopes.log_weight(Fit(n_cases, sizes, 1 - r2, tss=1.0))

    def is_enough(log_ratio: Floats) -> Numbers:
        larger = Fit(n_cases, sizes + 1, (1 - r2) * np.exp(-log_ratio), tss=1.0)
        return on_slopes.log_weight(larger) > smaller

    low, high = np.zeros(len(r2)), np.full(len(r2), _LARGEST_LOG_RATIO)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        enough = is_enough(middle)
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    return np.where(high < _LARGEST_LOG_RATIO, n_cases * high, np.inf)
