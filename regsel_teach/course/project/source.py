"""A project's table, from a file, a bundled data set or a DataFrame, and a first look at it."""

from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...design.case_weights import CaseWeights, weight_columns
from ...design.columns import as_table
from ...design.formula import parse_formula, quote
from ...display import Report, format_significant, pages_of
from ...errors import RegselError, Remedy, quoted, unknown_name
from ...tables.bundled import is_bundled, load_dataset
from ...tables.options import Options
from ...tables.reading import FileTable, read_file


def open_table(data: Any, reading: dict[str, Any]) -> FileTable:
    """The table, with a label of its own for each row. A file's are its row numbers."""
    known = [option.name for option in fields(Options)]
    if unknown := [name for name in reading if name not in known]:
        raise unknown_name("option", unknown[0], ["force", "max_size", "case_weights", *known])
    if is_bundled(data):
        data = load_dataset(data)
    if isinstance(data, str | PathLike):
        return read_file(Path(data).expanduser(), Options.of(**reading))
    if reading:
        raise RegselError(f"{quoted(reading)} is for reading a file, and these data are a table.")
    table = as_table(data).copy()
    return FileTable(table if table.index.is_unique else table.reset_index(drop=True), {})


def require_used_columns(table: FileTable, formula: str, case_weights: CaseWeights) -> None:
    """Raise the fault of any column that the formula uses. The others may hold anything."""
    if not table.faults or not isinstance(formula, str):
        return
    weights = weight_columns(case_weights, table.data)
    parsed = parse_formula(formula, tuple(table.data.columns), weights)
    table.require([*weights, *parsed.response.columns])
    used = [name for expression in parsed.expressions for name in expression.columns]
    table.require(used, lambda name: Remedy("exclude", [name], f"'- {quote(name)}' in the formula"))


def overview(table: FileTable) -> Report:
    """Each column's kind, gaps and range."""
    rows = {name: _describe(column) for name, column in table.data.items()}
    summary = pd.DataFrame.from_dict(rows, orient="index").rename_axis("column")
    doubted = summary.index.isin(list(table.faults))
    summary["kind"] = np.where(doubted, "in doubt", summary["kind"])
    note = "A column that is in doubt stops the analysis only if the formula uses it."
    return Report(f"{len(table.data):,} rows", [*pages_of(summary), note if doubted.any() else ""])


def _describe(column: pd.Series) -> dict[str, object]:
    values = column.dropna()
    is_number = pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)
    if is_number and len(values):
        least, median, most = map(_number, (values.min(), values.median(), values.max()))
        seen = f"{least} to {most}, median {median}"
    else:
        values = values.astype(str)
        seen = quoted((text[:20] for text in values.value_counts().index), most=3)
    kind = "number" if is_number else "labels"
    missing = len(column) - len(values)
    return {"kind": kind, "missing": missing, "distinct": values.nunique(), "values": seen}


def _number(value: float) -> str:
    return f"{value:.0f}" if abs(value) < 1e9 and value % 1 == 0 else format_significant(value)
