"""Numbers that are no data: a row that summarises the cases, and a code for a missing value."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..errors import RegselError
from .options import Options
from .values import TextColumn

Statistic = Callable[[Floats], float]
TOTAL = r"(grand |sub[- ]?)?(totals?|totale|totaal)|(zwischen|gesamt)?summe|gesamt(ergebnis)?"
#: The labels of each statistic, in lower case.
STATISTICS: dict[str, Statistic] = {
    rf"{TOTAL}|sums?|somme|suma": np.sum,
    r"means?|averages?|avg|mittelwert|moyenne|promedio": np.mean,
    r"median": np.median,
    r"min(imum)?": np.min,
    r"max(imum)?": np.max,
    r"s\.?d|std|st(d|andard)?\.? ?dev(iation)?": lambda x: x.std(ddof=1),
    r"s\.?e|sem|st(d|andard)\.? ?err(or)?": lambda x: x.std(ddof=1) / np.sqrt(len(x)),
    r"var(iance)?": lambda x: x.var(ddof=1),
    r"range": np.ptp,
    r"count|n": len,
}
LABEL = re.compile(rf"\b(?:{'|'.join(STATISTICS)})\b")
#: A row with no label is judged by this many of its numbers.
FIRST_COLUMNS = 8
#: No more different labels than this are examined in one column.
MOST_LABELS = 50
NINES = re.compile(r"-?99+(\.9+)?")


def refuse_summary_rows(
    rows: pd.Index, columns: list[pd.Series], texts: list[TextColumn], options: Options
) -> None:
    """Refuse the rows that are totals, means and the like, by their labels and their numbers."""
    numbers = [column.to_numpy(float) for column in columns if column.dtype.kind in "if"]
    kept = np.isin(rows, options.keep_rows)
    with np.errstate(all="ignore"):
        labelled = _labelled_summaries(texts, numbers, kept)
        found = labelled or _unlabelled_summary(numbers[:FIRST_COLUMNS], kept)
    for what, places in found.items():
        every = np.unique(np.concatenate(list(found.values())))
        raise RegselError(
            f"Row {rows[places[0]]} is {what}, so it seems to summarise the cases rather than be "
            "one. Leave out every such row with ",
            options.adding("skip_rows", rows[every].tolist()),
            ". If it is a case, use ",
            options.adding("keep_rows", [int(rows[first]) for first, *_ in found.values()]),
            ".",
        )


def _labelled_summaries(
    texts: list[TextColumn], numbers: list[Floats], kept: Bools
) -> dict[str, np.ndarray]:
    """Total is always a summary. Max may be a name, and Average a rating, so they need evidence.

    That is to stand once, at the head or the foot of the table, or to have the right numbers.
    """
    found = {}
    for text in texts:
        labels = {i: word for i, word in enumerate(text.words) if LABEL.search(word[:40].lower())}
        if not labels:
            continue
        cases = ~np.isin(text.places, list(labels))
        inner = np.flatnonzero(cases)
        for i, label in list(labels.items())[:MOST_LABELS]:
            places = np.flatnonzero(text.places == i)
            if kept[places].any() or not inner.size:
                continue
            word = re.sub(r"\(.*\)", "", label.lower()).strip(" .:*")
            at_edge = len(places) == 1 and not inner[0] < places[0] < inner[-1]
            if (
                re.fullmatch(TOTAL, word)
                or (at_edge and LABEL.fullmatch(word))
                or all(_has_its_numbers(label, place, cases, numbers) for place in places[:3])
            ):
                found[f"labelled '{label}'"] = places
    return found


def _has_its_numbers(label: str, place: int, cases: Bools, numbers: list[Floats]) -> bool:
    """Whether most of a row is its label's statistic: of all the cases, or of those beside it."""
    named = [f for words, f in STATISTICS.items() if re.search(rf"\b({words})\b", label.lower())]
    blocks = np.cumsum(~cases)
    above = blocks[:place][cases[:place]].max(initial=-1)
    for among in (cases, cases & (blocks == above), cases & (blocks == blocks[place])):
        agree = [_agrees(named[0], column[place], column[among], 0.03) for column in numbers]
        if agree.count(True) > max(agree.count(False), len(numbers) > 1):
            return True
    return False


def _unlabelled_summary(numbers: list[Floats], kept: Bools) -> dict[str, np.ndarray]:
    """The first, the last or the largest row, if it holds the sums or means of the others."""
    peaks = [np.argmax(np.fmax(column, -np.inf)) for column in numbers]
    largest = int(np.bincount(peaks or [0]).argmax())
    for place, among in (len(kept) - 1, slice(-1)), (0, slice(1, None)), (largest, slice(largest)):
        cells = [(column[place], column[among]) for column in numbers if not kept[place]]
        telling, against = _evidence(np.sum, cells)
        if telling > against:
            return {"the sum of other rows": np.array([place])}
        telling, against = _evidence(np.mean, cells)
        if telling and not against and len(cells) > 1:
            return {"the mean of other rows": np.array([place])}
    return {}


def _evidence(statistic: Statistic, cells: list[tuple[float, Floats]]) -> tuple[int, int]:
    """How many cells tell for being a statistic of the others in their column, and against.

    A value that is 0 or repeated tells nothing: so is the centre point of an experiment.
    """
    telling = against = 0
    for value, others in cells:
        agrees = _agrees(statistic, value, others, slack=0.005, fewest=4)
        telling += bool(agrees and value != 0 and value not in others)
        against += agrees is False
    return telling, against


def _agrees(
    statistic: Statistic, value: float, others: Floats, slack: float, fewest: int = 2
) -> bool | None:
    """Whether a value is a statistic of others, but for rounding. None if there is no telling."""
    if not (finite := np.isfinite(others)).all():
        others = others[finite]
    if np.isnan(value) or len(others) < fewest:
        return None
    is_exact = statistic in (np.sum, len)
    rounding = 1e-4 * abs(value) if is_exact else slack * _spread(others)
    return bool(abs(value - statistic(others)) <= rounding + 1e-12)


def _spread(values: Floats) -> float:
    """The interquartile range of the first different values, which outliers do not inflate."""
    ordered = np.unique(values[:200])
    return float(ordered[3 * len(ordered) // 4] - ordered[len(ordered) // 4])


def refuse_missing_code(name: str, column: pd.Series, options: Options) -> None:
    """Refuse a number like -99 or 9999 that is the only negative one, or far from all the rest."""
    if column.dtype.kind not in "if":
        return
    values = column.to_numpy(float)
    for code in (np.fmin.reduce(values), np.fmax.reduce(values)):
        if not NINES.fullmatch(written := f"{code:.12g}"):
            continue
        rest = np.unique(values[np.isfinite(values) & (values != code)])
        rows = column.index[values == code]
        if len(rest) < 2 or rows.isin(options.keep_rows).any():
            continue
        if code < 0 <= rest[0] or np.abs(rest - code).min() > 3 * np.ptp(rest):
            raise RegselError(
                f"Column '{name}' has {written} in row {rows[0]}, but its other values lie "
                f"between {rest[0]:g} and {rest[-1]:g}. If that marks a missing value, use ",
                options.adding("missing", [float(code) if code % 1 else int(code)]),
                ". If it is a measurement, use ",
                options.adding("keep_rows", [int(rows[0])]),
                ".",
            )
