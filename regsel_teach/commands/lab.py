"""``regsel-teach lab``: open the course in JupyterLab."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import click

DEFAULT_FOLDER = "regsel-course"


@click.command(context_settings={"ignore_unknown_options": True}, options_metavar="")
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="[FOLDER] [JUPYTERLAB OPTIONS]")
def lab(words: tuple[str, ...]) -> None:
    """Open the course in JupyterLab.

    Copies the lessons and homework into FOLDER (regsel-course unless you name one) and opens the
    first lesson. After an upgrade, copies that you have not worked in are brought up to date.
    The others are never changed.

    Options such as --port=9000 and --no-browser go to JupyterLab.
    """
    from ..course.contents import FIRST_LESSON, LESSONS
    from ..course.handout import hand_out
    from ..course.server import lab_arguments, serve

    if not words or words[0].startswith("-"):
        words = (DEFAULT_FOLDER, *words)
    folder = Path(words[0])
    arguments = lab_arguments(folder, FIRST_LESSON, words[1:])
    click.echo(hand_out(LESSONS, folder))
    reminder = f"To open the course again, from any folder:\n    {_command_for(folder)}"
    click.echo(reminder)
    serve(arguments)
    click.echo(reminder)  # By now the server's log has pushed the first off the screen.


def _command_for(folder: Path) -> str:
    """A command that needs no network, and no environment to be activated."""
    words = [sys.executable, "-m", "regsel_teach", "lab", str(folder.resolve())]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
