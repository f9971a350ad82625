"""``regsel-teach grade``, on the notebooks that a real class hands in, and on worse."""

import copy
import json
import random
import runpy

import pytest

from regsel_teach.homework.assignment import assignments_in
from regsel_teach.homework.grading import sources
from regsel_teach.homework.grading.store import database_of
from regsel_teach.homework.record import FORMAT, MEDIA_TYPE
from tests.homework.students import run

from .classroom import BIC, RIGHT, WRONG, says, table, work

BLANK = 'hw.check("q2", ...)'
OWN = """
import regsel_teach as rt
extra = rt.homework.Number("q11", "Cases", points=2.5, answer=lambda v: len(v.data))
assignment = rt.homework.load_assignment("homework-1").with_questions(extra)
"""
WITH_DATA = """
import regsel_teach as rt
from regsel_teach.homework import Assignment, Number, Variant, Written
def variant(draws):
    return Variant(draws.cases(rt.read_table("own.csv"), 4), "y ~ x")
total = Number("q1", "Total", answer=lambda v: float(v.data["y"].sum()))
why = Written("q2", "Why?", points=2, rubric=["a reason"], figures=lambda v: {"n": len(v.data)})
assignment = Assignment("own", "Own", variant, [total, why])
"""


def record(notebook, cell):
    return notebook["cells"][cell]["outputs"][0]["data"][MEDIA_TYPE]


def page(desk):
    return (desk.folder / "grades.html").read_text(encoding="utf-8")


def only_row(notebook, desk):
    desk.receive("work.ipynb", notebook)
    desk.grade("--overwrite")
    (row,) = table(desk.gradebook)
    return row


def test_a_row_for_each_student_with_points_by_question(desk):
    desk.receive("LMS export/Untitled (3).ipynb.txt", work("bo", WRONG))
    desk.receive("z.ipynb", work("Al", WRONG, RIGHT, BIC, says("q9", "Noise does too.")))
    desk.receive(".ipynb_checkpoints/z-checkpoint.ipynb", work("al"))
    said = desk.grade()
    columns = ["student", "q2", "q4", "q9", "q10", "automatic_points", "total", "out_of", "to_mark"]
    assert [[row[name] for name in columns] for row in table(desk.gradebook)] == [
        ["al", "1", "3", "", "0", "4", "4", "20", "q9"],
        ["bo", "0", "0", "0", "0", "0", "0", "20", ""],
    ]
    assert "q2 intercept not counted 2 1" in " ".join(said.split())
    assert "same id" not in said
    assert "RSS cannot rise when a column is added" in page(desk)
    assert page(desk).index("Noise does too.") < page(desk).index("Rubric for q10")


def test_without_the_masters_the_page_has_the_public_rubric(desk):
    desk.receive("al.ipynb", work("al", RIGHT))
    desk.grade("--masters", desk.folder)
    assert "why it had to" in page(desk)
    assert "RSS cannot rise" not in page(desk)


def test_no_code_is_run_and_no_verdict_is_believed(desk):
    notebook = work("al", WRONG)
    notebook["cells"][1]["source"] = f"open({str(desk.folder / 'ran')!r}, 'w')"
    notebook["cells"][1]["outputs"][0]["data"]["text/plain"] = "✓ q2: right"
    record(notebook, 1).update(state="right", points=99)
    assert only_row(notebook, desk)["total"] == "0"
    assert not (desk.folder / "ran").exists()


def test_a_neighbours_notebook_earns_nothing_under_another_id(desk):
    theirs = work("al", RIGHT, BIC)
    assert only_row(theirs, desk)["total"] == "4"
    mine = record(work("bo"), 0)
    forged = json.dumps(theirs).replace('"al"', '"bo"')
    forged = forged.replace(record(theirs, 0)["fingerprint"], mine["fingerprint"])
    assert only_row(json.loads(forged), desk)["total"] == "0"


def test_pasted_cells_neither_score_nor_change_the_student(desk):
    mine = work("bo", RIGHT)
    mine["cells"] += work("al", RIGHT, BIC)["cells"][1:]
    row = only_row(mine, desk)
    assert (row["student"], row["total"]) == ("bo", "1")
    assert "Some cells were run under another id: 'al'." in row["notes"]


@pytest.mark.parametrize(
    ("cells", "points"), [([WRONG, RIGHT], 1), ([RIGHT, WRONG], 0), ([RIGHT, RIGHT, BLANK], 1)]
)
def test_the_last_answer_counts_wherever_its_cell_is(desk, cells, points):
    notebook = work("al", *cells)
    for seed in range(3):
        random.Random(seed).shuffle(notebook["cells"])
        notebook["cells"].append(copy.deepcopy(notebook["cells"][0]))
        assert only_row(notebook, desk)["total"] == str(points)


def test_the_clock_outranks_execution_counts_from_an_earlier_kernel(desk):
    monday, tuesday = work("al", "pass", "pass", WRONG), work("al", RIGHT, later=86_400)
    tuesday["cells"] += monday["cells"][3:]
    assert only_row(tuesday, desk)["total"] == "1"


@pytest.mark.parametrize(
    ("cells", "deleted"), [([RIGHT, BLANK], 1), ([WRONG, RIGHT, "hw.summary()"], 2)]
)
def test_an_answer_outlives_its_cell(desk, cells, deleted):
    notebook = work("al", *cells)
    del notebook["cells"][deleted]
    assert only_row(notebook, desk)["total"] == "1"


def test_drafts_of_written_answers_are_not_recorded():
    notebook = work("al", says("q9", "Rude"), says("q9", "Polite"), "hw.summary()")
    assert "Rude" not in json.dumps(notebook["cells"][2:])


def test_bad_files_are_named_and_stop_nothing(desk, monkeypatch):
    monkeypatch.setattr(sources, "LARGEST_FILE", 500_000)
    good = desk.receive("good.ipynb", work("al", RIGHT)).read_bytes()
    cleared, newer, huge_id, other = (work("bo") for _ in range(4))
    cleared["cells"][0]["outputs"] = []
    record(newer, 0)["format"] = FORMAT + 1
    record(huge_id, 0)["student"] = "x" * 100_000
    record(other, 0)["assignment"] = "../../os"
    files = {
        "cut": (good[:500], "corrupt"),
        "empty": (b"", "corrupt"),
        "pdf": (b"%PDF-1.7\xff\xfe", "not a Jupyter notebook"),
        "list": (b"[1]", "not a Jupyter notebook"),
        "deep": (b"[" * 400_000, "corrupt"),
        "large": (good + b" " * 500_000, "larger than"),
        "cleared": (cleared, "outputs were cleared"),
        "anonymous": (work("", RIGHT), "no student id"),
        "newer": (newer, "Upgrade"),
        "huge id": (huge_id, "at most 100 characters"),
        "other": (other, "--assignment"),
    }
    for name, (content, _) in files.items():
        raw = content if isinstance(content, bytes) else json.dumps(content).encode()
        (desk.inbox / f"{name}.ipynb").write_bytes(raw)
    lines = desk.grade().splitlines()
    assert [(row["student"], row["q2"]) for row in table(desk.gradebook)] == [("al", "1")]
    said = dict(line.split(".ipynb: ") for line in lines if ".ipynb: " in line)
    for name, (_, reason) in files.items():
        assert reason in said[name]
        assert f"{name}.ipynb" in page(desk)


def test_two_files_with_one_id_give_one_row_that_names_both(desk):
    desk.receive("mine.ipynb", work("al", RIGHT))
    desk.receive("borrowed.ipynb", work("AL", WRONG))
    assert "mine.ipynb: The same id is in borrowed.ipynb (0 points)" in desk.grade()
    assert [(row["file"], row["q2"]) for row in table(desk.gradebook)] == [("mine.ipynb", "1")]


def test_a_resubmission_with_fewer_points_keeps_its_written_answers(desk):
    same = says("q10", "Unchanged")
    desk.receive("first.ipynb", work("al", RIGHT, says("q9", "Draft"), same))
    desk.receive("second.ipynb", work("al", WRONG, says("q9", "Final"), same, later=60))
    assert "It is not the latest. Their written answers differ" in desk.grade()
    assert [page(desk).count(f"<p>{text}</p>") for text in ("Draft", "Final", "Unchanged")] == [
        1
    ] * 3
    assert "second.ipynb: another file with this id" in page(desk)


def test_only_hidden_folders_and_those_that_programs_leave_are_skipped(desk):
    for name in ("__late", "__MACOSX", "__pycache__", ".ipynb_checkpoints"):
        desk.receive(f"{name}/homework-1.ipynb", work(name, RIGHT))
    desk.grade()
    assert list(desk.rows()) == ["__late"]


def test_the_gradebook_may_lie_among_the_submissions(desk):
    desk.receive("al.ipynb", work("al"))
    desk.gradebook = desk.inbox / "grades.csv"
    desk.grade()
    desk.grade("--overwrite")
    desk.hand_back()
    assert "Files not graded: 0." in desk.grade()


JUNK = [
    *(None, True, -1, 10**400, 1e308, float("nan"), float("inf"), "", "\ud800", "x" * 30_000),
    *([], {}, [None], [[]] * 6, [["1"]] * 6, [[10**400]] * 6, [[1e308]] * 6, [[None]] * 6),
    *({"unusable": 1}, [{}], ["log(Dwgs)", 1], json.loads("[" * 200 + "]" * 200)),
]


def places(value):
    """Every dict or list inside some JSON, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_junk_in_any_field_is_never_a_crash_or_a_gain(desk):
    checks = [WRONG, 'hw.check("q4", max)', 'hw.check("q5", [])', says("q9", "Text")]
    notebook, rng = work("al", *checks), random.Random(0)
    answers = [tries for i in range(1, 5) for tries in record(notebook, i)["answers"].values()]
    for number, (holder, key) in enumerate(list(places(notebook))):
        kept = holder[key]
        is_answer = any(holder is tries for tries in answers)
        # Another variant stops the command, as another test shows.
        for trial, junk in enumerate(JUNK if is_answer else rng.sample(JUNK, 2)):
            if key not in ("fingerprint", "student"):
                holder[key] = junk
                desk.receive(f"{number}-{trial}.ipynb", notebook)
        holder[key] = kept
    desk.grade()
    assert {row["total"] for row in table(desk.gradebook)} == {"0"}


def test_students_text_stays_text(desk):
    notebook = work("=1+1, <b>é", says("q9", "<script>alert(1)</script> 50% of température"))
    del notebook["cells"][1]["source"]
    record(notebook, 1)["answers"]["q9"][0] += "\ud800"
    desk.receive("@sum(a1).ipynb", notebook)
    for _ in range(2):
        desk.grade()
        (row,) = table(desk.gradebook)
        assert (row["student"], row["file"]) == ("'=1+1, <b>é", "'@sum(a1).ipynb")
    assert "&lt;script&gt;alert(1)&lt;/script&gt; 50% of température?" in page(desk)
    assert "<b>é" not in page(desk)


@pytest.mark.parametrize("name", ["grades.csv", "grades.html"])
def test_a_file_that_grade_did_not_write_is_not_overwritten_unasked(desk, name):
    desk.receive("al.ipynb", work("al", RIGHT))
    mine = desk.write(name, "my marks")
    assert "--overwrite" in desk.grade(fails=True)
    assert mine.read_bytes() == b"my marks"
    desk.grade("--overwrite")
    assert list(desk.rows()) == ["al"]


def test_an_empty_folder_is_an_error(desk):
    desk.grade(fails=True)
    assert not desk.gradebook.exists()
    assert not database_of(desk.gradebook).exists()


def test_a_question_of_ones_own(desk):
    definition = desk.write("longer.py", OWN)
    cells = ["hw = rt.homework.start(assignment, 'al')", "hw.check('q11', len(hw.data))"]
    desk.receive("al.ipynb", run(cells, runpy.run_path(str(definition))))
    assert "Not in this assignment: 'q11'" in desk.grade()
    desk.grade("--assignment", definition)
    assert desk.cells("al", "q11", "automatic_out_of", "out_of") == ["2.5", "16.5", "22.5"]


@pytest.fixture
def own(desk):
    """The option for an assignment that reads its own data, which one student has answered."""
    desk.write("masters/own.csv", "x,y\n1,2\n2,3\n3,7\n4,8\n5,12\n")
    definition = desk.write("masters/own.py", WITH_DATA)
    start = "import regsel_teach as rt; hw = rt.homework.start(assignment, 'al')"
    cells = [start, "hw.check('q1', hw.data['y'].sum())", says("q2", "Because.")]
    desk.receive("al.ipynb", run(cells, {"assignment": assignments_in(definition)[0]}))
    desk.grade("--assignment", definition)
    return ["--assignment", definition]


def test_changed_data_stop_the_command_and_lower_no_mark(desk, own):
    assert desk.cells("al", "total", "out_of") == ["1", "3"]
    before = desk.gradebook.read_bytes()
    desk.write("masters/own.csv", "x,y\n1,20\n2,30\n3,70\n4,80\n5,120\n")
    assert "no longer gives the data that were answered in 1 of 1" in desk.grade(*own, fails=True)
    assert desk.gradebook.read_bytes() == before


@pytest.mark.parametrize(
    ("right", "wrong"), [('"own.csv"', '"gone.csv"'), ('["y"]', '["z"]'), ("def ", "df ")]
)
def test_an_error_in_ones_own_assignment_is_one_message(desk, own, right, wrong):
    desk.write("masters/own.py", WITH_DATA.replace(right, wrong))
    (message,) = desk.grade(*own, fails=True).splitlines()
    assert message.startswith("Error: There is an error in")
    assert "own.py" in message


def test_two_assignments_share_a_gradebook(desk, own):
    desk.type("al", q2="2")
    desk.grade(source=desk.write("bo.ipynb", json.dumps(work("bo", RIGHT))))
    assert [(row["total"], row["out_of"]) for row in table(desk.gradebook)] == [
        ("1", "20"),
        ("3", "3"),
    ]
    assert "'homework-1' and 'own'" in desk.hand_back(fails=True)
    assert "1 students" in desk.hand_back("--homework", "own")
