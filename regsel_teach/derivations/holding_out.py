"""The penalty α that cross-validation amounts to."""

from .working import Working


def cross_validation(w: Working, n_folds: int) -> None:
    """One fixed model's expected held-out error, written as RSS plus a penalty."""
    w.idea = (
        "What does cross-validation charge for a coefficient? Take a fixed model, and compare its "
        "average squared errors on held-out cases with its RSS. The coefficients come from "
        "the training cases alone, so they cost more than they would in a fit to all the cases."
    )
    n, p_prime, rss = w.n, w.p_prime, w.rss
    folds = w.given("F", n_folds, "the number of folds")
    variance = w.full_variance
    training = w.step("Each fit leaves out one fold, and uses $m$ cases.", "m", n - n / folds)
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
        2 + 1 / (folds - 1),
    )
    w.remark = (
        r"With many folds $\alpha$ is near 2, as for AIC. With two folds it is 3. This holds on "
        "average, if $m$ is much larger than $p'$ and the errors have one variance. The model "
        "must lack no important predictor."
    )
