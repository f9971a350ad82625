"""The answers that a student has checked so far, in this kernel and before it."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from .assignment import Assignment
from .journal import Journal, saved_notebooks
from .questions import Written
from .record import MEDIA_TYPE, Record, as_content, field_of, records_in
from .typed import start_in
from .variant import Variant
from .work import Mark, Work, belongs, marks_from, student_of, work_in

#: The id in a master. Its outputs show one run alone, and are the same at every run.
MASTER = "instructor"


class Ledger:
    """One student's answers. With a `folder`, they outlast the kernel."""

    def __init__(self, assignment: Assignment, variant: Variant, folder: Path | None) -> None:
        self._assignment, self._variant = assignment, variant
        self._start = Record(assignment.name, variant.seed[1], variant.fingerprint)
        self._journal = Journal(folder, self._start) if folder else None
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
        for notebook in saved_notebooks(self._journal.folder) if self._journal else ():
            found += self._answers_in(notebook)
        self._merge(found)

    def _answers_in(self, notebook: Any) -> list[Record]:
        name, student, fingerprint = (
            self._assignment.name,
            self._start.student,
            self._start.fingerprint,
        )
        records = [
            r for r in records_in(notebook) if isinstance(r, Record) and r.assignment == name
        ]
        answers = [record for record in records if belongs(record, student, fingerprint)]
        named = student_of(records)
        is_named = named is not None and named.student == student
        if self.saved is None and (is_named or start_in(notebook) == (name, student)):
            self.saved = notebook
            self.data_changed = any(
                r.question and r.student == student and r not in answers for r in records
            )
        if named and is_named and named.fingerprint is None:
            # In format 1, an answer that was checked under another id could earn points.
            earning = [m.record for m in self._work_in(notebook).marks if m.points != 0]
            answers += [replace(r, time=0) for r in earning if r and r.student != student]
        return answers

    def add(self, question: str, answer: Any) -> None:
        """Record a check. It is later than every known one, even if a clock is or was wrong."""
        known = [*self._records, *(self._journal.read() if self._journal else [])]
        after = max((record.time for record in known), default=0) + 0.001
        clock = 0 if self._start.student == MASTER else time.time()
        checked = round(max(clock, after), 3)
        self._merge([replace(self._start, question=question, answer=answer, time=checked)])

    def _merge(self, found: list[Record]) -> None:
        # The journal is read again each time, as another kernel may have written to it.
        records = [*self._records, *found, *(self._journal.read() if self._journal else [])]
        start = self._start
        records = [
            replace(r, student=start.student, fingerprint=start.fingerprint) for r in records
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
        if self._journal and self._records:
            self.at_risk = not self._journal.write(self.content())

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
        cells = [
            {"cell_type": "code", "source": cell.get("source")}
            for cell in field_of(self.saved, "cells", list, [])
            if field_of(cell, "cell_type", str, "") == "code"
        ]
        cells.append({"outputs": [{"data": {MEDIA_TYPE: self.content(starts=True)}}]})
        return self._work_in({"cells": cells})

    def _work_in(self, notebook: Any) -> Work:
        found = work_in(notebook, [self._assignment])
        return next(work for work in found if work.assignment is self._assignment)
