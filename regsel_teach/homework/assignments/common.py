"""What several assignments share: their data, their criteria and the commonest mistakes."""

import math
from functools import cache

import pandas as pd

from ...arrays import Numbers
from ...design.problem import Fit
from ...scores.criteria import CRITERIA
from ...tables.bundled import load_dataset
from ..questions import Mistake
from ..variant import Draws


@cache
def _dataset(name: str) -> pd.DataFrame:
    """A copy keeps its columns together, so that rows are taken from it twice as fast."""
    return load_dataset(name).copy()


def some_cases(draws: Draws, dataset: str, fewest: int, most: int) -> pd.DataFrame:
    """A student's share of one of the course's data sets."""
    return draws.cases(_dataset(dataset), draws.integer(fewest, most))


def score(criterion: str, n: int, rss: Numbers, p: Numbers) -> Numbers:
    """A criterion that needs only the number of cases, the RSS and the number of predictors."""
    return CRITERIA[criterion](Fit(n, p, rss, tss=math.nan))


def one_fit(draws: Draws) -> dict[str, float]:
    """Arguments for a student's criterion. n is small enough for every term in it to matter."""
    return {"n": draws.integer(15, 40), "rss": draws.decimal(1, 12), "p": draws.integer(1, 7)}


LOG10 = Mistake(
    "log₁₀ for ln",
    "That is what logarithms to base 10 give. Every log in this course is natural: np.log.",
)
NO_INTERCEPT = Mistake(
    "intercept not counted",
    "The intercept has not been counted. It is estimated from the data like any slope.",
)
WRONG_DIRECTION = Mistake(
    "maximised where one should minimise",
    "You have picked the worst score. This criterion measures a loss. Its sign and its distance "
    "from zero mean nothing: only the order of the scores does.",
)
ODDS = Mistake(
    "odds for probability",
    "Those are odds, which compare one outcome with the rest. A probability is one outcome's "
    "share of the whole.",
)
SD_AND_VARIANCE = Mistake(
    "standard deviation and variance confused",
    "A variance and a standard deviation have changed places. Follow the units of each term.",
)
NO_VARIANCE = Mistake(
    "penalty not scaled by the variance",
    "The penalty has no units, while RSS is in the response's units squared. Your result would "
    "change if the response were measured in other units.",
)
