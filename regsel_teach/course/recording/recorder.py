"""What runs in a notebook's kernel during an export: it draws every state of each widget."""

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from ...display import Report
from ...errors import RegselError
from ...typeset.markup import markdown_html, safe_html
from ...widgets.canvas import CSS_PIXELS_PER_INCH
from ...widgets.live import Live
from .frames import Frames
from .packing import FILES_READ, RECORDING, REMARK, STOP, as_text
from .panel import Panel

#: A browser keeps a widget's tiles in memory, and this many take 300 MB.
MOST_TILES = 300_000
#: A control is slow if its move takes this much longer than another's.
SLOW_SECONDS = 0.02
SECONDS_BETWEEN_REPORTS = 0.3


class Recorder:
    """Records widgets, notes the files that are read, and writes its progress to `tally`."""

    def __init__(self, most_states: int, tally: str) -> None:
        self.most_states, self.n_states, self.opened = most_states, 0, set[str]()
        shell: Any = get_ipython()
        shell.display_formatter.ipython_display_formatter.for_type(Live, self._show)
        shell.run_line_magic("config", "InlineBackend.figure_formats = ['retina']")
        threading.Thread(target=self._report, args=[Path(tally)], daemon=True).start()
        sys.addaudithook(self._note_file)

    def _show(self, widget: Live) -> None:
        bundle, metadata = widget._repr_mimebundle_()
        remarks: list[str] = []
        try:
            if widget.controls:
                bundle[RECORDING], remarks = record(widget, self.most_states, self._count)
                bundle.pop("image/png", None)
        except RegselError as error:
            remarks = [f"is left still. {error}"]
        except Exception as error:  # The author's own `draw` may raise anything.
            remarks = [f"is left still. At one setting it raised {type(error).__name__}: {error}"]
        display(bundle | {REMARK: remarks}, metadata=metadata, raw=True)

    def _count(self) -> None:
        self.n_states += 1

    def _report(self, tally: Path) -> None:
        """The file's length is the number of states drawn. Ctrl-C does not reach a kernel."""
        with tally.open("ab", buffering=0) as file:
            while not tally.with_name(STOP).exists():
                file.write(bytes(self.n_states - file.tell()))
                time.sleep(SECONDS_BETWEEN_REPORTS)
        os._exit(1)

    def _note_file(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_read = event == "sqlite3.connect" or (event == "open" and not arguments[2] & os.O_WRONLY)
        if is_read and isinstance(arguments[0], str | os.PathLike):
            self.opened.add(str(Path(arguments[0]).absolute()))

    def finish(self) -> None:
        """Show the data files and modules that were read, other than those installed."""
        modules = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
        names = [name for name in [*self.opened, *modules] if isinstance(name, str)]
        installed = (sys.prefix + os.sep, sys.base_prefix + os.sep)
        own = {name for name in names if not name.startswith(installed) and ".pyc" not in name}
        display({FILES_READ: sorted(name for name in own if Path(name).is_file())}, raw=True)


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
