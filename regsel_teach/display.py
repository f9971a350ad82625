"""How results print: the same sentences and tables as plain text and as HTML."""

import math
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, TypeVar

import pandas as pd

from .errors import RegselError, whole_number
from .escaping import as_html, without_typesetting

MOST_ROWS = 64
INTERCEPT_ONLY = "(intercept only)"

Table = TypeVar("Table", pd.DataFrame, pd.Series)


def format_terms(terms: Sequence[str]) -> str:
    """A model's terms as the right-hand side of a formula."""
    return " + ".join(terms) or INTERCEPT_ONLY


def format_number(value: float, digits: int = 3) -> str:
    """Round to `digits` decimals, or use an exponent where decimals would hide the number.

    >>> [format_number(v) for v in (-102.3703, 0.0, 2.5e-14, float("nan"))]
    ['-102.370', '0.000', '2.50e-14', 'undefined']
    """
    if math.isnan(value):
        return "undefined"
    if value and not 10.0**-digits / 2 <= abs(value) < 1e9 and (digits or abs(value) > 1):
        return f"{value:.2e}"
    return f"{value:z.{digits}f}"


def _format_cell(value: object, digits: int) -> str:
    if isinstance(value, tuple):
        return format_terms([str(term) for term in value])
    if isinstance(value, Real) and not isinstance(value, Integral):
        return format_number(float(value), digits)
    return str(value)


@dataclass(frozen=True, repr=False)
class Report:
    """Sentences and tables under an optional title, with numbers rounded for reading."""

    title: str = ""
    parts: Sequence[str | pd.DataFrame] = ()
    digits: int = 3

    def __repr__(self) -> str:
        blocks = [p if isinstance(p, str) else self._text_table(p) for p in self.parts]
        return "\n\n".join(filter(None, [self.title, *blocks]))

    def _repr_html_(self) -> str:
        title = f"<p><strong>{as_html(self.title)}</strong></p>" if self.title else ""
        blocks = [
            f"<p>{as_html(part)}</p>" if isinstance(part, str) else self._html_table(part)
            for part in self.parts
            if len(part) or not isinstance(part, str)
        ]
        return without_typesetting(title + "".join(blocks))

    def _cells(self, table: pd.DataFrame) -> tuple[list[list[str]], list[bool]]:
        """The header and rows as text, and whether each column is aligned to the right."""
        shown = table.head(MOST_ROWS)
        columns = [(str(name), values) for name, values in shown.items()]
        if any(shown.index.names) or not pd.api.types.is_integer_dtype(shown.index):
            labels = shown.index.to_frame()
            names = [str(name or "") for name in shown.index.names]
            columns[:0] = zip(names, (values for _, values in labels.items()), strict=True)
        text = [[name, *(_format_cell(v, self.digits) for v in values)] for name, values in columns]
        rows = [list(row) for row in zip(*text, strict=True)]
        if len(table) > MOST_ROWS:
            rows.append([f"… {len(table) - MOST_ROWS:,} more rows", *[""] * (len(columns) - 1)])
        return rows, [pd.api.types.is_numeric_dtype(values) for _, values in columns]

    def _text_table(self, table: pd.DataFrame) -> str:
        rows, right = self._cells(table)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            "  ".join(
                cell.rjust(width) if numeric else cell.ljust(width)
                for cell, width, numeric in zip(row, widths, right, strict=True)
            ).rstrip()
            for row in rows
        )

    def _html_table(self, table: pd.DataFrame) -> str:
        rows, right = self._cells(table)
        styles = ["right;white-space:nowrap" if numeric else "left" for numeric in right]

        def line(row: list[str], tag: str) -> str:
            cells = (
                f'<{tag} style="text-align:{style}">{as_html(cell)}</{tag}>'
                for cell, style in zip(row, styles, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>\n"

        head = "".join(line(row, "th") for row in rows[:1])
        body = "".join(line(row, "td") for row in rows[1:])
        return f'<table style="margin-left:0"><thead>{head}</thead><tbody>{body}</tbody></table>'


class Reported:
    """A result that prints as its `report`."""

    def report(self) -> Report:
        """What the result shows of itself."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.report())

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()


def show(table: pd.DataFrame | pd.Series, digits: int = 3, title: str = "") -> Report:
    """Present a table with rounded numbers and every model's terms written out in full.

    A table from a search also says if cases were dropped, how far the search went, and whether
    `max_size` kept out a better model.

    Parameters
    ----------
    table
        A DataFrame or a Series.
    digits
        How many decimals to show.
    title
        A line above the table.

    Examples
    --------
    >>> show(pd.DataFrame({"terms": [(), ("x1", "x2")], "rss": [2715.763, 57.904]}), digits=1)
    terms                rss
    (intercept only)  2715.8
    x1 + x2             57.9
    """
    if not isinstance(table, pd.DataFrame | pd.Series):
        raise RegselError("rt.show takes a table. Other results show themselves at a cell's end.")
    digits = whole_number("digits", digits)
    if isinstance(table, pd.Series):
        table = table.to_frame("" if table.name is None else table.name)
    return Report(title, [*table.attrs.get("notes", ()), table], digits)


def with_notes(table: Table, frame: Any, cap_note: str = "") -> Table:
    """Keep with a table what it must not be read without: lost cases or columns, and the cap."""
    notes = [frame.describe() if frame.n_dropped or frame.notes else "", cap_note]
    table.attrs.update(
        n_dropped=frame.n_dropped, cap_note=cap_note, notes=tuple(filter(None, notes))
    )
    return table


def table_of_models(table: pd.DataFrame, frame: Any, cap_note: str = "") -> pd.DataFrame:
    """`with_notes`, for a table that a notebook should show with its terms whole and as typed."""
    marks = [f"{frame.n_dropped:,} dropped"] * bool(frame.n_dropped) + ["max_size binds"] * bool(
        cap_note
    )
    if marks:  # pandas prints this in the table's corner
        table.columns.name = "; ".join(marks)
    # A notebook asks this one table how to show it. No other DataFrame is affected.
    vars(table)["_repr_html_"] = partial(_whole_and_as_typed, weakref.ref(table))
    return with_notes(table, frame, cap_note)


def _whole_and_as_typed(reference: "weakref.ref[Any]") -> str | None:
    table: Any = reference()
    with pd.option_context("display.max_colwidth", None):
        markup = type(table)._repr_html_(table)
    notes = "".join(f"<p>{as_html(note)}</p>" for note in table.attrs.get("notes", ()))
    return markup and without_typesetting(notes + markup)
