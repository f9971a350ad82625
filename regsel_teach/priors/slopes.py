"""Priors on a model's slopes. Each gives the model a log weight, and its slopes a shrinkage.

All of them have Jeffreys' priors on the intercept and on σ². Then, given the shrinkage s, a slope's
posterior is a Student t about s times its least-squares estimate.
"""

from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaln

from ..arrays import Floats, Ints, Numbers
from ..design.problem import Fit
from ..errors import RegselError, finite_number
from ..interpolation import Interpolant
from .quadrature import gauss_rule, normalise, trapezium_rule


class Shrinkage(NamedTuple):
    """One value that the shrinkage may have in each model."""

    probability: Numbers
    kept: Numbers  #: s
    lost: Numbers  #: 1 − s, which subtraction would round away when the fit is nearly perfect


class SlopePrior:
    """What enumeration, averaging and the samplers need to know of a prior."""

    def log_weight(self, fit: Fit) -> Numbers:
        """The log of the marginal density of the data, up to a constant that all models share."""
        raise NotImplementedError

    def shrinkage(self, fit: Fit, n_points: int) -> list[Shrinkage]:
        """The posterior of s, as at most `n_points` values with the same first moments."""
        raise NotImplementedError

    def df(self, fit: Fit) -> Numbers:
        """The degrees of freedom of the Student t. A proper prior on the slopes uses up none."""
        return np.full(np.shape(fit.size), fit.n_cases - 1.0)


def log_marginal(rss: Numbers, n_cases: int, n_coefficients: Numbers) -> Numbers:
    """m(RSS, n): equation (10) of Liang (2002) without its prior term.

    >>> round(float(log_marginal(63.8158, 25, 1)), 4)
    -46.1065
    """
    half_df = (n_cases - n_coefficients) / 2
    return gammaln(half_df) - half_df * np.log(np.pi * rss)


@dataclass(frozen=True)
class Flat(SlopePrior):
    """Prior (7) of Liang (2002). It is improper, so its weights depend on the response's units."""

    def log_weight(self, fit: Fit) -> Numbers:
        return log_marginal(fit.rss, fit.n_cases, fit.n_coefficients)

    def shrinkage(self, fit: Fit, n_points: int) -> list[Shrinkage]:
        return [Shrinkage(1.0, 1.0, 0.0)]

    def df(self, fit: Fit) -> Numbers:
        return fit.residual_df


@dataclass(frozen=True)
class FixedG(SlopePrior):
    """Zellner's g-prior: normal about 0, with g times the covariance of the estimated slopes."""

    g: float

    def log_weight(self, fit: Fit) -> Numbers:
        return g_log_bayes_factor(fit, self.g)

    def shrinkage(self, fit: Fit, n_points: int) -> list[Shrinkage]:
        return [Shrinkage(1.0, self.g / (1 + self.g), 1 / (1 + self.g))]

    def __repr__(self) -> str:
        return f"g = {self.g:.10g}"


def g_log_bayes_factor(fit: Fit, g: float) -> Numbers:
    """The log Bayes factor against the intercept-only model, under Zellner's g-prior."""
    unexplained = fit.rss / fit.tss  # 1 − R²
    return (fit.residual_df * np.log1p(g) - (fit.n_cases - 1) * np.log1p(g * unexplained)) / 2


class MixedG(SlopePrior):
    """The g-prior, averaged over a prior on g.

    That takes an integral for each model. But for one n and one size, the integral is a smooth
    function of R², so it is computed at a few values and interpolated between them.
    """

    def log_density(self, log_g: Floats, n_cases: int) -> Floats:
        """The log of the prior density of log g."""
        raise NotImplementedError

    def log_weight(self, fit: Fit) -> Numbers:
        remainder = self._interpolate(fit, n_points=0)[..., 0]
        return np.where(fit.size == 0, 0, _likelihood_ratio(fit) / 2 + remainder)

    def shrinkage(self, fit: Fit, n_points: int) -> list[Shrinkage]:
        log_g, chances = np.split(np.moveaxis(self._interpolate(fit, n_points), -1, 0), 2)
        return list(map(Shrinkage, chances, expit(log_g), expit(-log_g)))

    def _interpolate(self, fit: Fit, n_points: int) -> Floats:
        sizes, n_cases = np.asarray(fit.size).astype(np.intp), int(fit.n_cases)
        n_sizes = 2 ** int(sizes.max(initial=31)).bit_length()  # Rounded up, to share the tables.
        density = _Density(self.log_density(_SOME_LOG_G, n_cases).tobytes(), self)
        table = _table(density, n_cases, n_sizes, n_points)
        return table(sizes, _stretch(sizes) * np.log1p(_likelihood_ratio(fit)))

    def integrate(self, n_cases: int, n_points: int, sizes: Ints, x: Floats) -> Floats:
        """What is interpolated: a Gauss rule for the shrinkage, with `n_points` points.

        With no points, it is the log Bayes factor less half of the likelihood ratio.
        """
        ratios = np.expm1(x / _stretch(sizes))
        odds = np.expm1(ratios / (n_cases - 1))[:, None]  # R²/(1 − R²)

        def log_integrand(log_g: Floats) -> Floats:
            # `g_log_bayes_factor`, with its large part cancelled on paper
            g = np.exp(log_g)
            twice = (n_cases - 1) * np.log1p(odds / (1 + g)) + sizes[:, None] * np.log1p(g)
            return self.log_density(log_g, n_cases) - twice / 2

        # The posterior of log g peaks below log n(1 + odds), and has died away by these limits.
        log_g, log_weights = trapezium_rule(log_integrand, -50, 80 + np.log(n_cases * (1 + odds)))
        chances, log_total = normalise(log_weights)
        if not n_points:
            return log_total
        # A slope's centre follows s and its scale √s, so the rule is one for polynomials in √s.
        gaps, chances = gauss_rule(expit(-log_g) / (1 + np.sqrt(expit(log_g))), chances, n_points)
        kept, lost = (1 - gaps) ** 2, gaps * (2 - gaps)
        return np.hstack([np.log(kept / lost), chances])


#: The least 1 − R² that is told apart. A fit that comes near it is refused as perfect.
_LEAST_UNEXPLAINED = 1e-32
_SOME_LOG_G = np.linspace(-30, 60, 64)


@dataclass(frozen=True)
class _Density:
    """A prior, known by its density at `_SOME_LOG_G`, so that a changed one gets a new table."""

    values: bytes
    prior: MixedG = field(compare=False)


def _stretch(sizes: Numbers) -> Numbers:
    """The integral bends more sharply for a larger model, so its table has more pieces."""
    return np.sqrt(sizes + 4)


def _likelihood_ratio(fit: Fit) -> Numbers:
    """−(n − 1) log(1 − R²): about the likelihood-ratio statistic against the intercept alone."""
    unexplained = np.fmin(np.fmax(fit.rss / fit.tss, _LEAST_UNEXPLAINED), 1)
    return (1 - fit.n_cases) * np.log(unexplained)


@lru_cache(maxsize=16)
def _table(density: _Density, n_cases: int, n_sizes: int, n_points: int) -> Interpolant:
    widest = _stretch(n_sizes) * np.log1p(-n_cases * np.log(_LEAST_UNEXPLAINED))
    integrate = partial(deepcopy(density.prior).integrate, n_cases, n_points)
    return Interpolant(integrate, n_sizes, int(widest) + 1, degree=10, n_values=2 * n_points or 1)


@dataclass(frozen=True)
class HyperG(MixedG):
    """See `hyper_g`."""

    a: float

    def log_density(self, log_g: Floats, n_cases: int) -> Floats:
        return np.log((self.a - 2) / 2) - self.a / 2 * np.log1p(np.exp(log_g)) + log_g

    def __repr__(self) -> str:
        return f"g ~ hyper-g({self.a:g})"


@dataclass(frozen=True)
class ZellnerSiow(MixedG):
    """See `zellner_siow`."""

    def log_density(self, log_g: Floats, n_cases: int) -> Floats:
        return (np.log(n_cases / (2 * np.pi)) - log_g - n_cases * np.exp(-log_g)) / 2

    def __repr__(self) -> str:
        return "g ~ Zellner–Siow"


def hyper_g(a: float = 3) -> HyperG:
    """The hyper-g prior: g has density ((a − 2)/2)(1 + g)^(−a/2), whatever n is.

    Parameters
    ----------
    a
        Above 2. At 4, g/(1 + g) is uniform. Below 4, its values near 1 are more likely.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("steam ~ .", rt.load_dataset("steam"))
    >>> round(float(models.g_posterior(g=rt.priors.hyper_g(3)).inclusion["fatty_acid"]), 4)
    0.515
    """
    if not 2 < finite_number("a", a) <= 1000:
        raise RegselError(f"a must be above 2 and at most 1,000, not {a:g}. The usual value is 3.")
    return HyperG(float(a))


def zellner_siow() -> ZellnerSiow:
    """The Zellner–Siow prior: g is inverse gamma (½, n/2), so the slopes are Cauchy.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> models.g_posterior(g=rt.priors.zellner_siow()).best.terms
    ('x1', 'x2')
    """
    return ZellnerSiow()


#: The search for a break-even point ends where RSS has fallen by a factor of e³⁰.
_LARGEST_LOG_RATIO = 30.0
_HALVINGS = 50


def break_even(on_slopes: SlopePrior, n_cases: int, size: int, r2: Floats) -> Floats:
    """The fall in n log RSS at which one more column has a Bayes factor of 1, for each R².

    It is infinite where even a perfect fit would not be enough. The method is bisection.

    >>> break_even(FixedG(13), 13, 2, np.array([0.5, 0.99])).round(2)
    array([3.36,  inf])
    """
    sizes = np.full(len(r2), float(size))
    smaller = on_slopes.log_weight(Fit(n_cases, sizes, 1 - r2, tss=1.0))

    def is_enough(log_ratio: Floats) -> Numbers:
        larger = Fit(n_cases, sizes + 1, (1 - r2) * np.exp(-log_ratio), tss=1.0)
        return on_slopes.log_weight(larger) > smaller

    low, high = np.zeros(len(r2)), np.full(len(r2), _LARGEST_LOG_RATIO)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        enough = is_enough(middle)
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    return np.where(high < _LARGEST_LOG_RATIO, n_cases * high, np.inf)


def as_g_prior(g: float | SlopePrior | None, n_cases: int) -> SlopePrior:
    """The prior that a number, or a prior, stands for. With neither, g = n."""
    if isinstance(g, SlopePrior):
        return deepcopy(g)  # A result must not change if its prior is changed later.
    if callable(g) or hasattr(g, "log_weight"):
        raise RegselError("g must be a number, rt.priors.hyper_g(3) or rt.priors.zellner_siow().")
    if (spread := finite_number("g", n_cases if g is None else g)) <= 0:
        raise RegselError(f"g must be positive, not {spread:g}. Leave it out to use g = n.")
    return FixedG(spread)
