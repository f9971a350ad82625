"""The class list: Canvas's exported gradebook, Moodle's worksheet, or any table with ids."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...errors import RegselError
from ..variant import student_key
from .sheets import Row, Sheet, folded, read_sheet, unguarded
from .sources import CANVAS, MOODLE, Account, account_of, visible

#: Names of columns that hold what a student may type as their id, the likeliest first.
ID_COLUMNS = (
    *("sisuserid", "studentid", "studentnumber", "studentno", "idnumber", "sid", "id"),
    *("sisloginid", "integrationid", "userid", "username", "login", "netid"),
    *("email", "emailaddress"),
)
NAME_COLUMNS = ("student", "name", "fullname", "studentname", "firstname", "lastname", "surname")
#: The first cell of a Moodle worksheet's row, in any language: "Participant 7001".
PARTICIPANT = re.compile(r"\D{3,}?(\d+)")
FEWEST_MOODLE_COLUMNS = 7


@dataclass(frozen=True)
class Person:
    """Someone on the list, with their place among its rows."""

    row: int
    name: str
    ids: tuple[str, ...]
    account: Account | None

    def __str__(self) -> str:
        names = list(dict.fromkeys(filter(None, [self.name, *self.ids[:1]])))
        return visible(f"{names[0]} ({names[1]})" if names[1:] else "".join(names), 100)


@dataclass(frozen=True)
class Roster:
    """A class list's cells. `system` is Canvas or Moodle, and empty for a list of one's own."""

    system: str
    header: Row
    rows: list[Row]

    def column(self, name: str) -> int | None:
        """The place of the column with that name."""
        names = [folded(cell) for cell in self.header]
        return names.index(folded(name)) if folded(name) in names else None

    @cached_property
    def people(self) -> list[Person]:
        """Everyone on the list, once."""
        ids, names = self._id_columns(), self._name_columns()
        found: dict[object, Person] = {}
        for place, row in enumerate(self.rows):
            name = " ".join(row[j] for j in names).strip()
            spellings = tuple(spelling for j in ids for spelling in _spellings(row[j]))
            account = self._account(row)
            is_person = account if self.system else spellings
            if is_person and not (self.system == CANVAS and _is_test_student(name)):
                found.setdefault(account or spellings, Person(place, name, spellings, account))
        return list(found.values())

    @cached_property
    def has_ids(self) -> bool:
        """False for a worksheet that shows only names and participants' numbers."""
        return any(person.ids for person in self.people)

    def with_id(self, student: str) -> Person | None:
        """The one person with that id, though a spreadsheet may have dropped its zeros."""
        found = self._by_key.get(student) or set()
        if not found and student.isdecimal():
            found = self._by_key.get(int(student)) or set()
        return next(iter(found)) if len(found) == 1 else None

    def named_by(self, file: str) -> Person | None:
        """The one person whose account, or failing that whose id, is in a file's name."""
        account = account_of(file)
        if account and account.system == self.system:
            return next(iter(self._by_key.get(account, ())), None)
        # Short ids are left out: "1" is in "homework-1.ipynb" by chance.
        words = [word for word in re.split(r"[\W_]+", file.casefold()) if len(word) > 2]
        found = {person for word in words for person in self._by_key.get(word, ())}
        return found.pop() if len(found) == 1 else None

    @cached_property
    def _by_key(self) -> dict[object, set[Person]]:
        index: defaultdict[object, set[Person]] = defaultdict(set)
        for person in self.people:
            for key in (*person.ids, person.account):
                index[key].add(person)
            for digits in (own.removesuffix(".0") for own in person.ids):
                if digits.isdecimal():
                    index[int(digits)].add(person)
        return dict(index)

    def _columns(self, names: tuple[str, ...]) -> list[int]:
        return [j for name in names if (j := self.column(name)) is not None]

    def _id_columns(self) -> list[int]:
        found = self._columns(ID_COLUMNS)
        if self.system == CANVAS:  # Its "ID" is the account, which students do not know.
            return [j for j in found if j != self.column("ID")]
        if self.system == MOODLE:  # Nor do they know the participant's number.
            return [j for j in found if j != self._identifier]
        return found or self._columns(("student",))

    def _name_columns(self) -> list[int]:
        return self._columns(NAME_COLUMNS) or ([1] if self.system == MOODLE else [])

    @cached_property
    def _identifier(self) -> int:
        """The column of Moodle's participants. Under a translated name, it is the first."""
        return self.column("Identifier") or 0

    def _account(self, row: Row) -> Account | None:
        if self.system == MOODLE and (found := PARTICIPANT.fullmatch(row[self._identifier])):
            return Account(MOODLE, found[1])
        if self.system == CANVAS:
            number = row[self._columns(("ID",))[0]].removesuffix(".0")
            return Account(CANVAS, number) if number.isdigit() else None
        return None


def _spellings(cell: str) -> list[str]:
    """An id as a variant's seed spells it. An email address counts with and without its domain."""
    try:
        key = student_key(unguarded(cell).removeprefix("'"))
    except RegselError:
        return []
    return list(filter(None, dict.fromkeys([key.partition("@")[0], key])))


def is_points_possible(row: Row) -> bool:
    """Whether this is the row of Canvas's gradebook that gives each assignment's maximum."""
    return "pointspossible" in map(folded, row)


def _is_test_student(name: str) -> bool:
    return folded(name) in ("studenttest", "teststudent")


def read_roster(path: Path) -> Roster:
    """Read a class list, and tell from its columns which system it came from."""
    sheet = read_sheet(path, _is_header)
    roster = Roster(_system(sheet), sheet.header, list(sheet.rows.values())) if sheet else None
    roster = roster or _without_known_header(path)
    if roster is None or not roster.people:
        raise RegselError(
            f"No students were found in {path}. Give the gradebook that Canvas exports, Moodle's "
            "grading worksheet, or a table in which the column of student ids is named 'id'."
        )
    return roster


def _is_header(row: Row) -> bool:
    return not {folded(cell) for cell in row}.isdisjoint((*ID_COLUMNS, "student", "identifier"))


def _system(sheet: Sheet) -> str:
    names = [folded(cell) for cell in sheet.header]
    # A list of one's own may have an id and a section too, but neither of these.
    is_exported = "sisloginid" in names or any(map(is_points_possible, sheet.rows.values()))
    if {"id", "section"} <= set(names) and is_exported:
        return CANVAS
    if {"identifier", "lastmodifiedgrade"} <= set(names):
        return MOODLE
    # Moodle translates its columns' names, but each row still begins with one word and a number.
    firsts = [row[0] for row in sheet.rows.values()]
    words = {first.rstrip("0123456789") for first in firsts}
    numbered = len(words) == 1 and all(map(PARTICIPANT.fullmatch, firsts))
    # Ids such as "stu001" look the same, but their word is shorter than any for "participant".
    could_be_ids = names[0] in (*ID_COLUMNS, "student") and all(len(word) < 8 for word in words)
    return MOODLE if numbered and len(names) >= FEWEST_MOODLE_COLUMNS and not could_be_ids else ""


def _without_known_header(path: Path) -> Roster | None:
    """A Moodle worksheet in another language, or a bare list of ids."""
    sheet = read_sheet(path, any)
    if sheet is None:
        return None
    if _system(sheet) == MOODLE:
        return Roster(MOODLE, sheet.header, list(sheet.rows.values()))
    rows = [sheet.header, *sheet.rows.values()]
    if len(sheet.header) == 1 and all(re.fullmatch(r"\S*\d\S*", row[0]) for row in rows):
        return Roster("", ["id"], rows)
    return None
