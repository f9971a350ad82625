"""Held-out error by size or by penalty, and the paths of ridge regression and the lasso."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from ..arrays import Floats
from ..prediction.shrunk import Shrunk
from ..prediction.tuning import Tuned
from ..simulate.validation import Validation
from .arguments import require
from .marks import dots, legend_above, ring, size_axis, spaced_out
from .scores import SIZE_LABEL
from .style import BLUE, COLOURS, GREEN, GREY, INK, PALE, axes, short_label, styled

#: So many paths are named. The others are grey.
MOST_NAMED = 10


def penalty_axis(ax: Axes, penalties: Floats) -> None:
    """λ along the x axis. It falls from left to right, so that the fit grows, as with sizes."""
    ax.set_xscale("symlog", linthresh=penalties[penalties > 0].min(initial=1))
    if penalties.min() > 0:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(numticks=6))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.set_xlabel("Penalty λ, from large to small")
    ax.xaxis.set_inverted(True)


@styled()
def error_curve(result: Tuned | pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Held-out error against size or penalty, with one standard error on each side.

    Parameters
    ----------
    result
        From `tune`, whose two choices are marked; or the table from `Subsets.test_error`.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.plots.error_curve(rt.tune("y ~ .", rt.load_dataset("diabetes"))).get_ylabel()
    'Cross-validated mean squared error'
    """
    if isinstance(result, pd.DataFrame) and {"size", "mse", "se"} <= set(result):
        table = result if result.index.name == "penalty" else result.set_index("size")
    else:
        require(result, Tuned, "the result of rt.tune, or of models.test_error")
        table = result.table
    ax, x = axes(ax), table.index.to_numpy()
    if table.index.name == "penalty":
        ax.fill_between(x, table.mse - table.se, table.mse + table.se, color=PALE, linewidth=0)
        ax.plot(x, table.mse, color=BLUE, label="Error ± 1 SE")
        penalty_axis(ax, x)
    else:
        ax.vlines(x, table.mse - table.se, table.mse + table.se, color=GREY, linewidth=1.2)
        ax.plot(x, table.mse, "o-", color=BLUE, markersize=5, label="Error ± 1 SE")
        ax.set_xlabel(SIZE_LABEL)
        size_axis(ax)
    best = table.mse.idxmin()
    ring(ax, best, table.mse[best], label="Least error", zorder=4)
    ax.set_ylabel("Mean squared error on the test cases")
    if isinstance(result, Tuned):
        simplest = result.setting_of(result.one_se)
        ax.axhline(table.mse[best] + table.se[best], color=GREEN, linestyle="--", linewidth=1)
        ring(
            ax, simplest, table.mse[simplest], GREEN, 15, marker="s", label="One-SE rule", zorder=4
        )
        ax.set_ylabel("Cross-validated mean squared error")
    ax.margins(y=0.08)
    legend_above(ax)
    return ax


class PathStyle(NamedTuple):
    """How one slope's path is drawn."""

    colour: str = PALE
    dashes: Literal["-", "--"] = "-"
    named: bool = False


def path_styles(slopes: Floats) -> list[PathStyle]:
    """A style for each column of `slopes`. Those that go furthest from 0 have colours and names."""
    styles = [PathStyle()] * slopes.shape[1]
    furthest = np.argsort(-abs(slopes).max(axis=0), kind="stable")[:MOST_NAMED]
    for number, column in enumerate(sorted(furthest)):
        again, colour = divmod(number, len(COLOURS))
        styles[column] = PathStyle(COLOURS[colour], "--" if again else "-", named=True)
    return styles


def draw_paths(ax: Axes, x: Floats, slopes: Floats, names: list[str]) -> None:
    """A line for each column of `slopes`, with names on the right."""
    styles = path_styles(slopes)
    named = [column for column, style in enumerate(styles) if style.named]
    ax.axhline(0, color=GREY, linewidth=1, zorder=3)
    if (others := np.delete(slopes, named, axis=1)).size:
        ax.plot(x, others, color=PALE, linewidth=1, zorder=1)
    low, high = min(slopes.min(), 0), max(slopes.max(), 0)
    span = (high - low) or 1.0
    heights = spaced_out(slopes[-1, named], gap=0.075 * span)
    for column, height in zip(named, heights, strict=True):
        colour, dashes, _ = styles[column]
        ax.plot(x, slopes[:, column], dashes, color=colour)
        ax.annotate(
            short_label(names[column], 18),
            (1, slopes[-1, column]),
            (1.04, height),
            xycoords=ax.get_yaxis_transform(),
            va="center",
            fontsize=10,
            arrowprops={"arrowstyle": "-", "color": colour, "relpos": (0, 0.5), "shrinkB": 0},
        )
    ax.set_ylim(min(low, *heights) - 0.05 * span, max(high, *heights) + 0.05 * span)
    ax.margins(x=0)


@styled()
def coefficient_path(fit: Shrunk, ax: Axes | None = None) -> Axes:
    """Each slope against the penalty, with a dashed line at the fit's own penalty.

    Each slope is multiplied by its column's standard deviation, so that they can be compared.

    Parameters
    ----------
    fit
        From `ridge` or `lasso`, or the `best` or `one_se` of `tune` by one of them.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.plots.coefficient_path(rt.lasso("y ~ .", rt.load_dataset("hald"), 1)).get_ylabel()
    'Slope × sd of its column'
    """
    require(fit, Shrunk, "the result of rt.lasso or rt.ridge")
    ax, path, problem = axes(ax), fit.path, fit.design.problem
    sd, penalties = problem.lengths[:-1] / np.sqrt(problem.total_weight), path.index.to_numpy()
    penalty_axis(ax, penalties)
    draw_paths(ax, penalties, path.to_numpy()[:, 1:] * sd, list(fit.design.columns))
    if fit.penalty > 0:
        ax.axvline(fit.penalty, color=INK, ls="--", linewidth=1, label=f"λ = {fit.penalty:.3g}")
        legend_above(ax)
    ax.set_ylabel("Slope × sd of its column")
    return ax


@styled()
def procedures(result: Validation, ax: Axes | None = None) -> Axes:
    """Each procedure's cross-validated error, with the standard error that comes from the cases.

    Parameters
    ----------
    result
        From `simulate.cross_validate`.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> result = rt.simulate.cross_validate("y ~ .", rt.load_dataset("hald"), ["aic", "bic"])
    >>> rt.plots.procedures(result).get_xlabel()
    'Cross-validated mean squared error, ± 1 SE'
    """
    require(result, Validation, "the result of rt.simulate.cross_validate")
    table = result.table
    ax, rows = axes(ax, height=1.2 + 0.35 * len(table)), np.arange(len(table))
    ax.hlines(rows, table.mse - table.se, table.mse + table.se, color=GREY, linewidth=1.5)
    dots(ax, table.mse, rows, BLUE)
    ax.axvline(table.mse.min(), color=GREY, linestyle=":", linewidth=1)
    ax.set_yticks(rows, [short_label(name) for name in table.index])
    ax.set(xlabel="Cross-validated mean squared error, ± 1 SE", ylim=(len(table) - 0.5, -0.5))
    ax.set(ylabel="Procedure", xlim=(0, None))
    return ax
