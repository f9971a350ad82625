"""The best subset of each size, for all the folds in one search.

With about 20 terms, one search is so short that NumPy's calls cost more than its arithmetic. Here
every fold shares each call. The columns are decided in turn, as in ``kernels.subsets``, with the
most useful first. A partly decided model is given up if, even with every undecided column, it fits
no better than the best model of its present size.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..kernels.subsets import rotate_first_row_away, stored_rows

#: With more partly decided models than this for each fold, branch and bound is quicker.
MOST_OPEN_MODELS = 4_000


class _Best:
    """The best models so far. Fold f and size p have the place f(k + 1) + p."""

    def __init__(self, n_folds: int, n_columns: int, max_size: int) -> None:
        allowed = np.arange(n_columns + 1) <= max_size
        self.rss = np.tile(np.where(allowed, np.inf, -np.inf), n_folds)
        self.masks = np.zeros(len(self.rss), np.int64)  #: bit j says if column j is in

    def offer(self, rows: list[Floats], places: Ints, masks: Ints, n_decided: int) -> None:
        """Try each model with none, one, two … of its undecided columns, in their order."""
        explained = [row[0] * row[-1] ** 2 for row in rows[:-1]]
        rss = np.cumsum([rows[-1][0], *explained[::-1]], axis=0)[::-1]
        wanted = places + np.arange(len(rss))[:, None]
        added, model = np.nonzero(rss < self.rss[wanted])
        wanted, rss = wanted[added, model], rss[added, model]
        np.minimum.at(self.rss, wanted, rss)
        won = rss == self.rss[wanted]
        self.masks[wanted[won]] = masks[model[won]] + ((2 ** added[won] - 1) << n_decided)


def best_together(triangles: Floats, max_size: int) -> Bools | None:
    """The columns of least RSS by triangle and size, or None if too little can be ruled out.

    >>> triangle = np.array([[1.0, 0, 2], [0, 1, 3], [0, 0, 1]])
    >>> best_together(triangle[None], max_size=1).tolist()
    [[[False, False], [False, True]]]
    """
    n_folds, n_columns = len(triangles), triangles.shape[-1] - 1
    rows = stored_rows(triangles)
    places, masks = np.arange(n_folds) * (n_columns + 1), np.zeros(n_folds, np.int64)
    best = _Best(n_folds, n_columns, max_size)
    best.offer(rows, places, masks, 0)
    for column in range(n_columns - 1):
        if len(places) > MOST_OPEN_MODELS * n_folds:
            return None
        without = rotate_first_row_away(rows)
        best.offer(without, places, masks, column + 1)
        dropping = np.flatnonzero(without[-1][0] < best.rss[places])
        keeping = np.flatnonzero(rows[-1][0] < best.rss[places + 1])
        rows = [
            np.concatenate([dropped.take(dropping, axis=1), kept.take(keeping, axis=1)], axis=1)
            for dropped, kept in zip(without, rows[1:], strict=True)
        ]
        places = np.concatenate([places[dropping], places[keeping] + 1])
        masks = np.concatenate([masks[dropping], masks[keeping] + 2**column])
    found = best.masks.reshape(n_folds, -1)[:, : max_size + 1, None]
    return (found >> np.arange(n_columns)) & 1 == 1
