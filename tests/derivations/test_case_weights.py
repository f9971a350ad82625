"""Derivations of a weighted model, and the pictures that are drawn from their forecasts."""

import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.figure import Figure

import regsel_teach as rt
from regsel_teach.display import format_number

from .checks import EVERYTHING, check_arithmetic, check_plain_text, derive_anything

WEIGHTS = np.geomspace(0.2, 30, 13)


@pytest.fixture(scope="module")
def models():
    return rt.all_subsets("y ~ .", rt.load_dataset("hald"), case_weights=WEIGHTS)


def refit_without(case):
    """The response, and statsmodels' forecast of it from the other cases."""
    hald = rt.load_dataset("hald")
    x, y, others = sm.add_constant(hald[["x1", "x2"]].values), hald.y.values, np.arange(13) != case
    fit = sm.WLS(y[others], x[others], WEIGHTS[others]).fit()
    return y[case], fit.get_prediction(x[[case]], weights=WEIGHTS[case]).summary_frame().iloc[0]


@pytest.mark.parametrize("what", EVERYTHING)
def test_every_topic_arrives_at_its_value(models, what):
    for terms in [], ["x1", "x2"], models.terms:
        derivation = derive_anything(what, models.model(terms), models.model(["x4"]))
        check_arithmetic(derivation)
        check_plain_text(derivation)
        assert np.isfinite(derivation.value)
        assert "case weight" in " ".join(derivation.setting)


def test_the_plotted_intervals_are_those_of_a_weighted_refit(models):
    ax = rt.plots.forecasts(models.model(["x1", "x2"]), Figure().subplots())
    drawn = np.array(ax.collections[0].get_segments())[:, :, 1]
    expected = [refit_without(case)[1][["obs_ci_lower", "obs_ci_upper"]] for case in range(13)]
    np.testing.assert_allclose(drawn, expected)


def test_the_widget_reports_errors_in_the_units_of_the_response(models):
    response, forecast = refit_without(9)
    widget = rt.widgets.leave_one_out(models.model(["x1", "x2"])).set(case=9)
    assert f"miss it by {format_number(response - forecast['mean'])}," in repr(widget)
    widget.close()
