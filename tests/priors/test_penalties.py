"""Priors read as penalties: the formulas, their derivation, their plot and their widgets."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import integrate, stats

import regsel_teach as rt
from regsel_teach.priors.models import size_penalty
from regsel_teach.priors.slopes import FixedG, break_even
from regsel_teach.widgets.multiplicity import MU, density_of_mu
from regsel_teach.widgets.prior_width import posterior_of_g
from tests.plots.drawn import bar_lengths
from tests.samples import correlated

HALD = rt.load_dataset("hald")


def bayes_factor(g, n, p, r2):
    return (1 + g) ** ((n - p - 1) / 2) / (1 + g * (1 - r2)) ** ((n - 1) / 2)


def under_hyper_g(n, p, r2, times=lambda g: 1):
    def integrand(log_g):
        g = np.exp(log_g)
        return times(g) * bayes_factor(g, n, p, r2) * g / 2 * (1 + g) ** -1.5

    return integrate.quad(integrand, -30, 40, points=[0, 5, 10])[0]


@pytest.mark.parametrize(("a", "b", "g"), [(1, 1, 13), (0.5, 7, 200)])
def test_the_derived_penalty_is_what_the_posterior_charges(a, b, g):
    models, prior = rt.all_subsets("y ~ .", HALD), rt.priors.beta(a, b)
    posterior = models.g_posterior(g, prior)
    for size in range(4):
        small, large = (models.model(models.terms[:p]) for p in (size, size + 1))
        squares = [m.rss + models.model([]).rss / g for m in (small, large)]
        log_odds = np.log(posterior.probability(large) / posterior.probability(small))
        charged = 12 * np.log(squares[0] / squares[1]) - 2 * log_odds
        derivation = rt.derive("size_penalty", small, mu=prior, g=g)
        assert [derivation.value, derivation.steps[-1].result] == pytest.approx([charged] * 2)


@pytest.mark.parametrize("options", [{"mu": 0.5}, {"g": rt.priors.hyper_g(3)}])
def test_the_derivation_says_which_priors_it_takes(options):
    with pytest.raises(rt.RegselError, match=r"beta\(1, 1\), and a number for g"):
        rt.derive("size_penalty", rt.best_model("y ~ .", HALD), **options)


def test_the_first_predictor_pays_bic_and_ric():
    assert size_penalty(rt.priors.beta(), 99, 0, 40) == pytest.approx(np.log(100 * 40**2))


def test_the_plotted_penalties_follow_the_closed_form():
    ax = rt.plots.penalty_by_size(45, [5, 17], Figure().subplots())
    for line, k in zip(ax.lines, (5, 17), strict=False):
        p = np.arange(k)
        assert line.get_ydata() == pytest.approx(np.log(46) + 2 * np.log((k - p) / (p + 1)))
    for bad in ([], [1, 2, 3, 4], "five", 0):
        with pytest.raises(rt.RegselError):
            rt.plots.penalty_by_size(45, bad, ax)


def test_at_break_even_the_bayes_factor_is_1():
    r2 = np.array([0.01, 0.5, 0.97])
    for prior, factor in [
        (FixedG(13), lambda *fit: bayes_factor(13, *fit)),
        (rt.priors.hyper_g(3), under_hyper_g),
    ]:
        for before, fall in zip(r2, break_even(prior, 13, 2, r2), strict=True):
            after = 1 - (1 - before) * np.exp(-fall / 13)
            assert factor(13, 3, after) == pytest.approx(factor(13, 2, before), rel=1e-6)
    assert np.isinf(break_even(FixedG(13), 13, 2, np.array([0.99])))
    assert bayes_factor(13, 13, 3, 1) < bayes_factor(13, 13, 2, 0.99)


def test_with_many_cases_a_learnt_g_costs_about_log_f():
    r2 = np.array([0.1, 0.5, 0.99])
    f = r2 / 10 / ((1 - r2) / 4989)
    assert break_even(rt.priors.hyper_g(3), 5000, 10, r2) == pytest.approx(np.log(f), rel=0.07)


def test_the_posterior_of_g_has_the_mean_shrinkage_that_quadrature_gives():
    model, log_g = rt.best_model("y ~ .", HALD), np.linspace(-10, 25, 300)
    fit = 13, 2, model.score("r2")
    expected = under_hyper_g(*fit, times=lambda g: 1 / (1 + g)) / under_hyper_g(*fit)
    chances = posterior_of_g(rt.priors.hyper_g(3), model.statistics, log_g)
    assert chances @ (1 / (1 + np.exp(log_g))) == pytest.approx(expected)


def test_the_posterior_of_mu_is_bayes_rule_on_a_grid():
    models = rt.all_subsets("y ~ .", HALD)
    by_size = models.g_posterior(mu=0.5).size_distribution  # In proportion to the summed factors.
    expected = sum(share * MU**p * (1 - MU) ** (4 - p) for p, share in by_size.items())
    drawn = density_of_mu(models.g_posterior(mu=rt.priors.beta()).size_distribution.to_numpy())
    assert drawn == pytest.approx(expected / integrate.simpson(expected, x=MU))


def test_the_bars_are_the_posteriors_whatever_the_terms_and_names():
    data = correlated(40, 2).assign(noise1=list("ab") * 20)
    data.loc[3, "x1"] = np.nan
    widget = rt.widgets.learning_mu("y ~ x1 * noise1 + x2", data).set(columns=2, seed=3)
    u, v = stats.norm.rvs(size=(2, 40), random_state=np.random.default_rng(3))
    models = rt.all_subsets("y ~ x1 * noise1 + x2 + u + v", data.assign(u=u, v=v))
    for ax, mu in zip(widget.canvas.figure.axes, (0.5, rt.priors.beta()), strict=False):
        inclusion = models.g_posterior(mu=mu).inclusion
        names = [label.get_text() for label in widget.canvas.figure.axes[0].get_yticklabels()[:4]]
        assert bar_lengths(ax, "#0072B2", across=True) == pytest.approx(inclusion[names].to_numpy())
        noise = inclusion[["u", "v"]].to_numpy()
        assert bar_lengths(ax, "#E69F00", across=True) == pytest.approx(noise)
        assert f"{noise.sum():.2f}" in repr(widget)
    widget.close()


def test_widgets_with_no_room_say_so():
    with pytest.raises(rt.RegselError, match="no room"):
        rt.widgets.learning_mu("y ~ .", HALD.head(7))
    with pytest.raises(rt.RegselError, match="1 to 10 predictor columns"):
        rt.widgets.learning_g(rt.all_subsets("y ~ .", HALD).model([]))
