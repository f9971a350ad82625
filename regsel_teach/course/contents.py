"""Which notebooks make up the course that students see."""

from pathlib import Path

from ..shipped import shipped_folder

LESSONS = shipped_folder("lessons")
FIRST_LESSON = "00-start-here.ipynb"


def lessons_in(folder: Path) -> list[Path]:
    """The lessons in teaching order, which is the order of their names."""
    return sorted(folder.glob("*.ipynb"))


def student_notebooks(folder: Path) -> list[Path]:
    """The lessons and the students' copies of the homework. Nothing in ``instructor``."""
    return [*lessons_in(folder), *lessons_in(folder / "homework")]
