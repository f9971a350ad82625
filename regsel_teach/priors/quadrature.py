"""Sums and integrals of weights that are known by their logarithms."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Numbers


def normalise(log_weights: Floats) -> tuple[Floats, Floats]:
    """Turn log weights into probabilities along the last axis, in place. Also gives the log total.

    >>> normalise(np.log([1.0, 3.0]) + 1000)[0].round(2)
    array([0.25, 0.75])
    """
    largest = log_weights.max(axis=-1, keepdims=True)
    log_weights -= largest  # The largest weight is now e⁰, so nothing overflows.
    weights = np.exp(log_weights, out=log_weights)
    total = weights.sum(axis=-1, keepdims=True)
    weights /= total
    return weights, largest + np.log(total)


def trapezium_rule(
    log_integrand: Callable[[Floats], Floats], low: Numbers, high: Floats
) -> tuple[Floats, Floats]:
    """Points and log weights for one integral in each row. `high` is a column of upper limits.

    A coarse look finds where the integrand is above rounding, and the points go there. For a
    smooth function that dies away at both ends, the rule's error falls exponentially.
    """
    coarse = low + (high - low) * np.linspace(0, 1, 96)
    values = log_integrand(coarse)
    matters = values > values.max(axis=1, keepdims=True) - 32
    margin = coarse[:, 1:2] - coarse[:, :1]
    low = coarse.min(axis=1, where=matters, initial=np.inf, keepdims=True) - margin
    high = coarse.max(axis=1, where=matters, initial=-np.inf, keepdims=True) + margin
    points = low + (high - low) * np.linspace(0, 1, 256)
    return points, log_integrand(points) + np.log((high - low) / 255)


def gauss_rule(values: Floats, chances: Floats, n_points: int) -> tuple[Floats, Floats]:
    """For the distribution in each row, a few points that share its first 2·n_points − 1 moments.

    They are the eigenvalues of multiplication by the variable, in the basis of the distribution's
    orthogonal polynomials (the Golub–Welsch method).
    """
    mean = np.vecdot(values, chances)[:, None]
    sd = np.sqrt(np.vecdot((values - mean) ** 2, chances))[:, None]
    z = ((values - mean) / sd)[..., None]
    powers = np.cumprod(np.dstack([np.sqrt(chances), *[z] * (n_points - 1)]), axis=2)
    basis = np.linalg.qr(powers).Q
    points, vectors = np.linalg.eigh(basis.mT @ (z * basis))
    return mean + sd * points, vectors[:, 0] ** 2
