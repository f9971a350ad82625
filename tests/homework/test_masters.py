"""The masters earn everything, and the students' copies are current and give nothing away."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from regsel_teach import RegselError
from regsel_teach.course.contents import LESSONS
from regsel_teach.course.notebooks import read_notebook
from regsel_teach.homework import load_assignment
from regsel_teach.homework.assignments import NAMES
from regsel_teach.homework.masters import strip_solutions
from regsel_teach.homework.questions import State
from regsel_teach.homework.work import work_in
from tests.markdown import linked_files

from .students import blank_cells, master_cells, run

every_assignment = pytest.mark.parametrize("name", NAMES)
STUDENTS = ["s1234567", "Zoë Ångström", 20270042]


def master_of(name):
    return LESSONS / "instructor" / f"{name}.ipynb"


def copy_of(name):
    return LESSONS / "homework" / f"{name}.ipynb"


def write(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


@every_assignment
def test_the_master_earns_every_automatic_point_for_several_ids(name):
    notebooks = [run(master_cells(name, student)) for student in STUDENTS]
    for notebook in [*notebooks, read_notebook(master_of(name))]:
        (work,) = work_in(notebook)
        assert {mark.verdict.state for mark in work.marks} == {State.RIGHT, State.RECORDED}
        assert (work.points, work.remarks, work.mismatch) == (work.out_of, [], False)


@every_assignment
def test_a_blank_copy_runs_and_earns_nothing(name):
    (work,) = work_in(run(blank_cells(name, STUDENTS[1])))
    assert {mark.verdict.state for mark in work.marks} == {State.NOT_ATTEMPTED}
    assert work.remarks == []


@every_assignment
def test_the_copy_is_not_stale(name):
    expected = [cell.source for cell in strip_solutions(master_of(name)).notebook.cells]
    saved = read_notebook(copy_of(name)).cells
    assert [cell.source for cell in saved] == expected, "Run regsel-teach refresh."
    assert not any(cell.get("outputs") for cell in saved), "They would show practice data."


@every_assignment
def test_the_copy_leaks_nothing(name):
    master = read_notebook(master_of(name))
    code = "\n".join(cell.source for cell in master.cells)
    private = re.findall(r"# BEGIN SOLUTION\n(.*?)# END SOLUTION", code, re.DOTALL)
    private += [cell.source for cell in master.cells if "Rubric for" in cell.source]
    lines = {line.strip() for block in private for line in block.splitlines()}
    secrets = [line for line in lines if len(line) > 10]
    assert len(secrets) > 25

    copy = read_notebook(copy_of(name))
    shown = [cell.source for cell in copy.cells]
    assert [line for line in secrets if line in "\n".join(shown)] == []
    assert not re.search("SOLUTION|STUDENT:|Rubric|✓", "\n".join(shown))
    assert "the lecture" not in "\n".join(shown)


@every_assignment
def test_the_notebook_and_the_definition_agree(name):
    questions = load_assignment(name).questions
    prose = "\n".join(c.source for c in read_notebook(copy_of(name)).cells)
    headings = re.findall(r"^### (\w+)\. (.*) \((\d+) points?\)", prose, re.MULTILINE)
    assert headings == [(q.name, q.title, str(q.points)) for q in questions]
    for question, text in zip(questions, prose.split("\n### ")[1:], strict=True):
        if asked := re.search(r"(\d) decimal", text):
            assert int(asked[1]) == question.decimals
    links = [copy_of(name).parent / link for link in linked_files(prose)]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_nothing_private_survives_in_outputs_or_metadata(tmp_path):
    cell = new_code_cell("def f():\n    ### BEGIN SOLUTION\n    return 42\n    ### END SOLUTION")
    cell.source += "\n    # STUDENT: return ..."
    cell.outputs = [nbformat.v4.new_output("stream", text="42")]
    cell.metadata.note = "42"
    hidden = [new_markdown_cell(text) for text in ("## Solutions\n42", "**Rubric for q1.** 42")]
    copy = strip_solutions(write(tmp_path / "master.ipynb", cell, *hidden)).notebook
    assert [(c.source, c.outputs, c.metadata) for c in copy.cells] == [
        ("def f():\n    return ...", [], {})
    ]


@pytest.mark.parametrize(
    "source",
    [
        "# BEGIN SOLUTION\nx = 1",
        "x = 1\n# END SOLUTION",
        "# BEGIN SOLUTION\n# BEGIN SOLUTION\n# END SOLUTION",
        "x = 1  # BEGIN SOLUTION\ny = 2  # END SOLUTION",
    ],
)
def test_broken_markers_are_refused(source, tmp_path):
    with pytest.raises(RegselError, match="cell 1"):
        strip_solutions(write(tmp_path / "master.ipynb", new_code_cell(source)))


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        (["Solutions are due on Friday."], ["Solutions are due on Friday."]),
        (["### q3. The ridge solution (2 points)"], ["### q3. The ridge solution (2 points)"]),
        (["Give two decimals in\nthe solution."], ["Give two decimals in\nthe solution."]),
        (["### Q1 solution\n42"], []),
        (["### Q1 solution", "42", "Next"], ["Next"]),
        (["### Q1 solution", "### Q2"], ["### Q2"]),
        (["Solution by hand: 42", "**Model answer.** 42", "Solutions: 42"], []),
        (["What is 6 × 7?\n\n**Solution to 1b.** 42"], ["What is 6 × 7?"]),
    ],
)
def test_a_label_makes_text_private_and_a_sentence_does_not(cells, kept, tmp_path):
    copy = strip_solutions(write(tmp_path / "master.ipynb", *map(new_markdown_cell, cells)))
    assert [cell.source for cell in copy.notebook.cells] == kept
    assert len(copy.removed) == len(set(cells) - set(kept))
