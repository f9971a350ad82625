"""One student's version of an assignment: their cases and the values that they are given."""

import hashlib
import json
import unicodedata
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import RegselError

if TYPE_CHECKING:
    from ..scores.model import Model
    from ..search.subsets import Subsets

LONGEST_ID = 100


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


def _digest_of_numbers(numbers: Any) -> str:
    """A digest of the first 32 bits of each number, since machines may differ in the last."""
    fraction, exponent = np.frexp(np.asarray(numbers, dtype=float))
    rounded = np.ldexp(np.round(fraction * 2.0**32), exponent - 32) + 0.0
    return hashlib.sha256(np.nan_to_num(rounded, nan=np.pi).astype("<f8").tobytes()).hexdigest()


def _as_json(value: Any) -> Any:
    """A value as JSON that is the same on every machine, and with every version of pandas."""
    if isinstance(value, pd.DataFrame):
        return [[str(name), _as_json(column)] for name, column in value.items()]
    if isinstance(value, pd.Series):
        if pd.api.types.is_numeric_dtype(value):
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
        """A digest of the data, the formula and the given values, which changes if they do.

        It is recorded with the answers, so the way in which it is computed must never change.
        """
        described = json.dumps(_as_json([self.data, self.formula, self.given]), sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()[:16]

    def model(self, name: str) -> "Model":
        """The model whose terms are ``given[name]``."""
        return self.once(name, lambda: self.models.model(self.given[name]))

    def once(self, key: Hashable, work: Callable[[], Any]) -> Any:
        """The result of `work`, which is done only the first time that `key` is asked for."""
        if key not in self._known:
            self._known[key] = work()
        return self._known[key]
