"""New data are encoded with what was learnt from the cases, whatever types they come in."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.design.frame import model_frame

#: For each column, expressions of it. One formula takes at most one for each column.
EXPRESSIONS = {
    "a": [
        *["a", "log(a, 10)", "I(a - a.mean())", "I(a / np.max(a))", "scale(a)", "poly(a, 2)"],
        *["bs(a, df=4)", "cr(a, df=3)", "cc(a, df=3)", "ns(a, df=2)", "C(a > a.median())"],
        *["I((a - mean(a))^2 / sd(a))", "a.clip(upper=a.quantile(0.8))", "poly(center(a), 2)"],
        *["I(a - a[g == 'north'].mean())", "np.digitize(a, np.quantile(a, [0.3, 0.6]))"],
    ],
    "count": ["count", "sqrt(count)", "I(count^9)", "C(count // 40)", "I(count / count.size)"],
    "cyl": ["cyl", "C(cyl)", "C(cyl, contr.sum)", "C(cyl, levels=[8, 6, 4])", "C(cyl, Poly)"],
    "flag": ["flag", "C(flag)", "factor(flag)"],
    "g": ["g", "C(g, Treatment('west'))", "I(g == 'east')", "C(g, contr.helmert)"],
}
CASTS = {
    "as it is": lambda column: column,
    "object": lambda column: column.astype(object),
    "category": lambda column: column.astype("category"),
    "reversed": lambda c: c.astype(pd.CategoricalDtype(sorted(set(c), reverse=True))),
    "text": lambda column: column.map(str),
    "nullable": lambda column: column.convert_dtypes(),
    "arrow": lambda column: column.convert_dtypes(dtype_backend="pyarrow"),
    "float": lambda column: column.astype(float) if column.dtype.kind in "bi" else column,
    "small": lambda column: column.astype("int8") if column.dtype.kind in "bi" else column,
}


def sample(rng, n=80):
    return pd.DataFrame(
        {
            "a": rng.uniform(1, 9, n),
            "count": rng.integers(1, 120, n),
            "cyl": rng.choice([4, 6, 8], n),
            "flag": rng.random(n) < 0.5,
            "g": rng.choice(["north", "east", "west"], n),
            "y": rng.uniform(1, 5, n),
        },
        index=rng.permutation(n) + 100,
    )


DATA = sample(np.random.default_rng(0))


def recast(data, rng, casts):
    return pd.DataFrame({name: CASTS[rng.choice(casts)](data[name]) for name in data})


@pytest.mark.parametrize("seed", range(60))
def test_fitted_cases_get_their_fitted_values_and_leverages(seed):
    pytest.importorskip("pyarrow")
    rng = np.random.default_rng(seed)
    data = sample(rng)
    first, second, third = (rng.choice(EXPRESSIONS[c]) for c in rng.permutation([*EXPRESSIONS])[:3])
    is_narrow = {first, second} & {"a", "count", "flag", "scale(a)"}
    response = rng.choice(["y", "log(y)", "y - y.mean()", "1 / y"])
    formula = f"{response} ~ {first} {'*' if is_narrow else '+'} {second} + {third}"
    stored = recast(data, rng, ["as it is", "object", "nullable", "arrow", "float", "small"])
    if rng.random() < 0.5:
        stored = stored.assign(**recast(data[["cyl", "flag", "g"]], rng, ["category", "reversed"]))
    stored.iloc[0] = stored.iloc[1]
    stored["y"] = stored["y"].mask(stored.index == stored.index[0])
    models = rt.all_subsets(formula, stored, force=model_frame(formula, stored).terms)
    model = models.best("aic")
    fit = pickle.loads(pickle.dumps(model.fit()))
    x, y = fit.model.exog, fit.model.endog
    q = np.linalg.qr(x / abs(x).max(axis=0))[0]

    for size in (1, 4):
        rows = rng.choice(len(y), size, replace=False)
        new = recast(data.iloc[rows + 1], rng, [*CASTS])
        expected = (q @ (q.T @ y))[rows]
        assert fit.predict(new).to_numpy() == pytest.approx(expected, abs=1e-8)
        averaged = models.weights("bic").predict(new)["mean"]
        assert averaged.to_numpy() == pytest.approx(expected, abs=1e-8)
        leverages = fit.get_prediction(new).se_mean ** 2 / fit.scale
        assert leverages == pytest.approx((q[rows] ** 2).sum(axis=1), abs=1e-8)
        assert model.design.frame.encode_response(new) == pytest.approx(y[rows])


@pytest.mark.parametrize("levels", [[4, 6, 8], ["4", "6", "8"], [4.0, 6.0, 8.0]])
def test_numbers_find_the_levels_of_a_factor(levels):
    y = [30, 32, 31, 20, 22, 21, 14, 16, 15]
    data = pd.DataFrame({"y": y, "cyl": pd.Categorical(np.repeat(levels, 3))})
    fit = rt.all_subsets("y ~ cyl", data).best("bic").fit()
    assert fit.predict({"cyl": [4, 6, 8]}).tolist() == pytest.approx([31, 21, 15])
    with pytest.raises(rt.RegselError, match=r"do not know: '5'\. Its levels are '4', '6' and '8'"):
        fit.predict({"cyl": 5})


def test_levels_that_are_equal_as_numbers_stay_apart():
    frame = model_frame("y ~ C(code)", DATA.assign(code=["1", "01"] * 40))
    assert frame.encode({"code": ["01", "1"]}).tolist() == [[0], [1]]


def test_a_mean_is_that_of_the_cases():
    data = pd.DataFrame({"x": [1, 2, 4, 5, 7, 9], "y": [2.1, 3.9, 8.2, 9.8, 14.1, 17.9]})
    fit = rt.all_subsets("y ~ I(x - x.mean())", data).best("bic").fit()
    assert fit.predict({"x": 9})[0] == pytest.approx(17.95, abs=0.005)


@pytest.mark.parametrize(
    "term", ["a.rank()", "np.cumsum(a)", "a.cummax()", "a.groupby(g).transform('mean')"]
)
def test_what_depends_on_other_rows_is_fitted_but_never_predicted(term):
    frame = model_frame(f"y ~ {term}", DATA.sort_values("a"))
    assert frame.learns_from_cases
    with pytest.raises(rt.RegselError, match="depends on the other rows"):
        frame.encode(DATA)


def test_a_statistic_of_some_of_the_cases():
    frame = model_frame("y ~ I(a - a[flag].mean())", DATA)
    assert frame.encode({"a": 0, "flag": 0})[0, 0] == pytest.approx(-DATA.a[DATA.flag].mean())


def test_dates_can_be_days_or_groups():
    days = np.arange(80) % 4 * 7
    data = DATA.assign(when=pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D"))
    frame = model_frame("y ~ I((when - when.min()).dt.days) + C(when)", data)
    assert frame.encode({"when": "2024-01-15"}).tolist() == [[14, 0, 1, 0]]


def test_new_data_may_be_lists_and_single_values():
    frame = model_frame("y ~ a + count + g", DATA)
    expected = [[1, 30, 0, 1], [2, 30, 0, 1]]
    for a in ([1, 2], (1, 2), np.arange(1, 3), pd.Series([1, 2], [7, 5]), [Decimal(1), Decimal(2)]):
        assert frame.encode({"a": a, "count": 30, "g": "west"}).tolist() == expected
    assert np.isnan(frame.encode({"a": [1, None], "count": 30, "g": "west"})[1]).all()
    for new, message in [
        ({"a": [1, 2], "count": [1, 2, 3], "g": "west"}, "'a' has 2, 'count' has 3"),
        ({"a": np.ones((2, 2)), "count": 1, "g": "west"}, "'a' holds lists"),
        ({"a": 1}, "lack 'count' and 'g'"),
        ({"a": "n.d.", "count": 1, "g": "west"}, "'a' as numbers.*'n.d.' in row 0"),
    ]:
        with pytest.raises(rt.RegselError, match=message):
            frame.encode(new)


def test_a_lag_is_taken_before_any_case_is_dropped():
    data = DATA.assign(count=DATA["count"].mask(DATA.index == DATA.index[5]))
    frame = model_frame("y ~ lag(y) + log(lag(a, 2)) + count", data)
    expected = pd.concat([data.y.shift(), np.log(data.a.shift(2)), data["count"], data.y], axis=1)
    np.testing.assert_allclose(frame.matrix(), expected.dropna())
    assert frame.n_dropped == 3
    np.testing.assert_allclose(frame.encode(data.tail(3))[-1], frame.matrix()[-1, :-1])
    np.testing.assert_allclose(frame.encode(frame.cases[::-7]), frame.matrix()[::-7, :-1])
    for rows in ([9], [20, 9, 30, 31]):
        with pytest.raises(rt.RegselError, match="needs the rows before"):
            frame.encode(data.iloc[rows])


def test_a_fold_learns_from_its_own_cases_and_keeps_the_levels():
    frame = model_frame("y ~ I(a - a.mean()) + g", DATA, np.arange(1, 81))
    rows = np.flatnonzero(DATA.g != "west")
    fold = frame.relearn(rows)
    assert fold.columns == frame.columns
    np.testing.assert_allclose(fold.encode(DATA)[:, 0], DATA.a - DATA.a.iloc[rows].mean())
    np.testing.assert_array_equal(fold.encode(DATA)[:, 1:], frame.matrix()[:, 1:-1])
    np.testing.assert_array_equal(fold.case_weights, rows + 1)
    assert frame.learns_from_cases
    assert not model_frame("log(y) ~ g * I(a^2 * np.pi) + C(cyl > 4)", DATA).learns_from_cases
