"""Equation (10) of Liang (2002), and the link between its prior and the penalty α."""

import numpy as np

from ..arrays import Floats
from ..scores.model import Model
from ..weights.weighting import Weighting, boltzmann, liang
from .derivation import Derivation
from .expressions import HALF, PI, Expression, Symbol, Total, log, log_gamma, logistic
from .prediction_error import given_alpha
from .working import Working

LOG_ODDS = r"\lambda"


def log_marginal(nu: Expression, rss: Symbol) -> Expression:
    """m, for a fit with `nu` residual degrees of freedom."""
    return log_gamma(nu / 2) - nu / 2 * log(PI * rss)


def degrees_of_freedom(w: Working) -> Symbol:
    """The step to ν."""
    return w.step("Count the residual degrees of freedom.", r"\nu", w.n - w.p_prime)


def _gain(variance: Expression, n: Symbol) -> Expression:
    return HALF * log(2 * PI * variance) + 1 / (2 * (n - 1))


def reward(w: Working) -> Expression:
    """What a predictor that leaves RSS unchanged adds to the log marginal, by Theorem 2.1."""
    return _gain(w.full_variance, w.n)


def prior_log_odds(w: Working, prior: Weighting, from_mu: bool) -> Symbol:
    """The step to the log odds of μ, from μ itself or from α."""
    reason = r"Each predictor column is in the model with prior probability $\mu$. "
    if from_mu:
        mu = w.given(r"\mu", prior.mu, "the prior probability of each predictor column")
        return w.step(reason + "Take the log of the odds.", LOG_ODDS, log(mu / (1 - mu)))
    return w.step(
        reason + r"Choose $\mu = \mu_\alpha$, whose log odds are these.",
        LOG_ODDS,
        -(given_alpha(w, prior.alpha) / 2) - reward(w),
    )


def _rotated_slopes(model: Model) -> Floats:
    """γ̂ without the intercept: the response's coordinates on the model's orthonormal columns."""
    design = model.design
    columns = np.append(model.included[design.term_of_column], True)
    return np.linalg.qr(design.problem.triangle[:, columns]).R[:-1, -1] * np.sqrt(design.tss)


def posterior(w: Working, alpha: float | None = None, mu: float | None = None) -> Derivation:
    """Equation (10), by integrating out γ and then σ²."""
    prior = liang(w.model.design, alpha, mu)
    w.idea = (
        "By Bayes' rule, the probability of a model $M$ given the responses $Y$ is proportional "
        "to its prior probability times the density that it gave to $Y$. To find that density, "
        r"integrate the unknown coefficients $\beta$ and error variance $\sigma^2$ out of the "
        "likelihood $L$."
    )
    n, p, p_prime, rss = w.n, w.p, w.p_prime, w.rss
    w.step(
        "Write the model's columns as $X = Z R$, where $Z$ has orthonormal columns and $R$ is "
        r"triangular, and change to the coefficients $\gamma = R\beta$. Their estimates are "
        r"$\hat\gamma = Z^\top Y$, and by Pythagoras $\|Y - Z\gamma\|^2 = \mathrm{RSS} + "
        r"\|\gamma - \hat\gamma\|^2$. To get RSS, subtract from TSS the squared estimate "
        "for each of the $p$ columns after the intercept.",
        r"\mathrm{RSS}",
        w.tss - Total(Symbol(r"\hat\gamma_j", _rotated_slopes(w.model)) ** 2, "j"),
    )
    nu = degrees_of_freedom(w)
    variance = w.step(
        r"The next two steps hold for any $\sigma^2$. To have numbers to show, take this one.",
        r"\sigma^2",
        rss / nu,
    )
    peak = w.step(
        r"As a function of $\gamma$, the likelihood is now a product of $p'$ normal curves, each "
        r"of variance $\sigma^2$. Its peak is at $\hat\gamma$.",
        r"\log L(\hat\gamma)",
        -(n / 2 * log(2 * PI * variance)) - rss / (2 * variance),
    )
    w.step(
        r"Integrate out $\gamma$ under the flat Jeffreys prior (7). The area under each curve is "
        r"its height times $\sqrt{2\pi\sigma^2}$, so the $n$ in the "
        r"first term falls by $p'$, to $\nu$.",
        r"\log \int L \, d\gamma",
        peak + p_prime / 2 * log(2 * PI * variance),
        -(nu / 2 * log(2 * PI * variance)) - rss / (2 * variance),
    )
    marginal = w.step(
        r"Integrate out $\sigma^2$ under the Jeffreys prior (8), $1/\sigma^2$. Putting $u = "
        r"\mathrm{RSS}/(2\sigma^2)$ leaves $(\pi \, \mathrm{RSS})^{-\nu/2}$ times $\int u^{\nu/2 "
        r"- 1} e^{-u} \, du$. That integral defines the gamma function, $\Gamma(\nu/2)$. The log "
        "of the product is the log marginal density.",
        "m",
        log_marginal(nu, rss),
    )
    log_odds = prior_log_odds(w, prior, from_mu=mu is not None)
    w.step(
        r"With $k$ candidates, the model's prior probability is $\mu^p (1 - \mu)^{k - p}$. Its log "
        r"is $p\lambda$ plus a term that all models share. Add $m$, to get equation (10): the log "
        "of a weight $W$ to which the posterior probability is proportional.",
        r"\log W",
        p * log_odds + marginal,
    )
    w.remark = (
        "Divide $W$ by its sum over all the models to get the probability. Nothing here was "
        r"approximate. But $m$ depends on the units of the response, so a given $\mu$ means "
        "nothing without them."
    )
    title = "Deriving the log posterior, equation (10) of Liang (2002)"
    return w.finish(title, prior.log_weight(w.model.statistics))


def mu_alpha(w: Working, alpha: float | None = None, mu: float | None = None) -> Derivation:
    """The prior under which the posterior charges α for a predictor; from μ, the α it charges."""
    prior = boltzmann(w.model.design, alpha, mu)
    w.idea = (
        r"Add a predictor that leaves RSS unchanged. $\mathrm{FPE}_\alpha$ rises by $\alpha$ error "
        "variances. The posterior of equation (10) changes too, by an amount that depends on the "
        r"prior probability $\mu$. Find the $\mu$ for which the two changes agree."
    )
    rss, nu = w.rss, degrees_of_freedom(w)
    gain = w.step(
        r"The log marginal density is $m = \log \Gamma(\nu/2) - (\nu/2) \log(\pi \, \mathrm{RSS})$."
        r" The extra predictor lowers $\nu$ by 1, and so changes $m$ by $G$.",
        "G",
        log_gamma((nu - 1) / 2) - log_gamma(nu / 2) + HALF * log(PI * rss),
    )
    stirling = _gain(rss / nu, w.n)
    w.approximate(
        r"By Stirling's formula, the ratio of the gamma functions is a little more than "
        r"$\sqrt{2/\nu}$. The small last term is the part of that excess which the proof of "
        "Theorem 2.1 keeps.",
        gain,
        stirling,
    )
    shared = reward(w)
    shared_gain = shared.named("G_k")
    w.approximate(
        r"If the model has every predictor that matters, $\mathrm{RSS}/\nu$ is near "
        r"$\hat\sigma^2_k$. The change is then the same for all such models: call it $G_k$.",
        stirling,
        shared_gain,
        shared,
    )
    w.remark = (
        r"Through $\hat\sigma^2_k$, $\mu_\alpha$ depends on the responses and on their units. So "
        "it is not a belief held before the data were seen. The link is the same whichever model "
        "is used to derive it."
    )
    reason = (
        r"The prior adds its log odds $\lambda$ to that change. Under weights proportional to "
        r"$\exp(-\mathrm{FPE}_\alpha/(2\hat\sigma^2_k))$, the same predictor changes the log "
        r"weight by $-\alpha/2$. Set $\lambda + G_k = -\alpha/2$, and solve."
    )
    if mu is not None:
        w.step(reason, r"\alpha", -(2 * (prior_log_odds(w, prior, from_mu=True) + shared_gain)))
        return w.finish("Deriving the penalty α that matches a prior probability μ", prior.alpha)
    log_odds = w.step(reason, LOG_ODDS, -(given_alpha(w, prior.alpha) / 2) - shared_gain)
    w.step("Turn the log odds into a probability.", r"\mu_\alpha", logistic(log_odds))
    return w.finish("Deriving the prior probability μ that matches a penalty α", prior.mu)
