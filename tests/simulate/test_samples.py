import numpy as np
import pytest
from scipy import stats

import regsel_teach as rt
from regsel_teach.simulate.truth import Samples, random_streams
from tests.simulate import direct

TRUTH = rt.simulate.Truth([1, 0, -0.5], noise=2, correlation=0.6)


def test_triangles_are_distributed_as_those_of_drawn_cases():
    ours = Samples.draw(TRUTH, 6, 3000, random_streams(0)).triangles
    rng = np.random.default_rng(1)
    tables = np.array([np.c_[direct.draw(rng, TRUTH.slopes, 6, 2, 0.6)] for _ in range(3000)])
    centred = tables - tables.mean(axis=1, keepdims=True)
    theirs = np.linalg.cholesky(centred.mT @ centred, upper=True)
    for i, j in zip(*np.triu_indices(4), strict=True):
        assert stats.ks_2samp(ours[:, i, j], theirs[:, i, j]).pvalue > 0.001


def test_cases_have_their_triangle_and_are_normal():
    samples = Samples.draw(TRUTH, 6, 2000, random_streams(0))
    cases = np.array(list(samples.cases()))
    assert cases.mT @ cases == pytest.approx(samples.triangles.mT @ samples.triangles)
    assert cases.mean(axis=1) == pytest.approx(0, abs=1e-12)
    assert stats.kstest(cases[:, 0, 0] / np.sqrt(5 / 6), "norm").pvalue > 0.001


def test_a_sample_has_the_stated_population():
    data = TRUTH.sample(100_000, seed=3).to_numpy()
    coefficients, residuals = direct.least_squares(data[:, :3], data[:, 3])
    assert coefficients == pytest.approx([0, 1, 0, -0.5], abs=0.04)
    assert residuals.std() == pytest.approx(2, abs=0.02)
    assert np.cov(data[:, :3].T)[0] == pytest.approx([1, 0.6, 0.36], abs=0.02)
