"""What nbval cannot see in a lesson: its shape, its prose, its pictures, slides and solutions."""

import copy
import re

import nbformat
import pytest

from regsel_teach.course.contents import FIRST_LESSON, LESSONS, lessons_in
from regsel_teach.course.notebooks import PICTURES, clean, read_notebook
from regsel_teach.course.refresh import execute
from tests.markdown import linked_files, python_blocks, without_blocks

from .prose_numbers import printed_text, prose_of, unsupported_numbers
from .slides import deck_faults, has_picture, words_in

HANDED_OUT = {*LESSONS.glob("*.ipynb"), *lessons_in(LESSONS / "homework")}
#: The glossary is for looking things up, and is no step of the course.
EVERY = [path for path in lessons_in(LESSONS) if path.name != "glossary.ipynb"]
#: The opening map and the template for a student's own data have no exercises.
TAUGHT = [path for path in EVERY if path.name[0].isdigit() and path.name != FIRST_LESSON]
SOLUTION = re.compile(r"<details>\s*<summary>Solution</summary>\n\n(.*)\n\n</details>", re.DOTALL)
MOST_LINES_IN_A_CELL = 16
LEAST_PICTURES = 4

every_notebook = pytest.mark.parametrize("path", EVERY, ids=lambda path: path.stem)
every_lesson = pytest.mark.parametrize("path", TAUGHT, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]


def solutions(notebook):
    found = (SOLUTION.fullmatch(cell.source.strip()) for cell in notebook.cells)
    return ["\n".join(python_blocks(match[1])) for match in found if match]


def complaints(notebook):
    outputs = [output for cell in code_cells(notebook) for output in cell.outputs]
    return [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]


def test_the_course_is_numbered_without_gaps():
    assert EVERY[0].name == FIRST_LESSON
    assert [int(path.name[:2]) for path in TAUGHT] == list(range(1, len(TAUGHT) + 1))


@every_notebook
def test_saved_executed_and_clean(path):
    notebook = read_notebook(path)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1)), "Run regsel-teach refresh."
    assert clean(copy.deepcopy(notebook)) == notebook, "Run regsel-teach refresh."
    assert complaints(notebook) == []


@every_notebook
def test_nothing_is_hidden_from_nbval(path):
    for cell in code_cells(read_notebook(path)):
        marks = f"{cell.source} {cell.metadata.get('tags')}".lower()
        assert not re.search("nbval|raises-exception|validate_ignore", marks)
        for text in map(printed_text, cell.outputs):
            assert not re.search(r"\.\d{10}", text), f"Round the output of:\n{cell.source}"
            assert not re.search(r"<Axes|\b0x[0-9a-f]{6}", text), f"Stray output:\n{cell.source}"
            assert not re.search(r"\[\d+ rows x \d+ columns\]", text), f"Cut short:\n{cell.source}"


@every_notebook
def test_every_picture_has_alt_text(path):
    for cell in code_cells(read_notebook(path)):
        for output in cell.outputs:
            for kind in set(PICTURES) & set(output.get("data", ())):
                alt = output.metadata.get(kind, {}).get("alt", "")
                assert len(alt.split()) >= 5, f"Describe the picture from:\n{cell.source}"


@every_notebook
def test_numbers_in_prose_are_computed(path):
    """A solution's numbers are checked when it is run, below."""
    notebook = read_notebook(path)
    for cell in notebook.cells:
        if SOLUTION.fullmatch(cell.source.strip()):
            cell.source = "\n".join(f"```python\n{b}\n```" for b in python_blocks(cell.source))
    assert unsupported_numbers(notebook) == []


@every_notebook
def test_code_cells_are_short(path):
    sources = [cell.source for cell in code_cells(read_notebook(path))]
    assert [s for s in sources if len(s.splitlines()) > MOST_LINES_IN_A_CELL] == []


def test_links_lead_to_notebooks_that_students_have():
    links = [(p.name, link) for p in EVERY for link in linked_files(prose_of(read_notebook(p)))]
    assert links
    assert [(name, link) for name, link in links if LESSONS / link not in HANDED_OUT] == []


def test_each_lesson_ends_with_a_link_to_the_next():
    for path, following in zip(TAUGHT, EVERY[2:], strict=True):
        assert following.name in linked_files(read_notebook(path).cells[-1].source), path.name


@every_lesson
def test_shape(path):
    prose = prose_of(read_notebook(path))
    assert prose.startswith(f"# {int(path.name[:2])}. ")
    landmarks = ["**You will learn", "**You need", "**Time", "**Predict", "**Things to try"]
    assert [mark for mark in landmarks if mark not in prose] == []
    sections = re.findall(r"^## (.*)", without_blocks(prose), re.MULTILINE)
    assert sections.index("Exercises") < sections.index("What to remember")
    assert "widgets." in "".join(cell.source for cell in code_cells(read_notebook(path)))


@every_lesson
def test_length(path):
    assert 1200 <= words_in(prose_of(read_notebook(path))) <= 2000


@every_lesson
def test_pictures_are_many_and_one_comes_before_any_formula(path):
    cells = read_notebook(path).cells
    pictures = [index for index, cell in enumerate(cells) if has_picture(cell)]
    assert len(pictures) >= LEAST_PICTURES
    earlier = "\n".join(cell.source for cell in cells[: pictures[0]])
    assert not re.search(r"\$\$|rt\.derive", earlier)
    assert [formula for formula in re.findall(r"\$.*?\$", earlier) if "=" in formula] == []


@every_lesson
def test_it_is_also_a_lecture(path):
    assert deck_faults(read_notebook(path).cells) == []


@every_lesson
def test_it_shows_the_source_of_what_it_teaches(path):
    assert any("rt.source(" in cell.source for cell in code_cells(read_notebook(path)))


@every_notebook
def test_li_is_cited_by_name(path):
    """Students take "the lecture" to mean their own."""
    assert not re.search(r"\bthe lecture\b", prose_of(read_notebook(path)), re.IGNORECASE)


@every_lesson
def test_three_exercises_each_with_room_to_work_and_a_folded_solution(path):
    cells = read_notebook(path).cells
    found = [re.search(r"^### Exercise (\d+): \S", cell.source, re.MULTILINE) for cell in cells]
    assert [match[1] for match in found if match] == ["1", "2", "3"]
    for index in (index for index, match in enumerate(found) if match):
        work, solution = cells[index + 1 : index + 3]
        assert work.cell_type == "code"
        assert "# Your work here" in work.source
        assert SOLUTION.fullmatch(solution.source.strip())


@every_lesson
def test_solutions_run_and_show_the_answers_that_their_prose_gives(path, tmp_path):
    notebook = read_notebook(path)
    blocks = solutions(notebook)
    notebook.cells += map(nbformat.v4.new_code_cell, blocks)
    executed = execute(notebook, tmp_path)
    assert complaints(executed) == []
    assert [cell.source for cell in executed.cells[-len(blocks) :] if not cell.outputs] == []
    assert unsupported_numbers(executed) == []
