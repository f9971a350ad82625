"""``regsel-teach select``: choose among models without opening a notebook."""

import os
import re
import shlex
import subprocess
import sys
from typing import Any

import click

from ..errors import RegselError, Remedy

EXAMPLES = """\b
Examples:
  regsel-teach select steam
  regsel-teach select flats.xlsx --response price --exclude address
  regsel-teach select flats.csv --formula "log(price) ~ log(area) * town + rooms"
"""


def _repeated(flag: str, name: str, metavar: str, help: str, **more: Any) -> Any:
    return click.option(
        flag, name, multiple=True, metavar=metavar, help=f"{help} Repeatable.", **more
    )


@click.command(epilog=EXAMPLES)
@click.argument("data")
@click.option("--response", metavar="NAME", help="The column to explain by all the others.")
@click.option("--formula", metavar="TEXT", help='Or a formula, such as "log(y) ~ a + b*c".')
@_repeated("--exclude", "exclude", "NAME", "A column to leave out.")
@_repeated("--keep", "keep", "NAME", "Offer a column that looks like a row number or a date.")
@click.option("--date-format", metavar="FORM", help='How those dates are written, as "%d/%m/%Y".')
@_repeated("--factor", "factors", "NAME", "A column whose values are labels.")
@_repeated("--force", "force", "TERM", "A term for every model.")
@click.option("--case-weights", metavar="NAME", help="A column of weights, as in R's lm.")
@click.option("--max-size", type=click.IntRange(0), help="The most predictor columns in a model.")
@_repeated("--criterion", "criteria", "NAME", "In place of adj_r2, aic, aicc and bic.")
@click.option("--alpha", type=float, help="The penalty behind the inclusion probabilities [2].")
@click.option("--large", is_flag=True, help="For too many models to list: search, and sample.")
@click.option("--time-limit", default=60.0, metavar="SECONDS", help="For that search [60].")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    help="With csv, the best-of-size table alone.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--header-row", type=int, help="The row of column names; 0 if there is none.")
@_repeated("--skip-row", "skip_rows", "ROW", "A row that is no case.", type=int)
@_repeated("--keep-row", "keep_rows", "ROW", "A doubted row that is a case.", type=int)
@_repeated("--missing", "missing", "TEXT", "Another mark for a missing value.")
@click.option("--separator", metavar="MARK", help="The character between cells.")
@click.option("--decimal", metavar="MARK", help="The decimal mark: a point or a comma.")
@click.option("--encoding", metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252.")
def select(
    form: str,
    large: bool,
    criteria: tuple[str, ...],
    alpha: float | None,
    time_limit: float,
    **given: Any,
) -> None:
    """Find the best subsets, each criterion's choice and the inclusion probabilities.

    DATA is a CSV, text or Excel file, or a bundled data set: bridge, steam, hald, uscrime or
    diabetes. A file needs --response or --formula.
    """
    from .question import ask
    from .selection import answer

    try:
        selection = answer(*ask(**given), large, criteria, alpha, time_limit)
    except RegselError as error:
        raise RegselError(error.worded(as_option)) from error
    if form == "csv":  # The table has no room for these, and they must not go unseen.
        click.echo(" ".join([selection.design.describe(), *selection.notes]), err=True)
    writers = {"table": selection.as_text, "csv": selection.as_csv, "json": selection.as_json}
    click.echo(writers[form]())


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
