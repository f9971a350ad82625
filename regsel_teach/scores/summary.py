"""A model's table of coefficients, with the tests that R's ``summary`` prints."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtr

from ..arrays import Floats
from ..design.fit import Fit
from ..display import Report, Reported, format_significant
from .criteria import CRITERIA

IGNORES_SELECTION = (
    "This table ignores the selection. If these data also chose the model, its p-values and "
    "standard errors tend to be too small."
)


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
