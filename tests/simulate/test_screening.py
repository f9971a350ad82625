import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import regsel_teach as rt
from regsel_teach.simulate.truth import Samples, random_streams
from tests.simulate import direct


def test_the_refit_is_that_of_statsmodels_on_the_same_cases():
    truth, outcomes = rt.simulate.Truth([0] * 6, correlation=0.4), []
    for cases in Samples.draw(truth, 15, 100, random_streams(0)).cases():
        x, y = cases[:, :-1], cases[:, -1]
        kept = sm.OLS(y, direct.with_intercept(x)).fit().pvalues[1:] < 0.25
        fit = sm.OLS(y, direct.with_intercept(x[:, kept])).fit()
        rejects = kept.any() and fit.f_pvalue < 0.1
        outcomes.append([kept.sum(), fit.rsquared, np.sum(fit.pvalues[1:] < 0.1), rejects])
    assert 0 in [size for size, *_ in outcomes]
    table = rt.simulate.freedman(15, 6, level=0.1, correlation=0.4, runs=100).table
    expected = pd.DataFrame(outcomes).mean().tolist()
    assert table.loc["survivors, same data"].tolist() == pytest.approx(expected)


def test_honest_fits_behave_as_theory_says_and_the_refit_does_not():
    result = rt.simulate.freedman(runs=2000)
    direct.assert_near(result, "all predictors", "r2", 50 / 99)
    direct.assert_near(result, "all predictors", "significant", 0.05 * 50)
    direct.assert_near(result, "all predictors", "f_rejects", 0.05)
    direct.assert_near(result, "survivors, fresh data", "size", 0.25 * 50)
    direct.assert_near(result, "survivors, fresh data", "r2", 0.25 * 50 / 99)
    direct.assert_near(result, "survivors, fresh data", "f_rejects", 0.05)
    assert result.table.loc["survivors, same data", "f_rejects"] > 0.9


def test_a_screen_that_nothing_survives():
    table = rt.simulate.freedman(20, 2, screen=1e-9, runs=5).table
    assert table.loc["survivors, same data"].tolist() == pytest.approx([0, 0, 0, 0])


@pytest.mark.parametrize(
    ("options", "message"),
    [({"n_cases": 51}, "52 cases"), ({"screen": 25}, "screen"), ({"n_predictors": 10**10}, "500")],
)
def test_bad_settings_are_explained(options, message):
    with pytest.raises(rt.RegselError, match=message):
        rt.simulate.freedman(**options)
