"""The bootstrap of a selection: would slightly different data have chosen the same model?"""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..design.design import Options, build_design
from ..display import Report, Reported, format_terms
from ..errors import RegselError, whole_number
from ..progress import progress
from ..scores.criteria import Criterion, as_criterion
from ..scores.model import Model
from .resamples import Reselection
from .runs import count_runs
from .selecting import NO_CHOICE


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Reported):
    """How often resamples chose each model and each term.

    Attributes
    ----------
    winner, winner_frequency
        The model that the data themselves choose, and the share of resamples that chose it too.
    table
        Every model that was chosen, commonest first: terms, size, frequency, standard_error.
    inclusion
        By term, its frequency and the Monte Carlo standard_error of that.
    n_used, n_set_aside
        Frequencies are shares of the resamples used. One that a model fits perfectly, or in which
        the criterion is undefined, is set aside.
    n_deficient
        How many of those used had lost a column, such as a factor's rare level.
    """

    criterion: Criterion
    winner: Model
    winner_frequency: float
    table: pd.DataFrame
    inclusion: pd.DataFrame
    n_used: int
    n_set_aside: int
    n_deficient: int

    def report(self) -> Report:
        facts = [
            self.winner.design.describe(),
            f"The data choose {format_terms(self.winner.terms)}, and so do "
            f"{self.winner_frequency:.1%} of {self.n_used:,} resamples.",
            f"Different models chosen: {len(self.table):,}.",
        ]
        if self.n_set_aside:
            facts.append(
                f"Set aside, with too few distinct cases to compare the models: "
                f"{self.n_set_aside:,} more."
            )
        if self.n_deficient:
            facts.append(
                f"In {self.n_deficient:,}, a column was constant or a combination of others (a "
                "rare level was missed, say); models were charged for it all the same."
            )
        title = f"Bootstrap of the selection by {self.criterion.label}"
        return Report(
            title, [" ".join(facts), self.winner.cap_note, self.table.head(5), self.inclusion]
        )


def bootstrap(
    formula: str,
    data: pd.DataFrame,
    criterion: str | Criterion = "aic",
    *,
    resamples: int = 1000,
    seed: int = 0,
    **options: Unpack[Options],
) -> Bootstrap:
    """Draw n cases with replacement, choose among all subsets again, and count the choices.

    The frequencies describe the stability of the choice. They are not probabilities that a model is
    true, and they lean toward larger models, since a resample inherits the data's own noise and
    adds more.

    Parameters
    ----------
    formula, data, force, max_size, case_weights
        As in `all_subsets`. A case is drawn with its weight.
    criterion
        What chooses the model.
    resamples
        How many times the cases are drawn.
    seed
        The same seed gives the same result.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> result = bootstrap("steam ~ .", rt.load_dataset("steam"), "bic", resamples=200)
    >>> bool(result.inclusion.loc["temperature", "frequency"] > 0.9 > result.winner_frequency)
    True
    """
    resamples = count_runs("resamples", resamples)
    rng = np.random.default_rng(whole_number("seed", seed))
    again = Reselection(build_design(formula, data, options), as_criterion(criterion))
    if again.rule.leave_one_out:
        raise RegselError(
            f"{again.rule.label} leaves out one case at a time, but a resample holds copies of "
            "it, so the score would reward overfitting. Use aic, which chooses much the same."
        )
    again.refuse_too_many(resamples, "resamples")
    n, scored = again.design.n_cases, again.scored
    choices, n_deficient = [], 0
    with progress("Resampling", resamples) as bar:
        for batch in again.batches(resamples):
            draws = rng.integers(n, size=(batch.stop - batch.start, n))
            counts = np.array([np.bincount(cases, minlength=n) for cases in draws])
            problems, chosen = again.choose(counts)
            choices.append(chosen[chosen != NO_CHOICE])
            n_deficient += int(again.resamples.lost_a_column(problems)[chosen != NO_CHOICE].sum())
            bar.update(len(draws))
    rows, times = np.unique(np.concatenate(choices), return_counts=True)
    n_used = int(times.sum())
    if 2 * n_used < resamples:
        raise RegselError(
            f"Some model fits {resamples - n_used:,} of the {resamples:,} resamples perfectly, and "
            f"the rest would be a biased few. A resample holds about {0.632 * n:.0f} distinct "
            "cases: set max_size well below that, or offer fewer terms."
        )
    order = np.argsort(-times, kind="stable")
    rows, times = rows[order], times[order]
    included = scored.included(rows)
    return Bootstrap(
        again.rule,
        again.winner,
        float(times[(included == again.winner.included).all(axis=1)].sum() / n_used),
        scored.table(rows, (), again.winner.cap_note, with_rss=False, **_shares(times, n_used)),
        pd.DataFrame(_shares(times @ included, n_used), pd.Index(again.design.terms, name="term")),
        n_used,
        resamples - n_used,
        n_deficient,
    )


def _shares(times: Ints, total: int) -> dict[str, Floats]:
    share = times / total
    return {"frequency": share, "standard_error": np.sqrt(share * (1 - share) / total)}
