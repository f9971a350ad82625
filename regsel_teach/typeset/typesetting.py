"""LaTeX as MathML, which a browser sets at once, with no script, and a screen reader can speak.

Browsers never break a line within MathML. So a formula is cut where TeX would allow a break,
and its pieces are set side by side. On a wide page they look like one formula.
"""

import html
import re
from collections.abc import Callable, Iterable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from math_core import LatexError, LatexToMathML

RELATIONS = set("=≈≤≥<>∝≠≡∼≃⇒⇔⟹⟺→")
SIGNS = set("+−")
PRODUCTS = set("×·⋅")
#: An inline formula with no more characters than this is kept on one line.
SHORT = 26
#: Brackets that hold none of these keep their size. Chromium pads those that might grow.
TALL = {"mfrac", "mtable", "munder", "munderover", "msqrt", "mroot"}
#: The optional gap after a row's end, as in ``\\[3pt]``, which the converter would print.
ROW_GAP = re.compile(r"(?<=\\\\)\[-?[\d.]+\s*[a-z]{2}\]")
#: Chromium misplaces the accents that it stretches, or loses them. The style draws these instead.
RULE = "\N{COMBINING LOW LINE}"
NARROW_ACCENTS = {"\N{COMBINING CIRCUMFLEX ACCENT}": "ˆ", "~": "˜", "¯": "¯"}
#: Each command, group or script can add a level of nesting. A thousand levels cannot be written.
PART, MOST_PARTS = re.compile(r"[\\{^_]"), 700
TAG = re.compile(r"\\tag\{([^{}]*)\}")

_converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def typeset(latex: str, display: bool = False) -> str:
    r"""HTML for a formula. One that cannot be read is shown as typed, and marked.

    >>> typeset("x^2")
    '<span class="maths"><math><msup><mi>x</mi><mn>2</mn></msup></math></span>'
    """
    source, label = ROW_GAP.sub("", latex).strip(), ""
    if source.startswith(r"\displaystyle") and r"\begin{aligned}" in source:
        source, display = source.removeprefix(r"\displaystyle"), True
    if len(tags := TAG.findall(source)) == 1:
        source, label = TAG.sub("", source), f'<span class="tag">({html.escape(tags[0])})</span>'
    if len(PART.findall(source)) > MOST_PARTS:
        return _as_typed(latex, "It is too long. Divide it into several formulas.")
    try:
        mathml = _converter.convert_with_local_state(source, displaystyle=display)
        formula = ElementTree.fromstring(re.sub(r"&\w{5,};", lambda m: html.unescape(m[0]), mathml))
    except (LatexError, ElementTree.ParseError) as error:
        return _as_typed(latex, re.sub(r"^\d+: ", "", str(error)))
    _fix_small_brackets(formula)
    _fix_marks(formula)
    while len(formula) == 1 and formula[0].tag == "mrow" and _is_plain_group(formula[0]):
        formula = formula[0]
    if display:
        return f'<span class="formula">{_aligned(formula) or _line(formula)}{label}</span>'
    is_short = len("".join(formula.itertext())) <= SHORT
    pieces = [list(formula)] if is_short else _cut(formula, _is_one_of(RELATIONS | SIGNS))
    return f'<span class="maths">{"<wbr>".join(_math(piece, False) for piece in pieces)}</span>'


def _as_typed(latex: str, why: str) -> str:
    return f'<code class="maths-error" title="{html.escape(why)}">{html.escape(latex)}</code>'


def _is_plain_group(group: Element) -> bool:
    return not group.attrib and not any(_is_bracket(part) for part in group)


def _is_bracket(part: Element) -> bool:
    return part.tag == "mo" and part.text in set("()[]{}|‖") and part.get("stretchy") != "false"


def _fix_small_brackets(formula: Element) -> None:
    for group in formula.iter("mrow"):
        if not any(part.tag in TALL for part in group.iter()):
            for bracket in filter(_is_bracket, group):
                bracket.set("stretchy", "false")


def _fix_marks(formula: Element) -> None:
    """The font's prime is small and raised already, and its hat needs the style's help."""
    for power in list(formula.iter("msup")):
        if power[1].text in ("′", "″"):
            power.tag = "mrow"
            power[1].attrib.update(lspace="0", rspace="0")
    for marked in [*formula.iter("mover"), *formula.iter("munder")]:
        base, accent = marked
        if accent.text == RULE:
            marked.tag, marked.attrib = "mrow", {"class": f"{marked.tag}-rule"}
            marked.remove(accent)
        accent.text = NARROW_ACCENTS.get(accent.text or "", accent.text)
        if accent.text in NARROW_ACCENTS.values():
            is_wide = len("".join(base.itertext())) > 1
            accent.attrib = {"stretchy": "false", "class": "accent wide" if is_wide else "accent"}
    for root in formula.iter("msqrt"):  # Over a short letter, the sign would hang below the line.
        root.append(Element("mspace", height="0.7em"))


def _aligned(formula: Element) -> str:
    """Rows that are aligned at one place, as a grid. Other formulas give nothing."""
    if [part.tag for part in formula] != ["mtable"]:
        return ""
    rows = list(formula[0])
    if not all(len(row) == 2 and "right" in row[0].get("style", "") for row in rows):
        return ""
    cells = "".join(_line(cell) for row in rows for cell in row)
    return f'<span class="aligned">{cells}</span>'


def _line(parts: Iterable[Element]) -> str:
    """Nested pieces, so that a line breaks at a wide space first, then a relation, then a sign."""

    def nest(parts: Iterable[Element], rules: list[Callable[[Element], bool]]) -> str:
        if not rules:
            return _math(parts, True)
        pieces = [nest(piece, rules[1:]) for piece in _cut(parts, rules[0])]
        return pieces[0] if len(pieces) == 1 else f'<span class="pieces">{"".join(pieces)}</span>'

    rules = [_is_gap, _is_one_of(RELATIONS), _is_one_of(SIGNS), _is_one_of(PRODUCTS)]
    return f'<span class="line">{nest(parts, rules)}</span>'


def _is_gap(part: Element) -> bool:
    return part.tag == "mspace" and part.get("width") in ("1em", "2em")


def _is_one_of(operators: set[str]) -> Callable[[Element], bool]:
    return lambda part: part.tag == "mo" and part.text in operators


def _cut(parts: Iterable[Element], starts_piece: Callable[[Element], bool]) -> list[list[Element]]:
    pieces: list[list[Element]] = [[]]
    for part in parts:
        last = pieces[-1][-1] if pieces[-1] else None
        # After an operator or an opening bracket, a sign belongs to the number that follows.
        follows_value = last is not None and (last.tag != "mo" or last.text in set(")]}|!′,"))
        if follows_value and starts_piece(part) and not _is_gap(pieces[-1][-1]):
            pieces.append([])
            if part.tag == "mo":
                part.set("form", "infix")
        pieces[-1].append(part)
    return pieces


def _math(parts: Iterable[Element], display: bool) -> str:
    math = Element("math", {"displaystyle": "true"} if display else {})
    math.extend(parts)
    if len(math) == 0:
        return ""
    return ElementTree.tostring(math, "unicode", short_empty_elements=False)
