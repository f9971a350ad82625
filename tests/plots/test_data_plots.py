"""The plots of data and fitted lines, and of the link, against statsmodels and direct refits."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import regsel_teach as rt
from regsel_teach.plots.style import BLUE, INK, ORANGE
from tests.plots.drawn import points
from tests.samples import BRIDGE, correlated
from tests.widgets.gallery import odd_table
from tests.widgets.legibility import faults


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def bridge():
    return rt.all_subsets(BRIDGE, rt.load_dataset("bridge"))


def line(ax, label):
    (found,) = (line for line in ax.lines if line.get_label().startswith(label))
    return found.get_xydata()


@pytest.mark.parametrize("weights", [None, "Case"])
def test_each_panel_has_its_own_least_squares_line(weights):
    bridge = rt.all_subsets(BRIDGE, rt.load_dataset("bridge"), case_weights=weights)
    axes = rt.plots.one_at_a_time(bridge, Figure().subplots(1, 5))
    for ax, term in zip(axes, bridge.terms, strict=True):
        fit, ends = bridge.model([term]).fit(), ax.lines[-1].get_xydata()
        assert_allclose(np.polyfit(*ends.T, 1)[::-1], fit.params)
        assert ax.get_title("left") == f"R² = {fit.rsquared:.2f}"
    with pytest.raises(rt.RegselError, match="Give 5 axes"):
        rt.plots.one_at_a_time(bridge, axes[:2])


@pytest.mark.parametrize("size", [0, 1, 3])
def test_the_segments_square_to_tss_and_rss(bridge, size):
    model = bridge.model(bridge.terms[:size])
    axes, fit = rt.plots.sums_of_squares(model, Figure().subplots(1, 2)), model.fit()
    for ax, expected in zip(axes, (fit.centered_tss, fit.ssr), strict=True):
        heights = np.array(ax.collections[0].get_segments())[:, :, 1]
        assert np.sum(np.diff(heights) ** 2) == pytest.approx(expected)


def test_the_added_variable_plot_has_the_models_slope_and_residuals(ax, bridge):
    fit = bridge.best("aic").fit()
    rt.plots.added_variable(bridge.best("aic"), "log(CCost)", ax)
    drawn, (x, y) = np.polyfit(*line(ax, "With ").T, 1), points(ax, INK).T
    assert drawn[0] == pytest.approx(fit.params["log(CCost)"])
    assert_allclose(y - np.polyval(drawn, x), fit.resid, atol=1e-10)


def test_held_out_predictions_are_statsmodels(ax, bridge):
    observed, predicted = points(rt.plots.held_out(bridge.best("aic"), ax), ORANGE, "D").T
    assert_allclose(observed - predicted, bridge.best("aic").fit().get_influence().resid_press)
    lonely = correlated(9, 1).assign(g=list("aaaaaaaab"))
    with pytest.raises(rt.RegselError, match="leverage 1"):
        rt.plots.held_out(rt.all_subsets("y ~ g", lonely).model(["g"]), ax)


def test_rival_fits_draws_each_models_fitted_values(ax, bridge):
    rivals = {name: bridge.best(name) for name in ("aic", "bic")}
    rt.plots.rival_fits(rivals, ax)
    for name, model in rivals.items():
        assert_allclose(line(ax, name)[:, 1], model.fit().fittedvalues)


def test_gains_and_penalties_are_those_of_the_published_table(ax, bridge):
    rt.plots.gain_and_penalty(bridge, ax)
    gains = np.array([bar.get_height() for bar in ax.patches])[1:]
    for label, published in [
        ("AIC ", [-94.90, -102.37, -102.41, -100.64, -98.71]),
        ("AICc", [-94.31, -101.37, -100.87, -98.43, -95.68]),
        ("BIC", [-91.28, -96.95, -95.19, -91.61, -87.87]),
    ]:
        assert_allclose(line(ax, label)[2::2, 1] - gains, np.diff(published), atol=0.011)


def test_the_boltzmann_curve_passes_through_the_boltzmann_weights(ax, bridge):
    rt.plots.score_and_probability(bridge, 3, ax=ax, boltzmann=True)
    scores, probabilities = points(ax, BLUE).T
    assert_allclose(sorted(probabilities), sorted(bridge.posterior(3).probabilities))
    on_curve = np.exp(np.interp(scores, line(ax, "B")[:, 0], np.log(line(ax, "B")[:, 1])))
    assert_allclose(on_curve[::-1], sorted(bridge.boltzmann(3).probabilities))


def test_the_link_is_that_of_a_search_in_other_units(ax):
    data = correlated(30, 3)
    rt.plots.link(rt.all_subsets("y ~ .", data), [1, 0.01], ax)
    rescaled = rt.all_subsets("y ~ .", data.eval("y = y / 100"))
    for alpha, mu in line(ax, "Response × 0.01")[::40]:
        assert mu == pytest.approx(rescaled.posterior(alpha).mu)
    with pytest.raises(rt.RegselError, match="positive"):
        rt.plots.link(rescaled, [0], ax)


def test_the_distance_is_the_total_variation(ax, bridge):
    for alpha, distance in rt.plots.distance_by_alpha(bridge, ax).lines[0].get_xydata()[::30]:
        gaps = bridge.posterior(alpha).probabilities - bridge.boltzmann(alpha).probabilities
        assert distance == pytest.approx(np.abs(gaps).sum() / 2, abs=1e-5)


OF_MODELS = ["gain_and_penalty", "score_and_probability", "link", "distance_by_alpha", "cp"]
OF_A_MODEL = ["added_variable", "held_out"]


@pytest.mark.parametrize("name", OF_MODELS + OF_A_MODEL)
def test_awkward_names_are_drawn_and_nothing_leaves_the_axes(ax, name):
    models = rt.all_subsets("y ~ .", odd_table())
    getattr(rt.plots, name)(models if name in OF_MODELS else models.model(models.terms), ax=ax)
    ax.figure.draw_without_rendering()
    assert faults(ax.figure) == []


@pytest.mark.parametrize(
    "name", [*OF_MODELS, *OF_A_MODEL, "one_at_a_time", "sums_of_squares", "rival_fits"]
)
def test_the_wrong_object_is_explained(name):
    with pytest.raises(rt.RegselError, match="This needs"):
        getattr(rt.plots, name)(correlated(9, 2))
