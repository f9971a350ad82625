"""The widgets of lessons 1 to 4 show what refitting from scratch gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regsel_teach as rt
from regsel_teach.plots.style import BLUE, ORANGE, RED
from tests.plots.drawn import bar_lengths, points
from tests.samples import BRIDGE, correlated, direct_rss


def test_the_builder_marks_the_ticked_model():
    bridge = rt.load_dataset("bridge")
    widget = rt.widgets.model_builder(rt.all_subsets(BRIDGE, bridge), ["aic", "bic"])
    widget.set(**{"log(Dwgs)": True, "log(Length)": True})
    rss = direct_rss(np.log(bridge[["Dwgs", "Length"]]), np.log(bridge["Time"]))
    for ax, charge in zip(widget.canvas.figure.axes, (2, np.log(45)), strict=True):
        score = 45 * np.log(rss / 45) + 3 * charge
        assert_allclose(points(ax, ORANGE, "D"), [[2, score]])
        assert f"{score:.3f}" in repr(widget)
    assert "-102.412" in repr(widget)  # the least AIC in Li (2017)


def test_the_builder_keeps_to_the_allowed_models():
    models = rt.all_subsets("y ~ x1 * x2 + x3", correlated(30, 3), force="x3")
    widget = rt.widgets.model_builder(models, "aic")
    assert widget.controls["x3"].disabled
    assert "only with its main effects" in repr(widget.set(**{"x1:x2": True}))
    assert widget.set(x1=True, x2=True).readout.title == "y ~ x1 + x2 + x3 + x1:x2"


def test_the_builder_does_without_sigma_on_a_wide_design():
    text = repr(rt.widgets.model_builder(rt.all_subsets("y ~ .", correlated(8, 9), max_size=2)))
    assert "PRESS" in text
    assert "Cp" not in text


def test_noise_columns_are_really_fitted():
    data = correlated(20, 2)
    widget = rt.widgets.noise_columns("y ~ .", data).set(columns=7, seed=3)
    noise = np.random.default_rng(3).standard_normal((7, 20)).T
    share = direct_rss(np.c_[data[["x1", "x2"]], noise], data["y"]) / (19 * data["y"].var())
    (ax,) = widget.canvas.figure.axes
    assert_allclose(points(ax, BLUE), [[7, 1 - share]])
    assert_allclose(points(ax, ORANGE), [[7, 1 - share * 19 / 10]])
    with pytest.raises(rt.RegselError, match="would fit perfectly"):
        rt.widgets.noise_columns("y ~ .", correlated(6, 4))


def test_the_penalty_widget_rings_the_winner():
    models = rt.all_subsets("steam ~ .", rt.load_dataset("steam"))
    widget = rt.widgets.penalty(models)
    for alpha, size, span in [(0, 9, "below 0.21"), (2, 6, "0.70 to 2.07"), (2.1, 3, "to 4.89")]:
        ax = widget.set(alpha=alpha).canvas.figure.axes[0]
        assert span in repr(widget)
        assert_allclose(points(ax, RED), [[size, 0]])
        assert points(ax, BLUE)[:, 1].argmin() == size


@pytest.mark.parametrize("scale", [0.001, 20])
def test_units_match_a_search_on_the_rescaled_response(scale):
    steam = rt.load_dataset("steam")
    widget = rt.widgets.units(rt.all_subsets("steam ~ .", steam), mu=0.3).set(scale=scale)
    rescaled = rt.all_subsets("steam ~ .", steam.assign(steam=steam["steam"] * scale))
    posteriors = rescaled.posterior(mu=0.3), rescaled.posterior(alpha=2)
    panels = zip(widget.canvas.figure.axes, widget.readout.parts, posteriors, strict=True)
    for ax, sentence, posterior in panels:
        assert_allclose(bar_lengths(ax, BLUE, across=True), posterior.inclusion)
        assert sentence.endswith(f": {' + '.join(posterior.best.terms)}.")
    assert f"α = {posteriors[0].alpha:.2f}".replace("-", "−") in repr(widget)
