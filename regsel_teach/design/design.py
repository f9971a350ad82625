"""The design: built once from a formula and a table, so that every model sees the same cases."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints, Numbers
from ..errors import RegselError
from .fit import Fit
from .frame import ModelFrame, model_frame
from .space import ModelSpace
from .triangle import ROUNDING, refuse_copies, refuse_dependence, standardised_triangle


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    """The response, the candidate columns and the allowed models. See `build_design`."""

    formula: str
    response: str
    columns: tuple[str, ...]  #: the k design columns, without the intercept
    space: ModelSpace
    cases: pd.DataFrame  #: the complete rows of the raw columns
    n_dropped: int
    x: Floats
    y: Floats
    triangle: Floats  #: R in the QR decomposition of standardised [X y]
    means: Floats  #: of the columns of [X y]
    lengths: Floats  #: of the centred columns of [X y]
    frame: ModelFrame

    @property
    def terms(self) -> tuple[str, ...]:
        return self.space.terms

    @property
    def n_cases(self) -> int:
        return len(self.y)

    @property
    def n_predictors(self) -> int:
        """k, in design columns."""
        return len(self.columns)

    @cached_property
    def term_of_column(self) -> Ints:
        return np.repeat(np.arange(len(self.terms)), self.space.widths)

    @property
    def tss(self) -> float:
        return float(self.lengths[-1] ** 2)

    @property
    def wide(self) -> bool:
        """Whether the full model leaves no residual degrees of freedom: k ≥ n − 1."""
        return self.n_predictors >= self.n_cases - 1

    @property
    def sigma2_full(self) -> float:
        """σ̂²ₖ, the full model's estimate of the error variance."""
        return float(self.fit(0, self.tss).sigma2_full)

    @cached_property
    def noise(self) -> Floats:
        """A bound on the rounding error in each standardised column of [X y]."""
        return ROUNDING * np.hypot(1, self.means * np.sqrt(self.n_cases) / self.lengths)

    def fit(self, size: Numbers, rss: Numbers) -> Fit:
        """What the criteria need to know about models of these sizes and these RSS."""
        variance = None
        if not self.wide:
            full_rss = self.tss * float(self.triangle[-1, -1]) ** 2
            variance = full_rss / (self.n_cases - self.n_predictors - 1)
        return Fit(self.n_cases, size, rss, self.tss, variance)

    def require_fittable(self) -> None:
        """Refuse a space whose largest models would have no residual degrees of freedom."""
        if self.space.max_size > self.n_cases - 2:
            dropped = f" ({self.n_dropped:,} more are incomplete)" if self.n_dropped else ""
            raise RegselError(
                f"With {self.n_predictors} predictor columns and only {self.n_cases} cases"
                f"{dropped}, the largest models would fit perfectly. Set max_size to "
                f"{self.n_cases - 2} or less, or offer fewer predictors."
            )

    def encode(self, new_data: pd.DataFrame, included: Bools | None = None) -> Floats:
        """Design columns for raw data, for all terms or some. An incomplete row becomes NaN."""
        return self.frame.encode(new_data, included)

    def describe(self) -> str:
        """A sentence on the cases that were used and dropped."""
        return self.frame.describe()

    def __repr__(self) -> str:
        return f"Design for {self.formula}: {self.n_predictors} columns, {self.describe()}"


def build_design(
    formula: str,
    data: pd.DataFrame,
    force: str | Iterable[str] | None = (),
    max_size: int | None = None,
    admit: Callable[[ModelSpace], object] = lambda space: None,
) -> Design:
    """Check a formula and its data, and compute what every search starts from.

    `admit` sees the allowed models before the costly work, so that a search can refuse them.
    """
    frame = model_frame(formula, data)
    space = ModelSpace.unrestricted(frame.terms, frame.widths, frame.hierarchy())
    admit(space := space.restrict(force, max_size))
    table = frame.matrix()
    table.flags.writeable = False
    names = [*frame.columns, frame.response]
    design = Design(
        formula,
        frame.response,
        frame.columns,
        space,
        frame.cases,
        frame.n_dropped,
        table[:, :-1],
        table[:, -1],
        *standardised_triangle(table, names),
        frame,
    )
    (refuse_copies if design.wide else refuse_dependence)(design.triangle, design.noise, names)
    return design
