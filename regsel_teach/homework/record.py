"""What a check leaves in a notebook's outputs, and how it is found again.

The record holds answers and never verdicts. Its formats are described in docs/homework.md.
Notebooks saved under any earlier format must keep their marks.
"""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..errors import RegselError
from .variant import student_key

MEDIA_TYPE = "application/vnd.regsel-teach.answer+json"
#: A front end may drop outputs of a type that it does not know, so the HTML has a second copy.
ATTRIBUTE = "data-regsel-answers"
SECOND_COPY = re.compile(ATTRIBUTE + r'="([\w+/=]*)"')
FORMAT = 2
MOST_TRIES = 9
LATEST_TIME = 1e12
DAMAGED = "The record of a check is damaged."


@dataclass(frozen=True)
class Record:
    """An answer to one question or, with no question, the start of an assignment."""

    assignment: str
    student: str
    #: Of the variant on which the answer was worked. Format 1 has none.
    fingerprint: str | None
    question: str | None = None
    answer: Any = None
    #: The different answers that were checked before this one, oldest first.
    earlier: tuple[Any, ...] = ()
    #: When the answer was checked, in seconds since 1970.
    time: float = 0
    #: The cell's execution count and place on the page, which decide between equal times.
    place: tuple[int, int] = (0, 0)

    @property
    def order(self) -> tuple[float, bool, tuple[int, int]]:
        """Later checks sort higher."""
        return self.time, self.fingerprint is not None, self.place


def as_content(start: Record, answers: Iterable[Record], *, starts: bool) -> dict[str, Any]:
    """Some of one student's answers, as JSON. `starts` marks the output that names the student."""
    answers = list(answers)
    return {
        "format": FORMAT,
        "assignment": start.assignment,
        "student": start.student,
        "fingerprint": start.fingerprint,
        "start": starts,
        "answers": {r.question: [*r.earlier, r.answer][-MOST_TRIES:] for r in answers},
        "times": {r.question: r.time for r in answers},
    }


def as_hidden_html(content: dict[str, Any]) -> str:
    """The second copy of a record. In base 64, nothing in it can be read as HTML or as maths."""
    packed = base64.b64encode(json.dumps(content, separators=(",", ":")).encode()).decode()
    return f'<span hidden {ATTRIBUTE}="{packed}"></span>'


def as_notebook(contents: bytes) -> Any:
    """A notebook as plain JSON. nbformat is slow to import, and its checks are not needed."""
    try:
        notebook = json.loads(contents)
    except (ValueError, RecursionError):
        notebook = None
    if field_of(notebook, "cells", list, None) is None:
        raise RegselError("It is not a Jupyter notebook, or it is corrupt.")
    return notebook


def field_of(holder: Any, name: str, kind: Any, default: Any) -> Any:
    """A field of something that may not even be a dict, provided that it is of the right kind."""
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else default


def text_of(holder: Any, name: str) -> str:
    """A field of text, which a notebook may store whole or as a list of lines."""
    lines = field_of(holder, name, str | list, "")
    return lines if isinstance(lines, str) else "".join(x for x in lines if isinstance(x, str))


def _time(holder: Any, name: str) -> float:
    time = field_of(holder, name, int | float, 0)
    return time if abs(time) < LATEST_TIME else 0


def _contents(output: Any) -> list[Any]:
    """The record in an output, or else its second copy."""
    data = field_of(output, "data", dict, {})
    if MEDIA_TYPE in data:
        return [data[MEDIA_TYPE]]
    copies = SECOND_COPY.findall(text_of(data, "text/html"))
    try:
        return [json.loads(base64.b64decode(packed)) for packed in copies]
    except (ValueError, RecursionError):
        return [None]


def records_in(notebook: Any) -> Iterator[Record | RegselError]:
    """Each record in a notebook's JSON, or the reason why it cannot be read. Nothing is trusted."""
    for position, cell in enumerate(field_of(notebook, "cells", list, [])):
        for output in field_of(cell, "outputs", list, []):
            for content in _contents(output):
                shown_at = _time(output.get("metadata"), "checked_at")
                place = (field_of(cell, "execution_count", int, 0), position)
                try:
                    yield from parse(content, shown_at, place)
                except RegselError as error:
                    yield error


def parse(content: Any, shown_at: float = 0, place: tuple[int, int] = (0, 0)) -> list[Record]:
    """The records in one output's JSON, in any format so far."""
    version = field_of(content, "format", int, 0)
    if version > FORMAT:
        raise RegselError("A check was recorded in a newer format. Upgrade regsel-teach.")
    assignment = field_of(content, "assignment", str, None)
    student = field_of(content, "student", str, None)
    answers = field_of(content, "answers", dict, None)
    if version < 1 or assignment is None or student is None or answers is None:
        raise RegselError(DAMAGED)
    if not all(tries and isinstance(tries, list) for tries in answers.values()):
        raise RegselError(DAMAGED)

    if version == 1:
        fingerprint, starts, times = None, not answers, dict.fromkeys(answers, shown_at)
    else:
        fingerprint = field_of(content, "fingerprint", str, "")
        starts, times = content.get("start") is True, content.get("times")
    owner = (assignment, student_key(student), fingerprint)
    records = [
        Record(*owner, name, tries[-1], tuple(tries[-MOST_TRIES:-1]), _time(times, name), place)
        for name, tries in answers.items()
    ]
    if starts:
        records.append(Record(*owner, time=shown_at, place=place))
    return records
