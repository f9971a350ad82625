"""The triangle R in the QR decomposition of [X y].

Q changes no length and no angle. So regressing the last column of R on some of the others gives
the same slopes and the same RSS as in the data, and R has at most k + 1 rows, whatever n is.
"""

from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, Numbers, batches


def triangle_of(columns: Floats) -> Floats:
    """R in the QR decomposition. Leading axes hold separate matrices."""
    return np.asarray(np.linalg.qr(columns, "r"))


def centred_triangle(table: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """R for the centred columns of `table`, and their means.

    A case of weight w counts as its row times √w. That is all there is to weighted least squares.

    >>> triangle, means = centred_triangle(np.array([[1.0, 1], [2, 4], [3, 4]]))
    >>> means, round(float(triangle[-1, -1] ** 2), 6)  # The last entry, squared, is the RSS.
    (array([2., 3.]), 1.5)
    """
    n_cases, n_columns = table.shape
    means = table.mean(axis=0) if weights is None else (weights / weights.sum()) @ table
    pieces = []
    # Tall data go in blocks of rows. The triangle of the blocks' triangles is that of the whole.
    for rows in batches(n_cases, min(4 * n_columns, 2**14 / n_columns)):
        # A column of ones in front removes what rounding has left of the means.
        block = np.ones((rows.stop - rows.start, 1 + n_columns), order="F")
        np.subtract(table[rows], means, out=block[:, 1:])
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        pieces.append(triangle_of(block))
    whole = pieces[0] if len(pieces) == 1 else triangle_of(np.vstack(pieces))
    return whole[1:, 1:], means + whole[0, 1:] / whole[0, 0]


def columns_of(models: Bools, spare: int = 0) -> tuple[Ints, Bools]:
    """The columns of each model, in rows of one length, and which places hold a column.

    A row has room for the largest model and `spare` more. Unused places hold the response, −1.

    >>> columns_of(np.array([[True, False, True], [False, True, False]]))[0]
    array([[ 0,  2],
           [ 1, -1]])
    """
    owners, chosen = np.divmod(np.flatnonzero(models), max(models.shape[1], 1))
    sizes = np.bincount(owners, minlength=len(models))
    used = np.arange(sizes.max(initial=0) + spare) < sizes[:, None]
    columns = np.full(used.shape, -1)
    columns[used] = chosen
    return columns, used


class QRFits:
    """Least squares for some models, each from the triangle of its own columns and y.

    `triangles` is one R for all the models, or one for each. A model is a row of booleans.

    >>> fits = QRFits(np.array([[2.0, 0, 3], [0, 1, 2], [0, 0, 1]]), np.array([[True, False]]))
    >>> fits.rss.round(6), fits.slopes, fits.variance_factors
    (array([5.]), array([[1.5, 0. ]]), array([[0.25,  nan]]))
    """

    def __init__(self, triangles: Floats, models: Bools) -> None:
        columns, self._used = columns_of(models, spare=1)
        self._models, every = models, np.arange(len(models))
        by_column = np.broadcast_to(triangles.mT, (len(models), *triangles.mT.shape[-2:]))
        own = by_column[every[:, None], columns].mT
        self._own = own if models.all() else triangle_of(own)
        # A pivot is the squared length of what the earlier columns leave of a column.
        self._pivots = self._own.diagonal(axis1=1, axis2=2) ** 2
        self.rss: Floats = self._pivots[every, self._used.sum(axis=1)]

    @property
    def smallest_pivots(self) -> Floats:
        """Near 0 for a model whose columns depend on each other."""
        return self._pivots.min(axis=1, where=self._used, initial=np.inf)

    def _solve(self, right: Floats) -> Floats:
        """R⁻¹ times `right` for each model, by back substitution. Unused places get 0."""
        own, solved = self._own, np.zeros(right.shape)
        for j in reversed(range(own.shape[-1] - 1)):
            known = (own[:, j, None, j + 1 :] @ solved[:, j + 1 :])[:, 0]
            used = self._used[:, j, None]
            np.divide(right[:, j] - known, own[:, j, j, None], out=solved[:, j], where=used)
        return solved

    @cached_property
    def inverses(self) -> Floats:
        """R⁻¹ for each model, with 0 beyond its size. The slopes' covariance is σ²R⁻¹R⁻ᵀ."""
        return self._solve(np.broadcast_to(np.eye(self._own.shape[-1]), self._own.shape))

    def _by_column(self, by_place: Floats, absent: float) -> Floats:
        values = np.full(self._models.shape, absent)
        values[self._models] = by_place[self._used]
        return values

    @property
    def slopes(self) -> Floats:
        """By model and column, with 0 for a column that is left out."""
        return self._by_column(self._solve(self._own[..., -1:])[..., 0], 0.0)

    @property
    def variance_factors(self) -> Floats:
        """Each slope's variance in units of σ², with NaN for a column that is left out."""
        return self._by_column(np.vecdot(self.inverses, self.inverses), np.nan)


def nested_rss(triangle: Floats, order: Ints) -> Floats:
    """The RSS with none, one, two … of the columns in this order, from one decomposition.

    Entry j of R's last column, squared, is what column j explains after those before it.

    >>> nested_rss(np.array([[1.0, 0, 3], [0, 1, 2], [0, 0, 1]]), np.array([1, 0])).round(6)
    array([14., 10.,  1.])
    """
    explained = triangle_of(triangle[:, np.append(order, -1)])[:, -1] ** 2
    return np.cumsum(explained[::-1])[::-1]


def resampled_triangles(basis: Floats, triangle: Floats, counts: Numbers) -> Floats:
    """R for each resample of the cases, given the QR decomposition of them all.

    Row b of `counts` says how often resample b holds each case. In the orthonormal `basis` Q, a
    resample's cross-products are well conditioned, so their Cholesky factor loses no accuracy.
    """
    cross_products = (basis.T * counts[:, None, :]) @ basis
    return np.linalg.cholesky(cross_products, upper=True) @ triangle
