"""Read a table from a file as a student saved it."""

import csv
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import RegselError, Remedy, unknown_name
from .cells import column_names, drop_footnotes, read_cells, refuse_misplaced_cells
from .files import WORKBOOK_SIGNATURES, as_text, read_bytes
from .judging import check_text
from .layout import Layout, find_layout
from .options import Options
from .spelling import MISSING, nearest_case
from .suspects import refuse_missing_code, refuse_summary_rows
from .values import NoLabelsError, TextColumn
from .workbook import sheet_as_text


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    skip_rows: Iterable[int] = (),
    keep_rows: Iterable[int] = (),
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Iterable[object] = (),
    factors: Iterable[str] = (),
    strict: bool = True,
) -> pd.DataFrame:
    """Read a table from CSV, TSV, whitespace-separated text or an Excel workbook.

    Most files need no option. Where a file can be read in two ways, or a cell would turn a column
    of numbers into text, the error names the place and the option that settles it. Rows count
    from 1 at the top of the file, as in a spreadsheet.

    Parameters
    ----------
    path
        The file.
    sheet
        The name of a sheet, if the workbook has several.
    header_row
        The row that names the columns. With 0 there is none, and they are V1, V2 and so on.
    skip_rows
        Rows that are not cases, such as units or totals.
    keep_rows
        Rows that are cases as they stand, though a message has doubted it.
    separator
        The character between cells. A space stands for any run of spaces and tabs.
    decimal
        ``"."`` or ``","``. The other mark then sets thousands apart.
    encoding
        Needed for any but UTF-8, UTF-16 and Windows-1252.
    missing
        More ways in which the file marks a missing value, such as ``[-999, "n.d."]``. A number
        matches by its value, however it is written.
    factors
        Columns that hold labels, even where these look like numbers.
    strict
        If false, a column with a stray cell stays text, and is refused only by a formula that
        uses it.

    Returns
    -------
    pandas.DataFrame
        One row for each case. Row names, as R writes them, become the index.

    Notes
    -----
    These need no option: commas, semicolons, tabs, bars or whitespace between cells; ``.xlsx`` and
    ``.xls``; titles above the header, one-cell notes below the data, and blank rows. A merged cell
    gives its value to each cell that it covers.

    Numbers may be written 12.5, 12,5, 1,234.5, 1.234,5 or 1 234,5. A currency or % sign is dropped
    if every number in the column has it, so 12% is 12. The words true and false are read in any
    letter case. Dates are read if written like 2024-01-31, or stored as dates in a workbook.

    An empty cell is missing, and so are NA, N/A, n/a, #N/A, <NA>, NaN, nan, NULL, null, "." and
    "?". Among numbers, so are none, missing, n.a., "*", dashes and dots, in any letter case.

    These are errors, until an option settles them:

    - text among numbers, an error cell such as #DIV/0!, or (in .xlsx) a formula with no value;
    - a code of nines, such as −99, that is the only negative value or lies far from the rest;
    - NA among codes such as EU and AS, or labels that look like amounts, such as 10 mg;
    - a row of units, or one with too few or too many cells;
    - a row labelled Total or Subtotal; one labelled Mean, Min, SD or the like, if it holds that
      statistic or stands at the head or foot; or a first, last or largest row that holds the sums
      or means of the others.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> file = pathlib.Path(tempfile.mkdtemp()) / "yield.csv"
    >>> _ = file.write_text("Field trial;\\n\\nrain;yield\\n12,5;3,1\\n9,0;NA\\n")
    >>> read_table(file)
       rain  yield
    0  12.5    3.1
    1   9.0    NaN
    """
    if not isinstance(path, str | PathLike):
        raise RegselError(f"read_table needs the name of a file, not a {type(path).__name__}.")
    options = Options.of(
        sheet=sheet,
        header_row=header_row,
        skip_rows=skip_rows,
        keep_rows=keep_rows,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        missing=missing,
        factors=factors,
    )
    table = read_file(Path(path).expanduser(), options)
    can_wait = {name for name in table.faults if _formula_would_refuse(table.data[name])}
    urgent = (name for name in table.faults if strict or name not in can_wait)
    table.require(urgent, lambda name: Remedy("strict", False) if name in can_wait else None)
    if table.row_names is None:
        return table.data.reset_index(drop=True)
    return table.data.set_axis(table.row_names)


def _formula_would_refuse(column: pd.Series) -> bool:
    try:
        check_text("", column)
    except RegselError:
        return True
    return False


@dataclass(frozen=True)
class FileTable:
    """A file's table, labelled by row number, with the fault of each column that has one."""

    data: pd.DataFrame
    faults: dict[str, RegselError]
    row_names: pd.Index | None = None

    def require(
        self, names: Iterable[str], unused: Callable[[str], Remedy | None] = lambda name: None
    ) -> None:
        """Raise the first fault among these columns, with the way to leave its column unused."""
        for name in filter(self.faults.__contains__, names):
            remedy = unused(name)
            way_round = [" If you do not need the column, use ", remedy, "."] if remedy else []
            raise RegselError(*self.faults[name].args, *way_round)


def read_file(path: Path, options: Options) -> FileTable:
    """Read a table, but leave it to the caller to say which of its columns must be sound."""
    contents = read_bytes(path)
    is_workbook = contents.startswith(WORKBOOK_SIGNATURES)
    text = sheet_as_text(contents, options) if is_workbook else as_text(contents, options)
    del contents
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    try:
        layout = find_layout(text, replace(options, separator=",") if is_workbook else options)
        if is_workbook:  # Its numbers were written out just now, so their mark is known.
            layout = replace(layout, decimal=options.decimal or ".")
        return _read_body(text, layout, options)
    except (csv.Error, pd.errors.ParserError) as error:
        raise RegselError(
            f'The file cannot be split into cells. Look for a quote (") that is opened and '
            f"never closed. The parser says: {error}"
        ) from None


def _read_body(text: str, layout: Layout, options: Options) -> FileTable:
    factors = tuple(nearest_case(str(name), layout.names) for name in options.factors)
    options = replace(options, factors=factors)
    # R's header may be one cell short, so a factor is in its name's column or in the next.
    named = [j for j, name in enumerate(layout.names) if name in factors]
    cells = read_cells(text, layout, options, {j + shift for j in named for shift in (0, 1)})
    n_rows = len(cells)
    filled = cells.notna().to_numpy()
    if not (in_use := filled.any(axis=1)).any():
        raise RegselError("Every value in the file is missing. Check that it holds its data.")
    if not in_use.all():
        cells, filled = cells[in_use], filled[in_use]
    cells = drop_footnotes(cells, filled, options)
    used = np.flatnonzero(filled[: len(cells)].any(axis=0)).tolist()
    names, row_names = column_names(cells, used, layout, options)
    for name in set(options.factors) - set(names.values()):
        raise unknown_name("column", name, names.values())

    typed = dict(cells.items())
    texts = {
        j: TextColumn.of(names.get(j, ""), column, options)
        for j, column in typed.items()
        if column.dtype == object
    }
    columns, faults = {}, {}
    for j, name in names.items():
        columns[name] = column = typed[j]
        try:
            if j in texts:
                column = texts[j].as_values(layout.decimal, name in options.factors)
            elif options.codes:
                column = column.mask(column.isin(options.codes))
            columns[name] = _whole(column) if j in texts or len(cells) < n_rows else column
            refuse_missing_code(name, columns[name], options)
        except RegselError as fault:
            as_factor = [" If it holds labels, use ", options.adding("factors", [name]), "."]
            faults[name] = RegselError(*fault.args, *as_factor * isinstance(fault, NoLabelsError))
            columns[name] = column.mask(column.isin(MISSING))
    refuse_summary_rows(cells.index, list(columns.values()), list(texts.values()), options)
    refuse_misplaced_cells(text, layout.separator, cells, max(names) + 1, options)
    data = pd.DataFrame(columns, copy=False)
    return FileTable(data, faults, None if row_names is None else _labels(cells[row_names]))


def _whole(column: pd.Series) -> pd.Series:
    """Whole numbers as integers, as they would be in a file without blank rows or symbols."""
    if column.dtype.kind == "f" and (abs(values := column.to_numpy()) < 2**53).all():
        return column if (values % 1).any() else column.astype("int64")
    return column


def _labels(column: pd.Series) -> pd.Index | None:
    """Row names that say more than that the rows are in order."""
    labels = pd.Index(_whole(column).tolist())
    counting = any(labels.equals(pd.RangeIndex(first, first + len(labels))) for first in (0, 1))
    return None if counting else labels
