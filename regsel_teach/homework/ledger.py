"""The answers that a student has checked so far, in this kernel and before it.

After a restart they are found again in a hidden journal, and in the saved notebook. A kernel cannot
see its notebook's outputs, and is not reliably told the notebook's name. So the answers are looked
for by assignment and id, in every notebook of the folder. Renaming or copying a notebook then
changes nothing, and two students can share a folder.
"""

import contextlib
import hashlib
import json
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_data_dir

from ..errors import RegselError
from ..saving import save_text
from .assignment import Assignment
from .questions import Written
from .record import ATTRIBUTE, MEDIA_TYPE, Record, as_content, as_notebook, parse, records_in
from .typed import start_in
from .variant import Variant
from .work import Mark, Work, belongs, marks_from, student_of, work_of

#: The id in a master. Its outputs show one run alone, and are the same at every run.
MASTER = "instructor"
LARGEST_FILE = 50_000_000
SIGNS_OF_HOMEWORK = [sign.encode() for sign in (MEDIA_TYPE, ATTRIBUTE, "homework.start(")]


class Ledger:
    """One student's answers. With a `folder`, they outlast the kernel."""

    def __init__(self, assignment: Assignment, variant: Variant, folder: Path | None) -> None:
        self._assignment, self._variant, self.folder = assignment, variant, folder
        self._start = Record(assignment.name, variant.seed[1], variant.fingerprint)
        self._journals = _journals(folder, self._start) if folder else []
        self._records: list[Record] = []
        self.marks: dict[str, Mark] = {}
        #: The JSON of the student's notebook, as it was last saved, if it can be found.
        self.saved: Any = None
        #: Whether that notebook has answers under this id that were worked on other data.
        self.data_changed = False
        #: Whether the journal could not be written.
        self.at_risk = False
        self.recall()

    def recall(self) -> None:
        """Take in what the journal and the saved notebooks hold."""
        self.saved, self.data_changed = None, False
        found = []
        for notebook in _saved_notebooks(self.folder) if self.folder else ():
            found += self._answers_in(notebook)
        self._merge(found)

    def _answers_in(self, notebook: Any) -> list[Record]:
        name, student = self._start.assignment, self._start.student
        records = [
            r for r in records_in(notebook) if isinstance(r, Record) and r.assignment == name
        ]
        answers = [r for r in records if belongs(r, student, self._start.fingerprint)]
        named = student_of(records)
        is_named = named is not None and named.student == student
        if self.saved is None and (is_named or start_in(notebook) == (name, student)):
            self.saved = notebook
            self.data_changed = any(
                r.question and r.student == student and r not in answers for r in records
            )
        if named and is_named and named.fingerprint is None:
            # In format 1, an answer that was checked under another id could earn points.
            marks = work_of(self._assignment, records, notebook).marks
            earning = [mark.record for mark in marks if mark.points != 0]
            answers += [replace(r, time=0) for r in earning if r and r.student != student]
        return answers

    def add(self, question: str, answer: Any) -> None:
        """Record a check. It is later than every known one, even if a clock is or was wrong."""
        known = [*self._records, *self._read_journal()]
        after = max((record.time for record in known), default=0) + 0.001
        clock = 0 if self._start.student == MASTER else time.time()
        checked = round(max(clock, after), 3)
        self._merge([replace(self._start, question=question, answer=answer, time=checked)])

    def _merge(self, found: list[Record]) -> None:
        # The journal is read again each time, as another kernel may have written to it.
        records = [
            replace(record, student=self._start.student, fingerprint=self._start.fingerprint)
            for record in [*self._records, *found, *self._read_journal()]
        ]
        marks = marks_from(records, self._assignment, self._variant)
        self.marks = {mark.question.name: mark for mark in marks}
        # Drafts of a written answer stay private.
        self._records = [
            replace(mark.record, earlier=()) if isinstance(mark.question, Written) else mark.record
            for mark in marks
            if mark.record
        ]
        # Answers to an instructor's added questions outlast a start without those questions.
        extra = sorted((r for r in records if r.question not in self.marks), key=lambda r: r.order)
        self._records += {r.question: r for r in extra if r.question}.values()
        if self.folder and self._records:
            self.at_risk = not self._write_journal()

    def content(self, *, starts: bool = False) -> dict[str, Any]:
        """The record of every answer, with its earlier tries."""
        return as_content(self._start, self._records, starts=starts)

    def content_for(self, question: str) -> dict[str, Any]:
        """The record for one check's output. It has a spare copy of every automatic answer."""
        written = {q.name for q in self._assignment.questions if isinstance(q, Written)}
        records = [
            record if record.question == question else replace(record, earlier=())
            for record in self._records
            if record.question == question or record.question not in written
        ]
        return as_content(self._start, records, starts=False)

    def work(self) -> Work:
        """What ``grade`` will find in the notebook, once it is saved with the whole record."""
        return work_of(self._assignment, parse(self.content(starts=True)), self.saved)

    def _read_journal(self) -> list[Record]:
        """A damaged journal has no answers, and the notebook's copy stands in."""
        records = []
        for path in self._journals:
            with contextlib.suppress(OSError, ValueError, RecursionError):
                records += parse(json.loads(path.read_bytes()))
        return records

    def _write_journal(self) -> bool:
        """Replace the answers in it, and say whether that could be done."""
        for path in self._journals:
            with contextlib.suppress(OSError):
                save_text(json.dumps(self.content()), path)
                return True
        return False


def _journals(folder: Path, start: Record) -> list[Path]:
    """The journal lies beside the notebook or, if that folder is read-only, in Jupyter's own."""
    name = f".answers-{_digest(start.assignment, start.student, start.fingerprint)}.json"
    return [folder / name, Path(jupyter_data_dir(), "regsel-teach", _digest(str(folder)), name)]


def _digest(*words: object) -> str:
    return hashlib.sha256(json.dumps(words).encode()).hexdigest()[:12]


def _saved_notebooks(folder: Path) -> Iterator[Any]:
    """The JSON of each notebook in a folder that looks like homework, the newest first."""
    times = {}
    for path in folder.glob("*.ipynb"):
        with contextlib.suppress(OSError):
            if path.is_file() and path.stat().st_size <= LARGEST_FILE:
                times[path] = path.stat().st_mtime
    for path in sorted(times, key=times.__getitem__, reverse=True):
        with contextlib.suppress(OSError, RegselError):
            content = path.read_bytes()
            if any(sign in content for sign in SIGNS_OF_HOMEWORK):
                yield as_notebook(content)
