"""A summary row is caught wherever it stands, and a case is not taken for one."""

import itertools

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt

CASES = pd.DataFrame(np.random.default_rng(0).normal(20, 5, (12, 3)).round(1), columns=list("aby"))
NAMED = CASES.set_axis([f"site {letter}" for letter in "abcdefghijkl"]).rename_axis("site")


@pytest.fixture
def read(tmp_path):
    def read(table, **options):
        table.to_csv(tmp_path / "mine.csv", index=table.index.name is not None)
        return rt.read_table(tmp_path / "mine.csv", **options)

    return read


def with_row(table, place, label, values):
    row = values.round(2).to_frame(label).T.rename_axis(table.index.name)
    return pd.concat([table[:place], row, table[place:]])


@pytest.mark.parametrize("place", [0, 6, 12])
@pytest.mark.parametrize(
    ("label", "statistic"),
    {
        "Total": "sum",
        "All sites, total": "sum",
        "Mean:": "mean",
        "Min": "min",
        "MAX": "max",
        "SD": "std",
        "Std. Dev.": "std",
        "n": "count",
    }.items(),
)
def test_a_labelled_summary(read, place, label, statistic):
    with pytest.raises(rt.RegselError, match=rf"labelled '{label}'.*skip_rows=\[{place + 2}\]"):
        read(with_row(NAMED, place, label, NAMED.agg(statistic)))


@pytest.mark.parametrize(("label", "statistic"), [("Subtotal", "sum"), ("Average", "mean")])
def test_each_groups_summary_is_named_at_once(read, label, statistic):
    groups = [with_row(part, 6, label, part.agg(statistic)) for part in (NAMED[:6], NAMED[6:])]
    with pytest.raises(rt.RegselError, match=r"skip_rows=\[8, 15\]"):
        read(pd.concat(groups))


@pytest.mark.parametrize(("place", "n_summed"), [(0, 12), (6, 6), (12, 12)])
def test_an_unlabelled_total(read, place, n_summed):
    with pytest.raises(rt.RegselError, match=f"Row {place + 2} is the sum"):
        read(with_row(CASES, place, 99, CASES[:n_summed].sum()))


@pytest.mark.parametrize("name", ["SD", "Max", "Average", "Total Corn Flakes"])
def test_a_name_is_no_summary(read, name):
    assert len(read(NAMED.rename(index={"site e": name}))) == 12


def test_an_outlier_does_not_make_every_row_look_like_a_mean(read):
    table = NAMED.rename(index={"site e": "N.A. opossum"})
    table.iloc[0] = 100_000
    assert len(read(table)) == 12


@pytest.mark.parametrize("n_centres", [1, 2, 4])
@pytest.mark.parametrize("n_factors", [2, 3])
@pytest.mark.parametrize("centre", [0, 150])
def test_the_centre_points_of_an_experiment_are_cases(read, n_factors, n_centres, centre):
    runs = [*itertools.product([-1, 1], repeat=n_factors), *[[0] * n_factors] * n_centres]
    table = (pd.DataFrame(runs) + centre).add_prefix("x").assign(y=CASES.y)
    assert len(read(table)) == len(runs)


@pytest.mark.parametrize(
    ("values", "code"),
    [([3, 5200, 70], -99), ([-4.5, 2, 8], -999), ([1, 5, 3], 99), ([3.5, 20, 7], 999.9)],
)
def test_a_code_for_a_missing_value_is_queried(read, values, code):
    with pytest.raises(rt.RegselError, match=rf"'x' has {code} in row 5.*missing=\[{code}\]"):
        read(pd.DataFrame({"x": [*values, code], "y": [1, 2, 4, 3]}))


@pytest.mark.parametrize("values", [[199, 499, 999], [60, 85, 99], [-99, -20, 40]])
def test_nines_among_their_like_are_measurements(read, values):
    assert read(pd.DataFrame({"x": values, "y": [1, 2, 4]})).x.tolist() == values
