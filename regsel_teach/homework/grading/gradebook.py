"""The gradebook as a table: one row for each student and assignment."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...errors import listing
from .accounts import is_late
from .entries import Book, Entry, Outline, digest
from .identity import Owner, owners_of
from .sheets import as_points, csv_text, guarded

FIRST = ("student", "assignment")
SUMS = ("automatic_points", "automatic_out_of", "adjustment", "total", "out_of")
LAST = ("to_mark", "name", "file", "notes")
OVERALL = "overall_comment"


def comment_column(question: str) -> str:
    """The name of the column of comments on a question."""
    return f"{question}_comment"


@dataclass
class Version:
    """A row as it was once written. A cell that differs from it has been typed in since.

    So a spreadsheet that was open for hours can be saved without undoing newer marks.
    """

    entry: int
    cells: dict[str, str]
    #: The digest of each answer, at the time.
    answers: dict[str, str]
    #: The part of the notes that the instructor had typed.
    own_notes: str = ""
    #: The cells that were typed into this version, and have been taken in already.
    taken: dict[str, str] = field(default_factory=dict)


def notes_on(entry: Entry, outline: Outline, owner: Owner) -> list[str]:
    """What the instructor should know of a row."""
    script, others = entry.script, entry.scripts[1:]
    notes = [*owner.doubts, *owner.notes]
    if script.contents and script.typed_id != entry.student:
        data = f"the data of '{script.typed_id}'" if script.typed_id else "the practice data"
        notes.append(f"You gave the id. The answers were worked and judged on {data}.")
    if is_late(script.file):
        notes.append("Late.")
    if others:
        files = listing(f"{s.file} ({as_points(s.points(outline))} points)" for s in others)
        has_most = script.points(outline) > others[0].points(outline)
        why = "has the most points" if has_most else "is no older"
        notes.append(f"The same id is in {files}. This file counts, as it {why}.")
        if any(other.last_checked > script.last_checked for other in others):
            notes.append("It is not the latest.")
        if any(len(entry.texts(topic)) > 1 for topic in outline.written):
            notes.append("Their written answers differ, and the page shows them all.")
    for topic in outline.topics:
        if script.result(topic).is_carried:
            notes.append(f"The answer to {topic.name} is from a file that this one replaced.")
        if lapsed := entry.lapsed_mark(topic):
            if lapsed.points != entry.points(topic):
                notes.append(f"{topic.name} has changed since it had {as_points(lapsed.points)}.")
        elif not topic.is_written and entry.points(topic) != script.earned(topic):
            notes.append(f"The checks give {topic.name} {as_points(script.earned(topic))}.")
    return [*notes, *script.notes]


def cells_of(entry: Entry, outline: Outline, owner: Owner) -> dict[str, str]:
    """An entry's row. A written answer's cell is empty until it is marked."""
    points = {topic.name: entry.points(topic) for topic in outline.topics}
    sums = (
        entry.sum_of(outline.automatic),
        sum(topic.points for topic in outline.automatic),
        entry.adjustment or None,
        entry.total(outline),
        outline.out_of,
    )
    numbers = points | dict(zip(SUMS, sums, strict=True))
    return {
        **entry.own_cells,
        "student": entry.student,
        "assignment": entry.assignment,
        **{name: "" if value is None else as_points(value) for name, value in numbers.items()},
        "to_mark": " ".join(name for name, value in points.items() if value is None),
        "name": owner.person.name if owner.person else "",
        "file": entry.script.file,
        "notes": " ".join([*notes_on(entry, outline, owner), entry.own_notes]).strip(),
        **{comment_column(name): comment for name, comment in entry.comments.items()},
        OVERALL: entry.overall_comment,
    }


def _versions(book: Book) -> Iterator[tuple[str, Version]]:
    for outline in book.graded:
        owners = owners_of(book, outline.name, book.rosters.get(outline.name))
        for entry in book.of(outline.name):
            cells = cells_of(entry, outline, owners[entry.number])
            answers = {topic.name: entry.answer(topic) for topic in outline.topics}
            name = "v" + digest(json.dumps([entry.number, cells, answers], sort_keys=True))
            # With these, marks stay tied to their answers even if only the CSV file survives.
            name += "".join(f"-{answers[topic.name]}" for topic in outline.written)
            yield name, Version(entry.number, cells, answers, entry.own_notes)


def gradebook_csv(book: Book) -> tuple[str, dict[str, Version]]:
    """The file's text, and the version of each of its rows."""
    versions = dict(_versions(book))
    rows = [version.cells | {"version": name} for name, version in versions.items()]
    questions = [topic.name for outline in book.graded for topic in outline.topics]
    commented = [topic.name for outline in book.graded for topic in outline.written]
    commented += [name for entry in book.entries for name, text in entry.comments.items() if text]
    comments = [*map(comment_column, commented), OVERALL]
    columns = dict.fromkeys([*FIRST, *questions, *SUMS, *LAST, *comments, *book.own_columns])
    own = [*(entry.own_cells for entry in book.entries), *book.own_rows]
    columns |= dict.fromkeys(name for cells in own for name, cell in cells.items() if cell)
    if not book.rosters:
        del columns["name"]
    header = [*columns, "version"]
    table = [header, *([row.get(name, "") for name in header] for row in rows + book.own_rows)]
    # The byte-order mark tells Excel that the file is UTF-8.
    text = "\N{BYTE ORDER MARK}" + csv_text([*map(guarded, row)] for row in table)
    return text, versions
