"""Case weights in every search, criterion, posterior and prediction, against R's lm and leaps."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from tests.samples import correlated

HALD = rt.load_dataset("hald").assign(w=[1, 2.5, 0.5, 3, 0, 1, 4, 2, 0.25, 1, 1.5, 2, 6])
FROM_R = pd.read_csv(Path(__file__).parent / "reference/hald_weighted.csv", keep_default_na=False)


def test_every_model_equals_that_of_r():
    models = rt.all_subsets("y ~ .", HALD, case_weights="w")
    assert (len(models), models.n_cases) == (16, 12)
    press = models.table("press").set_index("terms").press
    for row in FROM_R.itertuples():
        model = models.model(row.terms or [])
        alone = rt.all_subsets("y ~ .", HALD, model.terms, model.size, "w").posterior()
        found = [model.rss, *map(model.score, ["r2", "adj_r2", "press"])]
        found += [
            model.leverages[1],
            model.residuals[1],
            *alone.predict(HALD.iloc[[1]]).iloc[0, 1:],
        ]
        assert found == pytest.approx(list(row[2:]), rel=1e-9, abs=1e-12)
        assert press[[model.terms]].item() == pytest.approx(row.press, rel=1e-9)


def weighted_and_repeated(k):
    data = correlated(60, k, seed=4)
    weights = np.random.default_rng(0).integers(1, 9, 60) ** 2
    return data, weights, data.loc[data.index.repeat(weights)]


def test_whole_weights_give_the_rss_of_repeated_cases_in_every_search():
    data, weights, repeated = weighted_and_repeated(18)
    expected = rt.all_subsets("y ~ .", repeated).best_by_size()
    found = rt.best_subsets("y ~ .", data, case_weights=weights)
    assert found.terms.equals(expected.terms) and np.allclose(found.rss, expected.rss)
    assert not found.terms.equals(rt.best_subsets("y ~ .", data).terms)
    models = rt.all_subsets("y ~ .", data, case_weights=weights)
    assert rt.best_model("y ~ .", data, case_weights=weights) == models.best("bic")
    for step in rt.stepwise("y ~ .", data, case_weights=weights).steps.itertuples():
        assert step.rss == pytest.approx(models.model(step.terms).rss)
    sample = rt.sample_models("y ~ .", data, case_weights=weights, draws=4000)
    assert (sample.inclusion - models.posterior().inclusion).abs().max() < 0.02


def test_resamples_keep_each_cases_weight():
    data, weights, _ = weighted_and_repeated(7)
    rng = np.random.default_rng(0)
    draws = [rng.integers(60, size=60) for _ in range(15)]
    chosen = [rt.best_model("y ~ .", data.iloc[d], "aic", case_weights=weights[d]) for d in draws]
    found = rt.simulate.bootstrap("y ~ .", data, resamples=15, case_weights=weights).table
    expected = pd.Series([model.terms for model in chosen]).value_counts(normalize=True)
    assert dict(zip(found.terms, found.frequency, strict=True)) == pytest.approx(dict(expected))


def test_the_scale_of_the_weights_changes_nothing():
    small, large = (
        rt.all_subsets("y ~ .", data, case_weights="w").g_posterior().predict(data)
        for data in (HALD, HALD.assign(w=HALD.w * 1e6))
    )
    pd.testing.assert_frame_equal(small, large)


def test_a_new_case_without_a_weight_is_not_given_one_silently():
    posterior = rt.all_subsets("y ~ .", HALD, case_weights="w").posterior()
    new = HALD.drop(columns="w").head(1)
    with pytest.warns(UserWarning, match="given weight 1"):
        assumed = posterior.predict(new)
    pd.testing.assert_frame_equal(assumed, posterior.predict(new, case_weights=[1]))


def test_models_with_different_weights_are_not_compared():
    plain = rt.best_model("y ~ x1", HALD)
    with pytest.raises(rt.RegselError, match="weights"):
        rt.log_bayes_factor(rt.best_model("y ~ x1", HALD, case_weights=HALD.w + 1), plain)
