import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import regsel_teach as rt
from regsel_teach.simulate.truth import Samples, random_streams
from tests.simulate import direct


def central_interval(models, term, alpha):
    """The 80% interval of the mixture, by bisection on statsmodels' fits of the models."""
    table = models.posterior(alpha=alpha).table()
    table = table[[term in terms for terms in table["terms"]]]
    fits = [models.model(terms).fit() for terms in table["terms"]]
    df, centres, scales = np.transpose([(f.df_resid, f.params[term], f.bse[term]) for f in fits])
    weights = table["probability"].to_numpy()

    def excess(x, probability):
        spread = weights @ special.stdtr(df, (x - centres) / scales)
        return spread + (1 - weights.sum()) * (x >= 0) - probability

    return [optimize.bisect(excess, -20, 20, (probability,)) for probability in (0.1, 0.9)]


def test_intervals_are_those_that_a_student_would_compute_from_the_same_cases():
    truth = rt.simulate.Truth([0.4, 0.5, 0], noise=1.2, correlation=0.7)
    ends = {"after selection": [], "model averaging": [], "full model": []}
    for cases in Samples.draw(truth, 14, 40, random_streams(0)).cases():
        models = rt.all_subsets("y ~ .", pd.DataFrame(cases, columns=[*truth.terms, "y"]))
        if "x2" in (winner := models.best("bic")).terms:
            ends["after selection"].append(winner.fit().conf_int(0.2).loc["x2"])
        ends["model averaging"].append(central_interval(models, "x2", alpha=3))
        ends["full model"].append(models.model(truth.terms).fit().conf_int(0.2).loc["x2"])
    options = {"term": "x2", "criterion": "bic", "alpha": 3, "level": 0.8, "runs": 40}
    table = rt.simulate.coverage(truth.slopes, 14, noise=1.2, correlation=0.7, **options).table
    for method, intervals in ends.items():
        low, high = np.transpose(intervals)
        covers = (low <= 0.5) & (high >= 0.5)
        expected = [len(low) / 40, covers.mean(), covers.sum() / 40, np.mean(high - low)]
        ours = table.loc[method, ["reported", "coverage", "overall", "width"]]
        assert ours.tolist() == pytest.approx(expected)


def test_a_useless_predictor_that_aic_keeps_is_covered_68_times_in_100():
    result = rt.simulate.coverage([0, 1], 100_000, runs=40_000)
    kept = stats.chi2.sf(2, 1)
    direct.assert_near(result, "after selection", "reported", kept)
    direct.assert_near(result, "after selection", "coverage", 1 - 0.05 / kept)
    direct.assert_near(result, "after selection", "overall", 0.95)
    direct.assert_near(result, "sample splitting", "coverage", 0.95)
    width = 2 * stats.norm.isf(0.025) / np.sqrt(50_000)
    direct.assert_near(result, "sample splitting", "width", width, slack=1e-6)


def test_splitting_is_exact_for_the_chosen_models_slope_but_not_for_the_true_one():
    result = rt.simulate.coverage([0.5, 0.4, 0], 21, correlation=0.8, runs=40_000)
    direct.assert_near(result, "sample splitting", "in_model", 0.95)
    direct.assert_near(result, "full model", "coverage", 0.95)
    assert result.table.loc["sample splitting", "coverage"] < 0.94


def test_a_term_that_is_never_chosen_has_no_coverage():
    result = rt.simulate.coverage([0], 50, criterion=rt.fpe_alpha(1e4), alpha=1e4, runs=20)
    row = result.table.loc["after selection"]
    assert (row["reported"], row["overall"]) == (0, 1)
    assert result.table.loc["model averaging", "width"] == 0
    assert np.isnan(row["coverage"])
    assert "undefined" in repr(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"term": "x3"}, "no term 'x3'"), ({"level": 95}, "level"), ({"n_cases": 7}, "half")],
)
def test_bad_settings_are_explained(options, message):
    with pytest.raises(rt.RegselError, match=message):
        rt.simulate.coverage([1, 0], **options)
