"""An assignment's outline, with each written question's text and rubric from its master."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from ...errors import RegselError
from ..assignment import Assignment
from ..questions import Question, Written
from ..record import Record, records_in
from ..rubric import rubric_for
from .entries import Outline, Topic

RUBRIC = re.compile(r"[\s#*_>]*rubric for ([\w-]+)", re.IGNORECASE)
#: A cell's kind and its text.
Cell = tuple[str, str]


def masters_in(folders: Iterable[Path]) -> dict[str, list[Cell]]:
    """The cells of each saved notebook, by the assignment that it starts. Later folders win."""
    masters = {}
    for path in (path for folder in folders for path in sorted(folder.glob("[!.]*.ipynb"))):
        try:
            notebook = json.loads(path.read_bytes())
            cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
        except (ValueError, KeyError, TypeError) as error:
            raise RegselError(f"The master {path} is not a notebook, or is corrupt.") from error
        for name in {r.assignment for r in records_in(notebook) if isinstance(r, Record)}:
            # A student's copy beside a master does not displace it.
            if name not in masters or any(RUBRIC.match(text) for _, text in cells):
                masters[name] = cells
    return masters


def outline_of(assignment: Assignment, master: list[Cell]) -> Outline:
    """The outline. Without a master's rubric, a question has the one that students see."""
    topics = [_topic(question, master) for question in assignment.questions]
    return Outline(assignment.name, assignment.title, topics)


def _topic(question: Question, master: list[Cell]) -> Topic:
    if not isinstance(question, Written):
        return Topic(question.name, question.title, question.points, is_written=False)
    full = None
    for kind, text in master:
        if kind == "markdown" and (heading := RUBRIC.match(text)) and heading[1] == question.name:
            full = text
    rubric = rubric_for(question, full)
    return Topic(
        question.name,
        question.title,
        question.points,
        is_written=True,
        text=_text_of(question.name, master),
        rubric=[(item.points, item.text) for item in rubric.items],
        guidance=rubric.guidance,
        from_master=full is not None,
        criteria=list(question.rubric),
    )


def _text_of(name: str, master: list[Cell]) -> str:
    """What stands under the question's heading, or else the last prose before its check."""
    heading = re.compile(rf"^#+ *{re.escape(name)}\b.*$", re.IGNORECASE | re.MULTILINE)
    check = re.compile(rf"\.check\(\s*[\"']{re.escape(name)}[\"']")
    last = ""
    for kind, text in master:
        if kind == "code" and check.search(text):
            return last
        if kind == "markdown" and not RUBRIC.match(text):
            if found := heading.search(text):
                return text[found.end() :].strip()
            last = text
    return ""
