"""From a notebook's JSON to the answers that count. Nothing in the notebook is run.

The student's summary and the instructor's ``grade`` both end in `work_of`, so they cannot disagree.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ..errors import RegselError, listing, quoted
from .assignment import Assignment
from .assignments import find_assignment
from .questions import LONGEST_TEXT, Mistake, Question, State, Verdict, Written
from .record import Record, records_in
from .typed import Typed, start_in, written_in
from .variant import Variant

#: How many different tries at one question are judged, counting back from the last.
MOST_JUDGED = 50
NOTHING = (
    "It holds no recorded answers: its outputs were cleared, or it is not homework. "
    "Ask the student to run its first cell and save."
)


@dataclass(frozen=True)
class Mark:
    """The answer that counts for one question, its verdict, and the mistakes made on the way."""

    question: Question
    answer: Any
    verdict: Verdict
    mistakes: frozenset[Mistake] = frozenset()
    #: The check that counts, with the earlier tries from every copy of it. None if there was none.
    record: Record | None = None

    @property
    def points(self) -> float | None:
        """The points earned, or None while they wait for the instructor."""
        if self.verdict.state is State.RECORDED:
            return None
        return self.question.points if self.verdict.state is State.RIGHT else 0


@dataclass(frozen=True)
class Work:
    """One student's answers to one assignment, as one notebook holds them."""

    assignment: Assignment
    #: Empty if no id was given. The answers are then judged on the practice data.
    student: str
    variant: Variant
    marks: Sequence[Mark]
    #: Whether the student worked on another variant than this, so that the marks mean nothing.
    mismatch: bool
    last_checked: float
    remarks: Sequence[str]

    @property
    def points(self) -> float:
        """The points from questions that are marked automatically."""
        return sum(mark.points or 0 for mark in self.marks)

    @property
    def out_of(self) -> float:
        """The most that `points` can be."""
        return sum(m.question.points for m in self.marks if not isinstance(m.question, Written))


def work_in(notebook: Any, own: Collection[Assignment] = ()) -> list[Work]:
    """The work in a notebook, judged: one `Work` for each assignment that it answers.

    Parameters
    ----------
    notebook : dict
        The notebook's JSON. It may be damaged in any way.
    own : collection of Assignment
        An instructor's assignments. They take the place of the course's that have the same name.

    Raises
    ------
    RegselError
        If there is nothing to grade. It is an `AssignmentError` if one of `own` is at fault.

    Examples
    --------
    >>> cells = ['hw = rt.homework.start("homework-1", "S1")', 'hw.check("q9", "Noise does too.")']
    >>> (work,) = work_in({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    >>> work.student, work.points, work.marks[8].answer
    ('s1', 0, 'Noise does too.')
    """
    by_assignment: defaultdict[str, list[Record]] = defaultdict(list)
    faults = []
    for record in records_in(notebook):
        if isinstance(record, Record):
            by_assignment[record.assignment].append(record)
        else:
            faults.append(str(record))
    if not by_assignment and not faults and (name := start_in(notebook)[0]):
        by_assignment[name] = []

    known = {name: found for name in by_assignment if (found := find_assignment(name, own))}
    if unknown := [name[:40] for name in by_assignment if name not in known]:
        faults.append(
            f"It answers {quoted(unknown)}. Name the file that defines that assignment with "
            "--assignment."
        )
    faults = list(dict.fromkeys(faults))
    works = []
    for name, assignment in known.items():
        records = by_assignment[name]
        # With two assignments in one notebook, nothing says whose "q9" a cell holds.
        typed_in = notebook if len(known) == 1 else None
        with assignment.running():
            work = work_of(assignment, records, typed_in)
        if records or any(mark.answer for mark in work.marks):
            works.append(replace(work, remarks=[*faults, *work.remarks]))
    if not works:
        raise RegselError(" ".join(faults) or NOTHING)
    return works


def belongs(record: Record, student: str, fingerprint: str | None) -> bool:
    """Whether an answer was worked by this student on this variant, as far as the record says."""
    return record.student == student and record.fingerprint in (None, fingerprint)


def student_of(records: Iterable[Record]) -> Record | None:
    """The record that names the student: that of the start, and not of a cell that was pasted."""
    return max(records, key=lambda r: (bool(r.student), r.question is None, r.order), default=None)


def work_of(assignment: Assignment, records: list[Record], notebook: Any) -> Work:
    """Judge one assignment's records, and the written answers that are typed in the notebook."""
    named = student_of(records)
    student, fingerprint = (named.student, named.fingerprint) if named else ("", None)
    last_checked = max((record.time for record in records), default=0)
    practised = _practised(assignment, records)
    remarks = []
    if not student and (typed_id := start_in(notebook)[1]):
        if practised:
            remarks.append(f"The id '{typed_id}' is typed, but the answers are for practice data.")
        else:
            student, fingerprint = typed_id, None
            remarks.append("It has no checked answers: its outputs were cleared, or it never ran.")
    if student:
        records = [r for r in records if r.student or r in practised]

    variant = assignment.variant_for(student)
    counted = [r for r in records if belongs(r, student, fingerprint)]
    if fingerprint is None:
        # Format 1 judged the answers from under any id, and keeps the points that they earned.
        counted = [r for r in records if r.fingerprint is None]
    marks = marks_from(counted, assignment, variant)
    marks = _with_typed_answers(marks, notebook, variant)
    remarks += _remarks(records, marks, student, fingerprint)
    mismatch = fingerprint not in (None, variant.fingerprint)
    return Work(assignment, student, variant, marks, mismatch, last_checked, remarks)


def marks_from(records: Iterable[Record], assignment: Assignment, variant: Variant) -> list[Mark]:
    """For each question, the verdict on the last answer that was checked."""
    student = variant.seed[1]
    by_question: defaultdict[str | None, list[Record]] = defaultdict(list)
    for record in sorted(records, key=lambda r: (r.student == student, r.order), reverse=True):
        by_question[record.question].append(record)
    return [_mark(q, by_question[q.name], variant) for q in assignment.questions]


def _mark(question: Question, latest_first: Sequence[Record], variant: Variant) -> Mark:
    tries: list[Any] = []  # Each different try, the latest first
    last_check_of: list[Record] = []  # Of each different answer
    for record in latest_first:
        if all(record.answer != later.answer for later in last_check_of):
            last_check_of.append(record)
        for answer in (record.answer, *reversed(record.earlier)):
            if answer not in tries:
                tries.append(answer)
        if max(len(tries), len(last_check_of)) >= MOST_JUDGED:
            break
    verdicts = [question.judge(answer, variant) for answer in tries]
    judged = [(record, verdicts[tries.index(record.answer)]) for record in last_check_of]

    # An untouched cell never displaces an answer. Nor does a check that ended in an error.
    attempts = [pair for pair in judged if pair[1].state is not State.NOT_ATTEMPTED]
    if not attempts:
        return Mark(question, None, Verdict(State.NOT_ATTEMPTED))
    record, verdict = min(attempts, key=lambda pair: isinstance(pair[0].answer, dict))
    earlier = tuple(a for a in reversed(tries) if a is not None and a != record.answer)
    mistakes = frozenset(v.mistake for v in verdicts if v.mistake)
    return Mark(question, record.answer, verdict, mistakes, replace(record, earlier=earlier))


def _with_typed_answers(marks: list[Mark], notebook: Any, variant: Variant) -> list[Mark]:
    """The marks, with the text in each written answer's cell in place of an older check of it."""
    written = {mark.question.name for mark in marks if isinstance(mark.question, Written)}
    typed: defaultdict[str, list[Typed]] = defaultdict(list)
    for name, found in written_in(notebook, written):
        typed[name].append(found)

    def updated(mark: Mark) -> Mark:
        question, is_checked = mark.question, mark.verdict.state is State.RECORDED
        usable = [t.text for t in typed[question.name] if t.exact or not is_checked]
        captured = [question.capture(text.strip()[:LONGEST_TEXT], variant) for text in usable]
        texts = [text for text in captured if text is not None]
        if not texts or mark.answer in texts:
            return mark
        return replace(mark, answer=texts[-1], verdict=question.judge(texts[-1], variant))

    return [updated(mark) for mark in marks]


@lru_cache(maxsize=8)
def practice_variant(assignment: Assignment) -> Variant:
    """The variant of a student who has typed no id."""
    return assignment.variant_for("")


def _practised(assignment: Assignment, records: list[Record]) -> list[Record]:
    """The checks that count among those made with no id. An untouched cell is not one of them."""
    anonymous = [record for record in records if not record.student]
    if not anonymous:
        return []
    marks = marks_from(anonymous, assignment, practice_variant(assignment))
    answers = {mark.question.name: mark.answer for mark in marks if mark.record}
    return [r for r in anonymous if r.question in answers and r.answer == answers[r.question]]


def _remarks(
    records: list[Record], marks: list[Mark], student: str, fingerprint: str | None
) -> list[str]:
    """What the instructor should know about answers that do not count, or may not fit."""
    names = [mark.question.name for mark in marks]
    answers = [record for record in records if record.question and record.answer is not None]
    remarks = []
    if others := sorted({record.student for record in answers} - {student, ""}):
        remarks.append(f"Some cells were run under another id: {quoted(others, most=3)}.")

    settled = {
        mark.question.name
        for mark in marks
        if mark.points != 0 or (mark.record and mark.record.student == student)
    }
    left = [record for record in answers if record.question not in settled]
    early = {r.question for r in left if student and not r.student}
    mine = [record for record in left if record.student == student]
    changed = {r.question for r in mine if not belongs(r, student, fingerprint)}
    for when, questions in [("before the id was typed", early), ("on other data", changed)]:
        if in_order := [name for name in names if name in questions]:
            remarks.append(f"Checked {when}, and not again: {listing(in_order, 12)}.")
    if extra := dict.fromkeys(str(r.question)[:20] for r in answers if r.question not in names):
        remarks.append(f"Not in this assignment: {quoted(extra)}. Is --assignment missing?")
    return remarks
