"""Tilt a line through the data, and trace out the likelihood."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Numbers
from ..plots.lines import draw_cases
from ..plots.marks import dots, draw_residuals, legend_above
from ..plots.slope import Slope
from ..plots.style import BLUE, PALE, RED, styled
from ..scores.model import Model
from .canvas import new_figure
from .controls import slider
from .live import Live

ALT = (
    "Left: the data, a line, and a band of two standard deviations about it. Right: the likelihood "
    "as a bell-shaped curve over the slope, with a dot at the current slope."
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
    slopes = best_slope + best_sigma / np.sqrt(data.spread) * np.linspace(-4, 4, 25)
    sigmas = best_sigma * np.exp(0.7 * np.arange(-3, 4) / np.sqrt(2 * n))
    grid = np.linspace(slopes[0], slopes[-1], 161)

    def rss(slope: Numbers) -> Numbers:
        return model.rss + data.spread * (slope - best_slope) ** 2

    def deviance(slope: Numbers, sigma: float) -> Numbers:
        return n * np.log(2 * np.pi * sigma**2) + rss(slope) / sigma**2

    def relative(slope: Numbers, sigma: float) -> Numbers:
        return np.exp((deviance(best_slope, best_sigma) - deviance(slope, sigma)) / 2)

    figure, (left, right) = new_figure(1, 2, width_ratios=[1.2, 1])
    draw_cases(left, data.x, data.y)
    reach = np.array([data.line(slope, data.ends) for slope in slopes[[0, -1]]])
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
        line = data.line(slope, data.ends)
        band = line - 2 * sigma, line + 2 * sigma
        left.fill_between(data.ends, *band, color=BLUE, alpha=0.12, linewidth=0)
        draw_residuals(left, data.x, data.y, data.line(slope, data.x), BLUE)
        left.plot(data.ends, line, color=BLUE)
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
    return Live(draw, controls, figure, alt=ALT)
