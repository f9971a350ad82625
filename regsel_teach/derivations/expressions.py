r"""Formulas that can be both computed and written.

Arithmetic on symbols builds a tree. Its value and every way of writing it come from that one
tree, so what a derivation shows cannot differ from what it computes.

>>> n, rss = Symbol("n", 25), Symbol(r"\mathrm{RSS}", 50)
>>> variance = rss / (n - 5)
>>> variance.write(), variance.write(Notation(numbers=True)), float(variance.value)
('RSS/(n − 5)', '50/(25 − 5)', 2.5)
>>> print(variance.write(Notation(latex=True)))
\frac{\mathrm{RSS}}{n - 5}
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy import special

from ..arrays import Numbers
from .plain_text import formula_as_text

SIGNIFICANT_DIGITS = 6
LEAST_DECIMALS = 3
Operand: TypeAlias = "Expression | float"
ROUNDING_ERROR = 1e-13


class Notation(NamedTuple):
    """How to write: as LaTeX or as plain text, and in symbols or in numbers.

    A symbol with a value for each case is replaced by that of `case`.
    """

    latex: bool = False
    numbers: bool = False
    case: int = 0


class Binding(IntEnum):
    """How tightly a formula holds together, which decides when it needs brackets."""

    SUM = 1
    QUOTIENT = 2
    PRODUCT = 3
    ATOM = 4


SUM, QUOTIENT, PRODUCT, ATOM = Binding


class Written(NamedTuple):
    """A formula as it is written, and the binding of its outermost operation."""

    text: str
    binding: Binding


def write_number(value: float, latex: bool = False) -> Written:
    """A number with enough digits for a reader to check the next line on a calculator.

    >>> [write_number(v).text for v in (45.0, -102.370312, 0.0862854321, 2.5e100, math.nan)]
    ['45', '−102.37', '0.0862854', '2.5e+100', 'undefined']
    """
    if math.isnan(value):
        return Written(r"\text{undefined}" if latex else "undefined", ATOM)
    if value < 0:
        return Written(("-" if latex else "−") + write_number(-value, latex).text, SUM)
    if value == 0:
        return Written("0", ATOM)
    if 1e-4 <= value < 1e9:
        decimals = max(LEAST_DECIMALS, SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(value)))
        return Written(f"{value:.{decimals}f}".rstrip("0").rstrip("."), ATOM)
    digits, exponent = f"{value:.{SIGNIFICANT_DIGITS - 1}e}".split("e")
    digits = digits.rstrip("0").rstrip(".")
    text = rf"{digits}{{\times}}10^{{{int(exponent)}}}" if latex else f"{digits}e{exponent}"
    return Written(text, PRODUCT)


class Expression:
    """A formula. Its `value` is one number, or one for each case, and NaN where undefined."""

    value: Numbers

    def written(self, notation: Notation) -> Written:
        """The formula and its binding."""
        raise NotImplementedError

    def write(self, notation: Notation = Notation(), at_least: Binding = SUM) -> str:  # noqa: B008
        """The formula, in brackets if it binds less tightly than `at_least`."""
        text, binding = self.written(notation)
        if binding >= at_least:
            return text
        return rf"\left({text}\right)" if notation.latex else f"({text})"

    def named(self, latex: str) -> "Symbol":
        """A symbol that stands for this formula."""
        return Symbol(latex, self.value)

    def __add__(self, other: Operand) -> "Expression":
        return ADD(self, other)

    def __radd__(self, other: float) -> "Expression":
        return ADD(other, self)

    def __sub__(self, other: Operand) -> "Expression":
        return SUBTRACT(self, other)

    def __rsub__(self, other: float) -> "Expression":
        return SUBTRACT(other, self)

    def __mul__(self, other: Operand) -> "Expression":
        return Product(self, _as_expression(other))

    def __rmul__(self, other: float) -> "Expression":
        return Product(Constant(other), self)

    def __truediv__(self, other: Operand) -> "Expression":
        return DIVIDE(self, other)

    def __rtruediv__(self, other: float) -> "Expression":
        return DIVIDE(other, self)

    def __neg__(self) -> "Expression":
        return NEGATE(self)

    def __pow__(self, exponent: Literal[2]) -> "Expression":
        return SQUARE(self)


def _as_expression(operand: Operand) -> Expression:
    return operand if isinstance(operand, Expression) else Constant(operand)


def _compute(function: Callable[..., Numbers], *operands: Expression) -> Numbers:
    with np.errstate(all="ignore"):
        value = function(*(np.asarray(operand.value, float) for operand in operands))
    return np.where(np.isfinite(value), value, np.nan)[()]


def _add(left: Numbers, right: Numbers) -> Numbers:
    """A sum that cancels to within rounding error is 0, and so reads the same on any machine."""
    return np.where(abs(left + right) <= ROUNDING_ERROR * abs(left), 0.0, left + right)


@dataclass(frozen=True, eq=False)
class Constant(Expression):
    """A number, which a formula shows as it is."""

    value: float

    def written(self, notation: Notation) -> Written:
        return write_number(self.value, notation.latex)


@dataclass(frozen=True, eq=False)
class Symbol(Expression):
    """A name for a number. One that is `kept`, such as π, stays when the numbers are put in."""

    latex: str
    value: Numbers
    kept: bool = False

    def written(self, notation: Notation) -> Written:
        if notation.numbers and not self.kept:
            number = self.value[notation.case] if np.ndim(self.value) else self.value
            return write_number(float(number), notation.latex)
        return Written(self.latex if notation.latex else formula_as_text(self.latex), ATOM)


@dataclass(frozen=True, eq=False)
class Definition(Expression):
    """A formula that is known only as LaTeX, so that in numbers it is just its value."""

    latex: str
    value: float

    def written(self, notation: Notation) -> Written:
        if notation.numbers:
            return write_number(self.value, notation.latex)
        return Written(self.latex if notation.latex else formula_as_text(self.latex), SUM)


class Product(Expression):
    """Symbols are multiplied by standing side by side. Numbers need a sign between them."""

    def __init__(self, left: Expression, right: Expression) -> None:
        self.factors = left, right
        self.value = _compute(np.multiply, left, right)

    def written(self, notation: Notation) -> Written:
        first, second = self.factors
        left = first.write(notation, PRODUCT)
        right = second.write(notation, QUOTIENT if isinstance(second, Total) else PRODUCT)
        if (notation.numbers and right not in ("π", r"\pi")) or right[0].isdigit():
            between = r" \times " if notation.latex else " × "
        elif right.startswith((r"\log", r"\left", r"\sum", "log", "Σ")):
            between = " "  # LaTeX spaces these by itself.
        elif left.isdigit():
            between = ""
        else:
            between = r"\," if notation.latex else " "
        return Written(left + between + right, PRODUCT)


class Total(Expression):
    """The sum over `index` of a formula. In numbers, a long sum shows only its ends."""

    def __init__(self, term: Expression, index: str = "i") -> None:
        self.term, self.sign = term, Symbol(rf"\sum_{index}", math.nan)
        self.value = _compute(np.sum, term)

    def written(self, notation: Notation) -> Written:
        if not notation.numbers:
            text = f"{self.sign.write(notation)} {self.term.write(notation, QUOTIENT)}"
            return Written(text, QUOTIENT)
        values = self.term.value
        if len(values) <= 1:
            return write_number(float(self.value), notation.latex)
        ends = values if len(values) <= 4 else values[[0, 1, -1]]
        terms = [Constant(float(value)).write(notation, QUOTIENT) for value in ends]
        if len(ends) < len(values):
            terms.insert(-1, r"\cdots" if notation.latex else "⋯")
        return Written(" + ".join(terms), SUM)


@dataclass(frozen=True)
class Form:
    """How an operation is written: a template, its binding, and what its operands need."""

    template: str
    binding: Binding = ATOM
    needs: tuple[Binding, ...] = (SUM,)


@dataclass(frozen=True)
class Operation:
    """Something to compute, with its forms in plain text and in LaTeX."""

    compute: Callable[..., Numbers]
    text: Form
    latex: Form

    def __call__(self, *operands: Operand) -> Expression:
        return Applied(self, *map(_as_expression, operands))


class Applied(Expression):
    """An operation with its operands."""

    def __init__(self, operation: Operation, *operands: Expression) -> None:
        self.operation, self.operands = operation, operands
        self.value = _compute(operation.compute, *operands)

    def written(self, notation: Notation) -> Written:
        form = self.operation.latex if notation.latex else self.operation.text
        pairs = zip(self.operands, form.needs, strict=True)
        parts = tuple(operand.write(notation, needed) for operand, needed in pairs)
        return Written(form.template % parts, form.binding)


def _subtract(left: Numbers, right: Numbers) -> Numbers:
    return _add(left, -right)


def _operator(compute: Callable[..., Numbers], template: str, *needs: Binding) -> Operation:
    latex = template.replace("−", "-")
    return Operation(compute, Form(template, SUM, needs), Form(latex, SUM, needs))


def _function(compute: Callable[..., Numbers], text: str, latex: str) -> Operation:
    return Operation(compute, Form(f"{text}(%s)"), Form(rf"{latex}\!\left(%s\right)"))


ADD = _operator(_add, "%s + %s", SUM, QUOTIENT)
SUBTRACT = _operator(_subtract, "%s − %s", SUM, QUOTIENT)
NEGATE = _operator(np.negative, "−%s", QUOTIENT)
DIVIDE = Operation(
    np.divide, Form("%s/%s", QUOTIENT, (PRODUCT, ATOM)), Form(r"\frac{%s}{%s}", PRODUCT, (SUM, SUM))
)
SQUARE = Operation(np.square, Form("%s²", PRODUCT, (ATOM,)), Form("%s^2", PRODUCT, (ATOM,)))

log = _function(np.log, "log", r"\log")
log_gamma = _function(special.gammaln, "log Γ", r"\log\Gamma")
logistic = Operation(
    special.expit,
    Form("1/(1 + exp(−%s))", QUOTIENT, (QUOTIENT,)),
    Form(r"\frac{1}{1 + \exp\!\left(-%s\right)}", PRODUCT, (QUOTIENT,)),
)
sqrt = Operation(np.sqrt, Form("√(%s)"), Form(r"\sqrt{%s}"))

PI = Symbol(r"\pi", math.pi, kept=True)
HALF = Symbol(r"\tfrac12", 0.5, kept=True)
