"""What a student calls in the notebook: start, check, hint and summary."""

import copy
import re
import uuid
from collections import Counter
from typing import Any

from ..display import Report
from . import reports
from .assignment import Assignment
from .assignments import load_assignment
from .ledger import MASTER, Ledger
from .numeric import Number
from .questions import Question, State, Verdict
from .watch import Cell, kernel_watch
from .work import practice_variant

#: A cell with one of these calls had a record in its output before it ran again.
RECORDING_CALL = re.compile(r"\.(check|start)\(|hw\.summary\(")


def start(assignment: str | Assignment, student_id: str | int = "") -> "Homework":
    """Begin or resume an assignment, on the variant of the data that belongs to a student's id.

    In a notebook, it brings back every answer that was checked under this id, from the saved
    notebook and from a hidden file beside it, and keeps them all in its own output.

    Parameters
    ----------
    assignment : str or Assignment
        ``"homework-1"`` to ``"homework-5"``, or an instructor's own.
    student_id : str or int
        Letter case and surrounding spaces do not matter. Without one, the data are for practice.
        The id ``"instructor"`` is for master notebooks, and always starts with no answers.

    Examples
    --------
    >>> hw = start("homework-1", "s1234567")  # doctest: +ELLIPSIS
    Homework 1...
    >>> hw.check("q1", ...)
    ○ q1: not attempted
    """
    if not isinstance(assignment, Assignment):
        assignment = load_assignment(assignment)
    homework = Homework(assignment, student_id)
    homework._introduce()
    return homework


class Homework:
    """One student's assignment in progress. `start` makes it.

    Attributes
    ----------
    data : DataFrame
        The student's cases. Changing them does not change what the checks expect.
    formula : str
        The response and all the candidate predictors.
    given : dict
        The other values that the questions refer to.
    """

    def __init__(self, assignment: Assignment, student_id: str | int) -> None:
        self._assignment = assignment
        self._variant = assignment.variant_for(student_id)
        self.student_id = self._variant.seed[1]
        self.data = self._variant.data.copy()
        self.formula = self._variant.formula
        self.given = copy.deepcopy(dict(self._variant.given))

        watch, folder = kernel_watch(), None
        if watch:
            watch.follow(self.student_id, self._after_cell)
            if self.student_id not in ("", MASTER):
                folder = watch.folder()
        self._ledger = Ledger(assignment, self._variant, folder)
        self._last_verdicts: dict[str, Verdict] = {}
        self._hints_shown: Counter[str] = Counter()
        #: The display ids of the introduction and the summary, which each check brings up to date.
        self._displays: dict[str, str] = {}
        #: The outputs of the cell that is running: whether one has a record, or says "no id".
        self._recorded = self._warned = False

    def __repr__(self) -> str:
        return f"<{self._assignment.name} for '{self.student_id}'>"

    def check(self, question: str, answer: Any) -> None:
        """Say whether an answer is right, and record it for the grader.

        It counts until another is checked. A blank, or a function that stops with an error, does
        not take its place.

        Parameters
        ----------
        question : str
            Its name, such as ``"q1"``.
        answer : number, function, list of names, or text
            Whichever the question asks for.

        Examples
        --------
        >>> hw = start("homework-4", "s1234567")  # doctest: +ELLIPSIS
        Homework 4...
        >>> hw.check("q9", "b")  # doctest: +ELLIPSIS
        ✗ q9: not yet
        ...
        """
        asked = self._assignment.question(question)
        recorded = asked.capture(answer, self._variant)
        verdict = asked.judge(recorded, self._variant)
        attempted = verdict.state is not State.NOT_ATTEMPTED
        if attempted:
            self._last_verdicts[question] = verdict
            self._ledger.add(question, recorded)

        parts = [verdict.feedback]
        if verdict.state is State.NOT_YET and self._is_for_practice_data(asked, recorded):
            parts = [reports.OTHER_DATA]
        counted = self._ledger.marks[question]
        if counted.record and counted.answer != recorded:
            parts.append(
                f"The answer that you checked before still counts: {counted.verdict.state}."
            )
        if verdict.state is State.NOT_YET and self._hints_shown[question] < len(asked.hints):
            parts.append(f'For a hint, run hw.hint("{question}") in a new cell.')
        if attempted and not self.student_id:
            parts.append(reports.NO_ID)
        if self._ledger.at_risk:
            parts.append(reports.AT_RISK)
        title = f"{reports.LOOKS[verdict.state][0]} {question}: {verdict.state}"
        report = Report(title, [part for part in parts if part])
        self._show(report, verdict.state, self._ledger.content_for(question))

        if attempted and "introduction" in self._displays:
            self._introduce(update=True)
        if attempted and "summary" in self._displays:
            self._summarise(update=True)

    def hint(self, question: str) -> Report:
        """One more hint each time that it is called. Hints cost no points, and are not recorded.

        Parameters
        ----------
        question : str

        Examples
        --------
        >>> hw = start("homework-1", "s1234567")  # doctest: +ELLIPSIS
        Homework 1...
        >>> hw.hint("q2").parts[0]
        'Hint 1 of 2. AIC is a measure of misfit plus a penalty for each coefficient.'
        """
        hints = self._assignment.question(question).hints
        self._hints_shown[question] += 1
        shown = hints[: self._hints_shown[question]]
        parts = [f"Hint {i} of {len(hints)}. {hint}" for i, hint in enumerate(shown, 1)]
        if len(shown) < len(hints):
            parts.append("Run this again for the next hint.")
        return Report(f"Hints for {question}", parts or ["This question has no hints."])

    def verdict(self, question: str) -> Verdict:
        """The verdict on the last answer that was checked: its state, feedback and mistake.

        Parameters
        ----------
        question : str

        Examples
        --------
        >>> hw = start("homework-1", "s1234567")  # doctest: +ELLIPSIS
        Homework 1...
        >>> print(hw.verdict("q1").state)
        not attempted
        """
        name = self._assignment.question(question).name
        return self._last_verdicts.get(name, self._ledger.marks[name].verdict)

    def summary(self) -> None:
        """Show the state of every question, and the points that the saved notebook will get.

        It records every answer again, so that deleting a cell cannot lose an answer shown here.

        Examples
        --------
        >>> start("homework-1", "s1234567").summary()  # doctest: +ELLIPSIS
        Homework 1...
        You have 0 of the 14 points...
        """
        self._ledger.recall()
        self._summarise()

    def _summarise(self, update: bool = False) -> None:
        notices = [reports.NOT_SAVED] if self._ledger.folder and self._ledger.saved is None else []
        report = reports.summary_of(self._ledger.work(), notices)
        options = self._display_options("summary", update)
        self._show(report, State.RECORDED, self._ledger.content(), **options)

    def _introduce(self, update: bool = False) -> None:
        notices = [reports.DATA_CHANGED] if self._ledger.data_changed else []
        if self._ledger.folder:
            notices.append(reports.so_far(self._ledger.marks.values()))
        report = reports.introduction(self._assignment.title, self._variant, notices)
        state = State.RECORDED if self.student_id else State.NOT_YET
        options = self._display_options("introduction", update)
        self._show(report, state, self._ledger.content(starts=True), **options)

    def _display_options(self, name: str, update: bool) -> dict[str, Any]:
        if not self._ledger.folder:
            return {}
        display_id = self._displays.setdefault(name, uuid.uuid4().hex)
        return {"transient": {"display_id": display_id}, "update": update}

    def _show(self, report: Report, state: State, content: dict[str, Any], **options: Any) -> None:
        self._recorded = True
        self._warned |= any(part is reports.NO_ID for part in report.parts)
        reports.show(report, state, content, **options)

    def _is_for_practice_data(self, question: Question, recorded: Any) -> bool:
        if not self.student_id or not isinstance(question, Number):
            return False
        return question.judge(recorded, practice_variant(self._assignment)).state is State.RIGHT

    def _after_cell(self, cell: Cell) -> None:
        """Label numbers that are not the student's, and replace a record that an error removed."""
        if not self.student_id and not self._warned:
            reports.show(reports.PRACTICE, State.NOT_YET)
        elif self.student_id and cell.stale:
            reports.show(reports.stale_report(cell), State.NOT_YET)
        lost = cell.failed and not self._recorded and RECORDING_CALL.search(cell.source)
        if lost and any(mark.record for mark in self._ledger.marks.values()):
            report = Report("", ["The answers that you checked before still count."])
            reports.show(report, State.RECORDED, self._ledger.content())
        self._recorded = self._warned = False
