"""How people write numbers, missing values and the names of columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice

#: These mean "missing" in any column.
MISSING = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", ".", "?")
#: These mean "missing" among numbers, in any letter case. Among words they may be real levels.
MISSING_NUMBER = {
    *(word.casefold() for word in MISSING),
    *("none", "missing", "n.a.", "n.a", "#na", "-", "--", "---", "–", "—", "..", "...", "*"),
}
#: The minus sign, and the full-width digits and signs of East Asian keyboards.
PLAIN_CHARACTERS = {ord("−"): "-", **{0xFEE0 + code: chr(code) for code in range(33, 58)}}
INFINITY = "[-+]?(?i:inf|infinity)"
OTHER_MARK = {".": ",", ",": "."}
#: A currency or a per cent sign, before or after a number.
SYMBOL = re.compile(
    r"[A-Z]{0,2}\$|[€£¥₹₩₽₺%]|S?Fr\.|Rs\.?|kr\.?|zł|Kč"
    r"|AUD|BRL|CAD|CHF|CNY|CZK|DKK|EUR|GBP|HKD|INR|JPY|MXN|NOK|NZD|PLN|SEK|SGD|USD|ZAR"
)


def _plain(mark: str) -> str:
    return rf"[-+]?(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"


def _grouped(mark: str) -> str:
    return rf"[-+]?[1-9]\d{{0,2}}(?:[{OTHER_MARK[mark]} '’]\d{{3}})+(?:[{mark}]\d*)?"


#: By decimal mark: a number as a program writes it, and one whose thousands may be set apart.
PLAIN = {mark: re.compile(_plain(mark), re.ASCII) for mark in ".,"}
NUMBER = {m: re.compile(f"{_plain(m)}|{_grouped(m)}|{INFINITY}", re.ASCII) for m in ".,"}
_FOR_PYTHON = {mark: str.maketrans(mark, ".", f"{OTHER_MARK[mark]} '’") for mark in ".,"}
#: 1,234 and 1.234 each have two readings, one a thousand times the other.
AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
DIGITS = r"(?:\d+(?:[,.'’\s]\d{3})*(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
#: Anything that a reader would call a number, such as 1 234,5 or $12 or (3.5).
NUMBER_LIKE = re.compile(rf"(?:[-+−(\s]|{SYMBOL.pattern})*{DIGITS}(?:[-)\s]|{SYMBOL.pattern})*")
#: No other text has a value. Inf is not like a number, since it may as well be a label.
MAY_BE_NUMBER = re.compile(f"{NUMBER_LIKE.pattern}|{INFINITY}")


def bare(cell: str) -> str:
    """A number without its currency or per cent sign, and in plain digits, signs and spaces."""
    if not cell.isascii():
        cell = re.sub(r"\s", " ", cell).translate(PLAIN_CHARACTERS)
    has_sign = not (cell[:1].isdigit() and cell[-1].isdigit()) and NUMBER_LIKE.fullmatch(cell)
    return SYMBOL.sub("", cell, count=1).strip() if has_sign else cell


def as_number(text: str, mark: str) -> float | None:
    """The value of a bare number under a decimal mark, or None if it is no such number."""
    if not NUMBER[mark].fullmatch(text):
        return None
    return float(text.translate(_FOR_PYTHON[mark]))


def proven_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark of most of the first texts that are numbers under one mark alone.

    >>> [proven_mark([text]) for text in ("12,5", "1,234.5", "1,234", "12")]
    [',', '.', None, None]
    """
    readings = ([mark for mark in ".," if NUMBER[mark].fullmatch(text)] for text in texts)
    votes = Counter(islice((marks[0] for marks in readings if len(marks) == 1), 50))
    return None if votes["."] == votes[","] else votes.most_common(1)[0][0]


def tidy_name(name: str) -> str:
    """A name without stray spaces or line ends, and with each accent joined to its letter."""
    return unicodedata.normalize("NFC", re.sub(r"\s*[\n\t]\s*", " ", name).strip())


def nearest_case(typed: str, names: Collection[str]) -> str:
    """The one name that differs from this only in letter case, or else what was typed.

    >>> nearest_case("TIME", ["Time", "Dwgs"]), nearest_case("AB", ["Ab", "aB"])
    ('Time', 'AB')
    """
    folded = tidy_name(typed).casefold()
    matches = [name for name in names if name.casefold() == folded]
    return matches[0] if len(matches) == 1 else typed
