"""Grading again, spreadsheets, failures and the first release's gradebook lose no mark."""

import random
import shutil
from pathlib import Path

import pytest

from regsel_teach.homework.grading import store
from regsel_teach.homework.grading.marking import Marking

from .classroom import BIC, RIGHT, WRONG, says, table, work, zipped

#: Notebooks, a gradebook and a page, exactly as release 0.1.0 wrote them.
RELEASED = Path(__file__).parent / "released"
LONG_ID = "123456789012345678"
ESSAYS = (says("q9", "Noise does too."), says("q10", "Use BIC."))


@pytest.fixture
def graded(desk):
    desk.receive("a.ipynb", work("s001", RIGHT, *ESSAYS))
    desk.receive("b.ipynb", work("00451", WRONG, *ESSAYS))
    desk.grade()
    return desk


def give(desk, student, question, points, comment=""):
    """Mark an answer as the screen does."""
    marking = Marking(desk.gradebook)
    place = marking.show({})["place"]
    while place["question"] != question:
        place = marking.show(place | {"move": "question", "to": question == "q10"})["place"]
    while place["student"] != student:
        place = marking.show(place | {"move": "next"})["place"]
    return marking.save(place | {"points": points, "ticks": [], "comment": comment})


def test_late_files_are_added_and_all_that_was_typed_stays(graded):
    typed = {"q9": "2.5", "q2": "0.5", "q9_comment": "Why?\nσ, not s", "adjustment": "-1"}
    graded.type("s001", **typed, tutor="=B2", overall_comment="- Good", notes="Asked for time.")
    graded.receive("late/c.ipynb", work("s003", RIGHT, BIC))
    graded.grade()
    assert graded.cells("s001", *typed) == list(typed.values())
    assert graded.cells("s001", "tutor", "overall_comment") == ["'=B2", "'- Good"]
    assert graded.cells("s001", "total", "out_of", "to_mark") == ["2", "20", "q10"]
    assert graded.cells("s001", "notes") == ["The checks give q2 1. Asked for time."]
    assert graded.cells("s003", "total", "to_mark") == ["4", ""]
    before = graded.gradebook.read_bytes()
    graded.grade()
    assert graded.gradebook.read_bytes() == before


def test_a_zip_of_late_files_alone_leaves_the_other_rows(graded):
    graded.type("s001", q9="2")
    late = {"c.ipynb": work("s003"), "b.ipynb": work("00451", RIGHT, ESSAYS[0], later=60)}
    graded.grade(source=zipped(graded.folder / "late.zip", late))
    graded.grade()  # The older download does not bring the older file back.
    assert [row["total"] for row in graded.rows().values()] == ["1", "3", "0"]
    assert graded.cells("00451", "to_mark", "notes") == [
        "q9 q10",
        "The answer to q10 is from a file that this one replaced.",
    ]


@pytest.mark.parametrize("keep_database", [True, False])
def test_a_changed_answer_goes_back_in_the_queue(graded, keep_database):
    graded.type("s001", q9="2", q10="3", q9_comment="Thin.")
    if not keep_database:
        store.database_of(graded.gradebook).unlink()
    graded.receive("a.ipynb", work("s001", RIGHT, says("q9", "New."), says("q10", "Use\n BIC. ")))
    assert "q9 has changed since it had 2." in graded.grade()
    assert graded.cells("s001", "q9", "q10", "to_mark", "q9_comment") == ["", "3", "q9", "Thin."]
    graded.receive("a.ipynb", work("s001", RIGHT, *ESSAYS))
    graded.grade()
    assert graded.cells("s001", "q9", "total") == ["2", "6"]


def test_a_spreadsheet_that_was_open_all_along_undoes_nothing(graded):
    give(graded, "s001", "q9", 1)
    stale = graded.rows()
    give(graded, "s001", "q9", 3, "Better than I thought.")
    graded.receive("b.ipynb", work("00451", WRONG, says("q9", "New."), ESSAYS[1]))
    graded.grade()
    stale["s001"]["q10"] = stale["00451"]["q9"] = "2"
    graded.save_sheet(list(stale.values()))
    graded.grade()
    assert graded.cells("s001", "q9", "q10", "q9_comment") == ["3", "2", "Better than I thought."]
    assert graded.cells("00451", "q9") == [""]  # The 2 was for the old answer.

    give(graded, "s001", "q10", 0.5)
    graded.save_sheet(list(stale.values()))
    graded.grade()
    assert graded.cells("s001", "q10") == ["0.5"]


def test_two_markers_copies_are_merged_by_saving_each_in_turn(graded):
    first, second = graded.rows(), graded.rows()
    first["s001"]["q9"], second["s001"]["q10"] = "1", "2"
    for copy in (first, second):
        graded.save_sheet(list(copy.values()))
        graded.grade()
    assert graded.cells("s001", "q9", "q10") == ["1", "2"]


def test_deleted_rows_columns_and_files_come_back(graded):
    give(graded, "s001", "q9", 2, "Fine.")
    give(graded, "00451", "q9", 1)
    graded.save_sheet([{"student": "451", "assignment": "homework-1", "file": "b.ipynb", "q10": 3}])
    graded.grade()
    graded.gradebook.unlink()
    graded.grade()
    assert graded.cells("s001", "q9", "q9_comment") == ["2", "Fine."]
    assert graded.cells("00451", "q9", "q10") == ["1", "3"]


def test_a_typed_total_stands_and_a_computed_one_changes_nothing(graded):
    graded.type("s001", q9="2", q10="3", total="6")
    graded.type("00451", q9="2", q10="3", total="4")
    graded.grade()
    assert [(row["adjustment"], row["total"]) for row in graded.rows().values()] == [
        ("-1", "4"),
        ("", "6"),
    ]


def test_a_row_typed_for_work_on_paper_is_a_row(graded):
    rows = list(graded.rows().values())
    paper = {"student": "s009", "assignment": "homework-1", "q2": "1", "q9": "2", "q10": "0"}
    graded.save_sheet([*rows, paper, {"student": "Mean", "q9": "2"}])
    graded.grade()
    graded.grade()
    assert graded.cells("s009", "total", "to_mark") == ["3", ""]
    assert graded.cells("Mean", "q9", "total") == ["2", ""]


@pytest.mark.parametrize("cell", ["good", "25", "-1", "02. Mai", "nan"])
def test_a_mark_that_cannot_be_one_stops_everything(graded, cell):
    graded.type("s001", q9=cell)
    before = graded.gradebook.read_bytes()
    said = graded.grade(fails=True)
    assert "row 3 of" in said
    assert f"q9 is '{cell}', and must be a number from 0 to 3" in said
    assert graded.gradebook.read_bytes() == before


def test_a_failed_write_leaves_the_file_whole_and_the_mark_safe(graded, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before = graded.gradebook.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        assert "No space left" in give(graded, "s001", "q9", 2)["warning"]
        assert "Every mark is safe" in graded.grade(fails=True)
    assert graded.gradebook.read_bytes() == before
    graded.grade()
    assert graded.cells("s001", "q9") == ["2"]


def test_a_spreadsheet_that_saves_in_mid_command_is_not_overwritten(graded):
    with pytest.raises(store.NotWrittenError), store.opened(graded.gradebook) as book:
        book.of("homework-1")[0].adjustment = 1
        graded.type("s001", q9="2")
    graded.grade()
    assert [row["total"] for row in graded.rows().values()] == ["1", "3"]


@pytest.mark.parametrize(("typed", "message"), [("2,0", "more cells"), ('"2', "not closed")])
def test_a_slip_in_a_text_editor_shifts_no_mark(graded, typed, message):
    graded.type("00451", q9="HERE")
    graded.write("grades.csv", graded.gradebook.read_text("utf-8").replace("HERE", typed))
    assert message in graded.grade(fails=True)


def test_overwrite_starts_afresh_and_keeps_a_backup(graded):
    give(graded, "s001", "q9", 2)
    graded.grade("--overwrite")
    assert graded.cells("s001", "q9") == [""]
    graded.gradebook = graded.folder / "grades.backup-1.csv"
    graded.gradebook.unlink()
    graded.grade()
    assert graded.cells("s001", "q9") == ["2"]


def test_no_ready_filled_zero_while_another_file_holds_the_answer(desk):
    desk.receive("first.ipynb", work("s001", RIGHT, BIC))
    desk.receive("second.ipynb", work("s001", ESSAYS[0]))
    desk.grade()
    assert desk.cells("s001", "file", "q9", "q10", "to_mark") == ["first.ipynb", "", "0", "q9"]
    assert "Noise does too." in Marking(desk.gradebook).show({})["html"]


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_actions_keeps_the_last_mark_for_each_answer(graded, seed):
    rng, files = random.Random(seed), {"s001": "a.ipynb", "00451": "b.ipynb"}
    answers, marks = dict.fromkeys(files, "Noise does too."), {}
    for _ in range(14):
        student, points = rng.choice(list(files)), rng.randint(0, 6) / 2
        match rng.choice(["type", "screen", "resubmit", "resave", "delete"]):
            case "type":
                graded.type(student, q9=points)
                marks[student, answers[student]] = points
            case "screen":
                give(graded, student, "q9", points)
                marks[student, answers[student]] = points
            case "resubmit":
                answers[student] = rng.choice(["Noise does too.", "New."])
                graded.receive(files[student], work(student, says("q9", answers[student])))
            case "resave":
                as_a_spreadsheet_saves(graded, table(graded.gradebook))
            case "delete":
                graded.gradebook.unlink()
        graded.grade()
        found = {name: row["q9"] and float(row["q9"]) for name, row in graded.rows().items()}
        assert found == {name: marks.get((name, answers[name]), "") for name in files}


def as_a_spreadsheet_saves(desk, rows):
    """Sorted another way, with semicolons, decimal commas, ids as numbers, and in Windows-1252."""
    for row in rows:
        row["student"] = {"00451": "451", LONG_ID: "1,23457E+17"}.get(
            row["student"], row["student"]
        )
        row |= {name: cell.replace(".", ",") for name, cell in row.items() if name[1:].isdigit()}
    desk.save_sheet(rows[::-1], separator=";", encoding="cp1252")


def test_letters_that_a_spreadsheet_cannot_save_survive(graded):
    give(graded, "00451", "q9", 1.5, "σ² is not é")
    as_a_spreadsheet_saves(graded, table(graded.gradebook))
    graded.grade()
    assert graded.cells("00451", "q9", "q9_comment") == ["1.5", "σ² is not é"]


@pytest.fixture
def released(desk):
    """The first release's files, and its rows with marks typed in."""
    shutil.unpack_archive(RELEASED / "submissions.zip", desk.inbox)
    for name in ("grades.csv", "grades.html"):
        shutil.copy(RELEASED / name, desk.folder)
    rows = desk.rows()
    rows["00451"] |= {"q9": "2.5", "q10": "0", "total": "6.5", "comment": "Très bien"}
    rows["s002"] |= {"q2": "1", "q9": "1", "notes": rows["s002"]["notes"] + " Appealed q2."}
    rows[LONG_ID] |= {"q9": "3", "q4": "1.5"}
    rows["'-s005"] |= {"q10": "0.5"}
    return list(rows.values())


MIGRATED = {
    "'-s005": ["0", "0", "0", "0.5", "0.5", ""],
    "00451": ["1", "3", "2.5", "0", "6.5", ""],
    LONG_ID: ["1", "1.5", "3", "0", "5.5", ""],
    "s002": ["1", "0", "1", "", "2", "q10"],
    "s004": ["1", "3", "", "0", "4", "q9"],  # Its 0 for q9 was filled in, and not typed.
}


def migrated(desk):
    columns = ["q2", "q4", "q9", "q10", "total", "to_mark"]
    return {student: desk.cells(student, *columns) for student in desk.rows()}


@pytest.mark.parametrize("late_files_first", [False, True])
@pytest.mark.parametrize("has_page", [True, False])
@pytest.mark.parametrize("resaved", [False, True])
def test_the_first_releases_gradebook_opens_whole(
    desk, released, resaved, has_page, late_files_first
):
    as_a_spreadsheet_saves(desk, released) if resaved else desk.save_sheet(released)
    typed = desk.gradebook.read_bytes()
    if not has_page:
        (desk.folder / "grades.html").unlink()
    expected = dict(MIGRATED)
    if late_files_first:
        desk.grade(source=zipped(desk.folder / "late.zip", {"f.ipynb": work("s006", RIGHT)}))
        totals = sorted(row["total"] for row in table(desk.gradebook))
        assert totals == ["0.5", "1", "2", "4", "5.5", "6.5"]
        expected["s006"] = ["1", "0", "0", "0", "1", ""]
    desk.grade()
    assert migrated(desk) == expected
    assert desk.cells("00451", "comment", "your total") == ["Très bien", "6.5"]
    assert desk.cells("s002", "notes") == ["The checks give q2 0. Appealed q2."]
    assert (desk.folder / "grades.backup-1.csv").read_bytes() == typed


def test_the_first_releases_page_shows_which_answers_have_changed_since(desk, released):
    as_a_spreadsheet_saves(desk, released)
    same = says("q10", "Use BIC's choice.\nIt is smaller.")
    desk.receive("a.ipynb", work("00451", RIGHT, BIC, says("q9", "New."), same))
    desk.receive("e.ipynb", work("-s005", RIGHT, says("q10", "No idea.")))
    desk.grade()
    assert migrated(desk) == MIGRATED | {
        "00451": ["1", "3", "", "0", "4", "q9"],
        "'-s005": ["1", "0", "0", "0.5", "1.5", ""],
    }


def test_ids_that_a_spreadsheet_made_equal_are_told_apart_by_their_files(desk):
    rows = []
    for student, points in [("00451", "1"), ("451", "2"), ("0451", "3")]:
        desk.receive(f"{points}.ipynb", work(student, ESSAYS[0]))
        row = {"student": "451", "assignment": "homework-1", "file": f"{points}.ipynb"}
        rows.append(row | {"q9": points})
    desk.save_sheet(rows)
    desk.grade()
    assert {s: row["q9"] for s, row in desk.rows().items()} == {
        "00451": "1",
        "451": "2",
        "0451": "3",
    }
