"""``regsel-teach grade``: add a folder or zip of saved notebooks to a gradebook."""

from pathlib import Path

import click

from ..errors import RegselError

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
#: The folder beside the gradebook that `hand-back` writes.
HAND_BACK = "hand-back"

own_assignments = click.option(
    "--assignment",
    "definitions",
    type=FILE,
    multiple=True,
    help="A Python file of yours that defines an assignment. May be repeated.",
)


@click.command()
@click.argument("source", metavar="FOLDER_OR_ZIP", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="grades.csv",
    show_default=True,
    help="The gradebook to make or add to. A page on the class goes beside it, ending in .html.",
)
@click.option(
    "--roster",
    type=FILE,
    help="Canvas's exported gradebook, Moodle's worksheet, or a table of ids. It is remembered.",
)
@click.option(
    "--id",
    "ids",
    metavar="FILE=ID",
    multiple=True,
    help="Credit a file to a student. Part of its name will do. It is remembered. May be repeated.",
)
@click.option("--skip", metavar="FILE", multiple=True, help="Leave a file out. May be repeated.")
@own_assignments
@click.option(
    "--masters",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of master notebooks, for their rubrics.",
)
@click.option(
    "--overwrite", is_flag=True, help="Start a new gradebook, and keep the old one as a backup."
)
def grade(
    source: Path,
    out: Path,
    roster: Path | None,
    ids: tuple[str, ...],
    skip: tuple[str, ...],
    definitions: tuple[Path, ...],
    masters: Path | None,
    overwrite: bool,
) -> None:
    """Grade the homework notebooks in a folder, or in a zip from Canvas or Moodle.

    Reads the answers that the checks recorded, and judges them again on each student's own data.
    No student's code is run. Files that cannot be graded are listed, and stop nothing else.
    Running it again adds late files, and keeps every mark and comment.
    """
    from ..homework.assignment import assignments_in
    from ..homework.grading.intake import judge_files, one_file_named, supply_ids, take_in
    from ..homework.grading.outlines import outlines_of
    from ..homework.grading.pages import class_lines, class_page, page_beside
    from ..homework.grading.roster import read_roster
    from ..homework.grading.sources import files_in
    from ..homework.grading.store import database_of, opened
    from ..saving import save_text

    page = page_beside(out, overwrite)
    supplied = dict(map(_file_and_id, ids))
    class_list = read_roster(roster) if roster else None
    own = [assignment for path in definitions for assignment in assignments_in(path)]
    outlines = outlines_of(own, masters)

    backups = out.parent.glob(f"{out.stem}.backup-*")
    ours = [out, page, database_of(out), *backups, *definitions, *filter(None, [roster])]
    ours.append(out.parent / HAND_BACK)
    with files_in(source, but=ours) as files:
        skipped = [one_file_named(name, [file.name for file in files], "--skip") for name in skip]
        files = [file for file in files if file.name not in skipped]
        judged = judge_files(files, str(source.resolve()), own)

    names = sorted({script.assignment for script in judged.scripts})
    with opened(out, outlines.values(), afresh=overwrite) as book:
        for name in names:
            book.describe(outlines[name])
            if class_list:
                book.rosters[name] = class_list
        supply_ids(book, judged, supplied)
        take_in(book, judged, skipped)
        if not any(map(book.student_of, judged.scripts)):
            for line in class_lines(book, [], judged.not_graded):
                click.echo(line)
            raise RegselError(f"Nothing in {source} could be graded, so nothing was written.")
    save_text(class_page(book, judged.not_graded), page)
    for line in class_lines(book, names, judged.not_graded):
        click.echo(line)

    rows = [(entry, outline) for outline in book.graded for entry in book.of(outline.name)]
    n_waiting = sum(len(entry.to_mark(outline)) for entry, outline in rows)
    click.echo(
        f"Rows in {out}: {len(rows)}. Files not graded: {len(judged.not_graded)}. "
        f"Written answers to mark: {n_waiting}. The class's results are in {page}."
    )
    next_step = ["mark" if n_waiting else "hand-back", _quoted(out)]
    next_step += [f"--assignment {_quoted(path)}" for path in definitions if n_waiting]
    click.echo(f"Next: regsel-teach {' '.join(next_step)}")


def _quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)


def _file_and_id(option: str) -> tuple[str, str]:
    from ..homework.variant import student_key

    file, _, student = option.rpartition("=")
    if not file or not student.strip() or student == "ID":
        raise RegselError(
            'Give --id a file and the student\'s id, as in --id "hw1.ipynb=s1234567".'
        )
    return file, student_key(student)
