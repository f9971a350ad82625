"""Open a file, within the limits, and hand over its table as text."""

from pathlib import Path

from bs4 import UnicodeDammit

from ..errors import RegselError, Remedy, quoted
from .limits import MOST_BYTES, refuse_above
from .options import Options

#: Tried in turn, unless the file begins with a byte-order mark, as UTF-16 does. Excel writes the
#: second as plain "CSV" in Western languages.
ENCODINGS = ["utf-8", "cp1252"]
#: How .xlsx and .xls files begin, whatever they are called.
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls")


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
    allowed = [decoded.detector.sniffed_encoding, *map(decoded.find_codec, encodings)]
    garbled = bool(text) and decoded.contains_replacement_characters
    if decoded.original_encoding not in allowed or garbled or "\0" in text:
        raise RegselError(
            f"The file is not plain text in the encoding {' or '.join(encodings)}. Save it as "
            '"CSV UTF-8" or as .xlsx, or name its encoding, as in ',
            Remedy("encoding", "utf-16-le" if "\0" in text else "cp1251"),
            ".",
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
