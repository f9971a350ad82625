"""What the derivations claim in words, each checked by a computation."""

import numpy as np
import pytest
from scipy import integrate, stats

import regsel_teach as rt

from ..samples import correlated
from .checks import check_arithmetic, check_plain_text


def test_kullback_leibler_information_against_its_defining_integral(subsets):
    model, truth = subsets["hald"].model(["x4"]), subsets["hald"].model(["x1", "x2"])
    f, g = (stats.norm(m.fit().fittedvalues, np.sqrt(m.rss / 13)) for m in (truth, model))
    grid = np.linspace(40, 150, 2001)[:, None]
    lost = integrate.trapezoid(f.pdf(grid) * (f.logpdf(grid) - g.logpdf(grid)), grid, axis=0)
    assert rt.derive("kullback_leibler", model, against=truth).value == pytest.approx(lost.sum())
    assert rt.derive("kullback_leibler", truth, against=truth).value == 0


@pytest.mark.parametrize("options", [{}, {"g": 400}, {"prior": "liang"}])
def test_the_bayes_factor_follows_the_function(subsets, options):
    large, small = subsets["steam"].best("aic"), subsets["steam"].best("bic")
    derivation = rt.derive("log_bayes_factor", large, against=small, **options)
    check_arithmetic(derivation)
    check_plain_text(derivation)
    expected = rt.log_bayes_factor(large, small, **options)
    assert derivation.steps[-1].result == pytest.approx(expected)


def test_bic_is_near_a_bayes_factor_only_under_a_prior_worth_one_case(subsets):
    def gap(large, small, **prior):
        difference = large.score("bic") - small.score("bic")
        return difference + 2 * rt.log_bayes_factor(large, small, **prior)

    steam = subsets["steam"]
    assert gap(steam.best("aic"), steam.best("bic"), prior="liang") == pytest.approx(
        10.15, abs=0.01
    )
    models = rt.all_subsets("y ~ .", correlated(5000, 1).assign(x2=np.resize([1, -1], 5000)))
    pair = models.model(["x1", "x2"]), models.model(["x1"])
    assert abs(gap(*pair)) < 0.05
    assert gap(*pair, g=100 * 5000) == pytest.approx(-np.log(100), abs=0.05)


def test_the_flat_prior_gives_no_log_n():
    """A column with no effect at all on RSS shows the penalty alone."""
    penalties = []
    for n_cases in (100, 10_000):
        data = correlated(n_cases, 1).assign(x1=np.resize([1, -1], n_cases))
        models = rt.all_subsets("y ~ x1", data.assign(y=np.resize([1, 1, -1, -1], n_cases)))
        pair = models.model(["x1"]), models.model([])
        penalties.append([-2 * rt.log_bayes_factor(*pair, prior=p) for p in ("liang", "g")])
    assert np.diff(penalties, axis=0)[0] == pytest.approx([0, np.log(100)], abs=0.05)


def test_the_link_makes_no_error_about_the_variance_of_the_full_model(subsets):
    full = subsets["steam"].model(subsets["steam"].terms)
    stirling, variance = (s for s in rt.derive("mu_alpha", full).steps if s.is_approximation)
    assert "1/(2(n − 1))" in stirling.formula
    assert variance.error == pytest.approx(0, abs=1e-12)


def test_a_model_that_underfits_can_hold_most_of_the_probability(subsets):
    posterior = subsets["steam"].posterior(alpha=22)
    derivation = rt.derive("theorem_2_1", posterior.best, alpha=22)
    assert posterior.probability(posterior.best) == pytest.approx(0.88, abs=0.005)
    assert derivation.steps[-1].error < -5
    assert "can give them most of it" in derivation.remark


@pytest.mark.parametrize(
    ("options", "message"), [({"prior": "flat"}, "no prior"), ({"prior": "liang", "g": 5}, "no g")]
)
def test_a_prior_that_makes_no_sense_is_refused(subsets, options, message):
    pair = subsets["hald"].best("bic"), subsets["hald"].model([])
    with pytest.raises(rt.RegselError, match=message):
        rt.derive("log_bayes_factor", pair[0], against=pair[1], **options)


@pytest.mark.parametrize("prior_on_g", [rt.priors.hyper_g(3), rt.priors.zellner_siow()])
def test_a_prior_on_g_is_refused_with_two_remedies_that_work(subsets, prior_on_g):
    model, other = subsets["hald"].best("bic"), subsets["hald"].model([])
    with pytest.raises(rt.RegselError, match=r"g=13\..* rt\.log_bayes_factor") as refusal:
        rt.derive("log_bayes_factor", model, against=other, g=prior_on_g)
    (remedy,) = refusal.value.remedies
    check_arithmetic(rt.derive("log_bayes_factor", model, against=other, g=remedy.value))
    assert rt.log_bayes_factor(model, other, g=prior_on_g) > 0


def test_case_weights_enter_the_information():
    weights = np.arange(1.0, 14)
    models = rt.all_subsets("y ~ .", rt.load_dataset("hald"), case_weights=weights)
    model, truth = models.model(["x4"]), models.model(["x1", "x2"])
    f, g = (stats.norm(m.fit().fittedvalues, np.sqrt(m.rss / 13 / weights)) for m in (truth, model))
    grid = np.linspace(20, 170, 3001)[:, None]
    lost = integrate.trapezoid(f.pdf(grid) * (f.logpdf(grid) - g.logpdf(grid)), grid, axis=0)
    derivation = rt.derive("kullback_leibler", model, against=truth)
    check_arithmetic(derivation)
    assert derivation.value == pytest.approx(lost.sum())
