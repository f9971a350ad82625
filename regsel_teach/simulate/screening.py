"""Freedman's paradox: screen pure noise, refit, and the regression looks convincing."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtrit

from ..arrays import Bools, Floats
from ..errors import proportion, whole_number
from ..kernels.triangle import QRFits
from .runs import Experiment, Plan
from .truth import MOST_SLOPES, Samples

STAGES = pd.Index(["all predictors", "survivors, same data", "survivors, fresh data"], name="fit")


def freedman(
    n_cases: int | Sequence[int] = 100,
    n_predictors: int = 50,
    *,
    screen: float = 0.25,
    level: float = 0.05,
    correlation: float | Sequence[float] = 0.0,
    runs: int = 1000,
    seed: int = 0,
) -> Experiment:
    """Regress noise on noise, keep the predictors that look promising, and fit again.

    Parameters
    ----------
    n_cases, correlation, runs, seed
        As in `selection`.
    n_predictors
        How many predictors there are. None is related to the response.
    screen
        A predictor survives if its p-value in the full model is below this.
    level
        The significance level of the tests that are reported.

    Returns
    -------
    Experiment
        A row for the full model, one for the survivors refitted to the same data, and one for
        the survivors fitted to fresh data. The columns are the model's `size`, its `r2`, the
        number of `significant` t tests, and the share of runs in which the overall F test
        rejects, `f_rejects`. A model with no survivors rejects nothing.

    Examples
    --------
    >>> freedman().table["r2"].round(1).tolist()
    [0.5, 0.3, 0.1]
    """
    whole_number("n_predictors", n_predictors, 1, MOST_SLOPES)
    screen, level = proportion("screen", screen), proportion("level", level)
    plan = Plan([0.0] * n_predictors, n_cases, 1.0, correlation, runs, seed)

    def trial(samples: Samples) -> dict[str, Floats]:
        n, same = samples.n_cases, samples.triangles
        fresh = samples.independent("fresh", n).triangles
        everything = np.ones((len(same), n_predictors), dtype=bool)
        t, first = _regress(same, everything, n, level)
        survivors = t > -stdtrit(n - n_predictors - 1, screen / 2)
        stages = [first, *(_regress(data, survivors, n, level)[1] for data in (same, fresh))]
        return {name: np.column_stack([stage[name] for stage in stages]) for name in first}

    title = f"Freedman's paradox: screening at p < {screen:g}, testing at p < {level:g}"
    return plan.run(title, trial, 2 * n_predictors**2, STAGES)


def _regress(
    triangles: Floats, included: Bools, n_cases: int, level: float
) -> tuple[Floats, dict[str, Floats]]:
    """The sizes of the t statistics, and what an analyst would report of each regression."""
    fits = QRFits(triangles, included)
    size = included.sum(axis=1)
    freedom = n_cases - size - 1
    tss = np.sum(triangles[..., -1] ** 2, axis=1)
    variance = fits.rss / freedom
    t = np.abs(fits.slopes) / np.sqrt(variance[:, None] * fits.variance_factors)
    f = (tss - fits.rss) / np.maximum(size, 1) / variance
    return t, {
        "size": size,
        "r2": 1 - fits.rss / tss,
        "significant": np.sum(t > -stdtrit(freedom, level / 2)[:, None], axis=1),
        "f_rejects": fdtrc(np.maximum(size, 1), freedom, f) < level,
    }
