"""Judge every file afresh. The files are data from strangers, and are never run."""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...errors import RegselError, listing
from ...progress import progress
from ..assignment import Assignment, AssignmentError
from ..questions import State
from ..work import Mark, work_in
from .accounts import account_of
from .entries import Result, Script, digest
from .sources import HandedIn, visible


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
                works = work_in(_notebook(contents), own)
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


def _notebook(contents: bytes) -> Any:
    """A notebook as plain JSON. nbformat is slow to import, and its checks are not needed."""
    try:
        notebook = json.loads(contents)
    except (ValueError, RecursionError):
        notebook = None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise RegselError("It is not a Jupyter notebook, or it is corrupt.")
    return notebook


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
