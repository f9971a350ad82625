"""The slopes of ridge regression and the lasso, at many penalties.

With every column scaled to a standard deviation of 1 (divisor n), they minimise::

    ridge    RSS/(2n) + λ Σ βⱼ²/2
    lasso    RSS/(2n) + λ Σ |βⱼ|

The solvers are scikit-learn's. They are given the triangle in place of the data, so the number of
cases does not matter. The intercept and the forced terms have no penalty.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Numbers
from ..design.design import Design
from ..design.problem import Problem
from ..errors import RegselError
from .folds import Training

N_PENALTIES = 100
#: The lasso's slopes are accepted if they meet the conditions for a minimum this closely.
TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Penalised:
    """A regression whose forced columns have been regressed out of the others, and of y."""

    problem: Problem
    forced: Bools
    free: Bools  #: the columns that have a penalty. A constant one is neither free nor forced.

    @classmethod
    def of(cls, training: Training) -> "Penalised":
        design = training.design
        forced = design.space.forced[design.term_of_column]
        return cls(design.problem, forced, ~forced & ~training.constant_columns)

    @cached_property
    def _forced_qr(self) -> tuple[Floats, Floats]:
        return np.linalg.qr(self.problem.triangle[:, :-1][:, self.forced])

    @cached_property
    def _x_and_y(self) -> tuple[Floats, Floats]:
        """Columns that were scaled to length 1, so that x.T @ x holds correlations."""
        basis, triangle = self._forced_qr[0], self.problem.triangle
        rest = triangle - basis @ (basis.T @ triangle)
        return rest[:, :-1][:, self.free], rest[:, -1]

    @property
    def _sd_of_y(self) -> float:
        return float(self.problem.lengths[-1] / np.sqrt(self.problem.total_weight))

    @cached_property
    def _eigenvalues(self) -> Floats:
        values = np.linalg.svd(self._x_and_y[0], compute_uv=False) ** 2
        return values[values > 1e-24][: self.problem.n_cases - 1 - self.forced.sum()]

    def penalties(self, method: str) -> Floats:
        """From a penalty that leaves next to nothing, down to one that does next to nothing."""
        problem, (x, y) = self.problem, self._x_and_y
        if method == "ridge":
            values = self._eigenvalues if len(self._eigenvalues) else np.ones(1)
            return np.geomspace(100 * values[0], values[-1] / problem.n_cases / 10, N_PENALTIES)
        # This is glmnet's sequence. At its first penalty, the first slope is about to leave 0.
        largest = self._sd_of_y * max(np.abs(x.T @ y).max(initial=0), 1e-12)
        return largest * np.geomspace(1, 1e-2 if problem.wide else 1e-4, N_PENALTIES)

    def slopes(self, method: str, penalties: Floats) -> Floats:
        """A row for each penalty, in the data's units."""
        problem, (x, y) = self.problem, self._x_and_y
        scaled = np.zeros((len(penalties), problem.n_predictors))
        if self.free.any() and method == "ridge":
            scaled[:, self.free] = ridge_slopes(x, y, penalties)
        elif self.free.any():
            scaled[:, self.free] = lasso_slopes(x, y, penalties / self._sd_of_y)
        if self.forced.any():  # Their slopes are those of least squares on what the others leave.
            basis, own = self._forced_qr
            left = problem.triangle[:, -1:] - problem.triangle[:, :-1] @ scaled.T
            scaled[:, self.forced] = np.linalg.solve(own, basis.T @ left).T
        return scaled * (problem.lengths[-1] / problem.lengths[:-1])

    def degrees_of_freedom(self, method: str, penalties: Floats, slopes: Floats) -> Floats:
        """How many slopes each fit is worth. For the lasso, it is the number that are not 0."""
        if method == "lasso":
            return np.count_nonzero((slopes != 0) | self.forced, axis=1).astype(float)
        kept = self._eigenvalues / (self._eigenvalues + penalties[:, None])
        return self.forced.sum() + kept.sum(axis=1)


def matching_penalty(design: Design, method: str, alpha: Numbers) -> Numbers:
    """The λ at which the fit minimises RSS + α σ̂²ₖ Σ |tⱼ|^q, for slopes tⱼ in units of σ̂ₖ/√n."""
    unit = np.sqrt(design.sigma2_full / design.problem.total_weight)
    return alpha * unit / 2 if method == "lasso" else alpha


def ridge_slopes(x: Floats, y: Floats, penalties: Floats) -> Floats:
    """(xᵀx + λI)⁻¹xᵀy for each penalty λ, from one singular value decomposition.

    >>> ridge_slopes(np.eye(2), np.array([3.0, -1.0]), np.array([1.0, 0.0]))
    array([[ 1.5, -0.5],
           [ 3. , -1. ]])
    """
    from sklearn.linear_model import ridge_regression

    copies = np.tile(y[:, None], len(penalties))  # It takes one penalty for each response.
    slopes = ridge_regression(x, copies, penalties, solver="svd", check_input=False)
    return np.reshape(slopes, (len(penalties), -1))


def lasso_slopes(x: Floats, y: Floats, penalties: Floats) -> Floats:
    """The b of least ‖y − xb‖²/2 + λ Σ |bⱼ|, for each penalty λ.

    Least angle regression gives the whole path, which is straight between its knots. Where ties or
    collinearity have misled it, coordinate descent finishes the work.

    >>> lasso_slopes(np.eye(2), np.array([3.0, -1.0]), np.array([2.0, 0.5]))
    array([[ 1. ,  0. ],
           [ 2.5, -0.5]])
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import lasso_path

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # The result is checked instead.
        slopes = _by_least_angles(x, y, penalties)
        for row in np.flatnonzero(
            distance_from_minimum(x, y, slopes, penalties) > TOLERANCE
        ).tolist():
            starts = slopes[[row, max(row - 1, 0)]]
            start = starts[distance_from_minimum(x, y, starts, penalties[[row, row]]).argmin()]
            slopes[row] = lasso_path(
                x, y, alphas=penalties[[row]] / len(x), coef_init=start, tol=1e-12, max_iter=100_000
            )[1][:, 0]
    if distance_from_minimum(x, y, slopes, penalties).max() > 1e-5:
        raise RegselError(
            "The lasso did not converge, because some columns nearly repeat others. Use larger "
            "penalties, centre the columns before taking their powers, or use ridge."
        )
    return slopes


def distance_from_minimum(x: Floats, y: Floats, slopes: Floats, penalties: Floats) -> Floats:
    """0 at the lasso's minimum, for each row of slopes.

    There, a column's product with the residuals is ±λ if its slope is not 0, and between those if
    it is. These are the Karush–Kuhn–Tucker conditions, and this is the most by which one fails.
    """
    residuals, penalty = y - slopes @ x.T, penalties[:, None]
    products = residuals @ x
    if_zero = abs(products) - penalty
    if_not_zero = abs(products - penalty * np.sign(slopes))
    return np.where(slopes == 0, if_zero, if_not_zero).max(axis=1)


def _by_least_angles(x: Floats, y: Floats, penalties: Floats) -> Floats:
    from sklearn.linear_model import lars_path

    # It divides the RSS by the number of rows, and takes penalties within 1e-7 to be equal.
    scale = 1e6
    knots, _, path = lars_path(
        x,
        y * (scale * len(x)),
        method="lasso",
        alpha_min=scale * penalties.min(),
        max_iter=10 * min(x.shape) + 100,
    )
    path = path.T / (scale * len(x))
    path[abs(path) < 1e-14 * abs(path).max()] = 0  # What rounding leaves of a slope that came to 0.
    knots = np.minimum.accumulate(knots / scale)
    places = np.interp(-penalties * (1 + 1e-13), -knots, np.arange(len(knots)))
    before = places.astype(int)
    after, part = np.minimum(before + 1, len(knots) - 1), (places - before)[:, None]
    return (1 - part) * path[before] + part * path[after]
