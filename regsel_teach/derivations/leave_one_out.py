"""PRESS, SRSS, predictive densities and Cook's distance: leaving out a case, with no refit."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import RegselError
from .derivation import Derivation
from .expressions import HALF, PI, Expression, Symbol, Total, log, log_gamma, sqrt
from .posterior import degrees_of_freedom, log_marginal
from .working import Working, weighted


def worked_case(w: Working) -> tuple[Symbol, Symbol]:
    """Every residual and leverage. Steps show those of the case that is hardest to predict."""
    residuals, leverages = weighted(w.model, w.model.residuals), w.model.leverages
    w.why_undefined = (
        "Some case cannot be forecast from the others: either its leverage is 1, as when it alone "
        "has some level of a factor, or the model fits all the others exactly."
    )
    miss = Symbol("e_i", abs(residuals)) / (1 - Symbol("h_i", leverages))
    w.follow_case(miss.value, "the hardest to predict from the others")
    return (
        w.given("e_i", residuals, "the residual of case i"),
        w.given(
            "h_i", leverages, "its leverage: the weight of its response in its own fitted value"
        ),
    )


def _deleted_residual(w: Working, e: Symbol, h: Symbol) -> Symbol:
    return w.step(
        "Let $d_i$ be the error in predicting case $i$ from the others. If we moved its response "
        "by $d_i$, onto that prediction, the fit to all the cases would pass through it. The "
        "fitted value would move by $h_i d_i$, so the residual must be $e_i = d_i - h_i d_i$. "
        "Solve for $d_i$: no refitting is needed.",
        "d_i",
        e / (1 - h),
    )


def deleted_rss(w: Working, e: Symbol, h: Symbol) -> Symbol:
    """The step to the residual sum of squares without case i."""
    return w.step(
        "Leaving out case $i$ lowers RSS by its residual $e_i$ times the error in predicting it "
        "from the others, which is $e_i/(1 - h_i)$.",
        r"\mathrm{RSS}_{(i)}",
        w.rss - e**2 / (1 - h),
    )


def press(w: Working) -> None:
    """The prediction sum of squares."""
    w.idea = (
        "A residual is smaller than the error on a new case, because the case was used in the "
        "fit. So leave the case out, fit the model to the others, and predict it."
    )
    miss = _deleted_residual(w, *worked_case(w))
    square = w.step("Square it, as RSS does with a residual.", "q_i", miss**2)
    w.step("Do the same for every case, and add.", r"\mathrm{PRESS}", Total(square))
    w.remark = (
        "Lower is better. No penalty was chosen, yet there is one: the leverages add up to the "
        "number of coefficients, so a larger model divides its residuals by smaller numbers."
    )


def srss(w: Working) -> None:
    """The studentised residual sum of squares."""
    w.idea = (
        "Residuals vary less than the errors that they estimate, and least where the leverage "
        "is highest. Divide each by its own standard deviation before squaring and adding."
    )
    e, h = worked_case(w)
    variance = w.step(
        r"The response has variance $\sigma^2$ and its fitted value has variance $h_i \sigma^2$. "
        "The residual's variance is the difference. This is equation (22) of Liang (2002).",
        "v_i",
        w.full_variance * (1 - h),
    )
    studentised = w.step(
        "Divide the residual by its standard deviation.", "r_i", e / sqrt(variance)
    )
    w.step("Square, and add over the cases.", r"\mathrm{SRSS}", Total(studentised**2))
    w.remark = (
        "Lower is better. PRESS divides each squared residual by $1 - h_i$ twice and SRSS only "
        r"once, so its penalty is half as large: it acts like adjusted $R^2$."
    )


class Forecast(NamedTuple):
    """Each case as the others forecast it: Student's t, about a centre that is off by `miss`."""

    miss: Symbol
    scale: Symbol
    freedom: Symbol
    peak: Symbol
    root_weights: Floats  #: what `miss` and `scale` were multiplied by, for the case weights

    def in_response_units(self) -> tuple[Floats, Floats]:
        """Each case's `miss` and `scale`, for drawing beside the responses themselves."""
        return self.miss.value / self.root_weights, self.scale.value / self.root_weights

    def log_density(self, t: Symbol, scale: Symbol) -> Expression:
        """The log density of a response that lies `t` times `scale` from the centre."""
        return self.peak - (self.freedom + 1) / 2 * log(1 + t**2 / self.freedom) - log(scale)

    def possible_cases(self) -> Ints:
        """The cases that the others can forecast. A case of leverage 1 is not among them."""
        possible = np.flatnonzero(self.scale.value > 0)
        if not len(possible):
            raise RegselError(
                "With a case left out, this model fits the others exactly, so they can forecast "
                "nothing. Choose a smaller model."
            )
        return possible


def forecast(w: Working) -> Forecast:
    """The steps to the distribution of each response, given the other cases."""
    e, h = worked_case(w)
    miss, rss = _deleted_residual(w, e, h), deleted_rss(w, e, h)
    freedom = w.step(
        "The other $n - 1$ cases fit $p'$ coefficients. What remains are the degrees of freedom "
        "for the error variance.",
        r"\nu'",
        w.n - 1 - w.p_prime,
    )
    scale = w.step(
        r"Those cases estimate the variance by $\mathrm{RSS}_{(i)}/\nu'$. Their prediction is "
        "itself uncertain, which divides the variance of its error by $1 - h_i$.",
        "s_i",
        sqrt(rss / (freedom * (1 - h))),
    )
    peak = w.step(
        "With a flat prior on the coefficients and on the log of the variance, the error divided "
        r"by $s_i$ has Student's $t$ distribution on $\nu'$ degrees of freedom. Find the log of "
        "its density at the centre.",
        "c",
        log_gamma((freedom + 1) / 2) - log_gamma(freedom / 2) - HALF * log(PI * freedom),
    )
    return Forecast(miss, scale, freedom, peak, weighted(w.model, np.ones(w.model.n_cases)))


def log_density(w: Working) -> Symbol:
    """The steps to the log density of each response, given the other cases."""
    expected = forecast(w)
    t = w.step("Divide the error by its scale.", "t_i", expected.miss / expected.scale)
    return w.step(
        "Take the density there, and divide by $s_i$ to get a density $f_i$ for the response.",
        r"\log f_i",
        expected.log_density(t, expected.scale),
    )


def loo_log_predictive(w: Working) -> None:
    """The exact leave-one-out log predictive density."""
    w.idea = (
        "A forecast is a whole distribution, and a good one has a high density at the observed "
        "response. Forecast each case from the others, and score the forecasts."
    )
    density = log_density(w)
    w.step("Do the same for every case, and add.", r"\mathrm{LOO}", Total(density))
    w.remark = (
        "Higher is better. The difference between two models is their log pseudo-Bayes factor. "
        r"And $-2/n$ times it is $\hat D$, equation (19) of Liang (2002), which estimates the "
        "predictive information. In large samples it chooses as AIC does, provided that the model "
        "is rightly specified: its errors must be normal, with the same variance in every case."
    )


def marginal_ratio(w: Working, nu: Symbol, rss_without: Symbol) -> Expression:
    """The steps to m(RSS, n) − m(RSS₍ᵢ₎, n − 1)."""
    with_case = w.step(
        "Integrating the coefficients and the variance out of the likelihood gives the log "
        "marginal density of all the responses, as in equation (10) of Liang (2002).",
        "m",
        log_marginal(nu, w.rss),
    )
    without_case = w.step(
        "Apply the same formula to the other cases, which have one degree of freedom fewer.",
        "m_{(i)}",
        log_marginal(nu - 1, rss_without),
    )
    return with_case - without_case


def liang_log_predictive(w: Working) -> None:
    """The paper's predictive score, and its distance from the exact one."""
    w.idea = (
        "The density of one response given the others is the density of them all, divided by the "
        "density of the others. Liang (2002) takes both from the formula for the marginal density."
    )
    nu = degrees_of_freedom(w)
    e, h = worked_case(w)
    ratio = marginal_ratio(w, nu, deleted_rss(w, e, h))
    score = w.step("The log of the ratio is the score of case $i$.", r"\ell_i", ratio)
    w.approximate(
        r"This is not quite a log density. The prior is flat in $\gamma = R\beta$, where $R$ comes "
        "from the QR decomposition of the model's columns, and leaving out a case multiplies the "
        r"determinant of $R$ by $\sqrt{1 - h_i}$. So $m$ and $m_{(i)}$ use different priors. With "
        "one prior for both, the total would gain the following. The leverages add up to $p'$.",
        HALF * Total(log(1 - h)),
        -(w.p_prime / 2),
    )
    w.step(
        r"The paper's score does not have that term. Add over the cases, to get $-\tfrac12$ times "
        r"its $\hat D'$.",
        r"\ell",
        Total(score),
    )
    w.remark = (
        r"Higher is better. Without the extra term it acts like adjusted $R^2$. With it, it is the "
        "exact leave-one-out density, which acts like AIC if the model is rightly specified."
    )


def cooks_distance(w: Working) -> Derivation:
    """How far the fit moves when a case is left out, for the case that moves it most."""
    model, distances = w.model, w.model.influence["cooks_distance"].to_numpy()
    w.idea = (
        "Leave out one case and fit the model again. Every fitted value moves. Cook's distance "
        "adds up the squares of these moves, on a scale that is the same for every data set."
    )
    w.why_undefined = "This case has leverage 1, so the model cannot be fitted without it."
    w.follow_case(distances, "the most influential")
    e = w.given("e_i", weighted(model, model.residuals), "the residual of case i")
    h = w.given("h_i", model.leverages, "its leverage")
    miss = w.step(
        "The other cases miss case $i$ by $d_i$, as in PRESS. Leaving the case out gives the same "
        "fit as moving its response by $d_i$, onto their prediction.",
        "d_i",
        e / (1 - h),
    )
    moves = w.step(
        "The fitted values are $Hy$, for a symmetric matrix $H$ with the leverages on its "
        "diagonal. So they move by $d_i$ times column $i$ of $H$. Since $HH = H$, the squares in "
        "that column add up to $h_i$. This gives $S_i$, the sum of the squared moves.",
        "S_i",
        h * miss**2,
    )
    variance, p_prime = w.variance, w.p_prime
    w.step(
        r"Noise alone moves the fitted values by a sum of squares of $p'\sigma^2$, on average. "
        "Use that as the unit.",
        "D_i",
        moves / (p_prime * variance),
    )
    w.remark = (
        "At $D_i = 1$, this one case moves the fit as far as the noise in all the cases does. A "
        "large distance needs both a large miss and a leverage that is not small."
    )
    return w.finish("Deriving Cook's distance", distances.max())
