"""``regsel-teach assign``: the handout for a master notebook."""

from pathlib import Path

import click

from ..errors import RegselError

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("master", type=FILE)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The notebook to write. The files that it needs go beside it.",
)
@click.option(
    "--include",
    type=FILE,
    multiple=True,
    help="Another file from the master's folder to hand out. May be repeated.",
)
@click.option("--overwrite", is_flag=True, help="Replace those files if they exist.")
def assign(master: Path, out: Path, include: tuple[Path, ...], overwrite: bool) -> None:
    """Make the handout for a MASTER notebook.

    Removes the solutions and rubrics, and lists what it removed. Copies the Python files, data and
    pictures that the notebook needs. Runs the handout on its own, to make sure that it works
    untouched and that it answers no question.
    """
    from ..course.notebooks import save_notebook
    from ..homework.masters import make_handout
    from ..saving import save_bytes

    if out.suffix != ".ipynb":
        raise RegselError(f"--out names the student's notebook, as in {out / master.name}.")
    if out.exists() and out.samefile(master):
        raise RegselError("That would replace the master. Choose another name with --out.")
    if out.exists() and not overwrite:
        raise RegselError(f"{out} exists. Choose another name, or replace it with --overwrite.")
    handout = make_handout(master, include)
    files = {out.parent / file: (master.parent / file).read_bytes() for file in handout.files}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content and not overwrite:
            raise RegselError(f"{path} exists, and differs. Replace it with --overwrite.")
    for path, content in files.items():
        save_bytes(content, path)
    save_notebook(handout.notebook, out)

    lists = {
        "Removed:": handout.removed or ["nothing"],
        "Kept. Make sure that these give nothing away:": handout.doubtful,
        "Hand out these files together:": [str(path) for path in [out, *files]],
    }
    for heading, lines in lists.items():
        if lines:
            click.echo("\n  ".join([heading, *lines]))
