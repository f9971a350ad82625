"""Least squares for any list of models at once, by modified Gram–Schmidt on the triangle.

Round d takes each model's d-th column and removes it from the model's later columns and from y.
Models that begin with the same columns share that work, so in a sorted list each model costs
about two vector updates, whatever its size.

A *probe* is a row (x, y) that is carried along without influencing the fit. It ends up holding
y − xβ̂, and collects x(XᵀX)⁻¹xᵀ on the way. The cases as probes give residuals and leverages;
new cases give predictions; and unit vectors give the coefficients and their variances.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from .triangle import columns_of


@dataclass(frozen=True, eq=False)
class Projection:
    """Results for a batch of models."""

    rss: Floats
    residuals: Floats  #: y − xβ̂, by model and probe
    leverages: Floats  #: x(XᵀX)⁻¹xᵀ, by model and probe. The intercept's share is not in it.
    smallest_pivots: Floats | None = None  #: near 0 if a model's columns depend on each other


def project(triangle: Floats, models: Bools, probes: Floats) -> Projection:
    """Fit each model, which is a row of booleans.

    >>> triangle = np.array([[1.0, 0, 3], [0, 1, 2], [0, 0, 1]])
    >>> fits = project(triangle, np.array([[True, False]]), probes=np.array([[2.0, 5, 7]]))
    >>> fits.rss, fits.residuals, fits.leverages
    (array([5.]), array([[1.]]), array([[4.]]))
    """
    n_models, (n_rows, n_columns) = len(models), triangle.shape
    columns, used = columns_of(models, spare=1)
    columns %= n_columns
    sizes = used.sum(axis=1)
    ends, leverages = np.empty((n_models, n_rows + len(probes))), np.empty((n_models, len(probes)))
    smallest_pivots = np.full(n_models, np.inf)

    vectors = np.vstack([triangle, probes]).T.copy()  # a column's triangle, then its probes
    active = np.arange(n_models)  # the models that still have a column to use
    slots = columns  # for each of them, where in `vectors` its unused columns and y are
    groups = np.zeros(n_models, int)  # equal for the models that have used the same columns
    collected = np.zeros((1, len(probes)))  # each group's leverages so far
    for depth in range(columns.shape[1]):
        if (done := sizes[active] == depth).any():
            ends[active[done]] = vectors[slots[done, 0]]
            leverages[active[done]] = collected[groups[done]]
            active, slots, groups, columns = (a[~done] for a in (active, slots, groups, columns))
            if not len(active):
                break
        # Scale each group's next column to length 1.
        examples, new_groups = _distinct(slots[:, 0], len(vectors))
        units = vectors[slots[examples, 0]]
        pivots = np.vecdot(units[:, :n_rows], units[:, :n_rows])
        units /= np.sqrt(np.maximum(pivots, 1e-60))[:, None]
        collected = collected[groups[examples]] + units[:, n_rows:] ** 2
        groups, columns = new_groups, columns[:, 1:]
        smallest_pivots[active] = np.minimum(smallest_pivots[active], pivots[groups])

        # Remove it from the later columns, once for each pair of a group and a column.
        wanted = groups[:, None] * n_columns + columns
        examples, new_slots = _distinct(wanted.ravel(), len(units) * n_columns)
        owners, places = np.divmod(examples, columns.shape[1])
        vectors, units = vectors[slots[owners, places + 1]], units[groups[owners]]
        units *= np.vecdot(vectors[:, :n_rows], units[:, :n_rows])[:, None]
        vectors -= units
        slots = new_slots.reshape(wanted.shape)

    rss = np.vecdot(ends[:, :n_rows], ends[:, :n_rows])
    return Projection(rss, ends[:, n_rows:], leverages, smallest_pivots)


def _distinct(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """A position of each distinct key, and each key's rank: `numpy.unique` without the sort."""
    table = np.full(bound, -1)
    table[keys] = np.arange(len(keys))
    present = np.flatnonzero(table >= 0)
    examples = table[present]
    table[present] = np.arange(len(present))
    return examples, table[keys]
