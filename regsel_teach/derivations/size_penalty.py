"""A prior on μ, as a penalty that depends on the size of the model."""

from ..priors.models import BetaMu
from .expressions import Expression, log, log_gamma, logistic
from .working import Working


def _log_beta(first: Expression, second: Expression, total: Expression) -> Expression:
    return log_gamma(first) + log_gamma(second) - log_gamma(total)


def size_before(w: Working) -> int:
    """The size from which one more column is added. The full model has none to add."""
    return min(w.model.size, w.model.design.n_predictors - 1)


def size_penalty(w: Working, prior: BetaMu, g_value: float) -> None:
    """The α for one more column, under a beta prior on μ and the g-prior on the slopes."""
    w.idea = (
        r"Given $\mu$, a model has prior probability $\mu^p (1 - \mu)^{k - p}$. We do not know "
        r"$\mu$, so we average that over a beta prior, with density in proportion to "
        r"$\mu^{a - 1} (1 - \mu)^{b - 1}$. Then we compare the model with one that has one more "
        "column."
    )
    if size_before(w) < w.model.size:
        w.setting.append("It has every candidate, so this is the penalty for its last column.")
    k, p = w.k, w.given("p", size_before(w), "the columns of the smaller model")
    a = w.given("a", prior.a, "the beta prior's count of predictors that are in")
    b = w.given("b", prior.b, "its count of those that are out")
    g = w.given("g", g_value, "the width of the prior on the slopes")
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
        log(1 + g),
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
