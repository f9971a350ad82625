"""Batches of simulated data sets, drawn without drawing any cases.

Every fit depends on the cases only through R, the triangle in the QR decomposition of centred
[X y]. For independent standard normal columns the entries of R are independent too (Bartlett's
decomposition): standard normal above the diagonal, and the root of a χ² with n − 1 − j degrees of
freedom at place j on it. So a million cases cost no more than twenty, and nothing is approximated.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ..arrays import Floats
from ..design.problem import Problem
from .truth import Truth

Streams = Callable[[str], np.random.Generator]


def random_streams(seed: int) -> Streams:
    """A generator for each named purpose, so that no purpose's draws disturb another's."""
    return cache(lambda purpose: np.random.default_rng([seed, *purpose.encode()]))


@dataclass(frozen=True, eq=False)
class Samples:
    """Data sets from one population, each held as its triangle."""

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
        rows, columns = np.triu_indices(side, 1)
        places = np.arange(side)
        normals = streams(f"{purpose}: above").standard_normal((runs, len(rows)))
        squares = streams(f"{purpose}: diagonal").chisquare(n_cases - 1 - places, (runs, side))
        standard = np.zeros((runs, side, side))
        standard[:, rows, columns], standard[:, places, places] = normals, np.sqrt(squares)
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
