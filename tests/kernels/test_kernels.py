"""Each kernel against brute force: one call of `lstsq` or `inv` on the cases, for each model."""

from itertools import product

import numpy as np
import pytest

from regsel_teach.kernels import subsets, sweep
from regsel_teach.kernels.projection import project
from regsel_teach.kernels.triangle import (
    QRFits,
    centred_triangle,
    nested_rss,
    resampled_triangles,
    triangle_of,
)
from tests.samples import correlated

K = 6
MODELS = np.array(list(product([False, True], repeat=K)))[:, ::-1]  # Row r has the bits of r.
seeds = pytest.mark.parametrize("seed", range(3))


def centred(seed):
    table = correlated(30, K, seed, rho=0.8).to_numpy() * np.geomspace(0.1, 10, K + 1)
    return table - table.mean(axis=0)


def direct(table, model, probes):
    x, at = table[:, :-1][:, model], probes[:, :-1][:, model]
    slopes = np.linalg.lstsq(x, table[:, -1])[0]
    leverages = np.diag(at @ np.linalg.inv(x.T @ x) @ at.T)
    return np.sum((table[:, -1] - x @ slopes) ** 2), probes[:, -1] - at @ slopes, leverages


def direct_rss(table, models):
    return [direct(table, model, table[:0])[0] for model in models]


def direct_swept(table, model):
    gram, inside = table.T @ table, np.append(model, False)
    v = np.linalg.inv(gram[np.ix_(inside, inside)])
    swept = gram - gram[:, inside] @ v @ gram[inside]
    swept[inside], swept[:, inside] = v @ gram[inside], gram[:, inside] @ v
    swept[np.ix_(inside, inside)] = -v
    return swept


@pytest.mark.parametrize("n_cases", [5, 40, 20_000])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_triangle_has_the_cross_products_of_the_centred_cases(n_cases, weighted):
    rng = np.random.default_rng(n_cases)
    table, weights = rng.normal(1000, 1, (n_cases, 7)), rng.uniform(0.1, 5, n_cases) ** weighted
    triangle, means = centred_triangle(table, weights if weighted else None)
    assert means == pytest.approx(np.average(table, axis=0, weights=weights), rel=1e-13)
    expected = weights * (table - means).T @ (table - means)
    assert triangle.T @ triangle == pytest.approx(expected, abs=1e-10 * n_cases)


@seeds
@pytest.mark.parametrize("models", [MODELS, MODELS[:1], MODELS[-1:]])
@pytest.mark.parametrize("shared", [True, False])
def test_fits_from_each_models_own_triangle(seed, models, shared):
    tables = np.array([centred(seed if shared else seed + row) for row in range(len(models))])
    fits = QRFits(triangle_of(tables[0] if shared else tables), models)
    unit_vectors = np.eye(K, K + 1)
    for row, model in enumerate(models):
        rss, residuals, leverages = direct(tables[row], model, unit_vectors)
        assert fits.rss[row] == pytest.approx(rss)
        assert fits.slopes[row] == pytest.approx(-residuals)
        expected = np.where(model, leverages, np.nan)
        assert fits.variance_factors[row] == pytest.approx(expected, nan_ok=True)


@seeds
def test_nested_models(seed):
    table, order = centred(seed), np.random.default_rng(seed).permutation(K)
    nested = [np.isin(np.arange(K), order[:size]) for size in range(K + 1)]
    assert nested_rss(triangle_of(table), order) == pytest.approx(direct_rss(table, nested))


def test_a_resamples_triangle_is_that_of_its_repeated_cases():
    table, counts = centred(0), np.random.default_rng(0).integers(4, size=(5, 30))
    for triangle, own in zip(
        resampled_triangles(*np.linalg.qr(table), counts), counts, strict=True
    ):
        cases = table.repeat(own, axis=0)
        assert triangle.T @ triangle == pytest.approx(cases.T @ cases)


@pytest.mark.parametrize("batch", [2**17, 50])
@pytest.mark.parametrize(
    ("widths", "n_forced"), [([1] * 6, 0), ([2, 1, 3], 0), ([1, 2, 1], 2), ([], 6)]
)
def test_every_subset_of_several_data_sets(widths, n_forced, batch, monkeypatch):
    monkeypatch.setattr(subsets, "BATCH", batch)
    tables = np.array([centred(0), centred(1)])
    probes, seen = np.random.default_rng(0).normal(size=(2, 3, K + 1)), []
    for masks, fits in subsets.every_subset(triangle_of(tables), widths, probes, n_forced):
        for mask, *found in zip(masks, fits.rss, fits.residuals, fits.leverages, strict=True):
            subset, data_set = divmod(mask, 2)
            bits = [subset >> term & 1 for term in range(len(widths))]
            model = np.repeat([1, *bits], [n_forced, *widths]) == 1
            expected = direct(tables[data_set], model, probes[data_set])
            assert np.hstack(found) == pytest.approx(np.hstack(expected))
            seen.append(mask)
    assert sorted(seen) == list(range(2 * 2 ** len(widths)))


@seeds
def test_projection_of_any_list(seed):
    table, rng = centred(seed), np.random.default_rng(seed)
    models, probes = MODELS[rng.integers(2**K, size=40)], rng.normal(size=(4, K + 1))
    fits = project(triangle_of(table), models, probes)
    for model, *found in zip(models, fits.rss, fits.residuals, fits.leverages, strict=True):
        assert np.hstack(found) == pytest.approx(np.hstack(direct(table, model, probes)))


def test_dependent_columns_leave_a_pivot_of_zero():
    table = centred(0)
    table[:, 2] = table[:, 0] - table[:, 1]
    triangle, dependent = triangle_of(table), MODELS[:, :3].all(axis=1)
    assert ((project(triangle, MODELS, table[:0]).smallest_pivots < 1e-20) == dependent).all()
    assert ((QRFits(triangle, MODELS).smallest_pivots < 1e-20) == dependent).all()


@seeds
def test_sweeps_add_and_drop_in_any_order(seed):
    table, model = centred(seed), np.zeros(K, bool)
    swept = table.T @ table
    for j in np.random.default_rng(seed).integers(K, size=30):
        sweep.sweep(swept, j)
        model[j] ^= True
        assert swept == pytest.approx(direct_swept(table, model))


@seeds
def test_every_way_of_making_a_swept_matrix(seed):
    table, wanted = centred(seed), np.array([4, 0, 2, K])
    triangle, gram = triangle_of(table), table.T @ table
    expected = np.array([direct_swept(table, model) for model in MODELS])
    assert sweep.swept_on_all(triangle) == pytest.approx(expected[-1])
    found, _ = sweep.swept_by_gram(gram, MODELS, wanted)
    assert found == pytest.approx(expected[:, wanted[:, None], wanted])
    assert sweep.rss_by_gram(gram, MODELS)[0] == pytest.approx(expected[:, -1, -1])
    blocks = np.array([[0, 1, K], [2, 3, K], [4, 5, K]])
    for row in 0, 0b000011, 0b110011, 0b111111:
        found = sweep.swept_by_qr(triangle, MODELS[row], blocks)
        assert found == pytest.approx(expected[row][blocks[:, :, None], blocks[:, None]])


@seeds
def test_sweeps_in_turn_give_the_rss_of_each_proposal(seed):
    table, rng, models = centred(seed), np.random.default_rng(seed), MODELS
    sweeps = sweep.SweepsInTurn(np.array([direct_swept(table, model) for model in models]))
    for columns in [0], [1, 2], [3], [4, 5]:
        proposals, accept = models ^ np.isin(np.arange(K), columns), rng.random(len(models)) < 0.5
        assert sweeps.propose(len(columns)) == pytest.approx(direct_rss(table, proposals))
        sweeps.settle(accept)
        models = np.where(accept[:, None], proposals, models)
        assert sweeps.rss == pytest.approx(direct_rss(table, models))
