"""How results print: the same sentences and tables as plain text, HTML, LaTeX and Markdown."""

import math
import re
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, TypeVar

import pandas as pd

from .errors import RegselError, whole_number
from .escaping import as_html, as_latex, as_markdown, as_markdown_cell, without_typesetting

MOST_ROWS = 64
#: In LaTeX, the cells of a text column wrap if one has more characters than this.
LONG_CELL = 40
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


def format_significant(value: float, digits: int = 4) -> str:
    """At least this many significant digits, with an exponent only for the very small or large.

    >>> [format_significant(v) for v in (123456.7, 1.5, -0.00123456, 2.5e-14)]
    ['123457', '1.500', '-0.001235', '2.50e-14']
    """
    if value == 0:
        return "0"
    if 1e7 <= abs(value) < math.inf:
        return f"{value:.{digits - 1}e}"
    if not 1e-4 <= abs(value) < 1e7:
        return format_number(value)
    power = int(f"{value:.{digits - 1}e}".partition("e")[2])
    return f"{value:.{max(0, digits - 1 - power)}f}"


@dataclass(frozen=True)
class Cells:
    """A table as text. The first row is its header."""

    rows: list[list[str]]
    numeric: list[bool]  #: for each column; numbers are aligned to the right

    @property
    def widths(self) -> list[int]:
        """The number of characters in each column's longest cell."""
        return [max(map(len, column)) for column in zip(*self.rows, strict=True)]

    def padded(self, least: int = 0) -> list[list[str]]:
        """The rows, with spaces that line the columns up."""
        columns = list(zip(self.widths, self.numeric, strict=True))
        return [
            [
                cell.rjust(max(width, least)) if numeric else cell.ljust(max(width, least))
                for cell, (width, numeric) in zip(row, columns, strict=True)
            ]
            for row in self.rows
        ]

    def text(self) -> str:
        """Plain text, in columns."""
        return "\n".join("  ".join(row).rstrip() for row in self.padded())

    def html(self) -> str:
        """An HTML table, in which no number is broken over two lines."""
        styles = ["right;white-space:nowrap" if numeric else "left" for numeric in self.numeric]

        def line(row: list[str], tag: str) -> str:
            tagged = (
                f'<{tag} style="text-align:{style}">{as_html(cell)}</{tag}>'
                for cell, style in zip(row, styles, strict=True)
            )
            return f"<tr>{''.join(tagged)}</tr>\n"

        head = "".join(line(row, "th") for row in self.rows[:1])
        body = "".join(line(row, "td") for row in self.rows[1:])
        return f'<table style="margin-left:0"><thead>{head}</thead><tbody>{body}</tbody></table>'

    def markdown(self) -> str:
        """A pipe table, as GitHub, Jupyter, Quarto and pandoc read it."""
        escaped = Cells([list(map(as_markdown_cell, row)) for row in self.rows], self.numeric)
        header, *body = escaped.padded(least=3)
        rule = [
            "-" * (len(name) - 1) + ":" if numeric else ":" + "-" * (len(name) - 1)
            for name, numeric in zip(header, self.numeric, strict=True)
        ]
        return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body])

    def latex(self) -> str:
        """A ``tabular`` environment."""
        kinds = [
            "r" if numeric else r"p{0.4\linewidth}" if width > LONG_CELL else "l"
            for width, numeric in zip(self.widths, self.numeric, strict=True)
        ]
        writers = [_latex_number if numeric else as_latex for numeric in self.numeric]
        header = [as_latex(name) for name in self.rows[0]]
        body = [[write(c) for write, c in zip(writers, row, strict=True)] for row in self.rows[1:]]
        head, *lines = (
            " & ".join(row) + r" \\" for row in Cells([header, *body], self.numeric).padded()
        )
        begin, end = rf"\begin{{tabular}}{{{''.join(kinds)}}}", r"\end{tabular}"
        return "\n".join([begin, r"\hline", head, r"\hline", *lines, r"\hline", end])


def _latex_number(text: str) -> str:
    if not (number := re.fullmatch(r"(-?[\d.]+|-?inf)(?:e([-+]\d+))?", text)):
        return as_latex(text)
    power = rf" \times 10^{{{int(number[2])}}}" if number[2] else ""
    return "$" + number[1].replace("inf", r"\infty") + power + "$"


@dataclass(frozen=True, repr=False)
class Report:
    """Sentences and tables under an optional title, with numbers rounded for reading."""

    title: str = ""
    parts: Sequence[str | pd.DataFrame] = ()
    digits: int = 3
    significant: bool = False  #: whether `digits` counts significant digits, and not decimals

    def __repr__(self) -> str:
        blocks = [p if isinstance(p, str) else self._cells(p).text() for p in self.parts]
        return "\n\n".join(filter(None, [self.title, *blocks]))

    def _repr_html_(self) -> str:
        title = f"<p><strong>{as_html(self.title)}</strong></p>" if self.title else ""
        blocks = [
            f"<p>{as_html(part)}</p>" if isinstance(part, str) else self._cells(part).html()
            for part in self.parts
            if len(part) or not isinstance(part, str)
        ]
        return without_typesetting(title + "".join(blocks))

    def to_latex(self) -> str:
        r"""LaTeX for a report, with every row and note. It needs no LaTeX package.

        Examples
        --------
        >>> print(show(pd.DataFrame({"cost ($)": [-1.5]}), digits=1).to_latex())
        \noindent \begin{tabular}{r}
        \hline
        cost (\$) \\
        \hline
           $-1.5$ \\
        \hline
        \end{tabular}
        """
        heading = rf"\textbf{{{as_latex(self.title)}}}" if self.title.strip() else ""
        blocks = filter(None, [heading, *self._in_full(as_latex, Cells.latex)])
        return "\n\n\\medskip\n".join(rf"\noindent {block}" for block in blocks)

    def to_markdown(self) -> str:
        """Markdown for a report, with every row and note.

        Examples
        --------
        >>> print(show(pd.DataFrame({"terms": [("a", "b")], "rss": [57.904]})).to_markdown())
        | terms |    rss |
        | :---- | -----: |
        | a + b | 57.904 |
        """
        heading = f"**{as_markdown(self.title)}**" if self.title.strip() else ""
        return "\n\n".join(filter(None, [heading, *self._in_full(as_markdown, Cells.markdown)]))

    def _in_full(self, sentence: Callable[[str], str], table: Callable[[Cells], str]) -> list[str]:
        return [
            sentence(part) if isinstance(part, str) else table(self._cells(part, most=len(part)))
            for part in self.parts
        ]

    def _cell(self, value: object) -> str:
        if isinstance(value, tuple):
            return format_terms([str(term) for term in value])
        if isinstance(value, Real) and not isinstance(value, Integral):
            write = format_significant if self.significant else format_number
            return write(float(value), self.digits)
        return str(value)

    def _cells(self, table: pd.DataFrame, most: int = MOST_ROWS) -> Cells:
        shown = table.head(most)
        columns = [(str(name), values) for name, values in shown.items()]
        if any(shown.index.names) or not pd.api.types.is_integer_dtype(shown.index):
            labels = shown.index.to_frame()
            names = [str(name or "") for name in shown.index.names]
            columns[:0] = zip(names, (values for _, values in labels.items()), strict=True)
        text = [[name, *map(self._cell, values)] for name, values in columns]
        rows = [list(row) for row in zip(*text, strict=True)] or [[]]
        if len(table) > most:
            rows.append([f"… {len(table) - most:,} more rows", *[""] * (len(columns) - 1)])
        return Cells(rows, [pd.api.types.is_numeric_dtype(values) for _, values in columns])


def pages_of(table: pd.DataFrame) -> list[pd.DataFrame]:
    """A table in pieces that a report shows in full."""
    return [table.iloc[start : start + MOST_ROWS] for start in range(0, len(table), MOST_ROWS)]


class Reported:
    """A result that prints as its `report`."""

    def report(self) -> Report:
        """What the result shows of itself.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.best_model("y ~ .", rt.load_dataset("hald")).report().title
        'y ~ x1 + x2'
        """
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.report())

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()

    def to_latex(self) -> str:
        """What the result shows, as LaTeX for a report. It needs no LaTeX package.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> latex = rt.best_model("y ~ .", rt.load_dataset("hald")).summary().to_latex()
        >>> "begin{tabular}{lrrrr}" in latex
        True
        """
        return self.report().to_latex()

    def to_markdown(self) -> str:
        """What the result shows, as Markdown for a report.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.best_model("y ~ .", rt.load_dataset("hald")).summary().to_markdown()[:15]
        '**y ~ x1 + x2**'
        """
        return self.report().to_markdown()


def show(table: pd.DataFrame | pd.Series, digits: int = 3, title: str = "") -> Report:
    """Present a table with rounded numbers and every model's terms written out in full.

    A table from a search also says if cases were dropped, how far the search went, and whether
    `max_size` kept out a better model. The result's ``to_latex()`` and ``to_markdown()`` write it
    for a report.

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
    marks = [f"{frame.n_dropped:,} dropped"] if frame.n_dropped else []
    marks += ["max_size binds"] if cap_note else []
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
