"""The design: built once from a formula and a table, so that every model sees the same cases."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypedDict

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints, Numbers
from ..errors import RegselError, Remedy, unknown_name
from .case_weights import CaseWeights, read_case_weights
from .columns import as_table
from .dependence import refuse_dependence, refuse_unusable_columns
from .frame import ModelFrame, model_frame
from .problem import Fit, Problem
from .space import ModelSpace


class Options(TypedDict, total=False):
    """What every search takes beside a formula and its data. `all_subsets` describes them."""

    force: str | Iterable[str] | None
    max_size: int | None
    case_weights: CaseWeights


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    """A regression with its names (`frame`), its numbers (`problem`) and its allowed models."""

    formula: str
    frame: ModelFrame
    problem: Problem
    space: ModelSpace
    weights_column: str | None = None  #: where the case weights came from, if from a column

    @property
    def response(self) -> str:
        return self.frame.response

    @property
    def terms(self) -> tuple[str, ...]:
        return self.space.terms

    @property
    def columns(self) -> tuple[str, ...]:
        """The k design columns, without the intercept."""
        return self.frame.columns

    @property
    def term_of_column(self) -> Ints:
        return self.space.term_of_column

    @property
    def cases(self) -> pd.DataFrame:
        """The complete rows of the raw columns."""
        return self.frame.cases

    @property
    def x(self) -> Floats:
        return np.asarray(self.problem.table)[:, :-1]

    @property
    def y(self) -> Floats:
        return np.asarray(self.problem.table)[:, -1]

    @property
    def n_cases(self) -> int:
        return self.problem.n_cases

    @property
    def n_predictors(self) -> int:
        return self.problem.n_predictors

    @property
    def tss(self) -> float:
        return self.problem.tss

    @property
    def wide(self) -> bool:
        return self.problem.wide

    @property
    def sigma2_full(self) -> float:
        """σ̂²ₖ, the full model's estimate of the error variance."""
        return self.fit(0, self.tss).sigma2_full

    def fit(self, size: Numbers, rss: Numbers) -> Fit:
        """What the criteria need to know about models of these sizes and these RSS."""
        return self.problem.fit(size, rss)

    def with_max_size(self, max_size: int) -> "Design":
        """The same design with another cap on the size of a model."""
        return replace(self, space=replace(self.space, max_size=max_size))

    def require_fittable(self) -> None:
        """Refuse a space whose largest models would have no residual degrees of freedom."""
        if self.space.max_size > self.n_cases - 2:
            n_dropped = self.frame.n_dropped
            dropped = f" ({n_dropped:,} more are incomplete)" if n_dropped else ""
            raise RegselError(
                f"With {self.n_predictors} predictor columns and only {self.n_cases} cases"
                f"{dropped}, the largest models would fit perfectly. Set ",
                Remedy("max_size", self.n_cases - 2),
                " or less, or offer fewer predictors.",
            )

    def refuse_dependence(self, included: Bools) -> None:
        """Raise if this model's columns depend on each other, or fit the response perfectly."""
        columns = np.flatnonzero(np.append(included[self.term_of_column], True))
        refuse_dependence(self.problem, [*self.columns, self.response], columns.tolist())

    def weights_in(self, table: pd.DataFrame, case_weights: CaseWeights) -> Floats | None:
        """The weights of new cases: those given, or else the column that the fit's came from."""
        if case_weights is None and self.weights_column in table.columns:
            case_weights = self.weights_column
        return read_case_weights(case_weights, table)

    def noise_of(self, new_data: pd.DataFrame, interval: str, case_weights: CaseWeights) -> Floats:
        """What each new case's own error adds to the variance in an interval, in units of σ²."""
        if interval not in (kinds := ("prediction", "mean")):
            raise unknown_name("interval", interval, kinds)
        table = as_table(new_data)
        if interval == "mean":
            return np.zeros(len(table))
        if (weights := self.weights_in(table, case_weights)) is not None:
            return 1 / np.where(weights > 0, weights, np.nan)
        if self.problem.case_weights is not None:  # R's predict.lm does the same.
            warnings.warn(
                "The fit has case weights and the new cases have none, so each is given weight 1. "
                "Give case_weights, or ask for interval='mean'.",
                stacklevel=3,
            )
        return np.ones(len(table))

    def describe(self) -> str:
        """A sentence on the cases that were used and dropped."""
        return self.frame.describe()

    def __repr__(self) -> str:
        return f"Design for {self.formula}: {self.n_predictors} columns, {self.describe()}"


def build_design(
    formula: str,
    data: pd.DataFrame,
    options: Options | None = None,
    admit: Callable[[ModelSpace], object] = lambda space: None,
) -> Design:
    """Check a formula and its data, and compute what every search starts from.

    `admit` sees the allowed models before the costly work, so that a search can refuse them.
    """
    options = options or {}
    if unknown := [name for name in options if name not in Options.__annotations__]:
        raise unknown_name("option", unknown[0], Options.__annotations__)
    frame = model_frame(formula, data, options.get("case_weights"))
    space = ModelSpace.unrestricted(frame.terms, frame.widths, frame.hierarchy())
    space = space.restrict(options.get("force"), options.get("max_size"))
    admit(space)
    table, names = frame.matrix(), [*frame.columns, frame.response]
    table.flags.writeable = False
    refuse_unusable_columns(table, names)
    problem = Problem.of(table, frame.case_weights)
    refuse_dependence(problem, names)
    weights = options.get("case_weights")
    return Design(formula, frame, problem, space, weights if isinstance(weights, str) else None)
