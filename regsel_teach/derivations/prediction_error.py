"""Cp, FPE, FPE_α and cross-validation: how far a fit lies from the truth, or from new data."""

from ..arrays import Numbers
from ..errors import RegselError, whole_number
from .derivation import Derivation
from .expressions import Expression, Symbol
from .working import Working


def cp(w: Working) -> None:
    """Mallows's Cp, as squared bias plus variance."""
    w.idea = (
        "How far are the fitted values from the true means? Leaving out a predictor that matters "
        "biases them, and every coefficient that is estimated makes them vary. Estimate both "
        "parts of their total squared error."
    )
    n, p_prime, rss, variance = w.n, w.p_prime, w.rss, w.full_variance
    noise = w.step(
        r"Each fitted coefficient adds $\sigma^2$ to the total variance of the fitted values.",
        "V",
        p_prime * variance,
    )
    bias = w.step(
        r"On average RSS is $(n - p')\sigma^2$ plus the total squared bias. Subtract the first to "
        "estimate the second. Chance can make the estimate negative.",
        "B",
        rss - (n - p_prime) * variance,
    )
    w.step(
        "Add the two, and divide by the error variance to remove the units.",
        "C_p",
        (bias + noise) / variance,
        rss / variance + 2 * p_prime - n,
    )
    w.remark = (
        "Lower is better. A model with no bias has $C_p$ near $p'$. The full model has exactly "
        r"$C_p = p'$ whatever the data, since it supplied $\hat\sigma^2_k$."
    )


def fpe(w: Working) -> None:
    """Akaike's final prediction error."""
    w.idea = (
        "Suppose that we measured a new response at each of the same cases. How large would the "
        "model's squared errors be? Each has two independent sources: the noise in the new "
        "response, and the error in the fitted value."
    )
    variance, n, p_prime = w.variance, w.n, w.p_prime
    leverage = w.step(
        r"The $i$th fitted value has variance $h_i \sigma^2$, where $h_i$ is the leverage of the "
        "case. The leverages add up to $p'$, which gives their mean.",
        r"\bar h",
        p_prime / n,
    )
    each = w.step(
        "Add the two variances, to get the mean squared error $E$ of one prediction.",
        "E",
        variance + leverage * variance,
    )
    w.step(
        "Total it over the cases, so that it can be compared with RSS.",
        r"\mathrm{FPE}",
        n * each,
        w.rss * (n + p_prime) / (n - p_prime),
    )
    w.remark = (
        "Lower is better. RSS is multiplied by more than 1 because the fit follows the noise in "
        "its own responses. That makes its errors smaller on them, and larger on new responses."
    )


def fpe_alpha(w: Working, alpha: float) -> None:
    """Shibata's family, equation (3)."""
    w.idea = (
        "RSS is lower than a model's squared error on new data, and each coefficient increases the "
        "difference. Find that increase, and then let the user choose a higher or lower penalty."
    )
    n, p_prime, rss, variance = w.n, w.p_prime, w.rss, w.full_variance
    w.step(
        r"Apart from bias, which is the same in both, RSS averages $(n - p')\sigma^2$, and the "
        r"squared errors on new responses at the same cases add up to $(n + p')\sigma^2$. So "
        "RSS is too low by $B$, which is two error variances for each coefficient.",
        "B",
        (n + p_prime) * variance - (n - p_prime) * variance,
        2 * p_prime * variance,
    )
    w.step(
        r"Add $B$ to RSS, with $\alpha$ in place of the 2. This is equation (3) of "
        "Liang (2002).",
        r"\mathrm{FPE}_\alpha",
        penalised_rss(rss, given_alpha(w, alpha), p_prime, variance),
    )
    w.remark = (
        r"Lower is better. At $\alpha = 2$ this ranks models exactly as $C_p$ does. Near 1 it acts "
        r"like adjusted $R^2$, and at $\log n$ like BIC."
    )


def given_alpha(w: Working, alpha: Numbers) -> Symbol:
    """Introduce α."""
    return w.given(r"\alpha", alpha, "the penalty for a coefficient, in error variances")


def penalised_rss(rss: Symbol, alpha: Symbol, p_prime: Symbol, variance: Symbol) -> Expression:
    """The right-hand side of equation (3)."""
    return rss + alpha * p_prime * variance


def cross_validation(w: Working, folds: int | None = None) -> Derivation:
    """One fixed model's expected held-out error, written as RSS plus a penalty."""
    n_cases = w.model.n_cases
    n_folds = min(10, n_cases) if folds is None else whole_number("folds", folds, least=2)
    if n_folds > n_cases:
        raise RegselError(f"{n_cases} cases cannot fill {n_folds} folds. Use fewer.")
    w.idea = (
        "What does cross-validation charge for a coefficient? Take a fixed model, and compare its "
        "average squared errors on held-out cases with its RSS. The coefficients come from "
        "the training cases alone, so they cost more than they would in a fit to all the cases."
    )
    n, p_prime, rss = w.n, w.p_prime, w.rss
    f = w.given("F", n_folds, "the number of folds")
    variance = w.full_variance
    training = w.step("Each fit leaves out one fold, and uses $m$ cases.", "m", n - n / f)
    plain = w.step(
        r"On average, fitting lowers RSS by $\sigma^2$ for each coefficient. Add that back. This "
        "estimates the total squared error $T$ of the model with its true coefficients.",
        "T",
        rss + p_prime * variance,
    )
    extra = w.step(
        r"A coefficient that is estimated from $m$ cases adds about $\sigma^2/m$ to the squared "
        "error of a prediction. There are $p'$ coefficients, and $n$ predictions in all.",
        "V",
        n * p_prime * variance / training,
    )
    total = w.step(
        "Add the two, to get the total squared error that we expect on the held-out cases.",
        r"\mathrm{CV}",
        plain + extra,
        rss + (1 + n / training) * p_prime * variance,
    )
    w.step(
        r"This has the form of $\mathrm{FPE}_\alpha$. The penalty depends only on the folds.",
        r"\alpha",
        (total - rss) / (p_prime * variance),
        1 + n / training,
        2 + 1 / (f - 1),
    )
    w.remark = (
        r"With many folds $\alpha$ is near 2, as for AIC. With two folds it is 3. This holds on "
        "average, if $m$ is much larger than $p'$ and the errors have one variance. The model "
        "must lack no important predictor."
    )
    return w.finish("Deriving the penalty α of cross-validation", (2 * n_folds - 1) / (n_folds - 1))
