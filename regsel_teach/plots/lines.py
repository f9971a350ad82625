"""Data, with lines fitted through them."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..arrays import Floats
from ..design.design import Design, build_design
from ..errors import RegselError, unknown_name, whole_number
from ..weights.posterior import Posterior
from .arguments import require_posterior
from .marks import dots, legend_above
from .style import BLUE, GREY, INK, ORANGE, axes, short_label, styled

#: With more cases than this, the points are drawn small and faint, so that their density shows.
MANY_CASES = 150


def design_to_draw(formula: str, data: pd.DataFrame, n_columns: int, example: str) -> Design:
    """The design of a picture that has room for exactly `n_columns` predictor columns."""
    design = build_design(formula, data)
    if design.n_predictors != n_columns:
        raise RegselError(
            f"This picture needs a formula such as '{example}', with {n_columns} predictor "
            f"column{'s' * (n_columns > 1)}. Yours has {design.n_predictors}."
        )
    return design


def fitted_line(x: Floats, y: Floats, at: Floats) -> Floats:
    """The heights, at some values of x, of the least-squares line."""
    return y.mean() + slope_of(x, y) * (at - x.mean())


def slope_of(x: Floats, y: Floats) -> float:
    """The least-squares slope of y on x."""
    centred = x - x.mean()
    return float(centred @ (y - y.mean()) / (centred @ centred))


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
    ends = np.array([x.min(), x.max()])
    ax = axes(ax)
    draw_cases(ax, x, y)
    ax.plot(ends, fitted_line(x, y, ends), color=BLUE, label="Fitted line")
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
    leaders = posterior.table(top=whole_number("top", top, least=1))["terms"]
    slopes = np.array([_slopes(design, terms)[j] for terms in leaders])
    averaged = posterior.coefficients["mean"].to_numpy()[1:]
    means = design.problem.means  # With case weights, fits pass through the weighted means.
    x, centred = design.x[:, j], design.x - means[:-1]
    ends = np.array([x.min(), x.max()])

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


def _slopes(design: Design, terms: tuple[str, ...]) -> Floats:
    """One model's least-squares slopes, with 0 for each column that it leaves out."""
    kept = np.array([term in terms for term in design.terms])[design.term_of_column]
    triangle, lengths = design.problem.triangle, design.problem.lengths
    slopes = np.zeros(design.n_predictors)
    slopes[kept] = np.linalg.lstsq(triangle[:, :-1][:, kept], triangle[:, -1])[0]
    return slopes * lengths[-1] / lengths[:-1]
