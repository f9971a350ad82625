"""Branch and bound against full enumeration, and what it says of itself."""

import itertools
import re
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import hadamard
from tqdm import tqdm

import regsel_teach as rt
from regsel_teach.search import branch_and_bound, exact
from tests.samples import FORMULAS, correlated, direct_rss

from .designs import KINDS, REFERENCE, near_collinear, problem, ties

CRITERIA = ["aic", "bic", "aicc", "adj_r2", "r2", "fpe", "hq"]
NEED_FULL_MODEL = ["cp", rt.fpe_alpha(-1), rt.fpe_alpha(9)]


@pytest.fixture(autouse=True)
def search_even_small_problems(monkeypatch):
    monkeypatch.setattr(exact, "FEW_TERMS", 0)


def batches_of(numbers, monkeypatch):
    monkeypatch.setattr(branch_and_bound, "batch_size", lambda each: max(1, numbers // each))


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_both_searches_equal_enumeration(kind, monkeypatch):
    for seed in range(36):
        # Tiny batches send the search deep before it has good models, as on a large problem.
        batches_of(2**17 if seed % 5 else 500, monkeypatch)
        formula, data, options = problem(kind, seed)
        models, top = rt.all_subsets(formula, data, **options), [1, 1, 3, 1, 12, 1, 2][seed % 7]
        found = rt.best_subsets(formula, data, top=top, **options)
        expected = models.best_by_size(top=top)
        assert list(found["size"]) == list(expected["size"]), seed
        np.testing.assert_allclose(found.rss, expected.rss, rtol=1e-6, err_msg=f"seed {seed}")

        choices = CRITERIA if models.design.wide else CRITERIA + NEED_FULL_MODEL
        criterion = choices[seed % len(choices)]
        best, winner = rt.best_model(formula, data, criterion, **options), models.best(criterion)
        if kind in (ties, near_collinear):  # Rounding decides which of the closest rivals wins.
            assert found.terms.is_unique
            assert [models.model(terms).rss for terms in found.terms] == pytest.approx(found.rss)
            assert best.score(criterion) == pytest.approx(winner.score(criterion), abs=1e-5)
        else:
            assert (list(found.terms), best) == (list(expected.terms), winner), seed


@pytest.mark.parametrize("n_true", [0, 5])
def test_equal_to_enumeration_of_four_million_models(n_true):
    data = correlated(40, 22, seed=3, n_true=n_true, rho=0.9)
    found = rt.best_subsets("y ~ .", data)
    pd.testing.assert_frame_equal(found, rt.all_subsets("y ~ .", data).best_by_size())
    assert found.attrs["proven"]
    assert 0 < found.attrs["share_visited"] < 0.05


@pytest.mark.parametrize("name", FORMULAS)
def test_equal_to_the_tables_from_r(name):
    least = pd.read_csv(REFERENCE / f"{name}.csv").groupby("size").rss.min()
    found = rt.best_subsets(FORMULAS[name], rt.load_dataset(name))
    np.testing.assert_allclose(found.rss, least, rtol=1e-10)


def test_the_empty_model_can_win():
    found = [rt.best_model("y ~ .", correlated(200, 12, seed, n_true=0)) for seed in range(8)]
    assert sum(model.terms == () for model in found) >= 4


def test_a_pair_that_helps_only_together_is_found_among_more_columns_than_cases():
    data = correlated(30, 200, n_true=0, rho=0)
    data["x150"] = data.x7 + 0.01 * data.x150
    data["y"] = 0.1 * data.y + 100 * (data.x150 - data.x7) + data.x60
    best = rt.best_model("y ~ .", data, max_size=3)
    assert best.terms == ("x7", "x60", "x150")
    assert best.rss == pytest.approx(direct_rss(data[list(best.terms)], data.y))


def test_billions_of_ties_are_not_visited():
    contrasts = hadamard(64)[:, 1:42]
    data = pd.DataFrame(contrasts[:, :40]).add_prefix("x").assign(y=contrasts.sum(axis=1))
    found = rt.best_subsets("y ~ .", data, top=2)
    np.testing.assert_allclose(found.rss, 64 * (41 - found["size"]))
    assert found.attrs["nodes_visited"] < 100


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_units_change_nothing(scale):
    data = correlated(50, 12)
    for criterion in ("bic", "cp", "fpe"):
        scaled = rt.best_model("y ~ .", data.assign(y=data.y * scale), criterion)
        assert scaled.terms == rt.best_model("y ~ .", data, criterion).terms


def test_everything_forced():
    hald = rt.load_dataset("hald")
    assert list(rt.best_subsets("y ~ x1 + x2", hald, force=["x1", "x2"]).terms) == [("x1", "x2")]


def test_leave_one_out_criteria_are_exact_or_explained():
    steam = rt.load_dataset("steam")
    expected = rt.all_subsets("steam ~ .", steam).best("press")
    assert rt.best_model("steam ~ .", steam, "press") == expected
    with pytest.raises(rt.RegselError, match=r"PRESS depends on.*best_subsets"):
        rt.best_model("y ~ .", correlated(60, 30), "press")


def test_dropped_cases_are_shown():
    data = correlated(30, 8)
    data.loc[:2, "x1"] = np.nan
    assert "3 dropped" in repr(rt.best_model("y ~ .", data))
    table = rt.best_subsets("y ~ .", data)
    for shown in (repr(table), table._repr_html_(), repr(rt.show(table))):
        assert "3 dropped" in shown


@pytest.fixture
def ticking_clock(monkeypatch):
    """Make each batch of nodes take one second, whatever the machine."""
    clock = SimpleNamespace(monotonic=itertools.count().__next__)
    monkeypatch.setattr(branch_and_bound, "time", clock)
    monkeypatch.setattr("regsel_teach.search.exact.time", clock)


@pytest.mark.usefixtures("ticking_clock")
def test_a_search_cut_short_marks_just_the_sizes_that_it_has_not_proven():
    data = correlated(60, 30, n_true=0, rho=0.9)
    with pytest.warns(UserWarning, match="UNPROVEN"):
        partial = rt.best_subsets("y ~ .", data, time_limit=6)
    whole = rt.best_subsets("y ~ .", data, time_limit=10_000)
    proven = partial.status == "proven"
    assert set(whole.status) == {"proven"}
    assert proven.sum() >= 6
    assert list(partial.terms[proven]) == list(whole.terms[proven])
    assert (partial.rss > 1.000001 * whole.rss).any()
    assert not partial.attrs["proven"]
    assert "unproven" in partial.to_csv()


def test_a_model_from_a_search_cut_short_says_so_wherever_it_is_shown():
    with pytest.warns(UserWarning, match="UNPROVEN"):
        best = rt.best_model("y ~ .", correlated(200, 80), time_limit=0)
    assert not best.proven
    assert best.size >= 5
    assert "(unproven)" in repr(best)
    assert "(unproven)" in best._repr_html_()


@pytest.mark.usefixtures("ticking_clock")
def test_memory_does_not_grow_with_the_length_of_the_search(monkeypatch):
    batches_of(2**13, monkeypatch)
    tracemalloc.start()
    with pytest.warns(UserWarning, match="UNPROVEN"):
        found = rt.best_subsets("y ~ .", correlated(70, 55, n_true=0), time_limit=1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.attrs["nodes_visited"] > 3000
    assert peak < 55 * 3 * 2**17


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"top": 0}, "top must be"),
        ({"top": 10**6}, "at most 1,000"),
        ({"time_limit": -1}, "in seconds"),
        ({"time_limit": "1 min"}, "finite number"),
        ({"criteria": "bicc"}, "Did you mean 'bic'"),
        ({}, "Set max_size=18"),
        ({"criteria": "cp", "max_size": 15}, "needs σ̂ₖ"),
    ],
)
def test_bad_requests_are_refused_before_the_search(options, message):
    with pytest.raises(rt.RegselError, match=message):
        rt.best_subsets("y ~ .", correlated(20, 100), **options)


def test_a_long_search_shows_its_progress(monkeypatch, capsys):
    def eager(description, total):
        return tqdm(desc=description, total=total, mininterval=0, disable=False)

    monkeypatch.setattr(branch_and_bound, "progress", eager)
    rt.best_subsets("y ~ .", correlated(100, 45, n_true=0))
    shares = [int(share) for share in re.findall(r"Searching: +(\d+)%", capsys.readouterr().err)]
    assert len(set(shares)) >= 4
    assert shares[-1] > 80
