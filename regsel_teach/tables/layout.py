"""Work out from a file's first rows how its table is laid out."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from ..errors import RegselError, Remedy, listing
from .files import MOST_COLUMNS, refuse_above
from .options import Options
from .spelling import MISSING_NUMBER, NUMBER_LIKE, PLAIN, bare, proven_mark, tidy_name

#: In order of preference. The space stands for any run of spaces and tabs.
SEPARATORS = "\t;,| "
SAMPLE_ROWS = 60

Rows = dict[int, list[str]]


@dataclass(frozen=True)
class Layout:
    """Where the table is, and how it is written. Rows count from 1, as in a spreadsheet."""

    separator: str
    header_row: int
    names: list[str]
    #: None where the file gives no ground for reading 1.234 one way or the other.
    decimal: str | None
    #: The first rows below the header.
    sample: Rows

    def text_columns(self) -> set[int]:
        """The columns in which the sample shows something other than plain numbers."""
        plain = PLAIN[self.decimal] if self.decimal else re.compile(r"[-+]?\d+")
        cells = ((j, cell) for row in self.sample.values() for j, cell in enumerate(row))
        others = ((j, cell) for j, cell in cells if not plain.fullmatch(cell))
        return {j for j, cell in others if cell.casefold() not in MISSING_NUMBER}


def lines_of(text: str) -> Iterator[str]:
    """The lines one by one, without a second copy of the text."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Split lines into cells. A cell in quotes may hold separators and line ends."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_layout(text: str, options: Options) -> Layout:
    """Find the separator, the header and the decimal mark, unless the options give them."""
    separator = options.separator or _find_separator(text, options)
    rows = _first_rows(text, separator, options)
    if not rows and not options.header_row:
        raise RegselError("The file is empty. Check that it was saved with its data.")
    refuse_above(MOST_COLUMNS, max(map(len, rows.values()), default=0), "columns")
    header_row = _find_header(rows, options) if options.header_row is None else options.header_row
    if header_row and header_row not in rows:
        raise RegselError(f"Row {header_row} is empty, so it cannot hold the column names.")
    sample = {number: row for number, row in rows.items() if number > header_row}
    if not sample:
        raise RegselError(f"The file has column names in row {header_row}, but no data below.")
    names = rows[header_row] if header_row else [f"V{j + 1}" for j in range(_usual_width(rows))]
    if len(names) == 1 and separator == "," and not options.separator:
        return find_layout(text, replace(options, separator=";"))  # One column, decimal commas.
    marks = proven_mark(bare(cell) for row in sample.values() for cell in row)
    # Only a comma between the cells shows that 1.234 was not written as more than a thousand.
    decimal = options.decimal or marks or ("." if separator == "," else None)
    return Layout(separator, header_row, list(map(tidy_name, names)), decimal, sample)


def _first_rows(text: str, separator: str, options: Options) -> Rows:
    numbered = enumerate(split_rows(lines_of(text), separator), start=1)
    filled = (
        (number, [cell.strip() for cell in row])
        for number, row in numbered
        if number >= (options.header_row or 0)
        and number not in options.skip_rows
        and "".join(row).strip()
    )
    return dict(islice(filled, SAMPLE_ROWS))


def _usual_width(rows: Rows) -> int:
    widths = Counter(map(len, rows.values()))
    return max(widths, key=lambda width: (widths[width] * width, width), default=0)


def _find_separator(text: str, options: Options) -> str:
    """Of the separators that lay numbers bare, the one that gives most rows the same width."""
    regular, numeric = {}, {}
    for separator in filter(text.__contains__, SEPARATORS):
        rows = _first_rows(text, separator, options)
        width = _usual_width(rows)
        if width > 1:
            cells = [cell for row in rows.values() for cell in row if cell]
            numeric[separator] = sum(map(bool, map(NUMBER_LIKE.fullmatch, cells))) / len(cells)
            regular[separator] = sum(len(row) == width for row in rows.values())
    plausible = [mark for mark, share in numeric.items() if share >= max(numeric.values()) / 2]
    return max(plausible, key=lambda mark: (regular[mark], numeric[mark]), default=";")


def _first_data_row(rows: Rows) -> int | None:
    """The first row with a number in most of the columns that hold numbers."""
    numbers = {
        number: {j for j, cell in enumerate(row) if NUMBER_LIKE.fullmatch(cell)}
        for number, row in rows.items()
    }
    counts = Counter(j for columns in numbers.values() for j in columns)
    numeric = {j for j, count in counts.items() if count >= max(counts.values()) / 2}
    return next((n for n in rows if len(numbers[n] & numeric) > len(numeric) / 2), None)


def _is_word(cell: str) -> bool:
    return not (cell.casefold() in MISSING_NUMBER or NUMBER_LIKE.fullmatch(cell))


def _find_header(rows: Rows, options: Options) -> int:
    """The row above the data with most words. Titles and notes fill fewer cells, or spill over."""
    first = _first_data_row(rows)
    if first is None:
        return max(rows, key=lambda number: sum(map(bool, rows[number])))
    width = _usual_width({number: row for number, row in rows.items() if number >= first})
    filled = {n: sum(map(_is_word, row)) for n, row in rows.items() if n < first}
    fitting = {n: count for n, count in filled.items() if not any(rows[n][width:])}
    if filled and not fitting:
        raise RegselError(
            f"Row {max(filled)} has {len(rows[max(filled)])} names, but the rows below it have "
            f"{width} cells. Put quotes around any name that holds a space or a separator, and "
            "write NA for each missing value."
        )
    if not filled:
        raise RegselError(
            f"Row {first} holds numbers, and no row above it names the columns. If those numbers "
            "are the names, use ",
            Remedy("header_row", first),
            ". If the file has no names, add a row of them, or use ",
            Remedy("header_row", 0),
            " to call the columns V1, V2 and so on.",
        )
    fullest = [n for n, count in fitting.items() if count == max(fitting.values())]
    top = header = fullest[-1]
    while top - 1 in fullest:
        top -= 1
    if top < header:
        raise RegselError(
            f"Rows {listing(range(top, header + 1))} each look like column names. If row {top} "
            "holds the names, and units or descriptions follow, use ",
            options.adding("skip_rows", [n for n in filled if n > top]),
            f". If row {header} holds them, use ",
            Remedy("header_row", header),
            ".",
        )
    return header
