"""Priors read as penalties: ridge and the lasso on the slopes, and a beta prior on μ."""

from ..errors import RegselError, finite_number
from ..prediction.penalties import matching_penalty
from ..priors import models as model_priors
from ..priors.models import BetaMu
from ..priors.slopes import FixedG, as_g_prior
from .derivation import Derivation
from .expressions import Expression, log, log_gamma, logistic, sqrt
from .working import Working


def shrinkage(w: Working, alpha: float = 2) -> Derivation:
    """From a penalty α to the width of each prior, and from there to each λ."""
    if finite_number("alpha", alpha) <= 0:
        raise RegselError(f"A prior on the slopes needs a penalty alpha above 0, not {alpha}.")
    w.idea = (
        r"By Bayes' rule, $-2 \log$ of the posterior is $\mathrm{RSS}/\sigma^2$, plus $-2 \log$ of "
        "the prior, plus a constant. So the most probable slopes minimise RSS plus a penalty, and "
        "the penalty is the prior. Find the priors behind ridge and the lasso."
    )
    problem, n = w.model.design.problem, w.n
    if problem.case_weights is not None:
        n = w.given("W", problem.total_weight, "the sum of the case weights")
    penalty = w.given(r"\alpha", alpha, "the penalty for a slope of one unit, in error variances")
    variance = w.full_variance
    unit = w.step(
        r"Scale each predictor to a standard deviation of 1. Measure its slope $\beta$ in units of "
        r"$s$, the standard error that it would have if the predictors were uncorrelated: "
        r"$t = \beta/s$.",
        "s",
        sqrt(variance / n),
    )
    width = w.step(
        r"A normal prior with standard deviation $\tau$ adds $\beta^2/\tau^2$ for each slope. "
        r"That is the penalty $\alpha t^2$, if $\tau$ has this value.",
        r"\tau",
        unit / sqrt(penalty),
    )
    w.step(
        r"Multiply the whole sum by $\sigma^2/(2n)$. Its first term becomes $\mathrm{RSS}/(2n)$, "
        r"and each penalty becomes $\lambda_2 \beta^2/2$. This is ridge regression. The 2 in "
        r"$\lambda_2$ is the power of the slope.",
        r"\lambda_2",
        variance / (n * width**2),
        penalty,
    )
    scale = w.step(
        r"A Laplace prior has a density in proportion to $\exp(-|\beta|/b)$, so it adds "
        r"$2|\beta|/b$. That is the penalty $\alpha |t|$, if $b$ has this value.",
        "b",
        2 * unit / penalty,
    )
    w.step(
        r"The same multiplication turns each penalty into $\lambda_1 |\beta|$. This is the lasso.",
        r"\lambda_1",
        variance / (n * scale),
        penalty * unit / 2,
    )
    w.remark = (
        r"A larger penalty is a narrower prior. Ridge's $\lambda_2$ has no units, and the lasso's "
        r"$\lambda_1$ has those of the response. Both treat $\sigma^2$ as known."
    )
    value = matching_penalty(w.model.design, "lasso", alpha)
    return w.finish("Deriving ridge regression and the lasso from their priors", value)


def _log_beta(first: Expression, second: Expression, total: Expression) -> Expression:
    return log_gamma(first) + log_gamma(second) - log_gamma(total)


def size_penalty(w: Working, mu: object = None, g: float | None = None) -> Derivation:
    """The α for one more column, under a beta prior on μ and the g-prior on the slopes."""
    design = w.model.design
    prior, slopes = BetaMu(1, 1) if mu is None else mu, as_g_prior(g, design.n_cases)
    if not isinstance(prior, BetaMu) or not isinstance(slopes, FixedG):
        raise RegselError(
            "size_penalty needs a prior for mu, such as rt.priors.beta(1, 1), and a number for g."
        )
    if not design.n_predictors:
        raise RegselError("size_penalty needs a candidate predictor. Add one to the formula.")
    w.idea = (
        r"Given $\mu$, a model has prior probability $\mu^p (1 - \mu)^{k - p}$. We do not know "
        r"$\mu$, so we average that over a beta prior, with density in proportion to "
        r"$\mu^{a - 1} (1 - \mu)^{b - 1}$. Then we compare the model with one that has one more "
        "column."
    )
    size = min(w.model.size, design.n_predictors - 1)  # The full model has no column to add.
    if size < w.model.size:
        w.setting.append("It has every candidate, so this is the penalty for its last column.")
    k, p = w.k, w.given("p", size, "the columns of the smaller model")
    a = w.given("a", prior.a, "the beta prior's count of predictors that are in")
    b = w.given("b", prior.b, "its count of those that are out")
    width = w.given("g", slopes.g, "the width of the prior on the slopes")
    smaller = w.step(
        r"The average is the integral of $\mu^{a + p - 1} (1 - \mu)^{b + k - p - 1}$, apart from a "
        "factor that all models share. That integral is the beta function, which is a ratio of "
        "gamma functions. Take its log.",
        "L_0",
        _log_beta(a + p, b + k - p, a + b + k),
    )
    larger = w.step(
        "Do the same for a model with one more column.",
        "L_1",
        _log_beta(a + p + 1, b + k - p - 1, a + b + k),
    )
    log_odds = w.step(
        r"The difference is the log of the prior odds for that column. Since "
        r"$\Gamma(x + 1) = x\,\Gamma(x)$, nearly everything cancels.",
        "L",
        larger - smaller,
        log((a + p) / (b + k - p - 1)),
    )
    w.step(
        "Turn the odds into a probability. It is the share of the other $k - 1$ candidates that "
        "are in the model, with the prior's counts added. So the other candidates set this "
        r"column's $\mu$.",
        r"\mu_p",
        logistic(log_odds),
        (a + p) / (a + b + k - 1),
    )
    occam = w.step(
        r"Under the g-prior, each slope has an Occam factor of $1/\sqrt{1 + g}$. On the scale of "
        r"$-2 \log$ likelihood, this is the whole penalty at $\mu = \tfrac12$.",
        r"\alpha_g",
        log(1 + width),
    )
    w.step(
        "Multiply the log prior odds by $-2$, to put them on the same scale. Add the two parts.",
        r"\alpha",
        occam - 2 * log_odds,
    )
    w.remark = (
        r"The larger model is more probable if $(n - 1) \log(\mathrm{RSS} + \mathrm{TSS}/g)$ falls "
        r"by more than $\alpha$. That is close to the fall in BIC's misfit, provided that "
        r"$\mathrm{TSS}/g$ is small beside RSS."
    )
    value = model_priors.size_penalty(prior, slopes.g, size, design.n_predictors)
    return w.finish("Deriving the penalty that a beta prior on μ implies", value)
