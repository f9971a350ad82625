"""Put the course into a student's working folder, and keep it up to date there.

Each copy carries a stamp: the fingerprint that it had when it was handed out. So every release
can tell whether a student has worked in a copy from an earlier one, with no list to keep but that
of release 0.1.0, which had no stamps.
"""

import hashlib
import json
import os
import re
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell

from ..errors import RegselError, listing
from ..saving import save_text
from .contents import student_notebooks
from .notebooks import code_cells, read_notebook

STAMP = "regsel_teach_copy"
UNSTAMPED = json.loads(Path(__file__).with_name("release-0.1.0.json").read_bytes())
ARCHIVE = re.compile(r"\.(whl|zip|tar\.gz)($|[?#])")
#: What a shell or IPython would act on, even between quotes.
SPECIAL = re.compile(r'["`${}\r\n]')
INSTALL_NOTE = "# This installs the course's package. In Colab, run it first in every session."


@dataclass
class Handout:
    """What became of the notebooks in `folder`, by their names within it."""

    folder: Path
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  #: kept, since they hold the student's work
    unreadable: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [
            f"The course is in {self.folder.resolve()}. "
            f"Notebooks added: {len(self.added)}. Brought up to date: {len(self.updated)}."
        ]
        for names, reason in [
            (self.outdated, "have a newer version, but hold your work"),
            (self.unreadable, "cannot be read as notebooks"),
        ]:
            if names:
                lines.append(f"These {reason}, so they are kept: {listing(names, len(names))}.")
        if len(lines) > 1:
            lines.append("To get a fresh copy of one, rename yours and run this command again.")
        return "\n".join(lines)


def hand_out(source: Path, folder: Path, install_from: str | None = None) -> Handout:
    """Add the notebooks that `folder` lacks, and renew the copies that nobody has worked in.

    Parameters
    ----------
    source, folder
        The installed lessons, and the student's folder.
    install_from
        The address of a wheel or a repository. Each notebook then begins by installing from it.
    """
    if folder.is_file():
        raise RegselError(f"{folder} is a file. Name a folder to hold the course.")
    install_from = None if install_from is None else _pip_address(install_from)
    handout = Handout(folder)
    for original in student_notebooks(source):
        name = original.relative_to(source).as_posix()
        path = folder / name
        if not os.path.lexists(path) or (path.is_file() and path.stat().st_size == 0):
            _save(_new_copy(original, name, install_from), path)
            handout.added.append(name)
        else:
            _renew(handout, original, name, install_from)
    return handout


def _pip_address(place: str) -> str:
    """What pip should be given for a wheel or a repository. It is never a name to look up."""
    if SPECIAL.search(place) or not re.match(r"(git\+)?\w+://|/|[A-Za-z]:[\\/]", place):
        raise RegselError(
            f"The notebooks cannot install from '{place}'. Give the whole address of a wheel or a "
            "Git repository, such as https://example.edu/regsel_teach-0.2.0-py3-none-any.whl, or "
            "its whole path on the students' machine, with no quote, $ or brace in it."
        )
    is_repository = place.startswith(("http://", "https://")) and not ARCHIVE.search(place)
    return f"git+{place}" if is_repository else place


def _renew(handout: Handout, original: Path, name: str, install_from: str | None) -> None:
    try:
        found = read_notebook(handout.folder / name)
        stamp = found.metadata.get(STAMP, {"fingerprint": UNSTAMPED.get(name)})
        now = _fingerprint(found, name)
    except (RegselError, OSError, AttributeError):
        handout.unreadable.append(name)
        return
    newest = _new_copy(original, name, install_from or stamp.get("install_from"))
    if newest.metadata[STAMP]["fingerprint"] in (now, stamp["fingerprint"]):
        return
    if now == stamp["fingerprint"]:
        _save(newest, handout.folder / name)
        handout.updated.append(name)
    else:
        handout.outdated.append(name)


def _new_copy(original: Path, name: str, install_from: str | None) -> NotebookNode:
    notebook = read_notebook(original)
    if install_from and code_cells(notebook):
        source = f'{INSTALL_NOTE}\n%pip install --quiet "{_pip_address(install_from)}"'
        metadata = {"slideshow": {"slide_type": "skip"}}
        notebook.cells.insert(0, new_code_cell(source, id="install", metadata=metadata))
    stamp = {"fingerprint": _fingerprint(notebook, name), "install_from": install_from}
    notebook.metadata[STAMP] = stamp
    return notebook


def _fingerprint(notebook: NotebookNode, name: str) -> str:
    """A hash of the work in a notebook, whose path within the course is `name`.

    Running and saving a lesson leaves it the same, as does the empty cell that Shift+Enter adds at
    the end. Homework keeps its answers in its outputs, so there the outputs count too.
    """
    work = [[cell.cell_type, cell.source] for cell in notebook.cells if cell.source.strip()]
    if name.startswith("homework/"):
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        work += [[output.get("data"), output.get("text")] for output in outputs]
    return hashlib.sha256(json.dumps(work, sort_keys=True).encode()).hexdigest()[:32]


def _save(notebook: NotebookNode, path: Path) -> None:
    # JupyterLab strips the styling from saved outputs that nobody has vouched for. Only the
    # installed course is signed, never a notebook that was found in the folder.
    notary = NotebookNotary()
    Path(notary.data_dir).mkdir(mode=0o700, parents=True, exist_ok=True)  # A new user has none.
    with closing(notary.store):
        notary.sign(notebook)
    save_text(nbformat.writes(notebook) + "\n", path)
