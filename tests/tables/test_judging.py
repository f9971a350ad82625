"""Only labels become a factor."""

import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.tables.judging import check_text

NO_LABELS = [
    (["1.5", "2.5", "2..5", None, "4"], r"'2\.\.5' in row 2"),
    ([1.5, 2.5, "about 3", 4.0], "'about 3' in row 2"),
    ([*map(str, range(13)), *["n.d."] * 20], r"'n\.d\.' in row 15 and 17 more"),
    (["1.5", "n.d.", "n.d.", "n.d."], r"'n\.d\.' in row 1"),
    (["12", "15", "n.d.", "bdl"], r"'n\.d\.' in row 2"),
    (["3", "<1", "<1", ">50"], "'<1' in row 1"),
    (["1.5", "2.5", "3.5"], "stored as text"),
    (["4", "6", "8", "4"], "stored as text"),
    (["CHF 12.50", "CHF 8.00", "CHF 8.00"], "stored as text"),
    (["950", "1.200", "1.450"], "decimals or thousands"),
    (["1 kg", "2 kg", "3 kg"], "unit"),
    (["70m2", "82m2", "90m2"], "unit"),
    (["1.5 kg", "500 g", "2.25 kg"], "unit"),
    (["pH 7.4", "pH 6.8", "pH 5.0"], "unit"),
    (["03/01/2024", "04/01/2024", "03/01/2024"], "dates"),
    (["3 Jan 2024", "4 Jan 2024", "unknown"], "dates"),
    (["12:30", "9:05", "12:30"], "times"),
    *(
        (["Thun", "Bern", "Thun", slip], "levels 'Thun' and")
        for slip in ["thun", "Thun.", "Thun ", "Ｔｈｕｎ", "Thün", "Th\u200bun", "Thun?"]
    ),
]


@pytest.mark.parametrize("kind", [object, "string", "string[pyarrow]"])
@pytest.mark.parametrize(("cells", "message"), NO_LABELS)
def test_a_false_factor_is_refused_unless_it_is_declared(cells, message, kind):
    if "arrow" in str(kind):
        pytest.importorskip("pyarrow")
    column = pd.Series(cells, dtype=kind)
    with pytest.raises(rt.RegselError, match=f"olumn 'dose'.*{message}.* Or so.$"):
        check_text("dose", column, advice=[" Or so."])
    check_text("dose", column, declared=True)
    check_text("dose", column.astype("category"))


@pytest.mark.parametrize("error", ["#NULL!", "#DIV/0!", "#NAME?", "#WERT!", "#¡REF!", "#####"])
@pytest.mark.parametrize("kind", [object, "category"])
def test_an_error_cell_is_never_a_level(error, kind):
    with pytest.raises(rt.RegselError, match=r"spreadsheet's errors.* in row 1"):
        check_text("town", pd.Series(["Bern", error, "Thun"], dtype=kind), declared=True)


@pytest.mark.parametrize(
    "cells",
    [
        ["low", "high", "0", "low"],
        ["0", "control", "0", "control"],
        ["Plot 1", "Plot 2", "Plot 11", "No.1", "No.2"],
        ["Plot 1 north", "Plot 2 north", "Plot 3 north"],
        ["1st", "2nd", "4th", "5th", "6th", "7th"],
        ["1a", "2a", "3a", "1b", "2b", "3b"],
        ["<30", "30-50", ">50"],
        ["A", "A+", "A-", "A*", "B"],
        ["#1", "#2", "#FF0000"],
        [True, False, None],
        [None, None],
        [1.5, 2.5],
    ],
)
def test_labels_and_numbers_pass(cells):
    assert check_text("dose", pd.Series(cells)) is None
