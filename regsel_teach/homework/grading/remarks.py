"""What the instructor should know of the rows: whose each is, what needs a look, and who has none.

The id that was typed is compared with the file's name and with the class list.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from ...errors import listing
from .entries import Book, Entry, Outline
from .roster import Person, Roster
from .sheets import as_points
from .sources import account_of, is_late


@dataclass
class Owner:
    """The person whom a row belongs to. While there are doubts, it is not handed back."""

    person: Person | None = None
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def owners_of(book: Book, assignment: str, roster: Roster | None = None) -> dict[int, Owner]:
    """Each entry's owner, by the entry's number. By default, the `roster` is the book's."""
    entries, roster = book.of(assignment), roster or book.rosters.get(assignment)
    owners = {entry.number: _owner(entry, book, roster) for entry in entries}
    claims = Counter(owner.person for owner in owners.values() if not owner.doubts)
    for entry in entries:
        owner = owners[entry.number]
        if owner.person and claims[owner.person] > 1 and not owner.doubts:
            owner.doubts.append(
                f"Another row also belongs to {owner.person}. Join them with "
                f"{id_option(entry.script.file, owner.person)}, or leave a file out with --skip."
            )
    return owners


def _owner(entry: Entry, book: Book, roster: Roster | None) -> Owner:
    file, owner = entry.script.file, Owner()
    accounts = {account_of(s.file) for s in entry.scripts if s.identity not in book.supplied}
    if len(accounts - {None}) > 1:
        owner.doubts.append(
            f"Different people uploaded files with this id. Say whose each is: {id_option(file)}."
        )
    if roster is None:
        return owner
    by_id, by_name = roster.with_id(entry.student), roster.named_by(file)
    owner.person = by_id or by_name
    if by_id and by_name and by_id != by_name and entry.script.identity not in book.supplied:
        owner.doubts.append(
            f"The id is that of {by_id}, but the file's name is that of {by_name}. "
            f"Say whose it is: {id_option(file)}."
        )
    elif by_name and not by_id and by_name.ids:
        owner.notes.append(f"The id is not on the roster. By the file's name it is {by_name}.")
    elif owner.person is None and entry.script.identity in book.supplied:
        owner.notes.append("The id is not on the roster.")
    elif owner.person is None:
        owner.doubts.append(f"The id is not on the roster. Correct it with {id_option(file)}.")
    return owner


def id_option(file: str, person: Person | None = None) -> str:
    """The option that credits a file to a student, ready to paste.

    A student chose the name, so what a shell would act on is replaced by a wildcard.

    >>> print(id_option("hw $(date).ipynb"))
    --id "hw ?(date).ipynb=ID"
    """
    option = f"{file}={person.ids[0] if person and person.ids else 'ID'}"
    harmless = re.sub(r"[^\w ./=()@,+-]", "?", option)
    return f'--id "{harmless}"'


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


def remarks(book: Book, outline: Outline) -> list[tuple[str, str]]:
    """Each of an assignment's rows that the instructor should look at: its file, and why."""
    owners = owners_of(book, outline.name)
    return [
        (entry.script.file or entry.student, " ".join(notes))
        for entry in book.of(outline.name)
        if (notes := notes_on(entry, outline, owners[entry.number]))
    ]


def without_rows(book: Book, assignment: str, roster: Roster) -> tuple[list[Person], list[Person]]:
    """Those on the roster who have no row: who handed in nothing, and nothing that was graded."""
    entries = book.of(assignment)
    with_row = {roster.with_id(e.student) or roster.named_by(e.script.file) for e in entries}
    files = [script.file for entry in entries for script in entry.scripts]
    uploaded = {roster.named_by(file) for file in (*files, *book.ungraded_files(assignment))}
    others = [person for person in roster.people if person not in with_row]
    return [p for p in others if p not in uploaded], [p for p in others if p in uploaded]


def unplaced_files(book: Book, assignment: str, roster: Roster) -> list[str]:
    """The files that could not be graded, and whose names do not say whose they are."""
    files = book.ungraded_files(assignment)
    return [file for file in files if not (roster.named_by(file) or account_of(file))]


def attendance(book: Book, assignment: str) -> list[str]:
    """Sentences that name everyone on the roster who has no row."""
    if (roster := book.rosters.get(assignment)) is None:
        return []
    absent, ungraded = without_rows(book, assignment, roster)
    groups = {"Handed in nothing": absent, "Handed in a file, but has no row": ungraded}
    said = [
        f"{label} ({len(people)}): {listing(people, len(people))}."
        for label, people in groups.items()
        if people
    ]
    if absent and (unplaced := unplaced_files(book, assignment, roster)):
        said.append(f"A file that was not graded may be one of theirs: {listing(unplaced)}.")
    return said or ["Everyone on the roster has a row."]
