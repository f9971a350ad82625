"""R² and adjusted R²: the share of the response's variation that a model explains."""

import numpy as np

from .expressions import Symbol, Total
from .working import Working, weighted


def r2(w: Working) -> None:
    """R², from the errors of two ways to predict."""
    y, case_weights = w.model.design.y, w.model.design.problem.case_weights
    w.idea = (
        "Compare two ways to predict the responses $y_i$: by their mean, which ignores the "
        "predictors, and by the model. What share of the squared error does the model remove?"
    )
    mean = w.given(r"\bar y", np.average(y, weights=case_weights), "the mean response")
    squares = (Symbol("y_i", y) - mean) ** 2
    tss = w.step(
        "Predicting every case by the mean leaves the total sum of squares.",
        r"\mathrm{TSS}",
        Total(squares if case_weights is None else Symbol("w_i", case_weights) * squares),
    )
    rss = w.step(
        "Predicting by the model leaves its residuals $e_i$. Least squares could have chosen the "
        "mean, by setting every slope to 0, so it does at least as well.",
        r"\mathrm{RSS}",
        Total(Symbol("e_i", weighted(w.model, w.model.residuals)) ** 2),
    )
    w.step(
        "The difference is what the model explains. Express it as a share of the total.",
        "R^2",
        (tss - rss) / tss,
        1 - rss / tss,
    )
    w.remark = (
        "Adding a predictor never raises RSS, so $R^2$ always favours the largest model. It can "
        "rank only models of one size."
    )


def adj_r2(w: Working) -> None:
    """Adjusted R², as R² with unbiased variances."""
    w.idea = (
        "We would like to know one minus the ratio of the error variance to the variance of the "
        r"response. $R^2 = 1 - (\mathrm{RSS}/n)/(\mathrm{TSS}/n)$ uses estimates that are too "
        "low, and the first gets lower with every predictor. Use unbiased estimates instead."
    )
    variance = w.variance
    null_variance = w.step(
        "The variance of the response is estimated in the same way. Only the mean is fitted, so "
        "only one degree of freedom is lost.",
        r"\hat\sigma^2_0",
        w.tss / (w.n - 1),
    )
    w.step(
        "Put the two unbiased estimates in place of the biased ones.",
        r"R^2_\text{adj}",
        1 - variance / null_variance,
    )
    w.remark = (
        r"Only $\hat\sigma^2_p$ depends on the model, so the highest adjusted $R^2$ goes with the "
        "lowest residual variance. One more column raises it when its $t$ statistic exceeds 1 in "
        "absolute value, which is a very small penalty."
    )
