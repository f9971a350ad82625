"""Cut a formula into tokens, and read those that spell an expression, such as ``log(x)``.

Inside an expression, symbols are arithmetic. Python's parser reads it, but never sees a column's
name. Each column is first given an alias (``_0_``, ``_1_``, …), so a header may hold any
characters and is never run as code.
"""

import ast
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from ..errors import RegselError, unknown_name
from .functions import CONSTANTS, CONTRASTS, FUNCTIONS

_TOKEN = re.compile(
    r"""(?P<space>\s*)
    (?: (?P<quoted>    `(?:[^`]|``)*` | Q\("[^"]*"\) | Q\('[^']*'\) )
      | (?P<text>      "[^"]*" | '[^']*' )
      | (?P<number>    (?:\d+\.?\d*|\.\d+) (?:[eE][-+]?\d+)? )
      | (?P<function>  [^\W\d][\w.]*+ (?=\s*\() )
      | (?P<keyword>   [^\W\d][\w.]*+ (?=\s*=(?!=)) )
      | (?P<word>      [^\W\d][\w.]*+ )
      | (?P<attribute> \.[^\W\d][\w.]*+ )
      | (?P<symbol>    \*\* | // | %% | %/% | %in% | [<>=!]= | \S )
    )""",
    re.VERBOSE,
)
_DEPTH_CHANGE = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
#: R's operators in Python's spelling. "and" and "or" come after comparisons, as & and | do in R.
_OPERATORS = {"^": "**", "&": "and", "|": "or", "!": "not", "%%": "%", "%/%": "//", "%in%": "in"}
_PYTHON_WORDS = ("True", "False", "None", "in", "and", "or", "not")
_ABOUT_GAPS = {"fillna", "ffill", "bfill", "interpolate", "nan_to_num", "isnan"}
_ABOUT_GAPS |= {"isna", "isnull", "notna", "notnull"}


class Token(NamedTuple):
    """The smallest piece of a formula. Its kinds are the names in the pattern above."""

    kind: str
    text: str
    space: str = ""  #: what was typed before it

    @property
    def name(self) -> str:
        """The text without its backticks, or without patsy's Q("…")."""
        if self.text.startswith("`"):
            return self.text[1:-1].replace("``", "`")
        return self.text[3:-2] if self.kind == "quoted" else self.text

    @property
    def may_be_column(self) -> bool:
        """Whether it stands where a column's name can."""
        return self.kind in ("word", "quoted")


def tokenize(formula: str) -> list[Token]:
    """The tokens of a formula.

    >>> [token.text for token in tokenize("log(y) ~ . - `Cost ($)`")]
    ['log', '(', 'y', ')', '~', '.', '-', '`Cost ($)`']
    """
    return [
        Token(str(found.lastgroup), found[0].lstrip(), found["space"])
        for found in _TOKEN.finditer(formula.rstrip())
    ]


def as_typed(tokens: Iterable[Token]) -> str:
    """The text that these tokens came from."""
    return "".join(token.space + token.text for token in tokens).strip()


def split(tokens: Sequence[Token], *symbols: str) -> list[tuple[str, list[Token]]]:
    """Cut at these symbols, outside any brackets. Each piece comes with the symbol before it."""
    pieces: list[tuple[str, list[Token]]] = [("", [])]
    depth = 0
    for i, token in enumerate(tokens):
        depth += _DEPTH_CHANGE.get(token.text, 0)
        follows_operator = i > 0 and tokens[i - 1].text in ("^", "**", "*", "/")
        is_sign = follows_operator and token.text in ("+", "-")
        if depth == 0 and token.text in symbols and not is_sign:
            pieces.append((token.text, []))
        else:
            pieces[-1][1].append(token)
    return pieces


def quote(name: str) -> str:
    """A column's name as a formula needs it: in backticks, unless it is a plain word.

    >>> print(quote("wind"), quote("Cost ($)"))
    wind `Cost ($)`
    """
    return name if re.fullmatch(r"[^\W\d]\w*", name) else f"`{name.replace('`', '``')}`"


def names_in(formula: str) -> set[str]:
    """The words of a formula that may name columns.

    >>> sorted(names_in("log(y) ~ bs(x, df=4) + `Cost ($)`"))
    ['Cost ($)', 'x', 'y']
    """
    return {token.name for token in tokenize(formula) if token.may_be_column}


def rename_columns(formula: str, rename: Callable[[str], str]) -> str:
    """The formula, with `rename` applied to each word that may name a column.

    >>> rename_columns("log(y) ~ x", str.upper)
    'log(Y) ~ X'
    """
    tokens = tokenize(formula)
    for i, token in enumerate(tokens):
        if token.may_be_column and (name := rename(token.name)) != token.name:
            tokens[i] = Token("column", quote(name), token.space)
    return as_typed(tokens)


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
    from_dot: bool = False  #: brought in by ``.`` without being named

    @cached_property
    def is_column(self) -> bool:
        """Whether the cases hold it as a column, as they do x and lag(x)."""
        return isinstance(self.tree, ast.Name)

    @property
    def columns(self) -> list[str]:
        """The columns of the data that it reads."""
        return list(dict.fromkeys(source.column for source in self.sources.values()))

    @cached_property
    def may_mix_rows(self) -> bool:
        """Whether it has [ ], a method or a NumPy function. These can look at other rows."""
        return any(isinstance(node, ast.Attribute | ast.Subscript) for node in ast.walk(self.tree))

    @cached_property
    def needs_pandas(self) -> bool:
        """Whether it has any of those, or a factor. Anything else is quicker on arrays."""
        words = {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}
        return self.may_mix_rows or "C" in words or "factor" in words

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
        #: The formula's tokens. Each column has the kind "column", and backticks only if it must.
        self.tokens = [part for token in tokens for part in self._resolve(token)]
        self.named = {token.name for token in self.tokens if token.kind == "column"}
        self.made: dict[str, Expression] = {}

    def column(self, name: str) -> Expression:
        """The expression for a column as it stands."""
        alias = self.aliases[name]
        sources, from_dot = {alias: self.sources[alias]}, name not in self.named
        expression = Expression(name, quote(name), ast.Name(alias), sources, from_dot)
        return self.made.setdefault(alias, expression)

    def expression(self, tokens: Sequence[Token]) -> Expression:
        """The expression that these tokens spell. It raises SyntaxError if they spell none."""
        written = as_typed(tokens)
        if written.startswith("{") and written.endswith("}"):  # formulaic's way to write I()
            tokens = tokens[1:-1]
            written = f"I({as_typed(tokens)})"
        name = "".join(token.space + token.name for token in tokens).strip()
        tree = ast.parse(" ".join(map(self._in_python, tokens)), mode="eval").body
        tree = _Lags(self.sources).visit(tree)
        words = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
        sources = {alias: self.sources[alias] for alias in words if alias in self.sources}
        if not sources:
            raise RegselError(f"'{name}' in the formula uses no column. To scale, write I(2 * x).")
        if isinstance(tree, ast.Name):
            if sources[tree.id].lag == 0:
                return self.column(sources[tree.id].column)
            name = sources[tree.id].name
        return self.made.setdefault(ast.dump(tree), Expression(name, written, tree, sources))

    def _in_python(self, token: Token) -> str:
        if token.kind == "column":
            return self.aliases[token.name]
        if token.text == "#":
            raise SyntaxError("Python would take the rest for a comment")
        return _OPERATORS.get(token.text, token.text)

    def _resolve(self, token: Token) -> list[Token]:
        """Tell columns from other words, and catch every misspelling."""
        if token.may_be_column and token.name in self.aliases:
            return [Token("column", quote(token.name), token.space)]
        if token.kind not in ("word", "quoted", "function", "attribute"):
            return [token]
        head, *attributes = parts = token.text.split(".")
        if token.kind != "quoted" and not _ABOUT_GAPS.isdisjoint(attributes):
            raise RegselError(
                f"'{token.text}' would do nothing in a formula, since cases with a missing value "
                "are dropped first. Fill the gaps in the table itself, and use that column."
            )
        is_function = token.kind == "function" and token.text in (*FUNCTIONS, "lag")
        is_constant = head in (*CONSTANTS, *CONTRASTS, *_PYTHON_WORDS)
        if is_function or is_constant or token.kind == "attribute":
            return [token]
        for cut in range(len(parts) - 1, 0, -1):  # x.mean(), where x itself may hold dots
            column = ".".join(parts[:cut])
            if column in self.aliases and hasattr(pd.Series, parts[cut]):
                method = Token("attribute", token.text.removeprefix(column))
                return [Token("column", quote(column), token.space), method]
        raise self._unknown(token)

    def _unknown(self, token: Token) -> RegselError:
        if token.kind == "function":
            error = unknown_name("function", token.text, [*FUNCTIONS, "lag"])
        else:
            error = unknown_name("column", token.name, self.aliases)
        for name in self.aliases:
            if token.text in name and quote(name) != name:
                return RegselError(f"{error} In a formula, write {quote(name)} with its backticks.")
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
        if len(arguments) == 1:
            arguments.append(ast.Constant(1))
        match arguments:
            case [ast.Name(alias), ast.Constant(int(rows))] if is_plain and alias in self.sources:
                column, earlier = self.sources[alias]
                self.sources[f"{alias}{rows}_"] = Source(column, earlier + rows)
                return ast.Name(f"{alias}{rows}_")
        raise RegselError(
            "lag takes a column and a whole number of rows, as in lag(x) or lag(x, 2). "
            "Put any function outside it: log(lag(x))."
        )
