"""Cut a formula into names, numbers and symbols."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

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


@dataclass(frozen=True)
class Token:
    """The smallest piece of a formula. Its kinds are the names in the pattern above."""

    kind: str
    text: str  #: as typed
    space: str = ""  #: what was typed before it

    @property
    def name(self) -> str:
        """The text without its backticks, or without patsy's Q("…")."""
        if self.kind != "quoted":
            return self.text
        return self.text[1:-1].replace("``", "`") if self.text[0] == "`" else self.text[3:-2]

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


def as_written(tokens: Iterable[Token]) -> str:
    """The same, with backticks only where they are needed."""
    return as_typed(replace(t, text=quote(t.name)) if t.kind == "quoted" else t for t in tokens)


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
            tokens[i] = Token("quoted", quote(name), token.space)
    return as_typed(tokens)
