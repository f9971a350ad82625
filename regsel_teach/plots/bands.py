"""The interval that a model gives each of its own cases, beside what was observed."""

import numpy as np
from matplotlib.axes import Axes

from ..scores.estimates import half_widths
from ..scores.model import Model
from .arguments import require_model
from .lines import draw_cases
from .marks import dots, legend_above, shown_cases
from .style import BLUE, INK, RED, SKY, axes, short_label, styled


@styled()
def prediction_intervals(model: Model, level: float = 0.95, ax: Axes | None = None) -> Axes:
    """Each response against its fitted value, on the prediction interval for a case like it.

    Where the intervals are much wider or narrower than the scatter, the model has the errors'
    variance wrong. Of more than 300 cases, 300 are drawn.

    Parameters
    ----------
    model
        From ``models.best(...)``, ``models.model(...)`` or any search.
    level
        The probability that an interval holds.
    ax
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.best_model("y ~ .", rt.load_dataset("hald"))
    >>> rt.plots.prediction_intervals(model).get_xlabel()
    'Fitted y'
    """
    require_model(model)
    design, shown = model.design, shown_cases(model.n_cases)
    weights = design.problem.case_weights
    fitted, variances = model.estimates.at(design.x[np.ix_(shown, model.estimates.columns)])
    variances += 1 if weights is None else 1 / weights[shown]
    reach, y = half_widths(model.statistics, variances, level), design.y[shown]
    outside = np.abs(y - fitted) > reach

    ax, label = axes(ax), f"{100 * level:g}% interval"
    ax.vlines(fitted, fitted - reach, fitted + reach, color=SKY, lw=3, alpha=0.6, label=label)
    ends = [fitted.min(), fitted.max()]
    ax.plot(ends, ends, color=BLUE, label="Fitted")
    dots(ax, [], [], INK, size=5, label="Observed")
    draw_cases(ax, fitted[~outside], y[~outside])
    dots(ax, fitted[outside], y[outside], RED, marker="D", size=6, label="Outside its interval")
    response = short_label(design.response)
    ax.set(xlabel=f"Fitted {response}", ylabel=response)
    legend_above(ax)
    return ax
