"""Theorem 2.1 of Liang (2002): the posterior is nearly the Boltzmann distribution of FPE_α."""

from ..weights.weighting import boltzmann
from .derivation import Derivation
from .expressions import HALF, PI, Symbol, log, log_gamma
from .posterior import degrees_of_freedom, log_marginal, prior_log_odds, reward
from .prediction_error import penalised_rss
from .working import Working


def _three_approximations(w: Working, nu: Symbol) -> None:
    """Each is shown as it enters the log posterior, so that the three errors add up."""
    n, p, variance = w.n, w.p, w.full_variance
    stirling = (nu - 1) / 2 * log(nu / 2) - nu / 2 + HALF * log(2 * PI)
    w.approximate(
        r"First approximation: Stirling's formula (12), which is good unless $\nu$ is tiny.",
        log_gamma(nu / 2),
        stirling,
    )
    excess = w.step(
        r"Let $\varepsilon$ be the share by which the model's own estimate of the variance exceeds "
        "the full model's. With enough cases it is near 0, unless the model lacks something that "
        "matters.",
        r"\varepsilon",
        w.rss / (nu * variance) - 1,
    )
    by_fit, by_size = -(nu / 2 * log(1 + excess)), -(HALF * log(1 - p / (n - 1)))
    w.step(
        r"Put Stirling's formula into $m$, and write RSS as $\nu\hat\sigma^2_k (1 + \varepsilon)$. "
        r"As in (13), what results is $m_1 - (\nu/2) \log(1 + \varepsilon) - \tfrac12 \log(1 - "
        r"p/(n - 1))$, where $m_1$ is linear in $\nu$.",
        "m_1",
        -(nu / 2 * (1 + log(2 * PI * variance))) + HALF * log(4 * PI / (n - 1)),
    )
    w.approximate(
        r"Second approximation: $\log(1 + \varepsilon) \approx \varepsilon$. This is the one that "
        r"fails for a model that underfits, and its error is never positive.",
        by_fit,
        -(nu / 2 * excess),
        nu / 2 - w.rss / (2 * variance),
    )
    w.approximate(
        "Third approximation: the same expansion of the other logarithm, which is good when $n$ is "
        "much larger than $p$.",
        by_size,
        p / (2 * (n - 1)),
    )


def theorem_2_1(w: Working, alpha: float | None = None, mu: float | None = None) -> Derivation:
    """From equation (10) to equation (11)."""
    prior, from_mu = boltzmann(w.model.design, alpha, mu), mu is not None
    w.idea = (
        r"At $\mu = \mu_\alpha$, the log posterior of a model is nearly a constant minus "
        r"$\mathrm{FPE}_\alpha/(2\hat\sigma^2_k)$. The proof makes three approximations to "
        "equation (10). After them it is linear in RSS and in the number of predictors."
    )
    n, p, p_prime, rss, variance = w.n, w.p, w.p_prime, w.rss, w.full_variance
    log_odds, nu = prior_log_odds(w, prior, from_mu), degrees_of_freedom(w)
    penalty = Symbol(r"\alpha", prior.alpha)
    if from_mu:
        reason = r"Find the penalty $\alpha$ for which this $\mu$ is $\mu_\alpha$."
        w.step(reason, penalty.latex, -(2 * (log_odds + reward(w))))
    marginal = w.step("Start from the exact log marginal density.", "m", log_marginal(nu, rss))
    exact = w.step(
        "Equation (10) adds the prior, to give the log of the model's posterior weight.",
        r"\log W",
        p * log_odds + marginal,
    )
    _three_approximations(w, nu)
    w.step(
        r"Add $p\lambda$, $m_1$ and the two simplified terms, and put $\nu = n - 1 - p$. RSS "
        r"appears only as $-\mathrm{RSS}/(2\hat\sigma^2_k)$. The multiples of $p$ come to $pb$, "
        r"and $\mu_\alpha$ was chosen to make $b = -\alpha/2$.",
        "b",
        log_odds + reward(w),
    )
    constant = w.step(
        r"What is left is the same for every model. It includes $\alpha/2$, because "
        r"$\mathrm{FPE}_\alpha$ also has a penalty for the intercept.",
        "C",
        penalty / 2 - (n - 1) / 2 * log(2 * PI * variance) + HALF * log(4 * PI / (n - 1)),
    )
    fpe = w.step(
        "The terms in RSS and in $p$ are those of equation (3).",
        r"\mathrm{FPE}_\alpha",
        penalised_rss(rss, penalty, p_prime, variance),
    )
    w.approximate(
        "This is the theorem, equation (11). Its error is the sum of the three errors above.",
        exact - constant,
        -(fpe / (2 * variance)),
    )
    w.remark = (
        "An error that all models share cancels when weights become probabilities. A model that "
        "underfits has a large negative error. That is harmless if the posterior gives such models "
        r"little probability. But a large $\alpha$ can give them most of it, and then the two "
        "distributions are far apart. Their total variation shows which is the case."
    )
    return w.finish("Theorem 2.1 of Liang (2002)", prior.log_weight(w.model.statistics))
