"""The functions that students write or mend in homework 1."""

import math

from scipy.special import chdtrc, fdtrc

from ..numeric import Function
from ..questions import Mistake
from .common import LOG10, NO_INTERCEPT, one_fit, score


def in_base_ten(criterion: str, n: int, rss: float, p: int) -> float:
    """A criterion with log₁₀ in its measure of fit."""
    return score(criterion, n, rss, p) + n * (math.log10(rss / n) - math.log(rss / n))


def _corrected(n: int, rss: float, p: int, count: int, denominator: int) -> float:
    return score("aic", n, rss, p) + 2 * count * (count + 1) / denominator


def _faulty_bic(n: int, rss: float, p: int) -> float:
    return score("bic", n, rss * n / (n - p - 1), p)


def _break_even(n: int, p: int) -> float:
    """The p-value of a predictor that lowers the RSS just enough to leave AIC unchanged."""
    rss_ratio = math.exp((score("aic", n, 1.0, p + 1) - score("aic", n, 1.0, p)) / n)
    return fdtrc(1, n - p - 2, (n - p - 2) * (rss_ratio - 1))


UNBIASED = Mistake(
    "unbiased variance in the likelihood",
    "Your variance divides by the residual degrees of freedom. This criterion uses the variance "
    "that maximises the likelihood.",
)
SIGMA_IN_PENALTY = Mistake(
    "σ² counted in the main penalty",
    "You have counted σ² in the main penalty. That shifts every model alike, and so changes no "
    "choice, but this course's AIC and BIC count only regression coefficients there.",
)

WRITE_AICC = Function(
    "q3",
    "Write AICc",
    points=3,
    inputs=one_fit,
    answer=lambda n, rss, p: score("aicc", n, rss, p),
    mistakes={
        Mistake(
            "misprinted AICc",
            "You have used the denominator as it is misprinted in Li (2017). Lesson 2 shows which "
            "one agrees with Li's own table.",
        ): lambda n, rss, p: _corrected(n, rss, p, p + 2, n - (p + 2) + 1),
        Mistake(
            "σ² not counted in the correction",
            "Your K is too small by one. In the correction it counts everything that is "
            "estimated, not only the regression coefficients.",
        ): lambda n, rss, p: _corrected(n, rss, p, p + 1, n - (p + 1) - 1),
        SIGMA_IN_PENALTY: lambda n, rss, p: score("aicc", n, rss, p) + 2,
        LOG10: lambda n, rss, p: in_base_ten("aicc", n, rss, p),
        Mistake(
            "no correction", "That is AIC, without the correction for small samples."
        ): lambda n, rss, p: score("aic", n, rss, p),
    },
    hints=[
        "Compute AIC first, then add a correction that tends to 0 as n grows.",
        "The correction has its own count, K. List what is estimated besides the slopes.",
    ],
    takeaway="The correction grows without bound as the number of coefficients approaches the "
    "number of cases.",
)

MEND_BIC = Function(
    "q4",
    "Find the bugs in BIC",
    points=3,
    inputs=one_fit,
    answer=lambda n, rss, p: score("bic", n, rss, p),
    starter=lambda n, rss, p: _faulty_bic(n, rss, p) - math.log(n),
    mistakes={
        UNBIASED: _faulty_bic,
        NO_INTERCEPT: lambda n, rss, p: score("bic", n, rss, p) - math.log(n),
        SIGMA_IN_PENALTY: lambda n, rss, p: score("bic", n, rss, p) + math.log(n),
    },
    hints=[
        "There is one bug on each of two lines.",
        "Which estimate of σ² maximises the likelihood? How many coefficients are fitted?",
    ],
    takeaway="One of those bugs shifts all models alike. The other can change the winner.",
)

AIC_AS_A_TEST = Function(
    "q8",
    "AIC as a significance test",
    points=3,
    decimals=4,
    inputs=lambda draws: {"n": draws.integer(12, 40), "p": draws.integer(0, 6)},
    answer=_break_even,
    mistakes={
        Mistake(
            "AIC taken for a 5% test",
            "AIC does not use a 5% level, and keeps predictors that are far from significant. "
            "Work from the tie in AIC.",
        ): lambda n, p: 0.05,
        Mistake(
            "large-sample threshold",
            "That is the limit for large n. The question asks "
            "for the exact value, which depends on n and p.",
        ): lambda n, p: chdtrc(1, 2),
        Mistake(
            "smaller model's degrees of freedom",
            "The test takes its residual degrees of "
            "freedom from the larger model, whose intercept counts too.",
        ): lambda n, p: _break_even(n, p - 1),
        Mistake(
            "lower tail",
            "That is the other tail. A p-value is the chance of a statistic at least this large.",
        ): lambda n, p: 1 - _break_even(n, p),
    },
    hints=[
        "Set the two AICs equal, and solve for the ratio of the two RSS.",
        "F depends on the RSS only through that ratio. scipy.stats.f.sf gives its tail.",
    ],
    takeaway="Try a large n: AIC keeps a predictor with one coefficient if its p-value is below "
    "about 0.157.",
)
