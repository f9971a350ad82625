"""A finished derivation and its steps, as plain text and typeset."""

import html
import re
import textwrap
import unicodedata
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Numbers
from ..display import Report
from ..escaping import BEFORE_REMARK, BEFORE_STEP, html_in_markdown
from .expressions import Constant, Expression, Notation, Symbol, write_number
from .plain_text import formula_as_text

PAGE_WIDTH = 88
LINE_WIDTH = 72
UNBREAKABLE = "\N{NO-BREAK SPACE}"
INLINE_MATHS = re.compile(r"\$(.+?)\$")


def _prose_as_text(prose: str, space: str = " ") -> str:
    """The package's own sentences, whose mathematics stands between dollar signs."""
    return INLINE_MATHS.sub(lambda match: formula_as_text(match[1]).replace(" ", space), prose)


def _prose_as_paragraph(prose: str, first: str = "", rest: str = "") -> str:
    """The same sentences, wrapped so that no line ends within a formula."""
    return _wrap(_prose_as_text(prose, UNBREAKABLE), first, rest).replace(UNBREAKABLE, " ")


def prose_as_markdown(prose: str) -> str:
    """The same sentences for a notebook. The braces keep each formula on one line."""
    pieces = INLINE_MATHS.split(prose)
    pieces[::2] = [re.sub(r"([*_`\[])", r"\\\1", html.escape(p, quote=False)) for p in pieces[::2]]
    pieces[1::2] = [f"${{{formula}}}$" for formula in pieces[1::2]]
    # VS Code sees no formula in "$i$th", unless an invisible word joiner follows it.
    return re.sub(r"\}\$(?=\w)", "}$&#8288;", "".join(pieces))


@dataclass(frozen=True, repr=False, eq=False)
class Step:
    """A reason, a formula, the formula with the model's numbers put in, and the result.

    `left` equals, or is approximated by, each of the `forms` in turn. The numbers go into the last.
    """

    prose: str
    left: Expression
    forms: tuple[Expression, ...]
    values: Numbers
    is_approximation: bool = False
    case: int = 0

    @property
    def reason(self) -> str:
        """Why the step is taken."""
        return _prose_as_text(self.prose)

    @property
    def formula(self) -> str:
        """The step in symbols."""
        sides = [form.write() for form in self.forms]
        return f"{self.left.write()} {'≈' if self.is_approximation else '='} {' = '.join(sides)}"

    @property
    def numbers(self) -> str:
        """The right-hand side with the model's numbers put in."""
        return self.forms[-1].write(Notation(numbers=True, case=self.case))

    @property
    def result(self) -> float:
        """What the numbers come to, unrounded. It is NaN if they are undefined."""
        return self._shown(self.values)

    @property
    def exact(self) -> float:
        """The left-hand side, which differs from `result` only in an approximation."""
        return self._shown(self.left.value) if self.is_approximation else self.result

    @property
    def error(self) -> float:
        """The result less the exact value."""
        return float((Constant(self.result) - self.exact).value)

    @property
    def defines(self) -> Symbol | None:
        """The symbol that stands for this step's result, if there is one."""
        named = self.forms[0] if self.is_approximation else self.left
        return Symbol(named.latex, self.result) if isinstance(named, Symbol) else None

    @property
    def latex(self) -> str:
        """The whole equation, for an amsmath display."""
        lines = r" \\[3pt] &".join(self._lines(latex=True))
        return (
            rf"\begin{{aligned}} {self.left.write(Notation(latex=True))} &{lines} \end{{aligned}}"
        )

    def as_text(self, label: str = "") -> str:
        """The step for a terminal, with `label` in its margin."""
        margin, left = " " * len(label), self.left.write()
        under = " " * sum(not unicodedata.combining(character) for character in left)
        blocks = [_prose_as_paragraph(self.prose, label, margin)]
        for row, line in enumerate(self._lines(latex=False)):
            start = f"{margin}    {under if row else left} "
            blocks.append(_wrap(line, start, f"{margin}    {under}     "))
        if self.is_approximation:
            blocks.append(f"{margin}    {self._cost()}")
        return "\n".join(blocks)

    def as_markdown(self, label: str = "") -> str:
        """The step for a notebook, with `label` before its reason."""
        blocks = [label + prose_as_markdown(self.prose), f"$$\n{self.latex}\n$$"]
        if self.is_approximation:
            blocks.append(f"**{self._cost()}**")
        return "\n\n".join(blocks)

    def __repr__(self) -> str:
        return self.as_text()

    def _repr_markdown_(self) -> str:
        return self.as_markdown()

    def _shown(self, values: Numbers) -> float:
        return float(values[self.case] if np.ndim(values) else values)

    def _cost(self) -> str:
        figures = {"Exact": self.exact, "approximate": self.result, "error": self.error}
        return ", ".join(f"{name} {write_number(value).text}" for name, value in figures.items())

    def _sides(self, latex: bool) -> list[str]:
        sides = [form.write(Notation(latex)) for form in self.forms]
        sides.append(self.forms[-1].write(Notation(latex, numbers=True, case=self.case)))
        sides.append(write_number(self.result, latex).text)
        return sides

    def _lines(self, latex: bool) -> list[str]:
        """What follows the left-hand side: one line if it fits, or else one for each form."""
        plain, sides = self._sides(latex=False), self._sides(latex)
        signs = ["="] * len(sides)
        if self.is_approximation:
            signs[0] = r"\approx" if latex else "≈"
        lines = [f"{sign} {side}" for sign, side in zip(signs, sides, strict=True)]
        while len(plain) > 1 and plain[-1] == plain[-2]:
            del lines[-1], plain[-1]
        left = self.left.write()
        if len(" = ".join([left, *plain])) <= LINE_WIDTH:
            return [" ".join(lines)]
        if len(" = ".join([left, *plain[-2:]])) <= LINE_WIDTH:
            return [*lines[:-2], " ".join(lines[-2:])]
        return lines


def _wrap(text: str, first: str = "", rest: str = "") -> str:
    """Fit text to the page, with margins for its first line and for the rest."""
    return textwrap.fill(
        text, PAGE_WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


@dataclass(frozen=True, repr=False, eq=False)
class Derivation:
    """A chain of steps from an idea to a number.

    Attributes
    ----------
    title, setting
        What is derived, and sentences on the models and the case whose numbers are shown.
        These alone hold the user's text.
    idea, remark
        What opens and closes the argument.
    given
        The numbers that the steps start from, each with its meaning.
    steps
        Each has a `reason`, a `formula`, its `numbers` and a `result`.
    value
        The result of the last step, as the rest of the package computes it.
    """

    title: str
    setting: tuple[str, ...]
    idea: str
    given: tuple[tuple[Symbol, str], ...]
    steps: tuple[Step, ...]
    remark: str
    value: float
    first_number: int = 1

    def up_to(self, number: int, keep_earlier: bool = True) -> "Derivation":
        """The derivation as far as one of its steps.

        Parameters
        ----------
        number
            The last step to show, counted from 1. At 0 there is only the idea.
        keep_earlier
            If false, the earlier steps shrink to their results.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
        >>> len(rt.derive("adj_r2", model).up_to(2).steps)
        2
        """
        remark = self.remark if number == len(self.steps) else ""
        shown = replace(self, steps=self.steps[:number], remark=remark)
        if keep_earlier or number == 0:
            return shown
        listed = {symbol.latex for symbol, _ in self.given}
        results = filter(None, (step.defines for step in shown.steps[:-1]))
        given = self.given + tuple((s, "") for s in results if s.latex not in listed)
        return replace(shown, idea="", given=given, steps=shown.steps[-1:], first_number=number)

    def __repr__(self) -> str:
        numbered = enumerate(self.steps, self.first_number)
        blocks = [
            "\n".join(map(_wrap, [self.title, *self.setting])),
            _prose_as_paragraph(self.idea),
            "\n".join(f"    {_known(symbol)}{_aside(meaning)}" for symbol, meaning in self.given),
            *(step.as_text(f"{number}. ") for number, step in numbered),
            _prose_as_paragraph(self.remark),
        ]
        return "\n\n".join(filter(None, blocks))

    def _repr_markdown_(self) -> str:
        # Not HTML: VS Code and Colab typeset the formulas of a Markdown output alone.
        given = "; ".join(
            f"${_known(symbol, latex=True)}${_aside(meaning)}" for symbol, meaning in self.given
        )
        opening = [
            html_in_markdown(Report(self.title, [" ".join(self.setting)])._repr_html_()),
            prose_as_markdown(self.idea),
            prose_as_markdown(f"We have {given}.") if given else "",
        ]
        numbered = enumerate(self.steps, self.first_number)
        steps = [BEFORE_STEP + step.as_markdown(f"**{number}.** ") for number, step in numbered]
        remark = BEFORE_REMARK + prose_as_markdown(self.remark) if self.remark else ""
        return "\n\n".join(filter(None, opening)) + "".join(steps) + remark


def _known(symbol: Symbol, latex: bool = False) -> str:
    return f"{symbol.write(Notation(latex))} = {symbol.write(Notation(latex, numbers=True))}"


def _aside(meaning: str) -> str:
    return f" ({meaning})" if meaning else ""
