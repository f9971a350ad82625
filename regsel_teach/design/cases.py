"""Choose the cases that every model shares, and refuse columns that are not what they seem."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..errors import RegselError, Remedy, listing, quoted
from ..tables.judging import check_text
from .columns import Columns
from .expressions import Expression
from .formula import Formula
from .tokens import quote

_IDENTIFIER = re.compile(
    r"(?i:case|row|obs|observation|index|id|no|nr|subject|record|unnamed: \d+|#)"
    r"(?i:[ ._]?(id|no|nr|num|number|names?))?\.?|.*[ ._](?i:id)|.*[a-z]I[Dd]"
)
_DATE_NAME = re.compile(r"(?i)^(date|datetime|timestamp)($|[ ._])|[ ._](date|timestamp)$")


@dataclass(frozen=True, eq=False)
class Cases:
    """The rows and columns that are left, when those that cannot be used are gone."""

    formula: Formula  #: without the columns that were left out
    columns: Columns
    case_weights: Floats | None
    n_dropped: int  #: for missing values
    notes: tuple[str, ...]


def choose_cases(formula: Formula, data: Columns, weights: Floats | None) -> Cases:
    """Keep the complete rows of positive weight, and of the columns under ``.`` those that vary.

    A column that is left out costs no case, so the rows are chosen again after each one.
    """
    gaps = data.gaps()
    swept_in = [e for e in formula.expressions if e.swept_in]
    idle = {e: reason for e in swept_in if (reason := _why_idle(data, e.name, gaps.get(e.name)))}
    while True:
        for expression in idle:
            formula = formula.without(expression)
        gaps = {name: missing for name, missing in gaps.items() if name in formula.sources}
        complete = np.ones(len(data), bool) if weights is None else ~np.isnan(weights)
        for missing in gaps.values():
            complete &= ~missing
        kept = complete if weights is None else complete & (weights > 0)
        _refuse_remarks(formula, data, gaps)
        _require_three(kept, complete, gaps, [e.name for e in swept_in])
        cases = data if kept.all() else data.rows(kept)
        others = [] if cases is data else [e for e in swept_in if e not in idle]
        constant = [e for e in others if _why_idle(cases, e.name, None)]
        if not constant:
            break
        emptiest = max(constant, key=lambda e: np.count_nonzero(gaps.get(e.name, False)))
        idle[emptiest] = "constant in the complete cases"

    notes = _notes(idle, int(np.count_nonzero(complete & ~kept)))
    if not formula.terms:
        raise RegselError(f"There are no predictors to choose from. {' '.join(notes)}")
    if idle:
        cases = Columns.read(cases.table, formula.sources)
    n_dropped = int(np.count_nonzero(~complete))
    return Cases(formula, cases, None if weights is None else weights[kept], n_dropped, notes)


def _why_idle(data: Columns, name: str, missing: Bools | None) -> str | None:
    """Why a column can explain nothing, if it cannot."""
    values = data.numbers.get(name)
    if values is None:
        column = data.table[name] if missing is None else data.table[name][~missing]
        varies = len(column) > 1 and (column != column.iloc[0]).any()
    else:
        values = values if missing is None else values[~missing]
        varies = len(values) > 1 and (values[0] != values[1] or (values != values[0]).any())
    if varies:
        return None
    if missing is None:
        return "constant"
    return "empty" if missing.all() else "constant where it is not empty"


def _notes(idle: dict[Expression, str], n_weightless: int) -> tuple[str, ...]:
    notes = [f"{n_weightless:,} of weight 0 left out."] if n_weightless else []
    for reason in dict.fromkeys(idle.values()):
        names = [expression.name for expression in idle if idle[expression] == reason]
        notes.append(f"Left out as {reason}: {quoted(names)}.")
    return tuple(notes)


def _refuse_remarks(formula: Formula, data: Columns, gaps: dict[str, Bools]) -> None:
    """A column with a remark here and there would throw away every case that has none."""
    for expression in formula.expressions if gaps else ():
        name = expression.name
        if expression.swept_in and name in gaps and name not in data.numbers:
            n_empty = np.count_nonzero(gaps[name])
            if n_empty > len(data) / 2:
                raise RegselError(
                    f"Column '{name}' is empty in {n_empty:,} of {len(data):,} rows, and all those "
                    "cases would be dropped. ",
                    *_exclude_or_keep(name),
                )


def _require_three(
    kept: Bools, complete: Bools, gaps: dict[str, Bools], swept_in: list[str]
) -> None:
    if (n_cases := np.count_nonzero(kept)) >= 3:
        return
    counts = {name: np.count_nonzero(missing) for name, missing in gaps.items()}
    emptiest = sorted(counts, key=lambda name: -counts[name])
    usable = "complete" if (kept == complete).all() else "complete and of positive weight"
    cause = f"Only {n_cases} of the {len(kept)} rows are {usable}, and choosing a model takes 3. "
    if not emptiest:
        raise RegselError(cause, "Add more rows, or check any case weights.")
    lacks = listing(f"'{name}' lacks {counts[name]}" for name in emptiest)
    if emptiest[0] not in swept_in:
        raise RegselError(cause, f"{lacks}. Fill the gaps, or use other columns.")
    raise RegselError(cause, f"{lacks}. Leave out the emptiest, with ", _exclude(emptiest[0]), ".")


def check_columns(formula: Formula, data: Columns, cases: Columns) -> None:
    """Refuse a response that is not numbers, and a predictor that is no measurement or factor.

    A predictor is judged on all the `data`, since dropped cases leave gaps in a row number.
    """
    response, *predictors = formula.expressions
    if response.is_column and response.name not in cases.numbers:
        check_text(response.name, cases.table[response.name])
        raise RegselError(
            f"The response, '{response.name}', does not hold numbers. Linear regression needs a "
            "numeric response: convert the column, or choose another."
        )
    for expression in predictors:
        name = expression.name
        if expression.is_column and name not in cases.numbers:
            _check_factor(name, data.table[name].dropna(), expression.swept_in)
        elif expression.swept_in and name in data.numbers:
            values = data.numbers[name]
            if kind := _kind_of_label(name, values if cases is data else values[~np.isnan(values)]):
                cause = f"Column '{name}' looks like {kind}, not a measurement. "
                raise RegselError(cause, *_exclude_or_keep(name))
        elif (source := expression.source_inside("I")) and source.name not in cases.numbers:
            _check_factor(source.name, data.table[source.name].dropna(), swept_in=False)
        elif source := expression.source_inside("C", "factor"):
            check_text(source.name, data.table[source.name], declared=True)


def _check_factor(name: str, column: pd.Series, swept_in: bool) -> None:
    as_factor = Remedy("factors", [name], f"C({quote(name)}) in the formula")
    advice = " Exclude it with ", _exclude(name), " or, to keep it as groups, use ", as_factor, "."
    check_text(name, column, advice=advice)
    n_levels = column.nunique()
    cause = (
        f"Column '{name}' has {n_levels:,} different values in {len(column):,} cases, so it "
        "looks like a name or a label, not a predictor. "
    )
    if n_levels == len(column):
        raise RegselError(cause, "Exclude it with ", _exclude(name), ".")
    if swept_in and n_levels > max(len(column) / 2, 5):
        raise RegselError(cause, *_exclude_or_keep(name))


def _exclude(name: str) -> Remedy:
    return Remedy("exclude", [name], f"'- {quote(name)}' in the formula")


def _exclude_or_keep(name: str) -> tuple[str | Remedy, ...]:
    keep = Remedy("keep", [name], f"'+ {quote(name)}'")
    return "Exclude it with ", _exclude(name), ", or keep it with ", keep, "."


def _kind_of_label(name: str, values: Floats) -> str | None:
    """What a numeric column seems to be, if it does not seem to be a measurement."""
    if _DATE_NAME.search(name):
        return "a date"
    if not values[0].is_integer() or not values[-1].is_integer():  # the usual case, at no cost
        return None
    if (values != np.round(values)).any():
        return None
    low, high = float(values.min()), float(values.max())
    if low >= 1900_01_01 and high <= 2100_12_31:
        digits = pd.Series(values[:1000].astype(int)).astype(str)
        if pd.to_datetime(digits, format="%Y%m%d", errors="coerce").notna().all():
            return "a date"
    if _IDENTIFIER.fullmatch(name) and high - low > 1:
        return "a row number or an identifier"
    if low >= 1500 and high <= 2200:  # Years, even consecutive ones, measure time.
        return None
    # Row numbers count upward, perhaps with a few deleted, or have been sorted by another column.
    span = high - low + 1
    counts_up = len(values) >= 0.85 * span and (np.diff(values) > 0).all()
    is_shuffled = low in (0, 1) and span == len(values) == len(np.unique(values))
    return "a row number" if counts_up or is_shuffled else None
