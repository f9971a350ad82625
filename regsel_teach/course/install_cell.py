"""A first cell that installs the package, for places such as Colab that forget it overnight."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..errors import RegselError

ARCHIVE = re.compile(r"\.(whl|zip|tar\.gz)($|[?#])")
#: What a shell or IPython would act on, even between quotes.
SPECIAL = re.compile(r'["`${}\r\n]')


def pip_address(place: str) -> str:
    """What pip should be given for a wheel or a repository. It is never a name to look up."""
    if SPECIAL.search(place) or not re.match(r"(git\+)?\w+://|/|[A-Za-z]:[\\/]", place):
        raise RegselError(
            f"The notebooks cannot install from '{place}'. Give the whole address of a wheel or a "
            "Git repository, such as https://example.edu/regsel_teach-0.2.0-py3-none-any.whl, or "
            "its whole path on the students' machine, with no quote, $ or brace in it."
        )
    is_repository = place.startswith(("http://", "https://")) and not ARCHIVE.search(place)
    return f"git+{place}" if is_repository else place


def add_install_cell(notebook: NotebookNode, place: str) -> None:
    """Put the cell at the top of a notebook, if that has any code to run."""
    if any(cell.cell_type == "code" for cell in notebook.cells):
        source = (
            "# This installs the course's package. In Colab, run it first in every session.\n"
            f'%pip install --quiet "{pip_address(place)}"'
        )
        metadata = {"slideshow": {"slide_type": "skip"}}
        notebook.cells.insert(0, new_code_cell(source, id="install", metadata=metadata))
