"""The functions that students write or mend in homework 5."""

from typing import Any

import numpy as np

from ...arrays import Floats, Numbers
from ..numeric import Function
from ..questions import Mistake
from ..variant import Draws
from .common import LOG10, NO_INTERCEPT, SD_AND_VARIANCE

N_SIZES = 12


def _case(draws: Draws) -> dict[str, Any]:
    return {
        "residual": draws.decimal(2, 6) * draws.sample([-1, 1], 1)[0],
        "leverage": draws.decimal(0.15, 0.6),
        "p": draws.integer(1, 6),
        "variance": draws.decimal(1.5, 4),
    }


def _cook(residual: float, leverage: float, p: int, variance: float) -> float:
    return residual**2 * leverage / ((p + 1) * variance * (1 - leverage) ** 2)


def _clinics(draws: Draws) -> dict[str, Any]:
    return {
        "x": [place + draws.decimal(0, 0.9, 1) for place in range(6)],
        "y": draws.decimals(6, 0, 20, 1),
        "counts": [draws.integer(1, 30) for _ in range(6)],
    }


def _slope(x: Floats, y: Floats, weights: Floats, centring: Floats | None = None) -> float:
    """The weighted slope, about means that are weighted by `centring`, if that differs."""
    dx, dy = (v - np.average(v, weights=weights if centring is None else centring) for v in (x, y))
    return float(weights @ (dx * dy) / (weights @ dx**2))


def _curve(draws: Draws) -> dict[str, Any]:
    """Errors that fall and rise again. No error lies on the edge of another's standard error."""
    best = draws.integer(3, N_SIZES - 3)
    steps = [draws.integer(1, 6) for _ in range(N_SIZES)]
    rises = [sum(steps[min(size, best) : max(size, best)]) for size in range(N_SIZES)]
    least = draws.integer(20, 60)
    return {
        "mse": [float(least + rise) for rise in rises],
        "se": [draws.integer(2, 9) + 0.5 for _ in range(N_SIZES)],
    }


def _within(mse: Floats, margin: Numbers) -> Any:
    return np.flatnonzero(mse <= mse.min() + margin)


def _slopes(draws: Draws) -> dict[str, Any]:
    """A penalty, and a large slope and a small one of each sign."""
    penalty = draws.decimal(0.5, 1.5)
    large, small = draws.decimals(2, 2, 6), draws.decimals(2, 0.05, 0.45)
    return {"slopes": [large[0], -small[0], small[1], -large[1]], "penalty": penalty}


def _soft(slopes: Floats, penalty: float) -> Floats:
    return np.sign(slopes) * np.maximum(np.abs(slopes) - penalty, 0)


def _in_odd_units(draws: Draws) -> dict[str, Any]:
    return {
        "x": [[draws.decimal(0, top) for top in (0.8, 8, 30)] for _ in range(8)],
        "y": draws.decimals(8, 0, 50, 1),
        "penalty": draws.decimal(0.3, 2),
    }


def _ridge(x: Floats, y: Floats, penalty: float, scale: Numbers) -> Floats:
    """The slopes of the centred columns, after each is divided by its `scale`."""
    z = (x - x.mean(axis=0)) / scale
    return np.linalg.solve(z.T @ z / len(y) + penalty * np.eye(z.shape[1]), z.T @ y / len(y))


def _ridge_in_units(x: Floats, y: Floats, penalty: float, scale: Numbers) -> Floats:
    return _ridge(x, y, penalty, scale) / scale


def _choice(draws: Draws) -> dict[str, Any]:
    return {"p": draws.integer(1, 6), "k": draws.integer(15, 90), "g": draws.integer(10, 200)}


WRITE_COOK = Function(
    "q2",
    "Write Cook's distance",
    points=2,
    inputs=_case,
    answer=_cook,
    mistakes={
        NO_INTERCEPT: lambda p, **case: _cook(p=p - 1, **case),
        Mistake(
            "1 − h not squared",
            "Leaving the case out divides its residual by 1 − h, and the distance uses the square "
            "of that residual.",
        ): lambda **case: _cook(**case) * (1 - case["leverage"]),
        Mistake(
            "residual alone",
            "That measures how badly the case is predicted. How far it moves the fit depends on "
            "its leverage once more.",
        ): lambda **case: _cook(**case) / case["leverage"],
        SD_AND_VARIANCE: lambda variance, **case: _cook(variance=variance**2, **case),
    },
    hints=[
        "Start from the error in predicting the case from the others, as in PRESS.",
        "The fitted values move by a sum of squares that is h times the square of that error.",
    ],
    takeaway="Influence needs both a residual and leverage. Either alone may do no harm.",
)

WRITE_WEIGHTED_SLOPE = Function(
    "q3",
    "A line through averages",
    points=2,
    inputs=_clinics,
    answer=lambda x, y, counts: _slope(x, y, counts),
    mistakes={
        Mistake(
            "weights left out",
            "That treats all the clinics alike. A mean of many patients is more precise than a "
            "mean of few.",
        ): lambda x, y, counts: _slope(x, y, counts**0),
        Mistake(
            "variance for weight",
            "That gives most weight to the smallest clinics. A weight is one over a variance.",
        ): lambda x, y, counts: _slope(x, y, 1 / counts),
        Mistake(
            "weights squared",
            "Each row has been multiplied by its weight, so its square has the weight twice. "
            "Rows need the square root, and so does the w of np.polyfit.",
        ): lambda x, y, counts: _slope(x, y, counts**2),
        Mistake(
            "root of the weights",
            "The square root is for the rows. In a sum of squares or of products, the weight "
            "itself appears.",
        ): lambda x, y, counts: _slope(x, y, np.sqrt(counts)),
        Mistake(
            "means not weighted",
            "The sums are weighted, but the means are not. The line must pass through the "
            "weighted means.",
        ): lambda x, y, counts: _slope(x, y, counts, centring=counts**0),
    },
    hints=[
        "What is the variance of a mean of m patients? So what is its case weight?",
        "Take the usual formula for a slope, and weight every sum and every mean in it.",
    ],
    takeaway="A mean of m patients counts as m patients do, when the slope is estimated.",
)

WRITE_ONE_SE = Function(
    "q5",
    "The one-standard-error rule",
    points=2,
    inputs=_curve,
    # On this curve, the rule and each of the mistakes choose different sizes.
    always=[{"mse": [60.0, 47, 44, 42, 40, 43, 49], "se": [9.5, 8.5, 3.5, 3.5, 4.5, 2.5, 3.5]}],
    answer=lambda mse, se: _within(mse, se[mse.argmin()])[0],
    mistakes={
        Mistake(
            "least error chosen",
            "That is the size with the least error. The rule accepts a little more error, to get "
            "a simpler model.",
        ): lambda mse, se: mse.argmin(),
        Mistake(
            "largest size within the limit",
            "That size is within the limit, but it is on the wrong side of the least error.",
        ): lambda mse, se: _within(mse, se[mse.argmin()])[-1],
        Mistake(
            "each size's own standard error",
            "There is one limit for all the sizes. It uses the standard error of the size with "
            "the least error.",
        ): lambda mse, se: _within(mse, se)[0],
        Mistake(
            "sizes counted from 1",
            "Your sizes are one too large. The first entry is the intercept-only model.",
        ): lambda mse, se: _within(mse, se[mse.argmin()])[0] + 1,
    },
    hints=[
        "Find the least error, and add its standard error. That is the limit.",
        "np.flatnonzero gives the places at which a condition is true.",
    ],
    takeaway="The rule never chooses a larger model than the least error does. It is a larger "
    "penalty under another name.",
)

WRITE_LASSO = Function(
    "q7",
    "The lasso for uncorrelated predictors",
    points=2,
    inputs=_slopes,
    answer=_soft,
    mistakes={
        Mistake(
            "chosen but not shrunk",
            "That keeps a slope whole or drops it, as best subsets does. The lasso also shrinks "
            "the slopes that it keeps.",
        ): lambda slopes, penalty: np.where(np.abs(slopes) > penalty, slopes, 0),
        Mistake(
            "ridge for the lasso",
            "That shrinks each slope by one factor, as ridge does. It never reaches zero.",
        ): lambda slopes, penalty: slopes / (1 + penalty),
        Mistake(
            "shrunk past zero",
            "A small slope has changed its sign. The penalty pulls a slope to zero, and no "
            "further.",
        ): lambda slopes, penalty: slopes - penalty * np.sign(slopes),
        Mistake(
            "negative slopes dropped",
            "Every negative slope has become zero. The penalty treats both signs alike.",
        ): lambda slopes, penalty: np.maximum(slopes - penalty, 0),
        Mistake(
            "sign lost", "The sizes are right, but a negative slope should stay negative."
        ): lambda slopes, penalty: np.abs(_soft(slopes, penalty)),
    },
    hints=[
        "Suppose that β is positive, and set the derivative to zero. When is that β positive?",
        "Do the same for a negative β. If neither works, the minimum is at the corner.",
    ],
    takeaway="The corner of the penalty makes exact zeros. The price is that large slopes shrink "
    "too.",
)

MEND_RIDGE = Function(
    "q8",
    "Find the bug in ridge",
    points=3,
    inputs=_in_odd_units,
    answer=lambda x, y, penalty: _ridge_in_units(x, y, penalty, x.std(axis=0)),
    starter=lambda x, y, penalty: _ridge(x, y, penalty, 1.0),
    mistakes={
        Mistake(
            "slopes left standardised",
            "The penalty is now fair, but those slopes belong to the standardised columns. Turn "
            "them back into the units of x.",
        ): lambda x, y, penalty: _ridge(x, y, penalty, x.std(axis=0)),
        Mistake(
            "slopes turned back the wrong way",
            "A column with a large spread needs a small slope. Check the last step.",
        ): lambda x, y, penalty: _ridge(x, y, penalty, x.std(axis=0)) * x.std(axis=0),
        Mistake(
            "divisor n − 1",
            "The idea is right. But this λ is defined for standard deviations with divisor n, "
            "which is NumPy's default and not that of pandas.",
        ): lambda x, y, penalty: _ridge_in_units(x, y, penalty, x.std(axis=0, ddof=1)),
        Mistake(
            "one scale for all columns",
            "That divides every column by the same number. Each needs its own: use axis=0.",
        ): lambda x, y, penalty: _ridge_in_units(x, y, penalty, x.std()),
    },
    hints=[
        "If a column is multiplied by 1000, what happens to its slope, and to its penalty?",
        "One step is missing before the solution, and its reverse is missing afterwards.",
    ],
    takeaway="One prior for all the slopes makes sense only when they are on one scale.",
)

WRITE_SIZE_PENALTY = Function(
    "q9",
    "The penalty of a uniform μ",
    points=2,
    inputs=_choice,
    answer=lambda p, k, g: np.log1p(g) + 2 * np.log((k - p) / (p + 1)),
    mistakes={
        Mistake(
            "prior odds left out",
            "That is the penalty at μ = ½. Here the two sizes are equally likely, but they are "
            "shared among different numbers of models.",
        ): lambda p, k, g: np.log1p(g),
        Mistake(
            "prior odds inverted",
            "That makes the penalty fall when more candidates are offered. It should rise.",
        ): lambda p, k, g: np.log1p(g) - 2 * np.log((k - p) / (p + 1)),
        Mistake(
            "log odds not doubled",
            "A penalty is on the scale of −2 log probability, and the prior odds must be too.",
        ): lambda p, k, g: np.log1p(g) + np.log((k - p) / (p + 1)),
        Mistake(
            "last predictor for the next",
            "That is the penalty for going from p − 1 predictors to p.",
        ): lambda p, k, g: np.log1p(g) + 2 * np.log((k - p + 1) / p),
        LOG10: lambda p, k, g: np.log10(1 + g) + 2 * np.log10((k - p) / (p + 1)),
    },
    hints=[
        "A model's prior probability is in proportion to one over the number of its size.",
        "Divide the number of models of size p + 1 by the number of size p.",
    ],
    takeaway="More candidates raise the penalty, and no rule had to be added. The prior does it.",
)
