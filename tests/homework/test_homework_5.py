"""Homework 5's keys are what the package computes, and its mistakes are told apart."""

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.homework import Function, Number, load_assignment
from regsel_teach.priors.models import size_penalty

from .students import following

ASSIGNMENT = load_assignment("homework-5")
VARIANTS = [ASSIGNMENT.variant_for(f"s{i}") for i in range(30)]


def key(name):
    return ASSIGNMENT.question(name).answer


def trials(name):
    drawn = ASSIGNMENT.question(name).trials(VARIANTS[0])
    return [{k: np.array(v) if isinstance(v, list) else v for k, v in t.items()} for t in drawn]


def test_the_numbers_are_the_packages():
    for v in VARIANTS[:5]:
        assert key("q1")(v) == pytest.approx(v.models.model(v.models.terms).vif[v.given["term"]])
        posterior = v.models.g_posterior(mu=rt.priors.beta(1, 1))
        assert key("q10")(v) == pytest.approx(posterior.inclusion.sum())


def test_cooks_distance_is_that_of_statsmodels():
    model = VARIANTS[0].models.best("bic")
    fit = model.fit()
    ours = key("q2")(model.residuals, model.leverages, model.size, fit.scale)
    assert ours == pytest.approx(np.asarray(fit.get_influence().cooks_distance[0]))


def test_a_line_through_averages_is_the_line_through_the_patients():
    for t in trials("q3"):
        x, y = (np.repeat(t[name], t["counts"]) for name in "xy")
        assert key("q3")(**t) == pytest.approx(np.polyfit(x, y, 1)[0])


def test_the_rule_is_that_of_tune():
    for v in VARIANTS[:3]:
        tuned = rt.tune(v.formula, v.data, "forward")
        assert key("q5")(*tuned.table[["mse", "se"]].to_numpy().T) == tuned.one_se.size


def test_the_shrunk_slopes_are_the_packages():
    for t in trials("q8"):
        data = pd.DataFrame(t["x"], columns=list("abc")).assign(y=t["y"])
        slopes = rt.ridge("y ~ .", data, penalty=t["penalty"]).coefficients.to_numpy()[1:]
        assert key("q8")(**t) == pytest.approx(slopes)
    x = np.array([[(case >> bit & 1) * 2.0 - 1 for bit in range(4)] for case in range(16)])
    for t in trials("q7"):
        data = pd.DataFrame(x, columns=list("abcd")).assign(y=x @ t["slopes"] + x.prod(axis=1))
        slopes = rt.lasso("y ~ .", data, penalty=t["penalty"]).coefficients.to_numpy()[1:]
        assert key("q7")(**t) == pytest.approx(slopes, abs=1e-8)


def test_the_penalty_is_the_packages():
    for t in trials("q9"):
        expected = size_penalty(rt.priors.beta(1, 1), t["g"], t["p"], t["k"])
        assert key("q9")(**t) == pytest.approx(expected)


@pytest.mark.parametrize(
    "question",
    [q for q in ASSIGNMENT.questions if isinstance(q, Number | Function)],
    ids=lambda q: q.name,
)
def test_each_mistake_gets_its_own_diagnosis_for_many_ids(question):
    for v in VARIANTS:
        for mistake, rule in question.mistakes.items():
            record = question.capture(following(question, rule, v), v)
            assert question.judge(record, v).mistake == mistake, v.seed
