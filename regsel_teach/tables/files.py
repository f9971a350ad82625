"""Open a file as text, and refuse one that is too large before it fills the memory."""

import io
from pathlib import Path

from bs4 import UnicodeDammit

from ..errors import RegselError, Remedy, quoted
from .options import Options

MOST_BYTES = 500_000_000
MOST_CELLS = 100_000_000
MOST_COLUMNS = 20_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_SHEET_CELLS = 20_000_000

#: Tried in turn, unless the file begins with a byte-order mark, as UTF-16 does. Excel writes the
#: second as plain "CSV" in Western languages.
ENCODINGS = ["utf-8", "cp1252"]
#: How .xlsx and .xls files begin, whatever they are called.
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls")


def refuse_above(
    limit: int, count: int, what: str, remedy: str = "Keep only the rows and columns that you need."
) -> None:
    """Raise a `RegselError` if a count is past its limit."""
    if count > limit:
        raise RegselError(f"There are {count:,} {what}, and the limit is {limit:,}. {remedy}")


def read_bytes(path: Path) -> bytes:
    """The contents of a file that is not too large."""
    try:
        refuse_above(MOST_BYTES, path.stat().st_size, f"bytes in '{path}'")
        return path.read_bytes()
    except FileNotFoundError:
        nearby = sorted(p.name for p in path.parent.glob("*.*") if p.suffix.lower() in SUFFIXES)
        hint = f" The tables there are {quoted(nearby)}." if nearby else ""
        folder = path.parent.absolute()
        raise RegselError(f"There is no file '{path.name}' in '{folder}'.{hint}") from None
    except OSError as error:
        raise RegselError(f"'{path}' cannot be opened: {error.strerror}.") from None


def as_text(contents: bytes, options: Options) -> str:
    """A text file's characters, with every line ended by a line feed."""
    if not contents:
        return ""
    encodings = [options.encoding] if options.encoding else ENCODINGS
    decoded = UnicodeDammit(contents, user_encodings=encodings)
    text = decoded.unicode_markup or ""
    # Once it has run out of these encodings, the library guesses.
    if text and (len(decoded.tried_encodings) > len(encodings) or "\0" in text):
        raise RegselError(
            f"The file is not plain text in the encoding {' or '.join(encodings)}. Save it as "
            '"CSV UTF-8" or as .xlsx, or name its encoding, as in ',
            Remedy("encoding", "utf-16-le" if "\0" in text else "cp1251"),
            ".",
        )
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
