"""Every subset of the terms, in a constant number of operations for each.

Start from the triangle R and decide the terms in turn. Keeping the first column costs nothing:
the residuals on it are the triangle without its first row and column. Dropping it leaves that
first row over, and Givens rotations fold it into the rows below. When every term is decided, the
one number left is the RSS. Only rotations are used, so the accuracy is that of QR.

As in Gentleman's form of the rotations, which needs no square roots, a row (a, b, c, …) is stored
as (a², b/a, c/a, …). Those ratios are the slopes of the later columns on the first, which is all
that probes need (see ``projection``).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import BATCH, Floats, Ints
from .projection import Projection


class _Partial(NamedTuple):
    """A batch of partly decided models. The batch lies along the last axis of every array."""

    masks: Ints  #: for one data set, bit t says if term t is in
    rows: list[Floats]  #: the triangle of the undecided columns and y
    probes: Floats  #: what the kept columns leave of each probe, by column and probe
    leverages: Floats


def every_subset(
    triangles: Floats, widths: Sequence[int], probes: Floats, n_forced: int = 0
) -> Iterator[tuple[Ints, Projection]]:
    """Batches of subsets as bit masks, with their results.

    Parameters
    ----------
    triangles
        R for each of several data sets, of full rank. With S of them, the result for data set s
        comes under the number mask · S + s.
    widths
        The number of columns in each term.
    probes
        For each data set, rows of [X y].
    n_forced
        How many columns, before the terms' own, are in every model.

    Examples
    --------
    >>> triangle = np.array([[1.0, 0, 3], [0, 1, 2], [0, 0, 1]])
    >>> for masks, fits in every_subset(triangle[None], [1, 1], np.empty((1, 0, 3))):
    ...     print(masks, fits.rss)
    [0 1] [14.  5.]
    [2 3] [10.  1.]
    """
    start = _Partial(
        np.arange(len(triangles)),
        stored_rows(triangles),
        probes.T.copy(),
        np.zeros(probes.T.shape[1:]),
    )
    return _decide(_keep(start, n_forced, bit=0), list(widths), bit=len(triangles))


def stored_rows(triangles: Floats) -> list[Floats]:
    """The rows of a batch of triangles, from the diagonal on, as (a², b/a, c/a, …)."""
    by_row = np.moveaxis(triangles, 0, -1)
    diagonals = np.einsum("iib->ib", by_row)
    stored = np.divide(by_row, diagonals[:, None], order="C")
    np.einsum("iib->ib", stored)[:] = diagonals**2
    return [row[i:] for i, row in enumerate(stored)]


def _decide(models: _Partial, widths: list[int], bit: int) -> Iterator[tuple[Ints, Projection]]:
    if not widths:
        yield models.masks, Projection(models.rows[0][0], models.probes[0].T, models.leverages.T)
        return
    branches = [_drop(models, widths[0]), _keep(models, widths[0], bit)]
    numbers = sum(row.size for row in branches[0].rows) + branches[0].probes.size
    if len(widths) > 1 and 2 * numbers <= BATCH:
        branches = [_join(*branches)]
    for branch in branches:
        yield from _decide(branch, widths[1:], 2 * bit)


def _keep(models: _Partial, n_columns: int, bit: int) -> _Partial:
    """Put the first columns into the models."""
    masks, rows, probes, leverages = models
    for row in rows[:n_columns]:
        if probes.size:
            gained, explained = probes[0] * (1 / row[0]), row[1:, None] * probes[0]
            gained *= probes[0]
            leverages = np.add(leverages, gained, out=gained)
            probes = np.subtract(probes[1:], explained, out=explained)
    return _Partial(masks + bit, rows[n_columns:], probes, leverages)


def _drop(models: _Partial, n_columns: int) -> _Partial:
    """Leave the first columns out of the models."""
    masks, rows, probes, leverages = models
    for _ in range(n_columns):
        rows = rotate_first_row_away(rows)
    return _Partial(masks, rows, probes[n_columns:] if probes.size else probes, leverages)


def rotate_first_row_away(rows: list[Floats]) -> list[Floats]:
    """Delete the first column, and fold what remains of the first row into the others.

    That row has weight w and entries (x, x′, …). A rotation turns a stored row (d, r, …) into
    d + wx² and (dr + wxx′)/(d + wx²). It leaves over x′ − xr, with weight wd/(d + wx²).
    """
    w, left_over = rows[0][0], rows[0][1:]
    rotated = []
    for row in rows[1:-1]:
        d, r, x, left_over = row[0], row[1:], left_over[0], left_over[1:]
        new, wx = np.empty_like(row), w * x
        new_d = np.add(d, wx * x, out=new[0])
        cos2 = d / new_d
        np.multiply(r, cos2, out=new[1:])
        new[1:] += wx / new_d * left_over
        left_over, w = left_over - x * r, w * cos2
        rotated.append(new)
    rss = left_over**2  # The rest is done in place, since this is the largest batch of all.
    rss *= w
    rss += rows[-1]
    return [*rotated, rss]


def _join(first: _Partial, second: _Partial) -> _Partial:
    return _Partial(
        np.concatenate([first.masks, second.masks]),
        [np.concatenate(pair, axis=-1) for pair in zip(first.rows, second.rows, strict=True)],
        np.concatenate([first.probes, second.probes], axis=-1),
        np.concatenate([first.leverages, second.leverages], axis=-1),
    )
