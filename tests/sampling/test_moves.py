"""Each move leaves its target invariant, and the same check fails when its ratio is wrong.

Chains start in the exact distribution, over single models or over pairs at two temperatures, and
make one move. A chi-squared test then asks whether they are still in that distribution.
"""

import numpy as np
import pytest
from scipy.special import chdtrc

import regsel_teach as rt
from regsel_teach.sampling import moves
from regsel_teach.sampling.chains import Chains, Target
from regsel_teach.sampling.peaks import NearPeaks
from tests.sampling.problems import with_a_factor

N_PAIRS, TEMPERATURES = 12_000, np.array([1.0, 3.0])
SPACES = {
    "eight models": {"formula": "y ~ x1 + x2 + x3"},
    "every rule": {"formula": "y ~ x1 * x2 + g + x3 + x4", "force": ["x4"], "max_size": 4},
}
ALL, LOWER = np.arange(2 * N_PAIRS), np.arange(0, 2 * N_PAIRS, 2)
MOVES = {
    "add or drop": lambda chains: moves.add_or_drop(chains, ALL, chains.target.design.space.free),
    "swap": lambda chains: moves.swap(chains, ALL),
    "jump": lambda chains: moves.jump(chains, ALL, near_the_ends(chains.target)),
    "crossover": lambda chains: moves.crossover(chains, LOWER),
    "exchange": lambda chains: moves.exchange(chains, LOWER),
}


def near_the_ends(target):
    smallest = target.design.space.forced
    return NearPeaks.around(
        target, target.weigh(np.array([smallest, smallest | np.eye(len(smallest), dtype=bool)[0]]))
    )


def p_value(move, space, heating=1.0):
    """How likely a change this large is, if the move keeps the joint distribution of a pair."""
    exact = rt.all_subsets(data=with_a_factor(), **SPACES[space]).posterior(alpha=2)
    models, rng = exact.scored.included(), np.random.default_rng(0)
    cold, hot = (exact.probabilities ** (1 / t) for t in TEMPERATURES)
    joint = np.outer(cold / cold.sum(), hot / hot.sum()).ravel()
    start = np.column_stack(np.divmod(rng.choice(len(joint), N_PAIRS, p=joint), len(models)))
    target = Target(exact.design, exact.weighting)
    chains = Chains.at(target, rng, models[start.ravel()])
    chains.temperature = np.tile(TEMPERATURES, N_PAIRS) * heating
    for _ in range(3):
        MOVES[move](chains)

    matches = (chains.state.included[:, None] == models).all(axis=2)
    assert matches.any(axis=1).all(), "a chain has left the allowed models"
    end = matches.argmax(axis=1)
    assert (end != start.ravel()).mean() > 0.05, "a move that never moves proves nothing"
    offsets = chains.state.log_weight - np.log(exact.probabilities[end])
    assert np.ptp(offsets) < 1e-9, "a chain has the wrong weight for its model"
    observed = np.bincount(end[::2] * len(models) + end[1::2], minlength=len(joint))
    # Pool the rare pairs, for which the chi-squared approximation is poor.
    cell = np.unique(np.where(N_PAIRS * joint < 10, -1, np.arange(len(joint))), return_inverse=True)
    observed, expected = (np.bincount(cell[1], counts) for counts in (observed, N_PAIRS * joint))
    return chdtrc(len(expected) - 1, ((observed - expected) ** 2 / expected).sum())


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize("move", MOVES)
def test_move_keeps_the_target(move, space):
    assert p_value(move, space) > 0.001


@pytest.mark.parametrize("move", MOVES)
def test_a_ratio_to_the_wrong_power_is_caught(move):
    assert p_value(move, "eight models", heating=2) < 1e-6


def test_a_swap_without_the_hastings_correction_is_caught(monkeypatch):
    monkeypatch.setattr(moves, "_total_likeness", lambda likeness, inside: 1.0)
    assert p_value("swap", "eight models") < 1e-6


def test_a_jump_without_the_hastings_correction_is_caught(monkeypatch):
    monkeypatch.setattr(NearPeaks, "log_probability", lambda self, included: 0.0)
    assert p_value("jump", "eight models") < 1e-6


@pytest.mark.parametrize("move", ["crossover", "exchange"])
def test_a_ratio_that_forgets_the_hotter_partner_is_caught(move, monkeypatch):
    gain = Chains.gain
    monkeypatch.setattr(Chains, "gain", lambda self, rows, w: gain(self, rows, w) * (rows % 2 == 0))
    assert p_value(move, "eight models") < 1e-6
