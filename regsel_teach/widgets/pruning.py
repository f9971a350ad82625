"""Watch branch and bound prune its tree, one node at a time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from ..arrays import Floats, Ints
from ..design.design import Design, build_design
from ..display import Report, format_number, format_terms
from ..errors import RegselError
from ..plots.marks import dots, ring
from ..plots.style import BLUE, GREEN, GREY, ORANGE, PALE, short_label, styled
from ..plots.term_rows import MOST_ROWS, ROW_INCHES
from ..scores.criteria import Criterion, as_criterion
from ..search.plain_tree import Visit, branching_order, trace_tree
from .canvas import new_figure
from .controls import jump_button, row, slider, step_button
from .live import Live

ALT = (
    "A binary tree with one level for each term. Visited nodes are blue, and an orange wedge hangs "
    "under each node that was pruned. A green square marks the best model so far."
)


@styled()
def search_tree(
    formula: str, data: pd.DataFrame, criterion: str | Criterion = "bic", first: str = "strongest"
) -> Live:
    """Step through a plain branch-and-bound search, and see why each branch is cut.

    Parameters
    ----------
    formula, data
        The response and up to 25 candidate terms, as in `rt.best_model`.
    criterion
        What makes a model the best.
    first
        Which terms are decided first: ``"strongest"``, ``"weakest"`` or ``"formula"``.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> tree = rt.widgets.search_tree("y ~ .", rt.load_dataset("hald"))
    >>> print(tree.set(node=1).readout.parts[-1])
    After 1 of the tree's 31 nodes, 0 of its 16 subsets are settled.
    """
    rule, design = as_criterion(criterion), build_design(formula, data)
    if design.wide or len(design.terms) > MOST_ROWS:
        raise RegselError(
            f"The tree can be drawn for up to {MOST_ROWS} terms, with more cases than columns. "
            "Use fewer terms, or find the model without a picture, with rt.best_model."
        )
    order = branching_order(design, first)
    visits = trace_tree(design, rule, order)
    places = _places(visits)
    figure, ax = new_figure(height=max(3.2, 1 + ROW_INCHES * len(order)))
    _frame(ax, visits, places, [design.terms[term] for term in order])
    # A node that is not split settles every subset below it.
    settled = np.cumsum(
        [0 if v.outcome == "split" else 2 ** (len(order) - v.depth) for v in visits]
    )

    def draw(node: int) -> Report:
        _draw_visited(ax, visits[:node], places, len(order))
        tally = (
            f"After {node:,} of the tree's {2 * settled[-1] - 1:,} nodes, "
            f"{settled[node - 1]:,} of its {settled[-1]:,} subsets are settled."
        )
        if incumbents := [v.kept for v in visits[:node] if v.outcome == "best so far"]:
            rank = "Proven best" if node == len(visits) else "Best so far"
            tally += f" {rank}: {format_terms(design.space.names(incumbents[-1]))}."
        return Report(parts=[_explain(visits[node - 1], design, rule, order), tally])

    control = slider("Node", range(1, len(visits) + 1), len(visits))
    buttons = [
        jump_button("Start", control, 1),
        step_button("Back", control, -1),
        step_button("Next", control, 1),
    ]
    return Live(draw, {"node": control}, figure, alt=ALT, rows=[row(*buttons, control)])


def _explain(visit: Visit, design: Design, rule: Criterion, order: Ints) -> str:
    """Which node this is, and why the search did what it did there."""
    decided = order[: visit.depth]
    kept, dropped = (
        ", ".join(design.terms[term] for term in terms) or "nothing"
        for terms in (decided[visit.kept[decided]], decided[~visit.kept[decided]])
    )
    bound, rival = format_number(visit.bound), "there is no model to beat yet"
    if not np.isnan(visit.to_beat):
        rival = f"the score to beat is {format_number(visit.to_beat)}"
    if np.isnan(visit.bound):
        reason = f"No model here is allowed and has a defined {rule.label}"
    elif visit.depth == len(order):
        reason = f"Its {rule.label} is {bound}, and {rival}"
    else:
        reason = f"No {rule.label} below here can be better than {bound}, and {rival}"
    if visit.outcome == "split":
        action = f"split on {design.terms[order[visit.depth]]}"
    else:
        action = "prune" if visit.outcome == "pruned" else "a new best"
    return f"Kept: {kept}. Dropped: {dropped}. {reason}: {action}."


def _places(visits: Sequence[Visit]) -> Floats:
    """Where each node goes. Every node that is not split has a column to itself."""
    is_end = np.array([visit.outcome != "split" for visit in visits])
    x = np.where(is_end, np.cumsum(is_end), 0.0)
    for node in range(len(visits) - 1, 0, -1):  # A parent sits midway between its two.
        x[visits[node].parent] += x[node] / 2
    return np.column_stack([x, [visit.depth for visit in visits]])


def _edges(visits: Sequence[Visit], places: Floats) -> list[Floats]:
    """A segment from each node to its parent."""
    parents = [visit.parent for visit in visits]
    return list(np.stack([places[parents], places[: len(visits)]], axis=1))


def _frame(ax: Axes, visits: Sequence[Visit], places: Floats, terms: list[str]) -> None:
    """The axes and the legend, and a faint outline of all that the search will visit."""
    ax.add_collection(LineCollection(_edges(visits, places), color=PALE, linewidth=0.8))
    ax.set(xlim=(0, places[:, 0].max() + 1), ylim=(len(terms) + 0.6, -0.6), xticks=[])
    ax.set_yticks(np.arange(len(terms)) + 0.5, map(short_label, terms))
    ax.set(xlabel="Keep the term: go left. Drop it: go right.", ylabel="Term being decided")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    dots(ax, [], [], BLUE, size=5, label="Split")
    dots(ax, [], [], ORANGE, marker="^", label="Pruned, with all below")
    dots(ax, [], [], GREEN, marker="s", label="Best so far")
    dots(ax, [], [], GREY, size=5, marker="s", label="Earlier best")
    ring(ax, [], [], size=11, label="This node")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5, borderaxespad=0, columnspacing=1)


def _draw_visited(ax: Axes, visited: Sequence[Visit], places: Floats, n_terms: int) -> None:
    """The nodes so far, with a wedge for the models under each pruned one."""
    points, outcomes = places[: len(visited)], np.array([visit.outcome for visit in visited])
    split, pruned, incumbents = (points[outcomes == o] for o in ("split", "pruned", "best so far"))
    size, bottom = min(5, 400 / places[:, 0].max()), n_terms + 0.15
    wedges = [[(x, y), (x - 0.45, bottom), (x + 0.45, bottom)] for x, y in pruned]
    ax.add_collection(PolyCollection(wedges, color=ORANGE, alpha=0.35, lw=0), autolim=False)
    ax.add_collection(LineCollection(_edges(visited, places), color=BLUE, lw=1.1), autolim=False)
    dots(ax, split[:, 0], split[:, 1], BLUE, size=0.8 * size)
    dots(ax, pruned[:, 0], pruned[:, 1], ORANGE, size=1.1 * size, marker="^")
    dots(ax, incumbents[:-1, 0], incumbents[:-1, 1], GREY, size=size, marker="s")
    dots(ax, incumbents[-1:, 0], incumbents[-1:, 1], GREEN, size=8, marker="s")
    ring(ax, points[-1, 0], points[-1, 1], clip_on=False)
