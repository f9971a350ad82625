"""A quick stand-in for a slow, smooth function that is needed for millions of models."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev, polynomial

from .arrays import Floats, Ints, batches


class Interpolant:
    """f(row, x), for whole rows and 0 ≤ x < `n_pieces`, as a polynomial on each unit interval.

    A piece passes through f at Chebyshev's points, where the error is close to the least possible.
    It is made when it is first needed. f returns one value for each x, along a last axis of
    `n_values`.

    >>> exponential = Interpolant(lambda row, x: np.exp(row * x)[:, None], 3, 2, degree=10)
    >>> exponential(np.array([1, 2]), np.array([1.0, 0.25]))[:, 0].round(8)
    array([2.71828183, 1.64872127])
    """

    def __init__(
        self,
        function: Callable[[Ints, Floats], Floats],
        n_rows: int,
        n_pieces: int,
        degree: int,
        n_values: int = 1,
    ) -> None:
        self._function, self._n_pieces = function, n_pieces
        self._points = chebyshev.chebpts1(degree + 1) / 2  # measured from a piece's middle
        self._coefficients = np.zeros((degree + 1, n_rows * n_pieces, n_values))
        self._made = np.zeros(n_rows * n_pieces, bool)

    def __call__(self, rows: Ints, x: Floats) -> Floats:
        pieces, offsets = self._locate(rows, x)
        # `_locate` has checked the pieces, and with mode="clip" NumPy does not check them again.
        value = self._coefficients[-1].take(pieces, axis=0, mode="clip")
        for coefficients in self._coefficients[-2::-1]:  # Horner's rule
            value *= offsets
            value += coefficients.take(pieces, axis=0, mode="clip")
        return value

    def with_slope(self, rows: Ints, x: Floats) -> tuple[Floats, Floats]:
        """The values, and their derivatives in x."""
        pieces, offsets = self._locate(rows, x)
        slope = self._coefficients[-1].take(pieces, axis=0, mode="clip")
        value = slope * offsets + self._coefficients[-2].take(pieces, axis=0, mode="clip")
        for coefficients in self._coefficients[-3::-1]:
            slope *= offsets
            slope += value
            value *= offsets
            value += coefficients.take(pieces, axis=0, mode="clip")
        return value, slope

    def _locate(self, rows: Ints, x: Floats) -> tuple[Ints, Floats]:
        whole = np.floor(x)
        pieces = whole.astype(np.intp)
        pieces += rows * self._n_pieces
        if not (made := self._made.take(pieces)).all():
            self._make(np.flatnonzero(np.bincount(pieces[~made])))
        whole += 0.5
        return pieces, (x - whole)[..., None]

    def _make(self, pieces: Ints) -> None:
        powers = polynomial.polyvander(self._points, len(self._points) - 1)
        for batch in batches(len(pieces), self._coefficients[:, 0].size * 100):
            rows, starts = np.divmod(pieces[batch], self._n_pieces)
            x = self._points[:, None] + starts + 0.5
            values = self._function(np.tile(rows, len(x)), x.ravel()).reshape(len(x), -1)
            solved = np.linalg.solve(powers, values)
            self._coefficients[:, pieces[batch]] = solved.reshape(len(x), len(rows), -1)
        self._made[pieces] = True
