import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt

SLOPES = [0.5, 0.2, 0]


def test_each_row_of_a_grid_is_that_setting_run_alone():
    grid = rt.simulate.selection(SLOPES, [20, 50], noise=np.array([1, 3]), correlation=(0, 0.8))
    alone = rt.simulate.selection(SLOPES, 50, noise=1, correlation=0.8)
    assert grid.table.index.names == ["n_cases", "noise", "correlation", "criterion"]
    assert grid.table.sort_index().loc[50, 1, 0.8].equals(alone.table.sort_index())


def test_neither_other_criteria_nor_the_batch_size_change_a_result(monkeypatch):
    alone = rt.simulate.selection(SLOPES, 20, criteria="aic", runs=50).table
    intervals = rt.simulate.coverage(SLOPES, 20, runs=50).table
    monkeypatch.setattr("regsel_teach.arrays.BATCH", 100)
    together = rt.simulate.selection(SLOPES, 20, criteria=["press", "AIC"], runs=50).table
    pd.testing.assert_frame_equal(together.loc[["aic"]], alone)
    pd.testing.assert_frame_equal(rt.simulate.coverage(SLOPES, 20, runs=50).table, intervals)


def test_standard_errors_match_the_spread_over_seeds():
    results = [
        rt.simulate.selection(SLOPES, 30, criteria="aic", runs=200, seed=seed)
        for seed in range(150)
    ]
    spread = pd.concat([result.table for result in results]).std()
    stated = pd.concat([result.standard_errors for result in results]).mean()
    assert (spread / stated).between(0.8, 1.2).all()


@pytest.mark.parametrize("unit", [1e-40, 1e40])
def test_only_the_ratio_of_slopes_to_noise_matters(unit):
    for experiment, with_units in [("selection", "prediction_error"), ("coverage", "width")]:
        plain, scaled = (
            getattr(rt.simulate, experiment)(np.multiply(SLOPES, c), 30, noise=c, runs=200).table
            for c in (1, unit)
        )
        pd.testing.assert_frame_equal(*(t.drop(columns=with_units) for t in (plain, scaled)))


def test_a_result_states_its_setting_and_its_errors():
    text = repr(rt.simulate.selection(SLOPES, 1_000_000, noise=[1, 2], runs=10))
    assert "10 runs at each setting, with 2 of 3 slopes not zero, n_cases = 1,000,000" in text
    assert "Monte Carlo standard errors are at most" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"slopes": 3}, "must be a list"),
        ({"slopes": {"a": 1}}, "must be a list"),
        ({"slopes": []}, "from 1 to 500 slopes"),
        ({"slopes": [1, np.nan]}, "finite number"),
        ({"slopes": [1e9]}, "all but perfect"),
        ({"slopes": [0] * 21}, "at most 20 slopes"),
        ({"slopes": [0] * 20, "runs": 100_000}, "fewer runs"),
        ({"n_cases": 4}, "needs 5 cases or more"),
        ({"n_cases": 20.5}, "whole number"),
        ({"n_cases": 10**7}, "at most 1,000,000"),
        ({"n_cases": []}, "combinations"),
        ({"n_cases": range(10, 10**12)}, "combinations"),
        ({"noise": 0}, "standard deviation"),
        ({"correlation": 1}, "between -0.9999 and 0.9999"),
        ({"criteria": "aik"}, "Did you mean 'aic'"),
        ({"criteria": []}, "at least one criterion"),
        ({"slopes": [1], "n_cases": 3, "criteria": "aicc"}, "AICc is undefined"),
        ({"runs": 1}, "2 or more"),
        ({"runs": 10**6}, "at most 100,000"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_settings_are_explained(options, message):
    with pytest.raises(rt.RegselError, match=message):
        rt.simulate.selection(**{"slopes": SLOPES} | options)
