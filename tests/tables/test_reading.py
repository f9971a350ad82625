"""Each way of saving a table gives that table, or a message with an option that does."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import regsel_teach as rt
from regsel_teach.tables import cells, files

CLEAN = pd.DataFrame(
    {
        "Cost (€)": [1250.5, 980.25, 2100.0, 1475.75, 830.5, 1999.0],
        "température": [-2.5, 11.0, 7.25, np.nan, 3.5, 0.125],
        "town": ["Bern", "St Gallen", "Zürich", "Bern", "Zürich", "St Gallen"],
        "rooms": [4, 3, 7, 5, 2, 6],
    }
)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CSV.split("\n", 1)


def written(**how):
    return CLEAN.to_csv(**{"index": False, "lineterminator": "\n", **how})


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (tmp_path / "my data.csv").write_bytes(text.encode(saved_as))
        return rt.read_table(tmp_path / "my data.csv", **options)

    return read


SAME = {
    "clean": CSV,
    "tabs": written(sep="\t"),
    "bars": written(sep="|"),
    "spaces": written(sep=" ", na_rep="NA"),
    "spaces and blank rows": written(sep=" ", na_rep=".").replace("\n", " \n\n  \n  "),
    "semicolons": written(sep=";"),
    "decimal commas": written(sep=";", decimal=","),
    "quoted decimal commas": written(decimal=","),
    "spaces and decimal commas": written(sep=" ", decimal=",", na_rep="NA"),
    "all quoted": written(quoting=1),
    "Windows line ends": CSV.replace("\n", "\r\n"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "no last line end": CSV.rstrip(),
    "blank rows": "\n\n" + CSV.replace("\n", "\n\n,,,\n  \n"),
    "trailing separators": CSV.replace("\n", ",,\n"),
    "trailing separators below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "one trailing separator": CSV.replace(",7\n", ",7,\n"),
    "leading separators": "".join(f",{line}\n" for line in CSV.splitlines()),
    "title": "Flats sold, 2024\n" + CSV,
    "padded title": "Flats sold,,,\nRows,6,,\n,,,\n" + CSV,
    "long title over spaces": "Table 3: flats sold in 2024\n" + written(sep=" ", na_rep="NA"),
    "separator line": "sep=;\n" + written(sep=";", decimal=","),
    "footnotes": CSV + "\nSource: the land registry\n* provisional,,,\n",
    "spaces around everything": CSV.replace(",", " , "),
    "accents apart": CSV.replace("é", "e\u0301").replace("ü", "u\u0308"),
    "R's write.csv": CLEAN.set_axis(list("123456")).to_csv(quoting=2, na_rep="NA"),
    "R's write.table": CLEAN.set_axis(range(1, 7)).to_csv(sep=" ", index_label=False, na_rep="NA"),
    "pandas' index": CLEAN.to_csv(),
    "thousands commas": CSV.replace("1250.5", '"1,250.5"').replace("2100.0", '"2,100"'),
    "thousands points": written(sep=";", decimal=",").replace("1250", "1.250"),
    "thousands spaces": written(sep=";", decimal=",").replace("1250", "1\xa0250"),
    "full-width digits": CSV.replace("980.25", "９８０．２５"),
    "minus sign": CSV.replace("-", "−"),
    "currency": HEADER + "\n" + "".join(f"€{line}\n" for line in BODY.splitlines()),
    **{f"missing as {word}": written(na_rep=word) for word in ["NA", "N/a", ".", "-", "None", "?"]},
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_gives_the_clean_table(read, form):
    assert_frame_equal(read(SAME[form]), CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encodings_of_excel(read, encoding):
    assert_frame_equal(read(CSV, saved_as=encoding), CLEAN)


@pytest.mark.parametrize("name", ["CO₂", "Δt", "µg", "é", "温度"])
@pytest.mark.parametrize("n_rows", [1, 8, 50])
def test_valid_utf8_is_read_as_utf8(read, name, n_rows):
    assert list(read(f"y,{name},Δp\n" + "1.5,2,3\n" * n_rows)) == ["y", name, "Δp"]


@pytest.mark.parametrize("encoding", ["utf-8", "no such thing"])
def test_a_named_encoding_is_not_silently_replaced(read, encoding):
    with pytest.raises(rt.RegselError, match="not plain text"):
        read(CSV, saved_as="cp1252", encoding=encoding)


def test_another_encoding_can_be_named(read):
    with pytest.raises(rt.RegselError, match="encoding='cp1251'"):
        read("Ѓ,x\n1,2\n", saved_as="cp1251")  # Windows-1252 has no such byte.
    assert list(read("цена,x\n1,2\n", saved_as="cp1251", encoding="cp1251")) == ["цена", "x"]


SETTLED = [
    (written(na_rep="n.d."), r"'température'.*'n\.d\.' in row 5", {"missing": "n.d."}),
    (written(na_rep="#DIV/0!"), "'#DIV/0!' in row 5", {"missing": ["#DIV/0!"]}),
    (CSV + "8636,19.375,Total,27\n", r"Row 8.*skip_rows=\[8\]", {"skip_rows": [8]}),
    (CSV + "8636,19.375,,27\n", r"Row 8 is the sum.*skip_rows=\[8\]", {"skip_rows": 8}),
    (CSV + "1439.33,3.875,All,4.5\n", "Row 8 is the mean", {"skip_rows": [8]}),
    (CSV + "\nMean,3.875,,4.5\n", r"'Mean'.*skip_rows=\[9\]", {"skip_rows": [9]}),
    (f"{HEADER}\neuro,°C,name,count\n{BODY}", r"skip_rows=\[2\]", {"skip_rows": [2]}),
    (f"{HEADER}\neuro,°C,,\n{BODY}", r"skip_rows=\[2\]", {"skip_rows": [2]}),
    ("a,b,c,d\n" + CSV, "Rows 1 and 2.*header_row=2", {"header_row": 2}),
    (
        f'{HEADER}\nWhat did it cost?,How warm?,Where?,"Rooms, in all"\n'
        + ",".join(f'"{{""ImportId"":""QID{j}"",""zone"":""UTC""}}"' for j in range(4))
        + f"\n{BODY}",
        r"Rows 1, 2 and 3.*skip_rows=\[2, 3\]",
        {"skip_rows": [2, 3]},
    ),
    (CSV + "1,2,Bern\n", r"Row 8 has 3 cells.*skip_rows=\[8\]", {"skip_rows": [8]}),
    (CSV + "1,5,2,Bern,3\n", r"'3' in row 8|'3.0' in row 8", {"skip_rows": [8]}),
    (CSV + CSV.splitlines()[0], r"in row 8.*skip_rows=\[8\]", {"skip_rows": [8]}),
]


@pytest.mark.parametrize(("text", "message", "options"), SETTLED)
def test_the_message_names_an_option_that_gives_the_clean_table(read, text, message, options):
    with pytest.raises(rt.RegselError, match=message):
        read(text)
    assert_frame_equal(read(text, **options), CLEAN)


@pytest.mark.parametrize(
    ("text", "cell", "by_point", "by_comma"),
    [
        ('x,y\n"1,234",1\n950,2\n', "'1,234' in row 2", 1234, 1.234),
        ("x;y\n1.234;1,5\n950;2\n", "'1.234' in row 2", 1.234, 1234),
        ("x\ty\n1.234\t1\n950\t2\n1.450\t3\n", "'1.234' in row 2", 1.234, 1234),
        ("x y\n1.234 1\n950 2\n", "'1.234' in row 2", 1.234, 1234),
        ("x;y\n1.234;1\n950;2\n", "'1.234' in row 2", 1.234, 1234),
        ("x;y\n1.234;1\n9,5;2\n", "'1.234' in row 2", None, 1234),
    ],
)
def test_thousands_or_decimals_is_never_guessed(read, text, cell, by_point, by_comma):
    with pytest.raises(rt.RegselError, match=f"'x', {cell}.*decimal="):
        read(text)
    assert read(text, decimal=",").x[0] == by_comma
    if by_point:
        assert read(text.replace("1,5", "1"), decimal=".").x[0] == by_point


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (HEADER, "no data"),
        ("x,y\nNA,NA\n", "missing"),
        (BODY, "no row above it names the columns"),
        ("My data\n1 2 3\n4 5 6\n7 8 9\n", "Column 3 has no name"),
        ("x,y,x\n1,2,3\n", "Columns 1 and 3 are each named 'x'"),
        ("x,,z\n1,2,3\n4,5,6\n", "Column 2 has no name"),
        (",y,z\n1.5,2,3\n4.5,5,6\n", "Column 1 has no name"),
        ("x,y\n1,234,5\n1,500,6\n2,100,7\n", "Column 3 has no name"),
        ("x y z\n1 2 3\n4   6\n7 8 9\n", "Row 3 has 2 cells"),
        ("my x y\n1 2\n3 4\n5 6\n", "3 names.*2 cells"),
        ('x,y\n1,"a\n2,b\n', "quote"),
        ('x,y\n1,"a\n2,b\n3,"c\n4,d\n', "row 2.*quote"),
        ("x,y\n1 kg,1\n2 kg,2\n3.5 kg,3\n", "'x' holds numbers with a unit.*'1 kg' in row 2"),
        ("x,y\n12%,1\n0.5,2\n13%,3\n", "'0.5' in row 3"),
        ('x,y\n1.5,1\n2.5,2\n"3,5",3\n', "'3,5' in row 4"),
        ("\x00\x01\x02", "not plain text"),
    ],
)
def test_a_broken_file_is_explained(read, text, message):
    with pytest.raises(rt.RegselError, match=message):
        read(text)


def test_faults_far_down_a_long_file_are_found(read):
    rows = [f"{i / 8},{i % 7}" for i in range(300_000)]
    with pytest.raises(rt.RegselError, match=r"'y'.*'3x' in row 300002"):
        read("\n".join(["x,y", *rows, "1.5,3x"]))
    assert read("\n".join(["x,y", *rows[:500], "1.5,3,,"])).shape == (501, 2)


def test_a_doubtful_point_far_down_is_found(read):
    with pytest.raises(rt.RegselError, match=r"'1\.200' in row 102"):
        read("x\ty\n" + "950\t1\n" * 100 + "1.200\t2\n")


@pytest.mark.parametrize(
    ("code", "cells", "expected"),
    [
        (-99, ["-99.00", '"1,200.50"'], 1200.5),
        (-99, ["-99%", "12%"], 12),
        (-99, ["-99", "$12"], 12),
        ("-99.0", ["−99", "12"], 12),
        (9999, ["+09999", "12"], 12),
        (9999, ['"9,999"', "12"], 12),
        (9999, ['"9,999"', '"9999,5"'], None),
        (-9.5, ['"-9,50"', '"1,25"'], 1.25),
    ],
)
def test_missing_codes_compare_by_value(read, code, cells, expected):
    text = f"x,y\n{cells[0]},1\n{cells[1]},2\n"
    if expected is None:  # With a decimal comma, 9,999 is about 10.
        assert read(text, missing=code, decimal=",").x.tolist() == [9.999, 9999.5]
    else:
        assert read(text, missing=code).x.fillna(0).tolist() == [0, expected]
        assert read(text, missing=code, factors="x").x.isna().tolist() == [True, False]


@pytest.mark.parametrize("form", ["CHF {}", "{} EUR", "Fr. {}", "R$ {}"])
def test_a_currency_is_dropped(read, form):
    cells = [form.format(number) for number in ("12.50", "8", "12.50")]
    assert read("x,y\n" + "".join(f"{cell},1\n" for cell in cells)).x.tolist() == [12.5, 8, 12.5]


def test_a_stray_cell_can_wait_until_its_column_is_used(read):
    text = "y,x,ticket\n1.5,1,10\n2.5,3,A/5\n2,4,12\n5,9,NA\n4,6,15\n"
    table = read(text, strict=False)
    assert rt.all_subsets("y ~ . - ticket", table).n_cases == 5
    with pytest.raises(rt.RegselError, match="'A/5' in row 1"):
        rt.all_subsets("y ~ .", table)
    with pytest.raises(rt.RegselError, match="-999 in row 3"):  # No formula would see this one.
        read(text.replace("A/5", "-999"), strict=False)


def test_words_that_are_missing_among_numbers_are_levels_among_words(read):
    table = read("garage,sign,y\nNone,-,1\nOne,+,None\nNA,+,3\n")
    assert table.isna().to_numpy().tolist() == [[0, 0, 0], [0, 0, 1], [1, 0, 0]]


def test_options_for_names_codes_and_labels(read):
    with pytest.raises(rt.RegselError, match="Row 9 is empty"):
        read("x,y\n1,2\n", header_row=9)
    with pytest.raises(rt.RegselError, match="empty"):
        read("", header_row=0)
    assert list(read("1,2\n3,4\n", header_row=0)) == ["V1", "V2"]
    assert list(read("site,2019,2020\na,1,2\nb,3,4\n", header_row=1)) == ["site", "2019", "2020"]
    assert read("x,y\n-999.0,1\n2.5,3\n", missing=[-999]).x.isna().tolist() == [True, False]
    table = read("zip,y\n007,1\n12,2\n4+,3\n", factors="zip")
    assert list(table.zip.cat.categories) == ["007", "12", "4+"]
    with pytest.raises(rt.RegselError, match="Did you mean 'zip'"):
        read("zip,y\n1,2\n", factors=["zipp"])


@pytest.mark.parametrize("header", ['"",mpg,hp', "mpg,hp"])
def test_named_rows_become_the_index(read, header):
    table = read(f"{header}\nFiat 128,32.4,66\nValiant,18.1,105\n")
    assert table.hp.to_dict() == {"Fiat 128": 66, "Valiant": 105}


def test_dates_and_truth_values(read):
    table = read("day,sold,y\n2024-02-01,TRUE,1\n2024-03-05,false,2\n")
    assert table.day.dt.month.tolist() == [2, 3]
    assert table.sold.tolist() == [True, False]
    assert read("sold,y\nTRUE,1\nNA,2\n").sold.dtype == "boolean"


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_survive_random_ways_of_saving(read, seed):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(4, 90), rng.integers(2, 6)
    numbers = (rng.standard_normal((n, k)) * 10.0 ** rng.integers(0, 6, k)).round(2)
    table = pd.DataFrame(numbers, columns=[f"x, {j}" for j in range(k)])
    table = table.mask(np.c_[np.zeros(n), rng.random((n, k - 1))] > 0.9)
    table.insert(rng.integers(k + 1), "plot", rng.choice(["Plot 1", "a;b", "c, d"], n))
    text = table.to_csv(
        index=rng.random() < 0.3,
        sep=rng.choice(list("\t;,| ")),
        decimal=rng.choice(list(".,")),
        na_rep="NA",
        lineterminator=rng.choice(["\n", "\r\n"]),
    )
    assert_frame_equal(read(rng.choice(["", "Results\n\n"]) + text), table)


def test_a_wrong_path_lists_the_tables_nearby(read, tmp_path):
    read(CSV)
    with pytest.raises(rt.RegselError, match=r"no file 'data.csv'.*'my data.csv'"):
        rt.read_table(tmp_path / "data.csv")
    with pytest.raises(rt.RegselError, match="cannot be opened"):
        rt.read_table(tmp_path)


@pytest.mark.parametrize(("module", "limit"), [(files, "MOST_BYTES"), (cells, "MOST_CELLS")])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 20)
    with pytest.raises(rt.RegselError, match="the limit is 20"):
        read(CSV)


def test_a_single_column_with_decimal_commas(tmp_path):
    (tmp_path / "one.csv").write_text("y\n1,5\n2,25\n3,1\n", "utf-8")
    assert rt.read_table(tmp_path / "one.csv")["y"].tolist() == [1.5, 2.25, 3.1]


@pytest.mark.parametrize(("title", "row"), [("", 4), ("Trial\n\n", 6)])
def test_the_row_of_a_quote_that_is_never_closed_is_named(read, title, row):
    with pytest.raises(rt.RegselError, match=f"In row {row}, a quote"):
        read(title + 'x,town\n1,Bern\n2,Thun\n3,"Biel\n4,Bern\n')
