"""The course's five assignments. Their text and solutions are in the master notebooks.

A released assignment's variants, trial inputs and right answers must never change: notebooks that
were saved under one release are graded under another. A written question's figures repeat a cell of
the master, and must change with it.
"""

from collections.abc import Iterable
from importlib import import_module

from ...errors import unknown_name
from ..assignment import Assignment

NAMES = ("homework-1", "homework-2", "homework-3", "homework-4", "homework-5")


def load_assignment(name: str) -> Assignment:
    """One of the course's assignments, ``"homework-1"`` to ``"homework-5"``.

    Parameters
    ----------
    name
        Which of the course's assignments.

    Examples
    --------
    >>> load_assignment("homework-1").question("q1").title
    'Adjusted R² by hand'
    """
    if name not in NAMES:
        raise unknown_name("assignment", name, NAMES)
    return import_module(f".{name.replace('-', '_')}", __name__).assignment


def find_assignment(name: str, own: Iterable[Assignment]) -> Assignment | None:
    """The instructor's `own` assignment of that name or, failing that, the course's."""
    by_name = {assignment.name: assignment for assignment in own}
    return by_name.get(name) or (load_assignment(name) if name in NAMES else None)
