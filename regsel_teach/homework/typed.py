"""Read what a student typed in a notebook's cells, without running any of it.

A written answer is text in a cell, so it can count even if the cell never ran.
"""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from ..errors import RegselError
from .record import field_of, text_of
from .variant import student_key

LONGEST_CELL = 100_000
CHECK = re.compile(r"""\.check\(\s*(?:question\s*=\s*)?["']([^"'\n]*)["']""")
TRIPLE_QUOTES = re.compile("\"\"\"|'''")
#: The key, in a handout's metadata, of the name of its assignment.
HANDOUT_OF = "regsel_teach_assignment"
Cell = tuple[str, str]


@dataclass(frozen=True)
class Typed:
    """Text in a cell. It is not `exact` if running the cell might give other text."""

    text: str
    exact: bool


def cells_in(notebook: Any) -> list[Cell]:
    """The kind and the text of each cell."""
    cells = field_of(notebook, "cells", list, [])
    return [(text_of(cell, "cell_type"), text_of(cell, "source")) for cell in cells]


def _code(notebook: Any) -> list[str]:
    return [text[:LONGEST_CELL] for kind, text in cells_in(notebook) if kind == "code"]


def _statements(source: str) -> list[ast.stmt] | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # Of backslashes, as in "\sigma"
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _calls(statements: list[ast.stmt], method: str) -> Iterator[list[ast.expr | None]]:
    """The arguments of each call of a method. A variable is replaced by what was assigned to it."""
    values: dict[str, ast.expr] = {}
    for statement in statements:
        match statement:
            case ast.Expr(ast.Call() as call) | ast.Assign(value=ast.Call() as call) if (
                getattr(call.func, "attr", None) == method
            ):
                arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
                yield [values.get(a.id) if isinstance(a, ast.Name) else a for a in arguments]
            case ast.Assign(targets=[ast.Name(name)], value=value):
                values[name] = value
            case ast.AugAssign(target=ast.Name(name)):
                values.pop(name, None)


def _between_quotes(source: str) -> Typed:
    """The text from a cell's first triple quotes to its last, or to its check if they are open."""
    quotes = list(TRIPLE_QUOTES.finditer(source))
    if not quotes:
        return Typed("", exact=False)
    text = source[quotes[0].end() : quotes[-1].start() if len(quotes) > 1 else None]
    lines = [line for line in text.split("\n") if not CHECK.search(line)]
    return Typed("\n".join(lines), exact=False)


def written_in(notebook: Any, questions: Collection[str]) -> Iterator[tuple[str, Typed]]:
    """The text that each check of one of these questions would be given, from the top down."""
    code = _code(notebook)
    for above, source in zip(["", *code], code, strict=False):
        checked = CHECK.findall(source)
        if not any(name in questions for name in checked):
            continue
        statements = _statements(source)
        if statements is None:
            # A stray quote or backslash in the answer has broken the cell.
            if len(checked) == 1:
                yield checked[0], _between_quotes(source)
            continue
        if not CHECK.search(above) and len(statements) == 1:
            # The cell may have been split between the answer and its check.
            statements = (_statements(above) or []) + statements
        for arguments in _calls(statements, "check"):
            match arguments:
                case [ast.Constant(str(name)), ast.Constant(str(text))] if name in questions:
                    yield name, Typed(text, exact=True)
                case [ast.Constant(str(name)), _] if name in questions and len(checked) == 1:
                    yield name, _between_quotes(source)


def start_in(notebook: Any) -> tuple[str, str]:
    """The assignment and the id in the cell that starts the homework. Either may be empty."""
    metadata = field_of(notebook, "metadata", dict, {})
    for source in _code(notebook):
        if ".start(" not in source:
            continue
        for arguments in _calls(_statements(source) or [], "start"):
            name, student, *_ = [getattr(a, "value", None) for a in arguments] + [None, None]
            if not isinstance(name, str):
                name = field_of(metadata, HANDOUT_OF, str, "")
            try:
                return name, student_key(student)
            except RegselError:
                return name, ""
    return "", ""
