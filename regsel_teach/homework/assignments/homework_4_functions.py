"""The functions that students write or mend in homework 4."""

from typing import Any

import numpy as np
from scipy.special import chdtrc

from ...arrays import Floats, Ints
from ..numeric import Function
from ..questions import Mistake
from ..variant import Draws
from .common import NO_INTERCEPT, SD_AND_VARIANCE, score

N_FOLDS = 4


def _branch(draws: Draws) -> dict[str, Any]:
    return {
        "n": draws.integer(30, 60),
        "p_smallest": draws.integer(1, 4),
        "rss_smallest": draws.decimal(6, 12),
        "p_largest": draws.integer(6, 12),
        "rss_largest": draws.decimal(1, 5),
    }


def _corner(rss: str, p: str, fewer: int = 0) -> Any:
    """BIC with the RSS from one end of a branch and the size from one end."""
    return lambda **ends: score("bic", ends["n"], ends[f"rss_{rss}"], ends[f"p_{p}"] - fewer)


def _noise(draws: Draws) -> dict[str, Any]:
    n_cases, n_columns = 12, 8
    return {
        "x": [draws.decimals(n_columns, -2, 2) for _ in range(n_cases)],
        "y": draws.decimals(n_cases, -2, 2),
        "folds": [case % N_FOLDS for case in range(n_cases)],
    }


def _cross_validate(x: Floats, y: Floats, folds: Ints, choose_on: str, fit_on: str) -> float:
    """The error of a line on the column most correlated with y, each step on the cases named."""
    held_out = np.arange(N_FOLDS)[:, None] == folds
    cases = {"training": ~held_out, "held out": held_out, "all": np.ones_like(held_out)}

    def lines(used: Floats) -> tuple[Floats, Floats, Floats]:
        """By fold and column: the intercept, the slope and the variance that they explain."""
        shares = used / used.sum(axis=1, keepdims=True)
        mean_x, mean_y = shares @ x, shares @ y[:, None]
        covariance = shares @ (x * y[:, None]) - mean_x * mean_y
        slope = covariance / (shares @ x**2 - mean_x**2)
        return mean_y - slope * mean_x, slope, slope * covariance

    column = lines(cases[choose_on])[2].argmax(axis=1)[folds]
    intercept, slope, _ = (part[folds, column] for part in lines(cases[fit_on]))
    return float(np.mean((y - intercept - slope * x[np.arange(len(y)), column]) ** 2))


def _estimates(draws: Draws) -> dict[str, Any]:
    """Two models with the term, and a third without it."""
    first, second = draws.integer(35, 50), draws.integer(15, 30)
    return {
        "weights": [first / 100, second / 100, (100 - first - second) / 100],
        "means": [*draws.decimals(2, 2, 5), 0.0],
        "sds": [*draws.decimals(2, 0.3, 1.2), 0.0],
    }


def _between(weights: Floats, means: Floats) -> float:
    return float(weights @ (means - weights @ means) ** 2)


WRITE_BOUND = Function(
    "q3",
    "Write a bound",
    points=3,
    inputs=_branch,
    answer=_corner(rss="largest", p="smallest"),
    mistakes={
        Mistake(
            "largest model's own BIC",
            "That is the largest model's BIC. A model that drops a "
            "useless predictor from it scores lower, so it is no bound.",
        ): _corner(rss="largest", p="largest"),
        Mistake(
            "smallest model's own BIC",
            "That is the smallest model's BIC. A model that adds "
            "a useful predictor to it scores lower, so it is no bound.",
        ): _corner(rss="smallest", p="smallest"),
        Mistake(
            "upper for lower bound",
            "No model in the branch can do worse than that. To "
            "discard a branch you need to know how well it could do.",
        ): _corner(rss="smallest", p="largest"),
        NO_INTERCEPT: _corner(rss="largest", p="smallest", fewer=1),
    },
    hints=[
        "BIC has two parts. What is the least that each can be, within the branch?",
        "The two least values need not come from one model.",
    ],
    takeaway="If even this is worse than a model already found, no model in the branch needs to "
    "be fitted.",
)

WRITE_OVERFIT = Function(
    "q4",
    "The chance of overfitting",
    points=2,
    decimals=4,
    inputs=lambda draws: {"alpha": draws.decimal(1.5, 7, 1), "m": draws.integer(2, 12)},
    answer=lambda alpha, m: 1 - (1 - chdtrc(1, alpha)) ** m,
    mistakes={
        Mistake(
            "one predictor for m",
            "That is the chance for one useless predictor. There are m of them.",
        ): lambda alpha, m: chdtrc(1, alpha),
        Mistake(
            "chances added",
            "That is the expected number kept, which can be above 1. Work from the chance that "
            "none is kept.",
        ): lambda alpha, m: m * chdtrc(1, alpha),
        Mistake(
            "chance of none", "That is the chance that none of them is kept."
        ): lambda alpha, m: (1 - chdtrc(1, alpha)) ** m,
        Mistake(
            "criterion taken for a 5% test",
            "The criterion sets its own level, through α. It is not 5%.",
        ): lambda alpha, m: 1 - 0.95**m,
    },
    hints=[
        "scipy.stats.chi2.sf(alpha, 1) is the chance for one predictor.",
        "At least one is kept unless every one is left out.",
    ],
    takeaway="At α = 2 this never falls, however large n is. At α = log n it goes to 0. AIC and "
    "BIC have different aims.",
)

MEND_CROSS_VALIDATION = Function(
    "q6",
    "Find the bug in cross-validation",
    points=3,
    inputs=_noise,
    answer=lambda **data: _cross_validate(**data, choose_on="training", fit_on="training"),
    starter=lambda **data: _cross_validate(**data, choose_on="all", fit_on="training"),
    mistakes={
        Mistake(
            "chose on the held-out cases",
            "The held-out cases now choose the column. They must not be used in any step until "
            "they are predicted.",
        ): lambda **data: _cross_validate(**data, choose_on="held out", fit_on="training"),
        Mistake(
            "fitted to the held-out cases too",
            "The choice now uses only the training cases, but the line is fitted to the cases "
            "that it is then tested on.",
        ): lambda **data: _cross_validate(**data, choose_on="training", fit_on="all"),
    },
    hints=[
        "List every step that uses y. Which of them use the held-out cases?",
        "Cross-validation must repeat the whole procedure, not only its last step.",
    ],
    takeaway="Cross-validating only the winner underestimates the error. Choose again inside each "
    "fold.",
)

WRITE_AVERAGED_SD = Function(
    "q8",
    "Uncertainty over models",
    points=3,
    inputs=_estimates,
    answer=lambda weights, means, sds: np.sqrt(weights @ sds**2 + _between(weights, means)),
    mistakes={
        Mistake(
            "spread between models left out",
            "That would be right if all the models agreed "
            "on the coefficient. Their disagreement is uncertainty too.",
        ): lambda weights, means, sds: np.sqrt(weights @ sds**2),
        Mistake(
            "standard deviations averaged",
            "Variances average; standard deviations do not. "
            "And the models' disagreement is missing.",
        ): lambda weights, means, sds: weights @ sds,
        Mistake(
            "spread within models left out",
            "That would be right if the coefficient had no uncertainty within each model.",
        ): lambda weights, means, sds: np.sqrt(_between(weights, means)),
        SD_AND_VARIANCE: lambda weights, means, sds: weights @ sds**2 + _between(weights, means),
    },
    hints=[
        "Start with the averaged mean. Every average here uses the weights.",
        "One part averages the models' variances. The other averages the squared distances of "
        "their means from the averaged mean.",
    ],
    takeaway="The winner's own standard error leaves out the spread between models.",
)
