"""``regsel-teach copy``: put the course into a folder, for a notebook program of your own."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--install-from",
    metavar="ADDRESS",
    help="Begin each notebook with a cell that installs the package from this wheel or Git "
    "repository, as Colab needs.",
)
def copy(folder: Path, install_from: str | None) -> None:
    """Copy the course into a folder, and start no server.

    For a hub, Anaconda, VS Code or Colab. Run it again after an upgrade: copies that nobody has
    worked in are brought up to date, and the others are never changed.
    """
    from ..course.contents import LESSONS
    from ..course.handout import hand_out

    click.echo(hand_out(LESSONS, folder, install_from))
