"""Exact search: split the models in two on one column, and skip each half that cannot win.

A node stands for every model that has its kept columns and any of its free ones. For each size it
has a lower bound on the RSS of those models, and the incumbents set a threshold. If no bound is
below its threshold, the node is pruned, with all that lies under it. The method is that of
Furnival and Wilson (1974), as cited by Liang (2002), on many nodes at a time.
"""

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import BATCH, Bools, Bytes, Floats, Ints, batch_size
from ..design.design import Design
from ..progress import progress
from . import bounds
from .bounds import DROP, KEEP
from .incumbents import Incumbents

#: A node with more free columns makes its own matrices. They are too large to keep waiting.
MOST_FREE_TO_INHERIT = 150
#: What is known of a column. A free column can be IN or OUT already, if the rules for factors
#: and interactions tie it to one that has been decided.
IN, OUT = 1, 2


@dataclass
class Nodes:
    """Nodes with the same number m of free columns. Each array has one row for each node."""

    #: IN, OUT or 0 for every column of the design.
    states: Bytes
    #: The m free columns, in the order that the matrices have them.
    free: Ints
    #: How many columns have been kept.
    sizes: Ints
    #: The least that RSS/TSS can be with 0, 1, …, m of the free columns; infinite once settled.
    lower_bounds: Floats
    #: The matrices described in `bounds.py`, or None if they have to be made afresh.
    matrices: Floats | None = None

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: Any) -> "Nodes":
        matrices = None if self.matrices is None else self.matrices[rows]
        return Nodes(
            self.states[rows], self.free[rows], self.sizes[rows], self.lower_bounds[rows], matrices
        )

    @property
    def n_free(self) -> int:
        return self.free.shape[1]

    def columns(self, rows: Ints, with_free: bool) -> Bools:
        """The columns at one end of some nodes: the kept, with or without all the free ones."""
        columns = self.states[rows] == IN
        columns[np.arange(len(rows))[:, None], self.free[rows]] = with_free
        return columns

    def model_sizes(self) -> Ints:
        """The size of model that each of the lower bounds is for."""
        return self.sizes[:, None] + np.arange(self.n_free + 1)


def branch_and_bound(
    incumbents: Incumbents, deadline: float = np.inf, most_work: float = np.inf
) -> tuple[int, Bools]:
    """Bring `incumbents` up to date with every allowed model, unless time or work runs out.

    `deadline` is on the monotonic clock, and work is counted in entries of matrices. Returns the
    number of nodes visited and, for each size, whether it is left unproven.
    """
    design = incumbents.design
    implied = _implications(design)
    root = _root(design)
    root.matrices, root.lower_bounds[:], accurate = _by_qr(root, design)
    incumbents.start_greedily(root.matrices[0], root.free[0])
    for count in (0, 1):  # Below the root, a parent has always scored these for its children.
        _score_ends(root, count, incumbents)
    if not accurate:
        root.matrices = None

    frontier, work, updated_at = Frontier(root), 0, 0
    with progress("Searching", total=1) as bar:
        # The share done is a guess, which can fall. By default tqdm would wait for it to rise.
        bar.miniters, bar.dynamic_miniters, bar.smoothing = 0, False, 0
        while frontier and work < most_work and time.monotonic() < deadline:
            nodes = frontier.pop()
            work += len(nodes) * nodes.n_free**2
            if children := _visit(nodes, incumbents, implied):
                frontier.push(children)
            if work > updated_at + 8 * BATCH:  # Fitting a few offers costs as much as many.
                incumbents.update()
                bar.update(frontier.share_done() - bar.n)
                updated_at = work
    incumbents.update()

    unproven = np.zeros(design.n_predictors + 1, dtype=bool)
    for nodes in frontier.waiting():
        sizes = nodes.model_sizes()
        unproven[sizes[nodes.lower_bounds < incumbents.thresholds[sizes]]] = True
    return frontier.n_visited, unproven


def _implications(design: Design) -> Bytes:
    """What keeping, or dropping, each column means for every column: factors and hierarchy."""
    terms = design.term_of_column
    needs = design.space.needs[terms][:, terms] | (terms[:, None] == terms)
    return np.array([np.uint8(IN) * needs, np.uint8(OUT) * needs.T])


def _root(design: Design) -> Nodes:
    forced = design.space.forced[design.term_of_column]
    free = np.flatnonzero(~forced)
    states = (IN * forced).astype(np.uint8)
    return Nodes(states[None], free[None], forced.sum()[None], np.zeros((1, len(free) + 1)))


def _by_qr(nodes: Nodes, design: Design) -> tuple[Floats, Floats, bool]:
    kept = nodes.columns(np.arange(len(nodes)), with_free=False)
    matrices, least_rss, accurate = bounds.node_matrices(design.problem.triangle, kept, nodes.free)
    return matrices, np.maximum(nodes.lower_bounds, least_rss[:, None]), accurate


def _visit(nodes: Nodes, incumbents: Incumbents, implied: Bytes) -> Nodes | None:
    """Bound a batch of nodes, score the models near their ends, and return the children left."""
    m, accurate = nodes.n_free, True
    if nodes.matrices is None:
        nodes.matrices, nodes.lower_bounds, accurate = _by_qr(nodes, incumbents.design)

    # Each model costs at least the RSS with every free column, plus the costs of those it drops.
    lower, drop = nodes.lower_bounds, nodes.matrices[:, DROP]
    least_rss = -drop[:, -1:, -1]
    costs = bounds.least_costs(drop)
    cheapest = np.sort(costs).cumsum(axis=1)[:, ::-1]  # To drop m, m − 1, …, 1 of the columns.
    np.maximum(lower[:, :m], least_rss + cheapest, out=lower[:, :m])
    _score_ends(nodes, 2, incumbents)
    if m <= 5:
        return None  # Each of its models is within two columns of an end.

    # Columns that the rules have already decided go first, and each has only one child.
    every = np.arange(len(nodes))
    decided = nodes.states[every[:, None], nodes.free] != 0
    chosen = np.where(decided, np.inf, bounds.importance(nodes.matrices)).argmax(axis=1)
    columns = nodes.free[every, chosen]
    state = nodes.states[every, columns]

    # Children inherit the bounds. Dropping pays for the chosen column, and not just the cheapest.
    if_kept, if_dropped = lower[:, 1:], lower[:, :-1].copy()
    with_chosen = least_rss + costs[every, chosen][:, None] + cheapest[:, 1:]
    np.maximum(if_dropped[:, :-1], with_chosen, out=if_dropped[:, :-1])
    thresholds = incumbents.thresholds[nodes.model_sizes()]
    keeping = np.flatnonzero((if_kept < thresholds[:, 1:]).any(axis=1) & (state != OUT))
    dropping = np.flatnonzero((if_dropped < thresholds[:, :-1]).any(axis=1) & (state != IN))
    if not len(parents := np.concatenate([keeping, dropping])):
        return None

    # The first free column takes the chosen one's place, here as in the matrices.
    sides = np.where(np.arange(len(parents)) < len(keeping), KEEP, DROP)
    nodes.free[every, chosen] = nodes.free[:, 0].copy()
    inherit = accurate and m <= MOST_FREE_TO_INHERIT
    return Nodes(
        nodes.states[parents] | implied[sides, columns[parents]],
        nodes.free[parents, 1:],
        nodes.sizes[parents] + (sides == KEEP),
        np.concatenate([if_kept[keeping], if_dropped[dropping]]),
        bounds.children(nodes.matrices, chosen, parents, len(keeping)) if inherit else None,
    )


def _score_ends(nodes: Nodes, count: int, incumbents: Incumbents) -> None:
    """Score every model that keeps just `count` free columns, or drops just that many."""
    if count > nodes.n_free or nodes.matrices is None:
        return
    for side, n_added in ((KEEP, count), (DROP, nodes.n_free - count)):
        thresholds = incumbents.thresholds[nodes.sizes + n_added]
        rows = np.flatnonzero(nodes.lower_bounds[:, n_added] < thresholds)
        nodes.lower_bounds[:, n_added] = np.inf
        if len(rows):
            incumbents.n_scored += len(rows) * math.comb(nodes.n_free, count)
            at, choices, rss = bounds.models_below(
                nodes.matrices, rows, side, count, thresholds[rows]
            )
            if len(at):
                _offer(nodes, side, rows[at], choices, rss, incumbents)


def _offer(
    nodes: Nodes, side: int, rows: Ints, choices: Ints, rss: Floats, incumbents: Incumbents
) -> None:
    """Offer models in growing groups, the best first, since those may rule out the rest."""
    n_columns = nodes.states.shape[1]
    n_added = choices.shape[1] if side == KEEP else nodes.n_free - choices.shape[1]
    queue, n_next = np.argsort(rss), max(incumbents.top, batch_size(32 * n_columns))
    while len(queue):
        group, queue = queue[:n_next], queue[n_next:]
        columns = nodes.columns(rows[group], with_free=side == DROP)
        changed = nodes.free[rows[group, None], choices[group]]
        columns[np.arange(len(group))[:, None], changed] = side == KEEP
        incumbents.offer(columns)
        if len(queue):
            incumbents.update()
            queue = queue[rss[queue] < incumbents.thresholds[nodes.sizes[rows[queue]] + n_added]]
        n_next = min(4 * n_next, batch_size(32))


def _joined(batches: list[Nodes]) -> Nodes:
    if len(batches) == 1:
        return batches[0]
    matrices = [batch.matrices for batch in batches if batch.matrices is not None]
    return Nodes(
        np.concatenate([batch.states for batch in batches]),
        np.concatenate([batch.free for batch in batches]),
        np.concatenate([batch.sizes for batch in batches]),
        np.concatenate([batch.lower_bounds for batch in batches]),
        np.concatenate(matrices) if len(matrices) == len(batches) else None,
    )


def _batch_size(n_free: int) -> int:
    return batch_size((n_free + 1) ** 2)


class Frontier:
    """The nodes still to be visited, pooled by their number of free columns.

    The deepest pool that can fill a batch goes first, so no pool grows beyond three batches,
    however long the search runs. Failing that, the shallowest goes, to fill those below it.
    """

    def __init__(self, root: Nodes) -> None:
        self.pools = {root.n_free: [root]}
        self._arrived = np.zeros(root.n_free + 1)
        self._visited = np.zeros(root.n_free + 1)
        self._arrived[-1] = 1

    def __bool__(self) -> bool:
        return bool(self.pools)

    @property
    def n_visited(self) -> int:
        return int(self._visited.sum())

    def waiting(self) -> list[Nodes]:
        """Every node that has not been visited yet."""
        return [nodes for pool in self.pools.values() for nodes in pool]

    def push(self, nodes: Nodes) -> None:
        """Add nodes that have to be visited."""
        self.pools.setdefault(nodes.n_free, []).append(nodes)
        self._arrived[nodes.n_free] += len(nodes)

    def pop(self) -> Nodes:
        """Take the batch to visit next."""
        full = [m for m, pool in self.pools.items() if sum(map(len, pool)) >= _batch_size(m)]
        m = min(full) if full else max(self.pools)
        pool, batch, room = self.pools.pop(m), [], _batch_size(m)
        while pool and room:
            nodes = pool.pop()
            if len(nodes) > room:
                pool.append(nodes[room:])
                nodes = nodes[:room]
            batch.append(nodes)
            room -= len(nodes)
        if pool:
            self.pools[m] = pool
        self._visited[m] += _batch_size(m) - room
        return _joined(batch)

    def share_done(self) -> float:
        """A guess at progress: that waiting nodes will have as many descendants as others had."""
        to_come = at_level = 0.0
        for m in range(len(self._visited) - 1, 0, -1):
            at_level += self._arrived[m] - self._visited[m]
            to_come += at_level
            at_level *= self._arrived[m - 1] / max(self._visited[m], 1)
        return self.n_visited / (self.n_visited + to_come)
