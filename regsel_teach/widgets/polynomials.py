"""Polynomials fitted to a known curve: overfitting, and the trade-off of bias and variance."""

import numpy as np
from matplotlib.axes import Axes
from numpy.polynomial import Chebyshev

from ..arrays import Floats
from ..plots.marks import bars, dots, legend_above, size_axis
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY, styled
from .canvas import new_figure
from .controls import slider
from .live import Live

N_CASES, N_NEW_CASES = 16, 200
GRID = np.linspace(-1, 1, 201)
DEGREE_LABEL = "Degree of the polynomial"


def _toward_the_ends(x: Floats) -> Floats:
    """Put more cases near the ends, where a polynomial would otherwise swing very far."""
    return 0.4 * x + 0.6 * np.sin(np.pi / 2 * x)


X = _toward_the_ends(np.linspace(-1, 1, N_CASES))


def truth(x: Floats) -> Floats:
    """The mean response. No polynomial equals it."""
    return 1.4 * np.exp(-4 * (x - 0.25) ** 2) + 0.2 * x - 0.5


def fit_polynomial(y: Floats, degree: int) -> Chebyshev:
    """The least-squares polynomial. The Chebyshev basis gives the same fit with less rounding."""
    return Chebyshev.fit(X, y, degree)


def _frame_curves(ax: Axes, curves: Floats, title: str) -> None:
    ax.plot(GRID, truth(GRID), "--", color=INK, linewidth=1.5, zorder=3, label="Truth")
    ax.set(xlim=(-1.05, 1.05), ylim=(curves.min() - 0.15, curves.max() + 0.15))
    ax.set(xlabel="Predictor", ylabel="Response", xticks=[-1, 0, 1])
    ax.set_title(title, pad=22)


def _frame_degrees(ax: Axes, most: int, top: float, title: str, ylabel: str) -> None:
    ax.set(xlim=(-0.6, most + 0.6), ylim=(-0.03 * top, 1.05 * top))
    ax.set(xlabel=DEGREE_LABEL, ylabel=ylabel)
    ax.set_title(title, pad=22)
    size_axis(ax)


@styled()
def overfitting() -> Live:
    """Raise a polynomial's degree, and compare its errors on fitted cases and on new ones.

    Each of 8 samples has 16 cases from a known curve, with normal errors of standard deviation
    0.4. The controls are `degree` and `sample`.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> print(rt.widgets.overfitting().set(degree=15))  # doctest: +ELLIPSIS
    At degree 15, R² is 1.000. The mean squared error is 0.000 on the 16 fitted cases and ...
    """
    rng, degrees, samples = np.random.default_rng(1), range(N_CASES), range(1, 9)
    new_x = _toward_the_ends(rng.uniform(-1, 1, N_NEW_CASES))
    new_y = truth(new_x) + rng.normal(0, 0.4, N_NEW_CASES)
    responses = truth(X) + rng.normal(0, 0.4, (len(samples), N_CASES))
    fits = [[fit_polynomial(y, degree) for degree in degrees] for y in responses]
    curves, fitted, predicted = (
        np.array([[fit(x) for fit in of_sample] for of_sample in fits]) for x in (GRID, X, new_x)
    )
    fitted_errors = np.mean((responses[:, None] - fitted) ** 2, axis=2)
    new_errors = np.mean((new_y - predicted) ** 2, axis=2)

    figure, (left, right) = new_figure(1, 2, width_ratios=[1.3, 1])
    _frame_curves(left, np.r_[curves.ravel(), new_y], "The data and the fit")
    dots(left, new_x, new_y, ORANGE, size=3.5, alpha=0.6, mew=0, label="New")
    dots(left, np.nan, np.nan, BLUE, size=6, mec="white", label="Fitted")
    left.plot([], [], color=BLUE, label="Fit")
    top = max(fitted_errors.max(), new_errors.max())
    _frame_degrees(right, degrees[-1], top, "The error", "Mean squared error")
    lines = [(fitted_errors, BLUE, "o-", "Fitted cases"), (new_errors, ORANGE, "D--", "New cases")]
    for _, color, style, label in lines:
        right.plot([], [], style, color=color, markersize=4, label=label)
    for ax in (left, right):
        legend_above(ax)

    def draw(degree: int, sample: int) -> str:
        row = sample - 1
        left.plot(GRID, curves[row, degree], color=BLUE)
        dots(left, X, responses[row], BLUE, mec="white")
        right.axvline(degree, color=RED, linewidth=1)
        for errors, color, style, _ in lines:
            right.plot(degrees, errors[row], style, color=color, markersize=4)
        r2 = 1 - fitted_errors[row, degree] / fitted_errors[row, 0]
        return (
            f"At degree {degree}, R² is {r2:.3f}. The mean squared error is "
            f"{fitted_errors[row, degree]:.3f} on the {N_CASES} fitted cases and "
            f"{new_errors[row, degree]:.3f} on {N_NEW_CASES} new cases."
        )

    controls = {"degree": slider("Degree", degrees, 1), "sample": slider("Sample", samples, 3)}
    alt = (
        "Left: a polynomial through 16 cases, with the true curve and new cases. Right: its error "
        "on the fitted cases falls with the degree, and its error on new cases falls, then rises."
    )
    return Live(draw, controls, figure, alt=alt)


@styled()
def bias_variance() -> Live:
    """Fit a polynomial to many samples, and see its bias, its variance and the optimism of RSS.

    The samples are of 16 cases from a known curve. The averages are exact, and are taken over the
    cases' predictor values. The controls are `degree` and `noise`, the errors' standard deviation.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> print(rt.widgets.bias_variance().set(degree=7, noise=0.4))  # doctest: +ELLIPSIS
    At degree 7: squared bias 0.000, variance 0.080, optimism 0.160. ...
    """
    degrees, noises = range(11), [0.1, 0.2, 0.4, 0.6]
    errors = np.random.default_rng(2).standard_normal((20, N_CASES))
    # Least squares is linear: a sample's fit is the fit to the truth plus the fit to its errors.
    average_fits = [fit_polynomial(truth(X), degree) for degree in degrees]
    averages = np.array([fit(GRID) for fit in average_fits])
    wobbles = np.array([[fit_polynomial(e, degree)(GRID) for e in errors] for degree in degrees])
    squared_bias = np.array([np.mean((fit(X) - truth(X)) ** 2) for fit in average_fits])
    share = (np.array(degrees) + 1) / N_CASES  # p′/n

    figure, (left, middle, right) = new_figure(1, 3, width_ratios=[1.25, 1, 1])
    _frame_curves(left, averages[:, None] + noises[-1] * wobbles, "Fits to 20 samples")
    left.plot([], [], color=BLUE, linewidth=2.5, label="Average fit")
    top = np.max(squared_bias + noises[-1] ** 2 * share)
    _frame_degrees(middle, degrees[-1], top, "Error of the fit", "Mean squared error")
    for color, label in [(PURPLE, "Bias²"), (GREEN, "Variance")]:
        middle.fill_between([], [], color=color, label=label)
    _frame_degrees(right, degrees[-1], top + noises[-1] ** 2, "Error on responses", "")
    right.plot([], [], color=BLUE, label="Fitted")
    right.plot([], [], "--", color=ORANGE, label="New")
    for ax in (left, middle, right):
        legend_above(ax)
    middle.set_xlabel("Degree")
    right.set_xlabel("Degree")

    def draw(degree: int, noise: float) -> str:
        variance = noise**2 * share
        total = squared_bias + variance
        on_fitted, on_new = noise**2 + squared_bias - variance, noise**2 + total
        left.plot(GRID, (averages[degree] + noise * wobbles[degree]).T, color=SKY, linewidth=0.6)
        left.plot(GRID, averages[degree], color=BLUE, linewidth=2.5, alpha=0.8)
        left.plot(GRID, truth(GRID), "--", color=INK, linewidth=1.5)
        bars(middle, np.array(degrees), total, 0.75, color=GREEN)
        bars(middle, np.array(degrees), squared_bias, 0.75, color=PURPLE)
        dots(middle, degree, total[degree], RED, size=8, mec="white")
        right.fill_between(degrees, on_fitted, on_new, color=GREY, alpha=0.12, linewidth=0)
        right.plot(degrees, on_fitted, color=BLUE)
        right.plot(degrees, on_new, "--", color=ORANGE)
        right.plot([degree, degree], [on_fitted[degree], on_new[degree]], "_-", color=RED, mew=2)
        return (
            f"At degree {degree}: squared bias {squared_bias[degree]:.3f}, variance "
            f"{variance[degree]:.3f}, optimism {2 * variance[degree]:.3f}. "
            f"Squared bias plus variance is least at degree {total.argmin()}."
        )

    controls = {
        "degree": slider("Degree", degrees, 2),
        "noise": slider("Noise σ", noises, 0.4),
    }
    alt = (
        "Left: polynomials fitted to 20 samples, over the true curve. Middle: squared bias falls "
        "and variance rises with the degree. Right: the gap between the errors on new and on "
        "fitted responses, which is the optimism, grows with the degree."
    )
    return Live(draw, controls, figure, alt=alt)
