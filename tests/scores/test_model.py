import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regsel_teach as rt
from tests.samples import correlated

DATA = correlated(40, 3).assign(g=list("abcd") * 10, x3=lambda d: np.exp(d.x3))


def test_the_fit_is_statsmodels_own_on_the_same_cases():
    data = DATA.assign(x2=DATA.x2.mask(DATA.index < 3))
    model = rt.all_subsets("y ~ x1*g + x2 + log(x3)", data).model(["g", "x1", "g:x1", "log(x3)"])
    ours, theirs = model.fit(), smf.ols("y ~ x1*g + np.log(x3)", data.dropna()).fit()
    for name in ["ssr", "aic", "rsquared_adj", "fvalue", "nobs", "df_model"]:
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), rel=1e-10)
    np.testing.assert_allclose(sorted(ours.pvalues), sorted(theirs.pvalues), rtol=1e-8)
    np.testing.assert_allclose(model.residuals, theirs.resid, atol=1e-12)
    np.testing.assert_allclose(model.leverages, theirs.get_influence().hat_matrix_diag)
    np.testing.assert_allclose(
        ours.get_influence().cooks_distance, theirs.get_influence().cooks_distance
    )
    new = DATA[["x1", "g", "x3"]].iloc[[0, 9, 2]]
    pd.testing.assert_series_equal(ours.predict(new), theirs.predict(new))
    np.testing.assert_allclose(*(f.get_prediction(new).summary_frame() for f in (ours, theirs)))
    assert "log(x3)" in str(ours.summary())


def test_the_intercept_only_model_predicts_the_mean():
    fitted = rt.all_subsets("y ~ .", DATA).model([]).fit()
    assert fitted.predict(DATA.head(2)).tolist() == pytest.approx([DATA.y.mean()] * 2)


def test_the_fit_keeps_a_column_that_is_tiny_beside_the_others():
    data = DATA.assign(x1=DATA.x1 * 1e-20)
    model = rt.all_subsets("y ~ .", data).model(["x1", "x2"])
    assert model.fit().ssr == pytest.approx(smf.ols("y ~ x1 + x2", DATA).fit().ssr)


@pytest.mark.parametrize("name", ["press", "srss", "loo_log_predictive", "liang_log_predictive"])
def test_a_case_that_fits_itself_makes_leave_one_out_scores_undefined(name):
    models = rt.all_subsets("y ~ x1 + lone", DATA.assign(lone=DATA.index == 0, y=DATA.y.shift(-1)))
    table = models.table(name)
    assert table[name].isna().tolist() == ["lone" in t for t in table.terms] == [0, 0, 1, 1]


def test_leave_one_out_scores_add_up_over_blocks_of_cases():
    data = correlated(1500, 8)
    row = rt.all_subsets("y ~ .", data).table("press").iloc[100]
    influence = smf.ols(f"y ~ {' + '.join(row.terms)}", data).fit().get_influence()
    assert row.press == pytest.approx(influence.ess_press, rel=1e-11)


def test_aicc_is_undefined_near_saturation():
    models = rt.all_subsets("y ~ .", correlated(7, 5))
    table = models.table("aicc")
    assert (table.aicc.isna() == (table["size"] >= 4)).all()
    assert models.weights("aicc").size_distribution[4:].sum() == 0


@pytest.mark.parametrize("leave_one_out", [False, True])
def test_a_criterion_of_ones_own_can_do_any_arithmetic_on_sizes(leave_one_out):
    def formula(fit, e=0.0, one_minus_h=1.0):
        return (fit.size - 1) * (300 - fit.size) + (e / one_minus_h) ** 2

    rule = rt.Criterion("own", "Own", False, "", "", formula, leave_one_out)
    models = rt.all_subsets("y ~ .", DATA)
    table = models.table(rule)
    expected = [models.model(terms).score(rule) for terms in table["terms"]]
    assert table["own"].tolist() == pytest.approx(expected)
    assert models.best(rule).terms == ()
