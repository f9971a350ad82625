"""A regression as numbers alone. Searches, samplers and simulations need nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Numbers
from ..errors import RegselError
from ..kernels.triangle import centred_triangle


@dataclass(frozen=True, eq=False)
class Fit:
    """The few numbers that the criteria need: of one model or, as arrays, of many at once."""

    n_cases: Numbers  #: n
    size: Numbers  #: p, the design columns without the intercept
    rss: Numbers
    tss: Numbers
    full_variance: Numbers = None  #: σ̂²ₖ, if the full model has one

    @property
    def n_coefficients(self) -> Numbers:
        """p′ = p + 1."""
        return self.size + 1.0

    @property
    def residual_df(self) -> Numbers:
        """n − p′."""
        return self.n_cases - self.n_coefficients

    @property
    def sigma2_full(self) -> Numbers:
        """σ̂²ₖ, or an explanation of why there is none."""
        if self.full_variance is None:
            n_cases = np.min(self.n_cases)
            raise RegselError(
                "This needs σ̂ₖ, the full model's estimate of the noise, but with only "
                f"{n_cases} cases the full model fits perfectly and gives none. Use what "
                "needs no σ̂ₖ (aicc, bic, adj_r2, press or the g-prior, and no α), or offer at most "
                f"{n_cases - 2} predictor columns."
            )
        return self.full_variance


@dataclass(frozen=True, eq=False)
class Problem:
    """One data set or, with a leading axis on every array, a batch of them."""

    n_cases: Numbers
    triangle: Floats  #: R for centred [X y], with every column scaled to length 1
    lengths: Floats  #: of the centred columns of [X y]
    means: Floats
    table: Floats | None = None  #: [X y] itself. Only what looks at single cases needs it.
    case_weights: Floats | None = None
    perfect_rss: float = 0.0  #: A resample can be fitted perfectly, with an RSS below this.

    @classmethod
    def of(cls, table: Floats, case_weights: Floats | None = None) -> "Problem":
        """The problem of regressing the last column of `table` on the others."""
        problem = cls.of_triangle(len(table), *centred_triangle(table, case_weights))
        return replace(problem, table=table, case_weights=case_weights)

    @classmethod
    def of_triangle(cls, n_cases: Numbers, triangle: Floats, means: Floats) -> "Problem":
        """The problem whose centred [X y] has this R."""
        lengths = np.linalg.norm(triangle, axis=-2)
        return cls(n_cases, triangle / lengths[..., None, :], lengths, means)

    @classmethod
    def batch_of(cls, problems: Sequence["Problem"]) -> "Problem":
        """Separate data sets as one batch."""
        return cls(
            np.array([problem.n_cases for problem in problems]),
            np.array([problem.triangle for problem in problems]),
            np.array([problem.lengths for problem in problems]),
            np.array([problem.means for problem in problems]),
        )

    @property
    def n_predictors(self) -> int:
        """k, in design columns."""
        return self.triangle.shape[-1] - 1

    @cached_property
    def wide(self) -> bool:
        """Whether the full model leaves no residual degrees of freedom: k ≥ n − 1."""
        return bool(self.n_predictors >= np.min(self.n_cases) - 1)

    @cached_property
    def tss(self) -> Numbers:
        return _for_each_set(self.lengths[..., -1] ** 2)

    @cached_property
    def _full_variance(self) -> Numbers:
        if self.wide:
            return None
        rss = (self.lengths[..., -1] * self.triangle[..., -1, -1]) ** 2
        residual_df = self.n_cases - self.n_predictors - 1
        return _for_each_set(np.where(rss > self.perfect_rss, rss / residual_df, np.nan))

    def fit(self, size: Numbers, rss: Numbers) -> Fit:
        """What the criteria need to know about models of these sizes and these RSS."""
        if isinstance(size, np.ndarray):  # Lists store a size in one byte, which would overflow.
            size = size.astype(float, copy=False)
        n_cases = self.n_cases[:, None] if isinstance(self.n_cases, np.ndarray) else self.n_cases
        return Fit(n_cases, size, rss, self.tss, self._full_variance)

    @cached_property
    def total_weight(self) -> float:
        """The sum of the case weights, which is n if there are none."""
        return float(self.n_cases if self.case_weights is None else self.case_weights.sum())

    def case_probes(self, cases: slice = slice(None)) -> tuple[Floats, Numbers]:
        """Centred cases, each times √w, and the leverage that each has through the intercept."""
        assert self.table is not None
        centred = self.table[cases] - self.means
        if self.case_weights is None:
            return centred, 1 / self.n_cases
        weights = self.case_weights[cases]
        return centred * np.sqrt(weights[:, None]), weights / self.total_weight


def _for_each_set(values: Floats) -> Numbers:
    """One number or, for a batch, a column that broadcasts along each data set's models."""
    return values[:, None] if values.ndim else float(values)
