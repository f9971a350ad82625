"""What runs in a notebook's kernel during an export. Each widget is recorded as it is shown."""

import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from ...errors import RegselError
from ...widgets.live import Live
from .packing import FILES_READ, RECORDING, REMARK, STOP
from .recorder import record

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
