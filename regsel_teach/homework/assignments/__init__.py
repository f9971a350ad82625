"""The course's five assignments. Their text and solutions are in the master notebooks.

A released assignment's variants, trial inputs and right answers must never change: notebooks that
were saved under one release are graded under another.
"""

from importlib import import_module

from ...errors import unknown_name
from ..assignment import Assignment

NAMES = ("homework-1", "homework-2", "homework-3", "homework-4", "homework-5")


def load_assignment(name: str) -> Assignment:
    """One of the course's assignments, ``"homework-1"`` to ``"homework-5"``.

    >>> load_assignment("homework-1").question("q1").title
    'Adjusted R² by hand'
    """
    if name not in NAMES:
        raise unknown_name("assignment", name, NAMES)
    return import_module(f".{name.replace('-', '_')}", __name__).assignment
