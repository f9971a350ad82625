"""Values from glmnet and leaps. tests/reference/make_prediction.R makes them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt

VALUES = pd.read_csv(Path(__file__).parents[1] / "reference" / "prediction.csv")
ROW = np.arange(1, 121)
PLAIN = rt.load_dataset("diabetes")[:120]
DATA = PLAIN.assign(group=np.array(list("abc"))[ROW // 7 % 3])
FOLDS, WEIGHTS, PENALTIES = ROW**2 % 11, 1 + ROW % 4, [20, 8, 3, 1, 0.3, 0.05]


def from_r(case):
    return VALUES.value[VALUES.case == case].to_numpy()


@pytest.mark.parametrize(
    ("case", "data", "options"),
    [
        ("lasso", DATA, {}),
        ("lasso weighted", DATA, {"case_weights": WEIGHTS}),
        ("lasso forced", DATA, {"force": "age + s1"}),
        ("ridge", DATA, {}),
    ],
)
def test_coefficients_are_glmnets(case, data, options):
    method = getattr(rt, case.split()[0])
    ours = np.ravel([method("y ~ .", data, p, **options).coefficients for p in PENALTIES])
    np.testing.assert_allclose(ours, from_r(case), rtol=1e-6)  # so its zeros are exactly ours


def test_the_lasso_with_more_columns_than_cases():
    data = PLAIN[7:17].assign(b=1.0 * (DATA.group == "b"), c=(DATA.group == "c") * 1.0)
    ours = np.array([rt.lasso("y ~ . - c", data, p).coefficients for p in PENALTIES[:4]])
    theirs = from_r("lasso wide").reshape(4, -1)
    # In these rows b + c = 1, so only the difference of their slopes is determined.
    np.testing.assert_allclose(ours[:, 1:-1], theirs[:, 1:-2], rtol=1e-6)
    np.testing.assert_allclose(ours[:, -1], theirs[:, -2] - theirs[:, -1], rtol=1e-6, atol=1e-9)


def test_the_path_has_glmnets_penalties():
    np.testing.assert_allclose(rt.lasso("y ~ .", DATA, 1).path.index[:30], from_r("penalties"))


@pytest.mark.parametrize(("case", "weights"), [("cv lasso", None), ("cv lasso weighted", WEIGHTS)])
def test_the_tuned_lasso_is_cv_glmnets(case, weights):
    tuned = rt.tune("y ~ .", DATA, "lasso", folds=FOLDS, penalties=PENALTIES, case_weights=weights)
    ours = [*tuned.table.mse, *tuned.table.se, tuned.best.penalty, tuned.one_se.penalty]
    np.testing.assert_allclose(ours, from_r(case), rtol=1e-6)


@pytest.mark.parametrize(
    ("method", "case", "weights"),
    [
        ("subsets", "exhaustive", None),
        ("subsets", "exhaustive weighted", WEIGHTS),
        ("forward", "forward", None),
        ("backward", "backward", None),
    ],
)
def test_tuned_sizes_are_those_of_a_loop_over_leaps(method, case, weights):
    tuned = rt.tune("y ~ .", PLAIN, method, folds=FOLDS, case_weights=weights)
    np.testing.assert_allclose(tuned.table.mse[1:], from_r(case), rtol=1e-9)
    assert tuned.best.size == 1 + from_r(case).argmin()


def test_test_errors_are_those_of_leaps_and_lm():
    table = rt.all_subsets("y ~ .", PLAIN[:80]).test_error(PLAIN[80:])
    assert list(table) == ["terms", "size", "mse", "se"]
    np.testing.assert_allclose([*table.mse[1:], *table.se[1:]], from_r("test error"), rtol=1e-9)
