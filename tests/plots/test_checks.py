"""The plots that check one model, read back from what they draw."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import same_color
from scipy import stats

import regsel_teach as rt
from regsel_teach.plots.style import BLUE, INK, ORANGE, RED
from regsel_teach.widgets.collinear import ERROR_SD, predictors, sampled_slopes
from tests.samples import correlated
from tests.scores.test_checks import CASES, FROM_R, model_of

from .drawn import points

FORMULA = "y ~ a + b + k"
PLOTS = ["residuals", "normal_quantiles", "influence", "diagnostics", "prediction_intervals"]
both_ways = pytest.mark.parametrize("weighted", [False, True])


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def assert_draws(ax, x, y):
    drawn, expected = np.vstack([points(ax, INK), points(ax, RED)]), np.column_stack([x, y])
    in_order = [pairs[pairs[:, 1].argsort()] for pairs in (drawn, expected)]
    np.testing.assert_allclose(*in_order, atol=1e-9)


def lines(ax, color):
    return [m.get_xydata() for m in ax.lines if same_color(m.get_color(), color)]


@both_ways
def test_residuals_are_those_of_weighted_least_squares(weighted):
    model = model_of(FORMULA, weighted)
    fit = model.fit()
    assert_draws(rt.plots.residuals(model), fit.fittedvalues, fit.wresid)
    assert_draws(rt.plots.residuals(model, "b"), model.design.cases.b, fit.wresid)
    assert_draws(rt.plots.residuals(model, "row"), np.arange(model.n_cases), fit.wresid)


@both_ways
def test_quantiles_and_influence_agree_with_r(weighted):
    model, from_r = model_of(FORMULA, weighted), FROM_R[FORMULA, weighted]
    t, n = from_r["studentised_residual"], model.n_cases
    quantiles = stats.norm.ppf((np.arange(n) + 0.5) / n)
    assert_draws(rt.plots.normal_quantiles(model), quantiles, np.sort(t))
    assert_draws(ax := rt.plots.influence(model), from_r["leverage"], t)
    worst = model.design.cases.index[np.argsort(-from_r["cooks_distance"])[:3]]
    assert [text.get_text() for text in ax.texts] == [str(row) for row in worst]


@both_ways
def test_the_added_variable_plot_is_cars(weighted):
    model = model_of(FORMULA, weighted)
    ax = rt.plots.added_variable(model, "b")
    from_car = FROM_R[FORMULA, weighted]["added_variable"].reshape(2, -1).T
    means = np.average(CASES[["b", "y"]], axis=0, weights=CASES.w if weighted else None)
    np.testing.assert_allclose(points(ax, INK) - means, from_car, atol=1e-9)
    run, rise = np.diff(lines(ax, BLUE)[0], axis=0)[0]
    assert rise / run == pytest.approx(model.coefficients["b"])


def test_the_cases_beyond_a_curve_are_those_of_greater_cooks_distance():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(8):
        data = pd.DataFrame(rng.standard_t(1.5, (10, 2)), columns=["x", "y"])
        model = rt.all_subsets("y ~ x", data).model("x")
        leverage, t, cook = model.influence.to_numpy().T
        for level, curve in zip([0.5, 1], lines(rt.plots.influence(model), ORANGE), strict=False):
            beyond = leverage > np.interp(t, curve[:, 1], curve[:, 0])
            assert beyond.tolist() == (cook > level).tolist()
            seen.update(beyond)
    assert seen == {False, True}


@both_ways
def test_the_intervals_are_those_of_predict(weighted):
    model = model_of(FORMULA, weighted)
    ax = rt.plots.prediction_intervals(model, level=0.8)
    cases = CASES.loc[model.design.cases.index]
    expected = model.predict(cases, 0.8)
    ends = np.array(ax.collections[0].get_segments())[:, :, 1]
    np.testing.assert_allclose(ends, expected[["lower", "upper"]])
    outside = ~cases.y.between(expected.lower, expected.upper)
    assert points(ax, RED, "D")[:, 1].tolist() == cases.y[outside].tolist()


def test_the_trend_finds_a_bend_and_many_cases_keep_their_extremes():
    data = correlated(20_000, 1).assign(x1=np.linspace(-1, 1, 20_000))
    data["y"] = 4 * data.x1**2 + 0.1 * data.y + 50 * (data.index == 12_345)
    ax = rt.plots.residuals(rt.all_subsets("y ~ x1", data).model("x1"), "x1")
    x, trend = lines(ax, BLUE)[0].T
    assert np.corrcoef(trend, x**2)[0, 1] > 0.98
    assert len(points(ax, INK)) < 5100
    assert ax.texts[0].get_text() == "12345"


@pytest.mark.parametrize("plot", PLOTS)
@pytest.mark.parametrize("terms", ["1", "g", "g + lone + `$a^$`"])
def test_awkward_models_are_drawn(plot, terms):
    data = correlated(20, 1).set_axis(["$a^$", "$y^$"], axis=1).rename("$^{}$".format)
    data = data.assign(g=list("ab") * 10, lone=np.arange(20) == 4)
    model = rt.all_subsets("`$y^$` ~ .", data).model(terms)
    ax = np.ravel(getattr(rt.plots, plot)(model))[-1]
    ax.figure.draw_without_rendering()
    assert ax.get_xlabel()


def test_a_factor_gets_a_column_of_points_for_each_level():
    ax = rt.plots.residuals(rt.all_subsets("y ~ a + g", CASES).model("a"), against="g")
    assert [label.get_text() for label in ax.get_xticklabels()] == ["east", "north", "west"]
    places = np.vstack([points(ax, INK), points(ax, RED)])[:, 0].round().astype(int)
    assert np.bincount(places).tolist() == CASES.g.value_counts().sort_index().tolist()


def test_wrong_requests_are_explained():
    models = rt.all_subsets("y ~ a", CASES[:3])
    for plot in PLOTS:
        with pytest.raises(rt.RegselError, match="one model"):
            getattr(rt.plots, plot)(models)
    with pytest.raises(rt.RegselError, match="no column 'z'"):
        rt.plots.residuals(models.model("a"), "z")
    with pytest.raises(rt.RegselError, match="smaller model"):
        rt.plots.diagnostics(models.model("a"))


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ((0, 1_000_000), ["0", "200k", "400k"]),
        ((200_000, 700_000), ["200k", "300k", "400k"]),
        ((-60_000, 60_000), ["−60k", "−40k", "−20k"]),
        ((2010, 2020), ["2010", "2012", "2014"]),
    ],
)
def test_large_values_get_short_labels(limits, expected):
    ax = rt.plots.residuals(model_of(FORMULA, False))
    ax.set_xlim(limits)
    ax.figure.draw_without_rendering()
    assert [label.get_text() for label in ax.get_xticklabels()][:3] == expected
    assert ax.xaxis.get_offset_text().get_text() == ""


def test_the_collinear_slopes_scatter_as_the_widget_says():
    x = predictors(0.94, 45, seed=0)
    model = rt.all_subsets("y ~ .", correlated(45, 2).assign(x1=x[:, 0], x2=x[:, 1])).best("r2")
    covariance = ERROR_SD**2 * np.linalg.inv(x.T @ x)
    np.testing.assert_allclose(np.cov(sampled_slopes(x, seed=0).T), covariance, rtol=0.2)
    said = repr(rt.widgets.collinearity().set(correlation=0.94))
    for number in (
        f"{model.vif.x1:.1f}",
        *(f"{v**0.5:.2f}" for v in (covariance[0, 0], covariance.sum())),
    ):
        assert number in said


@both_ways
def test_the_derivation_of_cooks_distance_arrives_at_rs_value(weighted):
    derivation = rt.derive("cooks_distance", model_of(FORMULA, weighted))
    largest = FROM_R[FORMULA, weighted]["cooks_distance"].max()
    assert derivation.steps[-1].result == pytest.approx(largest)
