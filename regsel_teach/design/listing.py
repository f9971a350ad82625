"""Count the allowed models, and list them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Bytes, Floats, Ints, Rows, batches
from ..errors import RegselError, Remedy
from .space import ModelSpace

MOST_MODELS = 2**26
#: Row b holds the eight bits of the byte b, lowest first.
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")


@dataclass(frozen=True, eq=False, repr=False)
class ModelList:
    """Models, each known by its row. Only a few bytes are stored for each."""

    space: ModelSpace
    codes: Bytes  #: see `ModelSpace.pack`
    sizes: Ints
    is_every_subset: bool = False  #: if so, a model's row is its bit mask

    @classmethod
    def of(cls, space: ModelSpace, included: Bools) -> "ModelList":
        return cls(space, space.pack(included), space.sizes(included))

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: Rows) -> "ModelList":
        return ModelList(self.space, self.codes[rows], self.sizes[rows])

    def included(self, rows: Rows | int = slice(None)) -> Bools:
        return self.space.unpack(self.codes[rows])

    def masks(self) -> Ints:
        """Each model as a number, whose bit j says if free term j is in. For up to 32 terms."""
        padded = np.zeros((len(self), 4), np.uint8)
        padded[:, : self.codes.shape[1]] = self.codes
        return padded.view("<u4")[:, 0]

    def row_of(self, included: Bools) -> int | None:
        """Where a model is in the list, if it is there."""
        code = self.space.pack(included)
        # Few models share the first byte, so only those need to be compared in full.
        rows = np.flatnonzero((self.codes[:, :1] == code[:1]).all(axis=1))
        rows = rows[(self.codes[rows] == code).all(axis=1)]
        return int(rows[0]) if len(rows) else None

    def sum_by_term(self, weights: Floats) -> Floats:
        """The total weight of the models that have each term."""
        by_byte = np.zeros((self.codes.shape[1], 256))
        for rows in batches(len(self), 2):
            for place, sums in enumerate(by_byte):
                sums += np.bincount(self.codes[rows, place], weights[rows], 256)
        totals = np.full(len(self.space.terms), weights.sum(), float)
        totals[self.space.free] = (by_byte @ _BITS).ravel()[: len(self.space.free)]
        return totals

    def names(self) -> np.ndarray:
        """Each model's terms as a tuple, joined from tuples for eight terms at a time."""
        terms = self.space.terms
        names = np.empty(len(self), object)
        names.fill(())
        for place, column in enumerate(np.packbits(self.included(), axis=1, bitorder="little").T):
            pieces = np.empty(256, object)
            for byte in set(column.tolist()):
                pieces[byte] = tuple(terms[8 * place + j] for j in range(8) if byte >> j & 1)
            names += pieces[column]
        return names


def require_listable(space: ModelSpace) -> int:
    """The number of allowed models, or a refusal that says what to do instead."""
    # A model of more than 64 free terms takes more bytes to write down.
    limit = MOST_MODELS * 64 // max(64, len(space.free))
    n_models, exact = count_models(space, enough=limit)
    if n_models <= limit:
        return n_models
    cap = int(space.sizes(space.forced))
    while count_models(replace(space, max_size=cap + 1), enough=limit)[0] <= limit:
        cap += 1
    count = f"{n_models:,}" if n_models < 10**30 else f"10^{len(str(n_models)) - 1}"
    at_least = "" if exact and n_models < 10**30 else "at least "
    raise RegselError(
        f"There are {at_least}{count} models, and the limit for scoring them all is {limit:,}. "
        "To search among models of every size, use ",
        Remedy("large", True, "rt.best_model, rt.best_subsets or rt.sample_models"),
        ". Or set ",
        Remedy("max_size", cap),
        " or less, which leaves the larger models unseen.",
    )


def list_models(space: ModelSpace) -> ModelList:
    """Every allowed model, in increasing order of code."""
    n_models = require_listable(space)
    n_free, n_bytes = len(space.free), -(-len(space.free) // 8)
    sizes = np.empty(n_models, np.min_scalar_type(space.max_size))
    sizes[0] = space.sizes(space.forced)
    if n_models == 2**n_free:  # Nothing is ruled out, so a model's code is its row number.
        for bit, width in enumerate(space.widths[space.free].tolist()):
            np.add(sizes[: 2**bit], width, out=sizes[2**bit : 2 ** (bit + 1)])
        masks = np.arange(n_models, dtype="<u4").view(np.uint8).reshape(-1, 4)
        return ModelList(space, masks[:, :n_bytes], sizes, is_every_subset=True)
    codes = np.zeros((n_models, n_bytes), np.uint8)
    filled = 1
    for bit in range(n_free):
        new_codes, new_sizes = _with_term(space, bit, codes[:filled], sizes[:filled])
        end = filled + len(new_sizes)
        codes[filled:end], sizes[filled:end], filled = new_codes, new_sizes, end
    return ModelList(space, codes, sizes)


def _with_term(space: ModelSpace, bit: int, codes: Bytes, sizes: Ints) -> tuple[Bytes, Ints]:
    """Add one free term to each of these models that can take it."""
    term = space.free[bit]
    width = int(space.widths[term])
    rows = np.flatnonzero(sizes <= space.max_size - width)
    for parent in np.flatnonzero(space.needs[term, space.free]).tolist():
        rows = rows[codes[rows, parent // 8] & (1 << parent % 8) > 0]
    grown = codes[rows]
    grown[:, bit // 8] |= 1 << bit % 8
    return grown, sizes[rows] + (width if len(rows) else 0)


def count_models(space: ModelSpace, enough: int) -> tuple[int, bool]:
    """How many models are allowed, and whether that is exact or only a count past `enough`.

    Once the terms that interactions need are decided, the other terms are limited by size alone.
    So list the choices among the former, and count the ways to complete each.
    """
    widths = space.widths[space.free]
    if not space.needs[:, space.free].any():
        return _ways(widths, space.max_size - int(space.sizes(space.forced))), True
    needs = space.needs[np.ix_(space.free, space.free)]
    is_parent = needs.any(axis=0)
    leaf_needs, leaf_widths = needs[~is_parent].T.astype(np.float32), widths[~is_parent]
    kinds = np.unique(leaf_widths)
    is_of_kind = (leaf_widths[:, None] == kinds).astype(np.float32)
    total = 0
    for codes, sizes in _choices(space, np.flatnonzero(is_parent)):
        if total > enough and len(sizes) > 256:
            return total, False
        absent = ~space.unpack(codes)[:, space.free]
        available = (absent.astype(np.float32) @ leaf_needs == 0) @ is_of_kind
        situations = np.column_stack([space.max_size - sizes, available.astype(int)])
        for (room, *counts), n in zip(
            *np.unique(situations, axis=0, return_counts=True), strict=True
        ):
            total += int(n) * _ways(np.repeat(kinds, counts), int(room))
    return total, True


def _choices(space: ModelSpace, bits: Ints) -> Iterator[tuple[Bytes, Ints]]:
    """Every allowed model that uses only these free terms, in blocks."""
    codes, sizes = space.pack(space.forced[None]), space.sizes(space.forced[None])
    yield codes, sizes
    for bit in bits.tolist():
        new_codes, new_sizes = _with_term(space, bit, codes, sizes)
        for rows in batches(len(new_sizes), 32):
            yield new_codes[rows], new_sizes[rows]
        codes, sizes = np.concatenate([codes, new_codes]), np.concatenate([sizes, new_sizes])


def _ways(widths: Ints, room: int) -> int:
    """The number of subsets of terms whose widths add up to no more than `room`."""
    if widths.sum() <= room:
        return 2 ** len(widths)
    by_size = np.zeros(room + 1, object)  # Python's integers, which cannot overflow
    by_size[0] = 1
    for width in widths[widths <= room].tolist():
        by_size[width:] = by_size[width:] + by_size[:-width]
    return int(by_size.sum())
