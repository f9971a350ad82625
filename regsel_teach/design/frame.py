"""The model frame: the cases that a formula can use, and how their columns become numbers."""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, compress, product
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..errors import RegselError, quoted
from .case_weights import CaseWeights, read_case_weights, weight_columns
from .cases import check_columns, choose_cases
from .columns import Columns, as_table
from .encoding import Encoder, require_room
from .expressions import Expression, Source
from .formula import Formula, Term, parse_formula, sources_of


@dataclass(frozen=True, eq=False, repr=False)
class ModelFrame:
    """A formula, its complete cases, and what was learnt from them. See `model_frame`."""

    formula: Formula
    cases: pd.DataFrame  #: the complete rows of the raw columns, and of any lag(x)
    n_dropped: int  #: for missing values
    encoders: Mapping[Expression, Encoder]
    values: Mapping[Expression, Floats]
    case_weights: Floats | None  #: positive, one for each of `cases`
    notes: tuple[str, ...]  #: sentences that every result must show
    all_rows: pd.Index  #: the labels of the data's rows, dropped ones too

    @property
    def response(self) -> str:
        """The name of the response, such as ``log(y)``."""
        return self.formula.response.name

    @property
    def terms(self) -> tuple[str, ...]:
        """The names of the candidate terms."""
        return self.formula.term_names

    @cached_property
    def widths(self) -> Ints:
        """The number of design columns in each term."""
        counts = {expression: values.shape[1] for expression, values in self.values.items()}
        return np.array([math.prod(map(counts.__getitem__, term)) for term in self.formula.terms])

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The names of the design columns."""
        return tuple(self._column_names(self.formula.terms))

    @property
    def learns_from_cases(self) -> bool:
        """Whether other cases would give other design columns, as with knots or a mean.

        A factor's levels do not count. If this is false, rows of `matrix` serve for any subset.
        """
        return any(encoder.learnt or encoder.mixes_rows for encoder in self.encoders.values())

    def hierarchy(self) -> Bools:
        """For each term, the main effects and lower interactions that it is made of."""
        terms = self.formula.terms
        needs = np.zeros((len(terms), len(terms)), bool)
        interactions = [(i, term) for i, term in enumerate(terms) if len(term) > 1]
        position = {frozenset(term): i for i, term in enumerate(terms)} if interactions else {}
        for i, term in interactions:
            for order in range(1, len(term)):
                needs[i, [position[frozenset(part)] for part in combinations(term, order)]] = True
        return needs

    def matrix(self) -> Floats:
        """[X y]: the design columns, then the response. They are not weighted."""
        terms = [*self.formula.terms, (self.formula.response,)]
        return _design_columns(terms, self.values, len(self.cases))

    def encode(self, new_data: Any, included: Bools | None = None) -> Floats:
        """Design columns for raw data. An incomplete row becomes NaN.

        Parameters
        ----------
        new_data
            Anything that `as_table` takes. It needs only the columns that the terms use.
        included
            A truth value for each term. By default, all are included.

        Examples
        --------
        >>> frame = model_frame("y ~ I(x - x.mean())", {"x": [1, 2, 6], "y": [3, 1, 4]})
        >>> frame.encode({"x": 10}).tolist()
        [[7.0]]
        """
        return self._encode(new_data, self._chosen(included))

    def encode_response(self, new_data: Any) -> Floats:
        """The response for raw data, transformed as the formula says. A missing one is NaN.

        Examples
        --------
        >>> frame = model_frame("log(y, 10) ~ x", {"x": [1, 2, 6], "y": [3, 1, 4]})
        >>> frame.encode_response({"y": [100, None]}).tolist()
        [2.0, nan]
        """
        return self._encode(new_data, [(self.formula.response,)])[:, 0]

    def relearn(self, rows: Ints | Bools) -> "ModelFrame":
        """The frame of some of the cases, with means, knots and the like learnt from them alone.

        Terms and levels stay as they are, so a level that these cases lack is a column of zeros.

        Parameters
        ----------
        rows
            Positions among the cases, which may repeat, or a truth value for each case.

        Examples
        --------
        >>> frame = model_frame("y ~ center(x)", {"x": [1, 2, 6, 11], "y": [3, 1, 4, 1]})
        >>> frame.relearn(np.arange(3)).encode(frame.cases.iloc[[3]]).tolist()
        [[8.0]]
        """
        cases = Columns.of(self.cases.iloc[rows])
        encoders = {e: copy(encoder) for e, encoder in self.encoders.items()}
        values = {e: encoder.learn(cases) for e, encoder in encoders.items()}
        weights = None if self.case_weights is None else self.case_weights[rows]
        return replace(
            self, cases=cases.table, encoders=encoders, values=values, case_weights=weights
        )

    def written(self, included: Bools | None = None) -> str:
        """A formula for all the terms or some, which can be given to a search again.

        Examples
        --------
        >>> model_frame("y ~ .", {"Cost ($)": [1.5, 2, 6], "y": [3, 1, 4]}).written()
        'y ~ `Cost ($)`'
        """
        terms = [":".join(e.written for e in term) for term in self._chosen(included)]
        return f"{self.formula.response.written} ~ {' + '.join(terms) or 1}"

    def describe(self) -> str:
        """A sentence on the cases that were used and dropped, and then the notes."""
        cases = f"{len(self.cases):,} {'cases' if self.case_weights is None else 'weighted cases'}"
        dropped = f"; {self.n_dropped:,} dropped for missing values" if self.n_dropped else ""
        return " ".join([f"{cases}{dropped}.", *self.notes])

    def _chosen(self, included: Bools | None) -> Sequence[Term]:
        terms = self.formula.terms
        return terms if included is None else list(compress(terms, included))

    def _column_names(self, terms: Sequence[Term]) -> list[str]:
        names: list[str] = []
        for term in terms:
            names += map(":".join, product(*[self.encoders[e].names for e in term]))
        return names

    def _encode(self, new_data: Any, terms: Sequence[Term]) -> Floats:
        data = as_table(new_data)
        expressions = list(dict.fromkeys(e for term in terms for e in term))
        sources = sources_of(expressions)
        columns = Columns.read(data, sources)
        self._require_order_for_lags(data, sources)
        complete = columns.complete()
        x = np.full((len(data), len(self._column_names(terms))), np.nan)
        if complete.any():
            rows = columns if complete.all() else columns.rows(complete)
            values = {e: self.encoders[e].encode(rows) for e in expressions}
            x[complete] = _design_columns(terms, values, len(rows))
        return x

    def _require_order_for_lags(self, data: pd.DataFrame, sources: Mapping[str, Source]) -> None:
        """A lag can be taken from new data only if the row above is the case before."""
        lags = {name: source.lag for name, source in sources.items() if name not in data.columns}
        if not lags:
            return
        skips = False
        if self.all_rows.is_unique and not data.index.equals(pd.RangeIndex(len(data))):
            places = self.all_rows.get_indexer(data.index)
            skips = (np.diff(places[places >= 0]) != 1).any()
        if len(data) <= max(lags.values()) or skips:
            raise RegselError(
                f"{quoted(lags)} needs the rows before each new case, in order and with none left "
                f"out. Give those rows too, or give the values in a column named {quoted(lags)}."
            )


def model_frame(formula: str, data: Any, case_weights: CaseWeights = None) -> ModelFrame:
    """Check a formula and its data, and learn how to encode each of its expressions.

    Parameters
    ----------
    formula
        Such as ``"log(y) ~ . - Case"``. docs/own-data.md has the notation.
    data
        A pandas or polars DataFrame.
    case_weights
        A column's name, or a number for each row, as R's ``lm`` takes them. A case whose weight
        is 0 or missing is left out.

    Examples
    --------
    >>> data = pd.DataFrame({"y": [3, 1, 4, 1], "x": [2.5, 7, 1, None], "remarks": None})
    >>> frame = model_frame("y ~ .", data)
    >>> frame.terms, frame.describe()
    (('x',), "3 cases; 1 dropped for missing values. Left out as empty: 'remarks'.")
    """
    if not isinstance(formula, str):
        raise RegselError("The formula comes first, as text: 'y ~ x1 + x2', or 'y ~ .' for all.")
    data = as_table(data)
    weights = read_case_weights(case_weights, data)
    names = tuple(data.columns.tolist())
    parsed = parse_formula(formula, names, weight_columns(case_weights, data))
    columns = Columns.read(data, parsed.sources)
    cases = choose_cases(parsed, columns, weights)
    parsed = cases.formula
    check_columns(parsed, columns, cases.columns)
    encoders = {e: Encoder(e) for e in parsed.expressions}
    values = {e: encoder.learn(cases.columns) for e, encoder in encoders.items()}
    if encoders[parsed.response].names != (parsed.response.name,):
        raise RegselError(f"The response, '{parsed.response.name}', must be one column of numbers.")
    table, weights = cases.columns.table, cases.case_weights
    frame = ModelFrame(
        parsed, table, cases.n_dropped, encoders, values, weights, cases.notes, data.index
    )
    require_room(len(table), int(frame.widths.sum()))
    return frame


def _design_columns(
    terms: Sequence[Term], values: Mapping[Expression, Floats], n_rows: int
) -> Floats:
    """For each term, every product of one column from each of its expressions."""
    blocks = [np.empty((0, n_rows))]
    for term in terms:
        block = values[term[0]]
        for expression in term[1:]:
            block = (block[:, :, None] * values[expression][:, None, :]).reshape(n_rows, -1)
        blocks.append(block.T)
    return np.concatenate(blocks).T  # Each column is then contiguous, as LAPACK prefers.
