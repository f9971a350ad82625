"""An instructor's own assignment: its file, its fingerprint and its handout."""

import contextlib
from dataclasses import replace

import nbformat
import pandas as pd
import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import regsel_teach as rt
from regsel_teach.commands import main
from regsel_teach.course.notebooks import read_notebook
from regsel_teach.homework.assignment import AssignmentError, assignments_in
from regsel_teach.homework.work import work_in

from .students import run

CEMENT = """
from pathlib import Path
import regsel_teach as rt
from regsel_teach.homework import Assignment, Number, Variant, Written

def variant(draws):
    name = "cement"
    return Variant(draws.cases(rt.read_table(f"data/{name}.csv"), 11), "y ~ .")

def total(v):
    return v.data["y"].sum() * float(Path("scale.txt").read_text())

questions = [Number("q1", "Total", answer=total), Written("q2", "Why?", rubric=["why"])]
assignment = Assignment("cement", "Cement", variant, questions)
"""
START = """import regsel_teach as rt
from cement import assignment
hw = rt.homework.start(assignment, "")"""
SOLVED = "# BEGIN SOLUTION\nx = 0.7\n# END SOLUTION\n# STUDENT: x = ...\nhw.check('q1', x)"


@pytest.fixture
def masters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "masters" / "data").mkdir(parents=True)
    rt.load_dataset("hald").to_csv("masters/data/cement.csv", index=False)
    for name, text in {
        "cement.py": CEMENT,
        "scale.txt": "2",
        "marks.csv": "",
        "a b.png": "",
    }.items():
        (tmp_path / "masters" / name).write_text(text, encoding="utf-8")
    return tmp_path / "masters"


@pytest.fixture
def submission(masters):
    (assignment,) = assignments_in(masters / "cement.py")
    cells = ["hw = rt.homework.start(a, 's1')", "hw.check('q1', 2 * hw.data['y'].sum())"]
    with contextlib.chdir(masters):
        return run(cells, {"rt": rt, "a": assignment})


def graded(submission, masters):
    return work_in(submission, assignments_in(masters / "cement.py"))[0]


def test_it_is_graded_from_any_folder_until_its_data_change(submission, masters):
    assert (graded(submission, masters).points, graded(submission, masters).mismatch) == (1, False)
    data = rt.load_dataset("hald")
    data.astype(float).to_csv(masters / "data" / "cement.csv", index=False, sep=";")
    assert not graded(submission, masters).mismatch
    data.assign(y=data["y"] + 0.001).to_csv(masters / "data" / "cement.csv", index=False)
    assert graded(submission, masters).mismatch


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('name = "cement"', 'name = "gone"', r"line 8 .*gone\.csv"),
        ('v.data["y"]', 'v.data["z"]', "line 11 .* KeyError: 'z'"),
        ("import regsel_teach as rt", "import missing", "line 3 .* No module named 'missing'"),
        ("def total(v):", "def total(v)", "SyntaxError.* line 10"),
        ("return Variant(", "return (", "must return a Variant"),
    ],
)
def test_any_error_in_it_names_the_file_and_the_cause(submission, masters, old, new, words):
    (masters / "broken.py").write_text(CEMENT.replace(old, new), encoding="utf-8")
    with pytest.raises(AssignmentError, match=rf"broken\.py.*{words}"):
        work_in(submission, assignments_in(masters / "broken.py"))


def test_a_fingerprint_follows_the_values_and_not_how_they_are_stored():
    data = pd.DataFrame({"y": [0.1 + 0.2, 1, None], "n": [1, 2, 0], "g": ["a", None, "b"]})
    variant = rt.homework.Variant(data, "y ~ .", {"alpha": 2, "terms": ["n"]})
    stored = data.assign(y=[0.3, 1 - 1e-16, None], n=[1.0, 2.0, -0.0]).astype({"g": "category"})
    same = replace(variant, data=stored, given={"terms": ("n",), "alpha": 2.0})
    assert same.fingerprint == variant.fingerprint
    changes = [{"data": data[::-1]}, {"data": data.fillna({"g": "a"})}, {"formula": "y ~ n"}]
    for change in [*changes, {"given": {"alpha": 2.1, "terms": ["n"]}}]:
        assert replace(variant, **change).fingerprint != variant.fingerprint


def assign(masters, *cells, out="handout/cement.ipynb", options=()):
    nbformat.write(new_notebook(cells=list(cells)), masters / "cement.ipynb")
    return CliRunner().invoke(main, ["assign", "masters/cement.ipynb", "--out", out, *options])


def test_assign_writes_a_whole_handout_and_says_what_it_removed(masters):
    prose = ["Solutions are due on Friday. ![](a%20b.png)", "### Q1 solution\nIt is 0.7."]
    written = new_code_cell('hw.check("q2", "...")')
    cells = [new_code_cell(START), new_code_cell(SOLVED), *map(new_markdown_cell, prose), written]
    said = assign(masters, *cells).output
    handout = masters.parent / "handout"
    files = {p.relative_to(handout).as_posix() for p in handout.rglob("*") if p.is_file()}
    assert files == {"cement.ipynb", "cement.py", "data/cement.csv", "scale.txt", "a b.png"}
    assert "cell 2: 1 line between" in said
    assert "cell 4: from “### Q1 solution”" in said
    assert said.index("Kept") < said.index("Solutions are due")
    assert "--overwrite" in assign(masters, *cells).output
    assert "replace the master" in assign(masters, *cells, out="masters/cement.ipynb").output

    copy = read_notebook(handout / "cement.ipynb")
    assert "0.7" not in str(copy)
    copy.cells[0].source = START.replace('""', '"s1"')
    copy.cells[-1].source = 'hw.check("q2", "Never run")'
    assert graded(copy, masters).marks[1].answer == "Never run"


def test_assign_refuses_an_answer_that_was_left_outside_the_markers(masters):
    result = assign(masters, new_code_cell(START), new_code_cell("hw.check('q1', 0.7)"))
    assert "would hold an answer to q1" in result.output
    assert not (masters.parent / "handout").exists()


def test_assign_refuses_a_file_that_students_will_not_have(masters):
    (masters.parent / "outside.txt").write_text("", encoding="utf-8")
    result = assign(masters, new_code_cell("open('../outside.txt').close()"))
    assert "does not run on its own" in result.output
    assert "outside.txt" in result.output
