"""Whether draws can be believed, judged by how well independent chains agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..display import Report, Reported
from ..errors import quoted

LARGEST_R_HAT = 1.05
FEWEST_EFFECTIVE_DRAWS = 400
#: A term that is almost never in, or almost never out, can have a large R-hat from one short
#: excursion. Averages with a standard deviation below this count as agreeing all the same.
NEGLIGIBLE_SPREAD = 0.02
LOG_WEIGHT = "(log weight)"


class ConvergenceWarning(UserWarning):
    """A sampler's chains disagree, so its probabilities may be wrong."""


@dataclass(frozen=True, repr=False, eq=False)
class Diagnostics(Reported):
    """How well a sampler did.

    Each chain is cut in half, so that a chain that is still drifting disagrees with itself.
    That is split R-hat, a form of the Gelman–Rubin statistic.

    Attributes
    ----------
    table
        A row for each term's inclusion, and one for the log weight below the best: the ``mean``
        and its Monte Carlo ``standard_error``; the ``effective_draws``, which is how many
        independent draws the run is worth (at most the number drawn); and ``r_hat``, which is near
        1 if the half-chains agree. The last two are NaN for what never varied.
    n_chains
        The number of independent chains that gave draws.
    missed
        A model that a search found, and that outweighs all that the draws stand for. Or else empty.
    """

    table: pd.DataFrame
    n_chains: int
    spreads: Floats  #: for each row, the standard deviation of the half-chains' averages
    missed: str = ""

    @classmethod
    def of(
        cls, terms: Sequence[str], included: Bools, log_weight: Floats, inclusion: Floats
    ) -> "Diagnostics":
        """Judge draws, by draw, chain and term. `inclusion` has each chain's own estimates."""
        length, n_chains = len(included) // 2, included.shape[1]
        halves = [slice(0, length), slice(-length, None)]
        shares = np.concatenate([included[half].mean(axis=0) for half in halves])
        levels = np.concatenate([log_weight[half].mean(axis=0) for half in halves])
        variances = np.concatenate([log_weight[half].var(axis=0) for half in halves])
        means = np.column_stack([shares, levels])
        within = np.column_stack([shares * (1 - shares), variances]).mean(axis=0)
        between = means.var(axis=0, ddof=1)
        estimates = np.column_stack([inclusion, log_weight.mean(axis=0)])
        with np.errstate(divide="ignore", invalid="ignore"):
            columns = {
                "mean": estimates.mean(axis=0),
                "standard_error": estimates.std(axis=0, ddof=1) / np.sqrt(n_chains),
                "effective_draws": len(means) * np.minimum((within + between) / between, length),
                "r_hat": np.sqrt((within + between) / (within * length / (length - 1))),
            }
        return cls(pd.DataFrame(columns, index=[*terms, LOG_WEIGHT]), n_chains, np.sqrt(between))

    @property
    def effective_draws(self) -> float:
        """The smallest effective sample size in `table`."""
        return float(self.table["effective_draws"].min())

    @property
    def r_hat(self) -> float:
        """The largest R-hat in `table`."""
        return float(self.table["r_hat"].max())

    @cached_property
    def unsettled(self) -> tuple[str, ...]:
        """The rows of `table` on which the chains disagree or say too little, the worst first."""
        table = self.table[self.spreads > NEGLIGIBLE_SPREAD]
        table = table.sort_values("effective_draws", kind="stable", key=np.round)
        poor = (table.r_hat > LARGEST_R_HAT) | (table.effective_draws < FEWEST_EFFECTIVE_DRAWS)
        return tuple(table.index[poor])

    @property
    def converged(self) -> bool:
        """Whether nothing is `unsettled`, and no peak was `missed`."""
        return not self.unsettled and not self.missed

    @property
    def verdict(self) -> str:
        """The diagnosis in words."""
        if self.missed:
            return (
                "NOT CONVERGED: do not rely on these probabilities. The chains never drew "
                f"{self.missed}, which outweighs all that they did draw. Ask for more draws."
            )
        if np.isnan(self.r_hat):
            return f"The {self.n_chains} chains agree: every draw is the same model."
        figures = (
            f"R-hat is at most {self.r_hat:.2f}, and the draws are worth at least "
            f"{self.effective_draws:,.0f} independent ones"
        )
        if self.converged:
            return f"The {self.n_chains} chains agree: {figures}."
        return (
            f"NOT CONVERGED: do not rely on these probabilities. The {self.n_chains} chains have "
            f"not settled on {quoted(self.unsettled, most=4)}. The worst R-hat is {self.r_hat:.2f} "
            f"(it should be under {LARGEST_R_HAT}), and the draws are worth as few as "
            f"{self.effective_draws:,.0f} independent ones (there should be "
            f"{FEWEST_EFFECTIVE_DRAWS}). Ask for more draws, with method='emc'."
        )

    def report(self) -> Report:
        """The verdict and the table."""
        varied = self.table.dropna().round({"mean": 3, "standard_error": 3, "effective_draws": 0})
        parts: list[str | pd.DataFrame] = [self.verdict]
        if len(varied):
            parts.append(varied.astype({"effective_draws": int}))
        if constant := [name for name in self.table.index if name not in varied.index]:
            parts.append(f"The same in every draw: {quoted(constant)}.")
        return Report("Diagnostics", parts)
