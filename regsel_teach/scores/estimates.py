"""One model's estimates, with their tests and checks, from the triangle of its own columns.

With X = QR, the slopes' covariance is σ²R⁻¹R⁻ᵀ. So one small inverse gives their standard errors,
their inflation factors, and the leverage of any case, old or new.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtr, stdtrit

from ..arrays import Bools, Floats, Ints, batches
from ..design.problem import Fit, Problem
from ..display import Report, Reported, format_significant
from ..errors import proportion
from ..kernels.triangle import QRFits, triangle_of
from .criteria import CRITERIA, FULL_LEVERAGE

IGNORES_SELECTION = (
    "This table ignores the selection. If these data also chose the model, its p-values and "
    "standard errors tend to be too small."
)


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
    one_minus_h = np.where(leverages < FULL_LEVERAGE, 1 - leverages, np.nan)
    errors_left_out = residuals / one_minus_h
    rss_without = np.maximum(rss - residuals * errors_left_out, 0)
    sigma_without = np.sqrt(rss_without / (df - 1)) if df > 1 else np.nan
    with np.errstate(divide="ignore"):  # The others may fit perfectly.
        studentised = residuals / (sigma_without * np.sqrt(one_minus_h))
    cooks = leverages * errors_left_out**2 / (n_coefficients * rss / df)
    return studentised, cooks


@dataclass(frozen=True, eq=False, repr=False)
class Summary(Reported):
    """What ``model.summary()`` returns. Its numbers are not rounded until they are shown."""

    title: str
    table: pd.DataFrame  #: estimate, std_error, t and p_value, by design column
    sigma: float  #: the residual standard error
    residual_df: int
    r2: float
    adj_r2: float
    f: float  #: tests all the slopes at once. It is NaN if there are none.
    f_p_value: float
    notes: tuple[str, ...]

    @classmethod
    def of(
        cls, title: str, fit: Fit, estimates: pd.Series, variances: Floats, notes: tuple[str, ...]
    ) -> "Summary":
        """From the coefficients, and their variances in units of σ²."""
        df = int(fit.residual_df)
        sigma2 = fit.rss / df
        values, errors = estimates.to_numpy(), np.sqrt(sigma2 * variances)
        t = values / errors
        table = pd.DataFrame(
            np.column_stack([values, errors, t, 2 * stdtr(df, -np.abs(t))]),
            estimates.index,
            ["estimate", "std_error", "t", "p_value"],
        )
        table.attrs = estimates.attrs
        r2, adj_r2 = (float(CRITERIA[name](fit)) for name in ("r2", "adj_r2"))
        f = max(fit.tss - fit.rss, 0) / fit.size / sigma2 if fit.size else np.nan
        return cls(
            title, table, sigma2**0.5, df, r2, adj_r2, f, float(fdtrc(fit.size, df, f)), notes
        )

    def report(self) -> Report:
        sigma, f, p = map(format_significant, (self.sigma, self.f, self.f_p_value))
        facts = f"Residual standard error {sigma} on {self.residual_df:,} degrees of freedom."
        if n_slopes := len(self.table) - 1:
            facts += (
                f" R² {self.r2:.4f}, adjusted {self.adj_r2:.4f}. F = {f} on {n_slopes} and "
                f"{self.residual_df:,} degrees of freedom, p-value {p}."
            )
        parts = [*self.notes, self.table, facts, IGNORES_SELECTION]
        return Report(self.title, parts, digits=4, significant=True)
