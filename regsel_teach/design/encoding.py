"""Turn an expression into design columns, in a way that can be repeated on new data."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..errors import RegselError, listing, quoted
from ..tables.judging import check_text
from .columns import Columns
from .expressions import Expression
from .functions import MOST_COLUMNS, Block, Evaluation, Factor

MOST_CELLS = 250_000_000


@dataclass(eq=False)
class Encoder:
    """How one expression becomes numbers, with all that it learnt from the cases."""

    expression: Expression
    names: tuple[str, ...] = ()  #: of its design columns
    levels: Sequence[object] = ()  #: if it is a factor
    coding: Block | None = None  #: if it is a factor: the design columns, with a row for each level
    learnt: dict[ast.expr, Any] = field(default_factory=dict)  #: means, knots and the like
    #: The distinct values of each column that is not numeric, for new data to be matched with.
    known: dict[str, Any] = field(default_factory=dict)
    mixes_rows: bool = False  #: whether a case's value depends on other rows, as a rank does

    def learn(self, cases: Columns) -> Floats:
        """Learn from these cases, and return their columns. Any levels that it has already stay."""
        expression = self.expression
        if expression.is_column and expression.name in cases.numbers:
            self.names = (expression.name,)
            return self.encode(cases)
        columns: dict[str, Any] = {}
        for alias, source in expression.sources.items():
            if source.name in cases.numbers and not expression.needs_pandas:
                columns[alias] = cases.numbers[source.name]
            else:
                columns[alias] = cases.table[source.name].reset_index(drop=True)
            if source.name not in cases.numbers and alias not in self.known:
                self.known[alias] = columns[alias].unique()
        self.learnt, self.mixes_rows = {}, False
        with _explained(expression, cases):
            result = Evaluation(columns, len(cases), self.learnt).result(expression.tree)
            if isinstance(result, Factor) and self.coding is None:
                self._learn_levels(result)
            block = self._block(result, cases)
        self.names = tuple(expression.name + label for label in block.labels)
        self.mixes_rows = expression.may_mix_rows and not self._repeats(block.values, cases)
        return block.values

    def encode(self, rows: Columns) -> Floats:
        """The same columns for other data, which must have no missing values."""
        expression = self.expression
        if self.mixes_rows:
            raise RegselError(
                f"'{expression.name}' depends on the other rows of the table, so it has no value "
                "for a new case. Add it to the data as a column, and use that in the formula."
            )
        if expression.is_column and self.coding is None and expression.name in rows.numbers:
            values = rows.numbers[expression.name][:, None]
            if not rows.known_finite:
                _require_finite(expression, np.isfinite(values), rows)
            return values
        with _explained(expression, rows):
            columns = {
                alias: self._as_learnt(alias, rows.table[source.name]).reset_index(drop=True)
                for alias, source in expression.sources.items()
            }
            result = Evaluation(columns, len(rows), dict(self.learnt)).result(expression.tree)
            return self._block(result, rows).values

    def _learn_levels(self, factor: Factor) -> None:
        name, n_cases = self.expression.name, len(factor.values)
        self.levels = levels = _levels_of(pd.Series(factor.values), factor.levels)
        if len(levels) < 2:
            raise RegselError(
                f"'{name}' has the same value in every case, so it can explain nothing. "
                "Remove it from the formula."
            )
        if len(levels) > MOST_COLUMNS or len(levels) == n_cases:
            raise RegselError(
                f"'{name}' would be a factor with {len(levels):,} levels in {n_cases:,} cases. "
                "Merge its levels, or remove it from the formula."
            )
        require_room(n_cases, len(levels) - 1)
        self.coding = factor.coding(levels)

    def _as_learnt(self, alias: str, column: pd.Series) -> pd.Series:
        """A new column in the type that the cases had, so that 4 can stand for the level "4"."""
        known = self.known.get(alias)
        if known is None:
            return _as_numbers(column)
        if known.dtype.kind == "M":
            return pd.to_datetime(column.astype(object), format="ISO8601")
        if known.dtype.kind == "m":
            return column
        places = _match_levels(column, known.tolist())
        matched = pd.Series(known[places], column.index, known.dtype)
        if (places >= 0).all():
            return matched
        if isinstance(known.dtype, pd.CategoricalDtype):  # An unknown one has no place in order.
            raise self._unknown_level(column[places < 0], _levels_of(pd.Series(known)))
        return matched.astype(object).where(places >= 0, column.astype(str))

    def _block(self, result: Factor | Block, rows: Columns) -> Block:
        if isinstance(result, Block):
            _require_finite(self.expression, np.isfinite(result.values), rows)
            return result
        if self.coding is None:
            raise TypeError("it gives text, where the cases gave numbers")
        values = pd.Series(result.values)
        _require_finite(self.expression, pd.notna(values.array)[:, None], rows)
        places = _match_levels(values, self.levels)
        if (places < 0).any():
            raise self._unknown_level(values[places < 0], self.levels)
        return Block(self.coding.values[places], self.coding.labels)

    def _unknown_level(self, values: pd.Series, levels: Sequence[object]) -> RegselError:
        return RegselError(
            f"The data have a level of '{self.expression.name}' that the models do not know: "
            f"{quoted(values.unique(), 3)}. Its levels are {quoted(levels)}. Correct those rows, "
            "or leave them out."
        )

    def _repeats(self, values: Floats, cases: Columns) -> bool:
        """Whether a few of the cases, alone and in another order, get the values that they had."""
        some = np.unique(np.linspace(1, len(cases) - 1, 30).astype(int))[::-1]
        tolerance = 1e-10 * np.ptp(values, axis=0)
        for rows in (some, some[:1], some[-1:]):
            try:
                again = self.encode(cases.rows(rows))
            except RegselError:
                return False
            if again.shape != values[rows].shape or (abs(again - values[rows]) > tolerance).any():
                return False
        return True


def require_room(n_cases: int, n_columns: int) -> None:
    """Refuse a design that is too large, before it is built."""
    if n_columns > MOST_COLUMNS or n_cases * n_columns > MOST_CELLS:
        raise RegselError(
            f"The design would have {n_cases:,} cases and {n_columns:,} columns. The limits are "
            f"{MOST_COLUMNS:,} columns and {MOST_CELLS:,} numbers in all. Use fewer terms, merge "
            "factors' levels, or take a sample of the cases."
        )


def _levels_of(values: pd.Series, order: Sequence[object] | None = None) -> list[Any]:
    """The levels that occur: in the given order, in a categorical's own order, or sorted.

    >>> _levels_of(pd.Series([8.0, 4.0, 6.5, 4.0]))
    [4, 6.5, 8]
    """
    found = pd.Series(values.unique()).dropna().sort_values()
    levels = [int(v) if isinstance(v, float) and v.is_integer() else v for v in found.tolist()]
    if order is None:
        return levels
    places = _match_levels(found, list(order))
    if (places < 0).any():
        raise ValueError(f"its levels lack {levels[int(places.argmin())]!r}")
    return [levels[i] for i in np.argsort(places)]


def _match_levels(values: pd.Series, levels: Sequence[object]) -> Ints:
    """The position of each value among the levels, or -1, whatever types the two are stored in.

    >>> _match_levels(pd.Series([6.0, 4.0, 5.0]), ["4", "6", "8"]).tolist()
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


def _as_numbers(column: pd.Series) -> pd.Series:
    """New values of a numeric column, which may have come as text or as categories."""
    if column.dtype.kind in "biuf":
        return column
    truth = _match_levels(column, [False, True])  # 0 for "False", 1 for "True", or else -1
    numbers = pd.to_numeric(column.astype(object).where(truth < 0, truth), errors="coerce")
    if column.dtype.kind in "Mm" or numbers.isna().any():
        first = int(numbers.isna().argmax())
        raise RegselError(
            f"The models take '{column.name}' as numbers, but the new data have "
            f"'{column.iloc[first]}' in row {column.index[first]}. Correct it."
        )
    return numbers


@contextmanager
def _explained(expression: Expression, rows: Columns) -> Iterator[None]:
    """Turn a failure in the user's own arithmetic into a message about it."""
    try:
        with np.errstate(all="ignore"):
            yield
    except RegselError:
        raise
    except Exception as error:  # NumPy, pandas and formulaic each have their own kinds.
        for source in expression.sources.values():
            if rows.table[source.name].dtype.kind == "O":
                check_text(source.name, rows.table[source.name])
        cause = str(error.__cause__ or error).partition("\n")[0].rstrip(".")
        raise RegselError(
            f"Cannot compute '{expression.name}': {cause}. Check how it is written, and the "
            f"values in {quoted(expression.columns)}."
        ) from error


def _require_finite(expression: Expression, is_finite: Bools, columns: Columns) -> None:
    if np.count_nonzero(is_finite) == is_finite.size:
        return
    rows = columns.table.index[~is_finite.all(axis=1)]
    where = f"{'row' if len(rows) == 1 else 'rows'} {listing(rows)}"
    if expression.is_column:
        raise RegselError(
            f"Column '{expression.name}' is infinite in {where}. Correct or remove those values."
        )
    raise RegselError(
        f"'{expression.name}' is undefined or infinite in {where}. Look there in column "
        f"{quoted(expression.columns)} for a zero, negative or infinite value; then correct it, "
        "remove those rows, or use another transformation."
    )
