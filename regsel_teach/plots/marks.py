"""The marks and axes that plots share. A mark is one artist, so a widget can move it quickly."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.ticker import MaxNLocator

from ..arrays import Floats, Ints, Numbers
from ..design.design import Design
from ..scores.criteria import named_penalties
from .style import GREY, RED

#: More segments or marks than this, one for each case, would only pile up.
MOST_CASES = 300


def bars(
    ax: Axes, centres: Numbers, lengths: Floats, width: Numbers, across: bool = False, **style: Any
) -> None:
    """Upright bars from zero, or bars that lie `across` the page."""
    low, high, zero = centres - width / 2, centres + width / 2, np.zeros(len(lengths))
    corners = np.array([[low, zero], [low, lengths], [high, lengths], [high, zero]])
    polygons = corners.transpose(2, 0, 1)  # By bar, corner and coordinate.
    if across:
        polygons = np.flip(polygons, axis=-1)
    ax.add_collection(PolyCollection(list(polygons), linewidth=0, **style), autolim=False)


def dots(ax: Axes, x: Numbers, y: Numbers, color: str, size: float = 7, **style: Any) -> None:
    """Points of one colour."""
    ax.plot(x, y, **{"marker": "o", "linestyle": "", "color": color, "markersize": size, **style})


def ring(
    ax: Axes, x: Numbers, y: Numbers, color: str = RED, size: float = 13, **style: Any
) -> None:
    """An open mark round a chosen point."""
    dots(ax, x, y, color, size, mfc="none", mew=2, **style)


def many_lines(ax: Axes, x: Numbers, heights: Iterable[Floats], **style: Any) -> None:
    """A line for each row of `heights`."""
    lines = [np.column_stack([x, y]) for y in heights]
    ax.add_collection(LineCollection(lines, **style), autolim=False)


def evenly_spaced(count: int, most: int = MOST_CASES) -> Ints:
    """The places of all of `count` things or, of too many, of some that are evenly spaced."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def set_ticks(axis: Axis, ticks: Sequence[float], spec: str = "g") -> None:
    """These ticks and no others, each written with the format `spec`."""
    axis.set_ticks(ticks, [f"{tick:{spec}}".replace("-", "−") for tick in ticks])
    axis.set_ticks([], minor=True)


def size_axis(ax: Axes) -> None:
    """Whole numbers along the x axis."""
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5], integer=True, min_n_ticks=1))


def draw_residuals(ax: Axes, x: Floats, y: Floats, fitted: Floats, color: str) -> None:
    """A thin upright segment from each case to its fitted value."""
    shown = evenly_spaced(len(x))
    ax.vlines(x[shown], y[shown], fitted[shown], color=color, linewidth=1, alpha=0.7, zorder=1)


def legend_above(ax: Axes) -> None:
    """The legend, as one row that covers no data."""
    spacing = {"borderaxespad": 0, "borderpad": 0.2, "columnspacing": 1, "handletextpad": 0.5}
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, **spacing)


def spaced_out(places: Sequence[float] | Floats, gap: float) -> Floats:
    """The nearest places, in the same order, that are at least `gap` apart: room for labels.

    >>> spaced_out([0.0, 5.0, 5.0], gap=2)
    array([0., 4., 6.])
    """
    from scipy.optimize import isotonic_regression

    order = np.argsort(places, kind="stable")
    steps = gap * np.arange(len(order))
    moved = np.empty(len(order))
    moved[order] = isotonic_regression(np.asarray(places)[order] - steps).x + steps
    return moved


def alpha_axis(ax: Axes, low: float, high: float) -> None:
    """α along the x axis: evenly spaced near 0, and compressed where it is large."""
    ax.set_xscale("asinh", linear_width=2)
    ticks = [-2, 0, 1, 2, 5, 10, 20, 40, *(10**power for power in range(2, 13))]
    set_ticks(ax.xaxis, [tick for tick in ticks if low <= tick <= high])
    ax.set(xlim=(low, high), xlabel="Penalty α")


def mark_named_penalties(ax: Axes, design: Design, gap: float = 0.05) -> None:
    """A dotted line at each named criterion's α, with the name above the axes."""
    named = named_penalties(design.n_cases, design.n_predictors)
    to_axes = ax.get_xaxis_transform() - ax.transAxes
    places = to_axes.transform([(alpha, 1) for alpha in named.values()])[:, 0]
    for (name, alpha), place in zip(named.items(), spaced_out(places, gap), strict=True):
        ax.axvline(alpha, color=GREY, linestyle=":", linewidth=1)
        ax.annotate(
            name,
            (alpha, 1),
            (place + 0.012, 1.05),
            xycoords=ax.get_xaxis_transform(),
            textcoords="axes fraction",
            rotation=40,
            rotation_mode="anchor",
            fontsize=9,
            arrowprops={"arrowstyle": "-", "color": GREY, "relpos": (0, 0), "patchA": None},
        )
