"""When numbers count as right: allow for rounding, but not for a known mistake.

The true value, rounded to the decimals that were asked for or to more, is always right. So is any
other number less than one unit away in the last of those decimals, unless a known mistake explains
it better.
"""

import math
from collections.abc import Mapping, Sequence

from .questions import Mistake, State, Verdict, diagnosed

#: How many decimals are recorded beyond those asked for. Keeping them all would make a saved
#: notebook differ from one machine to the next.
SPARE_DECIMALS = 5


def distance(first: Sequence[float], second: Sequence[float]) -> float:
    """The largest difference between two lists. NaN agrees with NaN, and with nothing else.

    >>> distance([1, math.nan], [1.5, math.nan]), distance([1], [math.nan]), distance([1], [1, 2])
    (0.5, inf, inf)
    """
    if len(first) != len(second):
        return math.inf
    largest = 0.0
    for a, b in zip(first, second, strict=True):
        gap = abs(a - b)
        # Doubles cannot hold the decimals of a huge number, so agreement to 12 digits is agreement.
        if gap > largest and gap > 1e-12 * abs(b):
            largest = gap
        elif math.isnan(gap) and math.isnan(a) != math.isnan(b):
            return math.inf
    return largest


def unit(decimals: int) -> float:
    """Just under one unit in the last place: room to truncate, but not to miss by one."""
    return 0.9999 * 10.0**-decimals


def _is_rounding(answer: Sequence[float], exact: Sequence[float], places: Sequence[int]) -> bool:
    return any(distance(answer, [round(value, d) for value in exact]) == 0 for d in places)


def is_right_rounding(answer: Sequence[float], right: Sequence[float], decimals: int) -> bool:
    """Whether numbers are the right ones, to `decimals` places or more. A half may go either way.

    >>> [is_right_rounding([x], [2.675], 2) for x in (2.67, 2.68, 2.675, 2.676, 2.7)]
    [True, True, True, False, False]
    """
    finest = decimals + SPARE_DECIMALS - 1
    error = distance(answer, right)
    places = [d for d in range(decimals, finest) if error < 0.50001 * 10.0**-d]
    return error <= unit(finest) or _is_rounding(answer, answer, places)


def compare(
    answer: Sequence[float],
    right: Sequence[float],
    wrong: Mapping[Mistake, Sequence[float]],
    decimals: int,
) -> Verdict:
    """Judge numbers against the right ones and against those that known mistakes lead to."""
    if is_right_rounding(answer, right, decimals):
        return Verdict(State.RIGHT)

    finest = decimals + SPARE_DECIMALS - 1
    error = distance(answer, right)
    wrong = {m: values for m, values in wrong.items() if distance(values, right) > unit(finest)}
    errors = {mistake: distance(answer, values) for mistake, values in wrong.items()}
    nearest = min(errors, key=errors.__getitem__, default=None)
    if nearest and errors[nearest] < min(unit(decimals), error):
        return diagnosed(nearest)

    roundings = range(min(decimals, 0), finest)
    is_close = error < unit(decimals)
    if is_close and not any(_is_rounding(answer, values, roundings) for values in wrong.values()):
        return Verdict(State.RIGHT)
    if error < unit(decimals - 1):
        places = max(decimals + is_close, 1)
        advice = f"Round nothing on the way, and give {places} or more decimals."
        return Verdict(State.NOT_YET, f"That is close, but not close enough. {advice}")
    return Verdict(State.NOT_YET)
