"""One student's version of an assignment: their id, the draws that it seeds, and what they get.

All three are the same on every machine and in every release. A change in how an id is spelled, a
number is drawn or a fingerprint is computed spoils homework that has been handed in.
"""

import hashlib
import json
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ..errors import RegselError

if TYPE_CHECKING:
    from ..scores.model import Model
    from ..search.subsets import Subsets

LONGEST_ID = 100
Item = TypeVar("Item")


def student_key(student_id: object) -> str:
    """An id in the one spelling that seeds its variant. It is empty if no id was given.

    >>> student_key(" S1234567 "), student_key(1234567), student_key(...)
    ('s1234567', '1234567', '')
    """
    if student_id is None or student_id is ...:
        return ""
    if isinstance(student_id, bool) or not isinstance(student_id, str | Integral):
        raise RegselError('Write the student id in quotes, as in student_id = "s1234567".')
    typed = str(student_id).strip()
    key = " ".join(unicodedata.normalize("NFKC", typed[: LONGEST_ID + 1]).casefold().split())
    if max(len(typed), len(key)) > LONGEST_ID or not key.isprintable():
        raise RegselError(f"A student id has at most {LONGEST_ID} characters, all of them visible.")
    return key


class Draws:
    """A stream of random choices, fixed by the words that seed it.

    NumPy may change what its generators draw, so these come from SHA-256 and whole numbers.

    >>> draws = Draws("homework-1", "s1234567")
    >>> draws.integer(1, 6), draws.decimal(0, 10), draws.sample("abcdef", 3)
    (4, 9.5, ['b', 'e', 'f'])
    """

    def __init__(self, *seed: str) -> None:
        self._state = json.dumps(seed).encode("ascii")

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included.

        Parameters
        ----------
        low, high
            The least and the greatest that it may be.

        Examples
        --------
        >>> Draws("s1").integer(1, 6)
        3
        """
        self._state = hashlib.sha256(self._state).digest()
        return low + int.from_bytes(self._state, "big") % (high - low + 1)

    def decimal(self, low: float, high: float, places: int = 2) -> float:
        """A number from `low` to `high` with `places` decimals.

        Parameters
        ----------
        low, high
            The least and the greatest that it may be.
        places
            How many decimals it has.

        Examples
        --------
        >>> Draws("s1").decimal(0, 1)
        0.04
        """
        scale = 10**places
        return self.integer(round(low * scale), round(high * scale)) / scale

    def decimals(self, count: int, low: float, high: float, places: int = 2) -> list[float]:
        """A list of numbers, each drawn by `decimal`.

        Parameters
        ----------
        count
            The length of the list.
        low, high, places
            As in `decimal`.

        Examples
        --------
        >>> Draws("s1").decimals(3, 0, 1)
        [0.04, 0.32, 0.46]
        """
        return [self.decimal(low, high, places) for _ in range(count)]

    def sample(self, items: Iterable[Item], count: int) -> list[Item]:
        """`count` different items, in the order in which they were given.

        Parameters
        ----------
        items, count
            What to choose from, and how many to choose.

        Examples
        --------
        >>> Draws("s1").sample(["x1", "x2", "x3"], 2)
        ['x1', 'x3']
        """
        pool = list(items)
        left = list(range(len(pool)))
        chosen = [left.pop(self.integer(0, len(left) - 1)) for _ in range(count)]
        return [pool[position] for position in sorted(chosen)]

    def cases(self, data: pd.DataFrame, count: int) -> pd.DataFrame:
        """`count` different rows of a table, numbered afresh from 0.

        Parameters
        ----------
        data, count
            The table, and how many of its rows to keep.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> Draws("s1").cases(rt.load_dataset("hald"), 11).shape
        (11, 5)
        """
        return data.take(self.sample(range(len(data)), count)).reset_index(drop=True)


def _digest_of_numbers(numbers: Any) -> str:
    """A digest of the first 32 bits of each number, since machines may differ in the last."""
    fraction, exponent = np.frexp(np.asarray(numbers, dtype=float))
    rounded = np.ldexp(np.round(fraction * 2.0**32), exponent - 32) + 0.0
    return hashlib.sha256(np.nan_to_num(rounded, nan=np.pi).astype("<f8").tobytes()).hexdigest()


def _as_json(value: Any) -> Any:
    """A value as JSON that is the same on every machine, and with every version of pandas."""
    if isinstance(value, pd.DataFrame):
        if all(map(is_numeric_dtype, value.dtypes)):  # The same digests, with no Series to make
            columns = map(_digest_of_numbers, value.to_numpy(dtype=float, na_value=np.nan).T)
        else:
            columns = map(_as_json, (column for _, column in value.items()))
        return list(zip(map(str, value.columns), columns, strict=True))
    if isinstance(value, pd.Series):
        if is_numeric_dtype(value):
            return _digest_of_numbers(value.to_numpy(dtype=float, na_value=np.nan))
        return [None if pd.isna(cell) else str(cell) for cell in value]
    if isinstance(value, Mapping):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        return _as_json(value.tolist())
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, Real):
        return _digest_of_numbers(value)
    # How any other object prints may depend on where it lies in memory.
    return value if isinstance(value, str) else None


@dataclass(frozen=True, eq=False)
class Variant:
    """What one student works on.

    Parameters
    ----------
    data : DataFrame
        The student's cases.
    formula : str
        The response and all the candidate predictors.
    given : dict, optional
        Other values that the questions refer to, such as a penalty or a model's terms.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> variant = Variant(rt.load_dataset("hald"), "y ~ .", {"small": ["x1", "x2"]})
    >>> len(variant.models), round(variant.model("small").rss, 1)
    (16, 57.9)
    """

    data: pd.DataFrame
    formula: str
    given: Mapping[str, Any] = field(default_factory=dict)
    #: The assignment's name and the student's id, which `Assignment.variant_for` fills in.
    seed: tuple[str, ...] = ()
    _known: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def models(self) -> "Subsets":
        """All subsets of the formula's terms, on the student's cases."""
        from ..search.subsets import all_subsets

        return all_subsets(self.formula, self.data)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the data, the formula and the given values, which is kept with answers."""
        described = json.dumps(_as_json([self.data, self.formula, self.given]), sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()[:16]

    def model(self, name: str) -> "Model":
        """The model whose terms are ``given[name]``.

        Parameters
        ----------
        name
            A key of `given`.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> Variant(rt.load_dataset("hald"), "y ~ .", {"small": ["x1"]}).model("small").size
        1
        """
        return self.once(name, lambda: self.models.model(self.given[name]))

    def once(self, key: Hashable, work: Callable[[], Any]) -> Any:
        """The result of `work`, which is done only the first time that `key` is asked for.

        Parameters
        ----------
        key, work
            Any name for the result, and a function of no arguments that makes it.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> variant = Variant(rt.load_dataset("hald"), "y ~ .")
        >>> variant.once("a", lambda: 1), variant.once("a", lambda: 2)
        (1, 1)
        """
        if key not in self._known:
            self._known[key] = work()
        return self._known[key]
