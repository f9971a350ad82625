"""Priors on which model is true. Each gives a log weight that depends on the size alone."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaln, expit, logit

from ..arrays import Numbers
from ..errors import RegselError, finite_number, proportion
from .slopes import SlopePrior


@dataclass(frozen=True)
class FixedMu:
    """Equation (6) of Liang (2002): each column is in with probability μ.

    It is held as logit μ, since μ itself rounds to 0 or 1 long before that fails.
    """

    log_odds: Numbers

    def log_weight(self, size: Numbers, n_predictors: int) -> Numbers:
        """log μᵖ(1 − μ)ᵏ⁻ᵖ, up to a constant."""
        return size * self.log_odds

    def __repr__(self) -> str:
        if -690 < self.log_odds < 9:
            return f"μ = {expit(self.log_odds):.4g}"
        return f"logit μ = {self.log_odds:.4g}"


@dataclass(frozen=True)
class BetaMu:
    """Equation (6), averaged over a beta distribution of μ. See `beta`."""

    a: float
    b: float

    def log_weight(self, size: Numbers, n_predictors: int) -> Numbers:
        """log B(a + p, b + k − p), up to a constant."""
        return betaln(self.a + size, self.b + n_predictors - size)

    def __repr__(self) -> str:
        return f"μ ~ beta({self.a:g}, {self.b:g})"


ModelPrior = FixedMu | BetaMu


def beta(a: float = 1, b: float = 1) -> BetaMu:
    """A beta prior on μ. The more useless candidates there are, the more it asks of each.

    A model with p of the k columns has prior weight B(a + p, b + k − p), the beta–binomial prior.

    Parameters
    ----------
    a, b
        Positive numbers. The mean of μ is a/(a + b). With 1 and 1, every size is equally likely.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> models.g_posterior(mu=rt.priors.beta(1, 1)).best.terms
    ('x1', 'x2')
    """
    for name, value in (("a", a), ("b", b)):
        if not 1e-6 <= finite_number(name, value) <= 1e6:
            raise RegselError(f"{name} must be from 1e-6 to 1e6, not {value:g}. Try beta(1, 1).")
    return BetaMu(float(a), float(b))


def size_penalty(
    on_models: ModelPrior,
    g: float,
    size: Numbers,
    n_predictors: int,
) -> Numbers:
    """The α for one more column, in a model that has `size` of them, under the g-prior.

    >>> size_penalty(beta(1, 1), 45, np.array([0, 2, 4]), 5).round(2)
    array([7.05, 3.83, 0.61])
    """
    larger = on_models.log_weight(size + 1, n_predictors)
    smaller = on_models.log_weight(size, n_predictors)
    return np.log1p(g) - 2 * (larger - smaller)


def as_model_prior(mu: float | ModelPrior) -> ModelPrior:
    """The prior that a number, or a prior, stands for."""
    if isinstance(mu, SlopePrior):
        raise RegselError(
            f"{mu!r} is a prior for g. For mu, give a number or rt.priors.beta(1, 1)."
        )
    return mu if isinstance(mu, ModelPrior) else FixedMu(float(logit(proportion("mu", mu))))
