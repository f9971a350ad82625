"""``regsel-teach refresh``: bring the saved notebooks up to date with the code."""

from collections.abc import Iterator
from pathlib import Path

import click

from ..course import contents
from ..errors import RegselError


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def refresh(paths: tuple[Path, ...]) -> None:
    """Re-execute and clean notebooks (for maintainers).

    Replaces the saved outputs of the notebooks at PATHS. With no PATHS, in a clone of the project,
    it does so for every lesson and master, and then regenerates the students' copies of the
    homework, the formula sheet and the fonts. A second run changes nothing.
    """
    from ..course.refresh import refresh_notebooks

    for path, changed in refresh_notebooks(paths) if paths else _refresh_course(contents.LESSONS):
        click.echo(f"{'updated  ' if changed else 'unchanged'} {path}")


def _refresh_course(lessons: Path) -> Iterator[tuple[Path, bool]]:
    """Refresh the lessons and the masters, and then every file that is generated."""
    from ..course.notebooks import save_notebook
    from ..course.refresh import refresh_notebooks
    from ..derivations.formula_sheet import generated_files
    from ..homework.masters import student_copies
    from ..saving import save_bytes, save_text
    from ..typeset.fonts import fonts_to_ship

    masters = contents.lessons_in(lessons / "instructor")
    if not masters:
        raise RegselError(
            "The whole course can be refreshed only in a clone of the project, installed with "
            "pip install -e '.[test]'. To refresh notebooks of your own, name them."
        )
    yield from refresh_notebooks([*contents.lessons_in(lessons), *masters])
    for path, notebook in student_copies(lessons).items():
        yield path, save_notebook(notebook, path)
    for path, text in generated_files(lessons).items():
        yield path, save_text(text, path)
    for path, font in fonts_to_ship():
        yield path, save_bytes(font, path)
