"""Judge whether a column of text may become a factor."""

import re
import unicodedata
from collections.abc import Sequence

import pandas as pd

from ..errors import RegselError, Remedy, quoted
from .values import NoLabelsError, TextColumn, describe_cells

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE_OR_TIME = re.compile(
    rf"\d{{1,4}}[-/. ] ?(\d\d?|{_MONTH})[-/. ] ?\d{{1,4}}(,?[ T].*)?|\d\d?[- ]{_MONTH}"
    rf"|{_MONTH}( \d\d?,?)?[- ]\d{{2,4}}|(19|20)\d\d[-/](0\d|1[012])|\d\d?/(19|20)\d\d"
    r"|\d\d?:[0-5]\d(:\d\d)?(\.\d+)?( ?[AaPp][Mm])?"
)
#: Accents, unseen characters, and any space or punctuation but a sign or one between digits.
_SLIGHT = re.compile(
    r"""[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]
      | (?<!\d)[\s.,;:!?_'’"] | [\s.,;:!?_'’"](?!\d) | (?<=[^\W\d])-(?=\w)""",
    re.VERBOSE,
)


def check_text(
    name: str, column: pd.Series, *, declared: bool = False, advice: Sequence[str | Remedy] = ()
) -> None:
    """Refuse a column that would become a factor, but does not seem to hold labels.

    That is one of numbers, amounts or dates, with or without stray cells, or one whose levels are
    spelt nearly alike. A column of numbers or truth values passes.

    Parameters
    ----------
    name, column
        The column. Its index gives the rows in a message.
    declared
        Whether its owner has called it a factor, as a categorical's has. Then only a
        spreadsheet's error cell is refused.
    advice
        The end of the message: how to call the column a factor, or to leave it out.

    Examples
    --------
    >>> check_text("town", pd.Series(["Bern", "Thun", "Bern"]))
    >>> check_text("lead", pd.Series(["1.5", "<0.5", "2.5"]))  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    regsel_teach.errors.RegselError: Column 'lead' holds numbers, but also text: '<0.5' in row 1...
    """
    declared = declared or isinstance(column.dtype, pd.CategoricalDtype)
    if pd.api.types.is_numeric_dtype(column):
        return
    text = TextColumn.of(name, column)
    try:
        if declared:
            text.as_values(is_factor=True)
            return
        if holds_dates(column):
            raise NoLabelsError(
                f"Column '{name}' holds dates or times, such as "
                f"{describe_cells(column.dropna().head(1))}. To make it a number, count the days "
                "since the first, with ",
                Remedy("keep", [name], "pandas.to_datetime and .dt.days"),
                ".",
            )
        values = text.as_values()
        if values.dtype.kind == "f" and values.notna().any():
            raise NoLabelsError(
                f"Column '{name}' holds numbers stored as text. Convert it with "
                "pandas.to_numeric, or read the file with rt.read_table."
            )
        _refuse_misspelt_levels(name, column)
    except NoLabelsError as doubt:
        raise RegselError(*doubt.args, *advice) from None


def holds_dates(column: pd.Series) -> bool:
    """Whether a column is of dates or times, or half of its different texts are written as such."""
    texts = column.dropna().unique()[:100]
    n_dates = sum(bool(DATE_OR_TIME.fullmatch(str(text).strip())) for text in texts)
    return column.dtype.kind in "Mm" or n_dates >= max(1, len(texts) / 2)


def _refuse_misspelt_levels(name: str, column: pd.Series) -> None:
    """Male and male would silently be two groups. Yet genotypes Aa and aa are, so ask."""
    spellings: dict[str, list[str]] = {}
    for level in map(str, column.dropna().unique()):
        plain = _SLIGHT.sub("", unicodedata.normalize("NFKD", level)).casefold()
        spellings.setdefault(plain, []).append(level)
    for alike in spellings.values():
        if len(alike) > 1:
            raise NoLabelsError(
                f"Column '{name}' has the levels {quoted(alike)}, which differ only in letter "
                "case, spaces, accents or punctuation. Spell them alike if they are one group."
            )
