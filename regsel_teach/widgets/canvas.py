"""A figure that redraws only what moves.

Axes, ticks and labels take most of the time of drawing a figure, and seldom change. They are
kept as pixels. Each frame paints its own few artists over a copy of those pixels.
"""

import io
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator
from PIL import Image

from ..display import Report
from ..escaping import as_plot_label
from ..plots.style import shorten_ticks, styled

#: Inches. With its controls, a picture of this size fits JupyterLab on a 1280 × 720 screen.
WIDTH, HEIGHT = 8.8, 3.6
CSS_PIXELS_PER_INCH = 100
SHARPNESS = 2
#: The height and the length of a line in the caption of a still.
LINE_INCHES = 0.2
LINE_CHARACTERS = 108


@styled()
def empty_figure(height: float = HEIGHT) -> Figure:
    """A figure for a widget. Pyplot keeps no hold on it."""
    return Figure((WIDTH, height), dpi=CSS_PIXELS_PER_INCH * SHARPNESS)


@styled()
def new_figure(
    rows: int = 1, columns: int = 1, height: float = HEIGHT, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, for a widget.

    Parameters
    ----------
    rows, columns, **options
        As in ``pyplot.subplots``.
    height
        In inches. Every widget has the same width.

    Examples
    --------
    >>> figure, (left, right) = new_figure(1, 2, width_ratios=[2, 1])
    """
    figure = empty_figure(height)
    return figure, figure.subplots(rows, columns, **options)


def _scenery(ax: Axes) -> list[object]:
    """Whatever a frame can change that would make the kept pixels wrong."""
    titles = (ax.get_title("left"), ax.get_title("center"), ax.get_title("right"))
    seen: list[object] = [ax.viewLim.bounds, titles, ax.axison, ax.get_visible()]
    for axis in (ax.xaxis, ax.yaxis):
        seen += [axis.get_label_text(), axis.get_scale()]
        if isinstance(axis.get_major_locator(), FixedLocator):
            places = list(axis.get_majorticklocs())
            seen += [places, axis.get_major_formatter().format_ticks(places)]
    return seen


class Canvas:
    """Draws frames on a figure. What the figure holds at the start stays in every frame."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        for ax in figure.axes:
            shorten_ticks(ax)
        self.moving: list[Artist] = []
        self._agg = FigureCanvasAgg(figure)
        self._fixed = {artist for ax in figure.axes for artist in ax.get_children()}
        self._limits = [ax.dataLim.frozen() for ax in figure.axes]
        self._scenery: object = None
        self._background: object = None

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Whatever is plotted within this block replaces what was plotted in the last."""
        for artist in self._added():
            artist.remove()
        for ax, limits in zip(self.figure.axes, self._limits, strict=True):
            ax.containers.clear()
            ax.dataLim.set(limits.frozen())
            ax.set_prop_cycle(None)
        yield
        self.moving = sorted(self._added(), key=Artist.get_zorder)
        self._paint()

    def _added(self) -> list[Artist]:
        return [a for ax in self.figure.axes for a in ax.get_children() if a not in self._fixed]

    def _paint(self) -> None:
        scenery = [_scenery(ax) for ax in self.figure.axes]
        if scenery == self._scenery:
            self._agg.restore_region(self._background)
        else:
            for artist in self.moving:
                artist.set_animated(True)  # A full draw leaves these out.
            self._agg.draw()
            self.figure.set_layout_engine("none")  # Panels stay put from the first frame on.
            self._scenery, self._background = scenery, self._agg.copy_from_bbox(self.figure.bbox)
        for artist in self.moving:
            self.figure.draw_artist(artist)

    def image(self) -> Image.Image:
        """The current frame. It shares its pixels with the canvas."""
        size = self._agg.get_width_height()
        return Image.frombuffer("RGBX", size, self._agg.buffer_rgba(), "raw", "RGBX", 0, 1)

    def jpeg(self) -> bytes:
        """The current frame, encoded several times faster than a PNG can be."""
        file = io.BytesIO()
        self.image().save(file, "jpeg", quality=90, subsampling=0)
        return file.getvalue()


@styled()
def still_png(canvas: Canvas, readout: object) -> bytes:
    """What stands in for a widget with no kernel: its frame, with the readout as a caption."""
    paragraphs = repr(readout).splitlines()
    lines = [line for text in paragraphs for line in textwrap.wrap(text, LINE_CHARACTERS)]
    parts = readout.parts if isinstance(readout, Report) else ()
    has_table = any(isinstance(part, pd.DataFrame) for part in parts)

    size = (canvas.figure.get_figwidth(), LINE_INCHES * (len(lines) + 0.5))
    caption = Canvas(Figure(size, dpi=canvas.figure.dpi))
    caption.figure.set_layout_engine("none")
    with caption.frame():
        font = {"family": "monospace", "size": 9} if has_table else {"size": 10}
        text = as_plot_label("\n".join(lines))
        caption.figure.text(0.01, 0.5, text, font, va="center", linespacing=1.4)

    above, below = canvas.image(), caption.image()
    whole = Image.new("RGB", (above.width, above.height + below.height))
    whole.paste(above)
    whole.paste(below, (0, above.height))
    file = io.BytesIO()
    whole.save(file, "png")
    return file.getvalue()
