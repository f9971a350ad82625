"""Read a gradebook or a class list as cells of text, and undo what spreadsheets do to them.

`read_table` is for data. Here nothing may be converted: ``00451`` is not the number 451.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

from ...errors import RegselError
from ...escaping import as_spreadsheet_cell

LARGEST_SHEET = 20_000_000
SEPARATORS = ",;\t"
#: Rows at the top in which the header is looked for, since titles may come before it.
HEADER_WITHIN = 20
NUMBER = re.compile(r"[+-]?(\d{1,30}[.,]?\d{0,30}|[.,]\d{1,30})([eE][+-]?\d{1,2})?", re.ASCII)

Row = list[str]


@dataclass(frozen=True)
class Sheet:
    """A header, and the rows under it by their numbers in the file, all of one width."""

    header: Row
    rows: dict[int, Row]


def read_sheet(path: Path, is_header: Callable[[Row], bool]) -> Sheet | None:
    """The table under the first row that `is_header` accepts, or None if it accepts none."""
    text = _text_of(path)
    try:
        found = [
            (number, -len(row), separator)
            for separator in SEPARATORS
            for number, row in enumerate(islice(_rows(text, separator), HEADER_WITHIN))
            if any(row) and is_header(row)
        ]
        if not found:
            return None
        start, _, separator = min(found)
        rows = list(_rows(text, separator, strict=True))
    except csv.Error as error:
        raise RegselError(
            f'{path} cannot be split into cells ({error}). Look for a quote (") that is not closed.'
        ) from error
    n_columns = len(rows[start])
    rows = [_without_blank_end(row) for row in rows]
    for number, row in enumerate(rows[start:], start + 1):
        if len(row) > n_columns:
            raise RegselError(
                f"Row {number} of {path} has more cells than the header. Put quotes around a cell "
                f"that holds {separator!r}."
            )
    width = max(map(len, rows[start:]))
    if width * len(rows) > LARGEST_SHEET:
        raise RegselError(f"{path} has too many cells. Clear those outside the table.")
    filled = {n: row + [""] * (width - len(row)) for n, row in enumerate(rows, 1) if row}
    header = filled[start + 1]
    return Sheet(header, {n: row for n, row in filled.items() if n > start and row != header})


def _text_of(path: Path) -> str:
    # These are slow to import, and a first `grade` may have no sheet to read.
    from ...tables.files import WORKBOOK_SIGNATURES, as_text
    from ...tables.options import Options
    from ...tables.workbook import sheet_as_text

    if path.stat().st_size > LARGEST_SHEET:
        raise RegselError(
            f"{path} is larger than {LARGEST_SHEET // 10**6} MB. Is it the right file?"
        )
    contents = path.read_bytes()
    try:
        read = sheet_as_text if contents.startswith(WORKBOOK_SIGNATURES) else as_text
        return read(contents, Options()) if contents else ""
    except RegselError as error:
        raise RegselError(f'{path} cannot be read. Save its table as "CSV UTF-8".') from error


def _rows(text: str, separator: str, strict: bool = False) -> Iterable[Row]:
    lines = io.StringIO(text)
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
        yield [cell.strip() for cell in row]


def _without_blank_end(row: Row) -> Row:
    while row and not row[-1]:
        row.pop()
    return row


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """Rows as CSV, with commas."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def folded(name: str) -> str:
    """A column's name, without the differences that a person would not count.

    >>> folded("Student_ID "), folded("HW 1")
    ('studentid', 'hw1')
    """
    return "".join(filter(str.isalnum, name.casefold()))


def guarded(cell: str) -> str:
    """Text that no spreadsheet will run. Numbers, and a dash for "nothing", stay as they are."""
    return cell if cell == "-" or NUMBER.fullmatch(cell) else as_spreadsheet_cell(cell)


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return cell[1:] if cell == as_spreadsheet_cell(cell[1:]) != cell[1:] else cell


def as_number(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma, or None if it holds anything else.

    >>> as_number("2,5"), as_number("−1"), as_number("2 or 3")
    (2.5, -1.0, None)
    """
    cell = cell.replace("\N{MINUS SIGN}", "-")
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def as_points(points: float) -> str:
    """Points as they are written everywhere.

    >>> as_points(3.0), as_points(0.1 + 0.2)
    ('3', '0.3')
    """
    return f"{points:z.4f}".rstrip("0").rstrip(".")


def may_be_id(cell: str, student: str) -> bool:
    """Whether a spreadsheet, taking an id for a number, could have turned it into this cell.

    >>> may_be_id("451", "00451"), may_be_id("1,23457E+11", "123456789012"), may_be_id("45", "451")
    (True, True, False)
    """
    if not (NUMBER.fullmatch(cell) and NUMBER.fullmatch(student)):
        return cell == student
    shown, real = (Decimal(text.replace(",", ".")) for text in (cell, student))
    # A spreadsheet keeps 15 digits of a number, and only those that it shows of one with an E.
    n_digits = len(shown.as_tuple().digits) if "e" in cell.lower() else 15
    last_place = Decimal(10) ** (shown.adjusted() + 1 - n_digits)
    return abs(shown - real) < last_place
