"""Read a formula such as ``log(Time) ~ . - Case`` into a response and a list of terms.

On the right, symbols combine terms, as in R: ``a + b`` offers both, ``a:b`` is an interaction,
``a*b`` is ``a + b + a:b``, ``(a + b + c)^2`` has every pair, and ``- a`` removes a term. R also
takes ``x*x`` for ``x``, and drops the second half of ``x + 1/z``. Here such a loss is refused.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

from ..errors import RegselError, quoted
from .expressions import Expression, Reader, Source, Token, as_typed, quote, split, tokenize
from .functions import MOST_COLUMNS

Term = tuple[Expression, ...]
#: Terms in their order. The key makes a:b and b:a the same term.
Terms = dict[frozenset[Expression], Term]

_ARITHMETIC = ("/", "//", "%", "%%", "%/%", "%in%", "<", ">", "<=", ">=", "==", "!=")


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

    def without(self, unwanted: Collection[Expression]) -> "Formula":
        """The formula, less every term that has one of these expressions."""
        terms = [term for term in self.terms if not any(e in unwanted for e in term)]
        return Formula(self.response, tuple(terms))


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
    if "~" not in [token.text for token in tokens] or tokens[0].text == "~":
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
        right = _RightSide(reader, dot=[name for name in columns if name not in taken])
        terms = right.sum(sides[1], outermost=True)
    except (SyntaxError, RecursionError) as error:
        raise RegselError(
            f"Cannot read the formula '{text}'. Write it like 'y ~ x1 + log(x2) + a*b', with "
            "backticks around a name that has spaces or symbols: `Cost ($)`."
        ) from error
    formula = Formula(response, tuple(sorted(terms.values(), key=len)))
    _check_terms(formula)
    return formula


class _ArithmeticError(Exception):
    """Some part of a formula makes sense only as arithmetic."""


@dataclass(frozen=True)
class _RightSide:
    """Reads terms, with one method for each operator, from the loosest to the tightest."""

    reader: Reader
    dot: Sequence[str]  #: the columns that ``.`` stands for

    def sum(self, tokens: Sequence[Token], outermost: bool = False) -> Terms:
        """The terms of the whole right side, if `outermost`, or else of what is in brackets."""
        pieces = split(tokens, "+", "-")
        if len(pieces) > 1 and not pieces[0][1]:  # It begins with a sign.
            del pieces[0]
        terms: Terms = {}
        for i, (sign, piece) in enumerate(pieces):
            typed = as_typed(piece)
            if outermost and (typed == "0" or (sign, typed) == ("-", "1")):
                raise RegselError(
                    "Every model here has an intercept, and the criteria count on it. "
                    "Remove '- 1' or '0 +' from the formula."
                )
            if outermost and typed == "1":
                continue
            try:
                found = self._product(piece)
                if sign == "-":
                    self._remove(found, terms, _has_dot(tokens))
                else:
                    terms = _joined(terms, found)
            except _ArithmeticError:
                if not outermost:
                    raise
                # In "x - z" and "x + 5", the arithmetic began with the piece before.
                if sign == "-" or [token.kind for token in piece] == ["number"]:
                    before = pieces[i - 1][1] if i > 0 else []
                    piece = [*before, Token("symbol", sign, " "), *piece]
                raise _arithmetic_outside_i(piece) from None
        return terms

    def _remove(self, unwanted: Terms, terms: Terms, has_dot: bool) -> None:
        for key, term in unwanted.items():
            # With a dot, it is no mistake to exclude a column that was out already.
            is_harmless = has_dot and len(term) == 1 and term[0].is_column
            if terms.pop(key, None) is None and not is_harmless:
                raise _ArithmeticError

    def _product(self, tokens: Sequence[Token]) -> Terms:
        if len(split(tokens, *_ARITHMETIC)) > 1:
            raise _ArithmeticError
        terms: Terms = {}
        for found in _crossed_parts(tokens, "*", self._interaction):
            terms = _joined(_joined(terms, found), _cross(terms, found))
        return terms

    def _interaction(self, tokens: Sequence[Token]) -> Terms:
        return reduce(_cross, _crossed_parts(tokens, ":", self._power))

    def _power(self, tokens: Sequence[Token]) -> Terms:
        base, *powers = (piece for _, piece in split(tokens, "^", "**"))
        terms = single = self._operand(base)
        if not powers:
            return terms
        if not all(powers):
            raise SyntaxError("a power is missing")
        if len(powers) > 1 or not as_typed(powers[0]).isdecimal():
            raise _ArithmeticError
        for _ in range(min(int(as_typed(powers[0])), len(single)) - 1):
            terms = _cross(terms, single)
        if len(terms) == len(single) and not _has_dot(base):
            raise _ArithmeticError
        return terms

    def _operand(self, tokens: Sequence[Token]) -> Terms:
        if not tokens:
            raise SyntaxError("a term is missing")
        if as_typed(tokens) == ".":
            return _main_effects(map(self.reader.column, self.dot))
        if tokens[0].kind == "number" or tokens[0].text in ("+", "-", "!"):
            if len(tokens) > 1 and tokens[0].kind == "number":
                raise SyntaxError("an operator is missing")
            raise _ArithmeticError
        if len(split(tokens, "|", "&", "~", ",")) > 1:
            raise SyntaxError("no such operator on terms")
        up_to_bracket, *rest = (piece for _, piece in split(tokens, ")"))
        if tokens[0].text == "(" and rest == [[]]:  # (a + b), but not (a + b).abs()
            return self.sum(up_to_bracket[1:])
        return _main_effects([self.reader.expression(tokens)])


def _crossed_parts(tokens: Sequence[Token], symbol: str, read: Callable[..., Terms]) -> list[Terms]:
    """The terms on each side of * or :. No column may be on two sides, except through ``.``."""
    parts = []
    seen: set[Expression] = set()
    for _, piece in split(tokens, symbol):
        parts.append(read(piece))
        named = set() if _has_dot(piece) else set().union(*parts[-1])
        if seen & named:  # The interaction of x with itself is just x.
            raise _ArithmeticError
        seen |= named
    return parts


def _cross(left: Terms, right: Terms) -> Terms:
    """The interaction of each term on the left with each on the right."""
    crossed: Terms = {}
    for first_key, first in left.items():
        for second_key, second in right.items():
            if (key := first_key | second_key) not in crossed:
                crossed[key] = tuple(dict.fromkeys(first + second))
        if len(crossed) > 2 * MOST_COLUMNS:  # Some may yet be removed.
            raise RegselError(
                f"The formula asks for too many interactions; the limit is {MOST_COLUMNS:,} "
                "terms. Lower the power, or name the columns that interact."
            )
    return crossed


def _main_effects(expressions: Iterable[Expression]) -> Terms:
    return {frozenset([expression]): (expression,) for expression in expressions}


def _joined(first: Terms, second: Terms) -> Terms:
    """All the terms. One that is in both keeps its first spelling."""
    return first | {key: term for key, term in second.items() if key not in first}


def _has_dot(tokens: Sequence[Token]) -> bool:
    return any(token.text == "." for token in tokens)


def _arithmetic_outside_i(tokens: Sequence[Token]) -> RegselError:
    part = as_typed(tokens)
    product = as_typed(t._replace(text="*") if t.text == ":" else t for t in tokens)
    if _has_dot(tokens):
        remedy = "Remove only terms that are there, and put any arithmetic inside I()"
    else:
        remedy = f"For arithmetic, write I({product})"
    if "/" in part or "%in%" in part:
        remedy += "; for an interaction, write a*b"
    return RegselError(
        f"'{part}' would not do what it says: to the right of '~', symbols add, remove and "
        f"combine terms, and some of this would be lost. {remedy}."
    )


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
    names = Counter(formula.term_names)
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
