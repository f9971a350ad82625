"""Data with fitted lines: each predictor alone, and the two sums of squares behind R²."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ..errors import RegselError
from ..scores.model import Model
from ..search.subsets import Subsets
from .arguments import require_model, require_models
from .lines import draw_cases
from .marks import draw_residuals
from .slope import columns_of
from .style import BLUE, ORANGE, panels, short_label, styled

MOST_PANELS = 20
PANELS_IN_A_ROW = 5


@styled()
def one_at_a_time(models: Subsets, axes: Sequence[Axes] | None = None) -> list[Axes]:
    """The response against each predictor alone, with its least-squares line and its R².

    Of more than 20 predictor columns, the 20 with the highest R² are drawn.

    Parameters
    ----------
    models
        From `all_subsets`.
    axes
        Matplotlib axes to draw on, one for each column. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> axes = rt.plots.one_at_a_time(rt.all_subsets("y ~ .", rt.load_dataset("hald")))
    >>> [ax.get_title("left") for ax in axes]
    ['R² = 0.53', 'R² = 0.67', 'R² = 0.29', 'R² = 0.67']
    """
    require_models(models)
    design, y = models.design, models.design.y
    if not design.columns:
        raise RegselError("These models have no predictor to draw. Add one to the formula.")
    weights = design.problem.case_weights
    covariances = np.array([np.cov(x, y, aweights=weights) for x in design.x.T])
    slopes = covariances[:, 0, 1] / covariances[:, 0, 0]
    r2 = slopes * covariances[:, 0, 1] / covariances[:, 1, 1]
    shown = np.sort(np.argsort(-r2, kind="stable")[:MOST_PANELS])
    drawn = panels(axes, len(shown), PANELS_IN_A_ROW, height=2.9 if len(shown) <= 5 else 2.2)
    for place, (ax, column) in enumerate(zip(drawn, shown, strict=True)):
        x = design.x[:, column]
        ends = np.array([x.min(), x.max()])
        draw_cases(ax, x, y)
        x_mean, y_mean = np.average([x, y], axis=1, weights=weights)
        ax.plot(ends, y_mean + slopes[column] * (ends - x_mean), color=BLUE)
        ax.set(xlabel=short_label(design.columns[column], 18), title=f"R² = {r2[column]:.2f}")
        if place % PANELS_IN_A_ROW == 0:
            ax.set_ylabel(short_label(design.response, 18))
    return drawn


@styled()
def sums_of_squares(model: Model, axes: Sequence[Axes] | None = None) -> list[Axes]:
    """The errors of the mean, which make TSS, beside the model's residuals, which make RSS.

    The horizontal axis is the model's predictor or, if it has several, its fitted value.

    Parameters
    ----------
    model
        From ``models.best(...)`` or ``models.model([...])``.
    axes
        Two Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).model(["x4"])
    >>> [ax.get_title("left") for ax in rt.plots.sums_of_squares(model)]
    ['The mean: TSS = 2716', 'The model: RSS = 883.9']
    """
    require_model(model)
    design, y = model.design, model.design.y
    fitted = y - model.residuals
    x, label = fitted, "Fitted value"
    if model.size == 1:
        (column,) = columns_of(model)
        x, label = design.x[:, column], short_label(design.columns[column])
    ends = [x.argmin(), x.argmax()]
    mean = np.average(y, weights=design.problem.case_weights)
    fits = [
        (np.full(len(y), mean), ORANGE, f"The mean: TSS = {design.tss:.4g}"),
        (fitted, BLUE, f"The model: RSS = {model.rss:.4g}"),
    ]
    drawn = panels(axes, 2, 2, height=3.6)
    for ax, (line, color, title) in zip(drawn, fits, strict=True):
        draw_residuals(ax, x, y, line, color)
        ax.plot(x[ends], line[ends], color=color)
        draw_cases(ax, x, y)
        ax.set(xlabel=label, title=title)
    drawn[0].set_ylabel(short_label(design.response))
    return drawn
