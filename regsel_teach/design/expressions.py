"""Read one expression of a formula, such as ``log(x)`` or ``y - x``, where symbols are arithmetic.

Python's parser does the reading, but it never sees a column's name. Each column is first given
an alias (``_0_``, ``_1_``, …), so a header may hold any characters and is never run as code.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from ..errors import RegselError, unknown_name
from .functions import CONSTANTS, CONTRASTS, FUNCTIONS
from .tokens import Token, as_typed, as_written, quote

#: R's operators in Python's spelling. "and" and "or" come after comparisons, as & and | do in R.
_OPERATORS = {"^": "**", "&": "and", "|": "or", "!": "not", "%%": "%", "%/%": "//", "%in%": "in"}
_PYTHON_WORDS = ("True", "False", "None", "in", "and", "or", "not")
_ABOUT_GAPS = {"fillna", "ffill", "bfill", "interpolate", "nan_to_num", "isnan"}
_ABOUT_GAPS |= {"isna", "isnull", "notna", "notnull"}


class Source(NamedTuple):
    """A column of the data, or its values from `lag` rows earlier."""

    column: str
    lag: int = 0

    @property
    def name(self) -> str:
        """Its name among the cases."""
        if self.lag == 0:
            return self.column
        return f"lag({self.column})" if self.lag == 1 else f"lag({self.column}, {self.lag})"


@dataclass(frozen=True, eq=False)
class Expression:
    """A column, or a function of columns: the response, or one side of a colon in a term."""

    name: str  #: as typed, without backticks
    written: str  #: as a formula needs it
    tree: ast.expr  #: in aliases
    sources: Mapping[str, Source]  #: what each alias stands for
    is_column: bool
    swept_in: bool  #: brought in by ``.`` without being named

    @property
    def columns(self) -> list[str]:
        """The columns of the data that it reads."""
        return list(dict.fromkeys(source.column for source in self.sources.values()))

    @cached_property
    def needs_pandas(self) -> bool:
        """Whether it has a method, [ ] or a factor. Anything else is quicker on arrays."""
        nodes = list(ast.walk(self.tree))
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        has_method = any(isinstance(node, ast.Attribute | ast.Subscript) for node in nodes)
        return bool(names & {"C", "factor"}) or has_method

    def source_inside(self, *functions: str) -> Source | None:
        """The column x, if the expression is f(x, …) for one of these functions."""
        match self.tree:
            case ast.Call(ast.Name(function), [ast.Name(alias), *_]) if function in functions:
                return self.sources.get(alias)
        return None


class Reader:
    """Makes the expressions of one formula. However one is spelt, it is made only once."""

    def __init__(self, columns: Sequence[str], tokens: Sequence[Token]) -> None:
        self.aliases = {name: f"_{i}_" for i, name in enumerate(columns)}
        self.sources = {alias: Source(name) for name, alias in self.aliases.items()}
        #: The formula's tokens, in which every column has the kind "quoted".
        self.tokens = [part for token in tokens for part in self._resolve(token)]
        self.named = {token.name for token in self.tokens if token.kind == "quoted"}
        self.made: dict[str, Expression] = {}

    def column(self, name: str) -> Expression:
        """The expression for a column as it stands."""
        alias = self.aliases[name]
        if alias not in self.made:
            sources, swept_in = {alias: Source(name)}, name not in self.named
            tree = ast.Name(alias)
            self.made[alias] = Expression(name, quote(name), tree, sources, True, swept_in)
        return self.made[alias]

    def expression(self, tokens: Sequence[Token]) -> Expression:
        """The expression that these tokens spell. It raises SyntaxError if they spell none."""
        if braced := bool(tokens) and (tokens[0].text, tokens[-1].text) == ("{", "}"):
            tokens = tokens[1:-1]  # Braces are formulaic's way to write I().
        tree = ast.parse(" ".join(map(self._in_python, tokens)), mode="eval").body
        tree = _Lags(self.sources).visit(tree)
        names = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
        sources = {alias: self.sources[alias] for alias in names if alias in self.sources}
        name = as_typed(replace(token, text=token.name) for token in tokens)
        if not sources:
            raise RegselError(f"'{name}' in the formula uses no column. To scale, write I(2 * x).")
        if isinstance(tree, ast.Name) and not sources[tree.id].lag:
            return self.column(sources[tree.id].column)
        written = f"I({as_written(tokens)})" if braced else as_written(tokens)
        if isinstance(tree, ast.Name):  # lag(x), which the cases hold as a column
            name = sources[tree.id].name
        expression = Expression(name, written, tree, sources, isinstance(tree, ast.Name), False)
        return self.made.setdefault(ast.dump(tree), expression)

    def _in_python(self, token: Token) -> str:
        if token.kind == "quoted":
            return self.aliases[token.name]
        if token.text == "#":
            raise SyntaxError("Python would take the rest for a comment")
        return _OPERATORS.get(token.text, token.text)

    def _resolve(self, token: Token) -> Iterator[Token]:
        """Tell columns from other words, and catch every misspelling."""
        if token.may_be_column and token.name in self.aliases:
            yield Token("quoted", f"`{token.name.replace('`', '``')}`", token.space)
            return
        if token.kind not in ("word", "quoted", "function", "attribute"):
            yield token
            return
        head, *attributes = parts = token.text.split(".")
        if token.kind != "quoted" and not _ABOUT_GAPS.isdisjoint(attributes):
            raise RegselError(
                f"'{token.text}' would do nothing in a formula, since cases with a missing value "
                "are dropped first. Fill the gaps in the table itself, and use that column."
            )
        is_known = head in (*CONSTANTS, *CONTRASTS, *_PYTHON_WORDS)
        is_function = token.kind == "function" and token.text in (*FUNCTIONS, "lag")
        if token.kind == "attribute" or (token.kind != "quoted" and (is_known or is_function)):
            yield token
            return
        for cut in range(len(parts) - 1, 0, -1):  # x.mean(), where x itself may hold dots
            column = ".".join(parts[:cut])
            if column in self.aliases and hasattr(pd.Series, parts[cut]):
                yield from self._resolve(Token("word", column, token.space))
                yield Token("attribute", token.text.removeprefix(column))
                return
        raise self._unknown(token)

    def _unknown(self, token: Token) -> RegselError:
        if token.kind == "function":
            error = unknown_name("function", token.text, [*FUNCTIONS, "lag"])
        else:
            error = unknown_name("column", token.name, self.aliases)
        awkward = [quote(name) for name in self.aliases if token.text in name != quote(name)]
        if awkward:
            return RegselError(f"{error} In a formula, write {awkward[0]} with its backticks.")
        hint = " To treat a column as a factor, write C(x)." if token.kind == "function" else ""
        return RegselError(f"{error}{hint}")


class _Lags(ast.NodeTransformer):
    """Make each lag(x) a source of its own, since it must be taken before cases are dropped."""

    def __init__(self, sources: dict[str, Source]) -> None:
        self.sources = sources

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if not (isinstance(node.func, ast.Name) and node.func.id == "lag"):
            return node
        arguments = [*node.args, *(k.value for k in node.keywords)]
        is_plain = all(k.arg in ("k", "n", "offset") for k in node.keywords)
        match arguments if len(arguments) != 1 else [*arguments, ast.Constant(1)]:
            case [ast.Name(alias), ast.Constant(int(rows))] if is_plain and alias in self.sources:
                column, earlier = self.sources[alias]
                self.sources[f"{alias}{rows}_"] = Source(column, earlier + rows)
                return ast.Name(f"{alias}{rows}_")
        raise RegselError(
            "lag takes a column and a whole number of rows, as in lag(x) or lag(x, 2). "
            "Put any function outside it: log(lag(x))."
        )
