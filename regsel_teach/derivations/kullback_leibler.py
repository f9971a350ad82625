"""The Kullback–Leibler information between two fitted regressions with normal errors."""

import numpy as np

from ..display import format_terms
from ..scores.model import Model
from .expressions import PI, Symbol, Total, log
from .working import Working, weighted


def information_lost(model: Model, truth: Model) -> float:
    """E log f − E log g, for the maximum-likelihood fits f of `truth` and g of `model`."""
    distance = np.sum(weighted(model, model.residuals - truth.residuals) ** 2)
    ratio = truth.rss / model.rss
    return float(model.n_cases / 2 * (ratio - np.log(ratio) - 1 + distance / model.rss))


def kullback_leibler(w: Working, truth: Model) -> None:
    """The information that is lost when one fit is used in place of another, taken as true."""
    w.idea = (
        "New responses at the same predictor values come from a true density $f$, and we use the "
        "model's fitted density $g$ in its place. The Kullback–Leibler information is the average "
        r"loss in log density: $I = E \log f - E \log g$, where $E$ averages over $f$."
    )
    response = truth.design.response
    w.setting.append(f"Taken as the truth: the fit of {response} ~ {format_terms(truth.terms)}.")
    n = w.n
    true_variance = w.given(r"\sigma^2", truth.rss / truth.n_cases, "the true variance")
    variance = w.given(r"\tilde\sigma^2", w.model.rss / truth.n_cases, "the model's variance")
    distance = w.step(
        "At case $i$, the mean of $g$ differs from the true mean by $d_i$. Add the squares.",
        "S",
        Total(Symbol("d_i", weighted(truth, truth.residuals - w.model.residuals)) ** 2),
    )
    by_model = w.step(
        r"For a normal density, $-2 \log g$ is $n \log(2\pi\tilde\sigma^2)$ plus the sum of "
        r"squared errors over $\tilde\sigma^2$. Each error is $d_i$ plus noise, so that sum "
        r"averages $S + n\sigma^2$. This gives $A_g$, the average of $-2 \log g$.",
        "A_g",
        n * log(2 * PI * variance) + (distance + n * true_variance) / variance,
    )
    by_truth = w.step(
        r"Do the same for the truth itself, for which $S = 0$ and the variance is $\sigma^2$. This "
        "term does not depend on the model.",
        "A_f",
        n * log(2 * PI * true_variance) + n,
    )
    w.step("The information lost is half of the difference.", "I", (by_model - by_truth) / 2)
    w.remark = (
        r"$I$ is never negative, because $\log x \le x - 1$ gives $E \log(g/f) \le E(g/f) - 1 = "
        "0$. In practice $f$ is unknown. But $A_f$ is the same for all models, so an estimate of "
        "$A_g$ is enough to rank them. AIC estimates its average over samples, up to a constant."
    )
