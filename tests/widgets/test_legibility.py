"""In no state of any widget does a mark leave its axes, or one curve hide another."""

import pytest
from matplotlib.figure import Figure

import regsel_teach as rt

from .gallery import NAMES, build, inputs
from .legibility import faults, faults_by_state


@pytest.fixture(scope="module")
def steam():
    return inputs("steam ~ .", rt.load_dataset("steam"))


@pytest.mark.parametrize("name", NAMES)
def test_the_extreme_states_and_a_sample_of_the_others(name, steam):
    widget = build(name, steam)
    found = faults_by_state(widget, sample=4) if widget.canvas else {}
    widget.close()
    assert found == {}


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: ax.plot([0, 1], [0.5, 1.1]),
        lambda ax: ax.fill_between([0, 1], -0.1, 0.5),
        lambda ax: ax.vlines(0.5, 0, 1.1),
        lambda ax: ax.scatter(1.1, 0.5),
        lambda ax: ax.bar(0.5, 1.1),
    ],
)
def test_each_kind_of_mark_is_caught_outside(draw):
    ax = Figure().add_subplot(xlim=(0, 1), ylim=(0, 1))
    draw(ax)
    (fault,) = faults(ax.figure)
    assert "leaves the axes" in fault


@pytest.mark.parametrize(
    ("heights", "style", "hides"),
    [
        ([0, 1, 1], {}, True),
        ([0, 1, 1], {"linestyle": "--"}, False),
        ([0, 1, 1], {"linewidth": 1}, False),
        ([0, 1, 2], {}, False),
    ],
)
def test_only_a_solid_curve_that_runs_along_another_hides_it(heights, style, hides):
    ax = Figure().add_subplot()
    ax.plot([0, 1, 2], [1, 1, 1], linewidth=2)
    ax.plot([0, 1, 2], heights, **{"linewidth": 2, **style})
    assert bool(faults(ax.figure)) == hides
