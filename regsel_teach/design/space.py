"""Which models are allowed, and how a model is written down.

A model is a vector with one boolean for each term, and a batch of models is a matrix with one
such row each. Long lists of models are packed into bytes, one bit for each free term.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Bytes, Ints
from ..errors import RegselError, Remedy, quoted, unknown_name, whole_number


@dataclass(frozen=True, eq=False)
class ModelSpace:
    """The candidate terms, and the rules on combining them."""

    terms: tuple[str, ...]
    widths: Ints  #: design columns in each term: a factor with three levels has 2
    needs: Bools  #: needs[a, b] if term a may enter only with term b, which comes before it
    forced: Bools  #: the terms in every model
    max_size: int  #: the most design columns in a model, forced ones included

    @classmethod
    def unrestricted(cls, terms: Iterable[str], widths: Ints, needs: Bools) -> "ModelSpace":
        return cls(tuple(terms), widths, needs, np.zeros(len(widths), bool), int(widths.sum()))

    def restrict(self, force: str | Iterable[str] | None, max_size: int | None) -> "ModelSpace":
        """The models that have the forced terms (with their main effects) and are small enough."""
        forced = self.completed(self.select(() if force is None else force))
        cap = self.max_size if max_size is None else whole_number("max_size", max_size)
        if (least := self.sizes(forced)) > cap:
            raise RegselError(
                f"The forced terms, {quoted(self.names(forced))}, take {least} columns, which "
                f"is more than {cap}. Set ",
                Remedy("max_size", int(least)),
                " or more, or force fewer terms.",
            )
        return ModelSpace(self.terms, self.widths, self.needs, forced, min(cap, self.max_size))

    @cached_property
    def free(self) -> Ints:
        """The positions of the terms that a search decides on."""
        return np.flatnonzero(~self.forced)

    @cached_property
    def term_of_column(self) -> Ints:
        return np.repeat(np.arange(len(self.terms)), self.widths)

    @property
    def is_capped(self) -> bool:
        """Whether `max_size` rules out any model."""
        return self.max_size < len(self.term_of_column)

    @cached_property
    def has_rules(self) -> bool:
        """Whether some sets of columns are no model: they split a factor, or lack a main effect."""
        return bool(self.needs.any() or self.widths.max() > 1)

    def sizes(self, included: Bools) -> Ints:
        """The number of design columns in each model, without the intercept."""
        return included @ self.widths

    def allows(self, included: Bools) -> Bools:
        """Whether each model keeps to `force`, `max_size` and the rule on interactions."""
        allowed = self.sizes(included) <= self.max_size
        if self.forced.any():
            allowed &= included[..., self.forced].all(axis=-1)
        children, parents = self._dependencies
        if len(children):
            allowed &= ~(included[..., children] & ~included[..., parents]).any(axis=-1)
        return allowed

    def completed(self, included: Bools) -> Bools:
        """One model with the forced terms, and with the main effects of its interactions."""
        return included | self.forced | self.needs[included].any(axis=0)

    def smallest_models(self) -> Bools:
        """For each term, the `completed` model of that term alone."""
        return np.eye(len(self.terms), dtype=bool) | self.forced | self.needs

    def changeable(self, included: Bools) -> Bools:
        """The terms that one model could add or drop, one at a time, if no size were too large."""
        lacks_a_parent = self.needs[:, ~included].any(axis=1)
        has_a_child = self.needs[included].any(axis=0)
        return ~(self.forced | lacks_a_parent | has_a_child)

    @cached_property
    def _dependencies(self) -> tuple[Ints, ...]:
        return np.nonzero(self.needs)

    def select(self, names: str | Iterable[str]) -> Bools:
        """The model with these terms, given as a list or as in ``"a + b"``.

        Spaces, backticks and the order in ``a:b`` are forgiven.
        """
        if not isinstance(names, Iterable):
            raise RegselError(f"Give terms as a list of names, such as ['{self.terms[0]}'].")
        included = np.zeros(len(self.terms), bool)
        for name in self._summands(names) if isinstance(names, str) else names:
            matches = [i for i, term in enumerate(self.terms) if term == name] or [
                i for i, term in enumerate(self.terms) if _essence(term) == _essence(str(name))
            ]
            if len(matches) != 1:
                raise unknown_name("term", name, self.terms)
            included[matches[0]] = True
        return included

    def _summands(self, text: str) -> list[str]:
        """Split at each plus sign that follows a whole term, since a term may hold one too."""
        known = [_essence(term) for term in self.terms]
        if _essence(text) in known:
            return [text]
        found, pieces = [], []
        for piece in text.split("+"):
            pieces.append(piece)
            if _essence("+".join(pieces)) in known:
                found.append("+".join(pieces).strip())
                pieces = []
        # As in a formula, 1 is the intercept, which every model has.
        return found + [piece.strip() for piece in pieces if piece.strip() != "1"]

    def require_allowed(self, included: Bools) -> None:
        """Explain why a model is not a candidate, if it is not."""
        if (absent := self.forced & ~included).any():
            raise RegselError(f"Every model has the forced {quoted(self.names(absent))}: add it.")
        if (absent := self.needs[included].any(axis=0) & ~included).any():
            parents = quoted(self.names(absent))
            raise RegselError(f"An interaction enters only with its main effects: add {parents}.")
        if (size := self.sizes(included)) > self.max_size:
            raise RegselError(
                f"That model has {size} columns, but max_size is {self.max_size}. "
                "Choose fewer terms, or search again with a larger max_size."
            )

    def names(self, included: Bools) -> tuple[str, ...]:
        """One model's terms, in the formula's order."""
        return tuple(self.terms[i] for i in np.flatnonzero(included))

    def pack(self, included: Bools) -> Bytes:
        """Models as bytes: free term j is bit j % 8 of byte j // 8."""
        return np.packbits(included.compress(~self.forced, axis=-1), axis=-1, bitorder="little")

    def unpack(self, codes: Bytes) -> Bools:
        """The inverse of `pack`."""
        bits = np.unpackbits(codes, axis=-1, count=len(self.free), bitorder="little").view(bool)
        if not self.forced.any():
            return bits
        included = np.ones((*codes.shape[:-1], len(self.terms)), bool)
        included[..., self.free] = bits
        return included


def _essence(term: str) -> list[str]:
    return sorted("".join(term.replace("`", "").split()).split(":"))
