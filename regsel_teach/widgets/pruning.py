"""Watch branch and bound prune its tree, one node at a time."""

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..design.design import Design, build_design
from ..display import Report, format_number, format_terms
from ..errors import RegselError
from ..plots.style import styled
from ..plots.term_rows import MOST_ROWS, ROW_INCHES
from ..plots.tree import TreePicture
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
    picture = TreePicture.of(visits, [design.terms[term] for term in order])
    figure, ax = new_figure(height=max(3.2, 1 + ROW_INCHES * len(order)))
    picture.frame(ax)
    settled = np.cumsum([(v.outcome != "split") * 2 ** (len(order) - v.depth) for v in visits])

    def draw(node: int) -> Report:
        picture.draw(ax, node)
        tally = (
            f"After {node:,} of the tree's {2 * settled[-1] - 1:,} nodes, "
            f"{settled[node - 1]:,} of its {settled[-1]:,} subsets are settled."
        )
        if leaders := [v.kept for v in visits[:node] if v.outcome == "best so far"]:
            rank = "Proven best" if node == len(visits) else "Best so far"
            tally += f" {rank}: {format_terms(design.space.names(leaders[-1]))}."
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
    bound = format_number(visit.bound)
    if np.isnan(visit.bound):
        reason = f"No model here is allowed and has a defined {rule.label}"
    else:
        reason = (
            f"Its {rule.label} is {bound}"
            if visit.depth == len(order)
            else f"No {rule.label} below here can be better than {bound}"
        ) + (
            ", and there is no model to beat yet"
            if np.isnan(visit.to_beat)
            else f", and the score to beat is {format_number(visit.to_beat)}"
        )
    if visit.outcome == "split":
        action = f"split on {design.terms[order[visit.depth]]}"
    else:
        action = "prune" if visit.outcome == "pruned" else "a new best"
    return f"Kept: {kept}. Dropped: {dropped}. {reason}: {action}."
