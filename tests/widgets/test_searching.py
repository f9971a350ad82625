"""The two widgets of the lesson on searching draw what the searches did."""

import numpy as np
import pytest

import regsel_teach as rt
from regsel_teach.design.design import build_design
from regsel_teach.scores.criteria import as_criterion
from regsel_teach.search.plain_tree import ORDERS, branching_order, trace_tree
from tests.samples import correlated

DIABETES = rt.load_dataset("diabetes")


@pytest.mark.parametrize("criterion", ["bic", "adj_r2", "aicc", "cp", rt.fpe_alpha(-1)], ids=str)
@pytest.mark.parametrize("formula", ["y ~ .", "y ~ x1*x2 + x3*x4"])
def test_the_plain_tree_covers_every_subset_and_ends_with_the_best(formula, criterion):
    for seed, first in enumerate(ORDERS):
        data = correlated(12, 6, seed, n_true=2)
        design = build_design(formula, data)
        visits = trace_tree(design, as_criterion(criterion), branching_order(design, first))
        assert sum(2 ** (6 - v.depth) for v in visits if v.outcome != "split") == 64
        last = [v for v in visits if v.outcome == "best so far"][-1]
        assert design.space.names(last.kept) == rt.all_subsets(formula, data).best(criterion).terms


def test_the_tree_shows_what_the_lesson_says_it_does():
    tree = rt.widgets.search_tree("y ~ .", DIABETES)
    assert "Proven best: sex + bmi + bp + s3 + s5" in repr(tree)
    assert "Dropped: bmi." in repr(tree)
    assert "Best so far: sex + bmi + bp + s1 + s2 + s5" in repr(tree.set(node=40))
    (edges,) = (artist for artist in tree.canvas.moving if hasattr(artist, "get_segments"))
    assert len(edges.get_segments()) == 40
    assert rt.widgets.search_tree("y ~ .", DIABETES, first="weakest").controls["node"].value > 700


def test_the_trees_buttons_stop_at_its_ends():
    tree = rt.widgets.search_tree("y ~ .", rt.load_dataset("hald"))
    start, back, forward, node = tree.box.children[0].children
    seen = []
    for control in (forward, start, back, forward):
        control.click()
        seen.append(node.value)
    assert seen == [len(node.options), 1, 1, 2]


def test_bars_are_the_improvements_that_the_candidates_offer():
    widget = rt.widgets.stepwise_path("y ~ .", DIABETES).set(direction="both", step=4)
    table = rt.stepwise("y ~ .", DIABETES, "bic").candidates(4)
    gains = table.bic[table.move == "stay"].item() - table.bic
    for move, bars in zip(("add", "drop"), widget.canvas.figure.axes[0].collections, strict=True):
        lengths = [path.vertices[1, 0] for path in bars.get_paths()]
        np.testing.assert_allclose(np.sort(lengths), np.sort(gains[table.move == move]))


def test_the_last_step_says_whether_the_best_model_was_found():
    assert "missed sex + bmi + bp + s3" in repr(
        rt.widgets.stepwise_path("y ~ .", DIABETES).set(step=7)
    )
    found = rt.widgets.stepwise_path("y ~ .", rt.load_dataset("hald")).set(direction="both", step=5)
    assert "has found the best" in repr(found)


@pytest.mark.parametrize("widget", ["stepwise_path", "search_tree"])
def test_too_many_terms_are_refused(widget):
    with pytest.raises(rt.RegselError, match="Use fewer terms"):
        getattr(rt.widgets, widget)("y ~ .", correlated(100, 60))


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_the_text_is_about_the_step_that_the_slider_shows(direction):
    widget = rt.widgets.stepwise_path("y ~ .", DIABETES)
    for _, step in widget.controls["step"].options:
        assert repr(widget.set(direction=direction, step=step)).startswith(f"Step {step}")
    widget.close()
