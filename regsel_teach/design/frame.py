"""The model frame: the cases that a formula can use, and how their columns become numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from pandas.api import types

from ..arrays import Bools, Floats, Ints
from ..errors import RegselError, quoted
from ..tables.stray_cells import refuse_stray_cells
from .case_weights import CaseWeights, read_case_weights
from .cases import check_predictor, complete_cases, with_text_names
from .encoding import Encoder, require_room, side_by_side, term_column_names, term_columns
from .formula import Expression, Formula, parse_formula, term_name


@dataclass(frozen=True, eq=False, repr=False)
class ModelFrame:
    """A formula, its complete cases, and what was learnt from them. See `model_frame`."""

    formula: Formula
    cases: pd.DataFrame  #: the complete rows of the raw columns
    n_dropped: int
    encoders: Mapping[Expression, Encoder]
    values: Mapping[Expression, Floats]
    case_weights: Floats | None = None  #: positive, one for each of `cases`
    notes: tuple[str, ...] = ()  #: sentences that every result must show

    @property
    def response(self) -> str:
        return self.formula.response.name

    @cached_property
    def terms(self) -> tuple[str, ...]:
        return tuple(map(term_name, self.formula.terms))

    @cached_property
    def widths(self) -> Ints:
        """The number of design columns in each term."""
        terms = self.formula.terms
        return np.array([np.prod([self.values[e].shape[1] for e in term]) for term in terms])

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The names of the design columns."""
        terms = self.formula.terms
        return tuple(name for term in terms for name in term_column_names(term, self.encoders))

    def hierarchy(self) -> Bools:
        """For each term, the main effects and lower interactions that it is made of."""
        terms = self.formula.terms
        position = {frozenset(term): i for i, term in enumerate(terms)}
        needs = np.zeros((len(terms), len(terms)), bool)
        for i, term in enumerate(terms):
            for order in range(1, len(term)):
                needs[i, [position[frozenset(part)] for part in combinations(term, order)]] = True
        return needs

    def matrix(self) -> Floats:
        """[X y]: the design columns, then the response."""
        blocks = [term_columns(term, self.values) for term in self.formula.terms]
        return side_by_side([*blocks, self.values[self.formula.response]], len(self.cases))

    def encode(self, new_data: pd.DataFrame, included: Bools | None = None) -> Floats:
        """Design columns for raw data, for all terms or some. An incomplete row becomes NaN."""
        data = with_text_names(as_table(new_data))
        terms = [t for i, t in enumerate(self.formula.terms) if included is None or included[i]]
        expressions = list(dict.fromkeys(e for term in terms for e in term))
        needed = list(dict.fromkeys(name for e in expressions for name in e.columns))
        if absent := [name for name in needed if name not in data.columns]:
            raise RegselError(f"The new data lack {quoted(absent)}. Add what the models use.")
        complete = data[needed].notna().all(axis=1).to_numpy()
        width = int(self.widths.sum() if included is None else included @ self.widths)
        x = np.full((len(data), width), np.nan)
        if complete.any():
            rows = data.loc[complete, needed].infer_objects()
            values = {e: self.encoders[e].encode(rows) for e in expressions}
            x[complete] = side_by_side([term_columns(t, values) for t in terms], len(rows))
        return x

    def encode_response(self, new_data: pd.DataFrame) -> Floats:
        """The response for raw data, transformed as the formula says. A missing one is NaN."""
        data = with_text_names(as_table(new_data))
        response = self.formula.response
        if absent := [name for name in response.columns if name not in data.columns]:
            raise RegselError(f"The new data lack {quoted(absent)}. Add what the models use.")
        complete = data[response.columns].notna().all(axis=1).to_numpy()
        y = np.full(len(data), np.nan)
        if complete.any():
            y[complete] = self.encoders[response].encode(data[complete].infer_objects())[:, 0]
        return y

    def describe(self) -> str:
        """A sentence on the cases that were used and dropped, and then the notes."""
        cases = f"{len(self.cases):,} {'cases' if self.case_weights is None else 'weighted cases'}"
        dropped = f"; {self.n_dropped:,} dropped for missing values" if self.n_dropped else ""
        return " ".join([f"{cases}{dropped}.", *self.notes])


def as_table(new_data: pd.DataFrame | pd.Series | Mapping[str, object]) -> pd.DataFrame:
    """New cases as a table. One case may come as a row or as a dictionary."""
    if isinstance(new_data, pd.Series):
        return new_data.to_frame().T
    if isinstance(new_data, Mapping):
        return pd.DataFrame({name: np.atleast_1d(np.array(v)) for name, v in new_data.items()})
    return new_data


def model_frame(formula: str, data: pd.DataFrame, case_weights: CaseWeights = None) -> ModelFrame:
    """Check a formula and its data, and learn how to encode each of its expressions."""
    if not isinstance(formula, str):
        raise RegselError("The formula comes first, as text: 'y ~ x1 + x2', or 'y ~ .' for all.")
    data = with_text_names(data)
    weights = read_case_weights(case_weights, data)
    reserved = (case_weights,) if isinstance(case_weights, str) else ()
    parsed = parse_formula(formula, tuple(data.columns.tolist()), reserved)
    cases, n_weightless = complete_cases(parsed, data), 0
    if weights is not None:
        complete = data[cases.columns].notna().all(axis=1).to_numpy()
        n_weightless = int((weights[complete] == 0).sum())
        cases = complete_cases(parsed, data[weights > 0])
        weights = weights[complete & (weights > 0)]
    notes = (f"{n_weightless:,} of weight 0 left out.",) if n_weightless else ()
    _check_response(parsed.response, cases)
    encoders, values = {}, {}
    for expression in parsed.expressions:
        if expression.is_column and expression != parsed.response:
            column = data[expression.name]
            check_predictor(
                expression, column if len(cases) == len(data) else column.dropna().infer_objects()
            )
        encoders[expression], values[expression] = Encoder.learn(expression, cases)
    if encoders[parsed.response].names != (parsed.response.name,):
        raise RegselError(f"The response, '{parsed.response.name}', must be one column of numbers.")
    n_dropped = len(data) - len(cases) - n_weightless
    frame = ModelFrame(parsed, cases, n_dropped, encoders, values, weights, notes)
    require_room(len(cases), int(frame.widths.sum()))
    return frame


def _check_response(response: Expression, cases: pd.DataFrame) -> None:
    if response.is_column and not types.is_numeric_dtype(cases[response.name]):
        refuse_stray_cells(response.name, cases[response.name])
        raise RegselError(
            f"The response, '{response.name}', does not hold numbers. Linear regression needs a "
            "numeric response: convert the column, or choose another."
        )
