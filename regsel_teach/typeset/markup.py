"""Markdown and HTML, as Jupyter reads them, made into typeset HTML that can run nothing."""

import re
import secrets

import mistune
import nh3
from bs4 import BeautifulSoup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from .typesetting import typeset

_DOLLARS = r"""
      \$\$(?P<display>.+?)\$\$
    | (?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.+?\\end\{(?P=name)\})
    | \$(?P<inline>(?:[^$\\\n]|\\.|\n(?!\s*\n))+?)\$(?!\d)(?P<stop>[,.;:?)]*)
"""
#: Code, users' text and escaped dollars match too, so that no formula is found within them.
IN_MARKDOWN = re.compile(
    r"""(?P<fence>```+|~~~+).*?(?P=fence) | (?P<ticks>`+)(?:[^\n]|\n(?!\n))+?(?P=ticks) | \\\$
    | <div\ class="mathjax_ignore.*?</div> | <span>\$</span>
    | \\\\\((?P<round>.+?)\\\\\) | \\\\\[(?P<square>.+?)\\\\\] |"""
    + _DOLLARS,
    re.VERBOSE | re.DOTALL,
)
IN_HTML = re.compile(
    r"\\\((?P<round>.+?)\\\) | \\\[(?P<square>.+?)\\\] |" + _DOLLARS, re.VERBOSE | re.DOTALL
)
NOT_TYPESET = "pre, code, script, style, .mathjax_ignore, .tex2jax_ignore"

MATHML_TAGS = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
    mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
MATHML_ATTRIBUTES = """accent accentunder columnspan depth display displaystyle form height largeop
    linethickness lspace mathvariant maxsize minsize movablelimits notation rspace scriptlevel
    stretchy symmetric voffset width"""
#: Nothing here can load a file, or lay one thing over another.
STYLES = """background-color border border-bottom border-left border-right border-top color
    font-style font-weight justify-items margin-left padding-left padding-right text-align
    vertical-align white-space width"""


def _without_data_links(tag: str, attribute: str, value: str) -> str | None:
    """A picture may be written into the page, but a link may not lead to a page within itself."""
    scheme = re.sub(r"[\x00-\x20]", "", value).lower()
    return None if attribute == "href" and scheme.startswith("data:") else value


_cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(MATHML_TAGS.split()) | {"tfoot"},
    attributes={
        **nh3.ALLOWED_ATTRIBUTES,
        **{tag: set(MATHML_ATTRIBUTES.split()) for tag in MATHML_TAGS.split()},
        "*": {"class", "style", "title"},
        "details": {"open"},
    },
    attribute_filter=_without_data_links,
    filter_style_properties=set(STYLES.split()),
    url_schemes={"http", "https", "mailto", "data", "attachment"},
    link_rel=None,
)


class _Renderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        return code_html(code, (info or "").partition(" ")[0])


_markdown = mistune.create_markdown(
    renderer=_Renderer(escape=False, allow_harmful_protocols=True),  # The cleaner sees to both.
    plugins=["table", "strikethrough", "url"],
)


def code_html(code: str, language: str = "python") -> str:
    """Code, coloured if its language is known."""
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    return str(highlight(code, lexer, HtmlFormatter()))


def markdown_html(text: str) -> str:
    """HTML for Markdown with mathematics. Scripts, and whatever else could act, are removed.

    The page needs the style sheet that `fonts.maths_style` gives, and nothing else.

    Parameters
    ----------
    text
        Markdown as in a notebook, with LaTeX between dollar signs.

    Examples
    --------
    >>> markdown_html("*Let* $x$ <script>alert(1)</script>")
    '<p><em>Let</em> <span class="maths"><math><mi>x</mi></math></span> </p>\\n'
    """
    formulas = _Formulas()
    return _cleaner.clean(formulas.put_back(str(_markdown(IN_MARKDOWN.sub(formulas.take, text)))))


def safe_html(markup: str) -> str:
    """The same for a cell's output that is HTML already."""
    if "$" in markup or "\\" in markup:
        formulas, page = _Formulas(), BeautifulSoup(markup, "html.parser")
        verbatim = {id(text) for part in page.select(NOT_TYPESET) for text in part.strings}
        for text in list(page.strings):
            if id(text) not in verbatim:
                text.replace_with(IN_HTML.sub(formulas.take, text))
        markup = formulas.put_back(str(page))
    return _cleaner.clean(markup)


class _Formulas:
    """Keeps formulas aside, since Markdown would take their stars and bars for its own."""

    def __init__(self) -> None:
        self._mark = f"formula{secrets.token_hex(8)}"
        self._typeset: list[str] = []

    def take(self, match: re.Match[str]) -> str:
        display = match["display"] or match["square"] or match["environment"]
        latex = display or match["inline"] or match["round"]
        if latex is None:
            return match[0]
        line = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
        if line.lstrip().startswith(">"):
            latex = re.sub(r"\n *>", "\n", latex)  # The margin of a quotation.
        formula = typeset(latex, display=bool(display))
        if match["stop"]:  # A comma must not begin the next line.
            formula = f'<span class="maths">{formula}{match["stop"]}</span>'
        self._typeset.append(formula)
        return f"{self._mark}n{len(self._typeset) - 1}n"

    def put_back(self, markup: str) -> str:
        return re.sub(rf"{self._mark}n(\d+)n", lambda match: self._typeset[int(match[1])], markup)
