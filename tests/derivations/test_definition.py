from dataclasses import replace

import pytest

import regsel_teach as rt
from regsel_teach.scores.criteria import Criterion

from .checks import check_plain_text

GCV = Criterion(
    "gcv",
    "GCV",
    False,
    r"\frac{n \, \mathrm{RSS}}{(n - p')^2}",
    "a textbook",
    lambda fit: fit.n_cases * fit.rss / fit.residual_df**2,
)


def test_a_new_criterion_shows_its_formula_and_the_numbers_that_go_into_it(subsets):
    derivation = rt.derive(GCV, subsets["hald"].best("bic"))
    (step,) = derivation.steps
    assert step.formula == "score = (n RSS)/(n − p′)²"
    for known in ("n = 13", "p′ = 3", "RSS = 57.9045", "σ̂²ₖ = 5.98295", "(n − p′)² = 7.52758"):
        assert known in repr(derivation)
    assert derivation.value == pytest.approx(13 * 57.9045 / 100, rel=1e-6)
    assert "Lower is better" in repr(derivation)


def test_a_new_criterion_can_be_asked_for_by_name(subsets, monkeypatch):
    monkeypatch.setitem(rt.CRITERIA, "gcv", GCV)
    model = subsets["hald"].best("bic")
    assert rt.derive("GCV", model).value == model.score(GCV)


@pytest.mark.parametrize("name", rt.CRITERIA)
def test_every_definition_reads_as_plain_text(subsets, name):
    model = subsets["hald"].best("bic")
    derivation = rt.derive(replace(rt.CRITERIA[name], name="copy"), model)
    check_plain_text(derivation)
    assert derivation.value == model.score(name)
