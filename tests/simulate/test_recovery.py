import numpy as np
import pandas as pd
import pytest
from scipy import stats

import regsel_teach as rt
from regsel_teach.simulate.selecting import every_model, select
from regsel_teach.simulate.truth import Samples, random_streams
from tests.simulate import direct


def test_every_choice_is_that_of_a_loop_over_the_same_cases():
    truth = rt.simulate.Truth([0.6, 0, 0.3, 0], correlation=0.7)
    names = ["aic", "press", "bic", "cp", "adj_r2"]
    samples, twins = (Samples.draw(truth, 15, 40, random_streams(5)) for _ in range(2))
    chosen = every_model(4).included(select(samples, [rt.CRITERIA[name] for name in names]))
    for ours, cases in zip(chosen, twins.cases(), strict=True):
        theirs = [direct.choose(c, cases[:, :4], cases[:, 4], direct.subsets(4)) for c in names]
        assert [np.flatnonzero(model).tolist() for model in ours] == theirs


def test_the_table_agrees_with_a_loop_that_draws_cases_and_test_cases():
    slopes, rng, outcomes = [1, 0.8, 0], np.random.default_rng(0), []
    for _ in range(1500):
        x, y = direct.draw(rng, slopes, 12, 1.5, 0.5)
        chosen = direct.choose("aic", x, y, direct.subsets(3))
        new_x, new_y = direct.draw(rng, slopes, 200, 1.5, 0.5)
        guess = direct.with_intercept(new_x[:, chosen]) @ direct.least_squares(x[:, chosen], y)[0]
        kinds = chosen == [0, 1], chosen == [0, 1, 2], chosen[:2] != [0, 1]
        outcomes.append([*kinds, len(chosen), np.mean((new_y - guess) ** 2)])
    columns = ["found", "overfit", "underfit", "size", "prediction_error"]
    result = rt.simulate.selection(slopes, 12, noise=1.5, correlation=0.5, runs=20_000)
    direct.assert_same_means(result, "aic", pd.DataFrame(outcomes, columns=columns, dtype=float))
    assert result.table[columns[:3]].sum(axis=1).tolist() == pytest.approx([1] * 4)


@pytest.mark.parametrize(("name", "penalty"), [("adj_r2", 1), ("aic", 2), ("bic", np.log(1e6))])
def test_in_the_limit_each_useless_predictor_enters_with_a_chi_squared_tail(name, penalty):
    result = rt.simulate.selection([1, 0, 0, 0, 0], 1_000_000, runs=20_000)
    direct.assert_near(result, name, "found", stats.chi2.cdf(penalty, 1) ** 4)


def test_the_full_models_prediction_error_is_known_exactly():
    n, k = 14, 3
    result = rt.simulate.selection([1, 0, 2], n, noise=3, criteria="r2", runs=50_000)
    exact = (1 + 1 / n) * (n - 2) / (n - k - 2)
    direct.assert_near(result, "r2", "prediction_error", 9 * exact)
    direct.assert_near(result, "r2", "excess_error", n * (exact - 1))


def test_aic_predicts_better_when_slopes_taper_and_bic_when_few_are_large():
    def excess(slopes):
        return rt.simulate.selection(slopes, 10_000, runs=300).table["excess_error"]

    assert excess(0.6 ** np.arange(10)).idxmin() != "bic"
    assert excess([1, 1, 0, 0, 0, 0]).idxmin() == "bic"


def test_the_pseudo_bayes_factor_follows_aic_and_liangs_follows_adjusted_r2():
    names = ["aic", "adj_r2", "loo_log_predictive", "liang_log_predictive"]
    table = rt.simulate.agreement([1, 1, 0, 0], 500, criteria=names, runs=200).table
    assert table.loc["loo_log_predictive", "aic"] > 0.95 > 0.8 > table.loc["adj_r2", "aic"]
    assert table.loc["liang_log_predictive", "adj_r2"] > 0.92
    assert table.to_numpy() == pytest.approx(table.to_numpy().T)
    assert np.diag(table) == pytest.approx(1)
