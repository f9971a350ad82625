"""The bootstrap of a selection: would slightly different data have chosen the same model?

A resample is a count for each case. It can lose a factor's rare level, or leave a column constant
or a copy of others. Such a column explains nothing there, but a model that has it is still fitted
and still charged for it. To keep that fit defined, every case stays in with a tiny count.
"""

from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints, batches
from ..design.design import Options, build_design
from ..design.problem import Problem
from ..display import Report, Reported, format_terms
from ..errors import RegselError, whole_number
from ..kernels.triangle import resampled_triangles
from ..progress import progress
from ..scores.criteria import Criterion, as_criterion
from ..scores.model import Model
from ..search.size_cap import SizeCap
from ..search.subsets import score_every_model
from .runs import MOST_RUNS
from .selecting import NO_CHOICE, choose, numbers_in_selecting, refuse_many_selections

#: The tiny count, for each column of the design. It is just above the rounding of a count of 1.
TINY_COUNT = 4e-15
#: Beside its value in the whole data, a length this small is left only by the tiny counts.
LOST = 1e-5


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
    resamples = whole_number("resamples", resamples, 1, MOST_RUNS)
    rng = np.random.default_rng(whole_number("seed", seed))
    design, rule = build_design(formula, data, options), as_criterion(criterion)
    if rule.leave_one_out:
        raise RegselError(
            f"{rule.label} leaves out one case at a time, but a resample holds copies of "
            "it, so the score would reward overfitting. Use aic, which chooses much the same."
        )
    n, scored = design.n_cases, score_every_model(design)
    refuse_many_selections(scored, [rule], resamples, "resamples")
    winner, cases = SizeCap(scored).best(rule), _Cases(design.problem, scored.rss.min())
    choices, n_deficient = [], 0
    with progress("Resampling", resamples) as bar:
        for batch in batches(resamples, numbers_in_selecting(scored)):
            draws = rng.integers(n, size=(batch.stop - batch.start, n))
            counts = np.array([np.bincount(drawn, minlength=n) for drawn in draws])
            problems = cases.resampled(counts)
            chosen = choose(problems, scored.models, [rule])[:, 0]
            choices.append(chosen[chosen != NO_CHOICE])
            n_deficient += int(cases.lost_a_column(problems)[chosen != NO_CHOICE].sum())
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
        rule,
        winner,
        float(times[(included == winner.included).all(axis=1)].sum() / n_used),
        scored.table(rows, (), winner.cap_note, with_rss=False, **_shares(times, n_used)),
        pd.DataFrame(_shares(times @ included, n_used), pd.Index(design.terms, name="term")),
        n_used,
        resamples - n_used,
        n_deficient,
    )


class _Cases:
    """The cases of one problem, ready to be counted in any way."""

    def __init__(self, problem: Problem, least_rss: float) -> None:
        """`least_rss` is that of the best allowed model. Far below it, a fit is perfect."""
        full_rss = np.inf if problem.wide else problem.tss * problem.triangle[-1, -1] ** 2
        self.problem, self._perfect_rss = problem, 1e-7 * min(least_rss, full_rss)
        centred, through_intercept = problem.case_probes()
        ones = np.broadcast_to(np.sqrt(through_intercept), problem.n_cases)
        self._basis, self._triangle = np.linalg.qr(
            np.column_stack([ones, centred / problem.lengths])
        )

    def resampled(self, counts: Ints) -> Problem:
        """A batch with one data set for each row of `counts`."""
        whole, tiny = self.problem, TINY_COUNT * len(self._triangle)
        triangles = np.concatenate(
            [
                resampled_triangles(self._basis, self._triangle, counts[rows] + tiny)
                for rows in batches(len(counts), self._basis.size)
            ]
        )
        # The first row regresses each column on the intercept, which gives the shift of its mean.
        shifts = triangles[:, 0, 1:] / triangles[:, 0, :1] / np.sqrt(whole.total_weight)
        means = whole.means + shifts * whole.lengths
        batch = Problem.of_triangle(counts.sum(axis=1), triangles[:, 1:, 1:] * whole.lengths, means)
        return replace(batch, perfect_rss=self._perfect_rss)

    def lost_a_column(self, problems: Problem) -> Bools:
        """Whether a column is constant or, unless the design is wide, a combination of others."""
        left = problems.lengths / self.problem.lengths
        if not self.problem.wide:
            left = left * problems.triangle.diagonal(0, 1, 2) / self.problem.triangle.diagonal()
        return np.abs(left[:, :-1]).min(axis=1) < LOST


def _shares(times: Ints, total: int) -> dict[str, Floats]:
    share = times / total
    return {"frequency": share, "standard_error": np.sqrt(share * (1 - share) / total)}
