"""Master notebooks: make the student's copy of one.

In a master, the lines from ``# BEGIN SOLUTION`` to ``# END SOLUTION`` are the instructor's alone,
and a line that starts ``# STUDENT:`` is the student's alone. In a Markdown cell, a label such as
"Solution", "Q1 solution" or "Rubric for q4" makes the rest of the cell the instructor's alone.
"""

import copy
import re
from dataclasses import dataclass
from pathlib import Path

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


@dataclass(frozen=True)
class Copy:
    """A master's cells as the student sees them, and what became of the rest."""

    notebook: NotebookNode
    removed: list[str]
    #: Lines that were kept, although they speak of a solution or a rubric.
    doubtful: list[str]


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


def strip_solutions(master: Path) -> Copy:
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
    return Copy(v4.new_notebook(cells=cells), removed, doubtful)


def _plain_cell(cell: NotebookNode, source: str) -> NotebookNode:
    plain = (v4.new_code_cell if cell.cell_type == "code" else v4.new_markdown_cell)(source)
    plain.metadata.update({key: text for key, text in cell.metadata.items() if key == "alt"})
    if used := {k: v for k, v in cell.get("attachments", {}).items() if k in source}:
        plain.attachments = used
    return plain


def without_solutions(master: Path) -> NotebookNode:
    """A master's cells as the student sees them."""
    return strip_solutions(master).notebook


def trial_run(notebook: NotebookNode, folder: Path, failure: str) -> NotebookNode:
    """An executed copy of a notebook. If a cell fails, the message begins with `failure`."""
    try:
        return execute(copy.deepcopy(notebook), folder)
    except CellExecutionError as error:
        cause = TERMINAL_COLOUR.sub("", f"{error.ename}: {error.evalue}")
        raise RegselError(f"{failure} It stops with {cause}") from error
    except DeadKernelError as error:
        raise RegselError(f"{failure} {error}") from error


def approve(notebook: NotebookNode, executed: NotebookNode, master: Path) -> None:
    """Refuse a solution or an id left outside the markers. Note the assignment in the copy."""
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


def student_copy(master: Path) -> NotebookNode:
    """The student's copy, once a trial has shown that it runs untouched and answers nothing.

    It has no outputs: they would show numbers from the practice data.
    """
    notebook = without_solutions(master)
    failure = f"Without its solutions, {master} does not run."
    approve(notebook, trial_run(notebook, master.parent, failure), master)
    return notebook


def student_copies(lessons: Path) -> dict[Path, NotebookNode]:
    """The copy of each of the course's masters, by the path at which it belongs."""
    masters = sorted((lessons / "instructor").glob("homework-*.ipynb"))
    return {lessons / "homework" / master.name: student_copy(master) for master in masters}
