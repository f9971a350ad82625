"""Theorem 3.1 of Liang (2002): its predictive score is nearly SRSS, and so follows adjusted R²."""

from .derivation import Derivation
from .expressions import PI, Constant, Total, log
from .leave_one_out import deleted_rss, marginal_ratio, worked_case
from .posterior import degrees_of_freedom
from .working import Working


def theorem_3_1(w: Working) -> Derivation:
    """From the paper's D̂′ to SRSS and equation (23)."""
    w.idea = (
        "The theorem is about the predictive information $D$, equation (18): $-2$ times the "
        "expected log density of a new case. Equation (19) estimates $D$ by leaving out each "
        r"case. The proof replaces that estimate by $\hat D'$, and shows that $\hat D'$ is about "
        "a constant plus the studentised residual sum of squares, SRSS."
    )
    n, rss, nu = w.n, w.rss, degrees_of_freedom(w)
    e, h = worked_case(w)
    rss_without = deleted_rss(w, e, h)
    ratio = marginal_ratio(w, nu, rss_without)
    exact = w.step(
        r"Add $m - m_{(i)}$ over the cases, and multiply by $-2$. The prior on models is the same "
        r"with and without a case, so $\mu$ cancels.",
        r"\hat D'",
        -(2 * Total(ratio)),
    )
    each = w.step(
        r"Stirling's formula turns $-2m$ into $\nu \log(2\pi \, \mathrm{RSS}/\nu) + \nu + "
        r"\log(\nu/(4\pi))$, and $-2m_{(i)}$ into the same with $\nu - 1$ and "
        r"$\mathrm{RSS}_{(i)}$. Their first terms differ by $a_i$.",
        "a_i",
        nu * log(2 * PI * rss / nu) - (nu - 1) * log(2 * PI * rss_without / (nu - 1)),
    )
    by_size = n * log(nu / (nu - 1))
    stirling = Total(each) + n + by_size
    w.approximate("First approximation: use Stirling's formula for every case.", exact, stirling)
    variance = w.full_variance
    drop = w.step(
        "What case $i$ adds to RSS, in error variances, is the square of its studentised residual.",
        "r_i^2",
        (rss - rss_without) / variance,
        e**2 / (variance * (1 - h)),
    )
    srss = w.step("Add these over the cases.", r"\mathrm{SRSS}", Total(drop))
    w.approximate(
        r"Second approximation: expand both logarithms in $a_i$ about $\hat\sigma^2_k$, by $\log x "
        r"\approx x - 1$, which fails for a model that underfits. That leaves $a_i \approx "
        r"\log(2\pi\hat\sigma^2_k) + r_i^2 - 1$. (The paper's equations (20) and (21) expand "
        "about the variance of the response instead. There $x$ is far below 1 for any model that "
        "fits well. The result still ranks the models by SRSS.)",
        Total(each) + n,
        n * log(2 * PI * variance) + srss,
    )
    w.approximate(
        r"Third approximation: when $n$ is much larger than $p'$, the term that remains from "
        "Stirling's formula hardly depends on the model.",
        by_size,
        Constant(1),
    )
    w.approximate(
        r"This step shows what SRSS measures. With each leverage replaced by the mean, $p'/n$, it "
        r"depends on the model only through $\mathrm{RSS}/\nu$, just as adjusted $R^2$ does. This "
        "is equation (23).",
        srss,
        n / variance * (rss / nu),
    )
    constant = w.step(
        r"Return to $\hat D'$, and collect what is the same for every model.",
        "C",
        n * log(2 * PI * variance) + 1,
    )
    w.approximate(
        "This is the theorem. Its error is the sum of the errors of the three approximations.",
        exact - constant,
        srss,
    )
    w.remark = (
        r"The theorem holds for $\hat D'$. The exact leave-one-out density is $-\hat D'/2 + "
        r"\tfrac12 \sum_i \log(1 - h_i)$, and its last term, about $-p'/2$, doubles the penalty. "
        "So the pseudo-Bayes factor itself follows AIC, if the model is rightly specified, and "
        r"not adjusted $R^2$."
    )
    return w.finish("Theorem 3.1 of Liang (2002)", w.model.score("srss"))
