"""``regsel-teach mark``: mark the written answers in the browser."""

import contextlib
import threading
import webbrowser
from pathlib import Path

import click

from .grade import FILE, own_assignments


@click.command()
@click.argument("gradebook", type=FILE, default="grades.csv")
@own_assignments
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def mark(gradebook: Path, definitions: tuple[Path, ...], port: int, no_browser: bool) -> None:
    """Mark the written answers of GRADEBOOK (grades.csv), question by question.

    Opens a page in your browser, which works from the keyboard and saves as it goes. Only this
    machine can reach it.
    """
    from ..homework.assignment import assignments_in
    from ..homework.grading.marking import Marking, MarkingServer

    own = [assignment for path in definitions for assignment in assignments_in(path)]
    marking = Marking(gradebook, own)
    marking.show({})  # A fault in the gradebook is reported here, and not in the browser.
    with MarkingServer(marking, port) as server, contextlib.suppress(KeyboardInterrupt):
        click.echo(f"Marking {gradebook} at {server.url}")
        click.echo("Each mark is saved as you give it. Press Ctrl-C here when you have finished.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()
