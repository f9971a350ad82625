"""Data, with lines fitted through them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..arrays import Floats
from ..design.design import Design, build_design
from ..errors import RegselError, unknown_name, whole_number
from ..scores.fitting import least_squares_slopes, lowest
from ..scores.model import Model
from ..search.subsets import Subsets
from ..weights.posterior import Posterior
from .arguments import require_model, require_models, require_posterior
from .marks import dots, draw_residuals, legend_above
from .style import BLUE, GREY, INK, ORANGE, axes, panels, short_label, styled

#: With more cases than this, the points are drawn small and faint, so that their density shows.
MANY_CASES = 150
MOST_PANELS = 20
PANELS_IN_A_ROW = 5


def design_to_draw(formula: str, data: pd.DataFrame, n_columns: int, example: str) -> Design:
    """The design of a picture that has room for exactly `n_columns` predictor columns."""
    design = build_design(formula, data)
    if design.n_predictors != n_columns:
        columns = "column" if n_columns == 1 else "columns"
        raise RegselError(
            f"This picture needs a formula such as '{example}', with {n_columns} predictor "
            f"{columns}. Yours has {design.n_predictors}."
        )
    return design


def slope_of(x: Floats, y: Floats) -> float:
    """The least-squares slope of y on x."""
    centred = x - x.mean()
    return float(centred @ (y - y.mean()) / (centred @ centred))


def fitted_line(x: Floats, y: Floats, at: Floats | None = None) -> tuple[Floats, Floats]:
    """Points on the least-squares line, `at` some values of x. By default, at the ends of x."""
    at = ends_of(x) if at is None else at
    return at, y.mean() + slope_of(x, y) * (at - x.mean())


def ends_of(values: Floats) -> Floats:
    """The lowest and the highest."""
    return np.array([values.min(), values.max()])


def padded(values: Floats, share: float = 0.06) -> tuple[float, float]:
    """Limits for an axis that holds the values, with some room at each end."""
    room = share * np.ptp(values)
    return float(values.min() - room), float(values.max() + room)


def draw_cases(ax: Axes, x: Floats, y: Floats, color: str = INK) -> None:
    """A point for each case."""
    many = len(x) > MANY_CASES
    dots(ax, x, y, color, size=3.5 if many else 5, alpha=0.45 if many else 0.8, mew=0)


@styled()
def scatter(formula: str, data: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A response against one predictor, with the least-squares line, its slope and R².

    Parameters
    ----------
    formula
        With one predictor, which may be transformed: ``"y ~ log(x)"``.
    data
        A row for each case.
    ax
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.plots.scatter("steam ~ temperature", rt.load_dataset("steam")).get_title("left")
    'Slope −0.0798, R² 0.71'
    """
    design = design_to_draw(formula, data, 1, "y ~ x")
    x, y = design.x[:, 0], design.y
    ax = axes(ax)
    draw_cases(ax, x, y)
    ax.plot(*fitted_line(x, y), color=BLUE, label="Fitted line")
    title = f"Slope {slope_of(x, y):.3g}, R² {np.corrcoef(x, y)[0, 1] ** 2:.2f}".replace("-", "−")
    ax.set(xlabel=short_label(design.columns[0]), ylabel=short_label(design.response), title=title)
    return ax


@styled()
def model_lines(
    posterior: Posterior, column: str, ax: Axes | None = None, *, top: int = 40
) -> Axes:
    """The slope that each probable model gives one predictor, and the average over all models.

    Each thin line is one model's least-squares line, with the other predictors at their means.
    It is flat if the model leaves the predictor out. The points are partial residuals: the
    responses, less the averaged effects of the other predictors.

    Parameters
    ----------
    posterior
        Probabilities over models, exact or sampled.
    column
        The predictor, as ``posterior.coefficients`` names it.
    ax
        Where to draw. By default, a new figure.
    top
        How many of the most probable models get a line.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> posterior = rt.all_subsets("y ~ .", rt.load_dataset("hald")).posterior()
    >>> rt.plots.model_lines(posterior, "x2", top=5).get_xlabel()
    'x2'
    """
    require_posterior(posterior)
    design = posterior.design
    if column not in design.columns:
        raise unknown_name("predictor", column, design.columns)
    j = design.columns.index(column)
    most_probable = lowest(-posterior.probabilities, whole_number("top", top, least=1))
    columns = posterior.scored.included(most_probable)[:, design.term_of_column]
    slopes = least_squares_slopes(design.problem, columns)[:, j]
    averaged = posterior.coefficients["mean"].to_numpy()[1:]
    means = design.problem.means  # With case weights, fits pass through the weighted means.
    x, centred = design.x[:, j], design.x - means[:-1]
    ends = ends_of(x)

    ax = axes(ax)
    draw_cases(ax, x, design.y - centred @ averaged + centred[:, j] * averaged[j])
    lines = means[-1] + np.outer(ends - means[j], [*slopes, averaged[j]])
    thin = ax.plot(ends, lines[:, :-1], color=GREY, linewidth=1, alpha=0.4, zorder=1)
    thin[0].set_label(f"The top {len(slopes)} models")
    ax.plot(ends, lines[:, -1], color=BLUE, linewidth=3, label="The average")
    ax.plot(ends, lines[:, 0], "--", color=ORANGE, linewidth=2.5, label="The best model")
    ax.set(xlabel=short_label(column), ylabel=f"{short_label(design.response)}, adjusted")
    legend_above(ax)
    return ax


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
    shown = np.sort(lowest(-r2, MOST_PANELS))
    drawn = panels(axes, len(shown), PANELS_IN_A_ROW, height=2.9 if len(shown) <= 5 else 2.2)
    for place, (ax, column) in enumerate(zip(drawn, shown, strict=True)):
        x = design.x[:, column]
        ends = ends_of(x)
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
        (column,) = model.estimates.columns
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
