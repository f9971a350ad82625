"""Tell a notebook that a student has worked in from one that is still as it was handed out.

Each copy carries a stamp: the fingerprint that it had then. So every release recognises the
copies of those before it, with no list to keep but that of release 0.1.0, which had no stamps.
"""

import hashlib
import json
from pathlib import Path

from nbformat import NotebookNode

STAMP = "regsel_teach_copy"
UNSTAMPED = json.loads(Path(__file__).with_name("release-0.1.0.json").read_bytes())


def fingerprint(notebook: NotebookNode, name: str) -> str:
    """A hash of the work in a notebook, whose path within the course is `name`.

    Running and saving a lesson leaves it the same, as does the empty cell that Shift+Enter adds at
    the end. Homework keeps its answers in its outputs, so there the outputs count too.
    """
    work = [[cell.cell_type, cell.source] for cell in notebook.cells if cell.source.strip()]
    if name.startswith("homework/"):
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        work += [[output.get("data"), output.get("text")] for output in outputs]
    return hashlib.sha256(json.dumps(work, sort_keys=True).encode()).hexdigest()[:32]


def stamp_of(notebook: NotebookNode, name: str) -> dict[str, str]:
    """How a copy was handed out: its `fingerprint` then, and any `install_from`."""
    return notebook.metadata.get(STAMP, {"fingerprint": UNSTAMPED.get(name)})
