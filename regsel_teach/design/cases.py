"""Choose the cases that every model shares, and refuse columns that are not what they seem."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..errors import RegselError, Remedy, listing, quoted
from ..tables.judging import check_text
from .columns import Columns
from .expressions import Expression, quote
from .formula import Formula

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
    from_dot = [e for e in formula.expressions if e.from_dot]
    constant = _constant(from_dot, data, data.gaps)
    left_out = {e: _why_left_out(data.gaps.get(e.name)) for e in constant}
    while True:
        if left_out:
            formula = formula.without(left_out)
            data = Columns.read(data.table, formula.sources)
            from_dot = [e for e in from_dot if e not in left_out]
        kept = complete = data.complete()
        if weights is not None:
            complete = complete & ~np.isnan(weights)
            kept = complete & (weights > 0)
        _refuse_remarks(from_dot, data)
        _require_three(kept, complete, data.gaps, from_dot)
        cases = data if kept.all() else data.rows(kept)
        constant = [] if cases is data else _constant(from_dot, cases, gaps={})
        if not constant:
            break
        emptiest = max(constant, key=lambda e: np.count_nonzero(data.gaps.get(e.name, False)))
        left_out[emptiest] = "constant in the complete cases"

    notes = _notes(left_out, int(np.count_nonzero(complete & ~kept)))
    if not formula.terms:
        raise RegselError(f"There are no predictors to choose from. {' '.join(notes)}")
    n_dropped = int(np.count_nonzero(~complete))
    return Cases(formula, cases, None if weights is None else weights[kept], n_dropped, notes)


def _constant(columns: list[Expression], data: Columns, gaps: dict[str, Bools]) -> list[Expression]:
    """Those of the columns that, apart from their gaps, do not have two different values."""
    constant = []
    for column in columns:
        name = column.name
        values = data.numbers[name] if name in data.numbers else data.table[name].array
        if name in gaps:
            values = values[~gaps[name]]
        # The first two values nearly always settle it.
        if len(values) < 2 or (values[0] == values[1] and (values == values[0]).all()):
            constant.append(column)
    return constant


def _why_left_out(missing: Bools | None) -> str:
    if missing is None:
        return "constant"
    return "empty" if missing.all() else "constant where it is not empty"


def _notes(left_out: dict[Expression, str], n_weightless: int) -> tuple[str, ...]:
    notes = [f"{n_weightless:,} of weight 0 left out."] if n_weightless else []
    for reason in dict.fromkeys(left_out.values()):
        names = [expression.name for expression in left_out if left_out[expression] == reason]
        notes.append(f"Left out as {reason}: {quoted(names)}.")
    return tuple(notes)


def _refuse_remarks(from_dot: list[Expression], data: Columns) -> None:
    """A column with a remark here and there would throw away every case that has none."""
    for name in [e.name for e in from_dot if e.name not in data.numbers]:
        if (n_empty := np.count_nonzero(data.gaps.get(name, False))) > len(data) / 2:
            raise RegselError(
                f"Column '{name}' is empty in {n_empty:,} of {len(data):,} rows, and all those "
                "cases would be dropped. ",
                *_exclude_or_keep(name),
            )


def _require_three(
    kept: Bools, complete: Bools, gaps: dict[str, Bools], from_dot: list[Expression]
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
    if emptiest[0] not in [e.name for e in from_dot]:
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
            _check_factor(name, data.table[name], expression.from_dot)
        elif expression.from_dot and name in data.numbers:
            values = data.numbers[name]
            present = values[~data.gaps[name]] if name in data.gaps else values
            if kind := _kind_of_label(name, present):
                cause = f"Column '{name}' looks like {kind}, not a measurement. "
                raise RegselError(cause, *_exclude_or_keep(name))
        elif (source := expression.source_inside("I")) and source.name not in cases.numbers:
            _check_factor(source.name, data.table[source.name], from_dot=False)
        elif source := expression.source_inside("C", "factor"):
            check_text(source.name, data.table[source.name], declared=True)


def _check_factor(name: str, column: pd.Series, from_dot: bool) -> None:
    as_factor = Remedy("factors", [name], f"C({quote(name)}) in the formula")
    advice = " Exclude it with ", _exclude(name), " or, to keep it as groups, use ", as_factor, "."
    check_text(name, column, advice=advice)
    n_levels, n_cases = column.nunique(), column.count()
    cause = (
        f"Column '{name}' has {n_levels:,} different values in {n_cases:,} cases, so it "
        "looks like a name or a label, not a predictor. "
    )
    if n_levels == n_cases:
        raise RegselError(cause, "Exclude it with ", _exclude(name), ".")
    if from_dot and n_levels > max(n_cases / 2, 5):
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
