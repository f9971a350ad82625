"""The five assignments: every diagnosis, the tolerance on many variants, and variants that stay."""

import hashlib
import json
import re
from functools import cache

import numpy as np
import pytest

import regsel_teach as rt
from regsel_teach.course.contents import LESSONS
from regsel_teach.course.notebooks import read_notebook
from regsel_teach.homework import Choice, Function, Homework, Number, Written, load_assignment
from regsel_teach.homework.assignments import NAMES
from regsel_teach.homework.questions import State

from .slips_1_2 import homework_1, homework_2
from .slips_3_4 import homework_3, homework_4
from .slips_5 import homework_5
from .students import following

SLIPS = dict(zip(NAMES, [homework_1, homework_2, homework_3, homework_4, homework_5], strict=True))
DIAGNOSES = [
    (name, question.name, mistake.name)
    for name in NAMES
    for question in load_assignment(name).questions
    for mistake in getattr(question, "mistakes", ())
]
#: On these students' variants, no two of a question's predictable answers coincide.
ALL_DISTINCT = {
    "homework-1": "s9",
    "homework-2": "s0",
    "homework-3": "s0",
    "homework-4": "s5",
    "homework-5": "s0",
}
every_assignment = pytest.mark.parametrize("name", NAMES)


@cache
def slips(name):
    homework = Homework(load_assignment(name), ALL_DISTINCT[name])
    return homework, SLIPS[name](homework)


@cache
def variants(name):
    return [load_assignment(name).variant_for(f"s{i}") for i in range(40)]


def judge(question, answer, variant):
    return question.judge(question.capture(answer, variant), variant)


def rounded(answer, decimals):
    if callable(answer):
        return lambda *values: np.round(answer(*values), decimals)
    return round(float(answer), decimals)


@pytest.mark.parametrize(("name", "question", "mistake"), DIAGNOSES)
def test_diagnosis(name, question, mistake):
    homework, answers = slips(name)
    homework.check(question, answers[question][mistake])
    verdict = homework.verdict(question)
    assert verdict.state is State.NOT_YET
    assert verdict.mistake.name == mistake


@every_assignment
def test_shape(name):
    questions = load_assignment(name).questions
    assert 8 <= len(questions) <= 12
    assert {type(question) for question in questions} == {Number, Function, Choice, Written}
    assert any(getattr(question, "starter", None) for question in questions)
    assert all(question.hints for question in questions)
    by_hand = sum(q.points for q in questions if isinstance(q, Number | Choice))
    assert by_hand < sum(q.points for q in questions) / 3


@every_assignment
def test_rounding_is_accepted_and_no_known_mistake_is(name):
    for question in load_assignment(name).questions:
        if not isinstance(question, Number | Function):
            continue
        # A function has several trials to tell answers apart, so fewer variants will do.
        for variant in variants(name)[: 40 if isinstance(question, Number) else 8]:
            right = following(question, question.answer, variant)
            assert judge(question, right, variant).state is State.RIGHT
            as_asked = rounded(right, question.decimals)
            assert judge(question, as_asked, variant).state is State.RIGHT
            for rule in question.mistakes.values():
                wrong = following(question, rule, variant)
                for answer in (wrong, rounded(wrong, question.decimals)):
                    if answer != as_asked:
                        assert judge(question, answer, variant).state is State.NOT_YET


@every_assignment
def test_a_neighbours_answers_do_not_fit(name):
    fits = []
    for question in load_assignment(name).questions:
        if isinstance(question, Number | Function):
            for mine, theirs in zip(variants(name)[:20], variants(name)[20:], strict=True):
                record = question.capture(following(question, question.answer, theirs), theirs)
                fits.append(question.judge(record, mine).state is State.RIGHT)
    assert np.mean(fits) < 0.02


@every_assignment
def test_feedback_and_hints_do_not_hold_the_answer(name):
    for question in load_assignment(name).questions:
        if isinstance(question, Number | Function):
            variant = variants(name)[0]
            wild = (lambda *values: 98765.0) if isinstance(question, Function) else 98765.0
            texts = [m.feedback for m in question.mistakes] + list(question.hints)
            # What follows "with" is the trial's input.
            texts.append(re.sub("with .* it returned", "", judge(question, wild, variant).feedback))
            assert not re.search(r"\d\.\d", " ".join(texts))


def test_four_steps_forward_are_those_of_the_stepwise_search():
    answer = load_assignment("homework-4").question("q2").answer
    for v in variants("homework-4"):
        search = rt.stepwise(v.formula, v.data, "r2", direction="forward", max_size=4)
        assert answer(v) == list(search.steps.term[1:])


PINNED = {
    "homework-1": "f91e52ea17d0b4a9",
    "homework-2": "87098379cb5d1ca8",
    "homework-3": "6b43897b70697636",
    "homework-4": "7624537eadaf3398",
    "homework-5": "3319867950434d4d",
}


@every_assignment
def test_variants_and_trials_never_change(name):
    """If this fails, homework that students have saved would be marked wrong. Undo the change."""
    assignment, drawn = load_assignment(name), []
    for student in ("", "s1234567", "Zoë Ångström", 20270042):
        variant = assignment.variant_for(student)
        functions = [q for q in assignment.questions if isinstance(q, Function)]
        # To six decimals, since CSV readers may differ in the last bit.
        cells = [f"{value:.6f}" for value in variant.data.to_numpy(float).ravel()]
        drawn += [cells, variant.formula, variant.given, [q.trials(variant) for q in functions]]
    assert hashlib.sha256(json.dumps(drawn).encode()).hexdigest()[:16] == PINNED[name]


@every_assignment
def test_the_markers_figures_are_those_that_the_student_saw(name):
    assignment = load_assignment(name)
    master = read_notebook(LESSONS / "instructor" / f"{name}.ipynb")
    outputs = [output for cell in master.cells for output in cell.get("outputs", [])]
    shown = " ".join(o.get("text") or o.data["text/plain"] for o in outputs)
    numbers = [float(number) for number in re.findall(r"-?\d+\.\d*", shown)]
    variant = assignment.variant_for("instructor")
    for question in assignment.questions:
        if isinstance(question, Written):
            figures = assignment.figures(question.name, variant)
            assert figures
            for label in set(figures) - {"log n", "its Akaike weight"}:
                for number in re.findall(r"-?\d+\.\d+", figures[label]):
                    assert float(number) in numbers, label
