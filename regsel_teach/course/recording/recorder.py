"""Draw every state of a widget, and keep its pictures and readouts."""

import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

from ...display import Report
from ...errors import RegselError
from ...typeset.markup import markdown_html, safe_html
from ...widgets.canvas import CSS_PIXELS_PER_INCH
from ...widgets.live import Live
from .frames import Frames
from .packing import as_text
from .panel import Panel

#: A browser keeps a widget's tiles in memory, and this many take 300 MB.
MOST_TILES = 300_000
#: A control is slow if its move takes this much longer than another's.
SLOW_SECONDS = 0.02


class _TooManyTiles(Exception):
    """The pictures have so little in common that only `n_states` of them fit."""

    def __init__(self, n_states: int) -> None:
        self.n_states = n_states


def record(
    widget: Live, most_states: int, count: Callable[[], object] = lambda: None
) -> tuple[dict[str, Any], list[str]]:
    """A widget's recording, and what it lacks. `count` is called as each state is drawn."""
    try:
        while True:
            panel = Panel(widget, most_states)
            panel.order = _slow_axes_first(panel)
            try:
                with ThreadPoolExecutor() as workers:
                    recording = _draw_states(panel, workers, count)
                break
            except _TooManyTiles as error:
                most_states = int(0.8 * error.n_states)
        rows, moves = panel.describe()
    finally:
        widget.refresh()
    about = {
        "rows": rows,
        "moves": moves,
        "sizes": panel.sizes,
        "strides": panel.strides,
        "start": panel.start,
    }
    return recording | about | {"alt": widget.alt}, panel.remarks


def _slow_axes_first(panel: Panel) -> list[int]:
    """A control that starts a long calculation should move least often, so that it is reused."""
    if len(panel.axes) < 2:
        return panel.order
    state, seconds = [axis.start for axis in panel.axes], []
    _draw(panel.widget, panel.values(state))
    for number, axis in enumerate(panel.axes):
        state[number] = axis.kept[axis.kept.index(axis.start) - 1]
        before = time.process_time()
        _draw(panel.widget, panel.values(state))
        seconds.append(time.process_time() - before)
    return sorted(panel.order, key=lambda number: seconds[number] < min(seconds) + SLOW_SECONDS)


def _draw_states(panel: Panel, workers: Executor, count: Callable[[], object]) -> dict[str, Any]:
    canvas = panel.widget.canvas
    first_readout, _ = _draw(panel.widget, panel.values())
    frames = Frames(canvas.image(), workers) if canvas else None
    numbers: dict[str, int] = {}
    readout_of, hidden = [], []
    for number, state in enumerate(panel.states()):
        readout, has_picture = _draw(panel.widget, panel.values(state))
        readout_of.append(numbers.setdefault(readout, len(numbers)))
        if not has_picture:
            hidden.append(number)
        if canvas and frames:
            frames.add(canvas.image() if has_picture else None)
            if frames.n_tiles > MOST_TILES:
                raise _TooManyTiles(number)
        count()
    about, sheets = frames.finish() if frames else (None, [])
    inches = canvas.figure.get_size_inches() if canvas else (0, 0)
    width, height = (round(length * CSS_PIXELS_PER_INCH) for length in inches)
    return {
        "first_readout": first_readout,
        "readouts": list(numbers),
        "readout_of": readout_of,
        "hidden": hidden,
        "frames": about,
        "sheets": [as_text(sheet) for sheet in sheets],
        "size": {"width": width, "height": height},
    }


def _draw(widget: Live, values: dict[str, Any]) -> tuple[str, bool]:
    """The readout's HTML, and whether the setting makes sense, so that it has a picture."""
    try:
        readout = widget.render(values)
    except RegselError as error:
        return safe_html(Report(parts=[str(error)])._repr_html_()), False
    if hasattr(readout, "_repr_markdown_"):
        return markdown_html(readout._repr_markdown_()), True
    return safe_html(readout._repr_html_()), True
