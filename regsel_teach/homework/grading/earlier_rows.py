"""Take over a row that comes without its history.

It is from a gradebook of the first release, or its database was lost, or it was typed by hand.
Until the student's file is graded again, a script made from the row's cells stands in for it.
"""

import html
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..questions import State
from .entries import UNKNOWN, Entry, Outline, Result, Script, Topic, digest_of_texts
from .sheets import as_number, may_be_id

#: The first release wrote a page of the answers beside its gradebook. It shows what was marked.
FIRST_PAGE = "<title>Written answers</title>"
FIRST_HEADING = re.compile(r'<h3 id="answers-\d+">(.*?), (.*?): ')
FIRST_ANSWER = re.compile(r"<article><h4>(.*?) <small>(.*?)</small></h4><p>(.*?)</p>", re.DOTALL)
OTHER_FILE = ": another file with this id"
#: The notes that it wrote. Whatever else is in that column, the instructor typed.
FIRST_NOTES = re.compile(
    r"No output for .*?: not run, cleared or deleted\.|The same id is in .*? This file counts, "
    r"as it (has the most points|is no older)\.|It is not the latest\.|Their written answers "
    r"differ, and the page shows them all\.|Some cells were not run after the id was typed\.|"
    r"Some cells were run under another id: .*?\.(?= |$)|Their answers may not fit this id's "
    r"data\.|Not in this assignment: .*? Is --assignment missing\?"
)

#: By assignment and question, each answer's student, file and text.
Shown = Mapping[tuple[str, str], Sequence[tuple[str, str, str]]]


def answers_on_first_page(page: Path) -> Shown:
    """The answers on the first release's page, or none if that is not what the file holds."""
    text = page.read_bytes().decode(errors="replace") if page.is_file() else ""
    if FIRST_PAGE not in text:
        return {}
    _, *parts = FIRST_HEADING.split(text)
    shown = {}
    for assignment, question, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        shown[_plain(assignment), _plain(question)] = [
            (_plain(student), _plain(file), _plain(answer))
            for student, file, answer in FIRST_ANSWER.findall(body)
        ]
    return shown


def _plain(markup: str) -> str:
    return html.unescape(re.sub(r"</?span>", "", markup))


def adopt_row(
    entry: Entry,
    outline: Outline,
    cells: Mapping[str, str],
    points: Mapping[str, float | None],
    shown: Shown,
) -> None:
    """Fill a new entry from a row's `cells`, in which the questions have these `points`."""
    file = cells.get("file", "")
    stated = as_number(cells.get("automatic_points", ""))
    script = Script(outline.name, file, {}, stated_points=stated)
    entry.scripts = [script]
    entry.own_notes = " ".join(FIRST_NOTES.sub("", cells.get("notes", "")).split())
    for topic in outline.automatic:
        given = points.get(topic.name) or 0
        state = State.RIGHT if given == topic.points else State.NOT_YET
        script.results[topic.name] = Result(state, UNKNOWN)
        if given not in (0, topic.points):
            entry.give(topic.name, UNKNOWN, given)

    digests = written_digests(cells, outline)
    for topic in outline.written:
        mark, on_page = points.get(topic.name), shown.get((outline.name, topic.name))
        texts = _texts_shown(entry.student, file, on_page or ())
        # A 0 was filled in, and not typed, if the file that counted had no answer.
        was_asked_for = file in texts or topic.name in cells.get("to_mark", "").split()
        is_typed = mark is not None and (mark > 0 or was_asked_for)
        if digests:
            answer, is_typed = digests[topic.name], mark is not None
        elif on_page is not None:
            answer = digest_of_texts(texts.values())
        else:
            answer = UNKNOWN if is_typed or mark is None else ""
        text = next(iter(texts.values())) if len(texts) == 1 else ""
        state = State.RECORDED if answer else State.NOT_ATTEMPTED
        script.results[topic.name] = Result(state, answer, text)
        if is_typed:
            entry.give(topic.name, answer, mark)


def written_digests(cells: Mapping[str, str], outline: Outline) -> dict[str, str]:
    """The digest of each written answer, if the row's version ends in them."""
    digests = cells.get("version", "").split("-")[1:]
    names = [topic.name for topic in outline.written]
    return dict(zip(names, digests, strict=True)) if len(digests) == len(names) else {}


def _texts_shown(cell: str, file: str, answers: Sequence[tuple[str, str, str]]) -> dict[str, str]:
    """One student's answers on the page, by file. The file tells ids apart that look alike."""
    alike = [answer for answer in answers if may_be_id(cell, answer[0])]
    students = {student for student, name, _ in alike if name == file}
    students = students or {student for student, name, _ in alike if name.endswith(OTHER_FILE)}
    return {name: text for student, name, text in alike if student in students}


def entry_for_row(
    rows: Sequence[Entry],
    student: str,
    scripts: Sequence[Script],
    graded: Collection[tuple[str, str]],
) -> Entry | None:
    """The row that has waited for this student's file, though its id may have become a number."""
    assignment, files = scripts[0].assignment, {_name(script) for script in scripts}
    waiting = [e for e in rows if e.assignment == assignment and not e.script.contents]
    for entry in waiting:
        if entry.student == student and entry.script.file == scripts[0].file:
            return entry
    alike = [entry for entry in waiting if may_be_id(entry.student, student)]
    if len(alike) > 1:
        whole = [e for e in alike if any(e.script.file == script.file for script in scripts)]
        alike = whole or [entry for entry in alike if _name(entry.script) in files]
    if len(alike) != 1:
        return None
    row = alike[0]
    rivals = [s for name, s in graded if name == assignment and may_be_id(row.student, s)]
    is_certain = _name(row.script) in files or (rivals == [student] and "e" not in row.student)
    return row if is_certain or (row.student == student and len(rivals) == 1) else None


def _name(script: Script) -> str:
    return PurePosixPath(script.file).name


def settle_row(entry: Entry, row: Script, outline: Outline) -> None:
    """Tie a row's marks to the answers, now that the student's file has been judged."""
    is_same_file = _name(row) in ("", *map(_name, entry.scripts))
    # If the file still earns the row's old sum, whatever else differs was typed.
    is_unchanged = row.stated_points == entry.script.points(outline) != row.points(outline)
    for topic in outline.topics:
        if is_same_file:
            for given in entry.marks.get(topic.name, ()):
                if given.answer == UNKNOWN:
                    given.answer = entry.answer(topic)
        if not topic.is_written and not entry.marks.get(topic.name):
            _settle_automatic(entry, topic, row.earned(topic), is_same_file, is_unchanged)
        elif topic.is_written and row.result(topic).text and not entry.texts(topic):
            entry.script.results[topic.name] = replace(row.result(topic), is_carried=True)


def _settle_automatic(
    entry: Entry, topic: Topic, before: float, is_same_file: bool, is_unchanged: bool
) -> None:
    """Where it cannot be told if points were typed, the student has the benefit of the doubt."""
    now = entry.script.earned(topic)
    if before != now:
        is_kept = is_unchanged or (is_same_file and before > now)
        entry.give(topic.name, entry.answer(topic) if is_kept else UNKNOWN, before)
