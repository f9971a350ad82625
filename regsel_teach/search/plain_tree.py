"""Branch and bound at its plainest, with a record of every node, for watching it work.

`best_model` has the same idea, with tighter bounds and many nodes at a time.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints
from ..design.design import Design
from ..errors import RegselError, unknown_name
from ..scores.criteria import Criterion
from ..scores.scored import ScoredModels
from .steps import neighbour_rss

MOST_NODES = 2047
ORDERS = {"strongest": -1, "formula": 0, "weakest": 1}


@dataclass(frozen=True, eq=False)
class Visit:
    """One node of the tree, as the search found it."""

    parent: int  #: its place in the list of visits; the root is its own parent
    depth: int  #: how many terms have been decided
    kept: Bools
    bound: float  #: the best score that any model under it could have; NaN if none is allowed
    to_beat: float  #: the best score so far; NaN at first
    outcome: str  #: "split", "pruned" or "best so far"


def branching_order(design: Design, first: str) -> Ints:
    """The terms in the order of deciding them. Main effects come before their interactions.

    A term is strong if dropping it from the full model would raise the RSS by much.
    """
    if first not in ORDERS:
        raise unknown_name("order", first, ORDERS)
    everything = np.ones(len(design.terms), dtype=bool)
    strength = neighbour_rss(design, everything, np.flatnonzero(everything))
    return np.lexsort((ORDERS[first] * strength, design.space.needs.sum(axis=1)))


def trace_tree(design: Design, rule: Criterion, order: Ints) -> list[Visit]:
    """Visit the tree depth first, keeping each term before dropping it."""
    space, visits, best = design.space, list[Visit](), np.nan

    def rss_of(included: Bools) -> float:
        return ScoredModels.of(design, included[None]).rss[0]

    def visit(parent: int, depth: int, kept: Bools, undropped: Bools, rss: float) -> None:
        nonlocal best
        if len(visits) == MOST_NODES:
            raise RegselError(
                f"The tree has more than {MOST_NODES:,} nodes to draw. Use fewer terms, or find "
                "the model without a picture, with rt.best_model."
            )
        # No model here fits better than all the undropped terms. None pays a smaller penalty than
        # the kept ones or, if α is negative, than the undropped.
        scores = rule(design.fit(space.sizes(np.array([kept, undropped])), np.full(2, rss)))
        bound = scores[rule.loss(scores).argmin()] if space.allows(kept) else np.nan
        if rule.loss(bound) >= rule.loss(best):
            visits.append(Visit(parent, depth, kept, bound, best, "pruned"))
        elif depth == len(order):
            visits.append(Visit(parent, depth, kept, bound, best, "best so far"))
            best = bound
        else:
            here, term = len(visits), np.arange(len(kept)) == order[depth]
            visits.append(Visit(parent, depth, kept, bound, best, "split"))
            visit(here, depth + 1, kept | term, undropped, rss)
            visit(here, depth + 1, kept, undropped & ~term, rss_of(undropped & ~term))

    nothing = np.zeros(len(design.terms), dtype=bool)
    visit(0, 0, nothing, ~nothing, rss_of(~nothing))
    return visits
