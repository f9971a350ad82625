"""The marking screen's two jobs: show one answer, and save what the marker gave it."""

import json
import threading
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...errors import RegselError
from ..assignment import Assignment
from ..assignments import NAMES, load_assignment
from .entries import Book, Entry, Outline, Topic, digest
from .gradebook import notes_on
from .identity import owners_of
from .pages import render
from .sheets import as_points
from .store import NotWrittenError, opened

MOST_EARLIER_COMMENTS = 8
LONGEST_COMMENT = 10_000
Reply = dict[str, Any]


@dataclass(frozen=True)
class Queue:
    """One written question, and the entries that have an answer to it or a mark for it."""

    outline: Outline
    topic: Topic
    entries: list[Entry]

    @property
    def waiting(self) -> list[Entry]:
        """The entries that have no mark yet."""
        return [entry for entry in self.entries if entry.points(self.topic) is None]


def queues_of(book: Book) -> list[Queue]:
    """The written questions that anyone answered, in order."""
    queues = [
        Queue(outline, topic, [e for e in book.of(outline.name) if e.answer(topic)])
        for outline in book.graded
        for topic in outline.written
    ]
    return [queue for queue in queues if queue.entries]


class Marking:
    """Each call opens the gradebook afresh, so other markers and `grade` can work meanwhile."""

    def __init__(self, gradebook: Path, own: Collection[Assignment] = ()) -> None:
        self._path = gradebook.resolve()
        self._own = {assignment.name: assignment for assignment in own}
        self._working_out = threading.Lock()
        self._figures = lru_cache(maxsize=None)(self._work_out_figures)

    def _with_book(self, work: Callable[[Book], Reply]) -> Reply:
        try:
            with opened(self._path) as book:
                reply = work(book)
        except NotWrittenError as error:
            reply["warning"] = str(error)
        return reply

    def show(self, request: Mapping[str, Any]) -> Reply:
        """The screen that a `move` leads to from an `entry` and a `question`, or the first one."""
        return self._with_book(lambda book: _screen(book, request))

    def save(self, request: Mapping[str, Any]) -> Reply:
        """Give `points`, `ticks` and a `comment`, unless someone else did since it was `seen`."""
        return self._with_book(lambda book: _save(book, request))

    def figures(self, request: Mapping[str, Any]) -> Reply:
        """The figures on one student's data that a question's rubric depends on."""
        with self._working_out:
            found = self._figures(request["assignment"], request["question"], request["id"])
        return {"html": render("figures.html", figures=found)}

    def _work_out_figures(self, name: str, question: str, student: str) -> dict[str, str] | None:
        if name not in self._own and name not in NAMES:
            return None
        assignment = self._own.get(name) or load_assignment(name)
        if question not in [asked.name for asked in assignment.questions]:
            return None
        return assignment.figures(question, assignment.variant_for(student))


def _seen(entry: Entry, topic: Topic) -> str:
    """Changes when anyone changes the mark or the comment."""
    return digest(json.dumps([entry.points(topic), entry.comments.get(topic.name, "")]))


def _locate(book: Book, request: Mapping[str, Any]) -> tuple[Queue, Entry] | None:
    for queue in queues_of(book):
        if queue.topic.name == request.get("question"):
            for entry in queue.entries:
                if [entry.number, entry.student] == [request["entry"], request["student"]]:
                    return queue, entry
    return None


def _destination(book: Book, request: Mapping[str, Any]) -> tuple[Queue, Entry]:
    queues, move = queues_of(book), request.get("move")
    if not queues:
        raise RegselError("The gradebook has no written answer to mark.")
    here = _locate(book, request)
    if here is None:
        queue = next((queue for queue in queues if queue.waiting), queues[0])
        return queue, (queue.waiting or queue.entries)[0]
    at = [queue.topic is here[0].topic for queue in queues].index(True)
    queue, entry = here
    place = [other is entry for other in queue.entries].index(True)
    if move in ("next", "previous"):
        place += 1 if move == "next" else -1
        return queue, queue.entries[place % len(queue.entries)]
    if move == "student":
        return queue, next((e for e in queue.entries if e.number == request["to"]), entry)
    if move == "question":
        queue = queues[request["to"] % len(queues)]
        return queue, (queue.waiting or queue.entries)[0]
    if move == "unmarked":
        later = [other for other in queue.waiting if other.student > entry.student]
        for candidate in queues[at:] + queues[:at]:
            if candidate.waiting:
                return candidate, (later or candidate.waiting)[0]
    return queue, entry


def _screen(book: Book, request: Mapping[str, Any]) -> Reply:
    queue, entry = _destination(book, request)
    topic, outline = queue.topic, queue.outline
    owner = owners_of(book, outline.name, book.rosters.get(outline.name))[entry.number]
    used = Counter(other.comments.get(topic.name) for other in queue.entries)
    html = render(
        "answer.html",
        queue=queue,
        topic=topic,
        entry=entry,
        given=entry.mark(topic),
        lapsed=entry.lapsed_mark(topic),
        notes=notes_on(entry, outline, owner),
        earlier_comments=[text for text, _ in used.most_common() if text][:MOST_EARLIER_COMMENTS],
    )
    # The figures are those of the data that the answer was written about.
    script = next(iter(entry.texts(topic).values()), entry.script)
    place = {
        "assignment": outline.name,
        "question": topic.name,
        "entry": entry.number,
        "student": entry.student,
        "id": script.typed_id if script.contents else entry.student,
        "answer": entry.answer(topic),
        "seen": _seen(entry, topic),
    }
    return {"html": html, "place": place, "progress": _progress(book, topic)}


def _progress(book: Book, topic: Topic) -> str:
    return render("progress.html", queues=queues_of(book), current=topic)


def _save(book: Book, request: Mapping[str, Any]) -> Reply:
    here = _locate(book, request)
    if here is None:
        raise RegselError("This answer is no longer in the gradebook. Reload the page.")
    topic, entry = here[0].topic, here[1]
    points, comment = request["points"], str(request["comment"]).strip()
    most = as_points(topic.points)
    if points is not None and not 0 <= points <= topic.points:
        raise RegselError(f"The points must be from 0 to {most}.")
    if len(comment) > LONGEST_COMMENT:
        raise RegselError(f"A comment has at most {LONGEST_COMMENT:,} characters.")

    is_changed = request["answer"] != entry.answer(topic)
    if not is_changed and request["seen"] != _seen(entry, topic):
        theirs = entry.points(topic)
        return {
            "conflict": "no mark" if theirs is None else f"{as_points(theirs)} of {most}",
            "comment": entry.comments.get(topic.name, ""),
            "seen": _seen(entry, topic),
        }
    entry.give(topic.name, request["answer"], points, map(int, request["ticks"]))
    # A comment on an answer that has been replaced must not displace one on the new answer.
    if not (is_changed and entry.mark(topic)):
        entry.comments[topic.name] = comment.encode(errors="replace").decode()
    return {"seen": _seen(entry, topic), "changed": is_changed, "progress": _progress(book, topic)}
