"""The tolerance, on answers that lie awkwardly close to a known mistake."""

import numpy as np
import pytest

from regsel_teach.homework import Mistake, start
from regsel_teach.homework.questions import State
from regsel_teach.homework.tolerance import compare

SLIP = Mistake("slip", "A slip.")


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        (-102.3768, State.RIGHT),
        (-102.38, State.RIGHT),
        (-102.37, State.RIGHT),  # Truncated
        (-102.36, State.NOT_YET),
        (-102.4, State.NOT_YET),
        (102.38, State.NOT_YET),
    ],
)
def test_one_unit_in_the_last_place(answer, state):
    assert compare([answer], [-102.3768], {}, decimals=2).state is state


def test_a_right_rounding_is_right_even_if_a_mistake_rounds_to_it():
    assert compare([0.75], [0.75012], {SLIP: [0.75041]}, decimals=3).state is State.RIGHT
    assert compare([0.75041], [0.75012], {SLIP: [0.75041]}, decimals=3).mistake is SLIP
    assert compare([0.7504], [0.75012], {SLIP: [0.75041]}, decimals=3).mistake is SLIP


def test_the_patient_whose_prediction_is_140_0():
    hw = start("homework-2", "s3000040")
    hw.check("q4", 140.0)
    assert hw.verdict("q4").state is State.RIGHT


def test_a_mistake_that_gives_the_right_answer_is_ignored():
    assert compare([2.33], [7 / 3], {SLIP: [7 / 3 + 1e-13]}, decimals=2).state is State.RIGHT


def test_every_right_rounding_is_right_and_no_other_rounding_of_a_mistake_is():
    rng = np.random.default_rng(0)
    for _ in range(1000):
        right = float(rng.normal())
        wrong = right + float(rng.choice([-1, 1]) * 10 ** rng.uniform(-5.9, 0))
        for places in range(8):
            slip = round(wrong, places)
            fits = slip in [round(right, d) for d in range(2, 8)] or abs(slip - right) < 1e-6
            assert (compare([slip], [right], {SLIP: [wrong]}, 2).state is State.RIGHT) == fits
            if places >= 2:
                verdict = compare([round(right, places)], [right], {SLIP: [wrong]}, 2)
                assert verdict.state is State.RIGHT
