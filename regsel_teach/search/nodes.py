"""Nodes of the search tree, in batches, and the frontier where they wait their turn."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Bools, Bytes, Floats, Ints, batch_size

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
