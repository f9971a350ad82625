"""Keep users' text as text, wherever it is written."""

import html
import re
import unicodedata

#: Comments, which no notebook shows, divide a saved derivation. Escaped text can never hold one.
BEFORE_STEP, BEFORE_REMARK = "\n\n<!-- step -->\n\n", "\n\n<!-- remark -->\n\n"


def as_html(text: object) -> str:
    """Text for a page. Each dollar sign stands alone, so that no two enclose mathematics."""
    return html.escape(str(text)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def without_typesetting(markup: str) -> str:
    """HTML in which MathJax, whether version 2 or 3, looks for no mathematics."""
    return f'<div class="mathjax_ignore tex2jax_ignore">{markup}</div>'


def html_in_markdown(markup: str) -> str:
    """A block of HTML that Markdown passes on whole, finding no formula or paragraph in it."""
    # JupyterLab looks for code, and for its own @@1@@ in place of a formula, even within HTML.
    return re.sub(r"[$\\`@\r\n]", lambda match: f"&#{ord(match[0])};", markup)


def as_plot_label(text: object) -> str:
    """Text for Matplotlib, which would otherwise typeset whatever two dollar signs enclose."""
    return str(text).replace("$", r"\$")


def as_spreadsheet_cell(text: str) -> str:
    """Text for a CSV file. The apostrophe stops a spreadsheet from running it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_markdown(text: str) -> str:
    r"""A paragraph in which Markdown finds no emphasis, link, formula, heading or list.

    >>> print(as_markdown("- a*b costs $5 in my_town"))
    \- a\*b costs \$5 in my_town
    """
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=:]))", r"\1\\", as_markdown_cell(text))


def as_markdown_cell(text: str) -> str:
    """Text for a cell of a pipe table, or within a line."""
    # An underscore between two letters or digits is plain text already.
    special = r"[\\`*\[\]<>|$&#@^]|~(?! )|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(special, r"\\\g<0>", " ".join(text.split()))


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
