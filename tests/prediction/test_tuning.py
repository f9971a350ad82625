"""`tune` and `test_error`, against plain loops over the public calls."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.design.design import build_design
from regsel_teach.prediction import sizes
from regsel_teach.scores import fitting
from regsel_teach.search import steps
from tests.samples import correlated

METHODS = ["subsets", "forward", "backward", "lasso", "ridge"]


def by_loop(formula, data, labels, **options):
    """The mean squared error of the best model of each size, from separate searches."""
    totals = 0
    for label in np.unique(labels):
        models = rt.all_subsets(formula, data[labels != label], **options)
        test = data[labels == label]
        fits = [models.model(terms).fit() for terms in models.best_by_size("aic").terms]
        totals += np.array([((test.y - fit.predict(test)) ** 2).sum() for fit in fits])
    return totals / len(data)


@pytest.mark.parametrize(
    ("formula", "shape", "options"),
    [
        ("y ~ . - g", (40, 16), {}),
        ("y ~ . - g", (18, 25), {"max_size": 2}),
        ("y ~ x1*x2 + g + x3", (45, 3), {"force": "x3"}),
        ("y ~ bs(x1, df=4) + I(x2 > x2.median()) + x3", (45, 3), {}),
    ],
)
def test_the_search_and_the_transformations_are_repeated_in_each_fold(formula, shape, options):
    data = correlated(*shape, n_true=2).assign(g=np.resize(list("aabbc"), shape[0]))
    labels = np.arange(len(data)) % 3
    tuned = rt.tune(formula, data, folds=labels, **options)
    np.testing.assert_allclose(tuned.table.mse, by_loop(formula, data, labels, **options))
    models = rt.all_subsets(formula, data, **options)
    assert tuned.best == models.best("aic", size=tuned.table.mse.idxmin())
    assert tuned.best.rss == pytest.approx(models.model(tuned.best.terms).rss)


@pytest.mark.parametrize("seed", range(6))
def test_folds_searched_together_agree_with_folds_searched_alone(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    k, rho = int(rng.integers(3, 18)), rng.choice([0, 0.6, 0.999])
    data = correlated(50, k, seed, n_true=int(rng.integers(k)), rho=rho)
    options = {"force": ["x2"] * (seed % 2), "max_size": [None, 3, None][seed % 3], "folds": 18}
    at_once = rt.tune("y ~ .", data, **options).table
    monkeypatch.setattr(sizes, "MOST_OPEN_MODELS", 0)
    monkeypatch.setattr(fitting, "_FEW_NESTED_MODELS", 0)
    pd.testing.assert_frame_equal(at_once, rt.tune("y ~ .", data, **options).table, rtol=1e-8)


def test_a_search_that_is_cut_short_still_proves_the_small_sizes():
    data = rt.load_dataset("diabetes")
    by_size = sizes.best_by_size(build_design("y ~ .^2", data), most_work=4_000_000)
    exact = rt.best_subsets("y ~ .^2", data, max_size=4)
    assert by_size.unproven.min() > 4
    assert list(map(build_design("y ~ .^2", data).space.names, by_size.included[:5])) == [
        *exact.terms
    ]


def test_the_one_standard_error_rule():
    tuned = rt.tune("y ~ .", rt.load_dataset("diabetes"))
    mse, se, best = tuned.table.mse, tuned.table.se, tuned.best.size
    assert tuned.one_se.size == mse.index[mse <= mse[best] + se[best]].min() < best


@pytest.mark.parametrize("method", ["forward", "backward"])
def test_sweeps_and_decompositions_take_the_same_steps(method, monkeypatch):
    problem = "y ~ x1*x2 + x3 + x4 + x5 + x6", correlated(40, 6, n_true=3), method
    swept = rt.tune(*problem, force="x5", max_size=5).table
    monkeypatch.setattr(steps, "MOST_INFLATION", 0)
    pd.testing.assert_frame_equal(swept, rt.tune(*problem, force="x5", max_size=5).table)
    assert swept.index.tolist() == [1, 2, 3, 4, 5]
    assert all(set(small) < set(large) for small, large in pairwise(swept.terms))


@pytest.mark.parametrize("method", METHODS)
def test_held_out_responses_never_reach_their_own_predictions(method):
    """Fold 0 alone has the level a, and the column z is constant without it."""
    data, labels = correlated(60, 3), np.arange(60) % 3
    data["g"] = np.where(np.isin(np.arange(60), [0, 3]), "a", np.resize(list("bc"), 60))
    data["z"] = np.where(np.arange(60) == 6, 1.0, 0)
    far = data.assign(y=data.y + 1000 * np.isin(np.arange(60), [0, 3, 6]))
    extra = {"penalties": [0.1]} if method in ("lasso", "ridge") else {}
    tuned = rt.tune("y ~ .", far, method, folds=labels, **extra)
    if extra:  # A penalty gives a lost column the slope 0, so those cases are missed by far.
        assert tuned.table.mse.iloc[0] > 3 * 990**2 / 60 and not tuned.notes
    else:
        assert "3 of the 60 predictions" in repr(tuned)
        assert np.isfinite(tuned.table.mse).all()


def test_a_rare_level_is_left_out_and_the_other_cases_are_predicted_as_usual():
    data, labels = correlated(30, 1).assign(g=[*"ab" * 14, "a", "c"]), np.arange(30) % 3
    x = np.c_[np.ones(30), data.x1, data.g == "b", data.g == "c"]
    errors = np.empty(30)
    for test in (labels == label for label in range(3)):
        errors[test] = data.y[test] - x[test] @ np.linalg.lstsq(x[~test], data.y[~test])[0]
    assert rt.tune("y ~ .", data, folds=labels).table.mse[3] == pytest.approx(
        np.mean(errors[:-1] ** 2)
    )


def test_labels_in_every_form_give_the_same_folds():
    data = correlated(40, 3).assign(school=np.resize(list("pqrst"), 40))
    data.loc[4, ["x1", "school"]] = None
    whole = data.dropna()
    expected = rt.tune("y ~ x1 + x2 + x3", whole, folds=whole.school.tolist()).table
    for table, folds in [
        (data, "school"),
        (data, data.school),
        (data.drop(columns="school"), data.school[::-1]),
        (data.set_axis([0, 1] * 20), "school"),
        (data.drop(columns="school"), pd.Categorical(data.school)),
    ]:
        tuned = rt.tune("y ~ .", table, folds=folds)
        np.testing.assert_allclose(tuned.table[["mse", "se"]], expected[["mse", "se"]])
        assert "1 dropped" in repr(tuned) and tuned.table.attrs["n_dropped"] == 1


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_gives_the_same_folds_in_any_units(method):
    data = correlated(30, 4)
    tuned = rt.tune("y ~ .", data, method, seed=4)
    moved = rt.tune("y ~ .", data * [1e-6, 1, 1e6, 1, 1e100] + [0, 1990, 0, 0, 0], method, seed=4)
    np.testing.assert_allclose(moved.table[["mse", "se"]], tuned.table[["mse", "se"]] * 1e200)
    assert tuned.fold_of_case.equals(rt.tune("y ~ .", data, seed=4).fold_of_case)
    again = rt.tune("y ~ .", data, method, folds=tuned.fold_of_case)
    np.testing.assert_allclose(again.table.mse, tuned.table.mse)


@pytest.mark.parametrize("method", METHODS)
def test_more_predictors_than_cases(method, monkeypatch):
    monkeypatch.setattr(sizes, "MOST_SEARCH_WORK", 10**5)
    data = correlated(36, 40, n_true=0).assign(y=lambda d: d.y + 3 * d.x7 - 3 * d.x20)
    tuned = rt.tune("y ~ .", data, method, folds=4)
    assert {"x7", "x20"} <= set(tuned.one_se.terms)
    assert ("at most 13 columns" in repr(tuned)) == (method not in ("lasso", "ridge"))
    assert ("too many subsets to prove" in repr(tuned)) == (method == "subsets")


@pytest.mark.parametrize("method", METHODS[:4])
def test_a_cap_that_binds_is_reported(method):
    data = correlated(80, 8, n_true=4)
    tuned = rt.tune("y ~ .", data, method, max_size=2)
    assert tuned.best.size == 2 and "max_size=2" in tuned.best.cap_note
    assert tuned.cap_note in repr(tuned) and tuned.cap_note in repr(rt.show(tuned.table))
    assert not rt.tune("y ~ .", data, method).cap_note


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "laso"}, "Did you mean 'lasso'"),
        ({"folds": 1}, "2 or more"),
        ({"folds": 2.5}, "whole number"),
        ({"folds": 21}, "cannot fill"),
        ({"folds": [1, 2]}, "each of the 20 rows"),
        ({"folds": "schol"}, "no column 'schol'"),
        ({"folds": [1] * 20}, "two or more labels"),
        ({"folds": [None, *[1, 2] * 9, 1]}, "missing in row 0"),
        ({"folds": [1] * 19 + [2]}, "would be fitted to 1"),
        ({"seed": -1}, "seed"),
        ({"penalties": [1]}, "has sizes"),
        ({"method": "lasso", "penalties": []}, "1 to 1,000"),
        ({"method": "lasso", "penalties": 0.1}, "a list"),
        ({"method": "lasso", "penalties": [-1]}, "0 or more"),
        ({"method": "lasso", "penalties": [0], "max_size": 1}, "more than max_size"),
        ({"method": "ridge", "max_size": 1}, "keeps every column"),
        ({"weights": 1}, "case_weights"),
    ],
)
def test_what_cannot_be_done_is_explained(arguments, message):
    with pytest.raises(rt.RegselError, match=message):
        rt.tune("y ~ .", correlated(20, 3), **arguments)


def test_a_factor_that_names_the_folds_cannot_be_a_predictor():
    data = correlated(20, 1).assign(g=list("abcd" * 5))
    with pytest.raises(rt.RegselError, match="names the folds"):
        rt.tune("y ~ x1 + g", data, folds="g")


def test_too_much_work_is_refused():
    with pytest.raises(rt.RegselError, match="at most 10,000 folds"):
        rt.tune("y ~ .", correlated(10_001, 1), folds=10_001)


def test_test_error_uses_the_training_transformations_and_the_test_weights():
    data = correlated(50, 2).assign(w=np.resize([1.0, 3], 50), y=lambda d: np.exp(d.y))
    training, test = data[:30], data[30:].copy()
    test.loc[31, "x2"] = None
    models = rt.all_subsets("log(y) ~ bs(x1, df=3) + x2", training, case_weights="w")
    table, whole = models.test_error(test), test.dropna()
    for terms, mse in zip(table.terms, table.mse, strict=True):
        errors = np.log(whole.y) - models.model(terms).fit().predict(whole)
        assert mse == pytest.approx(np.average(errors**2, weights=whole.w))
    assert "19 of 20 rows" in repr(rt.show(table))
    assert "count alike" in repr(rt.show(models.test_error(test.drop(columns="w"))))
    for wrong, message in (test.drop(columns="y"), "'y'"), (test.loc[[31]], "no complete case"):
        with pytest.raises(rt.RegselError, match=message):
            models.test_error(wrong)


def test_the_cap_that_folds_impose_comes_with_the_largest_that_would_work():
    data = correlated(14, 12, n_true=8)
    assert "at most 6 columns. For more, set max_size, to 10 or less" in repr(
        rt.tune("y ~ .", data)
    )
    assert rt.tune("y ~ .", data, max_size=10).table.index.max() == 10


def test_predictions_and_test_errors_say_which_rows_were_left_out():
    data = correlated(30, 3).assign(w=[0] + [1] * 29)
    errors = rt.all_subsets("y ~ .", data, case_weights="w").test_error(data)
    assert "29 of 30 rows: the rest are incomplete or have weight 0" in repr(rt.show(errors))
    data.loc[5, "x1"] = np.nan
    assert rt.lasso("y ~ . - w", data, 0.1).predict(data).attrs["n_dropped"] == 1
