"""Which notebooks an export takes, and where on the site each one goes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from ..errors import RegselError
from .contents import LESSONS, student_notebooks
from .notebooks import code_cells, read_notebook

INDEX = PurePosixPath("index.html")
HOMEWORK = PurePosixPath("homework")
SOLUTION_MARK = re.compile(r"^\s*#+\s*BEGIN SOLUTION", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """A notebook, its file, and the address of its page within the exported folder."""

    path: Path
    notebook: NotebookNode
    address: PurePosixPath

    @property
    def is_lesson(self) -> bool:
        """Lessons are run, and have slides. Homework is shown as it was saved."""
        return self.address.parent != HOMEWORK

    @property
    def root(self) -> str:
        """The way from its page to the top of the site."""
        return "../" * len(self.address.parent.parts)


def own_files(page: PurePosixPath) -> PurePosixPath:
    """The folder for a page's pictures and recordings."""
    return "assets/pages" / page.with_suffix("")


def chosen_sources(paths: Sequence[Path], say: Callable[[str], object]) -> list[Source]:
    """The notebooks that `paths` name or hold, or else the course. `say` hears of any left out."""
    sources: dict[str, Source] = {}
    for path in paths or [LESSONS]:
        for source in _in_folder(path, say) if path.is_dir() else [_named(path)]:
            # Windows and macOS take names that differ only in case for one name.
            first = sources.setdefault(str(source.address).casefold(), source)
            if not first.path.samefile(source.path):
                raise RegselError(
                    f"{first.path} and {source.path} both give {source.address}. Rename one."
                )
    if not sources:
        raise RegselError(f"There is no notebook to export in {', '.join(map(str, paths))}.")
    return sorted(sources.values(), key=lambda source: source.address)


def _named(path: Path) -> Source:
    source = _read(path)
    if _is_master(source):
        raise RegselError(
            f"{path} holds solutions (# BEGIN SOLUTION), which a web page would give away. "
            "Make the students' copy with regsel-teach assign, and export that."
        )
    return source


def _in_folder(folder: Path, say: Callable[[str], object]) -> Iterator[Source]:
    for path in student_notebooks(folder):
        if path.name.startswith("."):  # Such as the companion files that macOS makes.
            continue
        source = _read(path)
        if _is_master(source):
            say(f"{path} is left out, since it holds solutions.")
        elif not source.is_lesson and not _is_blank_homework(source):
            say(f"{path} is left out, since it may hold answers. To export it, name it.")
        else:
            yield source


def _read(path: Path) -> Source:
    notebook, name = read_notebook(path), PurePosixPath(f"{path.stem}.html")
    if path.resolve().parent.name == HOMEWORK.name:
        return Source(path, notebook, HOMEWORK / name)
    if name.name.casefold() == INDEX.name or path.stem.casefold().endswith(".slides"):
        raise RegselError(f"The site needs the name {name} for itself. Rename {path}.")
    return Source(path, notebook, name)


def _is_master(source: Source) -> bool:
    return any(SOLUTION_MARK.search(cell.source) for cell in code_cells(source.notebook))


def _is_blank_homework(source: Source) -> bool:
    shipped = LESSONS / HOMEWORK / source.path.name
    texts = [cell.source for cell in source.notebook.cells]
    return shipped.exists() and texts == [cell.source for cell in read_notebook(shipped).cells]
