"""Turn the options of ``regsel-teach select`` into the arguments of a search."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..design.design import Options as SearchOptions
from ..design.expressions import names_in, rename_columns
from ..design.formula import parse_formula, quote, term_name
from ..errors import RegselError, Remedy, quoted, unknown_name
from ..tables.bundled import dataset_names, is_bundled, load_dataset, usual_formula
from ..tables.options import Options
from ..tables.reading import FileTable, read_file
from ..tables.spelling import nearest_case
from .dates import dates_as_days


def ask(
    data: str,
    response: str | None,
    formula: str | None,
    exclude: Sequence[str],
    keep: Sequence[str],
    force: Sequence[str],
    date_format: str | None,
    case_weights: str | None,
    max_size: int | None,
    **reading: Any,
) -> tuple[str, pd.DataFrame, SearchOptions]:
    """Open the data, and settle what each name on the command line refers to."""
    if response is not None and formula is not None:
        raise RegselError("Give either --response or --formula: a formula names its own response.")
    bundled = is_bundled(data)
    table = _bundled(data, Options(**reading)) if bundled else _file(data, Options(**reading))
    columns = list(table.data.columns)
    excluded, kept = ([_column(name, columns) for name in names] for names in (exclude, keep))
    weights = () if case_weights is None else (_column(case_weights, columns),)

    if response is not None:
        formula = f"{quote(_column(response, columns))} ~ ."
    elif formula is not None:
        formula = rename_columns(formula, lambda name: nearest_case(name, columns))
    elif bundled:
        formula = _without(usual_formula(data), [*excluded, *weights])
    else:
        raise RegselError(
            "Say what to explain, with --response NAME or --formula TEXT. "
            f"The columns are {quoted(columns, 20)}."
        )
    formula = " + ".join([formula, *map(quote, kept)])
    named = names_in(formula)
    formula = " - ".join([formula, *(quote(name) for name in excluded if name in named)])

    unwanted = [name for name in excluded if name not in named and name not in weights]
    offered = table.data.drop(columns=unwanted)
    parsed = parse_formula(formula, tuple(offered.columns), weights)
    used = [name for expression in parsed.expressions for name in expression.columns]
    if clash := [name for name in excluded if name in used or name in kept]:
        raise RegselError(f"{quoted(clash)} cannot be both used and excluded. Choose one.")
    table.require(used, lambda name: Remedy("exclude", [name]) if name not in named else None)
    table.require(weights)
    for name in kept:
        offered[name] = dates_as_days(name, offered[name], date_format)
    terms = [term_name(term) for term in parsed.terms]
    forced = tuple(nearest_case(term, terms) for term in force)
    column = weights[0] if weights else None
    return formula, offered, SearchOptions(force=forced, max_size=max_size, case_weights=column)


def _file(name: str, options: Options) -> FileTable:
    path = Path(name).expanduser()
    if name.isalnum() and not path.exists():
        raise unknown_name("file or data set", name, dataset_names())
    return read_file(path, options)


def _bundled(name: str, options: Options) -> FileTable:
    if options != Options(factors=options.factors):
        raise RegselError(f"'{name}' is a bundled data set, so it takes no options for reading.")
    data = load_dataset(name)
    factors = {_column(factor, list(data.columns)): "category" for factor in options.factors}
    return FileTable(data.astype(factors).set_axis(data.index + 1), {})


def _column(name: str, columns: Sequence[str]) -> str:
    if (column := nearest_case(name, columns)) not in columns:
        raise unknown_name("column", name, columns)
    return column


def _without(formula: str, excluded: Sequence[str]) -> str:
    """A plain sum of terms, less those that use an excluded column."""
    response, terms = formula.split(" ~ ")
    wanted = [term for term in terms.split(" + ") if names_in(term).isdisjoint(excluded)]
    return f"{response} ~ {' + '.join(wanted)}"
