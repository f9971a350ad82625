"""Priors on g and on μ, against R, closed forms and plain integration."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import regsel_teach as rt
from regsel_teach.design.problem import Fit
from regsel_teach.priors.slopes import MixedG, g_log_bayes_factor
from regsel_teach.weights.mixture import student_t
from tests.samples import correlated

REFERENCE = pd.read_csv(Path(__file__).parents[1] / "reference/steam_priors.csv")
ON_G = {"g_n": None, "hyper_g_3": rt.priors.hyper_g(3), "zellner_siow": rt.priors.zellner_siow()}
ON_MU = {"half": 0.5, "beta_1_1": rt.priors.beta(1, 1)}
HALD = rt.load_dataset("hald")


@pytest.mark.parametrize(("g", "mu"), [(g, mu) for g in ON_G for mu in ON_MU])
def test_inclusion_and_averaged_slopes_equal_those_from_r(g, mu):
    expected = REFERENCE[(REFERENCE.g == g) & (REFERENCE.mu == mu)]
    posterior = rt.all_subsets("steam ~ .", rt.load_dataset("steam")).g_posterior(
        ON_G[g], ON_MU[mu]
    )
    np.testing.assert_allclose(posterior.inclusion, expected.inclusion, rtol=1e-10)
    np.testing.assert_allclose(posterior.coefficients["mean"][1:], expected["mean"], rtol=1e-10)


def over_g(name, n, p, unexplained, step=0.002):
    """A fine grid of g, with the log of prior × Bayes factor × step, in extended precision."""
    t = np.arange(-45, 160, step, dtype=np.longdouble)
    g = np.exp(t)
    density = np.log(0.5) - 1.5 * np.log1p(g)
    if name == "zellner_siow":
        density = 0.5 * np.log(n / 2 / np.pi) - 1.5 * t - n / (2 * g)
    factor = (n - 1 - p) / 2 * np.log1p(g) - (n - 1) / 2 * np.log1p(g * unexplained)
    return g, factor + density + t + np.log(step)


@pytest.mark.parametrize("name", ["hyper_g_3", "zellner_siow"])
@pytest.mark.parametrize(
    ("n", "p"), [(3, 1), (12, 10), (25, 4), (400, 300), (10**6, 1), (10**6, 20)]
)
def test_the_integral_is_right_for_any_n_and_any_r_squared(name, n, p):
    for unexplained in 1.0, np.exp(-p / n), np.exp(-3 * p / n), 0.3, 1e-6, 1e-22:
        g, log_terms = over_g(name, n, p, unexplained, step=0.01)
        terms = np.exp(log_terms - log_terms.max())
        fit = Fit(n, p, unexplained, 1.0)
        expected = float(log_terms.max() + np.log(terms.sum()))
        assert ON_G[name].log_weight(fit) == pytest.approx(expected, abs=1e-7, rel=1e-13)
        lost = sum(point.probability * point.lost for point in ON_G[name].shrinkage(fit, 3))
        assert lost == pytest.approx(float(terms @ (1 / (1 + g)) / terms.sum()), rel=1e-6, abs=0)


@pytest.mark.parametrize("a", [2.01, 3, 4, 50])
def test_the_hyper_g_bayes_factor_is_a_hypergeometric_function(a):
    models = rt.all_subsets("y ~ .", HALD)
    for terms in "x3", "x1 + x3", "x1 + x2 + x4":
        model = models.model(terms)
        p, r2 = model.size, model.score("r2")
        expected = np.log((a - 2) / (p + a - 2) * special.hyp2f1(6, 1, (p + a) / 2, r2))
        found = rt.log_bayes_factor(model, models.model([]), g=rt.priors.hyper_g(a))
        assert found == pytest.approx(expected, abs=1e-9)


def slope_by_brute_force(data, name, column):
    """Weights, centres, scales and df for every model and every g. Without the column, scale 0."""
    models, y, n, parts = rt.all_subsets("y ~ .", data), data.y - data.y.mean(), len(data), []
    for terms, rss in models.table()[["terms", "rss"]].to_numpy():
        p, tss, b, v = len(terms), y @ y, 0, 0
        if column in terms:
            x = (data - data.mean())[list(terms)].to_numpy()
            inverse, j = np.linalg.inv(x.T @ x), terms.index(column)
            b, v = (inverse @ x.T @ y)[j], inverse[j, j]
        if name == "liang":
            s, log_weight, df = 1, np.log([models.posterior().probability(terms)]), n - 1 - p
        else:
            g, log_weight = (part.astype(float) for part in over_g(name, n, p, rss / tss, 0.2))
            s, df = g / (1 + g), n - 1
        scale = np.sqrt(s * v * (tss - s * (tss - rss)) / df)
        parts.append(np.broadcast_arrays(log_weight, s * b, scale, df))
    log_weights, *rest = np.hstack(parts)
    return special.softmax(log_weights), *rest


@pytest.mark.parametrize("name", ["liang", "hyper_g_3", "zellner_siow"])
@pytest.mark.parametrize("data", [HALD, correlated(20, 3, seed=1, n_true=0)], ids=["hald", "noise"])
def test_intervals_and_deviations_are_those_of_the_whole_mixture(name, data):
    models = rt.all_subsets("y ~ .", data)
    posterior = models.posterior() if name == "liang" else models.g_posterior(ON_G[name])
    for column, ends in posterior.intervals(0.8).iloc[1:].iterrows():
        weights, centres, scales, df = slope_by_brute_force(data, name, column)
        variance = weights @ (centres**2 + scales**2 * df / (df - 2)) - (weights @ centres) ** 2
        assert posterior.coefficients.sd[column] == pytest.approx(np.sqrt(variance), rel=1e-8)
        has, spike = scales > 0, weights[scales == 0].sum()
        for end, tail in zip(ends, (0.1, 0.9), strict=True):
            below = weights[has] @ stats.t.cdf(end, df[has], centres[has], scales[has])
            if end == 0:
                assert below <= tail <= below + spike
            else:
                error = 1e-10 if name == "liang" else 1e-5
                assert below + spike * (end > 0) == pytest.approx(tail, abs=error)


def test_the_intervals_of_one_model_are_its_t_intervals():
    models = rt.all_subsets("y ~ x1 + x2", HALD, force=["x1", "x2"])
    np.testing.assert_allclose(models.posterior().intervals(), models.best("r2").fit().conf_int())
    left_out = rt.all_subsets("y ~ x1 + x2", HALD, force="x1", max_size=1).posterior().intervals()
    assert left_out.loc["x2"].tolist() == [0, 0]


@pytest.mark.parametrize("df", [1, 2, 5, 30, 10**6])
def test_the_table_of_the_t_distribution(df):
    z = np.append(np.random.default_rng(0).standard_cauchy(3000), [0, -1e300, 1e300])
    below, density = student_t(np.full(len(z), df), z)
    assert below == pytest.approx(stats.t.cdf(z, df), abs=1e-10)
    assert density[:-2] == pytest.approx(stats.t.pdf(z[:-2], df), abs=1e-7)


@pytest.mark.parametrize("g", ON_G.values(), ids=ON_G)
def test_no_g_prior_depends_on_the_units(g):
    def answers(scale):
        models = rt.all_subsets("y ~ .", HALD.assign(y=HALD.y * scale))
        factor = rt.log_bayes_factor(models.model("x1 + x3"), models.model("x1"), g=g)
        posterior = models.g_posterior(g, rt.priors.beta(2, 3))
        return [factor, *posterior.inclusion, *posterior.intervals().lower / scale]

    assert answers(1e-6) == pytest.approx(answers(1e6))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: rt.priors.hyper_g(2), "above 2"),
        (lambda m: rt.priors.beta(0, 1), "Try beta"),
        (lambda m: m.g_posterior(g=rt.priors.beta()), "g must be a number"),
        (lambda m: m.g_posterior(g=rt.priors.zellner_siow), "g must be a number"),
        (lambda m: m.g_posterior(mu=rt.priors.hyper_g()), "is a prior for g"),
        (lambda m: m.posterior(mu=rt.priors.beta()), "Use the g-prior"),
        (lambda m: m.posterior().intervals(95), "between 0 and 1"),
        (lambda m: rt.log_bayes_factor(m.best("r2"), m.best("bic"), prior="flat"), "'liang'"),
    ],
)
def test_a_prior_in_the_wrong_place_is_explained(call, message):
    with pytest.raises(rt.RegselError, match=message):
        call(rt.all_subsets("y ~ .", HALD))


@dataclass
class LogNormal(MixedG):
    centre: float

    def log_density(self, log_g, n_cases):
        return stats.norm.logpdf(log_g, self.centre)


def test_a_prior_of_ones_own_can_be_changed_and_used_again():
    def by_integration(model, centre):
        log_g = np.linspace(centre - 9, centre + 9, 400)
        log_factors = [g_log_bayes_factor(model.statistics, g) for g in np.exp(log_g)]
        return np.log(np.trapezoid(np.exp(log_factors) * stats.norm.pdf(log_g, centre), log_g))

    models, prior = rt.all_subsets("y ~ .", HALD), LogNormal(1.0)
    first, pair = models.g_posterior(prior), (models.model("x1 + x2"), models.model([]))
    for prior.centre in 1.0, 10.0:
        expected = by_integration(pair[0], prior.centre)
        assert rt.log_bayes_factor(*pair, g=prior) == pytest.approx(expected)
    pd.testing.assert_frame_equal(first.coefficients, models.g_posterior(LogNormal(1)).coefficients)
