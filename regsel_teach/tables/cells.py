"""Read the cells below the header, and line them up with the names of the columns."""

import io
import warnings
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from ..arrays import Bools
from ..errors import RegselError, Remedy, listing
from .files import MOST_CELLS, MOST_COLUMNS, refuse_above
from .layout import Layout, lines_of, split_rows
from .options import Options
from .spelling import MISSING, NUMBER_LIKE
from .values import describe_cells

#: Notes are looked for among this many rows at the foot of the table.
FOOT_ROWS = 10


def read_cells(text: str, layout: Layout, options: Options, as_text: set[int]) -> pd.DataFrame:
    """The cells, labelled by row number and column position.

    A column of plain numbers arrives as numbers, at the speed of `pandas.read_csv`. Any other,
    and each in `as_text`, arrives as it was typed.
    """
    as_text = as_text | layout.text_columns()
    width = max(map(len, [layout.names, *layout.sample.values()]))
    try:
        cells = _parse(text, layout, options, width, as_text)
    except pd.errors.ParserError:  # A row is longer than any in the sample, or a quote is open.
        widths = list(map(len, split_rows(lines_of(text), layout.separator)))
        try:
            cells = _parse(text, layout, options, width := max(widths), as_text)
        except pd.errors.ParserError:  # The open quote has made all the rest into one last row.
            raise RegselError(
                f'In row {len(widths)}, a quote (") is opened and never closed. '
                "Close it or remove it."
            ) from None
    # Text that first appears far down leaves a column half converted.
    # So does a point, if it is not known to be the decimal mark.
    settled = "i" if layout.decimal is None and "." in text else "if"
    late = {j for j, kind in enumerate(cells.dtypes) if kind.kind not in settled} - as_text
    return _parse(text, layout, options, width, as_text | late) if late else cells


def _parse(
    text: str, layout: Layout, options: Options, width: int, as_text: set[int]
) -> pd.DataFrame:
    contents = text.encode()
    n_lines = np.count_nonzero(np.frombuffer(contents, np.uint8) == ord("\n"))
    refuse_above(MOST_COLUMNS, width, "columns")
    refuse_above(MOST_CELLS, int(n_lines) * width, "cells")
    # pandas is a fifth quicker if it has no rows and no spaces to skip, so it starts at the body.
    body, first = io.BytesIO(contents), layout.header_row + 1
    list(islice(split_rows(map(bytes.decode, body), layout.separator), layout.header_row))
    skipped = {row - first for row in options.skip_rows if row >= first}
    marks = {*MISSING, *map(str, options.missing)}
    # Among words, NA may be a code. That is for the column's other words to show.
    missing = {j: marks - {"NA"} if j in as_text else marks for j in range(width)}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        cells = pd.read_csv(
            body,
            sep=r"\s+" if layout.separator == " " else layout.separator,
            decimal=layout.decimal or ".",
            header=None,
            names=range(width),
            dtype=dict.fromkeys(as_text, object),
            skiprows=skipped or None,
            skip_blank_lines=False,
            skipinitialspace=contents.find(b" ", body.tell()) >= 0,
            keep_default_na=False,
            na_values=missing if as_text else marks,
        )
    rows = np.arange(len(cells) + len(skipped))
    cells.index = pd.Index(rows[~np.isin(rows, list(skipped))][: len(cells)] + first)
    return cells


def drop_footnotes(cells: pd.DataFrame, filled: Bools, options: Options) -> pd.DataFrame:
    """Drop the last rows, where each is a lone text that cannot be the start of a case."""
    if filled[-1].sum() > 1:
        return cells
    foot = cells.tail(FOOT_ROWS).dropna(axis="columns", how="all")
    lone = foot.iloc[:, 1:].isna().all(axis="columns") & ~foot.index.isin(options.keep_rows)
    numeric = foot.iloc[:, 0].map(lambda cell: bool(NUMBER_LIKE.fullmatch(str(cell))))
    n_notes = int((lone & ~numeric)[::-1].cumprod().sum())
    if not 0 < n_notes < len(foot):
        return cells
    set_apart = foot.index[-n_notes] > foot.index[-n_notes - 1] + 1
    return cells.iloc[:-n_notes] if set_apart or numeric.iloc[-n_notes - 1] else cells


def column_names(
    cells: pd.DataFrame, filled: list[int], layout: Layout, options: Options
) -> tuple[dict[int, str], int | None]:
    """The name of each column by its position, and the position of R's row names, if any."""
    header = list(layout.names)
    first = cells[filled[0]]
    # R's write.table leaves out the header's first cell, where write.csv leaves it empty.
    shifted = filled[-1] == len(header) and cells[filled[-1]].notna().mean() > 0.5
    if shifted and _are_row_names(first) and (first.dtype == object or _counts_up(first)):
        header.insert(0, "")
    names = {j: name for j, name in enumerate(header) if name}
    row_names = filled[0] if filled[0] < min(names) and _are_row_names(first) else None
    for j in filled:
        if j not in names and j != row_names:
            strays = cells[j].dropna()
            raise RegselError(
                f"Column {j + 1} has no name in row {layout.header_row}, but it holds "
                f"{describe_cells(strays)}. Name it, or put quotes around any value that holds "
                f"the separator. If row {strays.index[0]} is no case, use ",
                options.adding("skip_rows", [int(strays.index[0])]),
                ". If the names are in another row, give its number, as in ",
                Remedy("header_row", layout.header_row + 1),
                ".",
            )
    for name, count in Counter(names.values()).most_common(1):
        if count > 1:
            places = listing(j + 1 for j in names if names[j] == name)
            raise RegselError(f"Columns {places} are each named '{name}'. Rename all but one.")
    return names, row_names


def _counts_up(column: pd.Series) -> bool:
    usual_step = column.diff().median()
    return bool(column.is_monotonic_increasing and column.iloc[0] in (0, 1) and usual_step == 1)


def _are_row_names(column: pd.Series) -> bool:
    whole = column.dtype == object or (column % 1 == 0).all()
    return bool(whole and column.notna().all() and column.is_unique)


def refuse_misplaced_cells(
    text: str, separator: str, cells: pd.DataFrame, width: int, options: Options
) -> None:
    """Refuse the two faults that pandas lets pass: a short row, and rows swallowed by a quote."""
    # A row that lacks a cell does not say which, so its values may be in the wrong columns.
    unfinished = cells.index[pd.isna(cells[width - 1].to_numpy())]
    rows = _rows_as_typed(text, separator, unfinished)
    short = {n: row for n, row in rows if len(row) < width and n not in options.keep_rows}
    for number, row in short.items():
        raise RegselError(
            f"Row {number} has {len(row)} cells, but the table has {width} columns, so its "
            f"values cannot be placed: '{' '.join(row)[:60]}'. Write NA for each missing value, "
            "or leave out each short row with ",
            options.adding("skip_rows", short),
            ". If it is the last values that are missing, use ",
            options.adding("keep_rows", short),
            ".",
        )
    for _, column in cells.select_dtypes(object).items() if '"' in text else ():
        if "\n" not in "".join(column.dropna().to_numpy()):
            continue
        for number, cell in column.dropna().drop_duplicates().items():
            n_lines = cell.count("\n")
            swallows = n_lines and cell.count(separator) == n_lines * (width - 1) > 1
            if swallows and number not in options.keep_rows:
                raise RegselError(
                    f'In row {number}, a quote (") is opened and swallows the rows below it. '
                    "Close it or remove it. If the cell really has several lines, use ",
                    options.adding("keep_rows", [number]),
                    ".",
                )


def _rows_as_typed(text: str, separator: str, numbers: pd.Index) -> Iterable[tuple[int, list[str]]]:
    """Some rows of the file, with no cell added and none converted."""
    if numbers.empty:
        return ()
    lines = text.split("\n")
    if '"' in text and any(line.count('"') % 2 for line in lines):  # A row has several lines.
        rows = enumerate(split_rows(lines, separator), start=1)
        return ((number, row) for number, row in rows if number in numbers)
    return zip(numbers, split_rows((lines[n - 1] for n in numbers), separator), strict=True)
