"""Show the lines of this package that do a calculation."""

import ast
import inspect
import textwrap
from dataclasses import dataclass
from pathlib import Path

from .errors import RegselError, unknown_name

PACKAGE = Path(__file__).parent


@dataclass(frozen=True, repr=False)
class Source:
    """The code of one function, without its docstring, and the file that holds it."""

    file: str
    code: str

    def __repr__(self) -> str:
        return f"# {self.file}\n{self.code}"

    def _repr_markdown_(self) -> str:
        return f"```python\n{self!r}\n```"


def source(thing: object) -> Source:
    """The few lines that compute a criterion, or the code of any function of this package.

    Parameters
    ----------
    thing
        A criterion, a function or a method; or its name.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.source("cp")
    # regsel_teach/scores/criteria.py
    def cp(fit: Fit) -> Numbers:
        return fit.rss / fit.sigma2_full + 2 * fit.n_coefficients - fit.n_cases
    """
    if isinstance(thing, str):
        return _find(thing, sorted(PACKAGE.rglob("*.py"), key=_is_about_something_else))
    function = inspect.unwrap(getattr(thing, "formula", thing))  # type: ignore[arg-type]
    file = Path(inspect.getfile(function)) if hasattr(function, "__code__") else Path()
    if not file.is_relative_to(PACKAGE):
        raise RegselError("rt.source takes a criterion or a function of this package, or its name.")
    *owners, name = function.__qualname__.split(".<locals>")[0].split(".")
    return _find(name, [file], owner=owners[-1] if owners else "")


def _is_about_something_else(file: Path) -> tuple[bool, Path]:
    """A derivation, a plot or a question may share the name of the calculation that it is about."""
    folder = file.relative_to(PACKAGE).parts[0]
    return folder in ("derivations", "plots", "widgets", "homework"), file


def _find(name: str, files: list[Path], owner: str = "") -> Source:
    """The first function of this name, in the class `owner` if there is one."""
    for file in files:
        text = file.read_text("utf-8")
        if f"def {name}(" not in text:
            continue
        tree = ast.parse(text)
        classes = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}
        for node in classes[owner].body if owner else ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and node.name == name:
                return Source(file.relative_to(PACKAGE.parent).as_posix(), _code(node, text))
    from .scores.criteria import CRITERIA

    raise unknown_name("criterion or function", name, CRITERIA)


def _code(function: ast.FunctionDef, text: str) -> str:
    numbers = set(range(function.lineno, (function.end_lineno or 0) + 1))
    if ast.get_docstring(function):
        docstring = function.body[0]
        numbers -= set(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
    lines = text.splitlines()
    return textwrap.dedent("\n".join(lines[number - 1] for number in sorted(numbers)))
