"""A cap on size never decides an answer unseen, and raises no alarm where it decides nothing."""

import math

import numpy as np
import pytest

import regsel_teach as rt
from tests.samples import correlated

NINE_EFFECTS = correlated(200, 30, n_true=9)


def results(data, cap):
    problem = {"formula": "y ~ .", "data": data, "max_size": cap}
    models = rt.all_subsets(**problem)
    posterior = models.weights("bic")
    yield from (models.best("bic"), models.table("bic", top=3), models.best_by_size("bic"))
    yield from (posterior, posterior.best, posterior.median_model, posterior.table(top=3))
    yield from map(
        rt.show, (posterior.inclusion, posterior.coefficients, posterior.predict(data[:1]))
    )
    yield from (rt.best_model(**problem), rt.best_subsets(criteria="bic", **problem))
    yield rt.stepwise(criterion="bic", **problem)
    yield rt.sample_models(**problem, alpha=9, draws=3000)
    yield rt.simulate.bootstrap(criterion="bic", resamples=3, **problem)


@pytest.mark.filterwarnings("ignore::regsel_teach.ConvergenceWarning")
def test_every_result_says_when_the_cap_binds():
    for result in results(NINE_EFFECTS, 4):
        assert "binds" in repr(result) and "max_size=4) binds" in result._repr_html_()


def test_none_says_so_when_it_does_not():
    for result in results(correlated(5000, 16, n_true=2, rho=0), 6):
        assert "binds" not in repr(result)


@pytest.mark.parametrize("seed", range(12))
def test_the_note_agrees_with_the_search_that_has_no_cap(seed):
    data = correlated(40, 10, seed, rho=0.8)
    for criterion in "bic", "aic", "cp":
        size = rt.best_model("y ~ .", data, criterion).size
        for cap in range(max(size - 2, 0), size + 1):
            capped = rt.best_model("y ~ .", data, criterion, max_size=cap)
            assert bool(capped.cap_note) == (cap < size)


def test_a_cap_that_hides_terms_which_help_only_together():
    data = correlated(100, 12, n_true=0, rho=0)
    data = data.assign(y=data.x5 + 0.3 * data.y, x5=data.x1 + data.x2 + data.x3 + 0.02 * data.x5)
    capped = rt.best_model("y ~ .", data, max_size=3)
    assert capped.size < 3 and "BIC prefers" in capped.cap_note


def test_the_refusal_names_the_largest_cap_that_works_and_calls_that_need_none():
    with pytest.raises(rt.RegselError, match=r"rt\.best_model.*max_size=10 ") as refusal:
        rt.all_subsets("y ~ .", NINE_EFFECTS)
    cap = refusal.value.remedies[-1].value
    counts = np.cumsum([math.comb(30, size) for size in range(31)])
    assert counts[cap] <= 2**26 < counts[cap + 1]


@pytest.mark.parametrize("direction", ["forward", "both", "backward"])
@pytest.mark.parametrize("cap", range(1, 9))
def test_a_stepwise_search_blames_the_cap_only_if_it_would_have_gone_elsewhere(direction, cap):
    problem = "steam ~ .", rt.load_dataset("steam"), "aic", direction
    capped, free = rt.stepwise(*problem, max_size=cap).best, rt.stepwise(*problem).best
    assert bool(capped.cap_note) == (capped != free)
