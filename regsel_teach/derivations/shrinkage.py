"""The priors behind ridge regression and the lasso."""

from .expressions import sqrt
from .working import Working


def shrinkage(w: Working, alpha: float) -> None:
    """From a penalty α to the width of each prior, and from there to each λ."""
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
