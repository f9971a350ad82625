"""One model's estimates, and the checks on them, from the triangle of its own columns.

With X = QR, the slopes' covariance is σ²R⁻¹R⁻ᵀ. So one small inverse gives their standard errors,
their inflation factors, and the leverage of any case, old or new.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ..arrays import Bools, Floats, Ints, batches
from ..design.fit import Fit
from ..design.problem import Problem
from ..errors import proportion
from ..kernels.triangle import QRFits, triangle_of

#: A case with more leverage than this decides its own fit.
FULL_LEVERAGE = 1 - 1e-10


@dataclass(frozen=True, eq=False)
class Estimates:
    """The least-squares fit of the response to some of a problem's columns."""

    problem: Problem
    columns: Ints
    inverse: Floats  #: R⁻¹, in the data's units
    slopes: Floats

    @classmethod
    def of(cls, problem: Problem, chosen: Bools) -> "Estimates":
        fits, lengths = QRFits(problem.triangle, chosen[None]), problem.lengths[:-1][chosen]
        inverse = fits.inverses[0, :-1, :-1] / lengths[:, None]
        slopes = fits.slopes[0, chosen] * problem.lengths[-1] / lengths
        return cls(problem, np.flatnonzero(chosen), inverse, slopes)

    def at(self, x: Floats) -> tuple[Floats, Floats]:
        """The fitted value for each row of the model's columns, and its variance in units of σ²."""
        departures, variances = self._about_the_mean(x)
        return self.problem.means[-1] + departures, variances

    def _about_the_mean(self, x: Floats) -> tuple[Floats, Floats]:
        centred = x - self.problem.means[self.columns]
        coordinates = centred @ self.inverse
        variances = 1 / self.problem.total_weight + np.vecdot(coordinates, coordinates)
        return centred @ self.slopes, variances

    def coefficients(self) -> tuple[Floats, Floats]:
        """The intercept and the slopes, and their variances in units of σ²."""
        intercept, variance = self.at(np.zeros((1, len(self.columns))))
        variances = np.vecdot(self.inverse, self.inverse)
        return np.append(intercept, self.slopes), np.append(variance, variances)

    def by_case(self) -> tuple[Floats, Floats]:
        """Each case's residual, times √w if there are case weights, and its leverage."""
        table, weights = np.asarray(self.problem.table), self.problem.case_weights
        residuals, leverages = np.empty((2, len(table)))
        for rows in batches(len(table), 4 * len(self.columns)):
            departures, leverages[rows] = self._about_the_mean(table[rows, self.columns])
            residuals[rows] = table[rows, -1] - self.problem.means[-1] - departures
        if weights is None:
            return residuals, leverages
        return residuals * np.sqrt(weights), leverages * weights

    def inflation(self, widths: Ints) -> Floats:
        """The variance inflation factor of each term, given how many columns each one has.

        With C the columns' correlations, it is det(C) × det(C⁻¹) over the term's own block. For one
        column that is the diagonal entry of C⁻¹, which is 1/(1 − R²) against the other columns.
        """
        inverse = self.inverse * self.problem.lengths[self.columns, None]
        starts = np.cumsum(widths) - widths
        factors = np.vecdot(inverse, inverse)[starts]
        for term in np.flatnonzero(widths > 1):
            own = slice(starts[term], starts[term] + widths[term])
            blocks = self.problem.triangle[:, self.columns[own]], inverse[own].T
            factors[term] = np.prod([np.diag(triangle_of(block)) for block in blocks]) ** 2
        return factors


def half_widths(fit: Fit, variances: Floats, level: float) -> Floats:
    """How far t intervals reach on each side, for estimates with these variances in units of σ²."""
    quantile = stdtrit(fit.residual_df, (1 + proportion("level", level)) / 2)
    return quantile * np.sqrt(variances * fit.rss / fit.residual_df)


def influence_of_cases(
    residuals: Floats, leverages: Floats, n_coefficients: int
) -> tuple[Floats, Floats]:
    """Each case's studentised residual and Cook's distance, with no model fitted again.

    Both are NaN for a case of leverage 1, which the other cases cannot predict.
    """
    rss, df = residuals @ residuals, len(residuals) - n_coefficients
    room = np.where(leverages < FULL_LEVERAGE, 1 - leverages, np.nan)
    misses = residuals / room
    rss_without = np.maximum(rss - residuals * misses, 0)
    sigma_without = np.sqrt(rss_without / (df - 1 or np.nan))
    with np.errstate(divide="ignore"):  # The others may fit perfectly.
        studentised = residuals / (sigma_without * np.sqrt(room))
    cooks = leverages * misses**2 / (n_coefficients * rss / df)
    return studentised, cooks
