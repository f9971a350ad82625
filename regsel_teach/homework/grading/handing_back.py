"""Decide which rows are finished, and make the files that return them."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import RegselError, listing
from ...saving import save_bytes
from .accounts import account_of
from .entries import Book, Entry, Outline
from .feedback import feedback_pages, feedback_zip, page_name
from .identity import Owner, owners_of, unplaced_files, without_rows
from .pages import SIGNATURE
from .roster import Person, Roster
from .upload import fill_in

GRADES, FEEDBACK, PAGES = "upload-grades.csv", "upload-feedback.zip", "feedback"


@dataclass
class HandBack:
    """Files by their paths within a folder, with a line on each, and what else is to be said."""

    files: dict[str, bytes] = field(default_factory=dict)
    contents: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        """Write the files, and remove those of an earlier run that no longer hold."""
        for name, content in self.files.items():
            save_bytes(content, folder / name)
        pages = (folder / PAGES).glob("feedback-*.html")
        ours = [path for path in pages if SIGNATURE.encode() in path.read_bytes()]
        for path in (*ours, folder / GRADES, folder / FEEDBACK):
            if path.relative_to(folder).as_posix() not in self.files:
                path.unlink(missing_ok=True)


def hand_back(
    book: Book,
    outline: Outline,
    export: Roster | None,
    column: str | None = None,
    zero_if_absent: bool = False,
) -> HandBack:
    """The feedback and grades of every row that is fully marked, and whose owner is not in doubt.

    `export` is a file of Canvas or Moodle to fill in. By default it is the roster, if that is one.
    """
    roster = book.rosters.get(outline.name)
    export = export or (roster if roster and roster.system else None)
    if export is None and (column or zero_if_absent):
        raise RegselError("There is no file to fill in. Name Canvas's or Moodle's with --fill.")
    owners = owners_of(book, outline.name, export or roster)
    if export and roster and not export.has_ids:
        for number, owner in owners_of(book, outline.name, roster).items():
            owners[number].doubts = owners[number].doubts or owner.doubts

    result = HandBack()
    entries = _finished(book.of(outline.name), outline, owners, result.notes)
    pages = feedback_pages(entries, outline)
    result.files |= {f"{PAGES}/{page_name(e)}": pages[e.number].encode() for e in entries}
    result.contents[PAGES] = f"a page for each of {len(entries)} students"
    if uploaded := _with_uploaders(entries, owners):
        result.files[FEEDBACK] = feedback_zip(uploaded, outline, pages)
        result.contents[FEEDBACK] = f"the feedback of {len(uploaded)} students, to upload"
    if export:
        people = {owners[entry.number].person: entry.total(outline) for entry in entries}
        totals: dict[Person, float | None] = {p: total for p, total in people.items() if p}
        if unknown := [entry.student for entry in entries if not owners[entry.number].person]:
            result.notes.append(f"Not in {export.system}'s file: {listing(unknown, 100)}.")
        absent, ungraded = without_rows(book, outline.name, export)
        if zero_if_absent and absent and (files := unplaced_files(book, outline.name, export)):
            raise RegselError(
                f"Someone who seems to have handed in nothing may have sent {listing(files)}. "
                "Run grade with --id or --skip for each, or leave out --zero-if-absent."
            )
        if zero_if_absent:
            totals |= dict.fromkeys(absent)
        elif absent:
            result.notes.append(
                f"Handed in nothing, and get no grade without --zero-if-absent: {listing(absent)}."
            )
        if ungraded:
            result.notes.append(f"Handed in a file, but have no row: {listing(ungraded, 100)}.")
        upload = fill_in(export, outline, totals, column)
        result.files[GRADES] = upload.text.encode()
        result.contents[GRADES] = f"{upload.n_grades} grades, to upload to {export.system}"
        result.notes += upload.notes
    return result


def _finished(
    entries: list[Entry], outline: Outline, owners: dict[int, Owner], notes: list[str]
) -> list[Entry]:
    """The rows that can go back. The reasons why the others cannot are added to `notes`."""
    unmarked = [entry for entry in entries if entry.to_mark(outline)]
    if unmarked:
        names = listing(entry.student for entry in unmarked)
        notes.append(f"Held back until they are marked, with regsel-teach mark: {names}.")
    for entry in entries:
        if doubts := owners[entry.number].doubts:
            notes.append(f"Held back: {entry.script.file or entry.student}. {' '.join(doubts)}")
    finished = [e for e in entries if not e.to_mark(outline) and not owners[e.number].doubts]
    if not finished:
        raise RegselError("\n".join(["No row is ready to hand back.", *notes[:5]]))
    return finished


def _with_uploaders(entries: list[Entry], owners: dict[int, Owner]) -> list[Entry]:
    """The entries whose file was uploaded by their owner, who uploaded no other entry's."""
    uploads = Counter(account_of(entry.script.file) for entry in entries)
    found = []
    for entry in entries:
        account, person = account_of(entry.script.file), owners[entry.number].person
        if account and uploads[account] == 1 and (not person or person.account in (None, account)):
            found.append(entry)
    return found
