"""Grading 300 submissions with the command, beside executing three of them."""

import copy
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat

from regsel_teach.course.contents import LESSONS
from regsel_teach.course.notebooks import read_notebook
from regsel_teach.course.refresh import execute
from regsel_teach.homework import Written, load_assignment
from regsel_teach.homework.assignments import NAMES
from regsel_teach.homework.record import MEDIA_TYPE
from tests.homework.students import following, save

from .timing import compare

N_STUDENTS = 300


def seconds_with_children(work):
    """CPU time, counting kernels and commands. Windows does not report their share."""
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def submission(master, assignment, student, rng):
    """The master, as saved by a student who rounds, often errs at first and sometimes at last."""
    notebook, variant = copy.deepcopy(master), assignment.variant_for(student)

    def recorded(question, rule):
        answer = following(question, rule, variant)
        if isinstance(answer, float):
            answer = round(answer, question.decimals)
        return question.capture(answer, variant)

    tries = {}
    for question in assignment.questions:
        if not isinstance(question, Written):
            rules = rng.sample(list(question.mistakes.values()), rng.randint(0, 2))
            rules += [question.answer] * (not rules or rng.random() < 0.8)
            tries[question.name] = [recorded(question, rule) for rule in rules]
    for output in (o for cell in notebook.cells for o in cell.get("outputs", [])):
        if old := output.get("data", {}).get(MEDIA_TYPE):
            answers = {name: tries.get(name, given) for name, given in old.answers.items()}
            old.update(student=student, fingerprint=variant.fingerprint, answers=answers)
    return notebook


def measure(name, folder):
    master, rng = read_notebook(LESSONS / "instructor" / f"{name}.ipynb"), random.Random(0)
    paths = [
        save(submission(master, load_assignment(name), f"s{i}", rng), folder / "in" / f"{i}.ipynb")
        for i in range(N_STUDENTS)
    ]
    command = [sys.executable, "-m", "regsel_teach", "grade", "in"]
    ours = seconds_with_children(
        lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)
    )
    assert len((folder / "grades.csv").read_bytes().splitlines()) == N_STUDENTS + 1
    theirs = seconds_with_children(
        lambda: [execute(nbformat.read(p, 4), folder) for p in paths[:3]]
    )
    compare(f"grade {N_STUDENTS} of {name}", ours, "executing 3", theirs, target=1)


def run():
    for name in NAMES:
        with tempfile.TemporaryDirectory() as folder:
            measure(name, Path(folder))
