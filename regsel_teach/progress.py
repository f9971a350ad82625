"""The progress bar of long work, in a notebook or a terminal."""

import sys
from typing import Any

from tqdm import tqdm

SECONDS_BEFORE_SHOWING = 2


class _CellOutput:
    """Takes tqdm's lines in a notebook, where standard error is red and cannot be taken back."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._shown: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        line = {"text/plain": text.strip()}
        if self._shown is not None:
            self._shown.update(line, raw=True)
        elif text.strip():
            self._shown = display(line, raw=True, display_id=True)


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")  # Importing it would slow every command down.
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def progress(description: str, total: float) -> "tqdm[Any]":
    """A bar to use in a ``with`` block and advance with ``update``. Quick work never shows it."""
    stream: Any = _CellOutput() if _in_notebook() else sys.stderr
    return tqdm(
        file=stream,
        desc=description,
        total=total,
        delay=SECONDS_BEFORE_SHOWING,
        leave=False,
        bar_format="{l_bar}{bar}| {elapsed} spent, {remaining} to go",
    )
