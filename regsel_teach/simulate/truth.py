"""A population whose true model is known, and samples from it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..design.problem import Problem
from ..errors import RegselError, finite_number, whole_number

MOST_CASES = 1_000_000
MOST_SLOPES = 500
MOST_CELLS = 50_000_000
#: Past this ratio of a slope to the noise, rounding errors would begin to pass for noise.
STRONGEST_SLOPE = 1e6
Streams = Callable[[str], np.random.Generator]


@dataclass(frozen=True)
class Truth:
    """The population y = Σ slopeⱼ xⱼ + ε, with normal predictors and normal noise.

    Parameters
    ----------
    slopes
        One for each candidate predictor. The true model has those whose slope is not zero.
    noise
        The standard deviation σ of ε.
    correlation
        Predictors have mean 0 and variance 1, and xᵢ and xⱼ have correlation ρ^|i − j|.

    Examples
    --------
    >>> Truth([1, 0], noise=0.5).sample(3, seed=0).round(2)
         x1    x2     y
    0  0.13 -0.13  0.45
    1  0.10 -0.54  0.29
    2  1.30  0.95  0.95
    """

    slopes: Sequence[float]
    noise: float = 1.0
    correlation: float = 0.0

    def __post_init__(self) -> None:
        if not pd.api.types.is_list_like(self.slopes, allow_sets=False) or isinstance(
            self.slopes, dict
        ):
            raise RegselError(f"slopes must be a list such as [1, 0.5, 0], not {self.slopes!r}.")
        slopes = tuple(finite_number("Each slope", slope) for slope in self.slopes)
        object.__setattr__(self, "slopes", slopes)
        if not 1 <= len(slopes) <= MOST_SLOPES:
            raise RegselError(f"Give from 1 to {MOST_SLOPES} slopes, not {len(slopes):,}.")
        if not 1e-50 <= finite_number("noise", self.noise) <= 1e50:
            raise RegselError(
                f"noise is a standard deviation, from 1e-50 to 1e50, and cannot be {self.noise:g}."
            )
        if max(map(abs, slopes)) > STRONGEST_SLOPE * self.noise:
            raise RegselError(
                f"A slope is over {STRONGEST_SLOPE:,.0f} times the noise, so every fit would be "
                "all but perfect. Give smaller slopes or more noise."
            )
        if abs(finite_number("correlation", self.correlation)) > 0.9999:
            raise RegselError(
                f"correlation must lie between -0.9999 and 0.9999, and {self.correlation} does not."
            )

    @property
    def n_predictors(self) -> int:
        """k, the number of candidates."""
        return len(self.slopes)

    @property
    def terms(self) -> list[str]:
        """The predictors' names, x1 to xk."""
        return [f"x{j + 1}" for j in range(self.n_predictors)]

    @property
    def included(self) -> Bools:
        """The true model."""
        return np.array(self.slopes) != 0

    @cached_property
    def root(self) -> Floats:
        """The upper triangle U for which UᵀU is the covariance of [x y].

        It is to the population what the R of a QR decomposition is to a sample.
        """
        k = self.n_predictors
        lags = np.abs(np.subtract.outer(np.arange(k), np.arange(k)))
        root = np.zeros((k + 1, k + 1))
        root[:k, :k] = np.linalg.cholesky(float(self.correlation) ** lags, upper=True)
        root[:k, k] = root[:k, :k] @ np.array(self.slopes)
        root[k, k] = self.noise
        return root

    def sample(self, n_cases: int, seed: int = 0) -> pd.DataFrame:
        """One data set, with columns x1 to xk and y.

        Parameters
        ----------
        n_cases
            The number of rows.
        seed
            The same seed gives the same data.

        Examples
        --------
        >>> Truth([1, 0.5, 0]).sample(50, seed=1).shape
        (50, 4)
        """
        shape = whole_number("n_cases", n_cases, 1, MOST_CASES), self.n_predictors + 1
        if shape[0] * shape[1] > MOST_CELLS:
            raise RegselError(f"A sample can hold {MOST_CELLS:,} numbers. Ask for fewer cases.")
        normal = np.random.default_rng(whole_number("seed", seed)).standard_normal(shape)
        return pd.DataFrame(normal @ self.root, columns=[*self.terms, "y"])

    def excess_error(self, estimates: Floats, n_cases: int) -> Floats:
        """How far the squared error on a new case exceeds σ², in units of σ²/n, on average.

        Wrong slopes b add d = (b − β)ᵀ Σ (b − β). The intercept then adds (σ² + d)/n, since the
        sample means are independent of b. In these units each estimated coefficient costs about 1.

        Parameters
        ----------
        estimates
            The slopes b, along the last axis.
        n_cases
            The size of the sample that they came from.

        Examples
        --------
        >>> round(float(Truth([1, 0]).excess_error(np.array([1.0, 0.1]), n_cases=99)), 2)
        2.0
        """
        misses = (estimates - np.array(self.slopes)) @ self.root[:-1, :-1].T / self.noise
        return 1 + (n_cases + 1) * np.sum(misses**2, axis=-1)


def random_streams(seed: int) -> Streams:
    """A generator for each named purpose, so that no purpose's draws disturb another's."""
    return cache(lambda purpose: np.random.default_rng([seed, *purpose.encode()]))


@dataclass(frozen=True, eq=False)
class Samples:
    """Data sets from one population, each held as its triangle, and drawn without any cases.

    Every fit depends on the cases only through R, the triangle of centred [X y]. For independent
    standard normal columns the entries of R are independent too (Bartlett's decomposition):
    standard normal above the diagonal, and the root of a χ² with n − 1 − j degrees of freedom at
    place j on it. So a million cases cost no more than twenty, and nothing is approximated.
    """

    truth: Truth
    n_cases: int
    triangles: Floats
    streams: Streams
    purpose: str

    @classmethod
    def draw(
        cls, truth: Truth, n_cases: int, runs: int, streams: Streams, purpose: str = "data"
    ) -> "Samples":
        side = truth.n_predictors + 1
        places = np.arange(side)
        normals = streams(f"{purpose}: above").standard_normal((runs, places.sum()))
        squares = streams(f"{purpose}: diagonal").chisquare(n_cases - 1 - places, (runs, side))
        standard = np.zeros((runs, side, side))
        for row, above in enumerate(np.split(normals, np.cumsum(places[:0:-1]), axis=1)):
            standard[:, row, row], standard[:, row, row + 1 :] = np.sqrt(squares[:, row]), above
        return cls(truth, n_cases, standard @ truth.root, streams, purpose)

    def __len__(self) -> int:
        return len(self.triangles)

    @cached_property
    def problems(self) -> Problem:
        return Problem.of_triangle(self.n_cases, self.triangles, np.zeros(self.triangles.shape[:2]))

    def independent(self, purpose: str, n_cases: int) -> "Samples":
        """As many other samples from the same population."""
        return self.draw(self.truth, n_cases, len(self), self.streams, purpose)

    def cases(self) -> Iterator[Floats]:
        """For each triangle in turn, a centred [X y] that has it.

        In the QR decomposition of centred normal data, Q is independent of R. So the Q of any
        other normal sample completes the data set.
        """
        rng = self.streams(f"{self.purpose}: cases")
        for triangle in self.triangles:
            normal = rng.standard_normal((self.n_cases, len(triangle)))
            q, r = np.linalg.qr(normal - normal.mean(axis=0))
            yield q * np.sign(np.diag(r)) @ triangle  # Libraries differ in their signs.
