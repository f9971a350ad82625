"""Cook's distance: how far the fit moves when one case is left out."""

from ..scores.model import Model
from .working import Working, weighted


def largest_cooks_distance(model: Model) -> float:
    """It is NaN if that of any case is."""
    return float(model.influence["cooks_distance"].max(skipna=False))


def cooks_distance(w: Working) -> None:
    """For the case that has the largest."""
    model = w.model
    w.idea = (
        "Leave out one case and fit the model again. Every fitted value moves. Cook's distance "
        "adds up the squares of these moves, on a scale that is the same for every data set."
    )
    w.why_undefined = "This case has leverage 1, so the model cannot be fitted without it."
    w.follow_case(model.influence["cooks_distance"].to_numpy(), "the most influential")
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
