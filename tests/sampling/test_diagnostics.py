import numpy as np
import pytest

from regsel_teach.sampling.diagnostics import Diagnostics


def two_state_chains(switch, length=2000, n_chains=200):
    """A term that comes or goes with this chance a step. Its autocorrelation is 1 − 2·switch."""
    flips = np.random.default_rng(0).random((length, n_chains)) < switch
    flips[0] = np.arange(n_chains) % 2
    return np.logical_xor.accumulate(flips)


def judge(included):
    return Diagnostics.of(
        ["x"], included[:, :, None], np.zeros(included.shape), included.mean(axis=0)[:, None]
    )


@pytest.mark.parametrize("switch", [0.5, 0.2, 0.05])
def test_effective_draws_match_the_formula_for_a_two_state_chain(switch):
    included = two_state_chains(switch)
    effective = included.size * switch / (1 - switch)  # N (1 − ρ)/(1 + ρ)
    result = judge(included)
    assert result.converged
    assert result.effective_draws == pytest.approx(effective, rel=0.2)
    assert result.table.standard_error["x"] == pytest.approx(0.5 / effective**0.5, rel=0.15)


def test_r_hat_compares_the_variances_between_and_within_half_chains():
    values = np.random.default_rng(1).standard_normal((50, 6)) + np.arange(6) / 4
    halves = np.hstack([values[:25], values[25:]])
    within, between = halves.var(axis=0, ddof=1).mean(), 25 * halves.mean(axis=0).var(ddof=1)
    found = Diagnostics.of(["x"], np.ones((50, 6, 1), bool), values, np.ones((6, 1))).r_hat
    assert found == pytest.approx(np.sqrt((24 / 25 * within + between / 25) / within))


def test_one_stuck_chain_among_hundreds_is_noticed():
    included = np.zeros((100, 400), bool)
    included[:, 7] = True
    assert judge(included).unsettled == ("x",)
    assert judge(included).verdict.startswith("NOT CONVERGED")


def test_chains_that_drift_together_are_noticed():
    chance = np.linspace(0.1, 0.9, 400)[:, None]
    assert not judge(np.random.default_rng(0).random((400, 50)) < chance).converged


def test_one_short_excursion_is_no_alarm():
    included = np.zeros((400, 50), bool)
    included[10:35, 3] = True
    assert judge(included).r_hat > 1.05
    assert judge(included).converged


def test_what_never_varies_is_said_not_to():
    text = repr(judge(two_state_chains(0.5, 100, 20)))
    assert "The same in every draw: '(log weight)'." in text
