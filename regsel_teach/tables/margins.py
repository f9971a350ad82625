"""What surrounds the data in a table: names above, row names beside, and notes below."""

from collections import Counter

import pandas as pd

from ..arrays import Bools
from ..errors import RegselError, Remedy, listing
from .layout import Layout
from .names import tidy_name
from .options import Options
from .spelling import NUMBER_LIKE
from .values import describe_cells

#: Notes are looked for among this many rows at the foot of the table.
FOOT_ROWS = 10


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
    header = [tidy_name(name) for name in layout.names]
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
    _refuse_repeated(names)
    return names, row_names


def _counts_up(column: pd.Series) -> bool:
    usual_step = column.diff().median()
    return bool(column.is_monotonic_increasing and column.iloc[0] in (0, 1) and usual_step == 1)


def _are_row_names(column: pd.Series) -> bool:
    whole = column.dtype == object or (column % 1 == 0).all()
    return bool(whole and column.notna().all() and column.is_unique)


def _refuse_repeated(names: dict[int, str]) -> None:
    for name, count in Counter(names.values()).most_common(1):
        if count > 1:
            places = listing(j + 1 for j in names if names[j] == name)
            raise RegselError(f"Columns {places} are each named '{name}'. Rename all but one.")
