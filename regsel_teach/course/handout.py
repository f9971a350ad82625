"""Put the course into a student's working folder, and keep it up to date there."""

import os
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from ..errors import RegselError, listing
from ..saving import save_text
from .contents import student_notebooks
from .editions import STAMP, fingerprint, stamp_of
from .install_cell import add_install_cell, pip_address
from .notebooks import read_notebook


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
    install_from = None if install_from is None else pip_address(install_from)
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


def _renew(handout: Handout, original: Path, name: str, install_from: str | None) -> None:
    try:
        found = read_notebook(handout.folder / name)
        stamp, now = stamp_of(found, name), fingerprint(found, name)
    except (RegselError, OSError, AttributeError):
        handout.unreadable.append(name)
        return
    newest = _new_copy(original, name, install_from or stamp.get("install_from"))
    if stamp_of(newest, name)["fingerprint"] in (now, stamp["fingerprint"]):
        return
    if now == stamp["fingerprint"]:
        _save(newest, handout.folder / name)
        handout.updated.append(name)
    else:
        handout.outdated.append(name)


def _new_copy(original: Path, name: str, install_from: str | None) -> NotebookNode:
    notebook = read_notebook(original)
    if install_from:
        add_install_cell(notebook, install_from)
    stamp = {"fingerprint": fingerprint(notebook, name), "install_from": install_from}
    notebook.metadata[STAMP] = stamp
    return notebook


def _save(notebook: NotebookNode, path: Path) -> None:
    # JupyterLab strips the styling from saved outputs that nobody has vouched for. Only the
    # installed course is signed, never a notebook that was found in the folder.
    notary = NotebookNotary()
    Path(notary.data_dir).mkdir(mode=0o700, parents=True, exist_ok=True)  # A new user has none.
    with closing(notary.store):
        notary.sign(notebook)
    save_text(nbformat.writes(notebook) + "\n", path)
