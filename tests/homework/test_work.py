"""What counts in a notebook's JSON, in each format of the record."""

import contextlib
import json
import random
from pathlib import Path

import pytest

from regsel_teach import RegselError
from regsel_teach.homework.assignments import NAMES, load_assignment
from regsel_teach.homework.questions import State
from regsel_teach.homework.record import MEDIA_TYPE
from regsel_teach.homework.work import work_in

from .students import blank_cells, run

RIGHT, WRONG = 'hw.check("q2", aic)', 'hw.check("q2", aic - 2)'
START = """import regsel_teach as rt
student_id = {!r}
hw = rt.homework.start("homework-1", student_id)
aic = rt.all_subsets(hw.formula, hw.data).model(hw.given["model"]).score("aic")"""


def fixture(version, name):
    return json.loads((Path(__file__).parent / f"format_{version}" / f"{name}.json").read_bytes())


def done(*cells, student="s1"):
    return run([START.format(student), *cells])


def typed(notebook, *sources):
    cells = [{"cell_type": "code", "source": s.splitlines(keepends=True)} for s in sources]
    return {"cells": notebook["cells"] + cells}


def outputs_of(notebook):
    return [output for cell in notebook["cells"] for output in cell.get("outputs", [])]


def in_format_1(notebook):
    for output in outputs_of(notebook):
        output["data"][MEDIA_TYPE]["format"] = 1
    return notebook


def only(notebook):
    (work,) = work_in(notebook)
    return work


@pytest.mark.parametrize(("version", "marks"), [(1, [11, 14, 16, 17]), (2, [11, 14, 16, 17, 17])])
def test_saved_submissions_keep_their_marks(version, marks):
    """Never regenerate these files: they stand for notebooks that students have handed in."""
    works = [only(fixture(version, name)) for name in NAMES[: len(marks)]]
    assert [(w.points, w.remarks, w.mismatch) for w in works] == [
        (points, [], False) for points in marks
    ]
    assert works[0].marks[2].verdict.mistake.name == "misprinted AICc"
    assert {mistake.name for mistake in works[0].marks[1].mistakes} == {"log₁₀ for ln"}


def test_the_html_alone_is_enough():
    notebook = done(RIGHT, 'hw.check("q9", str("</span> $é$"))', WRONG, RIGHT)
    for output in outputs_of(notebook):
        output.update(data={"text/html": [output["data"]["text/html"]]}, metadata={})
    notebook["cells"].reverse()
    assert (only(notebook).points, only(notebook).marks[8].answer) == (1, "</span> $é$")


def test_a_later_check_has_a_spare_copy_of_the_earlier_ones():
    notebook = done(RIGHT, 'hw.check("q1", 0.5)')
    del notebook["cells"][:2]
    assert only(notebook).points == 1


def test_an_answer_of_the_wrong_kind_does_not_displace_a_number():
    assert only(done(RIGHT, 'hw.check("q2", "oops")')).points == 1
    assert only(done('hw.check("q2", "oops")')).marks[1].verdict.state is State.NOT_YET
    assert only(done(RIGHT, WRONG)).points == 0


@pytest.mark.parametrize(
    ("sources", "answer"),
    [
        (['answer = r"""\n$\\sigma$ rose\n"""\nhw.check("q9", answer)'], "$\\sigma$ rose"),
        (["hw.check('q9', answer='One' ' line')"], "One line"),
        (['answer = """Split"""', 'hw.check("q9", answer)'], "Split"),
        (['answer = f"""It is {aic:.1f}"""\nhw.check("q9", answer)'], "It is {aic:.1f}"),
        (['answer = """It is "noise""""\nhw.check("q9", answer)'], 'It is "noise'),
        (['answer = """Use \\xi"""\nhw.check("q9", answer)'], "Use \\xi"),
        (['answer = """Left open\nhw.check("q9", answer)'], "Left open"),
        (['answer = r"""\n...\n"""\nhw.check("q9", answer)'], None),
        (['answer = "For q10"\nhw.check("q10", answer)', 'hw.check("q9", answer)'], None),
        (['hw.check("q9", __import__("sys").exit())'], None),
        (['hw.check("q9", ' + "(" * 5000], None),
    ],
)
def test_a_written_answer_counts_without_being_run(sources, answer):
    assert only(typed(done(), *sources)).marks[8].answer == answer


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ('hw.check("q9", "Edited")', "Edited"),
        ('hw.check("q9", "...")', "Checked"),
        ('hw.check("q9", f"""{word}""")', "Checked"),
        ('a = """Check"""\na += "ed"\nhw.check("q9", a)', "Checked"),
    ],
)
def test_plain_text_in_the_cell_takes_the_place_of_an_older_check(source, answer):
    notebook = done('hw.check("q9", "Checked")')
    notebook["cells"][1]["source"] = source
    assert only(notebook).marks[8].answer == answer


def test_with_no_outputs_the_id_and_the_written_answers_are_still_found():
    cleared = typed({"cells": []}, *blank_cells("homework-1", "S1"))
    with pytest.raises(RegselError, match="outputs were cleared"):
        work_in(cleared)
    work = only(typed(cleared, 'hw.check("q10", "Text")'))
    assert (work.student, work.marks[9].answer) == ("s1", "Text")
    assert "outputs were cleared" in work.remarks[0]


@pytest.mark.parametrize("convert", [dict, in_format_1])
def test_untouched_cells_from_before_the_id_are_no_cause_for_a_remark(convert):
    notebook = done(RIGHT)
    notebook["cells"] += run(blank_cells("homework-1", ""))["cells"][1:]
    # Format 1 recorded what a function with its bug returned.
    variant = load_assignment("homework-1").variant_for("")
    bic = load_assignment("homework-1").question("q4")
    outputs_of(notebook)[-1]["data"][MEDIA_TYPE]["answers"]["q4"] = [
        bic.capture(bic.starter, variant)
    ]
    work = only(convert(notebook))
    assert (work.student, work.points, work.remarks) == ("s1", 1, [])
    assert work.marks[3].verdict.state is State.NOT_ATTEMPTED


def test_an_answer_from_before_the_id_is_named_until_it_is_checked_again():
    early = done(RIGHT, student="")["cells"][1:]
    work = only({"cells": done()["cells"] + early})
    assert (work.points, work.remarks) == (
        0,
        ["Checked before the id was typed, and not again: q2."],
    )
    assert only({"cells": done(RIGHT)["cells"] + early}).remarks == []


def test_work_with_no_id_is_judged_on_the_practice_data():
    work = only(done(RIGHT, student=""))
    assert (work.student, work.points, work.mismatch) == ("", 1, False)


def test_pasted_cells_neither_score_nor_change_the_student():
    work = only({"cells": done()["cells"] + done(RIGHT, student="s2")["cells"][1:]})
    assert (work.student, work.points) == ("s1", 0)
    assert work.remarks == ["Some cells were run under another id: 's2'."]


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_damage_to_any_field_is_never_a_crash_or_a_gain():
    junk = [None, True, -1, 10**400, float("nan"), "", "\ud800", [], {}, [None], [[]], {"a": 1}]
    notebook, rng = done(WRONG, 'hw.check("q9", "Text")'), random.Random(0)
    points = set()
    for holder, key in list(places(notebook)):
        kept = holder[key]
        for holder[key] in rng.sample(junk, 4):
            with contextlib.suppress(RegselError):
                points |= {work.points for work in work_in(notebook)}
        holder[key] = kept
    assert points == {0}
