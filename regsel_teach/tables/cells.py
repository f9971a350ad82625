"""Read the rows below the header, and refuse a row whose cells do not line up with the rest."""

import io
import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..errors import RegselError
from .layout import Layout, lines_of, split_rows
from .limits import MOST_CELLS, MOST_COLUMNS, refuse_above
from .options import Options
from .spelling import MISSING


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
        width = max(map(len, split_rows(lines_of(text), layout.separator)))
        cells = _parse(text, layout, options, width, as_text)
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
    skipped = {*range(layout.header_row), *(row - 1 for row in options.skip_rows)}
    marks = {*MISSING, *map(str, options.missing)}
    # Among words, NA may be a code. That is for the column's other words to show.
    missing = {j: marks - {"NA"} if j in as_text else marks for j in range(width)}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        cells = pd.read_csv(
            io.BytesIO(contents),
            sep=r"\s+" if layout.separator == " " else layout.separator,
            decimal=layout.decimal or ".",
            header=None,
            names=range(width),
            dtype=dict.fromkeys(as_text, object),
            skiprows=skipped,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=missing if as_text else marks,
        )
    rows = np.arange(len(cells) + len(skipped))
    cells.index = pd.Index(rows[~np.isin(rows, list(skipped))][: len(cells)] + 1)
    return cells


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
