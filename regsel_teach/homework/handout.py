"""A complete handout: the student's copy of a master, with the files that it needs."""

import ast
import contextlib
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode, v4

from ..errors import RegselError
from .masters import Copy, approve, strip_solutions, trial_run

#: Cells that go before and after the student's, to learn which files a run reads.
BEFORE = """
import os as _os, sys as _sys
_opened = set()
def _note(event, arguments):
    if event == "open" and isinstance(arguments[0], (str, _os.PathLike)):
        _opened.add(_os.path.abspath(arguments[0]))
_sys.addaudithook(_note)
"""
AFTER = """
import json as _json
_modules = [getattr(module, "__dict__", {}).get("__file__") for module in [*_sys.modules.values()]]
print(_json.dumps([name for name in [*_opened, *_modules] if isinstance(name, str)]))
"""
LINK = re.compile(r"""\]\(<?([^)>#"]+)|\b(?:src|href)=["']([^"'#]+)""")
INSTALLED = (Path(sys.prefix).resolve(), Path(__file__).resolve().parents[1])


@dataclass(frozen=True)
class Handout:
    """The student's copy, and the files that go beside it, relative to the master's folder."""

    copy: Copy
    files: list[Path]


def make_handout(master: Path, include: Collection[Path] = ()) -> Handout:
    """Strip a master, find the files that it needs, and show that it runs with those alone."""
    folder = master.parent.resolve()
    copy = strip_solutions(master)
    traced = v4.new_notebook(
        cells=[v4.new_code_cell(BEFORE), *copy.notebook.cells, v4.new_code_cell(AFTER)]
    )
    executed = trial_run(traced, folder, f"Without its solutions, {master} does not run.")
    approve(copy.notebook, executed, master)

    read = {Path(name) for name in json.loads(executed.cells[-1].outputs[0].text)}
    files = _own_files(read, folder)
    code = [(folder / file).read_bytes() for file in files if file.suffix == ".py"]
    # The rule for an answer may read a file, and the trial checks no answer.
    named = [Path(text) for source in code for text in _strings(source)]
    typed = [Path(text) for cell in copy.notebook.cells for text in _strings(cell.source)]
    if fixed := [path for path in [*named, *typed] if path.is_absolute() and path in read]:
        raise RegselError(
            f"Students will have no {fixed[0]}. Put it in {master.parent}, and name it from there."
        )
    files |= _own_files([folder / path for path in [*named, *_links(copy.notebook)]], folder)
    for path in include:
        if not (found := _own_files([path.parent.resolve() / path.name], folder)):
            raise RegselError(f"--include takes a file in {master.parent}, and no notebook: {path}")
        files |= found

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        alone = Path(empty, "handout")
        alone.mkdir()
        for file in files:
            (alone / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / file, alone / file)
        failure = (
            f"The handout does not run on its own. Put each file that it needs in {master.parent}, "
            "and add it with --include if that is not enough."
        )
        trial_run(copy.notebook, alone, failure)
    return Handout(copy, sorted(files))


def _own_files(paths: Collection[Path], folder: Path) -> set[Path]:
    """Those that are the instructor's files in the folder. A notebook may be a master."""
    files = set()
    for path in paths:
        with contextlib.suppress(OSError, ValueError):  # Not in the folder, or not a file's name
            file = path.relative_to(folder)
            hidden = any(part.startswith(".") or part == "__pycache__" for part in file.parts)
            installed = any(path.is_relative_to(p) and p.is_relative_to(folder) for p in INSTALLED)
            if path.is_file() and not hidden and not installed and file.suffix != ".ipynb":
                files.add(file)
    return files


def _strings(source: str | bytes) -> Iterator[str]:
    with contextlib.suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def _links(notebook: NotebookNode) -> list[Path]:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return [Path(unquote("".join(match).strip())) for match in LINK.findall(prose)]
