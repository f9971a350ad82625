"""Turn raw columns into design columns, in a way that can be repeated on new data."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import RegselError, listing, quoted
from ..tables.judging import check_text
from .columns import Columns
from .evaluation import Evaluation
from .expressions import Expression
from .functions import MOST_COLUMNS, Block, Factor
from .levels import Coding, levels_of, match_levels
from .terms import Term

MOST_CELLS = 250_000_000


@dataclass(eq=False)
class Encoder:
    """How one expression becomes numbers, with all that it learnt from the cases."""

    expression: Expression
    names: tuple[str, ...]  #: of its design columns
    coding: Coding | None = None  #: if it is a factor
    learnt: dict[ast.expr, Any] = field(default_factory=dict)  #: means, knots and the like
    #: The distinct values of each column that is not numeric, for new data to be matched with.
    known: dict[str, pd.Series] = field(default_factory=dict)
    mixes_rows: bool = False  #: whether a case's value depends on other rows, as a rank does

    @classmethod
    def learn(
        cls, expression: Expression, cases: Columns, earlier: "Encoder | None" = None
    ) -> tuple["Encoder", Floats]:
        """The encoder that suits these cases, and its columns. `earlier` lends it its levels."""
        if expression.is_column and expression.name in cases.numbers:
            values = cases.numbers[expression.name][:, None]
            return cls(expression, (expression.name,)), _finite(expression, values, cases)
        encoder = cls(expression, ())
        if earlier is not None:
            encoder.coding, encoder.known = earlier.coding, earlier.known
        columns: dict[str, Any] = {}
        for alias, source in expression.sources.items():
            if source.name in cases.numbers and not expression.needs_pandas:
                columns[alias] = cases.numbers[source.name]
            else:
                columns[alias] = cases.table[source.name].reset_index(drop=True)
        evaluation = Evaluation(columns, len(cases), encoder.learnt)
        with _explained(expression, cases):
            result = _as_factor_or_block(evaluation.value(expression.tree), len(cases))
            if isinstance(result, Factor) and encoder.coding is None:
                encoder.coding = _learn_coding(expression, result)
            block = encoder._block(result, cases)
        encoder.names = tuple(expression.name + label for label in block.labels)
        for alias, source in expression.sources.items():
            if source.name not in cases.numbers and earlier is None:
                encoder.known[alias] = columns[alias].drop_duplicates()
        if evaluation.may_mix_rows:
            encoder.mixes_rows = not encoder._repeats(block.values, cases)
        return encoder, block.values

    def encode(self, rows: Columns) -> Floats:
        """The same columns for other data, which must have no missing values."""
        expression = self.expression
        if self.mixes_rows:
            raise RegselError(
                f"'{expression.name}' depends on the other rows of the table, so it has no value "
                "for a new case. Add it to the data as a column, and use that in the formula."
            )
        if expression.is_column and self.coding is None and expression.name in rows.numbers:
            return _finite(expression, rows.numbers[expression.name][:, None], rows)
        with _explained(expression, rows):
            columns = {
                alias: self._as_learnt(alias, rows.table[source.name]).reset_index(drop=True)
                for alias, source in expression.sources.items()
            }
            result = Evaluation(columns, len(rows), dict(self.learnt)).value(expression.tree)
            return self._block(_as_factor_or_block(result, len(rows)), rows).values

    def _as_learnt(self, alias: str, column: pd.Series) -> pd.Series:
        """A new column in the type that the cases had, so that 4 can stand for the level "4"."""
        known = self.known.get(alias)
        if known is None:
            return _as_numbers(column)
        if known.dtype.kind == "M":
            return pd.to_datetime(column.astype(object), format="ISO8601")
        if known.dtype.kind == "m":
            return column
        places = match_levels(column, known.tolist())
        matched = known.iloc[places].set_axis(column.index)
        if (places >= 0).all():
            return matched
        if isinstance(known.dtype, pd.CategoricalDtype):  # An unknown one has no place in order.
            raise self._unknown_level(column[places < 0], levels_of(known))
        return matched.astype(object).where(places >= 0, column.astype(str))

    def _block(self, result: Factor | Block, rows: Columns) -> Block:
        if isinstance(result, Block):
            return Block(_finite(self.expression, result.values, rows), result.labels)
        if self.coding is None:
            raise TypeError("it gives text, where the cases gave numbers")
        values = pd.Series(result.values)
        _finite(self.expression, np.where(values.isna(), np.nan, 0)[:, None], rows)
        places = match_levels(values, self.coding.levels)
        if (places < 0).any():
            raise self._unknown_level(values[places < 0], self.coding.levels)
        return Block(self.coding.matrix[places], self.coding.labels)

    def _unknown_level(self, values: pd.Series, levels: Sequence[object]) -> RegselError:
        return RegselError(
            f"The data have a level of '{self.expression.name}' that the models do not know: "
            f"{quoted(values.unique(), 3)}. Its levels are {quoted(levels)}. Correct those rows, "
            "or leave them out."
        )

    def _repeats(self, values: Floats, cases: Columns) -> bool:
        """Whether a few of the cases, alone and in another order, get the values that they had."""
        spread = np.unique(np.linspace(1, len(cases) - 1, 30).astype(int))[::-1]
        tolerance = 1e-10 * np.ptp(values, axis=0)
        for rows in (spread, spread[:1], spread[-1:]):
            try:
                again = self.encode(cases.rows(rows))
            except RegselError:
                return False
            if again.shape != values[rows].shape or (abs(again - values[rows]) > tolerance).any():
                return False
        return True


def term_columns(term: Term, values: Mapping[Expression, Floats]) -> Floats:
    """A term's design columns: every product of one column from each of its expressions."""
    columns = values[term[0]]
    for expression in term[1:]:
        products = columns[:, :, None] * values[expression][:, None, :]
        columns = products.reshape(len(columns), -1)
    return columns


def term_column_names(term: Term, encoders: Mapping[Expression, Encoder]) -> Sequence[str]:
    """The names of those columns."""
    if len(term) == 1:
        return encoders[term[0]].names
    return [":".join(parts) for parts in product(*(encoders[e].names for e in term))]


def side_by_side(blocks: Sequence[Floats], n_rows: int) -> Floats:
    """Join blocks of columns, storing each column contiguously, as LAPACK prefers."""
    return np.concatenate([np.empty((0, n_rows)), *(block.T for block in blocks)]).T


def require_room(n_cases: int, n_columns: int) -> None:
    """Refuse a design that is too large, before it is built."""
    if n_columns > MOST_COLUMNS or n_cases * n_columns > MOST_CELLS:
        raise RegselError(
            f"The design would have {n_cases:,} cases and {n_columns:,} columns. The limits are "
            f"{MOST_COLUMNS:,} columns and {MOST_CELLS:,} numbers in all. Use fewer terms, merge "
            "factors' levels, or take a sample of the cases."
        )


def _as_factor_or_block(result: Any, n_rows: int) -> Factor | Block:
    """Text is a factor, and anything else must be numbers, with a row for each case."""
    values = result.values if isinstance(result, Factor | Block) else result
    if np.shape(values)[:1] != (n_rows,):
        raise ValueError("it does not give one value for each case")
    if isinstance(result, Factor | Block):
        return result
    if np.ndim(values) == 2:
        return Block(np.asarray(values, float), [f"[{j}]" for j in range(values.shape[1])])
    column = values if isinstance(values, np.ndarray) else pd.Series(values).infer_objects()
    if column.dtype.kind in "OU":
        return Factor(column)
    if column.dtype.kind not in "biuf":
        raise TypeError("it does not give real numbers. For a span of time, add .dt.days")
    return Block(np.asarray(column, float)[:, None], [""])


def _learn_coding(expression: Expression, factor: Factor) -> Coding:
    levels, n_cases = levels_of(pd.Series(factor.values), factor.levels), len(factor.values)
    if len(levels) < 2:
        raise RegselError(
            f"'{expression.name}' has the same value in every case, so it can explain "
            "nothing. Remove it from the formula."
        )
    if len(levels) > MOST_COLUMNS or len(levels) == n_cases:
        raise RegselError(
            f"'{expression.name}' would be a factor with {len(levels):,} levels in "
            f"{n_cases:,} cases. Merge its levels, or remove it from the formula."
        )
    require_room(n_cases, len(levels) - 1)
    return Coding.of(levels, factor.contrasts)


def _as_numbers(column: pd.Series) -> pd.Series:
    """New values of a numeric column, which may have come as text or as categories."""
    if column.dtype.kind in "biuf":
        return column
    truth = match_levels(column, [False, True])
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


def _finite(expression: Expression, values: Floats, columns: Columns) -> Floats:
    if np.count_nonzero(np.isfinite(values)) == values.size:
        return values
    rows = columns.table.index[~np.isfinite(values).all(axis=1)]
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
