"""In real kernels: an answer counts until another is checked, and the summary agrees with grade."""

import random

import pytest

from regsel_teach.homework.questions import State

from .front_end import FrontEnd
from .students import blank_cells, master_cells

START = 'import math, regsel_teach as rt\nhw = rt.homework.start("homework-1", "s1")'
INPUTS = 'model = rt.all_subsets(hw.formula, hw.data).model(hw.given["model"])\nunit = 1'
BIC = "lambda n, rss, p: unit * n * math.log(rss / n) + (p + {}) * math.log(n)"
CLOCK = """
import types, regsel_teach.homework.ledger
regsel_teach.homework.ledger.time = types.SimpleNamespace(time=lambda: {})
"""
#: For each question: its points, a right answer and a wrong one.
ANSWERS = {
    "q1": (1, 'model.score("adj_r2")', 'model.score("r2")'),
    "q2": (1, 'model.score("aic")', 'model.score("bic")'),
    "q4": (3, BIC.format(1), BIC.format(0)),
}


def test_two_days_of_work_and_then_a_broken_cell(tmp_path):
    solved = master_cells("homework-3", "s1")
    with FrontEnd(tmp_path / "homework-3.ipynb", blank_cells("homework-3", "s1")) as lab:
        q2, q6 = lab.index('check("q2"'), lab.index('check("q6"')
        assert all(lab.run(index, solved[index]) for index in range(q6 + 1))
        assert (lab.graded().points, lab.graded().remarks) == (12, [])
        lab.save()

        lab.restart()
        assert [lab.run(index) for index in (0, 1, q2, q6)] == [True, True, False, False]
        assert "still count" in lab.text(q2)
        for index in range(q6 + 1, len(solved)):
            lab.run(index, solved[index])
        assert lab.summary() == lab.graded().points == 16

        lab.cells[q2]["source"] += "\n1 / 0"
        assert not lab.run_all()
        assert (lab.graded().points, lab.graded().remarks) == (16, [])
        assert lab.graded().marks[-1].verdict.state is State.RECORDED


def test_practice_numbers_are_labelled_until_they_are_the_students_own(tmp_path):
    with FrontEnd(tmp_path / "homework-1.ipynb", blank_cells("homework-1", "")) as lab:
        assert lab.run_all()
        assert all("practice data" in lab.text(i).lower() for i in range(len(lab.cells)))
        assert [path.name for path in tmp_path.iterdir()] == ["homework-1.ipynb"]

        shortlist, q2 = lab.index("shortlist = "), lab.index('check("q2"')
        aic = 'hw.check("q2", n * np.log(rss / n) + 2 * (p + 1))'
        lab.run(0, blank_cells("homework-1", "s1")[0])
        lab.run(shortlist)
        assert "It used models, computed from the practice data" in lab.text(shortlist)
        lab.run(q2, aic)
        assert "That is the answer for the practice data" in lab.text(q2)

        for index in (0, 1, shortlist, q2):
            lab.run(index)
            assert "practice" not in lab.text(index).lower()
        assert (lab.graded().points, lab.graded().remarks) == (1, [])

        lab.run(0, blank_cells("homework-1", "s2")[0])
        lab.run(shortlist)
        assert "the data of the id 's1'" in lab.text(shortlist)
        assert lab.summary() == lab.graded().points == 0

        lab.run(0, master_cells("homework-1", "instructor")[0])
        lab.run(q2)
        assert len(list(tmp_path.glob(".answers-*"))) == 1  # That of s1


class Student:
    """Acts at random, and keeps a separate account of the points that should count."""

    def __init__(self, lab, rng):
        self.lab, self.rng = lab, rng
        self.points = dict.fromkeys(ANSWERS, 0)
        self.worth = dict.fromkeys(ANSWERS)  # Of the answer in each cell. None if it has none.
        self.started = self.has_inputs = False

    def run(self, index):
        ok = self.lab.run(index)
        self.started |= index == 0
        self.has_inputs |= index == 1 and self.started
        question = dict(enumerate(ANSWERS, 2)).get(index)
        if question and self.has_inputs and self.worth[question] is not None:
            self.points[question] = self.worth[question]
        return ok

    def edit(self):
        index, (question, (points, right, wrong)) = self.rng.choice(
            [*enumerate(ANSWERS.items(), 2)]
        )
        choices = [(right, points), (right, points), (wrong, 0)]
        choices += [("...", None), ("1 / 0", None), ("(", None), ("lambda *_: unknown", None)]
        answer, self.worth[question] = self.rng.choice(choices)
        self.lab.cells[index]["source"] = f'hw.check("{question}", {answer})'
        self.run(index)

    def rerun(self):
        self.run(self.rng.randrange(len(self.lab.cells)))

    def run_all(self):
        self.lab.clear()
        all(self.run(index) for index in range(len(self.lab.cells)))

    def clear(self):
        self.lab.clear()
        self.lab.save()
        self.run(0)

    def save(self):
        self.lab.save()

    def rename(self):
        self.lab.path = self.lab.path.rename(self.lab.path.with_stem(f"{self.rng.random()}"))

    def set_the_clock(self):
        clock = self.rng.choice([1e9, 4e9])
        source = CLOCK.format(clock)
        self.lab.cells.append({})
        assert self.lab.run(-1, source)
        self.lab.cells.pop()

    def restart(self):
        self.lab.restart()
        self.started = self.has_inputs = False

    def move(self):
        self.lab.path = self.lab.path.parent / "another machine" / self.lab.path.name
        self.lab.save()
        self.restart()
        self.run_all()


@pytest.mark.parametrize("seed", [0, 1])
def test_random_use(seed, tmp_path):
    rng = random.Random(seed)
    actions = ["edit"] * 30 + ["rerun"] * 15 + ["run_all", "clear", "save", "set_the_clock"] * 4
    actions += ["rename", "restart", "move"]
    rng.shuffle(actions)
    cells = [START, INPUTS, *(f'hw.check("{name}", ...)' for name in ANSWERS), "hw.summary()"]
    with FrontEnd(tmp_path / "mine.ipynb", cells) as lab:
        student, seen = Student(lab, rng), set()
        student.run_all()
        for step, action in enumerate(actions):
            getattr(student, action)()
            marks = {mark.question.name: mark.points for mark in lab.graded().marks}
            assert {name: marks[name] for name in ANSWERS} == student.points, actions[: step + 1]
            seen.add(sum(student.points.values()))
            if student.started and rng.random() < 0.2:
                assert lab.summary() == sum(student.points.values())
        assert len(seen) > 2
