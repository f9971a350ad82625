"""Ridge against its closed form, and the lasso against the conditions for a minimum."""

import subprocess
import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from tests.samples import correlated


def standardised(data):
    x = data.drop(columns="y")
    return ((x - x.mean()) / x.std(ddof=0)).to_numpy(), x.std(ddof=0).to_numpy()


def balanced():
    """A factorial design in which several effects are exactly equal."""
    x = np.array(list(product([-1.0, 1], repeat=4)))
    return pd.DataFrame(x, columns=list("abcd")).assign(y=x @ [1, 1, -1, 0] + x.prod(axis=1))


def powers():
    t = np.linspace(1, 2, 40)
    noise = np.random.default_rng(0).normal(0, 0.1, 40)
    return pd.DataFrame({f"t{j}": t**j for j in range(1, 8)}).assign(y=np.sin(5 * t) + noise)


SETS = {
    "plain": correlated(50, 8),
    "wide": correlated(15, 40),
    "collinear": correlated(30, 20, rho=0.999),
    "binary and wide": (correlated(12, 20, seed=3) > 0) * 1.0
    + np.eye(21)[-1] * np.arange(12)[:, None],
    "ties": balanced(),
    "powers": powers(),
    "one column": correlated(10, 1),
}


@pytest.mark.parametrize("name", SETS)
def test_every_point_of_the_lassos_path_is_a_minimum(name):
    data = SETS[name]
    (z, _), path = standardised(data), rt.lasso("y ~ .", data, 0.1).path
    assert (path.iloc[0, 1:] == 0).all() and (path.iloc[1, 1:] != 0).any()
    for penalty, (intercept, *slopes) in path.iterrows():
        residuals = (data.y - intercept - data.drop(columns="y") @ slopes).to_numpy()
        pulls, inside = z.T @ residuals / len(z), np.array(slopes) != 0
        np.testing.assert_allclose(pulls[inside], penalty * np.sign(slopes)[inside], atol=1e-7)
        assert abs(pulls).max() < penalty + 1e-7 and abs(residuals.mean()) < 1e-8


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("forced", [0, 1])
def test_ridge_is_its_closed_form(name, forced):
    data = SETS[name]
    (z, sd), n = standardised(data), len(data)
    fit = rt.ridge("y ~ .", data, 0.3, force=data.columns[:forced])
    solve = np.linalg.solve(z.T @ z + n * 0.3 * np.diag(np.arange(len(sd)) >= forced), z.T)
    np.testing.assert_allclose(fit.coefficients[1:], solve @ data.y / sd, atol=1e-11)
    assert fit.df == pytest.approx(np.trace(z @ solve))
    np.testing.assert_allclose(fit.predict(data)["mean"], data.y.mean() + z @ solve @ data.y)
    assert fit.rss == pytest.approx(np.sum(fit.residuals**2))


@pytest.mark.parametrize("method", [rt.ridge, rt.lasso])
def test_no_penalty_is_least_squares_and_a_huge_one_leaves_the_mean(method):
    data = rt.load_dataset("hald")
    full = rt.all_subsets("y ~ .", data).best("r2").fit().params
    fit = method("y ~ .", data, 0)
    np.testing.assert_allclose(fit.coefficients, full, rtol=1e-7)
    np.testing.assert_allclose(fit.at(1e300).predict(data)["mean"], data.y.mean())


@pytest.mark.parametrize("method", [rt.ridge, rt.lasso])
def test_a_whole_weight_is_so_many_copies(method):
    data, counts = correlated(20, 4), np.resize([1, 3, 0, 2], 20)
    weighted = method("y ~ .", data, 0.2, case_weights=counts)
    copied = method("y ~ .", data.loc[data.index.repeat(counts)], 0.2)
    np.testing.assert_allclose(weighted.coefficients, copied.coefficients)


def test_the_default_penalty_is_the_tuned_one():
    data = correlated(40, 6)
    fit = rt.lasso("y ~ .", data)
    assert fit.penalty == rt.tune("y ~ .", data, "lasso").best.penalty
    np.testing.assert_allclose(fit.coefficients, fit.at(fit.penalty).coefficients)
    assert "cross-validation (10 folds)" in repr(fit)


def test_predictions_need_only_the_columns_that_are_kept():
    fit = rt.lasso("y ~ .", rt.load_dataset("hald"), 11.8)
    new = fit.predict(pd.DataFrame({"x4": [10, None]}, ["a", "b"]))["mean"]
    assert new["a"] == pytest.approx(fit.coefficients @ [1, 0, 0, 0, 10]) and np.isnan(new["b"])
    assert fit.at(100).predict(pd.DataFrame({"x4": [10]}))["mean"][0] == pytest.approx(95.423077)


def test_the_report_says_how_factors_and_forced_terms_are_treated():
    data = correlated(30, 2).assign(g=list("abc" * 10))
    data.loc[0, "x2"] = None
    text = repr(rt.lasso("y ~ .", data, 0.1, force="x1"))
    assert all(words in text for words in ["1 dropped", "Not penalised: 'x1'", "column of 'g'"])


@pytest.mark.parametrize(
    ("method", "shape", "arguments", "message"),
    [
        (rt.lasso, (20, 3), {"penalty": -1}, "0 or more"),
        (rt.lasso, (20, 3), {"penalty": "big"}, "finite number"),
        (rt.ridge, (20, 3), {"penalty": np.nan}, "finite number"),
        (rt.ridge, (10, 12), {"penalty": 0}, "above 0"),
        (rt.ridge, (20, 3), {"penalty": 1, "max_size": 2}, "keeps every column"),
        (rt.lasso, (20, 3), {"penalty": 0.01, "max_size": 2}, "max_size=3"),
        (rt.lasso, (4, 6), {"penalty": 1, "force": "x1 + x2 + x3"}, "Force fewer"),
    ],
)
def test_what_cannot_be_done_is_explained(method, shape, arguments, message):
    with pytest.raises(rt.RegselError, match=message):
        method("y ~ .", correlated(*shape), **arguments)


def test_scikit_learn_is_imported_only_on_use():
    code = """
import sys, regsel_teach as rt
rt.lasso, rt.simulate.cross_validate, rt.tune("y ~ .", rt.load_dataset("hald"))
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
