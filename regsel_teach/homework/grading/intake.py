"""Judge the files that were handed in, and add them to a gradebook.

The files are data from strangers, and are never run. Nothing that a person gave is taken away.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from ...errors import RegselError, listing
from ...progress import progress
from ..assignment import Assignment, AssignmentError
from ..questions import State
from ..record import as_notebook
from ..work import Mark, work_in
from .earlier_rows import entry_for_row, settle_row
from .entries import Book, Entry, Outline, Result, Script, digest
from .remarks import id_option
from .sources import HandedIn, account_of, visible


@dataclass
class Judged:
    """The scripts in a folder or zip, and the reason why each other file has none."""

    source: str
    scripts: list[Script] = field(default_factory=list)
    not_graded: list[tuple[str, str]] = field(default_factory=list)


def judge_files(files: Sequence[HandedIn], source: str, own: Collection[Assignment]) -> Judged:
    """Judge the files on the course's assignments and one's `own`. A bad file stops no other."""
    judged, mismatched = Judged(source), []
    with progress("Grading", len(files)) as bar:
        for file in files:
            try:
                contents = file.read()
                works = work_in(as_notebook(contents), own)
            except AssignmentError:
                raise
            except RegselError as error:
                judged.not_graded.append((file.name, visible(str(error))))
                works = []
            for work in works:
                if work.mismatch:
                    mismatched.append(file.name)
                script = Script(
                    work.assignment.name,
                    file.name,
                    {mark.question.name: _result(mark) for mark in work.marks},
                    typed_id=work.student,
                    source=source,
                    contents=hashlib.sha256(contents).hexdigest()[:32],
                    last_checked=work.last_checked,
                    notes=[visible(note) for note in work.remarks],
                )
                judged.scripts.append(script)
            bar.update()
    if mismatched:
        raise RegselError(
            f"The assignment no longer gives the data that were answered in {len(mismatched)} of "
            f"{len(judged.scripts)} notebooks: {listing(mismatched, 3)}. Right answers would be "
            "marked wrong, so nothing was written. Put back its data file and its variant as they "
            "were handed out, and name its file with --assignment. If these students changed "
            "their own copies, leave their notebooks out with --skip."
        )
    _forget_attachments(judged)
    return judged


def _result(mark: Mark) -> Result:
    verdict = mark.verdict
    if verdict.state is State.NOT_ATTEMPTED:
        return Result()
    result = Result(verdict.state, mistakes={m.name: m.feedback for m in mark.mistakes})
    if verdict.state is State.RECORDED:
        result.text = _whole_characters(mark.answer)
        return result
    result.answer = digest(repr(mark.answer))
    if verdict.state is State.NOT_YET:
        result.feedback = _whole_characters(verdict.feedback[:2000])
        result.mistake = verdict.mistake.name if verdict.mistake else ""
    return result


def _whole_characters(text: str) -> str:
    """JSON can spell half of a character, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def _forget_attachments(judged: Judged) -> None:
    """Data or a PDF that was uploaded beside a good notebook needs no look."""
    accounts = {account_of(script.file) for script in judged.scripts} - {None}
    judged.not_graded = [
        (file, reason)
        for file, reason in judged.not_graded
        if file.lower().endswith((".ipynb", ".zip")) or account_of(file) not in accounts
    ]


def one_file_named(name: str, files: Collection[str], option: str) -> str:
    """The file of that name, or else the one whose name holds it. ``?`` stands for any letter."""
    pattern = re.compile(re.escape(name.replace("\\", "/")).replace(r"\?", "."), re.IGNORECASE)
    found = [name] if name in files else list(filter(pattern.fullmatch, files))
    found = found or list(filter(pattern.search, files))
    if len(found) != 1:
        problem = f"fits {listing(found, 3)}. Give more of the name" if found else "fits no file"
        raise RegselError(f"'{name}', given to {option}, {problem}.")
    return found[0]


def supply_ids(book: Book, judged: Judged, ids: Mapping[str, str]) -> None:
    """Remember the id that the instructor gave for each of some files."""
    identities = {script.file: script.identity for script in judged.scripts}
    reasons = dict(judged.not_graded)
    for name, student in ids.items():
        file = one_file_named(name, identities | reasons, "--id")
        if file not in identities:
            raise RegselError(f"An id does not help {file}. {reasons[file]}")
        book.supplied[identities[file]] = student


def take_in(book: Book, judged: Judged, skipped: Collection[str] = ()) -> None:
    """Give each script to its student's entry. One that has no student joins `not_graded`."""
    groups = defaultdict(list)
    for script in judged.scripts:
        if student := book.student_of(script):
            groups[script.assignment, student].append(script)
        else:
            roster = book.rosters.get(script.assignment)
            option = id_option(script.file, roster.named_by(script.file) if roster else None)
            judged.not_graded.append((script.file, f"It has no student id. Give one: {option}."))

    entries = {(e.assignment, e.student): e for e in book.entries}
    holders = {(s.assignment, s.identity): e for e in book.entries for s in e.scripts}
    without_file = [e for e in book.entries if e.scripts and not e.script.contents]
    for (assignment, student), scripts in groups.items():
        entry = entry_for_row(without_file, student, scripts, groups.keys())
        entry = entry or entries.get((assignment, student)) or book.add(student, assignment)
        entry.student = student
        for script in scripts:
            if (holder := holders.get((assignment, script.identity), entry)) is not entry:
                _move(script, holder, entry)
        _renew(entry, scripts, book, judged)

    for entry in book.entries:
        entry.scripts = [script for script in entry.scripts if script.file not in skipped]
    # A skipped file was still handed in by its uploader, if its name tells who that is.
    ungraded = [*(file for file, _ in judged.not_graded), *filter(account_of, skipped)]
    for name in {script.assignment for script in judged.scripts}:
        book.ungraded.setdefault(name, {})[judged.source] = ungraded


def _move(script: Script, old: Entry, new: Entry) -> None:
    """Marks go with a file that is credited to another student. They count for the same answers."""
    old.scripts = [own for own in old.scripts if own.identity != script.identity]
    for name, marks in old.marks.items():
        new.marks[name] = [*new.marks.get(name, ()), *marks]
    if not old.scripts:
        new.comments = old.comments | new.comments
        new.own_cells = old.own_cells | new.own_cells
        new.overall_comment = new.overall_comment or old.overall_comment
        new.own_notes = new.own_notes or old.own_notes
        new.adjustment = new.adjustment or old.adjustment
        old.marks, old.comments, old.own_cells = {}, {}, {}
        old.overall_comment, old.own_notes, old.adjustment = "", "", 0


def _renew(entry: Entry, fresh: Sequence[Script], book: Book, judged: Judged) -> None:
    outline = book.outlines[entry.assignment]
    row = entry.script if entry.scripts and not entry.script.contents else None
    scripts = list(fresh)
    for old in entry.scripts if row is None else ():
        successors = [new for new in fresh if _is_same_hand_in(old, new)]
        if old.source == judged.source or any(
            new.last_checked >= old.last_checked for new in successors
        ):
            _carry_written_answers(old, successors, outline)
        else:
            # It came in another zip or folder. An older download does not displace it.
            scripts = [*(new for new in scripts if new not in successors), old]
    scripts = _without_borrowers(scripts, entry, book, judged)
    # The most points count, so borrowing a student's id can never lower their points.
    entry.scripts = sorted(scripts, key=lambda s: (-s.points(outline), -s.last_checked, s.file))
    if row:
        settle_row(entry, row, outline)


def _is_same_hand_in(old: Script, new: Script) -> bool:
    if account_of(old.file) and account_of(new.file):
        return account_of(old.file) == account_of(new.file)
    same_name = PurePosixPath(old.file).name == PurePosixPath(new.file).name
    return same_name or old.contents == new.contents


def _carry_written_answers(old: Script, successors: Sequence[Script], outline: Outline) -> None:
    for topic in outline.written if successors else ():
        if old.result(topic).text and not any(new.result(topic).text for new in successors):
            successors[0].results[topic.name] = replace(old.result(topic), is_carried=True)


def _without_borrowers(
    scripts: list[Script], entry: Entry, book: Book, judged: Judged
) -> list[Script]:
    """Set aside what others uploaded under a student's id, if the student has a file too."""
    roster = book.rosters.get(entry.assignment)
    person = roster.with_id(entry.student) if roster else None
    if roster is None or person is None:
        return scripts
    own, borrowed = [], []
    for script in scripts:
        uploader = None if script.identity in book.supplied else roster.named_by(script.file)
        if uploader in (None, person):
            own.append(script)
        else:
            why = f"Its name is that of {uploader}, but it has the id of {person}, who has another "
            why += f"file. To credit it all the same: {id_option(script.file, uploader)}."
            borrowed.append((script.file, why))
    if own:
        judged.not_graded += borrowed
    return own or scripts
