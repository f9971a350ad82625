"""The two swept matrices of a node in the search tree, and the bounds that they give.

A node has kept some columns of the design, dropped some, and has m still free. Its models lie
between two ends: the kept columns alone, and the kept with all the free ones. Like the "leaps and
bounds" of Furnival and Wilson (1974), it holds the swept matrix of each end (see
``kernels.sweep``), for the free columns and the response::

    KEEP   [ G   g          ]      DROP   [ V    −b        ]
           [ gᵀ  RSS(kept)  ]             [ −bᵀ  −RSS(all) ]

DROP has its sign reversed. Then the same sweep keeps a column in the first matrix, and drops it in
the second. V is G⁻¹, and b holds the free columns' slopes.

Products lose digits. So both matrices are biased, by more than rounding can undo, in the direction
that makes every RSS too small. They may rule a model out, but never declare a winner.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..kernels.sweep import swept_on_all
from ..kernels.triangle import triangle_of

KEEP, DROP = 0, 1
#: The relative bias of the diagonal, for each row of a matrix.
BIAS = 16 * np.finfo(float).eps
#: If the bias may hide this share of an RSS, the children's matrices are made by QR again.
LARGEST_ERROR = 1e-3
TINY = 1e-150


def node_matrices(triangle: Floats, kept: Bools, free: Ints) -> tuple[Floats, Floats, bool]:
    """Make each node's matrices by QR.

    Returns
    -------
    matrices
        Of shape (n_nodes, 2, m + 1, m + 1).
    least_rss
        Each node's RSS with all its free columns, which QR gives even when they are collinear.
    accurate
        Whether the children's matrices can be had from these by a sweep.
    """
    n_nodes, m = free.shape
    matrices, least_rss = np.zeros((n_nodes, 2, m + 1, m + 1)), np.zeros(n_nodes)
    sizes, accurate = kept.sum(axis=1), True
    for size in set(sizes.tolist()):
        rows = np.flatnonzero(sizes == size)
        first = np.nonzero(kept[rows])[1].reshape(len(rows), size)
        order = np.hstack([first, free[rows], np.full((len(rows), 1), -1)])
        rest = triangle_of(triangle.T[order].mT)[:, size:, size:]
        matrices[rows], least_rss[rows], error = _both_ends(rest)
        accurate &= bool(np.all(error < LARGEST_ERROR * least_rss[rows]))
    return matrices, least_rss, accurate


def _both_ends(rest: Floats) -> tuple[Floats, Floats, Floats]:
    """The matrices, the least RSS and its error, from triangles of the free columns and y."""
    n_nodes, height, width = rest.shape
    m, bias = width - 1, BIAS * width
    matrices = np.zeros((n_nodes, 2, width, width))
    diagonals = np.einsum("nsii->nsi", matrices)
    matrices[:, KEEP] = rest.mT @ rest
    most_rss = matrices[:, KEEP, m, m].copy()
    diagonals[:, KEEP] *= 1 - bias
    if height < width or np.abs(np.einsum("nii->ni", rest[:, :m, :m])).min(initial=1) < BIAS:
        diagonals[:, DROP, :m] = 1  # G has no inverse. All we can say is that RSS ≥ 0.
        return matrices, np.zeros(n_nodes), most_rss
    matrices[:, DROP] = -swept_on_all(rest)
    least_rss = -matrices[:, DROP, m, m]
    diagonals[:, DROP] *= 1 + bias
    total_inflation = 1 + np.vecdot(diagonals[:, KEEP, :m], diagonals[:, DROP, :m])
    # The inverse is itself uncertain, in proportion to the triangle's condition number.
    matrices[:, DROP, m, m] = bias * np.sqrt(total_inflation) * most_rss - least_rss
    return matrices, least_rss, bias * total_inflation * most_rss


def pivots(matrices: Floats) -> Floats:
    """The free columns' entries on the diagonals, kept clear of zero."""
    return np.maximum(matrices.diagonal(axis1=-2, axis2=-1)[..., :-1], TINY)


def models_below(
    matrices: Floats, rows: Ints, side: int, count: int, thresholds: Floats
) -> tuple[Ints, Ints, Floats]:
    """Find the ways to keep, or drop, 0, 1 or 2 free columns that leave the RSS below a threshold.

    Returns, for each way, its node's place in `rows`, the places of its columns, and its RSS.
    """
    swept = matrices[rows, side]
    corner, border, diagonal = swept[:, -1, -1], swept[:, -1, :-1], pivots(swept)
    if count >= 1:
        corner = corner[:, None] - border**2 / diagonal
    if count == 2:  # Sweep on column i, along the second axis, and then on j, along the third.
        inner = swept[:, :-1, :-1]
        slopes = inner / diagonal[:, :, None]
        second_pivots = np.maximum(diagonal[:, None, :] - slopes * inner, TINY)
        change = slopes  # Its memory is used again, since this is where a search spends its time.
        change *= border[:, :, None]
        change -= border[:, None, :]  # S[j, y] after the first sweep, but for its sign
        change *= change
        change /= second_pivots
        corner = np.subtract(corner[:, :, None], change, out=change)
    rss = corner if side == KEEP else -corner
    flat = np.flatnonzero(rss.reshape(len(rows), -1) < thresholds[:, None])
    places = np.array(np.unravel_index(flat, rss.shape)).T
    once = (places[:, 1:-1] < places[:, 2:]).all(axis=1)
    return places[once, 0], places[once, 1:], rss.flat[flat[once]]


def least_costs(drop: Floats) -> Floats:
    """A cost for each free column, such that dropping any set of them costs at least its sum.

    Dropping the set D raises the RSS by b_Dᵀ (V_DD)⁻¹ b_D. By Cauchy–Schwarz that is at least
    (uᵀb)² / uᵀVu for any u that is zero outside D. Take uᵢ = aᵢ tᵢ with aᵢ = bᵢ/Vᵢᵢ and tᵢ ≥ 0.
    Since 2 tᵢtⱼ ≤ tᵢ² + tⱼ², uᵀVu ≤ Σ wᵢtᵢ², where wᵢ = Σⱼ max(aᵢ Vᵢⱼ aⱼ, 0). The best t then
    gives Σ (aᵢbᵢ)²/wᵢ over D. This is Gershgorin's bound, without the terms that only help.
    """
    b = drop[:, -1].copy()
    b[:, -1] = 0
    a = b.copy()
    a[:, :-1] /= pivots(drop)
    # 2 max(x, 0) = x + |x|, which turns the sum over j into two matrix products.
    twice_w = a * (drop @ a[:, :, None])[:, :, 0]
    twice_w += np.abs(a) * (np.abs(drop) @ np.abs(a)[:, :, None])[:, :, 0]
    return (2 * (a * b) ** 2 / np.maximum(twice_w, TINY))[:, :-1]


def importance(matrices: Floats) -> Floats:
    """How much it would settle to decide each free column next.

    That is the fall in RSS on adding it first plus the rise on dropping it first. Columns with a
    large variance inflation factor are favoured, since they weaken the bounds of the others.
    """
    diagonals = pivots(matrices)
    changes = matrices[:, :, -1, :-1] ** 2 / diagonals
    return (changes[:, KEEP] + changes[:, DROP]) * (diagonals[:, KEEP] * diagonals[:, DROP]) ** 0.3


def children(matrices: Floats, chosen: Ints, parents: Ints, n_keeping: int) -> Floats:
    """The matrices of children, of which the first `n_keeping` keep their parent's chosen column.

    The first free column takes the chosen one's place, and the parents' matrices are used up.
    Each child sweeps one matrix on that column, and deletes the column from both.
    """
    every = np.arange(len(matrices))
    line = matrices[every, :, chosen]
    line /= np.sqrt(line[every, :, chosen])[:, :, None]
    line[every, :, chosen] = line[:, :, 0].copy()
    matrices[every, :, chosen] = matrices[:, :, 0].copy()
    matrices[every, :, :, chosen] = matrices[:, :, :, 0].copy()
    made = matrices[parents, :, 1:, 1:]
    for side, part in ((KEEP, slice(n_keeping)), (DROP, slice(n_keeping, None))):
        pivot_line = line[parents[part], side, 1:]
        made[part, side] -= np.einsum("ni,nj->nij", pivot_line, pivot_line)
    return made
