"""The ``regsel-teach`` command line, one module a command.

Each command imports what it needs inside its function, so that ``--help`` answers at once.
"""

import io
import sys
from typing import Any

import click

from ..errors import RegselError
from .assign import assign
from .copy import copy
from .export import export
from .grade import grade
from .hand_back import hand_back
from .lab import lab
from .mark import mark
from .refresh import refresh
from .select import select


class Commands(click.Group):
    """Commands that report bad input and unreadable files as one message, with no traceback."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # A console that lacks Greek letters shows their escapes rather than stopping the command.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        # On Windows click expands * into file names, but for `select` it marks a missing value.
        kwargs.setdefault("windows_expand_args", "select" not in sys.argv[1:2])
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when a pager or `head` stops reading.
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
            raise click.ClickException(message) from error
        except RegselError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    "regsel-teach",
    cls=Commands,
    commands=[lab, copy, select, export, assign, grade, mark, hand_back, refresh],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="regsel-teach")
def main() -> None:
    """A course on regression model selection. Begin with: regsel-teach lab"""
