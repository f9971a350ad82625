"""The gradebook as a table: write a row for each entry, and read what people typed into it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import RegselError
from ..variant import student_key
from .earlier_rows import Shown, adopt_row, answers_on_first_page, written_digests
from .entries import Book, Entry, Outline, digest
from .remarks import Owner, notes_on, owners_of
from .sheets import (
    Row,
    Sheet,
    as_number,
    as_points,
    csv_text,
    folded,
    guarded,
    may_be_id,
    read_sheet,
    unguarded,
)
from .sources import visible

FIRST = ("student", "assignment")
SUMS = ("automatic_points", "automatic_out_of", "adjustment", "total", "out_of")
LAST = ("to_mark", "name", "file", "notes")
OVERALL = "overall_comment"
OURS = (*FIRST, *SUMS, *LAST, OVERALL, "version")
#: A gradebook of the first release has none of these, unless the instructor added their own.
NEWER = ("adjustment", "total", "out_of", "name")
Cells = dict[str, str]


def comment_column(question: str) -> str:
    """The name of the column of comments on a question."""
    return f"{question}_comment"


@dataclass
class Version:
    """A row as it was once written. A cell that differs from it has been typed in since.

    So a spreadsheet that was open for hours can be saved without undoing newer marks.
    """

    entry: int
    cells: Cells
    #: The digest of each answer, at the time.
    answers: dict[str, str]
    #: The part of the notes that the instructor had typed.
    own_notes: str = ""
    #: The cells that were typed into this version, and have been taken in already.
    taken: Cells = field(default_factory=dict)


def cells_of(entry: Entry, outline: Outline, owner: Owner) -> Cells:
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
        owners = owners_of(book, outline.name)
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


def take_edits(book: Book, path: Path, find: Callable[[str], Version | None]) -> None:
    """Put the file's typed cells into the book. `find` gives the version that has a name."""
    sheet = read_sheet(path, _is_header)
    if sheet is None:
        raise RegselError(
            f"{path} is not a gradebook: it has no columns 'student' and 'assignment'. Choose "
            "another name with --out, or set the file aside with --overwrite."
        )
    header, shown = _column_names(sheet, book), answers_on_first_page(path.with_suffix(".html"))
    named = {row[header.index("assignment")] for row in sheet.rows.values()}
    known = _columns_of(outline for outline in book.outlines.values() if outline.name in named)
    book.own_columns = list(dict.fromkeys([*book.own_columns, *header]))
    book.own_columns = [name for name in book.own_columns if name not in known]
    book.own_rows = []
    typed: dict[tuple[int, str], str] = {}
    entries = {name: book.of(name) for name in book.outlines}
    owners: dict[int, Owner] = {}
    for name in book.outlines:
        owners |= owners_of(book, name)
    for number, row in sheet.rows.items():
        cells = dict(zip(header, map(unguarded, row), strict=True))
        outline = book.outlines.get(cells["assignment"])
        if outline is None or not cells["student"]:
            book.own_rows.append({name: cell for name, cell in cells.items() if name != "version"})
            continue
        try:
            cells["student"] = student_key(cells["student"].removeprefix("'"))
            version = find(cells.get("version", ""))
            if version is None or not _is_about(cells, book.entries[version.entry], version):
                version = _version_by_id(cells, entries[outline.name], outline, owners)
            if version is None:
                entries[outline.name].append(_new_entry(cells, book, outline, shown))
            else:
                entry = book.entries[version.entry]
                edits = _edits(cells, version, outline)
                _refuse_rivals(edits, entry, typed)
                _apply(edits, entry, version, book)
        except RegselError as error:
            raise RegselError(f"In row {number} of {path}, {error} Nothing was changed.") from error


def _is_header(row: Row) -> bool:
    return set(FIRST) <= {cell.lower() for cell in row}


def _columns_of(outlines: Iterable[Outline]) -> set[str]:
    questions = {topic.name for outline in outlines for topic in outline.topics}
    return {*OURS, *questions, *map(comment_column, questions)}


def _column_names(sheet: Sheet, book: Book) -> list[str]:
    """The header, with our own spellings, and a name of its own for each of the other columns."""
    ours = {folded(name): name for name in _columns_of(book.outlines.values())}
    is_first_release = {OVERALL, "version"}.isdisjoint(cell.lower() for cell in sheet.header)
    names: list[str] = []
    for place, cell in enumerate(map(unguarded, sheet.header), 1):
        name = cell if cell in book.own_columns else ours.get(folded(cell), cell)
        if name in names or (is_first_release and not book.entries and name in NEWER):
            name = f"your {cell}"
        names.append(name if name and name not in names else f"column {place}")
    return names


def _is_about(cells: Cells, entry: Entry, version: Version) -> bool:
    """False for a row that was copied to make another student's."""
    student = version.cells["student"]
    is_same = may_be_id(cells["student"], student) or _is_same_text(cells["student"], student)
    return is_same and cells["assignment"] == entry.assignment


def _version_by_id(
    cells: Cells, entries: list[Entry], outline: Outline, owners: dict[int, Owner]
) -> Version | None:
    """For a row whose version is not known: its student's row as it is now, if there is one."""
    student, file = cells["student"], cells.get("file", "")
    found = [e for e in entries if e.script.file == file and may_be_id(student, e.student)]
    found = found or [e for e in entries if e.student == student and (e.script.source or not file)]
    if not found:
        return None
    entry = found[0]
    answers = {topic.name: entry.answer(topic) for topic in outline.topics}
    answers |= written_digests(cells, outline)
    now = cells_of(entry, outline, owners.get(entry.number, Owner()))
    # Such a row may be old. So its empty cells erase nothing, its total is not read, and nor is
    # a 0 that was filled in when there was no answer.
    filled_in = set(entry.to_mark(outline)) - set(cells.get("to_mark", "").split())
    unread = {
        name: cell
        for name, cell in cells.items()
        if not cell or name == "total" or (name in filled_in and as_number(cell) == 0)
    }
    return Version(entry.number, now, answers, entry.own_notes, unread)


def _new_entry(cells: Cells, book: Book, outline: Outline, shown: Shown) -> Entry:
    entry = book.add(cells["student"], outline.name)
    points = {t.name: _points(t.name, cells.get(t.name, ""), t.points) for t in outline.topics}
    adopt_row(entry, outline, cells, points, shown)
    rest = {name: cell for name, cell in cells.items() if name not in (*points, "notes", "total")}
    _apply(rest, entry, Version(entry.number, {}, {}), book)
    return entry


def _edits(cells: Cells, version: Version, outline: Outline) -> Cells:
    """The cells that were typed, and have not been taken in before."""
    questions = [topic.name for topic in outline.topics]
    edits = {}
    for name, cell in cells.items():
        is_same = _is_same_number if name in (*questions, *SUMS) else _is_same_text
        written = version.cells.get(name, "")
        if not is_same(cell, written) and not is_same(cell, version.taken.get(name, written)):
            edits[name] = cell
    version.taken |= edits
    if (total := as_number(edits.pop("total", ""))) is not None:
        # A typed total stands, as an adjustment. One that a formula keeps right changes nothing.
        points = sum(as_number(cells.get(name, "")) or 0 for name in questions)
        adjustment = as_number(cells.get("adjustment", "")) or 0
        if as_points(total) not in (as_points(points + adjustment), as_points(points)):
            edits["adjustment"] = as_points(total - points)
    return {name: cell for name, cell in edits.items() if name not in (*FIRST, "version")}


def _is_same_number(cell: str, written: str) -> bool:
    return cell == written or as_number(cell) == as_number(written) is not None


def _is_same_text(cell: str, written: str) -> bool:
    """True also if a spreadsheet saved the text in an encoding that lacks some of its letters."""
    cell, written = " ".join(cell.split()), " ".join(written.split())
    if len(cell) != len(written):
        return False
    return all(a == b or (a == "?" and not b.isascii()) for a, b in zip(cell, written, strict=True))


def _refuse_rivals(edits: Cells, entry: Entry, typed: dict[tuple[int, str], str]) -> None:
    for name, cell in edits.items():
        if name not in LAST and typed.setdefault((entry.number, name), cell) != cell:
            raise RegselError(
                f"{name} differs from an earlier row for '{entry.student}'. Delete one of the rows."
            )


def _apply(edits: Cells, entry: Entry, version: Version, book: Book) -> None:
    outline = book.outlines[entry.assignment]
    for topic in outline.topics:
        if topic.name in edits:
            # The mark is for the answer that the row was about, which may since have changed.
            answer = version.answers.get(topic.name, entry.answer(topic))
            points = _points(topic.name, edits[topic.name], topic.points)
            is_as_checked = not topic.is_written and points == entry.script.earned(topic)
            entry.give(topic.name, answer, None if is_as_checked else points)
        if comment_column(topic.name) in edits:
            entry.comments[topic.name] = edits[comment_column(topic.name)]
    if "adjustment" in edits:
        entry.adjustment = _points("adjustment", edits["adjustment"]) or 0
    entry.overall_comment = edits.get(OVERALL, entry.overall_comment)
    if "notes" in edits:
        written = version.cells["notes"].removesuffix(version.own_notes)
        entry.own_notes = _without(written, edits["notes"])
    ours = _columns_of([outline])
    entry.own_cells |= {name: cell for name, cell in edits.items() if name not in ours}


def _without(ours: str, notes: str) -> str:
    """The notes, less the sentences that were written for the row and not typed."""
    for sentence in re.split(r"(?<=\.) ", ours.strip()):
        notes = notes.replace(sentence, "", 1)
    return notes.strip()


def _points(name: str, cell: str, most: float | None = None) -> float | None:
    points = as_number(cell)
    if cell and (points is None or (most is not None and not 0 <= points <= most)):
        allowed = "a number" if most is None else f"a number from 0 to {as_points(most)}"
        raise RegselError(
            f"{name} is '{visible(cell, 40)}', and must be {allowed}. Put words in a column named "
            f"{OVERALL}, and a bonus or penalty in one named adjustment."
        )
    return points
