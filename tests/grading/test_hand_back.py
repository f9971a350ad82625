"""The files to upload, read by the rules of Canvas's and Moodle's importers, and the feedback."""

import csv
import json
import re
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup

from regsel_teach.homework import load_assignment
from regsel_teach.homework.grading.marking import Marking

from .classroom import BIC, CANVAS, MOODLE, RIGHT, WRONG, says, table, work, zipped


def canvas_imports(path):
    """The grades by user and assignment, as lib/gradebook_importer.rb would take them."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert len(header) > 3
    assert "Student" in header[0]
    assert "ID" in header[1]
    start = 5 if header[2:4] == ["SIS User ID", "SIS Login ID"] else 3
    assert "Section" in header[start - 1]
    assert {len(row) for row in rows} == {len(header)}
    assert not any("Points Possible" in row[0] for row in rows)  # It would change the maximum.
    assignments = [int(re.fullmatch(r".* \((\d+)\)", name)[1]) for name in header[start:]]
    return {
        (int(row[1]), assignment): float(grade)  # An empty cell would erase a grade.
        for row in rows
        for assignment, grade in zip(assignments, row[start:], strict=True)
    }


def moodle_imports(path, most=100):
    """The grades and comments by participant, as assignfeedback_offline would take them."""
    assert not path.read_bytes().startswith(b"\xef\xbb\xbf")
    rows = table(path)
    assert {"Identifier", "Grade", "Last modified (grade)"} <= set(rows[0])
    assert {row["Last modified (grade)"] for row in rows} == {"-"}
    return {
        int(row["Identifier"][len("Participant ") :]): (grade, row["Feedback comments"])
        for row in rows
        if 0 <= (grade := float(row["Grade"])) <= most
    }


def page_of(desk, student):
    return BeautifulSoup(
        (desk.returned / "feedback" / f"feedback-{student}.html").read_bytes(), "html.parser"
    )


@pytest.fixture
def canvas(desk):
    files = {
        "ones_101_9001_hw.ipynb": work("s001", RIGHT, BIC, says("q9", "First\n\nsecond $x<y$")),
        "twos_LATE_102_9002_hw.ipynb": work("two", WRONG, says("q9", "Text")),
        "fives_105_9005_hw.ipynb": work("s005", RIGHT),
        "fours_104_9004_hw.pdf": b"%PDF",
    }
    archive = zipped(desk.folder / "submissions.zip", files)
    desk.grade("--roster", desk.write("canvas.csv", CANVAS), source=archive)
    desk.type("s001", q9="2.5")
    return desk


def test_canvas_gets_only_finished_grades_and_keeps_what_it_has(canvas):
    upload = canvas.returned / "upload-grades.csv"
    said = canvas.hand_back()
    assert "Held back until they are marked, with regsel-teach mark: two." in said
    assert "Five, S (s005) keeps the 'EX'" in said
    assert canvas_imports(upload) == {(101, 501): 6.5}

    canvas.type("two", q9="1")
    canvas.hand_back("--zero-if-absent")  # Four handed in a PDF, which is not nothing.
    assert canvas_imports(upload) == {(101, 501): 6.5, (102, 501): 1, (103, 501): 0}
    assert "scaled" in canvas.hand_back("--column", "quiz", "--zero-if-absent")
    assert canvas_imports(upload)[101, 500] == pytest.approx(6.5 / 4, abs=0.0051)


def test_nobody_gets_zero_while_an_unreadable_file_may_be_theirs(desk):
    desk.receive("a.ipynb", work("s001"))
    desk.write("in/Untitled.ipynb", "{")
    assert "may be one of theirs" in desk.grade("--roster", desk.write("canvas.csv", CANVAS))
    assert "Untitled.ipynb" in desk.hand_back("--zero-if-absent", fails=True)
    desk.grade("--skip", "Untitled")
    assert "4 grades" in desk.hand_back("--zero-if-absent")


def test_canvas_column_is_never_guessed(canvas):
    export = canvas.write("new.csv", CANVAS.replace("HW 1: AIC", "Problem set"))
    assert "'Problem set (501)'" in canvas.hand_back("--fill", export, fails=True)
    assert not canvas.returned.exists()


def test_canvas_feedback_is_a_notebook_named_for_the_upload(canvas):
    canvas.hand_back()
    with zipfile.ZipFile(canvas.returned / "upload-feedback.zip") as archive:
        numbers = [[p for p in name.split("_") if p.isdigit()][:2] for name in archive.namelist()]
        notebook = nbformat.reads(archive.read(archive.namelist()[0]).decode(), 4)
    assert numbers == [["101", "9001"], ["105", "9005"]]
    nbformat.validate(notebook)
    assert "First\nsecond $x\\lt y$" in notebook.cells[0].source


@pytest.mark.parametrize("has_ids", [True, False])
def test_moodle_gets_scaled_grades_and_keeps_its_comments(desk, has_ids):
    files = {
        "S_One_7001_assignsubmission_file/hw.ipynb": work("s001", RIGHT, BIC),
        "S Two_7002_assignsubmission_file_hw.ipynb": work("s002", RIGHT),
    }
    desk.grade(source=zipped(desk.folder / "all.zip", files))
    desk.type("s002", adjustment="30")
    text = MOODLE if has_ids else MOODLE.replace("ID number", "Group")
    said = desk.hand_back("--fill", desk.write("worksheet.csv", text.replace("S Two", "=1+1")))
    assert "Moodle refuses 155" in said
    upload = desk.returned / "upload-grades.csv"
    assert moodle_imports(upload) == {7001: (20, "- See me"), 7002: (100, "")}
    assert table(upload)[1]["Full name"] == "'=1+1"
    with zipfile.ZipFile(desk.returned / "upload-feedback.zip") as archive:
        assert [name.split("_", 4)[1:] for name in archive.namelist()] == [
            [number, "assignsubmission", "file", "feedback.html"] for number in ("7001", "7002")
        ]


def test_a_moodle_scale_is_refused(desk):
    desk.receive("a.ipynb", work("s001"))
    text = MOODLE.replace("Maximum Grade", "Scale").replace("100.00", "Fail Pass")
    desk.grade("--roster", desk.write("worksheet.csv", text))
    assert "type to Point" in desk.hand_back(fails=True)


def test_feedback_has_points_diagnoses_and_comments_but_no_solution(desk):
    desk.receive("a.ipynb", work("s001", WRONG, says("q9", r"So $\hat\sigma^2$ falls.")))
    desk.grade()
    marking = Marking(desk.gradebook)
    screen = marking.show({})
    marking.save(screen["place"] | {"points": 2, "ticks": [0, 2], "comment": "Why $2$?"})
    desk.type("s001", notes="Private", tutor="Private")
    desk.hand_back()
    page = page_of(desk, "s001")
    text = " ".join(page.body.text.split())
    assert "2 of 20 points" in text
    assert "The intercept has not been counted." in text
    assert "Not earned: why it had to" in text
    assert "Why 2?" in text
    assert len(page.select("math")) == 2

    variant = load_assignment("homework-1").variant_for("s001")
    aic = variant.model("model").score("aic")
    assert "RSS cannot rise" in screen["html"]
    for secret in ("RSS cannot rise", "implausible", f"{abs(aic):.2f}"[:-1], "Private"):
        assert secret not in str(page.body)


HOSTILE = [
    '<script>alert(1)</script><img src="https://example.org/x"> if a<b and c>d <!-- e -->',
    r"$\text{<img src=x onerror=alert(1)>}$ $\href{javascript:alert(1)}{x}$ {{ 7 * 7 }}",
    "$" + "{" * 9000 + "x" + "}" * 9000 + "$",
    "$" + r"\sqrt" * 3000 + " x$",
    "$" + r"\sqrt" * 200 + " x$ and $" + "{" * 200 + "x" + "}" * 200 + "$",
    r"$\newcommand{\a}{\a\a}\a$ \def\b{\b}\b",
]


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_students_text_stays_text(desk, text):
    desk.receive("&amp;.ipynb", work("../<u>", says("q9", text)))
    desk.grade()
    desk.type("../<u>", q9="1", q9_comment=text[:1000])
    desk.hand_back()
    (path,) = (desk.returned / "feedback").iterdir()
    pages = [path, desk.folder / "grades.html"]
    for html in (*(p.read_bytes() for p in pages), Marking(desk.gradebook).show({})["html"]):
        page = BeautifulSoup(html, "html.parser")
        assert not page.select("script, img, a, u")
        assert "../<u>" in page.text
        assert "$" in text or text in page.text


def test_pages_that_no_longer_hold_are_removed_and_no_others(canvas):
    canvas.hand_back()
    mine = canvas.returned / "feedback" / "feedback-mine.html"
    mine.write_text(json.dumps("Mine"), encoding="utf-8")
    canvas.type("s001", q9="")
    canvas.hand_back()
    assert {path.name for path in mine.parent.iterdir()} == {mine.name, "feedback-s005.html"}
