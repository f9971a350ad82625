"""Refuse columns that least squares cannot tell apart, and say which they are."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..errors import RegselError, Remedy, quoted
from ..kernels.triangle import triangle_of
from .problem import Problem

#: A combination of columns is zero if it is this small beside the numbers that went into it.
ROUNDING = 1e-13
#: Squares of values within this factor of 1, and sums of them, are safe in double precision.
WIDEST_SCALE = 1e140


def refuse_unusable_columns(table: Floats, names: Sequence[str]) -> None:
    """Raise if a column of [X y] is constant, or too large or too small to square."""
    highest, lowest = table.max(axis=0), table.min(axis=0)
    magnitudes = np.maximum(highest, -lowest)
    if (constant := highest / 2 - lowest / 2 <= 1e-15 * magnitudes).any():
        if constant[-1]:
            raise RegselError(f"The response, '{names[-1]}', is constant: choose another.")
        raise RegselError(
            f"The design has the same value in every case for {quoted(np.array(names)[constant])}."
            " A constant only repeats the intercept: remove it from the formula."
        )
    if (extreme := (magnitudes > WIDEST_SCALE) | (magnitudes < 1 / WIDEST_SCALE)).any():
        raise RegselError(
            f"The values of {quoted(np.array(names)[extreme])} are too large or too small to "
            f"square safely. Change the units, to between {1 / WIDEST_SCALE} and {WIDEST_SCALE}."
        )


def refuse_dependence(
    problem: Problem, names: Sequence[str], among: Sequence[int] | None = None
) -> None:
    """Raise if a column is a linear function of those before it, `among` some or all of [X y].

    With more columns than cases some dependence is certain, so only pairs are then examined.
    A design that is merely ill-conditioned leaves residuals far above rounding, and passes.
    """
    triangle = problem.triangle
    if among is None and problem.wide:
        for pair in np.argwhere(np.abs(np.triu(triangle.T @ triangle, 1)) > 1 - 1e-10):
            refuse_dependence(problem, names, pair.tolist())
        return
    columns = np.arange(len(names)) if among is None else np.array(among)
    if among is not None:
        triangle = triangle_of(triangle[:, columns])
    # Centring a column that is far from 0 magnifies its rounding error.
    offsets = problem.means * np.sqrt(problem.total_weight) / problem.lengths
    noise = ROUNDING * np.hypot(1, offsets[columns])
    left_over = np.abs(np.diag(triangle))
    for j in np.flatnonzero(left_over < 1e-4 + 1e4 * noise.max()).tolist():
        slopes = np.abs(np.linalg.solve(triangle[:j, :j], triangle[:j, j]))
        if left_over[j] <= noise[j] + slopes @ noise[:j]:
            involved = columns[:j][slopes > 1e-6 * slopes.max(initial=0)]
            raise _dependence(names[columns[j]], [names[i] for i in involved], names[-1])


def _dependence(name: str, others: Sequence[str], response: str) -> RegselError:
    involved = quoted(others, most=20) or "the intercept"
    if name == response:
        return RegselError(
            f"The response, '{name}', is fitted perfectly by {involved}, which leaves no error to "
            "compare models by. Remove the predictor that restates the response or, if the model "
            "has nearly as many columns as there are cases, lower ",
            Remedy("max_size", None, "max_size"),
            ".",
        )
    return RegselError(
        f"'{name}' is an exact linear function of {involved} (a copy, a change of units or a "
        "sum), so their effects cannot be told apart. Remove one of them from the formula."
    )
