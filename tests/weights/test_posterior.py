from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

import regsel_teach as rt
from regsel_teach.weights.mixture import Mixture
from tests.samples import correlated

STEAM = rt.load_dataset("steam")
HALD = rt.load_dataset("hald")


@pytest.mark.parametrize("scale", [1e-100, 1e-3, 7, 1e100])
def test_units_change_nothing_at_a_fixed_alpha(scale):
    plain = rt.all_subsets("steam ~ .", STEAM).posterior(alpha=3)
    scaled = rt.all_subsets("steam ~ .", STEAM.assign(steam=scale * STEAM.steam)).posterior(alpha=3)
    np.testing.assert_allclose(scaled.probabilities, plain.probabilities, rtol=1e-9)
    np.testing.assert_allclose(scaled.coefficients / scale, plain.coefficients, rtol=1e-8)
    new = STEAM.head(2)
    np.testing.assert_allclose(scaled.predict(new) / scale, plain.predict(new), rtol=1e-9)


def test_units_change_the_choice_at_a_fixed_mu():
    plain = rt.all_subsets("steam ~ .", STEAM).posterior(mu=0.5)
    scaled = rt.all_subsets("I(steam / 1000) ~ .", STEAM).posterior(mu=0.5)
    assert (plain.best.size, scaled.best.size, round(plain.alpha, 3)) == (9, 2, -0.754)


@pytest.mark.parametrize(("g", "mu"), [(47, 0.5), (225, 0.2)])
def test_the_g_prior_agrees_with_bms(g, mu):
    expected = pd.read_csv(Path(__file__).parents[1] / "reference" / "uscrime_bms.csv")
    expected = expected[expected.g == g].set_index("term")
    raw = rt.load_dataset("uscrime")
    models = rt.all_subsets("y ~ .", np.log(raw.drop(columns="So")).assign(So=raw.So))
    posterior = models.g_posterior() if g == 47 else models.g_posterior(g, mu)
    ours = posterior.coefficients.assign(inclusion=posterior.inclusion).loc[expected.index]
    np.testing.assert_allclose(ours, expected[ours.columns], rtol=1e-8)


def components(posterior, new, noise):
    """Each model's weight, Student t for the new case, and coefficients, by statsmodels."""
    for terms, _, weight in posterior.table().to_numpy():
        columns = ["const", *terms]
        fit = sm.OLS(HALD.y, HALD.assign(const=1)[columns]).fit()
        at = fit.get_prediction(new.assign(const=1)[columns])
        centre, variance, df = at.predicted_mean[0], at.var_pred_mean[0], fit.df_resid
        sigma2 = fit.scale
        if g := getattr(posterior.weighting.on_slopes, "g", None):
            shrink, df, n = g / (1 + g), len(HALD) - 1, len(HALD)
            sigma2 = fit.centered_tss * (1 - shrink * fit.rsquared) / df
            centre = HALD.y.mean() + shrink * (centre - HALD.y.mean())
            variance = sigma2 * (1 / n + shrink * (variance / fit.scale - 1 / n))
        yield weight, stats.t(df, centre, np.sqrt(variance + noise * sigma2)), fit


@pytest.mark.parametrize("kind", ["posterior", "boltzmann", "weights", "g_posterior"])
@pytest.mark.parametrize("interval", ["prediction", "mean"])
def test_averaged_predictions_against_brute_force(kind, interval):
    posterior = getattr(rt.all_subsets("y ~ .", HALD), kind)()
    new = pd.DataFrame({"x1": [20], "x2": [30], "x3": [15], "x4": [10]}, index=["far"])
    parts = list(components(posterior, new, interval == "prediction"))
    ends = [
        optimize.brentq(lambda y, q: sum(w * t.cdf(y) for w, t, _ in parts) - q, -500, 500, q)
        for q in (0.05, 0.95)
    ]
    expected = [sum(w * t.mean() for w, t, _ in parts), *ends]
    assert posterior.predict(new, 0.9, interval).loc["far"].tolist() == pytest.approx(
        expected, 1e-10
    )


def test_averaged_coefficients_against_brute_force():
    posterior = rt.all_subsets("y ~ .", HALD).posterior()
    first = second = pd.Series(0.0, ["const", "x1", "x2", "x3", "x4"])
    for weight, _, fit in components(posterior, HALD.head(1), 0):
        variance = fit.bse**2 * fit.df_resid / (fit.df_resid - 2)
        first = first.add(weight * fit.params, fill_value=0)
        second = second.add(weight * (variance + fit.params**2), fill_value=0)
    np.testing.assert_allclose(posterior.coefficients, np.c_[first, np.sqrt(second - first**2)])


@pytest.mark.parametrize("seed", range(10))
def test_quantiles_of_mixtures_with_far_apart_modes(seed):
    rng = np.random.default_rng(seed)
    weights, df = rng.dirichlet(np.ones(4)), rng.choice([1, 3, 200], 4)
    centres, scales = rng.normal(0, 100, (6, 4)), rng.lognormal(0, 2, (6, 4))
    x = Mixture(np.tile(weights, (6, 1)), centres, scales, df).quantile(0.3)
    np.testing.assert_allclose(stats.t.cdf(x[:, None], df, centres, scales) @ weights, 0.3, 1e-8)


def test_summaries_agree_with_the_table():
    posterior = rt.all_subsets("y ~ .", correlated(40, 11), force="x3", max_size=7).posterior()
    table = posterior.table()
    for term, share in posterior.inclusion.items():
        assert share == pytest.approx(table.probability[[term in t for t in table.terms]].sum())
    by_size = table.groupby("size").probability.sum()
    np.testing.assert_allclose(posterior.size_distribution[1:], by_size)
    held = posterior.credible_set(0.9).probability
    assert held.sum() - held.min() < 0.9 <= held.sum()
    assert posterior.median_model.terms == tuple(posterior.inclusion.loc[lambda p: p > 0.5].index)


def test_distance_matches_models_by_their_terms():
    a = rt.all_subsets("y ~ x1 + x2 + x3", HALD).posterior()
    b = rt.all_subsets("y ~ x3 + x1 + x2", HALD, max_size=2).weights("bic")
    gaps = [a.probability(terms) - b.probability(terms) for terms in a.table().terms]
    assert a.distance(b) == pytest.approx(np.abs(gaps).sum() / 2) == b.distance(a)


def test_a_bayes_factor_is_posterior_odds_over_prior_odds():
    models = rt.all_subsets("y ~ .", HALD)
    one, other = models.model(["x1", "x2"]), models.model(["x4"])
    for posterior, g in (models.posterior(mu=0.2), None), (models.g_posterior(9, 0.2), 9):
        odds = posterior.probability(one) / posterior.probability(other)
        log_factor = rt.log_bayes_factor(one, other, g, "g" if g else "liang")
        assert log_factor == pytest.approx(np.log(odds / 0.25))
    with pytest.raises(rt.RegselError, match="different responses"):
        rt.log_pseudo_bayes_factor(one, rt.all_subsets("log(y) ~ .", HALD).best("aic"))


def test_any_criterion_on_the_scale_of_a_log_likelihood_gives_weights():
    def own(formula, high=False):
        return rt.Criterion("own", "own", high, "", "", formula)

    models, aic = rt.all_subsets("y ~ .", HALD), rt.CRITERIA["aic"]
    for rule in own(lambda fit: aic(fit) + 7), own(lambda fit: -aic(fit), high=True):
        assert models.weights(rule).distance(models.weights("aic")) < 1e-12
    suitable = [name for name, rule in rt.CRITERIA.items() if rule.on_likelihood_scale]
    assert suitable == ["aic", "aicc", "bic", "hq", "cp"]
    for rule in own(lambda fit: aic(fit) / fit.n_cases), rt.fpe_alpha(2):
        with pytest.raises(rt.RegselError, match="not on the scale of a log likelihood"):
            models.weights(rule)
