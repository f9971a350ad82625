"""The functions that students write or mend in homework 2."""

import math
from typing import Any

import numpy as np

from ...arrays import Floats
from ...design.problem import Fit
from ...scores.criteria import CRITERIA, fpe_alpha
from ..numeric import Function
from ..questions import Mistake
from ..variant import Draws
from .common import NO_INTERCEPT, SD_AND_VARIANCE, WRONG_DIRECTION, one_fit, score


def _cases(draws: Draws) -> dict[str, Any]:
    n = draws.integer(5, 8)
    return {"residuals": draws.decimals(n, -3, 3), "leverages": draws.decimals(n, 0.1, 0.6)}


def _press(residuals: Floats, leverages: Floats) -> float:
    # PRESS takes nothing from the fit but its residuals and leverages.
    return CRITERIA["press"](Fit(len(residuals), 0, math.nan, math.nan), residuals, leverages)


def _falling_rss(draws: Draws) -> dict[str, Any]:
    """Gains that shrink threefold, so that any wrong scale for the penalty picks another size."""
    variance, last_gain = draws.integer(20, 60), draws.integer(1, 3)
    rss = [30 * variance + last_gain * (3**left - 1) // 2 for left in range(8, -1, -1)]
    alpha = (10 * draws.integer(10, 49) + 1) / 100  # Its last digit rules out a tie.
    return {"rss": rss, "alpha": alpha, "sigma2_full": variance}


def _losses(rss: Floats, alpha: float, sigma2_full: float) -> Floats:
    # FPE_α does not depend on the number of cases.
    return fpe_alpha(alpha)(Fit(0, np.arange(len(rss)), rss, math.nan, sigma2_full))


WRITE_FPE = Function(
    "q3",
    "Write FPE",
    points=3,
    inputs=one_fit,
    answer=lambda n, rss, p: score("fpe", n, rss, p),
    mistakes={
        NO_INTERCEPT: lambda n, rss, p: score("fpe", n, rss, p - 1),
        Mistake(
            "FPE for one case",
            "That is the expected error for one new case. The course's "
            "FPE is on the scale of RSS, a total over n cases.",
        ): lambda n, rss, p: score("fpe", n, rss, p) / n,
        Mistake(
            "half of the optimism",
            "You have allowed for RSS being too small, but not for "
            "the error that estimated coefficients add to each new prediction.",
        ): lambda n, rss, p: rss * n / (n - p - 1),
        Mistake(
            "FPE's ratio inverted",
            "Your result is below the RSS. Should a model predict new "
            "responses better than those that it was fitted to?",
        ): lambda n, rss, p: rss**2 / score("fpe", n, rss, p),
    },
    hints=[
        "Write the two expectations in the question side by side, and eliminate σ².",
        "The result is RSS times a ratio that is larger than 1.",
    ],
    takeaway="Estimating the coefficients has two effects: it lowers the expected RSS by p′σ², "
    "and it raises the expected new error by p′σ².",
)

WRITE_PRESS = Function(
    "q5",
    "Write PRESS",
    points=3,
    inputs=_cases,
    answer=_press,
    mistakes={
        Mistake(
            "leverages ignored",
            "That is the RSS. Each case was used in the fit, so its residual is smaller than its "
            "error would be if it were left out.",
        ): lambda residuals, leverages: _press(residuals, 0 * leverages),
        Mistake(
            "1 − h not squared",
            "Only part of each deleted residual has been squared. That sum belongs to SRSS, in "
            "lesson 6, and its penalty for a predictor is half as large.",
        ): lambda residuals, leverages: _press(residuals, 1 - np.sqrt(1 - leverages)),
        Mistake(
            "multiplied by 1 − h",
            "Your deleted residuals are smaller than the ordinary "
            "ones. Leaving a case out cannot bring the fit closer to it.",
        ): lambda residuals, leverages: _press(residuals, 1 - 1 / (1 - leverages)),
        Mistake(
            "mean for sum", "That is the mean over the cases. PRESS is a sum, as RSS is."
        ): lambda residuals, leverages: _press(residuals, leverages) / len(residuals),
    },
    hints=["Use what you did for one patient in q4, on all of them at once."],
    takeaway="Each case is predicted by coefficients that were estimated without it.",
)

MEND_SIZE = Function(
    "q7",
    "Find the bug in a search",
    points=3,
    inputs=_falling_rss,
    answer=lambda **given: _losses(**given).argmin(),
    starter=lambda rss, alpha, sigma2_full: _losses(rss, alpha, 1).argmin(),
    mistakes={
        SD_AND_VARIANCE: lambda rss, alpha, sigma2_full: _losses(
            rss, alpha, sigma2_full**0.5
        ).argmin(),
        WRONG_DIRECTION: lambda **given: _losses(**given).argmax(),
        Mistake(
            "coefficients for predictors",
            "You have returned the number of coefficients. "
            "The question asks for the number of predictors.",
        ): lambda **given: _losses(**given).argmin() + 1,
    },
    hints=["One of the arguments is never used.", "What are the units of RSS, and of the penalty?"],
    takeaway="With σ̂²ₖ in the penalty, the choice is the same in any units.",
)
