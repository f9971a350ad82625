"""``regsel-teach hand-back``: feedback pages, and grades that are ready to upload."""

from pathlib import Path

import click

from ..errors import RegselError, quoted, unknown_name
from .grade import FILE, HAND_BACK


@click.command("hand-back")
@click.argument("gradebook", type=FILE, default="grades.csv")
@click.option(
    "--fill",
    type=FILE,
    help="Canvas's exported gradebook or Moodle's worksheet. By default, the roster of grade.",
)
@click.option("--column", help="The column to fill in, if its name does not tell.")
@click.option("--zero-if-absent", is_flag=True, help="Give 0 to those who handed in nothing.")
@click.option("--homework", help="The assignment, if the gradebook holds several.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write. By default hand-back/ASSIGNMENT, beside the gradebook.",
)
def hand_back(
    gradebook: Path,
    fill: Path | None,
    column: str | None,
    zero_if_absent: bool,
    homework: str | None,
    out: Path | None,
) -> None:
    """Write each student's feedback, and the grades to upload, from GRADEBOOK (grades.csv).

    A student is held back, and named, while an answer is unmarked or their id is in doubt.
    """
    from ..homework.grading import handing_back
    from ..homework.grading.roster import read_roster
    from ..homework.grading.store import opened

    export = read_roster(fill) if fill else None
    if export and not export.system:
        raise RegselError(f"{fill} is neither Canvas's exported gradebook nor Moodle's worksheet.")
    with opened(gradebook) as book:
        names = [outline.name for outline in book.graded]
    if homework is None and len(names) != 1:
        raise RegselError(f"Choose an assignment with --homework. The choices are {quoted(names)}.")
    if homework and homework not in names:
        raise unknown_name("assignment", homework, names)
    outline = book.outlines[homework or names[0]]

    folder = out or gradebook.parent / HAND_BACK / outline.name
    for line in handing_back.hand_back(book, outline, folder, export, column, zero_if_absent):
        click.echo(line)
