"""The moves of a chain: add or drop, swap, jump, crossover and exchange.

The main move visits the terms in turn, and proposes to add each if it is out, or else to drop it.
Such a proposal is its own reverse, so the acceptance ratio is the ratio of the weights.

Crossover and exchange are those of evolutionary Monte Carlo (Liang and Wong 2000, as cited by
Liang 2002). For them the chains form populations, and row ``p * n_rungs + r`` is rung r of
population p.
"""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..arrays import Bools, Floats, Ints, batches
from ..kernels.sweep import SweepsInTurn, rounding_error, swept_by_gram
from ..search.steps import flipped
from .chains import Chains, Target, Weighed
from .peaks import NearPeaks

NARROWEST_WINDOW = 24
#: Terms that make no difference to the weight would be flipped at every pass, in step with each
#: other for ever. Passing over a term now and then, at random, breaks that cycle.
CHANCE_OF_SKIPPING = 1 / 32


class Pass(NamedTuple):
    """What a pass saw, by step and chain."""

    chances: Floats  #: the probability that the step's term is in, given all the other terms
    unexplained: Floats  #: RSS/TSS after the step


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
    gains, unexplained = record
    return Pass(expit(np.where(before, -gains, gains)), unexplained)


def _window(chains: Chains, rows: Ints, terms: Ints, thresholds: Floats) -> Floats:
    """Take the steps by sweeps. Where rounding may have spoilt them, take them again by QR."""
    target, start = chains.target, chains.state.take(rows)
    term_of_column = target.design.term_of_column
    wanted = np.append(np.nonzero(term_of_column == terms[:, None])[1], len(term_of_column))
    record, trusted = np.empty((2, *thresholds.shape)), np.zeros(len(rows), bool)
    with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
        swept, magnified = swept_by_gram(target.gram, start.included[:, term_of_column], wanted)
        sweeps = SweepsInTurn(swept)
        end, record, least_unexplained = _steps(target, start, terms, thresholds, sweeps)
        pivots = sweeps.pivots
        inflation = np.vstack([magnified.T, pivots, 1 / pivots]).max(axis=0)
        trusted = rounding_error(inflation, least_unexplained) < target.tolerance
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
    included, widths = start.included.copy(order="F"), space.widths[terms]
    is_linked = np.logical_or(space.needs[terms].any(axis=1), space.needs[:, terms].any(axis=0))
    sizes, log_weight = space.sizes(included).astype(float), start.log_weight.copy()
    changes_of_size = np.where(included[:, terms], -1.0, 1.0).T * widths[:, None]
    gains, unexplained, every_proposal, is_capped = [], [], [], space.is_capped
    for term, width, linked, change, threshold in zip(
        terms.tolist(), widths.tolist(), is_linked, changes_of_size, thresholds, strict=True
    ):
        proposed_sizes, proposed_unexplained = sizes + change, fits.propose(width)
        proposed = target.log_weight(proposed_sizes, proposed_unexplained)
        if linked:
            proposed[~space.allows(flipped(included, term))] = -np.inf
        elif is_capped:
            proposed[proposed_sizes > space.max_size] = -np.inf
        accept = (gain := proposed - log_weight) > threshold
        included[:, term] ^= accept
        np.putmask(sizes, accept, proposed_sizes)
        np.putmask(log_weight, accept, proposed)
        fits.settle(accept)
        gains.append(gain)
        unexplained.append(fits.rss)
        every_proposal.append(proposed_unexplained)
    end = Weighed(included, fits.rss, log_weight)
    return end, np.array([gains, unexplained]), np.min(every_proposal, axis=0)


class Refits:
    """`SweepsInTurn` as a textbook has it: fit each proposal. It is slow, and always accurate."""

    def __init__(self, target: Target, start: Weighed, terms: Ints) -> None:
        self._target, self._terms = target, iter(terms)
        self._included, self.rss = start.included, start.unexplained

    def propose(self, width: int) -> Floats:
        self._proposals = self._target.weigh(flipped(self._included, next(self._terms)))
        return self._proposals.unexplained

    def settle(self, accept: Bools) -> None:
        self._included = np.where(accept[:, None], self._proposals.included, self._included)
        self.rss = np.where(accept, self._proposals.unexplained, self.rss)


def swap(chains: Chains, rows: Ints) -> None:
    """Propose to replace a random term of each model, most often by one that resembles it."""
    free, likeness = chains.target.design.space.free, chains.target.likeness
    inside = chains.state.included[rows][:, free]
    can_swap = inside.any(axis=1) & ~inside.all(axis=1)
    rows, inside = rows[can_swap], inside[can_swap]
    leaving = _choose(chains.rng, inside)
    entering = _choose(chains.rng, likeness[leaving] * ~inside)
    included = chains.state.included[rows]
    included[np.arange(len(rows)), free[leaving]] = False
    included[np.arange(len(rows)), free[entering]] = True
    # The Hastings correction. Both directions give this pair the same likeness, so their chances
    # differ only through the total likeness of the terms that it competes with.
    forward = _total_likeness(likeness[leaving], inside)
    backward = _total_likeness(likeness[entering], included[:, free])
    proposals = chains.target.weigh(included)
    log_ratio = chains.gain(rows, proposals) + np.log(forward / backward)
    chains.place(rows, proposals, chains.decide("swap", log_ratio))


def jump(chains: Chains, rows: Ints, near_peaks: NearPeaks) -> None:
    """Propose a model near a known peak, wherever the chain is now (an independence sampler)."""
    proposals = chains.target.weigh(near_peaks.draw(chains.rng, len(rows)))
    forward = near_peaks.log_probability(proposals.included)
    backward = near_peaks.log_probability(chains.state.included[rows])
    log_ratio = chains.gain(rows, proposals) + backward - forward
    chains.place(rows, proposals, chains.decide("jump", log_ratio))


def crossover(chains: Chains, lower: Ints) -> None:
    """Propose that each chain in `lower` and the next rung up trade a random run of terms.

    The two children are accepted or refused together. Parents are paired without regard to their
    weights, and the same trade undoes itself, so no ratio of selection probabilities enters.
    """
    included = chains.state.included
    start, length = chains.rng.random((2, len(lower), 1))
    run = (np.arange(included.shape[1]) / included.shape[1] - start) % 1 < length
    differing = included[lower] != included[lower + 1]
    # Trading none of their differences is no move, and trading all of them is an exchange.
    mixed = (differing & run).any(axis=1) & (differing & ~run).any(axis=1)
    rows = np.concatenate([lower[mixed], lower[mixed] + 1])
    children = included[rows] ^ np.tile((differing & run)[mixed], (2, 1))
    _offer_to_pairs(chains, "crossover", rows, chains.target.weigh(children))


def exchange(chains: Chains, lower: Ints) -> Bools:
    """Propose that each chain in `lower` and the next rung up trade models. Returns which did."""
    rows, partners = np.concatenate([lower, lower + 1]), np.concatenate([lower + 1, lower])
    return _offer_to_pairs(chains, "exchange", rows, chains.state.take(partners))


def _offer_to_pairs(chains: Chains, move: str, rows: Ints, proposals: Weighed) -> Bools:
    """One decision for each pair. The first half of `rows` is paired with the second."""
    accept = chains.decide(move, chains.gain(rows, proposals).reshape(2, -1).sum(axis=0))
    chains.place(rows, proposals, np.concatenate([accept, accept]))
    return accept


def _total_likeness(likeness: Floats, inside: Bools) -> Floats:
    return (likeness * ~inside).sum(axis=1)


def _choose(rng: np.random.Generator, weights: Floats | Bools) -> Ints:
    """One column for each row, with chances in proportion to the row's weights."""
    totals = weights.cumsum(axis=1)
    return (totals > rng.random((len(totals), 1)) * totals[:, -1:]).argmax(axis=1)
