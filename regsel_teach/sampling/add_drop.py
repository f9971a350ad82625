"""The main move: visit the terms in turn, and propose to add each if it is out, or else drop it.

Such a proposal is its own reverse, so the acceptance ratio is the ratio of the weights.
"""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..arrays import Bools, Floats, Ints, batches
from ..kernels.sweep import SweepsInTurn, rounding_error, swept_by_gram
from .chains import Chains, Target, Weighed

NARROWEST_WINDOW = 24
#: Terms that make no difference to the weight would be flipped at every pass, in step with each
#: other for ever. Passing over a term now and then, at random, breaks that cycle.
CHANCE_OF_SKIPPING = 1 / 32


class Pass(NamedTuple):
    """What a pass saw, by step and chain."""

    chances: Floats  #: the probability that the step's term is in, given all the other terms
    shares: Floats  #: RSS/TSS after the step


def add_or_drop(chains: Chains, rows: Ints, terms: Ints) -> Pass:
    """Make one Metropolis step for each of `terms`, in that order, in the chains in `rows`."""
    space = chains.target.design.space
    before = chains.state.included[rows][:, terms].T
    tried = chains.rng.random(before.shape) >= CHANCE_OF_SKIPPING
    thresholds = (
        np.where(tried, chains.log_uniform(*before.shape), np.inf) * chains.temperature[rows]
    )
    record = np.empty((2, *before.shape))
    # Sweeping a window of terms in costs size³, and working through it width³, so keep them level.
    width = max(NARROWEST_WINDOW, space.sizes(chains.state.included[rows]).max())
    n_windows = math.ceil(len(terms) / width)
    for window in range(n_windows):
        steps = slice(window * len(terms) // n_windows, (window + 1) * len(terms) // n_windows)
        for part in batches(len(rows), space.widths[terms[steps]].sum() ** 2 / 8):
            record[:, steps, part] = _window(
                chains, rows[part], terms[steps], thresholds[steps, part]
            )
    changed = before != chains.state.included[rows][:, terms].T
    chains.count("add", (tried & ~before).sum(), (changed & ~before).sum())
    chains.count("drop", (tried & before).sum(), (changed & before).sum())
    gains, shares = record
    return Pass(expit(np.where(before, -gains, gains)), shares)


def _window(chains: Chains, rows: Ints, terms: Ints, thresholds: Floats) -> Floats:
    """Take the steps by sweeps. Where rounding may have spoilt them, take them again by QR."""
    target, start = chains.target, chains.state.take(rows)
    term_of_column = target.design.term_of_column
    wanted = np.append(np.nonzero(term_of_column == terms[:, None])[1], len(term_of_column))
    record, trusted = np.empty((2, *thresholds.shape)), np.zeros(len(rows), bool)
    with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
        swept, magnified = swept_by_gram(target.gram, start.included[:, term_of_column], wanted)
        sweeps = SweepsInTurn(swept)
        end, record, least_share = _steps(target, start, terms, thresholds, sweeps)
        pivots = sweeps.pivots
        inflation = np.vstack([magnified.T, pivots, 1 / pivots]).max(axis=0)
        trusted = rounding_error(inflation, least_share) < target.tolerance
        chains.place(rows, end, trusted)
    if not trusted.all():
        start, thresholds = start.take(~trusted), thresholds[:, ~trusted]
        refits = Refits(target, start, terms)
        end, record[..., ~trusted], _ = _steps(target, start, terms, thresholds, refits)
        chains.place(rows[~trusted], end)
    return record


def _steps(
    target: Target, start: Weighed, terms: Ints, thresholds: Floats, fits: "SweepsInTurn | Refits"
) -> tuple[Weighed, Floats, Floats]:
    """The models at the end; each step's gain in log weight and its RSS; and the least RSS seen."""
    space = target.design.space
    included, widths = start.included.copy(), space.widths[terms]
    is_linked = np.logical_or(space.needs[terms].any(axis=1), space.needs[:, terms].any(axis=0))
    sizes, log_weight = space.sizes(included).astype(float), start.log_weight.copy()
    changes_of_size = np.where(included[:, terms], -1.0, 1.0).T * widths[:, None]
    gains, shares, proposed_shares, is_capped = [], [], [], space.is_capped
    for term, width, linked, change, threshold in zip(
        terms.tolist(), widths.tolist(), is_linked, changes_of_size, thresholds, strict=True
    ):
        proposed_sizes, proposed_share = sizes + change, fits.propose(width)
        proposed = target.log_weight(proposed_sizes, proposed_share)
        if linked:
            proposed[~space.allows(included ^ (np.arange(len(space.terms)) == term))] = -np.inf
        elif is_capped:
            proposed[proposed_sizes > space.max_size] = -np.inf
        accept = (gain := proposed - log_weight) > threshold
        included[:, term] ^= accept
        np.putmask(sizes, accept, proposed_sizes)
        np.putmask(log_weight, accept, proposed)
        fits.settle(accept)
        gains.append(gain)
        shares.append(fits.rss)
        proposed_shares.append(proposed_share)
    end = Weighed(included, fits.rss, log_weight)
    return end, np.array([gains, shares]), np.min(proposed_shares, axis=0)


class Refits:
    """`SweepsInTurn` as a textbook has it: fit each proposal. It is slow, and always accurate."""

    def __init__(self, target: Target, start: Weighed, terms: Ints) -> None:
        self._target, self._terms = target, iter(terms)
        self._included, self.rss = start.included, start.share

    def propose(self, width: int) -> Floats:
        flipped = np.arange(self._included.shape[1]) == next(self._terms)
        self._proposals = self._target.weigh(self._included ^ flipped)
        return self._proposals.share

    def settle(self, accept: Bools) -> None:
        self._included = np.where(accept[:, None], self._proposals.included, self._included)
        self.rss = np.where(accept, self._proposals.share, self.rss)
