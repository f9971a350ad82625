"""AIC, AICc, BIC and Hannan–Quinn, and the Kullback–Leibler information that AIC estimates."""

import numpy as np

from ..display import format_terms
from ..scores.model import Model
from ..weights.bayes_factors import require_comparable
from .derivation import Derivation
from .expressions import PI, Expression, Symbol, Total, log
from .working import Working, weighted


def _derive_misfit(w: Working) -> Symbol:
    """The steps from the normal likelihood to n log(RSS/n)."""
    n, rss = w.n, w.rss
    variance = w.step(
        r"With normal errors of variance $\sigma^2$, the likelihood $L$ is highest at the "
        r"least-squares coefficients, where $-2 \log L = n \log(2\pi\sigma^2) + "
        r"\mathrm{RSS}/\sigma^2$. Setting the derivative in $\sigma^2$ to zero gives the "
        "maximum-likelihood variance.",
        r"\tilde\sigma^2",
        rss / n,
    )
    deviance = w.step(
        r"Put it back in, to get the deviance $D$, which is $-2 \log L$ at its best. The second "
        "term comes to $n$ for every model.",
        "D",
        n * log(2 * PI * variance) + rss / variance,
        n * log(2 * PI * variance) + n,
    )
    return w.step(
        "Only differences between models matter, so drop what they all share. What is left "
        "measures the misfit.",
        "F",
        deviance - n * (1 + log(2 * PI)),
        n * log(rss / n),
    )


def _misfit(w: Working) -> Symbol:
    """The same result in one step, for the derivations that follow AIC's."""
    return w.step(
        r"Start from the misfit $F$ of AIC's derivation: the least value of $-2 \log L$, without "
        "the constant that all models share.",
        "F",
        w.n * log(w.rss / w.n),
    )


def _count_parameters(w: Working) -> Symbol:
    reason = "Count the parameters that were estimated: the coefficients and the variance."
    return w.step(reason, "K", w.p_prime + 1)


def _exact_optimism(n: Symbol, n_parameters: Symbol) -> Expression:
    return 2 * n_parameters * n / (n - n_parameters - 1)


def _derive_optimism(w: Working, n_parameters: Symbol) -> Symbol:
    """By how much the deviance on new data exceeds that on the fitted data, on average."""
    n, p_prime = w.n, w.p_prime
    return w.step(
        "Now compute the deviance of the same fit on new responses at the same predictor values. "
        r"If the model is right, the squared errors add up to $(n + p')\sigma^2$ on average, and "
        r"$1/\tilde\sigma^2$ averages $n/((n - p' - 2)\sigma^2)$. The two are independent, so the "
        "product of these averages replaces the term that was $n$. The increase $B$ is called the "
        "optimism. It is finite only if $n > K + 1$.",
        "B",
        n * (n + p_prime) / (n - p_prime - 2) - n,
        _exact_optimism(n, n_parameters),
        defined=n.value > n_parameters.value + 1,
    )


def aic(w: Working) -> None:
    """AIC, as the deviance on new data in a large sample."""
    w.idea = (
        r"The model that loses the least Kullback–Leibler information has the lowest $-2 \log L$ "
        r"on new data, on average. On the data that it was fitted to, $-2 \log L$ is too low, "
        "because the fit was chosen to lower it. Find the average difference, and add it."
    )
    misfit = _derive_misfit(w)
    n_parameters = _count_parameters(w)
    optimism = _derive_optimism(w, n_parameters)
    w.approximate(
        "When $n$ is much larger than $K$, the ratio $n/(n - K - 1)$ is near 1, and the optimism "
        "is 2 for each parameter.",
        optimism,
        2 * n_parameters,
    )
    w.step(
        "Add the optimism to the misfit. The 2 for the variance is in every model, so drop it.",
        r"\mathrm{AIC}",
        misfit + 2 * n_parameters - 2,
        misfit + 2 * w.p_prime,
    )
    w.remark = (
        "Lower is better. Constants were dropped, so only differences mean anything, and only "
        "between models of the same response on the same cases."
    )


def aicc(w: Working) -> None:
    """AICc, as the deviance on new data in a sample of any size."""
    w.idea = (
        "AIC uses an optimism of $2K$, which is right only in large samples. For regression with "
        "normal errors the optimism is known exactly, so use the exact value."
    )
    n = w.n
    uncorrected = w.step("Start from AIC.", r"\mathrm{AIC}", n * log(w.rss / n) + 2 * w.p_prime)
    n_parameters = _count_parameters(w)
    optimism = w.step(
        "Take the exact optimism from AIC's derivation. It holds for a model that has every "
        "predictor that matters.",
        "B",
        _exact_optimism(n, n_parameters),
        defined=n.value > n_parameters.value + 1,
    )
    w.step(
        "Add the part of the optimism that AIC misses.",
        r"\mathrm{AICc}",
        uncorrected + (optimism - 2 * n_parameters),
        uncorrected + 2 * n_parameters * (n_parameters + 1) / (n - n_parameters - 1),
        defined=n.value > n_parameters.value + 1,
    )
    w.why_undefined = "AICc needs $n > K + 1$: more cases, or a smaller model."
    w.remark = (
        "Lower is better. The correction falls to 0 as $n$ grows. It grows without limit as $K$ "
        "nears $n - 1$, so AICc does not choose a very large model from a small sample."
    )


def bic(w: Working) -> None:
    """BIC, from the likelihood averaged over a prior worth one case."""
    w.idea = (
        "If models have equal prior probabilities, Bayes' rule ranks them by the marginal density "
        "of the data. That is the likelihood averaged over a prior on the coefficients. Find how "
        "much lower this average is than the maximum."
    )
    misfit = _misfit(w)
    n, p_prime = w.n, w.p_prime
    penalty = w.step(
        r"Fix the variance at $\mathrm{RSS}/n$, and make the columns uncorrelated. In each of the "
        "$p'$ coefficients the likelihood is then a normal curve. Take a normal prior with the "
        "same centre and the information of a single case, so with $n$ times the variance. "
        r"Averaging over it divides the peak by $\sqrt{n + 1}$ for each coefficient, which adds "
        r"$P$ to $-2 \log L$.",
        "P",
        p_prime * log(n + 1),
    )
    w.approximate(
        r"Keep only what grows with $n$. Any smooth, positive prior on the coefficients $\beta$ "
        "that does not change with $n$ gives this same term, plus a term that does not grow.",
        penalty,
        p_prime * log(n),
    )
    w.step("Add the penalty to the misfit.", r"\mathrm{BIC}", misfit + p_prime * log(n))
    w.remark = (
        r"Lower is better. A difference in BIC is near $-2 \log B$, for a Bayes factor $B$, only "
        "if $n$ is large and the prior holds about the information of one case. Another prior can "
        r"change its size and its sign. A prior that changes with $n$ need not give $\log n$ at "
        "all. The flat prior of Liang (2002) is an example: as a prior on "
        r"$\beta$, its height grows like $\sqrt{n}$ for each coefficient."
    )


def hq(w: Working) -> None:
    """Hannan and Quinn's criterion, from the law of the iterated logarithm."""
    w.idea = (
        "Suppose that cases are added one by one, without end. We want the choice to reach the "
        "true model and then never leave it. So the penalty must in the end exceed every fall in "
        "misfit that a useless predictor gives by chance. Find the slowest growth that does so."
    )
    misfit = _misfit(w)
    chance = w.step(
        "A useless predictor lowers $F$ by about the square of its $t$ statistic, which is a "
        "standardised sum over the cases. By the law of the iterated logarithm, as $n$ grows that "
        "square keeps returning to near $c_n$, but in the end stays below any larger multiple.",
        "c_n",
        2 * log(log(w.n)),
    )
    w.step("Use that penalty for each coefficient.", r"\mathrm{HQ}", misfit + w.p_prime * chance)
    w.remark = (
        r"Lower is better. In general the penalty is $c \log \log n$. For any $c > 0$, the "
        "probability of choosing the true model tends to 1, which is consistency. The factor 2 is "
        "the boundary for a stronger property, almost-sure convergence: if $c > 2$, a wrong choice "
        "is made only finitely often. From 16 cases up, this penalty lies between AIC's and BIC's."
    )


def _information_lost(model: Model, truth: Model) -> float:
    """E log f − E log g, for the maximum-likelihood fits f of `truth` and g of `model`."""
    distance = np.sum(weighted(model, model.residuals - truth.residuals) ** 2)
    ratio = truth.rss / model.rss
    return float(model.n_cases / 2 * (ratio - np.log(ratio) - 1 + distance / model.rss))


def kullback_leibler(w: Working, against: Model) -> Derivation:
    """The information that is lost when one fit is used in place of another, taken as true."""
    require_comparable(w.model, against)
    w.idea = (
        "New responses at the same predictor values come from a true density $f$, and we use the "
        "model's fitted density $g$ in its place. The Kullback–Leibler information is the average "
        r"loss in log density: $I = E \log f - E \log g$, where $E$ averages over $f$."
    )
    response = against.design.response
    w.setting.append(f"Taken as the truth: the fit of {response} ~ {format_terms(against.terms)}.")
    n = w.n
    true_variance = w.given(r"\sigma^2", against.rss / against.n_cases, "the true variance")
    variance = w.given(r"\tilde\sigma^2", w.model.rss / against.n_cases, "the model's variance")
    distance = w.step(
        "At case $i$, the mean of $g$ differs from the true mean by $d_i$. Add the squares.",
        "S",
        Total(Symbol("d_i", weighted(against, against.residuals - w.model.residuals)) ** 2),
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
    value = _information_lost(w.model, against)
    return w.finish("Deriving the Kullback–Leibler information", value)
