"""Homework that checks itself and names the student's mistake.

A student calls `start`, then ``check``, ``hint`` and ``summary`` on the result. An instructor
writes an `Assignment` from `Number`, `Function`, `Choice` and `Written` questions.
``regsel-teach grade`` judges the answers that the checks left in the saved notebooks.
"""

from .assignment import Assignment
from .assignments import load_assignment
from .numeric import Function, Number
from .questions import Choice, Mistake, Written
from .session import Homework, start
from .variant import Draws, Variant

__all__ = [
    "Assignment",
    "Choice",
    "Draws",
    "Function",
    "Homework",
    "Mistake",
    "Number",
    "Variant",
    "Written",
    "load_assignment",
    "start",
]
