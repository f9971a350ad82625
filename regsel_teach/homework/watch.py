"""Follow a kernel's cells, to know whose data each of them works on.

Typing an id changes neither the outputs of other cells nor the variables that they made. So each
variable that comes from a student's data is traced to the id under which it was computed.
"""

import os
import symtable
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Cell:
    """A cell that has just run."""

    source: str
    failed: bool
    #: The variables that it used which come from another id than the present one, with that id.
    stale: dict[str, str]


@dataclass(eq=False)
class Watch:
    """Calls `after_cell` for each cell that runs once a homework has started."""

    shell: Any
    student: str = ""
    after_cell: Callable[[Cell], None] | None = None
    _starting: bool = False
    _worked_under: dict[str, str] = field(default_factory=dict)

    def follow(self, student: str, after_cell: Callable[[Cell], None]) -> None:
        """The cell that is running has started a homework under this id."""
        self.student, self.after_cell, self._starting = student, after_cell, True

    def folder(self) -> Path:
        """The notebook's folder, as VS Code or Jupyter names it, or else the current one."""
        names = (self.shell.user_ns.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME"))
        for path in map(Path, filter(None, names)):
            if path.is_absolute() and path.is_file():
                return path.parent
        return Path.cwd()

    def post_run_cell(self, result: Any) -> None:
        """IPython's event of that name."""
        if result is None or self.after_cell is None:
            return
        if not result.info.store_history and not self._starting:
            return  # Code that an editor runs for itself
        source = result.info.raw_cell
        made, used = self._variables(source)
        sources = {name: self._worked_under[name] for name in used if name in self._worked_under}
        if self._starting:
            sources, self._starting = {"": self.student}, False
        stale = {name: student for name, student in sources.items() if student != self.student}
        if result.success:
            for name in made:
                self._worked_under.pop(name, None)
                if sources:
                    self._worked_under[name] = next(iter(stale.values()), self.student)
        self.after_cell(Cell(source, not result.success, stale))

    def _variables(self, source: str) -> tuple[set[str], list[str]]:
        """The variables that a cell assigns, and the others that it reads."""
        try:
            with warnings.catch_warnings(action="ignore"):  # The student has just seen them.
                table = symtable.symtable(self.shell.transform_cell(source), "cell", "exec")
        except (SyntaxError, ValueError):
            return set(), []
        made = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned()}
        return made, sorted(_globals_read(table) - made)


def _globals_read(table: symtable.SymbolTable) -> set[str]:
    read = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return read.union(*map(_globals_read, table.get_children()))


@cache
def _watch_of(shell: Any) -> Watch:
    watch = Watch(shell)
    shell.events.register("post_run_cell", watch.post_run_cell)
    return watch


def kernel_watch() -> Watch | None:
    """The one watch on this kernel, or None if the code is not running in a notebook."""
    from IPython import get_ipython

    if (shell := get_ipython()) is None:
        return None
    from ipykernel.zmqshell import ZMQInteractiveShell

    return _watch_of(shell) if isinstance(shell, ZMQInteractiveShell) else None
