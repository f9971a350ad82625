from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.design.design import build_design
from tests.samples import correlated, direct_rss

DATA = correlated(30, 3).assign(g=list("abc") * 10)


def exact_rss(x, y):
    """Gaussian elimination on the cross products, in rational arithmetic."""
    table = np.vectorize(Fraction, [object])(np.column_stack([np.ones(len(y)), x, y]))
    gram = table.T @ table
    while len(gram) > 1:
        gram = gram[1:, 1:] - np.outer(gram[1:, 0], gram[0, 1:]) / gram[0, 0]
    return float(gram[0, 0])


def test_raw_powers_of_a_year_are_accurate():
    data = DATA.assign(year=np.arange(1990, 2020))
    full = rt.all_subsets("y ~ year + I(year**2) + I(year**3) + x1", data).best("r2")
    expected = exact_rss(full.design.x, data.y)
    assert full.rss == pytest.approx(expected, rel=1e-9)
    assert full.fit().ssr == pytest.approx(expected, rel=1e-7)
    assert full.fit().df_resid == 25


def test_tall_data_are_decomposed_in_blocks():
    data = correlated(5000, 4)
    model = rt.all_subsets("y ~ .", data).model(["x1", "x4"])
    assert model.rss == pytest.approx(direct_rss(data[["x1", "x4"]], data.y), rel=1e-12)


@pytest.mark.parametrize("offset", [0, 1e6])
def test_a_sum_is_found_through_its_rounding_error(offset):
    data = DATA.assign(x1=DATA.x1 + offset, total=lambda d: d.x1 + d.x3)
    with pytest.raises(rt.RegselError, match=r"'total' is an exact .* of 'x1' and 'x3' \("):
        build_design("y ~ .", data)


def test_dependence_in_a_wide_design_is_found_when_a_model_has_it():
    data = correlated(10, 12).assign(x5=lambda d: d.x1 + d.x2)
    assert len(rt.all_subsets("y ~ .", data, max_size=2)) == 79
    with pytest.raises(rt.RegselError, match="'x5' is an exact linear function of 'x1' and 'x2'"):
        rt.all_subsets("y ~ .", data, max_size=3)


def test_new_data_are_encoded_as_the_cases_were():
    design = build_design("y ~ poly(x1, 2) + center(x2)*C(g, contr.sum) + bs(x3, df=4)", DATA)
    np.testing.assert_allclose(design.frame.encode(DATA.iloc[[4, 1]]), design.x[[4, 1]], atol=1e-14)
    np.testing.assert_allclose(design.frame.encode(DATA.iloc[7]), design.x[[7]], atol=1e-14)
    assert design.space.widths.tolist() == [2, 1, 2, 4, 2]
    with pytest.raises(rt.RegselError, match=r"level of .* 'a', 'b' and 'c'"):
        design.frame.encode(DATA.assign(g="z"))


def test_a_level_that_is_only_in_dropped_cases_costs_nothing():
    data = DATA.assign(g=pd.Categorical(DATA.g), x1=DATA.x1.where(DATA.g != "a"))
    design = build_design("y ~ x1 + g", data)
    assert (design.columns, design.frame.n_dropped) == (("x1", "g[T.c]"), 10)


def test_editing_the_table_afterwards_changes_no_result():
    data = DATA.copy()
    model = rt.all_subsets("y ~ .", data).best("aic")
    data.loc[:, ["y", "x1"]] = 0.0
    assert model.fit().ssr == pytest.approx(model.rss)


def test_a_row_number_is_known_even_when_cases_are_dropped():
    data = DATA.assign(run=np.arange(1, 31), x1=DATA.x1.mask(DATA.index == 7))
    with pytest.raises(rt.RegselError, match="'run' looks like a row number"):
        build_design("y ~ .", data)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("run", np.delete(np.arange(1, 33), [4, 20])),
        ("Patient ID", np.arange(30) // 2 * 7),
        ("Date", 45_000 + 7 * np.arange(30)),
    ],
)
def test_numbers_that_are_labels_enter_only_when_named(name, values):
    data = DATA.assign(**{name: values})
    with pytest.raises(rt.RegselError, match=f"'{name}' looks like"):
        build_design("y ~ .", data)
    assert name in build_design(f"y ~ . + `{name}`", data).terms


def test_levels_that_differ_only_in_case_are_queried():
    data = DATA.assign(g=["Aa", "aa", "bb"] * 10)
    with pytest.raises(rt.RegselError, match=r"'Aa' and 'aa'.*C\(g\)"):
        build_design("y ~ .", data)
    assert build_design("y ~ C(g)", data).n_predictors == 2


def test_true_and_false_with_gaps_are_an_indicator():
    design = build_design("y ~ x1 + wet", DATA.assign(wet=[True, None, False] * 10))
    assert design.x[:, 1].tolist() == [1, 0] * 10


def test_ranges_are_levels_and_not_dates():
    assert "age" in build_design("y ~ .", DATA.assign(age=["18 to 24", "25 to 34"] * 15)).terms
    with pytest.raises(rt.RegselError, match="'when' holds dates"):
        build_design("y ~ .", DATA.assign(when=["3 March 2024", "4/3/2024"] * 15))
