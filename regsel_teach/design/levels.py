"""A factor's levels, and the columns that code them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from .functions import look_up


@dataclass(frozen=True, eq=False)
class Coding:
    """The design columns for each level of a factor."""

    levels: list[Any]
    matrix: Floats  #: a row for each level
    labels: list[str]  #: a label for each column, such as "[T.Thun]"

    @classmethod
    def of(cls, levels: list[Any], contrasts: Any = None) -> "Coding":
        """Indicators of all levels but the first, unless other contrasts are asked for."""
        if contrasts is None:
            labels = [f"[T.{level}]" for level in levels[1:]]
            return cls(levels, np.eye(len(levels))[:, 1:], labels)
        if isinstance(contrasts, type):
            contrasts = contrasts()
        elif isinstance(contrasts, dict | list | np.ndarray):
            contrasts = look_up("contr").custom(contrasts)
        matrix = contrasts.get_coding_matrix(levels, reduced_rank=True)
        label = contrasts.get_factor_format(levels, reduced_rank=True)
        labels = [label.format(name="", field=column) for column in matrix.columns]
        return cls(levels, matrix.to_numpy(float), labels)


def levels_of(values: pd.Series, order: Sequence[object] | None = None) -> list[Any]:
    """The levels that occur: in the given order, in a categorical's own order, or sorted.

    >>> levels_of(pd.Series([8.0, 4.0, 6.5, 4.0]))
    [4, 6.5, 8]
    """
    found = values.drop_duplicates().dropna().sort_values()
    levels = [int(v) if isinstance(v, float) and v.is_integer() else v for v in found.tolist()]
    if order is None:
        return levels
    places = match_levels(found, list(order))
    if (places < 0).any():
        raise ValueError(f"its levels lack {levels[int(places.argmin())]!r}")
    return [levels[i] for i in np.argsort(places)]


def match_levels(values: pd.Series, levels: Sequence[object]) -> Ints:
    """The position of each value among the levels, or -1, whatever types the two are stored in.

    >>> match_levels(pd.Series([6.0, 4.0, 5.0]), ["4", "6", "8"]).tolist()
    [1, 0, -1]
    """
    by_text = {str(level): i for i, level in enumerate(levels)}
    meanings = [_meaning(level) for level in levels]
    counts = Counter(meanings)  # The levels "1" and "01" can be told apart only as text.
    by_meaning = {meaning: i for i, meaning in enumerate(meanings) if counts[meaning] == 1}
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    places = [by_text.get(str(v), by_meaning.get(_meaning(v), -1)) for v in distinct]
    return np.array(places, int)[codes]


def _meaning(value: object) -> object:
    """A key that is equal for 1, 1.0, "1", True and "True", and for a date and its text."""
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    if not isinstance(value, str):
        return value
    if value.casefold() in ("true", "false"):
        return value.casefold() == "true"
    try:
        return int(value) if value.isdecimal() else float(value)
    except ValueError:
        return value
