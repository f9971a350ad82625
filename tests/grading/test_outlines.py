"""What the marker is shown of each written question: its text, and the points to tick."""

import json
import re

import pytest

from regsel_teach.course.contents import LESSONS
from regsel_teach.course.notebooks import read_notebook
from regsel_teach.homework import Written, load_assignment
from regsel_teach.homework.assignments import NAMES
from regsel_teach.homework.grading.outlines import outlines_of


@pytest.mark.parametrize("name", NAMES)
def test_every_rubric_is_points_to_tick(name):
    cells = [c.source for c in read_notebook(LESSONS / "instructor" / f"{name}.ipynb").cells]
    for topic in outlines_of([], None)[name].written:
        (cell,) = (text for text in cells if f"Rubric for {topic.name}." in text)
        assert sum(points for points, _ in topic.rubric) == topic.points
        assert all(text in cell for _, text in topic.rubric)
        assert not re.search(r"Rubric|\*\*", topic.guidance)


def test_without_the_masters_a_question_has_the_text_that_students_see(tmp_path):
    full, short = outlines_of([], None), outlines_of([], tmp_path)
    for name in NAMES:
        assert all(topic.text and not topic.from_master for topic in short[name].written)
        assert [t.text for t in short[name].written] == [t.text for t in full[name].written]


@pytest.mark.parametrize(
    ("points", "rubric", "guidance"),
    [
        (3, [(2, "Cites r."), (1, "Concludes.")], "Be kind."),
        (4, [(2, "the evidence"), (2, "what it implies")], "- **2 points.** Cites r."),
    ],
)
def test_the_masters_bullets_are_ticked_if_they_add_up(tmp_path, points, rubric, guidance):
    bullets = "- **2 points.** Cites r.\n- **1 point.** Concludes."
    cells = [
        {"cell_type": "code", "source": 'hw = rt.homework.start("homework-1", "instructor")'},
        {"cell_type": "markdown", "source": f"Rubric for q11.\n\n{bullets}\n\nBe kind."},
    ]
    (tmp_path / "master.ipynb").write_text(json.dumps({"cells": cells}), encoding="utf-8")
    question = Written("q11", "Why?", points=points, rubric=["the evidence", "what it implies"])
    own = load_assignment("homework-1").with_questions(question)
    topic = outlines_of([own], tmp_path)["homework-1"].topics[-1]
    assert topic.rubric == rubric
    assert topic.guidance.startswith(guidance)


def test_a_master_with_no_rubric_still_gives_its_text(tmp_path):
    cells = [
        {"cell_type": "code", "source": 'hw = rt.homework.start("homework-1", "instructor")'},
        {"cell_type": "markdown", "source": "### q9. Reworded\nWhy?"},
    ]
    (tmp_path / "master.ipynb").write_text(json.dumps({"cells": cells}), encoding="utf-8")
    assert outlines_of([], tmp_path)["homework-1"].written[0].text == "Why?"
