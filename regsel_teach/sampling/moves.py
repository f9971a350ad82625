"""Swap, crossover, exchange and jump: the moves that change more than one term at once.

Crossover and exchange are those of evolutionary Monte Carlo (Liang and Wong 2000, as cited by
Liang 2002). For them the chains form populations, and row ``p * n_rungs + r`` is rung r of
population p.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from .chains import Chains, Weighed
from .peaks import NearPeaks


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
