"""Fill in Canvas's exported gradebook or Moodle's worksheet, to be uploaded again.

Only the students who get a grade are kept and, for Canvas, only the one assignment. An export may
be days old, and its other cells would undo whatever has been entered since.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...errors import RegselError, quoted, unknown_name
from .entries import Outline
from .roster import Person, Roster, is_points_possible
from .sheets import Row, as_number, as_points, csv_text, folded, guarded
from .sources import CANVAS

CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \(\d+\)", re.DOTALL)
#: The columns that say who a student is, in the order that Canvas's importer demands.
CANVAS_STUDENT = (
    *("Student", "LastName", "FirstName", "ID"),
    *("SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"),
)
#: Excused, and not assigned.
CANVAS_KEEPS = ("ex", "na")
#: Moodle's importer reads these back, so they must stay exactly as it wrote them.
MOODLE_COMMENTS = "Feedback comments"


@dataclass(frozen=True)
class Upload:
    """The file's text, how many grades it holds, and what the instructor should be told."""

    text: str
    n_grades: int
    notes: list[str]


def fill_in(
    export: Roster, outline: Outline, totals: Mapping[Person, float | None], column: str | None
) -> Upload:
    """The export with these totals. None stands for a 0 that must not replace another grade."""
    is_canvas = export.system == CANVAS
    place = _canvas_column(export, outline, column) if is_canvas else _moodle_column(export, column)
    possible = [row for row in export.rows if is_canvas and is_points_possible(row)]
    if is_canvas:
        most = as_number(possible[0][place]) if possible else None
    else:
        most = _moodle_maximum(export, place)
    factor = most / outline.out_of if most and outline.out_of else 1
    notes = []
    if factor != 1:
        notes.append(
            f"{export.system} has this assignment out of {as_points(outline.out_of * factor)}, so "
            f"the totals out of {as_points(outline.out_of)} were scaled to that."
        )

    rows = []
    for person, total in sorted(totals.items(), key=lambda item: item[0].row):
        row = list(export.rows[person.row])
        grade = round((total or 0) * factor, 2)
        if folded(row[place]) in CANVAS_KEEPS or (total is None and row[place]):
            notes.append(f"{person} keeps the '{row[place]}' that is in {export.system}.")
            continue
        if most and grade > most and not is_canvas:
            notes.append(f"{person} gets {as_points(most)}: Moodle refuses {as_points(grade)}.")
            grade = most
        row[place] = as_points(grade)
        rows.append(row)

    if is_canvas:
        # A row of points possible would be read as a change to the assignment, so none is sent.
        kept = {j: name for name in CANVAS_STUDENT if (j := export.column(name)) is not None}
        kept[place] = export.header[place]
        table = [list(kept.values()), *([guarded(row[j]) for j in kept] for row in rows)]
    else:
        table = [export.header, *(_moodle_row(row, export) for row in rows)]
    return Upload(csv_text(table), len(rows), notes)


def _canvas_column(export: Roster, outline: Outline, column: str | None) -> int:
    titles = {
        place: found["title"]
        for place, name in enumerate(export.header)
        if (found := CANVAS_ASSIGNMENT.fullmatch(name))
    }
    if column:
        places = [j for j in titles if folded(column) in map(folded, (titles[j], export.header[j]))]
    else:
        places = [j for j, title in titles.items() if _is_named(title, outline)]
    if len(places) != 1:
        names = [export.header[j] for j in places or titles]
        if not names:
            raise RegselError(
                "The export has no assignment. Publish it in Canvas, and export again."
            )
        raise RegselError(
            f"Say which column of Canvas's gradebook is {outline.name}, as in "
            f'--column "{names[0]}". The choices are {quoted(names, 30)}.'
        )
    return places[0]


def _is_named(title: str, outline: Outline) -> bool:
    """Whether a title begins with the assignment's name: "HW 1: AIC" does, and "HW 10" not."""

    def words(text: str) -> list[str]:
        found = re.findall(r"\d+|[^\W\d_]+", text.casefold())
        return ["homework" if word == "hw" else word.lstrip("0") for word in found]

    name = words(outline.name)
    return words(title)[: len(name)] == name or words(title) == words(outline.title)


def _moodle_column(export: Roster, column: str | None) -> int:
    place = export.column(column or "Grade")
    if place is None:
        error = unknown_name("column", column or "Grade", export.header)
        raise RegselError(f"{error} Name the worksheet's column of grades with --column.")
    return place


def _moodle_maximum(export: Roster, place: int) -> float:
    """The maximum, which in any language is in the column after the grade."""
    column = export.column("Maximum grade") or place + 1
    cells = (row[column] for row in export.rows if column < len(row))
    most = next(filter(None, map(as_number, cells)), None)
    if not most:
        raise RegselError(
            "The worksheet has no maximum grade. In the assignment's settings in Moodle, set the "
            "grade's type to Point, and download the worksheet again."
        )
    return most


def _moodle_row(row: Row, export: Roster) -> Row:
    comments = export.column(MOODLE_COMMENTS) or len(row) - 1
    return [cell if place == comments else guarded(cell) for place, cell in enumerate(row)]
