"""What the homework says to a student, and how it is shown with the record of the answers."""

import time
from collections.abc import Iterable
from typing import Any

import pandas as pd

from ..display import Report, format_terms
from ..errors import listing
from .questions import State, Written
from .record import MEDIA_TYPE, as_hidden_html
from .variant import Variant
from .watch import Cell
from .work import Mark, Work

#: A sign and a colour for each state. The sign and the words carry the meaning without the colour.
LOOKS = {
    State.NOT_ATTEMPTED: ("○", "#999999"),
    State.NOT_YET: ("✗", "#E69F00"),
    State.RIGHT: ("✓", "#009E73"),
    State.RECORDED: ("✎", "#0072B2"),
}
FRAME = '<div style="border-left:4px solid {};padding:0.3em 0 0.1em 0.8em;max-width:52em">{}</div>'

NO_ID = (
    "No student id yet: these are practice data, and your answers cannot be credited to you. "
    "Type your id in the cell that starts the homework, then run the notebook again from the top."
)
PRACTICE = Report(
    "Practice data: these numbers are not yours",
    ["This cell ran with no student id. Type yours, then run the notebook again from the top."],
)
OTHER_DATA = (
    "That is the answer for the practice data, and not for yours. Run the notebook again from the "
    "top, and work from the numbers that it then shows."
)
DATA_CHANGED = (
    "The assignment's data have changed since you checked some of your answers, so those do not "
    "count. Run their cells again or, if you changed a data file yourself, put the original back."
)
AT_RISK = "No spare copy of your answers can be written here. Do not clear the outputs."
NOT_SAVED = (
    "The notebook's file was not found: it is not saved yet, or it is in Colab. Answers from an "
    "earlier session may be missing above. They count while their cells show them."
)


def show(
    report: Report, state: State, content: dict[str, Any] | None = None, **options: Any
) -> None:
    """Display at once, so that the record is saved wherever in its cell the call stands."""
    from IPython import get_ipython
    from IPython.display import publish_display_data

    if get_ipython() is None:
        print(report)
        return
    html = FRAME.format(LOOKS[state][1], report._repr_html_())
    data: dict[str, Any] = {"text/plain": repr(report), "text/html": html}
    if content:
        data |= {"text/html": html + as_hidden_html(content), MEDIA_TYPE: content}
    publish_display_data(data, {"checked_at": time.time()}, **options)


def stale_report(cell: Cell) -> Report:
    """The warning under a cell that used variables from before the id changed."""
    student = next(iter(cell.stale.values()))
    origin = f"the data of the id '{student}'" if student else "the practice data"
    advice = f"It used {listing(cell.stale)}, computed from {origin}."
    return Report(
        "This cell's numbers are not yours", [f"{advice} Run the notebook again from the top."]
    )


def introduction(title: str, variant: Variant, notices: Iterable[str]) -> Report:
    """What the student is given."""
    student = variant.seed[1]
    parts: list[str | pd.DataFrame] = [
        f"Student id: {student}" if student else NO_ID,
        f"Your {len(variant.data)} cases are in hw.data, and hw.formula is {variant.formula}",
    ]
    if variant.given:
        rows = [(f'hw.given["{name}"]', _in_words(value)) for name, value in variant.given.items()]
        parts.append(pd.DataFrame(rows, columns=["you are given", "value"]))
    return Report(title, [*parts, *notices])


def so_far(marks: Iterable[Mark]) -> str:
    """One line on the answers that have been checked."""
    checked = [f"{LOOKS[m.verdict.state][0]}\xa0{m.question.name}" for m in marks if m.record]
    if not checked:
        return "Now run the cells below, in order, so that they show the numbers for your id."
    return f"Your answers so far are kept in this output: {', '.join(checked)}"


def summary_of(work: Work, notices: Iterable[str]) -> Report:
    """Every question's state, and the points."""
    states = [(mark.question, mark.verdict.state) for mark in work.marks]
    table = pd.DataFrame(
        [(q.name, q.title, f"{q.points:g}", f"{LOOKS[s][0]} {s}") for q, s in states],
        columns=["question", "topic", "worth", "state"],
    )
    points = (
        f"You have {work.points:g} of the {work.out_of:g} points that are marked automatically."
    )
    written = {q: state for q, state in states if isinstance(q, Written)}
    if written:
        worth = sum(question.points for question in written)
        points += f" Your instructor marks the written answers, for {worth:g} more."
    if State.NOT_ATTEMPTED in written.values():
        points += " One that you have typed but not run shows here once the notebook is saved."
    closing = "Save the notebook with its outputs: they hold your answers."
    return Report(
        work.assignment.title, [table, points, *notices, closing if work.student else NO_ID]
    )


def _in_words(value: Any) -> str:
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return format_terms(value)
    if isinstance(value, list | tuple) and all(isinstance(item, list | tuple) for item in value):
        return f"a list of {len(value)}"
    return str(value)
