"""The likelihood of one slope: its maximum, and its average over a prior.

That average, the marginal density, is an area, and a wide prior makes it small.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Numbers
from ..plots.lines import draw_cases, ends_of
from ..plots.marks import dots, draw_residuals, legend_above
from ..plots.slope import Slope
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, RED, short_label, styled
from ..scores.model import Model
from .canvas import empty_figure, new_figure
from .controls import slider
from .live import Live

LIKELIHOOD_ALT = (
    "Left: the data, a line, and a band of two standard deviations about it. Right: the likelihood "
    "as a bell-shaped curve over the slope, with a dot at the current slope."
)
#: The prior's standard deviation, as multiples of the one that is worth a single case.
WIDTHS = 2.0 ** (np.arange(-4, 9) / 2)
COPIES = (1, 4, 16, 64)
OCCAM_ALT = (
    "Left, from the top: a normal prior for a slope, the likelihood, and their product, whose area "
    "is shaded. Right: that area falls as the prior widens, and falls as the cases grow in number."
)


def _labels_for(stops: Floats) -> Callable[[float], str]:
    """Write evenly spaced stops with just enough digits to tell them apart."""
    digits = max(3, 1 + int(np.ceil(np.log10(np.abs(stops).max() / np.diff(stops).min()))))
    return lambda stop: f"{stop:.{digits}g}"


@styled()
def likelihood(model: Model, term: str | None = None) -> Live:
    """Move a slope and the errors' standard deviation, and find the maximum of the likelihood.

    The model's other coefficients take their best values. The controls are `slope` and `sigma`.

    Parameters
    ----------
    model
        From ``models.best(...)`` or ``models.model([...])``.
    term
        The column whose slope moves. By default, the model's last.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).model(["x4"])
    >>> rt.widgets.likelihood(model).set(slope=-0.738)
    RSS is 883.9, and −2 log L is 91.74. This is the maximum of the likelihood.
    """
    data = Slope.of(model, term)
    n, best_slope, best_sigma = model.n_cases, data.estimate, np.sqrt(model.rss / model.n_cases)
    # The likelihood is about this wide in each direction.
    slopes = best_slope + best_sigma / np.sqrt(data.sxx) * np.linspace(-4, 4, 25)
    sigmas = best_sigma * np.exp(0.7 * np.arange(-3, 4) / np.sqrt(2 * n))
    grid, ends = np.linspace(slopes[0], slopes[-1], 161), ends_of(data.x)

    def rss(slope: Numbers) -> Numbers:
        return model.rss + data.sxx * (slope - best_slope) ** 2

    def deviance(slope: Numbers, sigma: float) -> Numbers:
        return n * np.log(2 * np.pi * sigma**2) + rss(slope) / sigma**2

    def relative(slope: Numbers, sigma: float) -> Numbers:
        return np.exp((deviance(best_slope, best_sigma) - deviance(slope, sigma)) / 2)

    figure, (left, right) = new_figure(1, 2, width_ratios=[1.2, 1])
    draw_cases(left, data.x, data.y)
    reach = np.array([data.line(slope, ends) for slope in slopes[[0, -1]]])
    left.update_datalim([(data.x[0], reach.min() - 2 * sigmas[-1])])
    left.update_datalim([(data.x[0], reach.max() + 2 * sigmas[-1])])
    left.autoscale_view()
    left.set(xlim=left.get_xlim(), ylim=left.get_ylim(), **data.labels)
    left.fill_between([], [], color=BLUE, alpha=0.12, linewidth=0, label="The line ± 2σ")
    right.fill_between(grid, relative(grid, best_sigma), color=PALE, label="At the best σ")
    right.plot([], [], color=BLUE, label="At your σ")
    margin = slopes[1] - slopes[0]
    right.set(xlim=(slopes[0] - margin, slopes[-1] + margin), ylim=(-0.03, 1.06), xlabel="Slope")
    right.set_ylabel("Likelihood ÷ its maximum")
    for ax in (left, right):
        legend_above(ax)

    def draw(slope: float, sigma: float) -> str:
        line = data.line(slope, ends)
        band = line - 2 * sigma, line + 2 * sigma
        left.fill_between(ends, *band, color=BLUE, alpha=0.12, linewidth=0)
        draw_residuals(left, data.x, data.y, data.line(slope, data.x), BLUE)
        left.plot(ends, line, color=BLUE)
        right.plot(grid, relative(grid, sigma), color=BLUE)
        height = relative(slope, sigma)
        dots(right, slope, height, RED, size=9)
        verdict = f"The likelihood is {height:.2g} times its maximum."
        if np.isclose(height, 1):
            verdict = "This is the maximum of the likelihood."
        value = f"{deviance(slope, sigma):.2f}".replace("-", "−")
        return f"RSS is {rss(slope):.4g}, and −2 log L is {value}. {verdict}"

    controls = {
        "slope": slider("Slope", slopes.tolist(), slopes[7], _labels_for(slopes)),
        "sigma": slider("Error sd σ", sigmas.tolist(), sigmas[3], _labels_for(sigmas)),
    }
    return Live(draw, controls, figure, alt=LIKELIHOOD_ALT)


def normal_density(x: Numbers, deviation: Numbers) -> Numbers:
    """With mean zero."""
    return _bell(x, 0, deviation) / (deviation * np.sqrt(2 * np.pi))


def log_occam_factor(estimate: float, error: float, width: Numbers) -> Numbers:
    """The log of the area under a normal prior times a normal likelihood whose peak is 1."""
    variance = width**2 + error**2
    return np.log(error**2 / variance) / 2 - estimate**2 / (2 * variance)


@styled()
def prior_times_likelihood(model: Model, term: str | None = None) -> Live:
    """Widen the prior of one slope, or add cases, and watch the marginal density fall.

    The prior is normal with mean zero, and the error variance is held at the model's estimate.
    The area under prior times likelihood, with the likelihood's peak as 1, is the Occam factor.
    The controls are `width`, the prior's standard deviation, and `cases`, which imagines a larger
    sample with the same estimate. The width starts where the prior is worth one case.

    Parameters
    ----------
    model
        From ``models.best(...)`` or ``models.model([...])``.
    term
        The column whose slope is shown. By default, the model's last.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).model(["x1", "x2", "x4"])
    >>> rt.widgets.prior_times_likelihood(model)  # doctest: +ELLIPSIS
    The area, or Occam factor, is 0.25: a penalty of 2.77 ...
    """
    data = Slope.of(model, term)
    n, estimate = model.n_cases, data.estimate
    first_error = np.sqrt(model.rss / (n - model.size - 1) / data.sxx)
    one_case = first_error * np.sqrt(n)
    # For a very strong slope, a prior worth one case would leave the estimate far in its tail.
    widths = WIDTHS * one_case * 2 ** np.ceil(np.log2(max(1, abs(estimate) / one_case)))
    errors = {n * copies: first_error / np.sqrt(copies) for copies in COPIES}
    reach = max(abs(estimate) + 4 * first_error, 1.6 * widths[4])
    near_peak = [estimate + error * np.linspace(-4, 4, 41) for error in errors.values()]
    grid = np.unique(np.concatenate([np.linspace(-reach, reach, 161), *near_peak]))

    figure = empty_figure(3.5)
    panel = figure.subplot_mosaic("PA;LA;MA", width_ratios=[1.45, 1])
    highest = normal_density(0, widths[0])
    tallest_product = normal_density(grid, widths[:, None]) * _bell(grid, estimate, first_error)
    rows = [
        ("P", "Prior", highest),
        ("L", "× Likelihood", 1),
        ("M", "= Product", tallest_product.max()),
    ]
    for key, title, top in rows:
        ax = panel[key]
        ax.set(xlim=(-reach, reach), ylim=(-0.02 * top, 1.08 * top), yticks=[])
        ax.text(0.01, 0.97, title, transform=ax.transAxes, va="top", weight="bold")
        ax.axvline(0, color=GREY, linestyle=":", linewidth=1)
        ax.tick_params(labelbottom=key == "M")
    panel["L"].set_ylabel("Height")
    panel["M"].set_xlabel(f"Slope of {short_label(data.name)}")

    summary = panel["A"]
    for m, error in errors.items():
        area = np.exp(log_occam_factor(estimate, error, widths))
        summary.loglog(widths, area, color=GREEN, linewidth=1.5)
        summary.text(widths[-1] * 1.15, area[-1], f"n = {m:,}", size=9, va="center", color=INK)
    summary.set(xlim=(widths[0] / 1.3, widths[-1] * 6), ylim=summary.get_ylim())
    summary.set(xlabel="Width of the prior", ylabel="Area under the product")
    summary.minorticks_off()
    for axis in (summary.xaxis, summary.yaxis):
        axis.set_major_formatter("{x:g}")

    def draw(width: float, cases: int) -> str:
        prior, curve = normal_density(grid, width), _bell(grid, estimate, errors[cases])
        panel["P"].plot(grid, prior, color=ORANGE)
        panel["L"].plot(grid, curve, color=BLUE)
        panel["M"].fill_between(grid, prior * curve, color=GREEN, linewidth=1)
        log_area = log_occam_factor(estimate, errors[cases], width)
        dots(summary, width, np.exp(log_area), RED, size=9)
        gain = (estimate / errors[cases]) ** 2
        return (
            f"The area, or Occam factor, is {np.exp(log_area):.2g}: a penalty of "
            f"{-2 * log_area:.2f} on −2 log L (compare log n = {np.log(cases):.2f}). The slope "
            f"lowers −2 log L by {gain:.2f}, so the Bayes factor favours the model "
            f"{'with' if gain > -2 * log_area else 'without'} it."
        )

    controls = {
        "width": slider("Prior width", widths.tolist(), widths[4], "{:.3g}".format),
        "cases": slider("Cases n", errors, n, str),
    }
    return Live(draw, controls, figure, alt=OCCAM_ALT)


def _bell(x: Numbers, centre: float, deviation: Numbers) -> Numbers:
    """A normal curve with its peak as 1, such as the likelihood of a slope."""
    return np.exp(-(((x - centre) / deviation) ** 2) / 2)
