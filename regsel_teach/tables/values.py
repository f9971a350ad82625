"""Turn a column of text into the numbers, dates, truth values or words that it holds."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import RegselError, Remedy, listing
from .options import Options
from .spelling import (
    AMBIGUOUS,
    DIGITS,
    MAY_BE_NUMBER,
    MISSING,
    MISSING_NUMBER,
    NUMBER_LIKE,
    OTHER_MARK,
    SYMBOL,
    as_number,
    bare,
    proven_mark,
)

#: What a spreadsheet shows, in any language, where a formula failed or a column is too narrow.
ERROR_CELL = re.compile(r"#[¡¿]?[^\Wa-z][^\sa-z]*[!?]|#NV|#N/[DV]|#GETTING_DATA|#{3,}|Err:\d{3}")
#: What stands in for a workbook's formula that was saved without its value.
UNCALCULATED = "#UNCALCULATED!"
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?")
AMOUNT = re.compile(rf"(?:\D*?\W)??(?P<number>{DIGITS})(?P<unit>(?: ?[^-\d]\D*(?:(?<=m)[23])?)?)")
DECIMALS = re.compile(r"\d[.,]\d")
TRUTH = {"true": True, "false": False}
#: A remedy lists no more cells than this.
MOST_LISTED = 12


def describe_cells(cells: pd.Series) -> str:
    """The text and row of the first few cells, for a message."""
    first = [f"'{str(text)[:60]}' in row {row}" for row, text in cells.head(3).items()]
    return listing(first + [f"{len(cells) - 3:,} more"] * (len(cells) > 3))


@dataclass(frozen=True)
class TextColumn:
    """A column as it was typed. Each different text is examined once, however often it occurs."""

    name: str
    rows: pd.Index
    words: list[str]
    #: For each row, the place of its text among the words. An empty cell has -1.
    places: np.ndarray
    #: None for a column that comes from a DataFrame, and not straight from a file.
    options: Options | None

    @classmethod
    def of(cls, name: str, column: pd.Series, options: Options | None = None) -> "TextColumn":
        places, texts = pd.factorize(column.to_numpy(object))
        words = [unicodedata.normalize("NFC", str(text).strip()) for text in texts]
        return cls(name, column.index, words, places, options)

    def spread(self, values: Mapping[str, object]) -> pd.Series:
        """The column with each word replaced by its value. Any other word becomes missing."""
        by_place = pd.Series([values.get(word, np.nan) for word in self.words] + [np.nan])
        return pd.Series(by_place.array.take(self.places), self.rows)

    def cells(self, words: list[str]) -> pd.Series:
        """The cells that hold any of these words."""
        return self.spread({word: word for word in words}).dropna()

    def as_values(self, decimal: str | None = None, is_factor: bool = False) -> pd.Series:
        """Convert the column, given the file's decimal mark. Refuse it if it is part numbers."""
        options = self.options or Options()
        missing = {*MISSING, *map(str, options.missing)} - self._na_as_code()
        levels = [word for word in self.words if word not in missing]
        texts = {word: text for word in levels if MAY_BE_NUMBER.fullmatch(text := bare(word))}
        decimal = options.decimal or proven_mark(texts.values()) or decimal
        numbers = {word: as_number(text, decimal or ".") for word, text in texts.items()}
        levels = [word for word in levels if numbers.get(word) not in options.codes]
        if errors := list(filter(ERROR_CELL.fullmatch, levels)):
            self._refuse_errors(errors)
        if is_factor:
            return self.spread({word: word for word in levels}).astype("category")
        words = [word for word in levels if word.casefold() not in MISSING_NUMBER]
        if self._holds_numbers(words, texts):
            self._refuse_strays([w for w in words if numbers.get(w) is None] or _odd(words))
            if not options.decimal:
                self._refuse_ambiguous({word: texts[word] for word in words}, decimal)
            return self.spread({word: numbers[word] for word in words})
        if words and all(word.casefold() in TRUTH for word in words):
            truth = self.spread({word: TRUTH[word.casefold()] for word in words})
            return truth.astype("boolean" if truth.hasnans else bool)
        if words and all(map(ISO_DATE.fullmatch, words)):
            dates = pd.to_datetime(words, format="ISO8601", errors="coerce")
            if not dates.hasnans:
                return pd.to_datetime(self.spread({w: w for w in words}), format="ISO8601")
        self._refuse_amounts(words)
        return self.spread({word: word for word in levels})

    def _na_as_code(self) -> set[str]:
        """Among codes such as EU and AS, the letters NA may be North America, or Namibia."""
        if not self.options or "NA" not in self.words or "NA" in self.options.missing:
            return set()
        codes = set(self.words) - set(MISSING)
        if len(codes) < 2 or not all(re.fullmatch("[A-Z]{2}", code) for code in codes):
            return set()
        if (row := int(self.cells(["NA"]).index[0])) in self.options.keep_rows:
            return {"NA"}
        raise RegselError(
            f"In column '{self.name}', 'NA' in row {row} stands among codes such as "
            f"'{min(codes)}'. If it marks a missing value, use ",
            self.options.adding("missing", ["NA"]),
            ". If it is such a code, use ",
            self.options.adding("keep_rows", [row]),
            ".",
        )

    def _holds_numbers(self, words: list[str], texts: dict[str, str]) -> bool:
        """Whether numbers outnumber the labels, fill half of the cells, or have decimals."""
        numbers = {word for word in texts.keys() & words if NUMBER_LIKE.fullmatch(texts[word])}
        if not numbers:
            return False
        labels = {word for word in words if word not in numbers and word[0] not in "<>≤≥"}
        if len(numbers) > len(labels):
            return True
        counts = np.bincount(self.places[self.places >= 0])
        n_numbers = counts[[word in numbers for word in self.words]].sum()
        n_labels = counts[[word in labels for word in self.words]].sum()
        n_measured = len(list(filter(DECIMALS.search, numbers)))
        fill_half = n_numbers > n_labels or (n_numbers == n_labels and len(numbers) > 1)
        return bool(fill_half) or n_measured >= min(2, len(labels))

    def _if_missing(self, words: list[str]) -> list[str | Remedy]:
        remedy = (self.options or Options()).adding("missing", words)
        if not self.options:
            remedy = Remedy(remedy.option, remedy.value, f"rt.read_table(..., {remedy})")
        return [" If that marks a missing value, use ", remedy, "."] * (len(words) <= MOST_LISTED)

    def _refuse_errors(self, errors: list[str]) -> None:
        cause = "a spreadsheet's errors", "Correct the formulas, or widen the column."
        if UNCALCULATED in errors:
            cause = "formulas with no saved value", "Open the workbook in Excel, and save it."
        raise RegselError(
            f"Column '{self.name}' holds {cause[0]}: {describe_cells(self.cells(errors))}. ",
            cause[1],
            *self._if_missing(errors),
        )

    def _refuse_strays(self, strays: list[str]) -> None:
        if not strays:
            return
        cells = self.cells(strays)
        parts = self._if_missing(strays)
        if self.options and len(cells) <= MOST_LISTED:
            skip = self.options.adding("skip_rows", cells.index.tolist())
            parts += [" To leave out what is no case, use ", skip, "."]
        raise NoLabelsError(
            f"Column '{self.name}' holds numbers, but also text: {describe_cells(cells)}. "
            "Write each as a plain number, like -12.5.",
            *parts,
        )

    def _refuse_ambiguous(self, texts: dict[str, str], decimal: str | None) -> None:
        """Refuse 1,234, unless that is the decimal mark or the column shows grouped thousands."""
        grouping = OTHER_MARK[decimal] if decimal else ".,"
        marked = [word for word, text in texts.items() if any(m in text for m in grouping)]
        if marked and all(AMBIGUOUS.fullmatch(texts[word]) for word in marked):
            raise NoLabelsError(
                f"In column '{self.name}', {describe_cells(self.cells(marked).head(1))} could have "
                "decimals or thousands. Say which mark comes before the decimals: read the file "
                "with ",
                *(Remedy("decimal", "."), " or with ", Remedy("decimal", ","), " instead."),
            )

    def _refuse_amounts(self, words: list[str]) -> None:
        """Plot 1 and 2nd are labels. Amounts have decimals, or share a unit after the number."""
        if not re.search(rf"(?m)^[\d.,]|{DECIMALS.pattern}", "\n".join(words)):
            return  # This spares a long column of names the slow pattern below.
        amounts = [found for word in words if len(word) < 40 and (found := AMOUNT.fullmatch(word))]
        if len(amounts) <= max(2, len(words) / 2):
            return
        units = Counter(found["unit"] for found in amounts if found.start("number") == 0)
        del units[""], units["th"]
        shared = any(n > 2 and (n > len(words) / 2 or unit[0] == " ") for unit, n in units.items())
        if shared or sum(bool(DECIMALS.search(found["number"])) for found in amounts) > 1:
            cells = self.cells([found[0] for found in amounts])
            raise NoLabelsError(
                f"Column '{self.name}' holds numbers with a unit or other text: "
                f"{describe_cells(cells)}. Write them all in one unit, and move that to the name."
            )


class NoLabelsError(RegselError):
    """A column does not seem to hold labels. Saying that it is a factor overrules this."""


def _odd(numbers: list[str]) -> list[str]:
    """The numbers whose currency or per cent sign, or lack of one, is not the usual one."""
    signs = {word: "".join(SYMBOL.findall(word)) for word in numbers}
    usual = Counter(signs.values()).most_common(1)[0][0]
    return [word for word in numbers if signs[word] != usual]
