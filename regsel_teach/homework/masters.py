"""Make the handout from a master notebook: the student's copy, and the files that it needs.

In a master, the lines from ``# BEGIN SOLUTION`` to ``# END SOLUTION`` are the instructor's alone,
and a line that starts ``# STUDENT:`` is the student's alone. In a Markdown cell, a label such as
"Solution", "Q1 solution" or "Rubric for q4" makes the rest of the cell the instructor's alone.
"""

import ast
import contextlib
import copy
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode, v4

from ..course.notebooks import read_notebook
from ..course.refresh import execute
from ..errors import RegselError
from .record import Record, records_in
from .typed import HANDOUT_OF

MARKER = re.compile(r"\s*#+\s*(BEGIN|END)[ _]SOLUTION\s*", re.IGNORECASE)
STUDENT_LINE = re.compile(r"^(\s*)# STUDENT: ?")
FIRST_WORD = re.compile(r"[\s#*_>]*(solution|rubric)(?![a-z])", re.IGNORECASE)
PRIVATE_WORD = re.compile(r"solutions?|rubrics?|model answers?", re.IGNORECASE)
#: What else a label may hold: a question's number, and a few small words.
LABEL_WORD = re.compile(
    r"\w*\d\w*|[a-z]|to|for|of|the|and|model|worked|sample|question|exercise|problem|part|marking"
)
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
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
    """A master's cells as the student sees them, and what became of the rest."""

    #: It has no outputs: they would show numbers from the practice data.
    notebook: NotebookNode
    removed: list[str]
    #: Lines that were kept, although they speak of a solution or a rubric.
    doubtful: list[str]
    #: The files that go beside it, relative to the master's folder.
    files: list[Path] = field(default_factory=list)


def _is_label(line: str) -> bool:
    """Whether a line announces a solution or a rubric, and does not merely speak of one.

    >>> [_is_label(line) for line in ("### Q1 solution", "**Solution to 2b.** Take logs.")]
    [True, True]
    >>> [_is_label(line) for line in ("Solutions are due on Friday.", "## q3. The ridge solution")]
    [False, False]
    """
    word = PRIVATE_WORD.search(line)
    if not word:
        return False
    before = line[: word.start()]
    after = re.split(r"[.:(*_—–-]", line[word.end() :])[0]
    # A sentence that is wrapped may leave "the solution." on a line of its own.
    stands_out = line.lstrip()[0] in "#*_>" or line.lstrip()[0].isupper()
    words = re.findall(r"[^\W_]+", f"{before} {after}".lower())
    return stands_out and all(LABEL_WORD.fullmatch(word) for word in words)


def _student_lines(source: str, place: str) -> tuple[list[str], int]:
    """The lines outside the markers, and how many were inside."""
    kept, n_removed, inside = [], 0, False
    for line in source.split("\n"):
        if marker := MARKER.fullmatch(line):
            if inside == (marker[1].upper() == "BEGIN"):
                raise RegselError(f"In {place}, '{line.strip()}' is out of turn.")
            inside = not inside
        elif re.search(r"(BEGIN|END)[ _]*SOLUTION|#.*(?i:(begin|end)[ _]*solution)", line):
            raise RegselError(
                f"In {place}, write # BEGIN SOLUTION or # END SOLUTION on its own line."
            )
        elif STUDENT_LINE.match(line) or not inside:
            kept.append(STUDENT_LINE.sub(r"\1", line))
        else:
            n_removed += 1
    if inside:
        raise RegselError(f"In {place}, # BEGIN SOLUTION has no # END SOLUTION.")
    return kept, n_removed


def _split(lines: list[str], under_label: bool) -> tuple[list[str], list[str]]:
    """The student's part of a Markdown cell, and the instructor's."""
    text = "\n".join(lines).strip()
    if FIRST_WORD.match(text) or (under_label and not text.startswith("#")):
        return [], text.splitlines()
    end = next((index for index, line in enumerate(lines) if _is_label(line)), len(lines))
    return lines[:end], "\n".join(lines[end:]).strip().splitlines()


def strip_solutions(master: Path) -> Handout:
    """Take out what is the instructor's alone. No output or hidden metadata carries over."""
    cells, removed, doubtful = [], [], []
    private: list[str] = []
    for number, cell in enumerate(read_notebook(master).cells, 1):
        lines, n_removed = _student_lines(cell.source, f"cell {number} of {master}")
        if n_removed:
            count = f"{n_removed} line{'s' * (n_removed > 1)}"
            removed.append(f"cell {number}: {count} between the solution markers")

        # If a label is a heading alone in its cell, the solution is in the next cell.
        under_label = len(private) == 1 and private[0].startswith("#")
        lines, private = (lines, []) if cell.cell_type == "code" else _split(lines, under_label)
        if private:
            removed.append(f"cell {number}: from “{private[0][:60]}” to its end")
        if cell.cell_type != "code":
            doubtful += [f"cell {number}: “{x[:60]}”" for x in lines if PRIVATE_WORD.search(x)]
        if source := "\n".join(lines).strip("\n"):
            cells.append(_plain_cell(cell, source))
    return Handout(v4.new_notebook(cells=cells), removed, doubtful)


def _plain_cell(cell: NotebookNode, source: str) -> NotebookNode:
    plain = (v4.new_code_cell if cell.cell_type == "code" else v4.new_markdown_cell)(source)
    plain.metadata.update({key: text for key, text in cell.metadata.items() if key == "alt"})
    if used := {k: v for k, v in cell.get("attachments", {}).items() if k in source}:
        plain.attachments = used
    return plain


def _trial_run(notebook: NotebookNode, folder: Path, failure: str) -> NotebookNode:
    """An executed copy of a notebook. If a cell fails, the message begins with `failure`."""
    try:
        return execute(copy.deepcopy(notebook), folder)
    except CellExecutionError as error:
        cause = TERMINAL_COLOUR.sub("", f"{error.ename}: {error.evalue}")
        raise RegselError(f"{failure} It stops with {cause}") from error
    except DeadKernelError as error:
        raise RegselError(f"{failure} {error}") from error


def _try_out(notebook: NotebookNode, master: Path) -> set[Path]:
    """Run the student's copy untouched, note its assignment in it, and return the files it read.

    A solution or an id that was left outside the markers is refused.
    """
    cells = [v4.new_code_cell(BEFORE), *notebook.cells, v4.new_code_cell(AFTER)]
    failure = f"Without its solutions, {master} does not run."
    executed = _trial_run(v4.new_notebook(cells=cells), master.parent.resolve(), failure)
    for record in records_in(executed):
        if not isinstance(record, Record):
            raise record
        if record.answer is not None or record.student:
            leak = "a student id" if record.student else f"an answer to {record.question}"
            raise RegselError(
                f"The student's copy of {master} would hold {leak}. Put it between "
                "# BEGIN SOLUTION and # END SOLUTION."
            )
        notebook.metadata[HANDOUT_OF] = record.assignment
    return {Path(name) for name in json.loads(executed.cells[-1].outputs[0].text)}


def student_copies(lessons: Path) -> dict[Path, NotebookNode]:
    """The copy of each of the course's masters, by the path at which it belongs."""
    copies = {}
    for master in sorted((lessons / "instructor").glob("homework-*.ipynb")):
        notebook = strip_solutions(master).notebook
        _try_out(notebook, master)
        copies[lessons / "homework" / master.name] = notebook
    return copies


def make_handout(master: Path, include: Collection[Path] = ()) -> Handout:
    """Strip a master, find the files that it needs, and show that it runs with those alone."""
    folder, handout = master.parent.resolve(), strip_solutions(master)
    notebook = handout.notebook
    read = _try_out(notebook, master)
    files = _own_files(read, folder)
    code = [(folder / file).read_bytes() for file in files if file.suffix == ".py"]
    # The rule for an answer may read a file, and the trial checks no answer.
    named = [Path(text) for source in code for text in _strings(source)]
    typed = [Path(text) for cell in notebook.cells for text in _strings(cell.source)]
    if fixed := [path for path in [*named, *typed] if path.is_absolute() and path in read]:
        raise RegselError(
            f"Students will have no {fixed[0]}. Put it in {master.parent}, and name it from there."
        )
    files |= _own_files([folder / path for path in [*named, *_links(notebook)]], folder)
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
        _trial_run(notebook, alone, failure)
    return replace(handout, files=sorted(files))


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
