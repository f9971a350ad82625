"""The marking screen: show one answer, and save what the marker gave it.

It is served to this machine alone, at an address that holds a secret.
"""

import json
import secrets
import threading
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from ...errors import RegselError
from ...typeset.fonts import maths_face, maths_style
from ..assignment import Assignment
from ..assignments import find_assignment
from .entries import Book, Entry, Outline, Topic, digest
from .pages import TEMPLATES, render
from .remarks import notes_on, owners_of
from .sheets import as_points
from .store import NotWrittenError, opened

MOST_EARLIER_COMMENTS = 8
LONGEST_COMMENT = 10_000
LARGEST_REQUEST = 200_000
#: Whatever an answer holds, the page runs only its own script, and loads nothing from elsewhere.
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "font-src data:; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
Reply = dict[str, Any]


@dataclass(frozen=True, eq=False)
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
        self._own = own
        self._working_out = threading.Lock()
        self._figures = cache(self._work_out_figures)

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
        assignment = find_assignment(name, self._own)
        if not assignment or question not in [asked.name for asked in assignment.questions]:
            return None
        return assignment.figures(question, assignment.variant_for(student))


def _seen(entry: Entry, topic: Topic) -> str:
    """Changes when anyone changes the mark or the comment."""
    return digest(json.dumps([entry.points(topic), entry.comments.get(topic.name, "")]))


def _locate(queues: list[Queue], request: Mapping[str, Any]) -> tuple[Queue, Entry] | None:
    for queue in queues:
        if queue.topic.name == request.get("question"):
            for entry in queue.entries:
                if [entry.number, entry.student] == [request["entry"], request["student"]]:
                    return queue, entry
    return None


def _destination(queues: list[Queue], request: Mapping[str, Any]) -> tuple[Queue, Entry]:
    if not queues:
        raise RegselError("The gradebook has no written answer to mark.")
    here, move = _locate(queues, request), request.get("move")
    if here is None:
        queue = next((queue for queue in queues if queue.waiting), queues[0])
        return queue, (queue.waiting or queue.entries)[0]
    queue, entry = here
    if move in ("next", "previous"):
        place = queue.entries.index(entry) + (1 if move == "next" else -1)
        return queue, queue.entries[place % len(queue.entries)]
    if move == "student":
        return queue, next((e for e in queue.entries if e.number == request["to"]), entry)
    if move == "question":
        queue = queues[request["to"] % len(queues)]
        return queue, (queue.waiting or queue.entries)[0]
    if move == "unmarked":
        later = [other for other in queue.waiting if other.student > entry.student]
        at = queues.index(queue)
        for candidate in queues[at:] + queues[:at]:
            if candidate.waiting:
                return candidate, (later or candidate.waiting)[0]
    return queue, entry


def _screen(book: Book, request: Mapping[str, Any]) -> Reply:
    queues = queues_of(book)
    queue, entry = _destination(queues, request)
    topic, outline = queue.topic, queue.outline
    owner = owners_of(book, outline.name)[entry.number]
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
    return {"html": html, "place": place, "progress": _progress(queues, topic)}


def _progress(queues: list[Queue], topic: Topic) -> str:
    return render("progress.html", queues=queues, current=topic)


def _save(book: Book, request: Mapping[str, Any]) -> Reply:
    queues = queues_of(book)
    here = _locate(queues, request)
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
    return {
        "seen": _seen(entry, topic),
        "changed": is_changed,
        "progress": _progress(queues, topic),
    }


class MarkingServer(ThreadingHTTPServer):
    """Listens on `port` of the loopback address, or on any free one for 0."""

    def __init__(self, marking: Marking, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.marking = marking
        self.secret = secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{self.server_port}/{self.secret}/"


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        match self._name():
            case "":
                self._send(render("marking.html"), "text/html")
            case "marking.js":
                self._send((TEMPLATES / "marking.js").read_text("utf-8"), "text/javascript")
            case "maths.css":
                self._send(maths_face() + maths_style(""), "text/css")
            case _:
                self.send_error(HTTPStatus.NOT_FOUND, "Use the address that the command printed")

    def do_POST(self) -> None:
        marking = self.server.marking
        actions = {"show": marking.show, "save": marking.save, "figures": marking.figures}
        action, length = actions.get(self._name() or ""), self.headers.get("Content-Length", "")
        if action is None or not length.isdecimal() or int(length) > LARGEST_REQUEST:
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        try:
            reply = action(json.loads(self.rfile.read(int(length))))
        except (RegselError, OSError) as error:
            reply = {"error": str(error)}
        self._send(json.dumps(reply), "application/json")

    def _name(self) -> str | None:
        """What follows the secret in the address, or None if the secret is wrong."""
        secret, slash, name = self.path[1:].partition("/")
        is_right = secrets.compare_digest(secret.encode(), self.server.secret.encode())
        return name if is_right and slash else None

    def _send(self, text: str, kind: str) -> None:
        content = text.encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Content-Security-Policy", POLICY)
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged: each holds the secret."""
