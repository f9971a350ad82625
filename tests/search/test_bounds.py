"""No bound may exceed the truth, or the search would prune a winner."""

from itertools import product

import numpy as np
import pytest

from regsel_teach.design.design import build_design
from regsel_teach.scores.scored import ScoredModels
from regsel_teach.search import bounds

from .designs import near_collinear, nearly_perfect, noise, polynomial, problem, signal


def root(kind, seed):
    data = problem(kind, seed)[1]
    design = build_design("y ~ .", data[[*data.columns[:-1][:10], "y"]])
    k = design.n_predictors
    matrices, _, accurate = bounds.node_matrices(
        design.problem.triangle, np.zeros((1, k), bool), np.arange(k)[None]
    )
    return design, matrices, accurate


@pytest.mark.parametrize("kind", [signal, noise, near_collinear, polynomial, nearly_perfect])
def test_dropping_any_set_costs_at_least_the_sum_of_its_least_costs(kind):
    for seed in range(8):
        design, matrices, _ = root(kind, seed)
        included = np.array(list(product([False, True], repeat=design.n_predictors)))
        drop = matrices[:, bounds.DROP]
        lower = -drop[0, -1, -1] + ~included @ bounds.least_costs(drop)[0]
        assert (lower <= ScoredModels.of(design, included).rss / design.tss).all()


@pytest.mark.parametrize("kind", [noise, near_collinear, polynomial, nearly_perfect])
@pytest.mark.parametrize("side", [bounds.KEEP, bounds.DROP])
def test_pairs_are_never_overestimated_and_are_close_when_the_matrices_are_accurate(kind, side):
    for seed in range(8):
        design, matrices, accurate = root(kind, seed)
        k = design.n_predictors
        _, pairs, rss = bounds.models_below(matrices, np.array([0]), side, 2, np.array([np.inf]))
        included = np.eye(k, dtype=bool)[pairs].any(axis=1) ^ (side == bounds.DROP)
        exact = ScoredModels.of(design, included).rss / design.tss
        assert len(pairs) == k * (k - 1) // 2
        assert (rss <= exact).all()
        if accurate:
            np.testing.assert_allclose(rss, exact, rtol=bounds.LARGEST_ERROR)
