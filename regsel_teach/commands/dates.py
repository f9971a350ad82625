"""Turn a column of dates into days, for ``regsel-teach select --keep``."""

import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from ..errors import RegselError, Remedy
from ..tables.judging import holds_dates
from ..tables.values import describe_cells

#: The usual ways of writing dates and times that pandas does not guess.
UNGUESSED = [f"%{a}{mark}%{b}{mark}%y" for mark in "/.-" for a, b in ("dm", "md")]
UNGUESSED += ["%d-%b-%y", "%b-%y", "%H:%M", "%H:%M:%S"]


def dates_as_days(name: str, column: pd.Series, date_format: str | None) -> pd.Series:
    """The days since a column's first date. A column that holds no dates is left as it is."""
    if column.dtype.kind != "M":
        if column.dtype == "category" or not holds_dates(column):
            return column
        column = _read_dates(name, column, date_format)
    return (column - column.min()) / pd.Timedelta(days=1)


def _read_dates(name: str, column: pd.Series, date_format: str | None) -> pd.Series:
    """The one reading that fits every cell."""
    cells = column.dropna()
    formats = [date_format] if date_format else _likely_formats(cells.iloc[0])
    try:
        readings = {
            form: pd.to_datetime(column, format=form, errors="coerce", utc=True) for form in formats
        }
    except ValueError as error:
        raise RegselError(f"'{date_format}' is no format for dates: {error}.") from None
    fullest = max(readings.values(), key=pd.Series.count)
    if (unread := cells[fullest[cells.index].isna()]).size:
        raise RegselError(
            f"Column '{name}' holds dates, but {describe_cells(unread)} cannot be read as such. "
            "Write them all like 2024-01-31, or give their form, as in ",
            Remedy("date_format", "%d/%m/%Y"),
            ".",
        )
    (first, dates), *others = [pair for pair in readings.items() if pair[1].count() == len(cells)]
    for second, rival in others:
        if not rival.equals(dates):
            raise RegselError(
                f"In column '{name}', dates such as {describe_cells(cells.head(1))} can be read "
                "in two ways. If the day comes first, use ",
                Remedy("date_format", first),
                ". If the month does, use ",
                Remedy("date_format", second),
                ".",
            )
    return dates


def _likely_formats(text: str) -> list[str]:
    """With the day first, then with the month first. No one writes the year, then the day."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        guesses = [guess_datetime_format(text, dayfirst=order) for order in (True, False)]
    return [form for form in guesses if form and form[:2] + form[3:5] != "%Y%d"] + UNGUESSED
