"""Which rows and columns are used, from tables of every kind."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.design.frame import model_frame
from tests.samples import correlated

DATA = correlated(30, 2).assign(g=list("abc") * 10)
GAPS = DATA.assign(
    x1=DATA.x1.mask(DATA.index == 1),
    g=DATA.g.mask(DATA.index == 2),
    wet=[True, False, False, None, True] * 6,
    count=[3, 1, 4, 1, 5, 9, 2, 6, 5, None] * 3,
)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (7.5, "constant"),
        ("", "constant"),
        (pd.Timestamp("2024-01-01"), "constant"),
        (pd.Categorical(["a"] * 30, ["a", "b"]), "constant"),
        (np.nan, "empty"),
        (None, "empty"),
        (["checked", None, None] * 10, "constant where it is not empty"),
    ],
)
def test_the_dot_leaves_out_what_cannot_explain_anything(values, reason):
    data = DATA.assign(Remarks=values)
    frame = model_frame("y ~ .^2", data)
    np.testing.assert_array_equal(frame.matrix(), model_frame("y ~ .^2", DATA).matrix())
    assert frame.describe() == f"30 cases. Left out as {reason}: 'Remarks'."
    with pytest.raises(rt.RegselError, match="'Remarks'"):
        rt.all_subsets("y ~ . + Remarks", data)
    with pytest.raises(rt.RegselError, match=r"no predictors.*'Remarks'"):
        model_frame("y ~ .", data[["y", "Remarks"]])


def test_a_column_may_vary_only_in_dropped_cases():
    data = DATA.assign(y=DATA.y.drop(0), z=[5, None, *[1] * 28])
    expected = "29 cases; 1 dropped for missing values. Left out as constant in the complete cases"
    assert model_frame("y ~ .", data).describe() == f"{expected}: 'z'."


def test_a_few_remarks_do_not_throw_away_the_other_cases():
    data = DATA.assign(Remarks=["late", "wet", None, None, None] * 6)
    with pytest.raises(rt.RegselError, match="empty in 18 of 30") as caught:
        model_frame("y ~ .", data)
    assert [remedy.option for remedy in caught.value.remedies] == ["exclude", "keep"]
    assert len(model_frame("y ~ . - Remarks", data).cases) == 30
    assert len(model_frame("y ~ . + Remarks", data).cases) == 12


@pytest.mark.parametrize("kind", ["nullable", "object", "arrow", "table", "polars", "lazy", "dict"])
def test_every_kind_of_table_gives_the_same_design(kind):
    pyarrow, polars = pytest.importorskip("pyarrow"), pytest.importorskip("polars")
    table = {
        "nullable": GAPS.convert_dtypes(),
        "object": GAPS.astype(object),
        "arrow": GAPS.convert_dtypes(dtype_backend="pyarrow"),
        "table": pyarrow.table(GAPS.astype({"g": "category"})),
        "polars": polars.from_pandas(GAPS),
        "lazy": polars.from_pandas(GAPS).cast({"g": polars.Categorical}).lazy(),
        "dict": GAPS.to_dict("list"),
    }[kind]
    expected, frame = model_frame("y ~ .", GAPS), model_frame("y ~ .", table)
    assert frame.columns == ("x1", "x2", "g[T.b]", "g[T.c]", "wet", "count")
    np.testing.assert_array_equal(frame.matrix(), expected.matrix())
    np.testing.assert_array_equal(frame.encode(table), expected.encode(GAPS))


def test_a_polars_enum_keeps_its_order():
    polars = pytest.importorskip("polars")
    table = polars.DataFrame(DATA.to_dict("list")).cast({"g": polars.Enum(["c", "b", "a"])})
    assert model_frame("y ~ g", table).columns == ("g[T.b]", "g[T.a]")


@pytest.mark.parametrize("term", ["z", "I(z)", "I(z * 2)", "log(z)", "poly(z, 2)", "C(z > 1)"])
def test_a_stray_cell_is_found_inside_any_function(term):
    data = DATA.assign(z=["1.5", "2.5", "n.d.", "3.5", "4.5"] * 6)
    with pytest.raises(rt.RegselError, match=r"'z'.*'n\.d\.' in row 2"):
        model_frame(f"y ~ {term}", data)


@pytest.mark.parametrize("n_cases", [30, 3000])
def test_an_infinite_value_is_found_in_the_cases_and_in_new_data(n_cases):
    data = correlated(n_cases, 2)
    spoilt = data.assign(x2=data.x2.mask(data.index == 4, np.inf))
    with pytest.raises(rt.RegselError, match="'x2' is infinite in row 4"):
        model_frame("y ~ .", spoilt)
    with pytest.raises(rt.RegselError, match="'x2' is infinite in row 4"):
        model_frame("y ~ .", data).encode(spoilt)


def test_case_weights_choose_the_cases():
    data = DATA.assign(w=[0, np.nan, *range(2, 30)], x1=DATA.x1.drop(2))
    for weights in ["w", data.w, data.w.astype("Float64").rename(None), data.w.tolist()]:
        frame = model_frame("y ~ x1", data, weights)
        assert frame.case_weights.tolist() == frame.cases.index.tolist() == list(range(3, 30))
        assert frame.describe() == (
            "27 weighted cases; 2 dropped for missing values. 1 of weight 0 left out."
        )
    for weights in ["w", data.w]:
        assert model_frame("y ~ .", data, weights).terms == ("x1", "x2", "g")


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1, 1] * 10, "negative or infinite in row 1, 4"),
        ([np.inf] + [1] * 29, "negative or infinite in row 0"),
        ("g", "must be numbers"),
        ("x11", "Did you mean 'x1'"),
        ([1, 2], "each of the 30 rows"),
        (pd.Series(range(30), range(29, -1, -1)), "another order"),
        ([0] * 30, "Only 0 of the 30 rows are complete and of positive weight"),
    ],
)
def test_bad_case_weights_are_explained(weights, message):
    with pytest.raises(rt.RegselError, match=message):
        model_frame("y ~ x1", DATA, weights)


def test_an_ordinary_formula_imports_no_formula_library():
    program = """
import sys
from regsel_teach.design.frame import model_frame
model_frame("log(y) ~ g * scale(x)", {"y": [1, 2, 4, 3], "x": [2, 1, 5, 7], "g": list("abab")})
assert not {"formulaic", "patsy", "statsmodels"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
