import re

import formulaic
import numpy as np
import pytest

import regsel_teach as rt
from regsel_teach.design.design import build_design
from regsel_teach.design.expressions import quote
from regsel_teach.design.formula import parse_formula
from regsel_teach.design.frame import model_frame
from tests.samples import correlated

DATA = np.exp(correlated(30, 3))
NAMES = ["Cost ($)", "op.days", "50%", "class", "température", "<b>", "C", "log", "np", "a`b"]
NAMES += ["1", ".", "a:b", "it's", "_0_", "print('run')", "in", "a~b", "x^2", "Intercept"]


@pytest.mark.parametrize("name", NAMES)
def test_any_header_is_a_name_and_never_code(name, capsys):
    data = DATA.rename(columns={"x2": name})
    assert build_design("y ~ .", data).terms == ("x1", name, "x3")
    design = build_design(f"log(y) ~ log({quote(name)}) + x1", data)
    assert design.terms == (f"log({name})", "x1")
    np.testing.assert_array_equal(design.x[:, 0], np.log(DATA.x2))
    assert not capsys.readouterr().out


def test_terms_keep_their_spelling_and_a_caret_is_a_power():
    data = DATA.assign(x1=np.arange(30) ** 2 * 1000)
    design = build_design("y ~ I(x1^5) + I(x2**2) + np.log(x3) + I(x3 - x3.mean())", data)
    assert design.terms == ("I(x1^5)", "I(x2**2)", "np.log(x3)", "I(x3 - x3.mean())")
    np.testing.assert_allclose(design.x[:, 0], data.x1.astype(float) ** 5)


def test_a_header_that_reads_as_a_formula_is_never_guessed_at():
    data = DATA.rename(columns={"x3": "x1-x2"})
    with pytest.raises(rt.RegselError, match="`x1-x2`"):
        build_design("y ~ x1-x2", data)
    assert build_design("y ~ . - x2 - `x1-x2`", data).terms == ("x1",)
    with pytest.raises(rt.RegselError, match="both be named 'x1:x2'"):
        build_design("y ~ . + x1*x2", DATA.rename(columns={"x3": "x1:x2"}))


def test_the_dot_leaves_out_the_response_however_it_is_transformed():
    assert build_design("log(y) ~ . - x2", DATA).terms == ("x1", "x3")


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("x1 + x2", "needs a response"),
        ("y ~ x1 +", "Cannot read"),
        ("y ~ log(x1", "Cannot read"),
        ("y ~ x1 | x2", "Cannot read"),
        ("y, x1 ~ x2", "one response"),
        ("poly(y, 2) ~ x1", "one column of numbers"),
        ("y ~ x1 ~ x2", "Cannot read"),
        ("y # x1 ~ x2", "Cannot read"),
        ("y ~ x1 x2", "Cannot read"),
        ("y ~ " + "(" * 999 + "x1" + ")" * 999, "Cannot read"),
        ("y ~ x1 - 1", "intercept"),
        ("y ~ 0 + x1", "intercept"),
        ("y ~ 1", "no predictors"),
        ("y ~ X1", "Did you mean 'x1'"),
        ("y ~ . - X1", "Did you mean 'x1'"),
        ("y ~ lg(x1)", "Did you mean 'log'"),
        ("y ~ x1 + x1:x2", "only with 'x2'"),
        ("log(y) ~ y + x1", "among the predictors"),
        ("y ~ x1 + x1^2", r"write I\(x1\^2\)"),
        ("y ~ x1 + log(2)", "uses no column"),
        ("y ~ sqrt(x1, x2)", "sqrt takes 1 argument"),
        ("y ~ np.log(x1, 10)", "log takes 1 argument"),
        ("y ~ I(x1 - max(x1, 0))", "max.. takes 1"),
        ("y ~ I(x1.mean())", "one value for each case"),
        ("y ~ I(log(x1 - 1) > 0)", "undefined"),
        ("y ~ poly(x1 > 1, 2)", "2 different values allow from 1 to 1 degrees"),
        ("y ~ bs(x1, df=100000000)", "30 different values allow"),
        ("y ~ ns(x1, df=10000000000)", "30 different values allow"),
        ("y ~ ns(x1, df=0)", "from 1 to 29"),
        ("y ~ poly(x1, 0)", "from 1 to 29"),
        ("y ~ . - log(x1)", "Remove only terms that are there"),
        ("y ~ x1.fillna(0)", "dropped first"),
        ("y ~ lag(log(x1))", r"log\(lag\(x\)\)"),
        ("y ~ x1.shift()", "undefined or infinite in row 0"),
    ],
)
def test_a_bad_formula_is_explained(formula, cause):
    with pytest.raises(rt.RegselError, match=cause):
        build_design(formula, DATA)


@pytest.mark.parametrize(
    ("right", "remedy"),
    [
        ("x1 + 1/x2", "I(1/x2)"),
        ("x1 + x2 + x1/x2", "I(x1/x2)"),
        ("x1 + (x1 - 5)^2", "I((x1 - 5)^2)"),
        ("x1 + (x1 - 1)^2", "I((x1 - 1)^2)"),
        ("x1 + (x1 - x2)**2", "I((x1 - x2)**2)"),
        ("x1 + x1*x1", "I(x1*x1)"),
        ("x1 + x1:x1", "I(x1*x1)"),
        ("x1*(x1 + x2)", "I(x1*(x1 + x2))"),
        ("log(x1)^2", "I(log(x1)^2)"),
        ("(x1*x2)^2", "I((x1*x2)^2)"),
        ("x1^0.5", "I(x1^0.5)"),
        ("x1^-1", "I(x1^-1)"),
        ("x2 + 2*x1", "I(2*x1)"),
        ("x2 + x1*-1", "I(x1*-1)"),
        ("x1 + 5", "I(x1 + 5)"),
        ("x3 + x1 - x2", "I(x1 - x2)"),
        ("log(x1) - log(x2)", "I(log(x1) - log(x2))"),
        ("-x1 + x2", "I(-x1)"),
        ("x1 > 1", "I(x1 > 1)"),
    ],
)
def test_arithmetic_on_the_right_is_refused_with_a_remedy_that_works(right, remedy):
    with pytest.raises(rt.RegselError, match=re.escape(f"write {remedy}")):
        model_frame(f"y ~ {right}", DATA)
    expected = eval(remedy[1:].replace("^", "**"), {"log": np.log, **DATA})
    np.testing.assert_allclose(model_frame(f"y ~ {remedy}", DATA).matrix()[:, 0], expected)


def random_terms(rng, names):
    """A right side in which no name comes twice."""
    if len(names) == 1:
        return names[0]
    cut = rng.integers(1, len(names))
    left, right = random_terms(rng, names[:cut]), random_terms(rng, names[cut:])
    form = rng.choice(["{} + {}", "({}) * ({})", "{} * {}", "({} + {})"])
    return form.format(left, right)


@pytest.mark.parametrize("seed", range(30))
def test_terms_and_their_order_are_those_of_formulaic(seed):
    rng = np.random.default_rng(seed)
    right = random_terms(rng, list(rng.permutation(list("abcde"))))
    right = rng.choice([right, f"{right} + (c + a + e)^2", f"(d + b + a + c)**3 + {right}"])
    expected = [str(term) for term in formulaic.Formula(str(right))][1:]
    assert list(parse_formula(f"y ~ {right}", tuple("abcdey")).term_names) == expected


@pytest.mark.parametrize(
    ("right", "terms"),
    [
        (".*x1", "x1 x2 x3 x2:x1 x3:x1"),
        (".^2 - x1:x3", "x1 x2 x3 x1:x2 x2:x3"),
        (".^40", "x1 x2 x3 x1:x2 x1:x3 x2:x3 x1:x2:x3"),
        (". - y - x1 - x1", "x2 x3"),
        ("1 + x1 + I(x2^2) + I(x2 ** 2)", "x1 I(x2^2)"),
        ("Q('x1') + {x2*x3} + (x1-x2).abs()", "x1 x2*x3 (x1-x2).abs()"),
    ],
)
def test_the_notation(right, terms):
    frame = model_frame(f"y ~ {right}", DATA)
    assert frame.terms == tuple(terms.split())
    np.testing.assert_array_equal(model_frame(frame.written(), DATA).matrix(), frame.matrix())


@pytest.mark.parametrize("term", ["ns(x1)", "ns(x1, df=1)"])
def test_a_natural_spline_without_a_knot_is_a_straight_line(term):
    new = {"x1": [-5, 0.5, 50]}
    fit = rt.all_subsets(f"y ~ {term}", DATA).best("r2").fit()
    line = np.polyfit(DATA.x1, DATA.y, 1)
    np.testing.assert_allclose(fit.predict(new), np.polyval(line, new["x1"]))


def test_too_many_interactions_are_refused_before_they_are_listed():
    with pytest.raises(rt.RegselError, match="too many interactions"):
        parse_formula("y ~ .^40", ("y", *(f"x{i}" for i in range(1000))))
