"""The sweep operator, which gives the RSS of a neighbouring model without refitting.

Let G be the Gram matrix [X y]ᵀ[X y], and V the inverse of its part for the columns in a model.
The model's *swept matrix* S is symmetric, with these entries::

                      column in the model    column outside it, or y
    row in the model        −V                 V G   (its slopes on the model)
    row outside it          G V                G − G V G   (products of residuals)

So S[y, y] is the RSS, and adding *or* dropping column j lowers it by S[j, y]²/S[j, j], which is
negative for a drop. One *sweep* on the pivot S[j, j] then gives all of S for the new model.

Products square the condition number. So callers ask `rounding_error` how far to trust a result,
and go back to the triangle when that is not far enough.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..arrays import Bools, Floats, Ints, Numbers, batches
from .triangle import columns_of


def rounding_error(largest_inflation: Numbers, rss: Numbers) -> Numbers:
    """The relative error of an RSS from a swept matrix, if the columns have length 1.

    It grows with the largest variance inflation factor on the way, and as the fit nears perfect.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(rss > 0, np.finfo(float).eps * largest_inflation / rss, np.inf)


def sweep(swept: Floats, j: int) -> None:
    """Add column j to the model or drop it, in place.

    >>> swept = np.array([[2.0, 3.0], [3.0, 6.0]])
    >>> sweep(swept, 0)
    >>> swept  # −V and the slope; the slope and the RSS
    array([[-0.5,  1.5],
           [ 1.5,  1.5]])
    """
    pivot, column = swept[j, j], swept[j].copy()
    swept -= column[:, None] * (column / pivot)
    swept[j] = swept[:, j] = column / abs(pivot)
    swept[j, j] = -1 / pivot


def swept_on_all(triangles: Floats) -> Floats:
    """S for the full model of each triangle, with the accuracy of QR."""
    inverse = np.linalg.inv(triangles[..., :-1, :-1])  # V is this times its transpose.
    roots = np.concatenate([inverse, -triangles[..., :-1, -1:].mT], axis=-2)
    swept = -roots @ roots.mT
    swept[..., -1, -1] = triangles[..., -1, -1] ** 2
    return swept


def swept_by_qr(triangle: Floats, model: Bools, wanted: Ints) -> Floats:
    """Small blocks of one model's S, with the accuracy of QR.

    Each row of `wanted` names columns that are all in the model or all outside it, and then y.
    """
    basis, own_triangle = np.linalg.qr(triangle[:, :-1][:, model])
    fitted = basis.T @ triangle
    residuals = (triangle - basis @ fitted).T
    roots = np.zeros_like(fitted.T)
    roots[:-1][model], roots[-1] = np.linalg.inv(own_triangle), -fitted[:, -1]
    inside = model[wanted[:, 0]]
    swept = np.empty((*wanted.shape, wanted.shape[1]))
    for rows, vectors, sign in ((~inside, residuals, 1), (inside, roots, -1)):
        chosen = vectors[wanted[rows]]
        swept[rows] = sign * chosen @ chosen.mT
    swept[:, -1, -1] = residuals[-1] @ residuals[-1]
    return swept


def swept_by_gram(gram: Floats, models: Bools, wanted: Ints) -> tuple[Floats, Floats]:
    """The rows and columns `wanted` of S, for many models. It is quicker than QR, and less exact.

    Also returns how far each wanted column magnifies rounding errors: its squared slopes on the
    model, summed.
    """
    outside = 1.0 - np.column_stack([models, np.zeros(len(models), bool)])[:, wanted]
    swept, magnified = np.empty((*outside.shape, len(wanted))), np.empty(outside.shape)
    padded, place = _padded(gram), np.full(len(gram) + 1, -1)
    place[wanted] = np.arange(len(wanted))  # of each column, among those wanted
    for rows, columns, own_gram in _by_size(padded, models):
        # C has G's column for what is outside the model, and −1 for what is inside it.
        # Then −CᵀVC is all of S, but for G itself among the columns outside.
        c = padded[:, wanted].take(columns, axis=0)
        c *= outside[rows, None]
        inside = np.nonzero(place[columns] >= 0)
        c[*inside, place[columns[inside]]] = -1
        solved = np.linalg.solve(own_gram, c)
        swept[rows] = c.mT @ solved
        magnified[rows] = np.einsum("mij,mij->mj", solved, solved)
    among_outside = np.einsum("mi,mj->mij", outside, outside)
    among_outside *= gram[wanted[:, None], wanted]
    return np.subtract(among_outside, swept, out=swept), magnified * outside


def rss_by_gram(gram: Floats, models: Bools) -> tuple[Floats, Floats]:
    """S[y, y] alone, and the smallest pivot. Both are 0 where rounding has spoilt a batch.

    Sweeping the model's columns in turn, and forgetting each, is Cholesky's method.
    """
    rss, smallest_pivots = np.zeros((2, len(models)))
    with_y = np.column_stack([models, np.ones(len(models), bool)])
    for rows, columns, own_gram in _by_size(_padded(gram), with_y):
        with suppress(np.linalg.LinAlgError):
            pivots = np.linalg.cholesky(own_gram).diagonal(axis1=1, axis2=2) ** 2
            is_y = columns == len(gram) - 1
            rss[rows], smallest_pivots[rows] = pivots[is_y], np.where(is_y, 1, pivots).min(axis=1)
    return rss, smallest_pivots


def _padded(gram: Floats) -> Floats:
    """G with a last row and column of zeros, where the unused places of `columns_of` point."""
    padded = np.zeros((len(gram) + 1, len(gram) + 1))
    padded[:-1, :-1] = gram
    return padded


def _by_size(padded: Floats, models: Bools) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Batches of models of like size: their rows, `columns_of` them, and their parts of G.

    A smaller model's part is filled up with the identity matrix, which changes no result.
    """
    every_column, used = columns_of(models)
    sizes = used.sum(axis=1)
    order = np.argsort(sizes)
    for batch in batches(len(order), 5 * every_column.shape[1] ** 2):
        rows = order[batch]
        columns = every_column[rows, : sizes[rows[-1]]] % len(padded)
        # One index into the flattened matrix is quicker than two.
        own_gram = padded.take(columns[:, :, None] * len(padded) + columns[:, None, :])
        np.einsum("mii->mi", own_gram)[columns == len(padded) - 1] = 1
        yield rows, columns, own_gram


class SweepsInTurn:
    """Offer the columns of some swept matrices in turn, and sweep on those that are accepted.

    No column is offered twice. So a row is brought up to date only when its turn comes, and only
    from its diagonal on, which is a sixth of the work of full sweeps.
    """

    def __init__(self, swept: Floats) -> None:
        self._rows = swept.transpose(1, 2, 0).copy()
        self._reciprocals = np.zeros(self._rows.shape[1:])  # 1/pivot where swept, and otherwise 0
        self._start = self._end = 0
        self.rss = self._proposed = self._rows[-1, -1]

    def propose(self, width: int) -> Floats:
        """The RSS if the next `width` columns came or went together."""
        rows, reciprocals = self._rows, self._reciprocals
        self._start, self._end, self._proposed = self._end, self._end + width, self.rss
        for j in range(self._start, self._end):
            row = rows[j, j:]
            row -= np.einsum("im,ijm->jm", reciprocals[:j] * rows[:j, j], rows[:j, j:])
            reciprocal = np.reciprocal(row[0], out=reciprocals[j])
            self._proposed = self._proposed - row[-1] ** 2 * reciprocal
        return self._proposed

    def settle(self, accept: Bools) -> None:
        """Keep the last proposal in the matrices that accept it, and forget it in the others."""
        self._reciprocals[self._start : self._end] *= accept
        self.rss = np.where(accept, self._proposed, self.rss)

    @property
    def pivots(self) -> Floats:
        """The size of each column's pivot when it was offered, by column and matrix."""
        return np.abs(np.einsum("jjm->jm", self._rows)[:-1])
