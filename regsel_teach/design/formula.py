"""Read a formula such as ``log(Time) ~ . - Case`` into a response and a list of terms."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..errors import RegselError, quoted
from .expressions import Expression, Reader, Source
from .functions import MOST_COLUMNS
from .terms import RightSide, Term, split
from .tokens import Token, quote, tokenize


@dataclass(frozen=True)
class Formula:
    """A response and its candidate terms, main effects before interactions."""

    response: Expression
    terms: tuple[Term, ...]

    @cached_property
    def expressions(self) -> list[Expression]:
        """The response, then each expression on the right, once."""
        return list(dict.fromkeys([self.response, *(e for term in self.terms for e in term)]))

    @cached_property
    def sources(self) -> dict[str, Source]:
        """The columns that it reads, by the names that they have among the cases."""
        return sources_of(self.expressions)

    @cached_property
    def term_names(self) -> tuple[str, ...]:
        """The name of each term."""
        return tuple(map(term_name, self.terms))

    def without(self, expression: Expression) -> "Formula":
        """The formula, less every term that has this expression."""
        return Formula(self.response, tuple(term for term in self.terms if expression not in term))


def term_name(term: Term) -> str:
    """A term as results show it, such as ``log(x):town``."""
    return ":".join(expression.name for expression in term)


def sources_of(expressions: Sequence[Expression]) -> dict[str, Source]:
    """The columns that some expressions read, by the names that they have among the cases."""
    return {source.name: source for e in expressions for source in e.sources.values()}


@lru_cache(maxsize=64)
def parse_formula(text: str, columns: tuple[str, ...], reserved: Collection[str] = ()) -> Formula:
    """Parse a formula.

    Parameters
    ----------
    text
        The formula. Its left side is arithmetic, and its right side lists terms, as in R.
    columns
        The names in the table.
    reserved
        Columns that ``.`` leaves out, beside those of the response.

    Examples
    --------
    >>> formula = parse_formula("y - a ~ .^2", ("y", "a", "b", "c"))
    >>> formula.response.name, formula.term_names
    ('y - a', ('b', 'c', 'b:c'))
    """
    tokens = tokenize(text)
    _refuse_unquoted_names(tokens, columns)
    if "~" not in [token.text for token in tokens[1:]] or tokens[0].text == "~":
        raise RegselError(f"The formula '{text}' needs a response and a '~', as in 'y ~ x1 + x2'.")
    reader = Reader(columns, tokens)
    try:
        sides = [side for _, side in split(reader.tokens, "~")]
        if len(sides) != 2:
            raise SyntaxError("a formula has two sides")
        if len(split(sides[0], ",", ":", "|")) > 1:
            raise RegselError(f"The formula '{text}' must have one response to the left of '~'.")
        response = reader.expression(sides[0])
        taken = {*response.columns, *reserved}
        dot = [reader.column(name) for name in columns if name not in taken]
        formula = Formula(response, RightSide(reader, dot).read(sides[1]))
    except (SyntaxError, RecursionError) as error:
        raise RegselError(
            f"Cannot read the formula '{text}'. Write it like 'y ~ x1 + log(x2) + a*b', with "
            "backticks around a name that has spaces or symbols: `Cost ($)`."
        ) from error
    _check_terms(formula)
    return formula


def _refuse_unquoted_names(tokens: Sequence[Token], columns: Sequence[str]) -> None:
    """With a column named a-b, the same letters in a formula would silently mean a without b."""
    unquoted = "".join(t.space + ("`" if t.kind in ("quoted", "text") else t.text) for t in tokens)
    for name in columns:
        has_operator = re.search(r"\w ?[-+*/:] ?\w", name)
        if has_operator and re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", unquoted):
            raise RegselError(
                f"For the column '{name}', write {quote(name)} in the formula, with its backticks. "
                "If you meant the operator, change the spaces around it."
            )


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
        if any(set(response.sources.values()) <= set(e.sources.values()) for e in term):
            raise RegselError(
                f"The response, '{response.name}', is among the predictors, in the term "
                f"'{term_name(term)}'. Remove that term from the right of '~'."
            )
        smaller = [term[:i] + term[i + 1 :] for i in reversed(range(len(term)))]
        if absent := [term_name(t) for t in smaller if t and frozenset(t) not in present]:
            product = "*".join(e.written for e in term)
            raise RegselError(
                f"The interaction '{term_name(term)}' may enter a model only with "
                f"{quoted(absent)}, which the formula lacks. Write {product} to offer them all, "
                f"or I({product}) for a plain product of numbers."
            )
