"""The fast pass takes the very steps that refitting each proposal by QR would take."""

import numpy as np
import pytest

import regsel_teach as rt
from regsel_teach.design.design import build_design
from regsel_teach.sampling import moves
from regsel_teach.sampling.chains import Chains, Target
from regsel_teach.scores.scored import ScoredModels
from regsel_teach.weights.weighting import boltzmann, g_prior, liang
from tests.samples import correlated
from tests.sampling.problems import with_a_factor


def near_copies(gap):
    data = correlated(60, 8, seed=3)
    data["x7"] = data.x1 + data.x2 + gap * data.x7
    return data.assign(x8=data.x3 + gap * data.x8)


def near_perfect():
    data = correlated(60, 6)
    return data.assign(y=data.x1 - data.x2 + 1e-8 * data.y)


YEARS = correlated(60, 4).assign(year=np.arange(1950.0, 2010))
DESIGNS = {
    "several windows": lambda: build_design("y ~ .", correlated(150, 70)),
    "rules": lambda: build_design(
        "y ~ x1*g + x2*x3 + x4", with_a_factor(), {"force": ["x2"], "max_size": 7}
    ),
    "wide": lambda: build_design("y ~ .", correlated(20, 50), {"max_size": 8}),
    "raw years": lambda: build_design("y ~ . + I(year**2) + I(year**3)", YEARS),
    "near-perfect fit": lambda: build_design("y ~ .", near_perfect()),
} | {
    f"copies to {gap}": lambda gap=gap: build_design("y ~ .", near_copies(gap))
    for gap in (1e-2, 1e-3, 1e-4, 1e-6, 1e-9)
}


class ByQR(Target):
    tolerance = 0.0


@pytest.mark.parametrize("name", DESIGNS)
def test_fast_steps_are_the_refitted_steps(name):
    design = DESIGNS[name]()
    weighting = liang(design, mu=0.1) if design.wide else liang(design, alpha=1)
    fast, slow = (
        Chains.scattered(kind(design, weighting), np.random.default_rng(0), 30)
        for kind in (Target, ByQR)
    )
    for _ in range(3):
        quick, careful = (
            moves.add_or_drop(chains, np.arange(30), chains.rng.permutation(design.space.free))
            for chains in (fast, slow)
        )
        assert (fast.state.included == slow.state.included).all()
        assert fast.state.log_weight == pytest.approx(slow.state.log_weight, abs=1e-5, rel=0)
        assert quick.chances == pytest.approx(careful.chances, abs=1e-5)
        assert quick.unexplained == pytest.approx(careful.unexplained, rel=1e-7, abs=0)
    assert fast.accepted["add"] and fast.accepted["drop"]


def test_a_well_conditioned_design_needs_no_refitting(monkeypatch):
    monkeypatch.delattr(moves, "Refits")
    assert rt.sample_models("y ~ .", correlated(200, 30), draws=2000, method="metropolis").converged


@pytest.mark.parametrize(
    "weights",
    [liang, boltzmann, g_prior, lambda d: g_prior(d, rt.priors.hyper_g(3), rt.priors.beta(1, 2))],
)
def test_target_is_the_weighting(weights):
    design = DESIGNS["rules"]()
    weighting = weights(design)
    models = np.random.default_rng(0).random((400, len(design.terms))) < 0.6
    allowed = design.space.allows(models)
    found = Target(design, weighting).weigh(models).log_weight
    expected = weighting.log_weight(ScoredModels.of(design, models[allowed]).fit())
    assert found[allowed] == pytest.approx(expected, abs=1e-10, rel=0)
    assert 0 < allowed.mean() < 1 and np.isneginf(found[~allowed]).all()
