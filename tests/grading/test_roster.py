"""Who handed in what: class lists, doubtful ids, and ids that the instructor supplies."""

import pytest

from regsel_teach.errors import RegselError
from regsel_teach.homework.grading.roster import read_roster

from .classroom import BIC, CANVAS, MOODLE, RIGHT, says, table, work

GERMAN = """\
ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)
Teilnehmer/in7001,S One,s001,Abgegeben,,"10,00",-
"""


@pytest.mark.parametrize(
    ("text", "system", "n_people"),
    [
        (CANVAS, "Canvas", 5),
        ("\ufeff" + CANVAS.replace(",", ";"), "Canvas", 5),
        (CANVAS.replace("Student,", "LastName,FirstName,", 1).replace('"', ""), "Canvas", 5),
        (MOODLE, "Moodle", 3),
        ("Section,SIS Login ID,ID,Student\nA,s001,101.0,S One\n", "Canvas", 1),
        ("s001\nS002\n\n", "", 2),
        ("Class of 2027\n\nName;Student ID\nS One; S001\nS Two;s002\n;\n", "", 2),
        ("Student,ID,Section\nS One,s001,A\n", "", 1),
        ("email\ns001@example.org\n", "", 1),
    ],
)
def test_class_lists(desk, text, system, n_people):
    roster = read_roster(desk.write("roster.csv", text))
    assert (roster.system, len(roster.people)) == (system, n_people)
    assert roster.with_id("s001") is roster.people[0]


def test_a_worksheet_in_another_language(desk):
    desk.receive("S One_7001_assignsubmission_file/hw.ipynb", work("s001", RIGHT, BIC))
    desk.grade("--roster", desk.write("worksheet.csv", GERMAN))
    assert "--column" in desk.hand_back(fails=True)
    desk.hand_back("--column", "Bewertung")
    assert [row["Bewertung"] for row in table(desk.returned / "upload-grades.csv")] == ["2"]


@pytest.mark.parametrize("text", ["", "x,y\n1,2\n", "id\n"])
def test_what_is_no_class_list_is_refused(desk, text):
    with pytest.raises(RegselError, match="No students were found"):
        read_roster(desk.write("roster.csv", text))


def test_the_absent_the_unknown_and_the_mismatched_are_named(desk):
    desk.receive("ones_101_9001_hw.ipynb", work("s0001"))
    desk.receive("twos_102_9002_hw.ipynb", work("00451"))
    desk.receive("stranger.ipynb", work("s777"))
    desk.write("in/fours_104_9004_hw.ipynb", "{")
    said = desk.grade("--roster", desk.write("canvas.csv", CANVAS.replace("00451", "451")))
    assert "Handed in nothing (1): Five, S (s005)." in said
    assert "has no row (2): Two, S (s002) and Four, S (s004)." in said
    notes = {student: row["notes"] for student, row in desk.rows().items()}
    assert "not on the roster. By the file's name it is One, S (s001)." in notes["s0001"]
    assert "that of Three, S (451), but the file's name is that of Two, S" in notes["00451"]
    assert "not on the roster. Correct it" in notes["s777"]
    assert desk.hand_back().count("Held back") == 2
    assert [row["ID"] for row in table(desk.returned / "upload-grades.csv")] == ["101"]


def test_an_id_in_a_plain_file_name_is_compared_too(desk):
    desk.receive("S002-homework-1.ipynb", work("s001"))
    said = desk.grade("--roster", desk.write("ids.txt", "s001\ns002\n1\n"))
    assert "The id is that of s001, but the file's name is that of s002." in said


def test_a_missing_id_is_supplied_once(desk):
    desk.receive("ones_101_9001_my $(hw).ipynb", work("", RIGHT, BIC))
    said = desk.grade("--roster", desk.write("canvas.csv", CANVAS), fails=True)
    assert '--id "ones_101_9001_my ?(hw).ipynb=s001"' in said
    assert "fits no file" in desk.grade("--id", "twos=s001", fails=True)
    desk.grade("--id", "ones_101_9001_my ?(hw).ipynb=S001")
    desk.grade()
    assert desk.cells("s001", "total") == ["4"]
    assert "judged on the practice data" in desk.rows()["s001"]["notes"]


def test_marks_follow_a_file_to_its_corrected_id(desk):
    desk.receive("a.ipynb", work("s01", RIGHT, says("q9", "Text")))
    desk.grade()
    desk.type("s01", q9="2", q9_comment="Good")
    for student in ("s100", "s001"):
        desk.grade("--id", f"a.ipynb={student}")
        assert list(desk.rows()) == [student]
        assert desk.cells(student, "total", "q9_comment") == ["3", "Good"]


def test_a_borrowed_id_takes_nothing_from_its_owner_and_shows_them_nothing(desk):
    desk.receive("ones_101_9001_hw.ipynb", work("s001", RIGHT))
    desk.receive("twos_102_9002_hw.ipynb", work("s001", RIGHT, BIC, says("q9", "Mine")))
    assert "Different people uploaded files with this id" in desk.grade()
    desk.type("s001", q9="3")
    assert "No row is ready" in desk.hand_back(fails=True)

    said = desk.grade("--roster", desk.write("canvas.csv", CANVAS))
    assert "twos_102_9002_hw.ipynb: Not graded. Its name is that of Two, S" in said
    assert desk.cells("s001", "total", "file") == ["1", "ones_101_9001_hw.ipynb"]
    desk.grade("--id", "twos=s002")
    assert desk.cells("s002", "automatic_points") == ["4"]


def test_a_skipped_file_loses_its_row_until_it_is_graded_again(desk):
    desk.receive("a.ipynb", work("s001"))
    desk.receive("trial.ipynb", work("me", says("q9", "Text")))
    desk.grade()
    desk.type("me", q9="2")
    desk.grade("--skip", "trial")
    assert list(desk.rows()) == ["s001"]
    desk.grade()
    assert desk.cells("me", "q9") == ["2"]
