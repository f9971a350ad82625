"""One look for every plot: colours for the colour-blind, projector type and short tick labels."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.ticker import ScalarFormatter

from ..errors import RegselError
from ..escaping import as_plot_label

# Okabe and Ito's palette.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY = "#CC79A7", "#56B4E9"
INK, GREY, PALE = "#222222", "#767676", "#DDDDDD"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK)

STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.facecolor": "white",
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11.5,
    "axes.titleweight": "bold",
    "figure.constrained_layout.h_pad": 0.055,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.w_pad": 0.07,
    "figure.facecolor": "white",
    "figure.figsize": (7.2, 4.0),
    "font.size": 11,
    "grid.color": PALE,
    "legend.fontsize": 10,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "text.color": INK,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "xtick.labelsize": 10,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
    "ytick.labelsize": 10,
}

_UNITS = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
#: Years, and other numbers of up to four digits, are written in full.
_LONG, _TOO_LARGE = 1e4, 1e15


def use_style() -> None:
    """Give your own Matplotlib figures the look of the course's, from now on.

    It sets Matplotlib's ``rcParams``: type large enough for a projector, and Okabe and Ito's
    colours, which readers with colour blindness can tell apart. The package's own plots have this
    look without it. ``matplotlib.rcdefaults()`` undoes it.

    Examples
    --------
    >>> import matplotlib
    >>> import regsel_teach as rt
    >>> with matplotlib.rc_context():
    ...     rt.plots.use_style()
    ...     matplotlib.rcParams["axes.spines.top"]
    False
    """
    matplotlib.rcParams.update(STYLE)


@contextmanager
def styled() -> Iterator[None]:
    """Apply the style for the length of a ``with`` block, or of a function under ``@styled()``.

    Matplotlib's ``rc_context`` would also undo the interactive mode that a notebook switches on
    with its first figure, after which no figure would appear.
    """
    before = {key: matplotlib.rcParams[key] for key in STYLE}
    use_style()
    try:
        yield
    finally:
        matplotlib.rcParams.update(before)


def axes(ax: Axes | None, height: float = 4.0) -> Axes:
    """The caller's axes, or those of a new figure that is `height` inches tall."""
    if isinstance(ax, Axes):
        return shorten_ticks(ax)
    if ax is not None:
        raise RegselError(f"ax must be Matplotlib axes or None, not a {type(ax).__name__}.")
    from matplotlib import pyplot  # Widgets bring their own axes, and never load pyplot.

    return shorten_ticks(pyplot.subplots(figsize=(STYLE["figure.figsize"][0], height))[1])


def panels(
    given: Sequence[Axes] | None, count: int, in_a_row: int, height: float, sharey: bool = True
) -> list[Axes]:
    """The caller's axes, or `count` new ones in rows that are `height` inches tall."""
    if given is not None:
        chosen = list(np.ravel(np.array(given, object)))
        if len(chosen) != count or not all(isinstance(ax, Axes) for ax in chosen):
            raise RegselError(f"This plot has {count} panels. Give {count} axes, or none.")
        return [shorten_ticks(ax) for ax in chosen]
    from matplotlib import pyplot

    n_rows, n_columns = math.ceil(count / in_a_row), min(count, in_a_row)
    size = (9.6, n_rows * height)
    grid = pyplot.subplots(n_rows, n_columns, figsize=size, sharey=sharey, squeeze=False)[1]
    for spare in grid.flat[count:]:
        spare.remove()
    return [shorten_ticks(ax) for ax in grid.flat[:count]]


def short_label(name: str, most: int = 24) -> str:
    """A user's name as a plot label. A long one loses its middle, since ends tell names apart.

    >>> short_label("temperature of the boiler room in 1998", most=16)
    'temperat…in 1998'
    """
    if len(name) > most:
        name = f"{name[: most // 2]}…{name[len(name) - (most - 1) // 2 :]}"
    return as_plot_label(name)


class ShortNumbers(ScalarFormatter):
    """Writes 250000 as 250k and 1500000 as 1.5M, with nothing to look up in a corner."""

    def __init__(self) -> None:
        super().__init__(useOffset=False)
        self._is_long = False

    def set_locs(self, locs: list[float]) -> None:
        super().set_locs(locs)
        self._is_long = _LONG < max(map(abs, locs), default=0) < _TOO_LARGE

    def __call__(self, x: float, pos: int | None = None) -> str:
        if not self._is_long:
            return super().__call__(x, pos)
        size, letter = next((unit for unit in _UNITS if unit[0] <= round(abs(x))), (1, ""))
        return self.fix_minus(f"{round(x, 3) / size:z.12g}{letter}")

    def get_offset(self) -> str:
        return "" if self._is_long else super().get_offset()


def shorten_ticks(ax: Axes) -> Axes:
    """Use `ShortNumbers` on each axis whose labels nobody has chosen."""
    for axis in ax.xaxis, ax.yaxis:
        if type(axis.get_major_formatter()) is ScalarFormatter:
            axis.set_major_formatter(ShortNumbers())
    return ax
