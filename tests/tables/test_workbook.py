import datetime
import re
import zipfile

import openpyxl
import pytest

import regsel_teach as rt
from regsel_teach.tables import workbook

ROWS = [["x", "y"], [1.234, 10], [1 / 3, 20], [2.5e-30, None]]


@pytest.fixture
def save(tmp_path):
    def save(sheets, **cells):
        book = openpyxl.Workbook()  # Its first sheet stays empty.
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            for place, value in cells.items():
                sheet[place] = value
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_a_table_below_a_title_and_beside_an_empty_column(save, decimal):
    path = save({"Data": [[], ["Trial 7"], [], *([None, *row] for row in ROWS)]})
    table = rt.read_table(path, decimal=decimal)
    assert table.x.tolist() == pytest.approx([1.234, 1 / 3, 2.5e-30], rel=1e-15, abs=0)
    assert table.y.fillna(-1).tolist() == [10, 20, -1]


def test_dates_truth_values_and_numbers_stored_as_text(save):
    rows = [["day", "ok", "x", "y"], [datetime.date(2024, 2, 1), True, "1,5", 1.234]]
    expected = [datetime.datetime(2024, 2, 1), True, 1.5, 1.234]
    assert rt.read_table(save({"Data": rows})).iloc[0].tolist() == expected


@pytest.mark.parametrize("stray", ["#DIV/0!", datetime.date(2024, 5, 1), "l.5"])
def test_a_stray_cell_is_named_by_its_row_in_the_sheet(save, stray):
    with pytest.raises(rt.RegselError, match=f"'x'.*'{stray}' in row 5"):
        rt.read_table(save({"Data": [[], [], *ROWS]}, A5=stray))


def test_a_merged_cell_gives_its_value_to_each_row(save):
    rows = [["Trial 7"], ["group", "x", "y"], ["a", 1, 2], [None, 2, 5], ["b", 4], [None, 5, 7]]
    book = openpyxl.load_workbook(path := save({"Data": rows}))
    for cells in ("A1:C1", "A3:A4", "A5:A6", "B5:C5"):
        book["Data"].merge_cells(cells)
    book.save(path)
    expected = {"group": ["a", "a", "b", "b"], "x": [1, 2, 4, 5], "y": [2, 5, 4, 7]}
    assert rt.read_table(path).to_dict("list") == expected


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, re.sub(old, new, part))
    return path


@pytest.mark.parametrize("saved", [b"", b"<v/>", b"<v></v>", b"<v>0</v>"])
@pytest.mark.parametrize("cell", ["B3", "B5"])
def test_a_formula_with_no_saved_value_is_refused(save, saved, cell):
    path = rewritten(
        save({"Data": ROWS}, **{cell: "=A2*2"}), rb"</f><v ?(/|></v)>", b"</f>" + saved
    )
    with pytest.raises(rt.RegselError, match=f"'y'.*no saved value.*row {cell[1]}") as refusal:
        rt.read_table(path)
    assert rt.read_table(path, missing=refusal.value.remedies[0].value).y[0] == 10


def test_a_formula_with_a_saved_value_is_read(save):
    path = rewritten(save({"Data": ROWS}, B3="=B2*3"), rb"</f><v ?(/|></v)>", b"</f><v>30</v>")
    assert rt.read_table(path).y[1] == 30


def test_several_sheets_need_a_choice(save):
    path = save({"Notes": [["Read me"]], "Data": ROWS})
    with pytest.raises(rt.RegselError, match=r"'Notes' and 'Data'.*sheet='Data'"):
        rt.read_table(path)
    with pytest.raises(rt.RegselError, match="Did you mean 'Data'"):
        rt.read_table(path, sheet="data")
    assert rt.read_table(path, sheet="Data").shape == (3, 2)


def test_a_cell_in_the_far_corner_is_refused_before_the_sheet_is_built(save):
    with pytest.raises(rt.RegselError, match="17,179,869,184 cells from A1 to XFD1048576"):
        rt.read_table(save({"Data": ROWS}, XFD1048576="oops"))


def test_the_unpacked_size_is_limited(save, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(rt.RegselError, match="unpacked workbook"):
        rt.read_table(save({"Data": ROWS}))


def test_an_empty_or_damaged_workbook(save):
    path = save({})
    with pytest.raises(rt.RegselError, match="empty"):
        rt.read_table(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(rt.RegselError, match="damaged"):
        rt.read_table(path)
