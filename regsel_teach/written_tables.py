"""Sentences and tables as LaTeX or Markdown, to paste into a report. All text stays text."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

#: In LaTeX, the cells of a text column wrap if one has more characters than this.
LONG_CELL = 40


@dataclass(frozen=True)
class Cells:
    """A table as text. The first row is its header."""

    rows: list[list[str]]
    numeric: list[bool]  #: for each column; numbers are aligned to the right

    @property
    def widths(self) -> list[int]:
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


def markdown_of(title: str, parts: Sequence[str | Cells]) -> str:
    """Paragraphs and pipe tables, as GitHub, Jupyter, Quarto and pandoc read them."""
    heading = f"**{as_markdown(title)}**" if title.strip() else ""
    blocks = [as_markdown(p) if isinstance(p, str) else _markdown_table(p) for p in parts]
    return "\n\n".join(filter(None, [heading, *blocks]))


def _markdown_table(cells: Cells) -> str:
    escaped = Cells([[_inline_markdown(cell) for cell in row] for row in cells.rows], cells.numeric)
    header, *body = escaped.padded(least=3)
    rule = [
        "-" * (len(name) - 1) + ":" if numeric else ":" + "-" * (len(name) - 1)
        for name, numeric in zip(header, cells.numeric, strict=True)
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body])


def as_markdown(text: str) -> str:
    r"""A paragraph in which Markdown finds no emphasis, link, formula, heading or list.

    >>> print(as_markdown("- a*b costs $5 in my_town"))
    \- a\*b costs \$5 in my_town
    """
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=:]))", r"\1\\", _inline_markdown(text))


def _inline_markdown(text: str) -> str:
    # An underscore between two letters or digits is plain text already.
    special = r"[\\`*\[\]<>|$&#@^]|~(?! )|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(special, r"\\\g<0>", " ".join(text.split()))


def latex_of(title: str, parts: Sequence[str | Cells]) -> str:
    """Paragraphs and ``tabular`` environments, which need no LaTeX package."""
    heading = rf"\textbf{{{as_latex(title)}}}" if title.strip() else ""
    blocks = [as_latex(p) if isinstance(p, str) else _latex_table(p) for p in parts]
    return "\n\n\\medskip\n".join(rf"\noindent {block}" for block in [heading, *blocks] if block)


def _latex_table(cells: Cells) -> str:
    kinds = [
        "r" if numeric else r"p{0.4\linewidth}" if width > LONG_CELL else "l"
        for width, numeric in zip(cells.widths, cells.numeric, strict=True)
    ]
    writers = [_latex_number if numeric else as_latex for numeric in cells.numeric]
    header = [as_latex(name) for name in cells.rows[0]]
    body = [[write(c) for write, c in zip(writers, row, strict=True)] for row in cells.rows[1:]]
    head, *lines = (
        " & ".join(row) + r" \\" for row in Cells([header, *body], cells.numeric).padded()
    )
    begin, end = rf"\begin{{tabular}}{{{''.join(kinds)}}}", r"\end{tabular}"
    return "\n".join([begin, r"\hline", head, r"\hline", *lines, r"\hline", end])


def _latex_number(text: str) -> str:
    if not (number := re.fullmatch(r"(-?[\d.]+|-?inf)(?:e([-+]\d+))?", text)):
        return as_latex(text)
    power = rf" \times 10^{{{int(number[2])}}}" if number[2] else ""
    return "$" + number[1].replace("inf", r"\infty") + power + "$"


_IN_TEXT = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[*"},  # At a row's start, \\ would take them for options.
    **{"^": r"\textasciicircum{}", "`": r"\textasciigrave{}", "'": r"\textquotesingle{}"},
    '"': r'\texttt{"}',
}
_IN_MATHS = {
    **{mark: mark for mark in "<>|"},
    **{"\\": r"\backslash", "~": r"\sim", "−": "-", "′": "'", "∞": r"\infty", "√": r"\surd"},
    **{"≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx", "∝": r"\propto"},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{"λ": r"\lambda", "Λ": r"\Lambda", "ς": r"\varsigma"},
}
_HAT = "\N{COMBINING CIRCUMFLEX ACCENT}"


def as_latex(text: str) -> str:
    r"""Text that LaTeX prints as it stands. Scripts other than Latin and Greek need their fonts.

    >>> print(as_latex("5% of CO₂ & α"))
    5\% of CO\textsubscript{2} \& $\alpha$
    """
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    written = re.sub(f"(.)({_HAT})?", lambda found: _latex_letter(*found.groups()), text)
    return re.sub("([-,])(?=\\1)", r"\1{}", written)  # Two hyphens would become a dash.


def _latex_letter(letter: str, hat: str | None) -> str:
    maths = _IN_MATHS.get(letter)
    if not maths and ("α" <= letter <= "ω" or "Α" <= letter <= "Ω"):
        name = unicodedata.name(letter, "").rpartition(" ")[2]
        maths = "\\" + (name.lower() if letter.islower() else name.title())
    if maths:
        return rf"$\hat{{{maths}}}$" if hat else f"${maths}$"
    place = unicodedata.decomposition(letter).partition(" ")[0]
    if place in ("<sub>", "<super>"):
        return rf"\text{place[1:-1]}script{{{as_latex(unicodedata.normalize('NFKC', letter))}}}"
    plain = _IN_TEXT.get(letter, letter)
    return rf"\^{{{plain}}}" if hat else plain
