"""Read a formula such as ``log(Time) ~ . - Case`` into a response and a list of terms.

Formulaic does the parsing, but it never sees a column's name. Each column is first given an
alias (``_0_``, ``_1_``, …), so a header may hold any characters and is never run as code.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import formulaic
import numpy as np
from formulaic.errors import FormulaicError
from formulaic.parser.algos import tokenize
from formulaic.parser.types import Factor
from formulaic.transforms import TRANSFORMS

from ..errors import RegselError, quoted, unknown_name

#: What a formula may call, beside formulaic's own ``log``, ``I``, ``C``, ``poly`` and so on.
FUNCTIONS = {"sqrt": np.sqrt, "abs": np.abs, "sin": np.sin, "cos": np.cos, "log1p": np.log1p}
MOST_COLUMNS = 2_000

_ALIAS = re.compile(r"\b_(\d+)_\b")
_POWER_OF_DOT = re.compile(r"(?<![\w.])(?:\(\s*\.[^()]*\)|\.)\s*(?:\*\*|\^)\s*(\d+)")
_WORD = re.compile(
    r"""`(?P<quoted>(?:[^`]|``)*)`
      | \bQ\((?P<mark>["'])(?P<patsy>.*?)(?P=mark)\)
      | "[^"]*" | '[^']*'
      | (?<![\w.]) (?P<bare>[^\W\d][\w.]*+) (?P<call>\s*(?:\(|=(?!=)))?""",
    re.VERBOSE,
)


def quote(name: str) -> str:
    """A column's name as a formula needs it: in backticks, unless it is a plain word.

    >>> print(quote("wind"), quote("Cost ($)"))
    wind `Cost ($)`
    """
    return name if re.fullmatch(r"[^\W\d]\w*", name) else f"`{name.replace('`', '``')}`"


def alias(position: int) -> str:
    """The name under which formulaic knows a column."""
    return f"_{position}_"


@dataclass(frozen=True)
class Expression:
    """A column, or a function of columns: one side of a colon in a term."""

    name: str  #: as typed, without backticks
    code: str  #: in aliases
    sources: tuple[tuple[str, str], ...]  #: the alias and the name of each column that it reads
    swept_in: bool  #: brought in by ``.`` without being named

    @property
    def is_column(self) -> bool:
        return bool(_ALIAS.fullmatch(self.code))

    @property
    def columns(self) -> list[str]:
        return [name for _, name in self.sources]

    def reveal(self, text: str) -> str:
        """Put names back for aliases in something that formulaic wrote."""
        return _ALIAS.sub(lambda found: dict(self.sources).get(found[0], found[0]), text)


Term = tuple[Expression, ...]


@dataclass(frozen=True)
class Formula:
    """A response and its candidate terms, main effects before interactions."""

    response: Expression
    terms: tuple[Term, ...]

    @property
    def expressions(self) -> list[Expression]:
        """The response, then each expression on the right, once."""
        return list(dict.fromkeys([self.response, *(e for term in self.terms for e in term)]))


def term_name(term: Term) -> str:
    return ":".join(expression.name for expression in term)


@lru_cache(maxsize=64)
def parse_formula(text: str, columns: tuple[str, ...], reserved: tuple[str, ...] = ()) -> Formula:
    """Parse a formula about a table that has these columns."""
    _refuse_unquoted_names(text, columns)
    aliased = _WORD.sub(lambda word: _hide_name(word, columns), text)
    left, tilde, _ = aliased.partition("~")
    if not tilde or not left.strip():
        raise RegselError(f"The formula '{text}' needs a response and a '~', as in 'y ~ x1 + x2'.")
    named = set(re.findall(r"_\d+_", aliased))
    unused = [alias(i) for i in range(len(columns)) if alias(i) not in left]
    unused = [name for name in unused if columns[int(name.strip("_"))] not in reserved]
    if any(len(unused) ** min(int(power), 99) > 10**5 for power in _POWER_OF_DOT.findall(aliased)):
        raise RegselError(
            f"The formula '{text}' asks for too many interactions of {len(unused)} columns; the "
            f"limit is {MOST_COLUMNS:,} terms. Lower the power, or name the columns that interact."
        )
    try:
        parsed = formulaic.Formula(aliased, _context={"__formulaic_variables_available__": unused})
        responses, terms = ([t.factors for t in side] for side in (parsed.lhs, parsed.rhs))
    except (FormulaicError, SyntaxError, AttributeError, TypeError, ValueError) as error:
        raise RegselError(
            f"Cannot read the formula '{text}'. Write it like 'y ~ x1 + log(x2) + a*b', with "
            "backticks around a name that has spaces or symbols: `Cost ($)`."
        ) from error
    _refuse_unknown_names(aliased, columns)
    _refuse_bare_powers(aliased, columns)
    if len(responses) != 1 or len(responses[0]) != 1:
        raise RegselError(
            f"The formula '{text}' must have one response. For a sum or ratio write I(a / b)."
        )
    if not any(len(term) == 1 and term[0].expr == "1" for term in terms):
        raise RegselError(
            "Every model here has an intercept, and the criteria count on it. "
            f"Remove '- 1' or '0 +' from the formula '{text}'."
        )

    def expression(factor: Factor) -> Expression:
        typed = factor.expr
        if factor.eval_method is Factor.EvalMethod.PYTHON and factor.token is not None:
            typed = _as_typed(factor, aliased)
        sources = {found[0]: columns[int(found[1])] for found in _ALIAS.finditer(typed)}
        name = _ALIAS.sub(lambda found: sources[found[0]], typed)
        if not sources:
            raise RegselError(f"'{name}' in the formula uses no column. To scale, write I(2 * x).")
        # To Python, x^2 is a bitwise operation. To everyone who writes a formula, it is a square.
        code = typed.replace("^", "**")
        return Expression(name, code, tuple(sources.items()), named.isdisjoint(sources))

    # One spelling for each factor, so that I(x**2) and I(x ** 2) are the same expression.
    factors = {f.expr: f for term in reversed([*responses, *terms]) for f in term if f.expr != "1"}
    known = {key: expression(factor) for key, factor in factors.items()}
    kept = (tuple(known[f.expr] for f in term if f.expr != "1") for term in terms)
    if responses[0][0].expr == "1":
        raise RegselError(f"The formula '{text}' needs a column as its response.")
    formula = Formula(known[responses[0][0].expr], tuple(term for term in kept if term))
    _check_terms(formula)
    return formula


def _refuse_unquoted_names(text: str, columns: Sequence[str]) -> None:
    """With a column named a-b, the same letters in a formula would silently mean a without b."""
    unquoted = _WORD.sub(lambda word: word[0] if word["bare"] else " ", text)
    for name in columns:
        has_operator = re.search(r"\w[-+*/:]\w", name)
        if has_operator and re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", unquoted):
            raise RegselError(
                f"For the column '{name}', write {quote(name)} in the formula, with its backticks. "
                "If you meant the operator, put spaces around it."
            )


def _hide_name(word: re.Match[str], columns: Sequence[str]) -> str:
    """Replace a word of the formula by an alias, if it names a column."""
    if word["quoted"] is not None or word["patsy"] is not None:
        name = word["patsy"] if word["quoted"] is None else word["quoted"].replace("``", "`")
        if name not in columns:
            raise unknown_name("column", name, columns)
        return alias(columns.index(name))
    if word["bare"] in columns and not word["call"]:
        return alias(columns.index(word["bare"]))
    head, dot, method = (word["bare"] or "").rpartition(".")
    if word["call"] and dot and head in columns and head not in ("np", "contr"):  # x.mean()
        return f"{alias(columns.index(head))}.{method}{word['call']}"
    if word["bare"] and _ALIAS.fullmatch(word["bare"]):
        raise unknown_name("column", word["bare"], columns)
    return word[0]


def _refuse_unknown_names(aliased: str, columns: Sequence[str]) -> None:
    """Catch every misspelling, even one after a minus sign, which would remove nothing."""
    functions = [*FUNCTIONS, *TRANSFORMS]
    for word in _WORD.finditer(aliased):
        head = (word["bare"] or "").partition(".")[0]
        if not head or _ALIAS.fullmatch(head) or (word["call"] or "").endswith("="):
            continue
        if word["call"] and head not in functions:
            error = unknown_name("function", head, functions)
            raise RegselError(f"{error} To treat a column as a factor, write C(x).")
        is_python = head in ("True", "False", "None", "in", "float", "int", "np", "contr")
        is_coding = head in ("Treatment", "Sum", "Helmert", "Diff", "Poly")
        if not word["call"] and not is_python and not is_coding:
            error = unknown_name("column", word["bare"], columns)
            awkward = [quote(c) for c in columns if word["bare"] in c and quote(c) != c]
            hint = f" In a formula, write {awkward[0]} with its backticks." if awkward else ""
            raise RegselError(f"{error}{hint}")


def _refuse_bare_powers(aliased: str, columns: Sequence[str]) -> None:
    """Outside a function, x^2 means x's interaction with itself, which is just x."""
    for base, operator in pairwise(token.token for token in tokenize(aliased)):
        if (found := _ALIAS.fullmatch(base)) and operator in ("^", "**"):
            name = quote(columns[int(found[1])])
            raise RegselError(f"For a power of {name} in a formula, write I({name}^2).")


def _as_typed(factor: Factor, aliased: str) -> str:
    """The user's own spacing of a function call, which formulaic has normalised."""
    loose = r"\s*".join("['\"]" if c in "'\"" else re.escape(c) for c in factor.expr if c != " ")
    found = re.search(loose, aliased)
    return found[0] if found else factor.expr


def _check_terms(formula: Formula) -> None:
    if not formula.terms:
        raise RegselError("There are no predictors to choose from. Name some to the right of '~'.")
    if len(formula.terms) > MOST_COLUMNS:
        raise RegselError(
            f"The formula has {len(formula.terms):,} terms, and the limit is {MOST_COLUMNS:,}. "
            "Name fewer predictors."
        )
    names = Counter(map(term_name, formula.terms))
    if repeated := [name for name, count in names.items() if count > 1]:
        raise RegselError(f"Two terms would both be named {quoted(repeated)}. Rename the column.")
    response = formula.response
    present = {frozenset(term) for term in formula.terms}
    for term in formula.terms:
        if any(set(response.columns) <= set(e.columns) for e in term):
            raise RegselError(
                f"The response, '{response.name}', is among the predictors, in the term "
                f"'{term_name(term)}'. Remove that term from the right of '~'."
            )
        smaller = [term[:i] + term[i + 1 :] for i in reversed(range(len(term)))]
        if absent := [term_name(t) for t in smaller if t and frozenset(t) not in present]:
            product = "*".join(e.name for e in term)
            raise RegselError(
                f"The interaction '{term_name(term)}' may enter a model only with "
                f"{quoted(absent)}, which the formula lacks. Write {product} to offer them all, "
                f"or I({product}) for a plain product of numbers."
            )
