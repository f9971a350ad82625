"""The widgets that show an idea before its formula, against direct calculations."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

import regsel_teach as rt
from regsel_teach.plots.style import BLUE, GREEN, ORANGE, PURPLE, RED
from regsel_teach.widgets import information, polynomials
from tests.plots.drawn import bar_lengths, points
from tests.samples import correlated
from tests.widgets.gallery import settings


@pytest.fixture(scope="module")
def model():
    steam = rt.all_subsets("steam ~ .", rt.load_dataset("steam"))
    return steam.model(["fatty_acid", "days", "operating_days", "temperature"])


def numbers(widget):
    return [float(n) for n in re.findall(r"-?\d+\.\d+", repr(widget).replace("−", "-"))]


def test_overfitting_reports_the_errors_of_the_points_that_it_draws():
    widget = rt.widgets.overfitting().set(degree=6, sample=3)
    ax = widget.canvas.figure.axes[0]
    old, new = points(ax, BLUE)[1:], points(ax, ORANGE)
    fit = np.polyfit(*old.T, 6)
    errors = [np.mean((y - np.polyval(fit, x)) ** 2) for x, y in (old.T, new.T)]
    assert_allclose(numbers(widget), [1 - errors[0] / old[:, 1].var(), *errors], atol=6e-4)


def test_in_every_sample_the_highest_degree_predicts_worse_than_degree_4():
    widget = rt.widgets.overfitting()
    for sample in settings(widget.controls["sample"]):
        low, high = (numbers(widget.set(degree=d, sample=sample))[-1] for d in (4, 15))
        assert high > low


def test_bias_variance_and_optimism_against_simulation():
    widget = rt.widgets.bias_variance().set(degree=2, noise=0.4)
    x, mean = polynomials.X, polynomials.truth(polynomials.X)[:, None]
    old, new = mean + np.random.default_rng(0).normal(0, 0.4, (2, len(x), 20_000))
    fitted = np.vander(x, 3) @ np.polyfit(x, old, 2)
    bias = np.mean((fitted.mean(axis=1, keepdims=True) - mean) ** 2)
    optimism = np.mean((new - fitted) ** 2 - (old - fitted) ** 2)
    assert_allclose(numbers(widget), [bias, fitted.var(axis=1).mean(), optimism], atol=0.002)
    middle = widget.canvas.figure.axes[1]
    middle.collections[0].remove(), middle.collections[0].remove()  # These are the legend's.
    assert bar_lengths(middle, PURPLE)[2] == pytest.approx(bias, abs=0.002)
    assert bar_lengths(middle, GREEN)[2] == pytest.approx(np.mean((fitted - mean) ** 2), abs=0.002)


def test_the_likelihood_is_that_of_a_refit_with_the_slope_held(model):
    widget, fit = rt.widgets.likelihood(model, "days"), model.fit()
    slope, sigma = settings(widget.controls["slope"])[9], settings(widget.controls["sigma"])[4]
    steam = rt.load_dataset("steam").eval(f"steam = steam - {slope} * days")
    held = rt.all_subsets("steam ~ .", steam).model(set(model.terms) - {"days"})
    log_likelihood = stats.norm.logpdf(held.residuals, scale=sigma).sum()
    ax = widget.set(slope=slope, sigma=sigma).canvas.figure.axes[1]
    assert_allclose(points(ax, RED), [[slope, np.exp(log_likelihood - fit.llf)]])
    assert numbers(widget)[1] == pytest.approx(-2 * log_likelihood, abs=0.005)
    best = widget.set(slope=fit.params["days"], sigma=np.sqrt(model.rss / 25))
    assert "This is the maximum" in repr(best)


@pytest.mark.parametrize(("stop", "copies"), [(0, 1), (4, 16), (12, 4)])
def test_the_occam_factor_is_the_area_under_prior_times_likelihood(model, stop, copies):
    widget, fit = rt.widgets.prior_times_likelihood(model, "fatty_acid"), model.fit()
    estimate, error = fit.params["fatty_acid"], fit.bse["fatty_acid"] / np.sqrt(copies)
    widths = settings(widget.controls["width"])
    assert widths[4] == pytest.approx(5 * fit.bse["fatty_acid"])  # It is worth one case of 25.
    slopes = np.linspace(-3, 3, 6001)
    curve = np.exp(-(((slopes - estimate) / error) ** 2) / 2)
    area = integrate.trapezoid(stats.norm.pdf(slopes, 0, widths[stop]) * curve, slopes)
    widget.set(width=widths[stop], cases=25 * copies)
    (summary,) = (ax for ax in widget.canvas.figure.axes if ax.get_yscale() == "log")
    assert_allclose(points(summary, RED), [[widths[stop], area]], rtol=1e-6)
    assert repr(widget).endswith("with it." if area > curve[3000] else "without it.")


def test_the_information_lost_is_scipys_relative_entropy():
    widget, y = rt.widgets.kullback_leibler(), np.linspace(-8, 8, 4001)
    f = 0.8 * stats.norm.pdf(y, -0.4, 0.6) + 0.2 * stats.norm.pdf(y, 1.6, 0.6)
    for mean, sd in [(-1, 0.7), (1, 2), (0, 1)]:
        expected = stats.entropy(f, stats.norm.pdf(y, mean, sd))
        assert numbers(widget.set(mean=mean, sd=sd)) == pytest.approx([expected], abs=6e-4)
        assert ("loses less" in repr(widget)) == (mean == 0)


def test_aicc_is_unbiased_for_the_information_and_aic_is_not():
    n, p_prime = 20, np.arange(3, 8)  # These models contain the truth.
    scores = {name: s[2:] for name, s in information.average_scores(n, 40_000, 0).items()}
    misfit = n * (special.digamma((n - p_prime) / 2) + np.log(2 / n))
    target = misfit + n * (n + p_prime) / (n - p_prime - 2) - n
    assert_allclose(scores["Target"], target, atol=0.2)
    assert_allclose(scores["AICc"], target, atol=0.2)
    assert_allclose(scores["AIC"], misfit + 2 * (p_prime + 1), atol=0.2)
    assert (scores["Leave-one-out"] > target + 1).all()


def test_leave_one_out_is_a_refit_without_each_case():
    rng = np.random.default_rng([5, 16])
    x = np.c_[np.ones(16), rng.standard_normal((16, 6))]
    mean = 4 * np.linalg.qr(x).Q[:, 1:3] @ [0.8, 0.5]
    y = mean + rng.standard_normal(16)
    total = 0
    for i in range(16):
        beta, (rss,) = np.linalg.lstsq(np.delete(x, i, 0), np.delete(y, i))[:2]
        total -= 2 * stats.norm.logpdf(y[i], x[i] @ beta, np.sqrt(rss / 15))
    expected = total + 2 * stats.norm.logpdf(y, mean).sum()
    assert information.average_scores(16, 1, 5)["Leave-one-out"][-1] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["likelihood", "prior_times_likelihood"])
def test_a_slope_is_needed(model, name):
    make, models = getattr(rt.widgets, name), rt.all_subsets("y ~ .", correlated(9, 2))
    for given, message in [([models], "one model"), ([models.model([])], "no slope")]:
        with pytest.raises(rt.RegselError, match=message):
            make(*given)
    with pytest.raises(rt.RegselError, match="Did you mean 'days'"):
        make(model, "day")


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_a_very_strong_slope_in_any_units(scale):
    data = correlated(2000, 1).eval(f"y = (y + 1000 * x1) * {scale}")
    strong = rt.all_subsets("y ~ .", data).model(["x1"])
    labels = [label for label, _ in rt.widgets.likelihood(strong).controls["slope"].options]
    assert len(set(labels)) == 25
    assert repr(rt.widgets.prior_times_likelihood(strong)).endswith("with it.")
