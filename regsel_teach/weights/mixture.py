"""Mixtures of Student t distributions, with a spike at 0: the posterior of a slope over models."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import stdtr, stdtrit

from ..arrays import Floats, Ints, Numbers, Rows, batches
from ..interpolation import Interpolant

_MOST_STEPS = 200
_HALF_OF_PIECES = 256


@dataclass(frozen=True, eq=False)
class Mixture:
    """A mixture in each row, with a component in each column.

    Examples
    --------
    >>> one = np.ones((1, 1))
    >>> Mixture(one, 0 * one, one, np.array([10])).quantile(0.975).round(4)
    array([2.2281])
    """

    weights: Floats  #: in each row they add up to 1, less the spike
    centres: Floats
    scales: Floats
    df: Ints  #: for each column
    spike: Numbers = 0.0  #: the probability of exactly 0

    def cdf_and_density(self, x: Floats, rows: Rows = slice(None)) -> tuple[Floats, Floats]:
        """The probability below x, and the density at x, in some rows. The spike is left out."""
        below, density = np.zeros((2, len(x)))
        for part in batches(len(self.df), 8 * len(x)):
            weights, scales = self.weights[rows, part], self.scales[rows, part]
            z = (x[:, None] - self.centres[rows, part]) / scales
            probabilities, densities = student_t(self.df[part], z)
            below += np.vecdot(weights, probabilities)
            density += np.vecdot(weights, densities / scales)
        return below, density

    def interval(self, level: float) -> tuple[Floats, Floats]:
        """The ends of the interval that leaves at most (1 − level)/2 on each side."""
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def quantile(self, probability: float) -> Floats:
        """The value in each row that has this probability below it."""
        if not np.any(self.spike):
            return self._solve(
                np.full(len(self.centres), probability), np.arange(len(self.centres))
            )
        # It is 0 itself, unless the probability is used up before 0, or is still short after it.
        before_zero = self._negative > probability
        rows = np.flatnonzero(before_zero | (self._negative + self.spike < probability))
        result = np.zeros(len(self.centres))
        without_spike = np.where(before_zero, probability, probability - self.spike)
        result[rows] = self._solve(without_spike[rows], rows)
        return result

    @cached_property
    def _negative(self) -> Floats:
        return self.cdf_and_density(np.zeros(len(self.centres)))[0]

    @cached_property
    def _outline(self) -> Floats:
        """By row: the total weight, the mean, the spread, the mean df, and the widest reach."""
        total = np.maximum(self.weights.sum(axis=1), 1e-300)
        mean = np.vecdot(self.weights, self.centres) / total
        offsets = self.centres - mean[:, None]
        reach = np.abs(offsets).max(axis=1, initial=0), self.scales.max(axis=1, initial=0)
        spread = np.sqrt(np.vecdot(self.weights, offsets**2 + self.scales**2) / total)
        return np.array([total, mean, spread, self.weights @ self.df / total, *reach])

    def _solve(self, targets: Floats, rows: Ints) -> Floats:
        """Newton's method, with bisection whenever it leaves the range that holds the answer."""
        if not len(rows):
            return np.zeros(0)
        total, mean, spread, df, furthest, widest = self._outline[:, rows]
        x = mean + spread * stdtrit(df, targets / total)
        reach = furthest + 2 * widest * (1 + np.abs(stdtrit(self.df.min(), targets / total)))
        low, high, tails = mean - reach, mean + reach, np.minimum(targets, total - targets)
        x, todo = np.clip(x, low, high), np.arange(len(rows))
        for _ in range(_MOST_STEPS):
            unsolved = slice(None) if len(todo) == len(self.centres) else rows[todo]
            below, density = self.cdf_and_density(x[todo], unsolved)
            excess = below - targets[todo]
            low[todo] = np.where(excess < 0, x[todo], low[todo])
            high[todo] = np.where(excess > 0, x[todo], high[todo])
            with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
                newton = x[todo] - excess / density
            inside = (newton >= low[todo]) & (newton <= high[todo])
            x[todo] = np.where(inside, newton, (low[todo] + high[todo]) / 2)
            # A Newton step squares the error, so one taken from this close lands within rounding.
            solved = inside & (np.abs(excess) < 1e-5 * tails[todo])
            todo = todo[~solved & (high[todo] - low[todo] > 4 * np.spacing(np.abs(x[todo])))]
            if not len(todo):
                break
        return x


def student_t(df: Ints, z: Floats) -> tuple[Floats, Floats]:
    """The distribution function and the density, from a table that is within 1e-10 of SciPy's.

    >>> [round(float(value[0]), 6) for value in student_t(np.array([1]), np.array([1.0]))]
    [0.75, 0.159155]
    """
    # z/(4 + |z|) maps the whole line into (−1, 1), which the table's pieces cover.
    stretch = _HALF_OF_PIECES / (4 + np.abs(z))
    x = z * stretch + _HALF_OF_PIECES
    np.minimum(x, 2 * _HALF_OF_PIECES - 1e-13, out=x)
    least = int(df.min()) // 64 * 64
    value, slope = _table(least, (int(df.max()) - least) // 64 * 64 + 64).with_slope(df - least, x)
    return value[..., 0], slope[..., 0] * stretch**2 * (4 / _HALF_OF_PIECES)


@lru_cache(maxsize=8)
def _table(least_df: int, n_rows: int) -> Interpolant:
    def distribution(rows: Ints, x: Floats) -> Floats:
        squeezed = x / _HALF_OF_PIECES - 1
        return stdtr(least_df + rows, 4 * squeezed / (1 - np.abs(squeezed)))[:, None]

    return Interpolant(distribution, n_rows, 2 * _HALF_OF_PIECES, degree=4)
