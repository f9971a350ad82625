"""Where a student's answers are found again after a restart: a journal, and the saved notebook.

A kernel cannot see its notebook's outputs, and is not reliably told the notebook's name. So the
answers are looked for by assignment and id, in every notebook of the folder. Renaming or copying a
notebook then changes nothing, and two students can share a folder.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_data_dir

from ..errors import RegselError
from ..saving import save_text
from .record import ATTRIBUTE, MEDIA_TYPE, Record, parse

LARGEST_FILE = 50_000_000
SIGNS_OF_HOMEWORK = [sign.encode() for sign in (MEDIA_TYPE, ATTRIBUTE, "homework.start(")]


def notebook_folder(variables: dict[str, Any]) -> Path:
    """The notebook's folder, as VS Code or Jupyter names it, or else the current one."""
    for name in (variables.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")):
        if name and Path(name).is_absolute() and Path(name).is_file():
            return Path(name).parent
    return Path.cwd()


def saved_notebooks(folder: Path) -> Iterator[Any]:
    """The JSON of each notebook in a folder that looks like homework, the newest first."""
    times = {}
    for path in folder.glob("*.ipynb"):
        with contextlib.suppress(OSError):
            if path.is_file() and path.stat().st_size <= LARGEST_FILE:
                times[path] = path.stat().st_mtime
    for path in sorted(times, key=times.__getitem__, reverse=True):
        with contextlib.suppress(OSError, ValueError, RecursionError):
            content = path.read_bytes()
            if any(sign in content for sign in SIGNS_OF_HOMEWORK):
                yield json.loads(content)


def _digest(*words: object) -> str:
    return hashlib.sha256(json.dumps(words).encode()).hexdigest()[:12]


class Journal:
    """A hidden file with one student's answers to one variant of one assignment.

    It lies beside the notebook or, if that folder is read-only, in the user's Jupyter folder.
    """

    def __init__(self, folder: Path, start: Record) -> None:
        self.folder = folder
        name = f".answers-{_digest(start.assignment, start.student, start.fingerprint)}.json"
        elsewhere = Path(jupyter_data_dir(), "regsel-teach", _digest(str(folder)))
        self._paths = [folder / name, elsewhere / name]

    def read(self) -> list[Record]:
        """The answers in it. A damaged journal has none, and the notebook's copy stands in."""
        records = []
        for path in self._paths:
            with contextlib.suppress(OSError, ValueError, RecursionError, RegselError):
                records += parse(json.loads(path.read_bytes()))
        return records

    def write(self, content: dict[str, Any]) -> bool:
        """Replace the answers in it, and say whether that could be done."""
        for path in self._paths:
            with contextlib.suppress(OSError):
                save_text(json.dumps(content), path)
                return True
        return False
