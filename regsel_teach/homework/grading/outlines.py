"""Each assignment's outline, with the text and rubric of its written questions from its master."""

import math
import re
from collections.abc import Collection
from pathlib import Path

from ...course.contents import LESSONS
from ...errors import RegselError
from ..assignment import Assignment
from ..assignments import NAMES, load_assignment
from ..questions import Question, Written
from ..record import Record, as_notebook, records_in
from ..typed import CHECK, Cell, cells_in, start_in
from .entries import Outline, Topic

RUBRIC = re.compile(r"[\s#*_>]*rubric for ([\w-]+)[.:*_ ]*", re.IGNORECASE)
#: A bullet such as "- **1 point.** Says why", with any indented lines that continue it.
ITEM = re.compile(
    r"^[-*+] +[*_]*(\d*\.?\d+) +(?:point|mark)s?[.:*_]* +(.+(?:\n +\S.*)*)\n?", re.MULTILINE
)


def outlines_of(own: Collection[Assignment], masters: Path | None) -> dict[str, Outline]:
    """The outlines of the course's assignments and one's `own`, by name.

    Without its master, a question has the text and the short rubric that students see.
    """
    cells = _masters_in(LESSONS / "homework") | _masters_in(masters or LESSONS / "instructor")
    outlines = {}
    for assignment in [*map(load_assignment, NAMES), *own]:
        master = cells.get(assignment.name, [])
        topics = [_topic(question, master) for question in assignment.questions]
        outlines[assignment.name] = Outline(assignment.name, assignment.title, topics)
    return outlines


def _masters_in(folder: Path) -> dict[str, list[Cell]]:
    """The cells of each saved notebook, by the assignment that it starts."""
    masters = {}
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            notebook = as_notebook(path.read_bytes())
        except RegselError as error:
            raise RegselError(f"The master {path} is not a notebook, or is corrupt.") from error
        cells = cells_in(notebook)
        recorded = {r.assignment for r in records_in(notebook) if isinstance(r, Record)}
        for name in recorded or [start_in(notebook)[0]]:
            # A student's copy beside a master does not displace it.
            if name not in masters or any(RUBRIC.match(text) for _, text in cells):
                masters[name] = cells
    return masters


def _topic(question: Question, master: list[Cell]) -> Topic:
    topic = Topic(question.name, question.title, question.points, isinstance(question, Written))
    if not isinstance(question, Written):
        return topic
    topic.text, topic.criteria = _text_of(question.name, master), list(question.rubric)
    for kind, text in master:
        if kind == "markdown" and (heading := RUBRIC.match(text)) and heading[1] == question.name:
            topic.guidance, topic.from_master = text[heading.end() :].strip(), True

    # The master's bullets are the points to tick, if they add up. Otherwise the lines of the
    # short rubric share the points.
    bullets = ITEM.findall(topic.guidance)
    topic.rubric = [(float(points), " ".join(words.split())) for points, words in bullets]
    if math.isclose(sum(points for points, _ in topic.rubric), question.points):
        topic.guidance = ITEM.sub("", topic.guidance).strip()
    else:
        lines = question.rubric or [question.title]
        topic.rubric = [(question.points / len(lines), line) for line in lines]
    return topic


def _text_of(name: str, master: list[Cell]) -> str:
    """What stands under the question's heading, or else the last prose before its check."""
    heading = re.compile(rf"^#+ *{re.escape(name)}\b.*$", re.IGNORECASE | re.MULTILINE)
    last = ""
    for kind, text in master:
        if kind == "code" and name in CHECK.findall(text):
            return last
        if kind == "markdown" and not RUBRIC.match(text):
            if found := heading.search(text):
                return text[found.end() :].strip()
            last = text
    return ""
