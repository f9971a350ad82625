"""Keep users' text as text, wherever it is written."""

import html
import re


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
