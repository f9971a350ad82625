"""Turn one sheet of a workbook into CSV text, so that it meets the same checks as any file."""

import csv
import io
import re
import zipfile
import zlib
from typing import Any
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..errors import RegselError, Remedy, quoted, unknown_name
from .files import MOST_SHEET_CELLS, MOST_UNPACKED_BYTES, refuse_above
from .options import Options
from .values import UNCALCULATED

#: The column and row of a cell that holds something. One that is only formatted ends in "/>".
#: The pattern begins with plain letters, which are quicker to find.
FILLED_CELL = re.compile(rb'c r="(?<=[<:]c r=")([A-Z]+)(\d+)"[^>]*(?<!/)>')
#: The column, row, attributes and saved value of a cell that holds a formula.
FORMULA_CELL = re.compile(
    rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"([^>]*)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*<[^>]*>)\s*'
    rb"(?:<(?:\w+:)?v\b[^>]*>([^<]*))?"
)


def sheet_as_text(contents: bytes, options: Options) -> str:
    """The chosen sheet, or the only one that holds anything, with its rows numbered as there."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(contents)) if contents.startswith(b"PK") else None
        parts = _checked_sheets(archive) if archive else {}
        sheet = _choose(CalamineWorkbook.from_filelike(io.BytesIO(contents)), options.sheet)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        if archive:
            _mark_uncalculated(rows, archive, parts, sheet.name)
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, SyntaxError) as error:
        raise RegselError(
            f"The file cannot be read as an Excel workbook ({error}). It may be damaged or have "
            'a password. Open it and save it again, as .xlsx or "CSV UTF-8".'
        ) from None
    _fill_merged(rows, sheet)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    width, decimal = max(map(len, rows), default=0), options.decimal or "."
    for row in rows:
        writer.writerow([_written(cell, decimal) for cell in row] + [""] * (width - len(row)))
    return text.getvalue()


def _written(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return cell.value if isinstance(cell, CellError) else str(cell).replace("\r", "")


def _fill_merged(rows: list[list[Any]], sheet: CalamineSheet) -> None:
    """Give each cell of a merged range its value. A title, being alone in its row, stays single."""
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in rows[top : bottom + 1]:
            if left < len(row) and any(cell != "" for cell in row[:left] + row[right + 1 :]):
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])


def _mark_uncalculated(
    rows: list[list[Any]], archive: zipfile.ZipFile, parts: dict[str, bytes], name: str
) -> None:
    """A program that writes formulas saves no value, or saves 0 and asks Excel to calculate."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == name)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    path = target[1:] if target.startswith("/") else f"xl/{target}"
    part = parts.get(path) or archive.read(path)
    formulas = FORMULA_CELL.findall(part) if b"f>" in part else []
    stale = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    only_zeros = stale and all(value == b"0" for *_, value in formulas)
    for letters, number, attributes, value in formulas:
        if only_zeros or not (value.strip() or b't="str"' in attributes):
            rows += [[] for _ in range(int(number) - len(rows))]
            row, place = rows[int(number) - 1], _column_number(letters) - 1
            row += [""] * (place + 1 - len(row))
            row[place] = UNCALCULATED


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _checked_sheets(archive: zipfile.ZipFile) -> dict[str, bytes]:
    """Each sheet's XML, by its path, or a refusal if the workbook is too large."""
    if "xl/workbook.xml" not in archive.namelist():
        raise RegselError(
            "The file is an archive, but not an .xlsx workbook. Unpack it, or save the table "
            'as .xlsx or "CSV UTF-8".'
        )
    unpacked = sum(part.file_size for part in archive.infolist())
    remedy = 'Save the sheet as "CSV UTF-8", for which the limits are higher.'
    refuse_above(MOST_UNPACKED_BYTES, unpacked, "bytes in the unpacked workbook", remedy)
    # A sheet is held as a full rectangle, so one cell in a far corner could take gigabytes.
    paths = [path for path in archive.namelist() if path.startswith("xl/worksheets/")]
    parts = {path: archive.read(path) for path in paths}
    for part in parts.values():
        if cells := FILLED_CELL.findall(part):
            letters = max({cell[0] for cell in cells}, key=lambda name: (len(name), name))
            width = _column_number(letters)
            height = int(cells[-1][1])
            span = f"cells from A1 to {letters.decode()}{height} in one sheet"
            refuse_above(MOST_SHEET_CELLS, width * height, span, "Clear those outside the table.")
    return parts


def _choose(book: CalamineWorkbook, name: str | None) -> CalamineSheet:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name is not None:
        if str(name) not in (names := [sheet.name for sheet in sheets]):
            raise unknown_name("sheet", name, names)
        return book.get_sheet_by_name(str(name), load_merged_cells=True)
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    opened = (book.get_sheet_by_name(title, load_merged_cells=True) for title in visible)
    filled = [sheet for sheet in opened if sheet.height]
    if not filled:
        raise RegselError("The workbook is empty. Check that it was saved with its data.")
    if len(filled) > 1:
        raise RegselError(
            f"The workbook has several sheets: {quoted((sheet.name for sheet in filled), 20)}. "
            "Choose one, as in ",
            Remedy("sheet", max(filled, key=lambda sheet: sheet.height * sheet.width).name),
            ".",
        )
    return filled[0]
