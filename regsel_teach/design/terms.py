"""Read the right side of a formula, where symbols combine terms and are not arithmetic.

The notation is R's: ``a + b`` offers both, ``a:b`` is an interaction, ``a*b`` is ``a + b + a:b``,
``(a + b + c)^2`` has every pair, and ``- a`` removes a term. R also takes ``x*x`` for ``x``, and
drops the second half of ``x + 1/z``. Here whatever would be lost in that way is refused.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from ..errors import RegselError
from .expressions import Expression, Reader
from .functions import MOST_COLUMNS
from .tokens import Token, as_typed, as_written

Term = tuple[Expression, ...]
#: Terms in their order. The key makes a:b and b:a the same term.
Terms = dict[frozenset[Expression], Term]

_ARITHMETIC = ("/", "//", "%", "%%", "%/%", "%in%", "<", ">", "<=", ">=", "==", "!=")


def split(tokens: Sequence[Token], *symbols: str) -> list[tuple[str, list[Token]]]:
    """Cut at these symbols, outside any brackets. Each piece comes with the symbol before it."""
    pieces: list[tuple[str, list[Token]]] = [("", [])]
    depth = 0
    for i, token in enumerate(tokens):
        depth += _depth_change(token)
        follows_operator = i > 0 and tokens[i - 1].text in ("^", "**", "*", "/")
        is_sign = follows_operator and token.text in ("+", "-")
        if depth == 0 and token.text in symbols and not is_sign:
            pieces.append((token.text, []))
        else:
            pieces[-1][1].append(token)
    return pieces


class _ArithmeticError(Exception):
    """Some part of a formula makes sense only as arithmetic."""


@dataclass(frozen=True)
class RightSide:
    """Reads terms, with one method for each operator, from the loosest to the tightest."""

    reader: Reader
    dot: Sequence[Expression]  #: what ``.`` stands for

    def read(self, tokens: Sequence[Token]) -> tuple[Term, ...]:
        """The terms, main effects before interactions."""
        return tuple(sorted(self._sum(tokens, outermost=True).values(), key=len))

    def _sum(self, tokens: Sequence[Token], outermost: bool = False) -> Terms:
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
                    raise _use_i([*before, Token("symbol", sign, " "), *piece]) from None
                raise _use_i(piece) from None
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
        pieces = [(piece, self._interaction(piece)) for _, piece in split(tokens, "*")]
        _refuse_squares(pieces)
        for _, found in pieces:
            terms = _joined(_joined(terms, found), _cross(terms, found))
        return terms

    def _interaction(self, tokens: Sequence[Token]) -> Terms:
        pieces = [(piece, self._power(piece)) for _, piece in split(tokens, ":")]
        _refuse_squares(pieces)
        terms = pieces[0][1]
        for _, found in pieces[1:]:
            terms = _cross(terms, found)
        return terms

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
            return _main_effects(self.dot)
        if tokens[0].kind == "number" or tokens[0].text in ("+", "-", "!"):
            if len(tokens) > 1 and tokens[0].kind == "number":
                raise SyntaxError("an operator is missing")
            raise _ArithmeticError
        if len(split(tokens, "|", "&", "~", ",")) > 1:
            raise SyntaxError("no such operator on terms")
        if _is_bracketed(tokens):
            return self._sum(tokens[1:-1])
        return _main_effects([self.reader.expression(tokens)])


def _main_effects(expressions: Iterable[Expression]) -> Terms:
    return {frozenset([expression]): (expression,) for expression in expressions}


def _joined(first: Terms, second: Terms) -> Terms:
    """All the terms. One that is in both keeps its first spelling."""
    return first | {key: term for key, term in second.items() if key not in first}


def _has_dot(tokens: Sequence[Token]) -> bool:
    return any(token.text == "." for token in tokens)


def _is_bracketed(tokens: Sequence[Token]) -> bool:
    """True of (a + b), but not of (a + b).abs()."""
    depths = list(accumulate(map(_depth_change, tokens)))
    return tokens[0].text == "(" and tokens[-1].text == ")" and all(depths[:-1])


def _depth_change(token: Token) -> int:
    return (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))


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


def _refuse_squares(pieces: Sequence[tuple[Sequence[Token], Terms]]) -> None:
    """A column's interaction with itself is just the column. Only in ``.*x`` is that meant."""
    seen: set[Expression] = set()
    for tokens, terms in pieces:
        expressions = set() if _has_dot(tokens) else set().union(*terms)
        if seen & expressions:
            raise _ArithmeticError
        seen |= expressions


def _use_i(tokens: Sequence[Token]) -> RegselError:
    part = as_written(tokens)
    product = as_written(replace(t, text="*") if t.text == ":" else t for t in tokens)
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
