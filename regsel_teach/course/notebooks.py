"""Read, clean and save notebooks, so that the same work always gives the same bytes."""

import hashlib
from collections import Counter
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..errors import RegselError
from ..saving import save_text
from ..stills import drop_view

PICTURES = ("image/png", "image/jpeg")
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}

#: What editors and executors note about one particular run.
PASSING_METADATA = ("execution", "jupytext", "lines_to_next_cell", "trusted", "widgets")


def read_notebook(path: Path) -> NotebookNode:
    """The notebook in a file."""
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise RegselError(f"{path} is not a Jupyter notebook: {error}") from error


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells that can be run."""
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def clean(notebook: NotebookNode) -> NotebookNode:
    """Remove, in place, whatever differs between two runs or two machines."""
    notebook.nbformat_minor = 5
    notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    for part in [notebook, *notebook.cells]:
        for key in PASSING_METADATA:
            part.metadata.pop(key, None)
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        # An id follows its cell's text, so that adding a cell leaves the other ids alone.
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:8]
        for output in cell.get("outputs", []):
            output.get("metadata", {}).pop("checked_at", None)  # From a homework check.
            drop_view(output)
            for kind in PICTURES:
                if kind in output.get("data", {}) and cell.metadata.get("alt"):
                    output.metadata.setdefault(kind, {})["alt"] = cell.metadata["alt"]
    return notebook


def save_notebook(notebook: NotebookNode, path: Path) -> bool:
    """Clean a notebook and write it, and say whether that changed the file."""
    return save_text(nbformat.writes(clean(notebook)) + "\n", path)
