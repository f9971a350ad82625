import math
import operator

import numpy as np
import pytest

from regsel_teach.derivations.expressions import Notation, Symbol, Total, log, sqrt
from regsel_teach.derivations.plain_text import formula_as_text

from .calculator import calculate

BINARY = [operator.add, operator.sub, operator.mul, operator.truediv]
UNARY = [operator.neg, lambda x: x**2, lambda x: log(1 + x**2), lambda x: sqrt(x**2)]


def random_formula(rng, depth):
    if depth == 0:
        return Symbol("x", float(rng.choice([-3.5, -1.25, 0.75, 2, 7])))
    if rng.random() < 0.3:
        return UNARY[rng.integers(4)](random_formula(rng, depth - 1))
    return BINARY[rng.integers(4)](*(random_formula(rng, rng.integers(depth)) for _ in "ab"))


def test_brackets_keep_the_meaning_of_any_formula():
    rng = np.random.default_rng(0)
    formulas = [f for _ in range(500) if not math.isnan((f := random_formula(rng, 4)).value)]
    assert len(formulas) > 400
    for formula in formulas:
        assert calculate(formula.write(Notation(numbers=True))) == pytest.approx(formula.value)


def test_latex_has_brackets_only_where_it_needs_them():
    a, b = Symbol("a", -2), Symbol("b", 3e20)
    formula = (a - (a - b)) / (2 * b) * a**2
    assert formula.write(Notation(latex=True)) == r"\frac{a - \left(a - b\right)}{2b}\,a^2"
    assert (a * b**2).write(Notation(latex=True, numbers=True)) == (
        r"\left(-2\right) \times \left(3{\times}10^{20}\right)^2"
    )


@pytest.mark.parametrize(
    ("values", "shown"),
    [([], "0"), ([-2], "−2"), ([1, -2, 3], "1 + (−2) + 3"), (range(1, 7), "1 + 2 + ⋯ + 6")],
)
def test_sums_of_any_length(values, shown):
    total = Total(Symbol("x_i", np.array(values, float)))
    assert (total.write(Notation(numbers=True)), total.value) == (shown, sum(values))


def test_what_has_no_value_is_nan_and_raises_no_warning():
    zero = Symbol("x", 0.1 + 0.2) - 0.3
    assert zero.value == 0
    assert all(math.isnan(formula.value) for formula in (1 / zero, log(zero), sqrt(zero - 1)))


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{a + b}{2c}", "(a + b)/(2c)"),
        (r"\frac{\mathrm{RSS}/(n - p')}{n}", "(RSS/(n − p′))/n"),
        (r"\frac{p}{n} \log n - \frac{1}{n}", "(p/n) log n − 1/n"),
        (r"\hat\gamma = Z^\top Y", "γ̂ = ZᵀY"),
        (r"a \approx \log x + \nu \log y", "a ≈ log x + ν log y"),
        (r"u^{\nu/2 - 1} + \mathrm{RSS}_{(i)}", "u^(ν/2 − 1) + RSS₍ᵢ₎"),
    ],
)
def test_latex_as_text(latex, text):
    assert formula_as_text(latex) == text
