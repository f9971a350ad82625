"""The marks that several plots share. Each is one artist, so that a widget can move it quickly."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from ..arrays import Floats, Ints, Numbers
from ..design.design import Design
from ..scores.criteria import named_penalties
from .style import GREY

#: More segments or marks than this, one for each case, would only pile up.
MOST_CASES = 300


def bars(
    ax: Axes, centres: Numbers, lengths: Floats, width: Numbers, across: bool = False, **style: Any
) -> None:
    """Upright bars from zero, or bars that lie `across` the page."""
    low, high, zero = centres - width / 2, centres + width / 2, np.zeros(len(lengths))
    corners = np.array([[low, zero], [low, lengths], [high, lengths], [high, zero]])
    polygons = corners.transpose(2, 0, 1)[..., :: -1 if across else 1]
    ax.add_collection(PolyCollection(list(polygons), linewidth=0, **style), autolim=False)


def dots(ax: Axes, x: Numbers, y: Numbers, color: str, size: float = 7, **style: Any) -> None:
    """Points of one colour."""
    ax.plot(x, y, **{"marker": "o", "linestyle": "", "color": color, "markersize": size, **style})


def shown_cases(n_cases: int) -> Ints:
    """All the cases or, of very many, some that are evenly spaced in the table."""
    return np.linspace(0, n_cases - 1, min(n_cases, MOST_CASES)).round().astype(int)


def draw_residuals(ax: Axes, x: Floats, y: Floats, fitted: Floats, color: str) -> None:
    """A thin upright segment from each case to its fitted value."""
    shown = shown_cases(len(x))
    ax.vlines(x[shown], y[shown], fitted[shown], color=color, linewidth=1, alpha=0.7, zorder=1)


def legend_above(ax: Axes) -> None:
    """The legend, as one row that covers no data."""
    spacing = {"borderaxespad": 0, "borderpad": 0.2, "columnspacing": 1, "handletextpad": 0.5}
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, **spacing)


def spread(places: Sequence[float] | Floats, gap: float) -> Floats:
    """The nearest places, in the same order, that are at least `gap` apart: room for labels.

    >>> spread([0.0, 5.0, 5.0], gap=2)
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
    ticks = [tick for tick in ticks if low <= tick <= high]
    ax.set_xticks(ticks, [f"{tick:g}".replace("-", "−") for tick in ticks])
    ax.set_xticks([], minor=True)
    ax.set(xlim=(low, high), xlabel="Penalty α")


def mark_named_penalties(ax: Axes, design: Design, gap: float = 0.05) -> None:
    """A dotted line at each named criterion's α, with the name above the axes."""
    named = named_penalties(design.n_cases, design.n_predictors)
    to_axes = ax.get_xaxis_transform() - ax.transAxes
    places = to_axes.transform([(alpha, 1) for alpha in named.values()])[:, 0]
    for (name, alpha), place in zip(named.items(), spread(places, gap), strict=True):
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
