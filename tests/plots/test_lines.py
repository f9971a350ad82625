"""Plots of data, fitted lines and forecasts, against fits made in other ways."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from matplotlib.figure import Figure

import regsel_teach as rt
from tests.samples import correlated


@pytest.fixture
def ax():
    return Figure().subplots()


def test_the_line_of_a_scatterplot(ax):
    data = correlated(20, 1)
    x, y = rt.plots.scatter("y ~ x1", data, ax).lines[1].get_data()
    assert y == pytest.approx(np.polyval(np.polyfit(data.x1, data.y, 1), x))


def test_each_model_has_its_own_slope_and_the_average_has_theirs(ax):
    models = rt.all_subsets("y ~ .", correlated(20, 3))
    posterior = models.posterior()
    _, *thin, average, best = rt.plots.model_lines(posterior, "x2", ax).lines
    table = posterior.table()
    expected = [models.model(terms).fit().params.get("x2", 0) for terms in table["terms"]]
    slopes = [np.polyfit(*line.get_data(), 1)[0] for line in [*thin, best, average]]
    assert slopes == pytest.approx([*expected, expected[0], table["probability"] @ expected])


def test_the_intervals_are_those_of_fits_without_each_case(ax):
    data = correlated(12, 2)
    rt.plots.forecasts(rt.all_subsets("y ~ .", data).model(["x1", "x2"]), ax)
    for case, segment in enumerate(ax.collections[0].get_segments()):
        forecast = smf.ols("y ~ x1 + x2", data.drop(case)).fit().get_prediction(data.loc[[case]])
        assert segment[:, 1] == pytest.approx(forecast.conf_int(obs=True)[0])


def test_the_estimates_of_predictive_information_are_the_packages_scores(ax):
    slopes, n = [1, 0.5, 0], 20
    _, left_out, paper, _ = rt.plots.predictive_information(slopes, n, ax, runs=1).lines
    models = rt.all_subsets("y ~ .", rt.simulate.Truth(slopes).sample(n))
    for line, name in [(left_out, "loo_log_predictive"), (paper, "liang_log_predictive")]:
        scores = [models.model(models.terms[:size]).score(name) for size in range(4)]
        assert line.get_ydata() == pytest.approx(-2 / n * np.array(scores))


def test_leaving_one_out_estimates_the_predictive_information_and_the_papers_score_is_low(ax):
    lines = rt.plots.predictive_information([1, 0, 0, 0], 60, ax, runs=1000).lines
    new, left_out, paper, _ = (line.get_ydata() for line in lines)
    assert left_out == pytest.approx(new, abs=0.025)
    assert left_out - paper == pytest.approx(np.arange(1, 6) / 60, rel=0.1)


def test_a_useless_predictor_stays_level_and_a_real_one_grows_with_the_sample(ax):
    *useless, real = rt.plots.growing_sample(0.2, ax, useless=40).lines[:41]
    assert np.mean([line.get_ydata() for line in useless]) == pytest.approx(1, abs=0.25)
    assert real.get_ydata()[-1] == pytest.approx(100_000 * np.log(1.04), rel=0.1)


@pytest.mark.parametrize(
    "show",
    [
        rt.plots.forecasts,
        rt.plots.simulation,
        rt.plots.bootstrap_frequencies,
        rt.plots.trace,
        rt.plots.predictive_information,
        rt.plots.growing_sample,
        rt.widgets.leave_one_out,
        rt.widgets.metropolis_steps,
        rt.widgets.which_criterion,
        rt.widgets.after_selection,
        rt.widgets.winners_curse,
        rt.widgets.worth_estimating,
        lambda wrong: rt.plots.model_lines(wrong, "x1"),
        lambda wrong: rt.plots.scatter(wrong, correlated(10, 2)),
        lambda wrong: rt.widgets.leverage("y ~ x1", wrong),
        lambda wrong: rt.widgets.stepwise_path("y ~ x1", wrong),
    ],
)
def test_the_wrong_object_is_refused(show):
    with pytest.raises(rt.RegselError):
        show(rt.all_subsets("y ~ .", correlated(10, 2)))


def test_model_lines_with_case_weights_show_the_weighted_fit():
    hald, weights = rt.load_dataset("hald"), np.arange(1.0, 14)
    posterior = rt.all_subsets("y ~ x4", hald, case_weights=weights).posterior()
    x, y = rt.plots.model_lines(posterior, "x4").lines[-1].get_data()
    fit = smf.wls("y ~ x4", hald, weights=weights).fit()
    assert y == pytest.approx(fit.params["Intercept"] + fit.params["x4"] * x)
