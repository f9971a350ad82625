"""The data sets that come with the course, with their units and credits."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from ..display import Report
from ..errors import RegselError, unknown_name
from ..shipped import shipped_folder

FOLDER = shipped_folder("datasets")


@cache
def _catalogue() -> dict[str, dict[str, Any]]:
    return tomllib.loads((FOLDER / "catalogue.toml").read_text(encoding="utf-8"))


def dataset_names() -> tuple[str, ...]:
    """The names that `load_dataset` takes."""
    return tuple(_catalogue())


def is_bundled(data: object) -> bool:
    """Whether this is the name of a bundled data set, and not also that of a file here."""
    return isinstance(data, str) and data.casefold() in _catalogue() and not Path(data).is_file()


def _known(name: str) -> str:
    folded = str(name).casefold()
    if any(mark in folded for mark in "./\\"):
        raise RegselError(
            f"'{name}' is a file, not one of the course's data sets. Open it with "
            f"rt.read_table({str(name)!r})."
        )
    if folded not in _catalogue():
        raise unknown_name("data set", name, dataset_names())
    return folded


def load_dataset(name: str) -> pd.DataFrame:
    """Load one of the course's data sets. `describe_dataset` gives its units and credit.

    Parameters
    ----------
    name
        ``"bridge"``, ``"steam"``, ``"hald"``, ``"uscrime"`` or ``"diabetes"``.

    Returns
    -------
    pandas.DataFrame
        A fresh copy, with one row for each case.

    Examples
    --------
    >>> load_dataset("hald").head(2)
       x1  x2  x3  x4     y
    0   7  26   6  60  78.5
    1   1  29  15  52  74.3
    """
    return pd.read_csv(FOLDER / f"{_known(name)}.csv")


def usual_formula(name: str) -> str:
    """The formula with which a bundled data set is usually analysed.

    >>> usual_formula("steam")
    'steam ~ .'
    """
    return _catalogue()[_known(name)]["formula"]


def describe_dataset(name: str) -> Report:
    """Say what a bundled data set measures, in which units, and whose it is.

    Parameters
    ----------
    name
        A name that `load_dataset` takes.

    Examples
    --------
    >>> describe_dataset("hald").title
    'Heat given off by setting cement'
    """
    entry = _catalogue()[_known(name)]
    columns = pd.DataFrame(list(entry["columns"].items()), columns=["column", "meaning"])
    formula = f"Usual formula: {entry['formula']}"
    source = f"Source: {entry['credit']} Checked {entry['checked']}"
    return Report(entry["title"], [entry["about"], columns, formula, source])
