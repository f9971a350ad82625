"""The ways to weight a model by its size and RSS. Enumeration and the samplers share them.

In Liang (2002) the penalty α and the prior inclusion probability μ determine each other. That link
is in log odds, log(μ/(1 − μ)), since μ itself rounds to 0 or 1 long before they fail.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..arrays import Numbers
from ..design.design import Design
from ..design.problem import Fit, Problem
from ..errors import RegselError, finite_number, quoted
from ..priors.models import FixedMu, ModelPrior, as_model_prior
from ..priors.slopes import Flat, SlopePrior, as_g_prior
from ..scores.criteria import CRITERIA, Criterion, as_criterion, fpe_alpha

DEFAULT_ALPHA = 2.0
LARGEST_ALPHA = 1e12


def log_odds_from_alpha(alpha: Numbers, n_cases: int, sigma2_full: Numbers) -> Numbers:
    """logit μ_α = −α/2 − ½ log(2π σ̂²ₖ) − 1/(2(n − 1)).

    >>> round(float(log_odds_from_alpha(2, 25, 0.569746**2)), 4)
    -1.3772
    """
    return -alpha / 2 - np.log(2 * np.pi * sigma2_full) / 2 - 1 / (2 * (n_cases - 1))


def alpha_from_log_odds(log_odds: Numbers, n_cases: int, sigma2_full: Numbers) -> Numbers:
    """The inverse: a straight line, so every μ has exactly one α."""
    return 2 * (log_odds_from_alpha(0, n_cases, sigma2_full) - log_odds)


@dataclass(frozen=True)
class Weighting:
    """A posterior over models: a prior on the slopes, and a prior on the models."""

    on_slopes: SlopePrior
    on_models: ModelPrior | None
    n_predictors: int
    alpha: float | None = None

    def log_weight(self, fit: Fit) -> Numbers:
        """Bayes' rule, up to a constant. With Liang's priors it is his equation (10)."""
        assert self.on_models is not None
        prior = self.on_models.log_weight(fit.size, self.n_predictors)
        return prior + self.on_slopes.log_weight(fit)

    @property
    def log_odds(self) -> float | None:
        """logit μ, if μ is one number."""
        return float(self.on_models.log_odds) if isinstance(self.on_models, FixedMu) else None

    @property
    def mu(self) -> float | None:
        return None if self.log_odds is None else float(expit(self.log_odds))

    @property
    def title(self) -> str:
        if not isinstance(self.on_slopes, Flat):
            return f"Posterior under the g-prior, at {self.on_slopes} and {self.on_models}"
        if self.alpha is None:
            return f"Posterior at {self.on_models} (no α: the full model gives no σ̂ₖ)"
        return f"Posterior at α = {self.alpha:.4g}, {self.on_models}"


class Boltzmann(Weighting):
    """The weights that Theorem 2.1 of Liang (2002) says are close to his posterior."""

    def log_weight(self, fit: Fit) -> Numbers:
        """Equation (15): −FPE_α / 2σ̂²ₖ."""
        assert self.alpha is not None
        return -fpe_alpha(self.alpha)(fit) / (2 * fit.sigma2_full)

    @property
    def title(self) -> str:
        return f"Boltzmann weights at α = {self.alpha:.4g}"


@dataclass(frozen=True, kw_only=True)
class CriterionWeights(Weighting):
    """Akaike weights, and their like for other criteria. An undefined score has no weight."""

    rule: Criterion

    def log_weight(self, fit: Fit) -> Numbers:
        return -self.rule.loss_of(fit) / 2

    @property
    def title(self) -> str:
        return f"{self.rule.label} weights"


def liang(data: Design | Problem, alpha: float | None = None, mu: float | None = None) -> Weighting:
    """The posterior of Liang (2002), by α or by μ."""
    if data.wide and alpha is None and mu is not None:  # Without σ̂ₖ, no α matches this μ.
        return Weighting(Flat(), _fixed(mu), data.n_predictors)
    penalty, prior = _alpha_and_mu(data, alpha, mu)
    return Weighting(Flat(), prior, data.n_predictors, penalty)


def boltzmann(
    data: Design | Problem, alpha: float | None = None, mu: float | None = None
) -> Weighting:
    """Equation (15) of Liang (2002), by α or by μ."""
    penalty, prior = _alpha_and_mu(data, alpha, mu)
    return Boltzmann(Flat(), prior, data.n_predictors, penalty)


def g_prior(
    data: Design | Problem, g: float | SlopePrior | None = None, mu: float | ModelPrior = 0.5
) -> Weighting:
    """The posterior under Zellner's g-prior. Each of g and μ is a number, or has a prior."""
    return Weighting(as_g_prior(g, data.n_cases), as_model_prior(mu), data.n_predictors)


def criterion_weights(data: Design | Problem, criterion: str | Criterion) -> Weighting:
    """Weights in proportion to exp(−score/2)."""
    rule = as_criterion(criterion)
    if not rule.on_likelihood_scale:
        suitable = [name for name, other in CRITERIA.items() if other.on_likelihood_scale]
        raise RegselError(
            f"{rule.label} is not on the scale of a log likelihood, so it gives no weights. "
            f"Those that do are {quoted(suitable)}. For FPE_α use boltzmann(alpha)."
        )
    return CriterionWeights(Flat(), None, data.n_predictors, rule=rule)


def checked_alpha(alpha: object) -> float:
    """Return a penalty as a float, or explain why it is not one."""
    penalty = finite_number("alpha", alpha)
    if abs(penalty) > LARGEST_ALPHA:
        raise RegselError(
            f"alpha must lie within ±{LARGEST_ALPHA:g}; the usual values are 1 to 10."
        )
    return penalty


def _fixed(mu: float) -> FixedMu:
    if not isinstance(prior := as_model_prior(mu), FixedMu):
        raise RegselError(
            "Under Liang's flat prior, what μ means depends on the response's units, so the data "
            "cannot choose it. Use the g-prior: models.g_posterior(mu=rt.priors.beta(1, 1))."
        )
    return prior


def _alpha_and_mu(
    data: Design | Problem, alpha: float | None, mu: float | None
) -> tuple[float, FixedMu]:
    if alpha is not None and mu is not None:
        raise RegselError("Give alpha or mu, not both: each determines the other.")
    null = data.fit(0, data.tss)
    if mu is not None:
        prior = _fixed(mu)
        return float(alpha_from_log_odds(prior.log_odds, null.n_cases, null.sigma2_full)), prior
    penalty = checked_alpha(DEFAULT_ALPHA if alpha is None else alpha)
    return penalty, FixedMu(log_odds_from_alpha(penalty, null.n_cases, null.sigma2_full))
