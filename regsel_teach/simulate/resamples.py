"""Repeat a selection on resamples of real data. A resample is a count for each case.

A resample can lose a factor's rare level, or leave a column constant or a copy of others. Such a
column explains nothing there, but a model that has it is still fitted and still charged for it.
To keep that fit defined, every case stays in every resample with a tiny count.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Ints, batches
from ..design.design import Design
from ..design.problem import Problem
from ..kernels.triangle import resampled_triangles
from ..scores.criteria import Criterion
from ..scores.fitting import cost_of_fitting, rss_of_models
from ..search.size_cap import SizeCap
from ..search.subsets import score_every_model
from .runs import WORK_OF_ONE_CALL, refuse_long_work
from .selecting import choose

#: The tiny count, for each column of the design. It is just above the rounding of a count of 1.
TINY_COUNT = 4e-15
#: Beside its value in the whole data, a length this small is left only by the tiny counts.
LOST = 1e-5


class Resamples:
    """The cases of one problem, ready to be counted in any way."""

    def __init__(self, problem: Problem, least_rss: float) -> None:
        """`least_rss` is that of the best fit to the whole data. Far below it, a fit is perfect."""
        assert problem.table is not None
        self.problem, self._table = problem, problem.table
        self._perfect_rss = 1e-7 * least_rss
        centred, through_intercept = problem.case_probes()
        ones = np.broadcast_to(np.sqrt(through_intercept), problem.n_cases)
        self._basis, self._triangle = np.linalg.qr(
            np.column_stack([ones, centred / problem.lengths])
        )

    def problems(self, counts: Ints) -> Problem:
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

    def with_cases(self, problems: Problem, counts: Ints) -> Iterator[Problem]:
        """The data sets of a batch one by one, each with its own cases."""
        weights = self.problem.case_weights
        for number, own in enumerate(counts):
            rows = np.repeat(np.arange(len(own)), own)
            own_weights = None if weights is None else weights[rows]
            yield replace(problems[number], table=self._table[rows], case_weights=own_weights)

    def lost_a_column(self, problems: Problem) -> Bools:
        """Whether a column is constant or, unless the design is wide, a combination of others."""
        left = problems.lengths / self.problem.lengths
        if not self.problem.wide:
            left = left * problems.triangle.diagonal(0, 1, 2) / self.problem.triangle.diagonal()
        return np.abs(left[:, :-1]).min(axis=1) < LOST


class Reselection:
    """One selection on all the cases, and the means to repeat it on others."""

    def __init__(self, design: Design, rule: Criterion) -> None:
        self.design, self.rule = design, rule
        self.scored = score_every_model(design)
        self.winner = SizeCap(self.scored).best(rule)
        full_rss = np.inf if design.wide else design.tss * design.problem.triangle[-1, -1] ** 2
        self.resamples = Resamples(design.problem, min(self.scored.rss.min(), full_rss))
        self._cost = cost_of_fitting(design.problem, self.scored.models)

    def refuse_too_many(self, n_resamples: int, what: str) -> None:
        """Stop at once if these resamples would take hours."""
        by_case = self.design.n_predictors + self.rule.leave_one_out * len(self.scored)
        work = self._cost + self.design.n_cases * by_case + WORK_OF_ONE_CALL
        refuse_long_work(
            n_resamples * work, f"Ask for fewer {what}, set max_size, or offer fewer terms."
        )

    def batches(self, n_resamples: int) -> Iterator[slice]:
        """Cut the resamples into runs of bounded memory."""
        design = self.design
        return batches(
            n_resamples, (self._cost + design.n_cases + design.problem.triangle.size) / 8
        )

    def choose(self, counts: Ints) -> tuple[Problem, Ints]:
        """The resamples, and the row in `scored` that each chooses, or `NO_CHOICE`."""
        problems, models = self.resamples.problems(counts), self.scored.models
        rss, _ = rss_of_models(problems, models)
        with_cases = self.resamples.with_cases(problems, counts)
        return problems, choose(problems, models, rss, [self.rule], with_cases)[:, 0]
