import itertools

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.sampling.samplers import Metropolis
from tests.samples import correlated, direct_rss
from tests.sampling.problems import errors, rival_teams, steam_posterior, with_a_factor

pytestmark = pytest.mark.filterwarnings("error::regsel_teach.ConvergenceWarning")
both_methods = pytest.mark.parametrize("method", ["metropolis", "emc"])
STEAM = rt.load_dataset("steam")


def on_steam(**options):
    return rt.sample_models("steam ~ .", STEAM, **{"method": "metropolis", "draws": 2000} | options)


@both_methods
def test_defaults_find_the_steam_posterior_from_ten_seeds(method):
    exact, scaled_errors = steam_posterior(), []
    for seed in range(10):
        sample = rt.sample_models("steam ~ .", STEAM, method=method, seed=seed)
        in_inclusion, total_variation = errors(sample, exact)
        assert sample.n_draws == 20_000 and sample.best == exact.best
        assert in_inclusion < 0.03 and total_variation < 0.10
        error = (sample.inclusion - exact.inclusion) / sample.diagnostics.table.standard_error
        scaled_errors += error.drop("temperature").dropna().tolist()
    assert 0.7 < np.std(scaled_errors) < 1.4, "the reported standard errors are not the real ones"


@both_methods
@pytest.mark.parametrize("target", ["posterior", "boltzmann"])
def test_force_max_size_factors_and_interactions(method, target):
    problem = {"formula": "y ~ x1*g + x2*x3 + x4", "data": with_a_factor(), "force": "x2"}
    exact = getattr(rt.all_subsets(**problem, max_size=6), target)(mu=0.3)
    draws = 6000 if method == "emc" else 40_000  # A factor is slow to pass a full model.
    sample = rt.sample_models(
        **problem, max_size=6, mu=0.3, method=method, target=target, draws=draws
    )
    assert (sample.alpha, sample.mu) == (exact.alpha, exact.mu)
    assert set(sample.table().terms) <= set(exact.table().terms)
    assert max(errors(sample, exact)) < 0.05


@pytest.mark.parametrize("thin", [1, 4, 20])
def test_draws_within_a_pass_or_many_passes_apart(thin):
    sample = on_steam(thin=thin, draws=40_000 // thin + 3000)
    assert errors(sample, steam_posterior())[0] < 0.03
    assert 1.1 < sample.n_steps / (sample.n_draws * thin) < 1.6


def test_with_no_thinning_a_draw_is_one_step_on_from_the_last():
    sample = on_steam(thin=1, draws=9000)
    changes = sum(sample.history(term).diff().abs() for term in sample.design.terms)
    assert changes[changes.index % 9 > 0].max().max() == 1  # The swaps come between passes.


def test_averages_agree_with_the_exact_ones():
    sample, exact = on_steam(draws=20_000), steam_posterior()
    scale = exact.coefficients[["sd"]].to_numpy()
    assert ((sample.coefficients - exact.coefficients).abs() / scale).max().max() < 0.03
    assert (sample.predict(STEAM) - exact.predict(STEAM)).abs().max().max() < 0.02
    assert len(sample.credible_set()) == pytest.approx(len(exact.credible_set()), rel=0.05)


def test_more_terms_than_a_machine_word_has_bits():
    data = correlated(300, 80, seed=2)
    sample = rt.sample_models("y ~ .", data, alpha=12, method="metropolis", draws=4000)
    best = sample.best
    assert best.terms == rt.stepwise("y ~ .", data, rt.fpe_alpha(12), direction="both").best.terms
    assert best.rss == pytest.approx(direct_rss(data[list(best.terms)], data.y), rel=1e-12)


@both_methods
def test_more_predictors_than_cases(method):
    problem = {"formula": "y ~ .", "data": correlated(20, 30, n_true=2), "max_size": 3}
    models, options = rt.all_subsets(**problem), {"method": method, "draws": 6000}
    sample = rt.sample_models(**problem, mu=0.2, prior="liang", **options)
    assert errors(sample, models.posterior(mu=0.2))[0] < 0.04
    sample = rt.sample_models(**problem, **options)
    assert errors(sample, models.g_posterior())[0] < 0.04
    in_millions = problem | {"data": problem["data"].eval("y = y / 1e6")}
    assert np.allclose(rt.sample_models(**in_millions, **options).inclusion, sample.inclusion)
    with pytest.raises(rt.RegselError, match="needs σ̂ₖ"):
        rt.sample_models(**problem, alpha=2)
    with pytest.raises(rt.RegselError, match="max_size"):
        rt.sample_models("y ~ .", problem["data"], mu=0.2)


@pytest.mark.parametrize("g", [None, rt.priors.hyper_g(3), rt.priors.zellner_siow()], ids=repr)
@pytest.mark.parametrize("mu", [0.5, rt.priors.beta(1, 1)], ids=repr)
def test_every_g_prior_is_sampled_without_approximation(g, mu):
    problem = "log(y) ~ .", rt.load_dataset("uscrime")
    sample = rt.sample_models(*problem, prior="g", g=g, mu=mu, draws=5000)
    assert errors(sample, rt.all_subsets(*problem).g_posterior(g, mu))[0] < 0.025


def three_way_interaction(noise, k=30):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(100, k))).add_prefix("x")
    data["y"] = data.x0 * data.x1 * data.x2 + noise * rng.normal(size=100)
    return {"formula": "y ~ . + x0*x1*x2", "data": data, "max_size": 7}


def total_and_its_parts(noise, k=50):
    """y follows the little by which x4 differs from the total of four other columns."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(100, k))).add_prefix("x")
    data["y"] = data.x4 + noise * rng.normal(size=100)
    data["x4"] = data.x0 + data.x1 + data.x2 + data.x3 + 0.02 * data.x4
    return {"formula": "y ~ .", "data": data, "max_size": 5}


@both_methods
@pytest.mark.parametrize(
    ("problem", "term"), [(three_way_interaction, "x0:x1:x2"), (total_and_its_parts, "x4")]
)
def test_a_peak_that_no_walk_would_find(problem, term, method):
    assert rt.sample_models(**problem(0.5), method=method).inclusion[term] > 0.9999


@pytest.mark.parametrize(
    ("problem", "noise", "term"),
    [(three_way_interaction, 1.1, "x0:x1:x2"), (total_and_its_parts, 2.3, "x4")],
)
def test_a_narrow_peak_that_shares_the_probability_with_a_broad_one(problem, noise, term):
    exact = rt.all_subsets(**problem(noise, 16)).posterior()
    assert 0.2 < exact.inclusion[term] < 0.85
    assert errors(rt.sample_models(**problem(noise, 16)), exact)[0] < 0.04
    with pytest.warns(rt.ConvergenceWarning):
        rt.sample_models(**problem(noise, 16), method="metropolis", draws=4000)


def test_chains_that_all_miss_a_peak_are_not_said_to_have_converged(monkeypatch):
    monkeypatch.setattr(Metropolis, "use_peaks", lambda self, peaks: None)
    with pytest.warns(rt.ConvergenceWarning, match="never drew .*x0:x1:x2"):
        sample = rt.sample_models(**three_way_interaction(0.5), method="metropolis", draws=4000)
    assert "x0:x1:x2" in sample.best.terms


def test_a_best_model_too_improbable_to_be_drawn_raises_no_alarm():
    sample = rt.sample_models("y ~ .", correlated(300, 90), method="metropolis", draws=1500)
    assert sample.converged and sample.probability(sample.best) == 0


def test_raw_powers_of_the_year():
    data = correlated(60, 3).assign(year=np.arange(1950.0, 2010))
    problem = ("y ~ . + I(year**2) + I(year**3)", data)
    sample = rt.sample_models(*problem, draws=3000, method="metropolis")
    assert max(errors(sample, rt.all_subsets(*problem).posterior())) < 0.05


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_at_a_fixed_alpha_units_change_no_draw(scale):
    scaled = STEAM.assign(steam=STEAM.steam * scale)
    sample = rt.sample_models("steam ~ .", scaled, method="metropolis", draws=2000)
    assert (sample.rows == on_steam().rows).all()


def test_equal_weights_do_not_trap_the_chains_in_a_cycle():
    data = pd.DataFrame(itertools.product([-1.0, 1], repeat=5), columns=list("abcde"))
    data["y"] = data.prod(axis=1)  # Orthogonal to every predictor, so at α = 0 all models tie.
    sample = rt.sample_models("y ~ .", data, alpha=0, target="boltzmann", method="metropolis")
    assert sample.distance(rt.all_subsets("y ~ .", data).boltzmann(0)) < 0.05


def test_emc_crosses_between_peaks_where_metropolis_says_that_it_is_stuck():
    data = rival_teams()
    exact = rt.all_subsets("y ~ .", data).posterior(alpha=6)
    assert errors(rt.sample_models("y ~ .", data, alpha=6), exact)[0] < 0.02
    with pytest.warns(rt.ConvergenceWarning, match="NOT CONVERGED"):
        stuck = rt.sample_models("y ~ .", data, alpha=6, method="metropolis")
    assert errors(stuck, exact)[0] > 0.2
    assert not stuck.converged and "NOT CONVERGED" in stuck._repr_html_()


@both_methods
def test_a_seed_fixes_the_draws(method):
    first, again, other = (on_steam(method=method, seed=seed).trace for seed in (5, 5, 6))
    assert first.equals(again) and not first.equals(other)


@both_methods
@pytest.mark.parametrize("rule", [{"force": ["wind", "days"]}, {"max_size": 0}, {"alpha": 1e6}])
def test_only_one_model_to_draw(method, rule):
    sample = rt.sample_models("steam ~ wind + days", STEAM, method=method, draws=100, **rule)
    assert sample.table().probability.tolist() == [1.0]
    assert "every draw is the same model" in repr(sample)


def test_trace_history_and_table_tell_one_story():
    sample = on_steam(draws=2001, method="emc")
    trace, sizes = sample.trace, sample.history("size")
    assert len(trace) == 2001 and sample.temperatures[0] == 1
    assert trace.pivot(index="draw", columns="chain", values="size").dropna().eq(sizes).all().all()
    assert sum(map(sample.history, sample.design.terms)).equals(sizes)
    cp = sample.history("rss") / sample.design.sigma2_full + 2 * (sizes + 1) - 25
    assert np.allclose(sample.history("Cp"), cp)
    assert sample.table(top=1).probability[0] == trace.rss.value_counts().max() / 2001
    assert list(sample.acceptance.index) == ["add", "crossover", "drop", "exchange", "jump", "swap"]
    with pytest.raises(rt.RegselError, match="Did you mean 'wind'"):
        sample.history("wnd")


def test_unseen_probability_is_estimated_and_bars_a_false_credible_set():
    data = correlated(100, 18)
    sample = rt.sample_models("y ~ .", data, method="metropolis", draws=2000)
    exact = rt.all_subsets("y ~ .", data).posterior()
    seen = sum(exact.probability(terms) for terms in sample.table().terms)
    assert sample.unseen == pytest.approx(1 - seen, abs=0.05) and sample.unseen > 0.2
    with pytest.raises(rt.RegselError, match="never drawn"):
        sample.credible_set()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "metropolos"}, "Did you mean 'metropolis'"),
        ({"target": None}, "'posterior' and 'boltzmann'"),
        ({"draws": 0}, "40 or more"),
        ({"draws": 2e4}, "whole number"),
        ({"draws": 10**12}, "limit is 5,000,000"),
        ({"thin": 10**12}, "Lower one"),
        ({"thin": 0}, "1 or more"),
        ({"seed": -1}, "seed must be"),
        ({"alpha": 2, "mu": 0.2}, "not both"),
        ({"mu": 1}, "between 0 and 1"),
        ({"g": 25, "alpha": 2}, "belong to Liang's prior"),
        ({"g": 25, "prior": "liang"}, "has no g"),
        ({"max_sise": 2}, "Did you mean 'max_size'"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(rt.RegselError, match=message):
        on_steam(**options)
