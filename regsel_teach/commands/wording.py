"""Word an error's remedies as the options of the command that is running."""

import os
import re
import shlex
import subprocess
import sys

import click

from ..errors import Remedy


def as_option(remedy: Remedy) -> str:
    """A remedy as it is typed. One that the command has no option for keeps its Python words."""
    options = {option.name: option for option in click.get_current_context().command.params}
    if remedy.option not in options:
        return str(remedy)
    flag = options[remedy.option].opts[0]
    if remedy.value is None or remedy.value is True:
        return flag
    values = remedy.value if isinstance(remedy.value, list | tuple) else [remedy.value]
    return " ".join(f"{flag} {typed(str(value), sys.platform == 'win32')}" for value in values)


def typed(value: str, on_windows: bool) -> str:
    """A value as the shell needs it, in quotes unless it is a plain word or number.

    >>> print(typed("Cost ($)", on_windows=False), typed("n.d.", on_windows=True))
    'Cost ($)' "n.d."
    """
    if re.fullmatch(r"[-\w]+|\d+\.\d+", value):
        return value
    if not on_windows:
        return shlex.quote(value) if shlex.quote(value) != value else f"'{value}'"
    # PowerShell expands these between double quotes. Only cmd.exe sets PROMPT.
    if re.search(r'[$`"]', value) and "PROMPT" not in os.environ:
        return "'" + value.replace("'", "''") + "'"
    # The space makes Python add the quotes, and escape what is between them.
    return '"' + subprocess.list2cmdline([f" {value}"])[2:]
