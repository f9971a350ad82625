"""Hand back the finished rows: each student's feedback, and the files to upload.

No template here is given a master's words or a right answer.
"""

import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from markupsafe import Markup

from ...errors import RegselError, listing
from ...saving import save_bytes
from ...typeset.fonts import maths_style
from .entries import Book, Entry, Outline, Topic, digest
from .pages import SIGNATURE, render
from .remarks import Owner, owners_of, unplaced_files, without_rows
from .roster import Person, Roster
from .sources import CANVAS, account_of, feedback_prefix
from .upload import fill_in

GRADES, FEEDBACK, PAGES = "upload-grades.csv", "upload-feedback.zip", "feedback"


def hand_back(
    book: Book,
    outline: Outline,
    folder: Path,
    export: Roster | None,
    column: str | None,
    zero_if_absent: bool,
) -> list[str]:
    """Write the files for the rows that are marked and not in doubt, and say what was done.

    `export` is a file of Canvas or Moodle to fill in. By default it is the roster, if that is one.
    """
    roster = book.rosters.get(outline.name)
    export = export or (roster if roster and roster.system else None)
    if export is None and (column or zero_if_absent):
        raise RegselError("There is no file to fill in. Name Canvas's or Moodle's with --fill.")
    owners = owners_of(book, outline.name, export)
    if export and roster and not export.has_ids:
        for number, owner in owners_of(book, outline.name).items():
            owners[number].doubts = owners[number].doubts or owner.doubts

    entries, notes = _finished(book.of(outline.name), outline, owners)
    pages = _feedback_pages(entries, outline)
    files = {folder / PAGES / _page_name(e): pages[e.number].encode() for e in entries}
    written = {PAGES: f"a page for each of {len(entries)} students"}
    if uploaded := _with_uploaders(entries, owners):
        files[folder / FEEDBACK] = _feedback_zip(uploaded, outline, pages)
        written[FEEDBACK] = f"the feedback of {len(uploaded)} students, to upload"
    if export:
        people = {owners[entry.number].person: entry.total(outline) for entry in entries}
        totals: dict[Person, float | None] = {p: total for p, total in people.items() if p}
        if unknown := [entry.student for entry in entries if not owners[entry.number].person]:
            notes.append(f"Not in {export.system}'s file: {listing(unknown, 100)}.")
        zeros, on_absence = _absent(book, outline.name, export, zero_if_absent)
        upload = fill_in(export, outline, totals | dict.fromkeys(zeros), column)
        files[folder / GRADES] = upload.text.encode()
        written[GRADES] = f"{upload.n_grades} grades, to upload to {export.system}"
        notes += on_absence + upload.notes
    _save(files, folder)
    return [*notes, *(f"{folder / name}: {contents}." for name, contents in written.items())]


def _save(files: Mapping[Path, bytes], folder: Path) -> None:
    """Write the files, and remove those of an earlier run that no longer hold."""
    for path, content in files.items():
        save_bytes(content, path)
    pages = (folder / PAGES).glob("feedback-*.html")
    ours = [path for path in pages if SIGNATURE.encode() in path.read_bytes()]
    for path in {*ours, folder / GRADES, folder / FEEDBACK} - files.keys():
        path.unlink(missing_ok=True)


def _finished(
    entries: list[Entry], outline: Outline, owners: dict[int, Owner]
) -> tuple[list[Entry], list[str]]:
    """The rows that can go back, and the reasons why the others cannot."""
    notes = []
    if names := listing(entry.student for entry in entries if entry.to_mark(outline)):
        notes.append(f"Held back until they are marked, with regsel-teach mark: {names}.")
    for entry in entries:
        if doubts := owners[entry.number].doubts:
            notes.append(f"Held back: {entry.script.file or entry.student}. {' '.join(doubts)}")
    finished = [e for e in entries if not e.to_mark(outline) and not owners[e.number].doubts]
    if not finished:
        raise RegselError("\n".join(["No row is ready to hand back.", *notes[:5]]))
    return finished, notes


def _absent(
    book: Book, assignment: str, export: Roster, zero_if_absent: bool
) -> tuple[list[Person], list[str]]:
    """Those who have no row and get 0, and the reasons why the others with no row get nothing."""
    absent, ungraded = without_rows(book, assignment, export)
    if zero_if_absent and absent and (files := unplaced_files(book, assignment, export)):
        raise RegselError(
            f"Someone who seems to have handed in nothing may have sent {listing(files)}. "
            "Run grade with --id or --skip for each, or leave out --zero-if-absent."
        )
    notes = []
    if absent and not zero_if_absent:
        notes.append(
            f"Handed in nothing, and get no grade without --zero-if-absent: {listing(absent)}."
        )
    if ungraded:
        notes.append(f"Handed in a file, but have no row: {listing(ungraded, 100)}.")
    return absent if zero_if_absent else [], notes


def _with_uploaders(entries: list[Entry], owners: dict[int, Owner]) -> list[Entry]:
    """The entries whose file was uploaded by their owner, who uploaded no other entry's."""
    uploads = Counter(account_of(entry.script.file) for entry in entries)
    found = []
    for entry in entries:
        account, person = account_of(entry.script.file), owners[entry.number].person
        if account and uploads[account] == 1 and (not person or person.account in (None, account)):
            found.append(entry)
    return found


def _question(entry: Entry, topic: Topic) -> dict[str, Any]:
    given = entry.mark(topic)
    ticks = given.ticks if given else []
    # The ticks are shown only if they are what gave the points.
    ticked = sum(points for place, (points, _) in enumerate(topic.rubric) if place in ticks)
    is_explained = bool(given and topic.paired_criteria and abs(ticked - given.points) < 1e-3)
    return {
        "topic": replace(topic, text="", rubric=[], guidance=""),
        "points": entry.points(topic) or 0,
        "result": entry.script.result(topic),
        # Another file with this id may be another student's, so its words are not sent.
        "text": entry.script.result(topic).text,
        "ticks": ticks if is_explained else None,
        "is_changed": bool(given) and not topic.is_written,
        "comment": entry.comments.get(topic.name, ""),
    }


def _body(entry: Entry, outline: Outline, for_jupyter: bool) -> str:
    return render(
        "feedback_body.html",
        title=outline.title,
        student=entry.student,
        total=entry.total(outline),
        out_of=outline.out_of,
        adjustment=entry.adjustment,
        overall_comment=entry.overall_comment,
        questions=[_question(entry, topic) for topic in outline.topics],
        for_jupyter=for_jupyter,
    )


def _feedback_pages(entries: Sequence[Entry], outline: Outline) -> dict[int, str]:
    """Each entry's page, by its number. A page is one file, and needs no network."""
    bodies = {entry.number: _body(entry, outline, for_jupyter=False) for entry in entries}
    # One font serves all the pages that have a formula, since it is slow to make.
    style = maths_style("".join(body for body in bodies.values() if "<math" in body))
    return {
        number: render(
            "feedback.html",
            title=outline.title,
            body=Markup(body),
            maths_style=Markup(style if "<math" in body else maths_style("")),
        )
        for number, body in bodies.items()
    }


def _page_name(entry: Entry) -> str:
    """A file name that is safe on every system, and differs for different ids."""
    safe = re.sub(r"[^a-z0-9-]", "_", entry.student)[:40]
    return f"feedback-{safe}{'' if safe == entry.student else '-' + digest(entry.student)}.html"


def _feedback_zip(entries: Sequence[Entry], outline: Outline, pages: Mapping[int, str]) -> bytes:
    """The feedback, under names by which Canvas or Moodle gives it to each file's uploader."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in entries:
            name = feedback_prefix(entry.script.file) + "feedback"
            account = account_of(entry.script.file)
            if account and account.system == CANVAS:
                # Canvas shows the file under the name of the student's own, which ends in .ipynb.
                archive.writestr(f"{name}.ipynb", _as_notebook(entry, outline))
            else:
                archive.writestr(f"{name}.html", pages[entry.number])
    return content.getvalue()


def _as_notebook(entry: Entry, outline: Outline) -> str:
    """The same feedback as a notebook, whose formulas Jupyter typesets."""
    # An empty line would end the HTML, and what followed would be read as Markdown.
    source = re.sub(r"\n\s*", "\n", _body(entry, outline, for_jupyter=True))
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    # If it names no kernel, JupyterLab asks for one before it shows the page.
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return json.dumps({"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})
