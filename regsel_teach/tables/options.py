"""What a student can say about a file, where its contents leave room for doubt."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..errors import RegselError, Remedy, whole_number
from .spelling import as_number, bare, proven_mark


@dataclass(frozen=True)
class Options:
    """The options of `read_table`, which describes them."""

    sheet: str | None = None
    header_row: int | None = None
    skip_rows: tuple[int, ...] = ()
    keep_rows: tuple[int, ...] = ()
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    missing: tuple[object, ...] = ()
    factors: tuple[str, ...] = ()

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Options as they are typed, where ``missing="n.d."`` means ``missing=["n.d."]``."""
        for name in given.keys() & {"skip_rows", "keep_rows", "missing", "factors"}:
            many = isinstance(given[name], Iterable) and not isinstance(given[name], str)
            given[name] = tuple(given[name]) if many else (given[name],)
        return cls(**given)

    def __post_init__(self) -> None:
        if self.header_row is not None:
            whole_number("header_row", self.header_row)
        for row in (*self.skip_rows, *self.keep_rows):
            whole_number("The number of a row", row, least=1)
        if self.decimal not in (None, ".", ","):
            raise RegselError(f'The decimal mark must be "." or ",", not {self.decimal!r}.')
        mark = self.separator
        if mark is not None and (len(str(mark).encode()) != 1 or str(mark) in '"\r\n'):
            raise RegselError(f'The separator must be one character, such as ";", not {mark!r}.')

    @cached_property
    def codes(self) -> set[float]:
        """The values of those marks for a missing value that are numbers."""
        texts = (bare(str(code)) for code in self.missing)
        values = (as_number(text, proven_mark([text]) or ".") for text in texts)
        return {value for value in values if value is not None}

    def adding(self, option: str, more: Iterable[object]) -> Remedy:
        """The remedy of giving an option more values. It repeats those that it has already."""
        return Remedy(option, [*getattr(self, option), *more])
