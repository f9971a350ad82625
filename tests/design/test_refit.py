"""Formulas, case weights and `fit()`, against R's lm and exact arithmetic."""

import pickle
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

import regsel_teach as rt
from regsel_teach.design.frame import model_frame
from regsel_teach.scores.refit import refit

REFERENCE = Path(__file__).parents[1] / "reference"
DATA = pd.read_csv(REFERENCE / "formulas_data.csv")
CASES, NEW = DATA.head(40), DATA.tail(4)
R = pd.read_csv(REFERENCE / "formulas.csv")


def full_fit(formula, data=CASES, case_weights=None):
    frame = model_frame(formula, data, case_weights)
    return refit(SimpleNamespace(frame=frame), np.ones(len(frame.terms), bool))


@pytest.mark.parametrize(
    "r", list(R.itertuples()), ids=list(R.formula + R.weighted.map(" {}".format))
)
def test_fits_tables_and_intervals_are_those_of_r(r):
    fit = full_fit(r.formula, case_weights="w" if r.weighted else None)
    fit = pickle.loads(pickle.dumps(fit))
    table, ends = anova_lm(fit), fit.get_prediction(NEW).summary_frame()
    for ours, theirs in [
        (table["df"], r.df),
        (table["sum_sq"], r.sum_sq),
        (anova_lm(fit, typ=2)["sum_sq"], r.type_2),
        (fit.rsquared, str(r.r2)),
        (fit.predict(NEW), r.mean),
        (ends["mean"], r.mean),
        (ends["obs_ci_upper"], r.upper),
    ]:
        np.testing.assert_allclose(ours, np.array(theirs.split(), float), rtol=1e-8)


def test_arithmetic_on_the_left_on_hald():
    models = rt.all_subsets("y - x1 ~ x2 + x3", rt.load_dataset("hald"))
    assert models.model(["x2", "x3"]).rss == pytest.approx(109.96, abs=0.005)


def test_the_table_has_a_row_for_each_chosen_term():
    data = CASES.rename(columns={"a": "Cost ($)", "b": "Intercept"})
    models = rt.all_subsets("y ~ `Cost ($)` * g + Intercept + log(k)", data)
    fit = models.model(["Cost ($)", "g", "Intercept", "Cost ($):g"]).fit()
    assert anova_lm(fit)["df"].to_dict() == {
        "Cost ($)": 1,
        "g": 2,
        "`Intercept`": 1,
        "Cost ($):g": 2,
        "Residual": 33,
    }
    smaller = models.model(["g"]).fit()
    assert anova_lm(smaller, fit)["ss_diff"][1] == pytest.approx(smaller.ssr - fit.ssr)


@pytest.mark.parametrize("typ", [1, 2, 3])
def test_units_change_no_table(typ):
    rescaled = CASES.assign(a=CASES.a * 1e-12, b=CASES.b * 1e12)
    expected = anova_lm(smf.ols("y ~ g + a + b", CASES).fit(), typ=typ)
    np.testing.assert_allclose(anova_lm(full_fit("y ~ g + a + b", rescaled), typ=typ), expected)


def exact_leverages(x):
    """Gram–Schmidt in rational numbers."""
    rest, leverages = [np.array([Fraction(int(v)) for v in column]) for column in x.T], 0
    while rest:
        first, *rest = rest
        leverages = leverages + first * first / (first @ first)
        rest = [column - first * (first @ column) / (first @ first) for column in rest]
    return leverages.astype(float)


def test_standard_errors_on_a_year_and_its_powers():
    data = pd.DataFrame({"year": np.arange(2010, 2021), "y": CASES.y[:11]})
    fit = full_fit("y ~ year + I(year^2) + I(year^3)", data)
    leverages = exact_leverages(np.vander(data.year, 4))
    for prediction in [fit.get_prediction(), fit.get_prediction(data)]:
        np.testing.assert_allclose(prediction.se_mean**2, fit.scale * leverages, rtol=1e-7)
    np.testing.assert_allclose(fit.get_influence().hat_matrix_diag, leverages, rtol=1e-5)
    centred = smf.ols("y ~ t + I(t**2) + I(t**3)", data.assign(t=data.year - 2015))
    expected = centred.fit(cov_type="HC3").get_prediction().se_mean
    for robust in [fit.get_robustcov_results("HC3"), fit.model.fit(cov_type="HC3")]:
        np.testing.assert_allclose(robust.get_prediction(data).se_mean, expected, rtol=1e-7)


def test_the_rest_of_statsmodels_works():
    data = CASES.set_axis(CASES.index[::-1])
    ours, theirs = full_fit("y ~ g + a", data), smf.ols("y ~ g + a", data).fit()
    np.testing.assert_allclose(*(f.get_influence().summary_frame() for f in (ours, theirs)))
    np.testing.assert_allclose(ours.HC1_se, theirs.HC1_se)
    assert ours.condition_number == pytest.approx(theirs.condition_number)
    assert ours.t_test("a = 1").pvalue == pytest.approx(theirs.t_test("a = 1").pvalue)
    assert ours.resid.index.equals(data.index)


def test_a_weighted_fit_is_statsmodels_wls():
    ours = full_fit("y ~ a + b", case_weights="w")
    theirs = smf.wls("y ~ a + b", CASES, weights=CASES.w).fit()
    for name in ["params", "bse", "aic", "fvalue", "resid", "fittedvalues"]:
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name))
    np.testing.assert_allclose(*(f.get_prediction().summary_frame() for f in (ours, theirs)))
    expected = theirs.get_prediction(NEW, weights=NEW.w).summary_frame().head(3)
    found = ours.get_prediction(NEW.head(3), weights=NEW.w.head(3)).summary_frame()
    np.testing.assert_allclose(found, expected)
    assert "WLS Regression Results" in str(ours.summary())
