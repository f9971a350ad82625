import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.derivations.expressions import Total
from regsel_teach.derivations.working import Working

from ..samples import correlated
from .checks import EVERYTHING, GCV, check_arithmetic, check_plain_text, derive_anything

REFERENCE = Path(__file__).parents[1] / "reference"


def every_model(models):
    return [models.model(terms) for terms in models.table([]).terms]


@pytest.mark.parametrize("name", ["hald", "bridge"])
@pytest.mark.parametrize("what", EVERYTHING)
def test_the_shown_arithmetic_arrives_at_the_value_on_every_subset(subsets, name, what):
    best = subsets[name].best("bic")
    for model in every_model(subsets[name]):
        check_arithmetic(derive_anything(what, model, best))


@pytest.mark.parametrize("what", rt.CRITERIA)
def test_the_working_itself_agrees_with_r(subsets, what):
    for _, row in pd.read_csv(REFERENCE / "hald.csv", keep_default_na=False).iterrows():
        model = subsets["hald"].model([x for x in ("x1", "x2", "x3", "x4") if x in row.terms])
        derivation = rt.derive(what, model)
        expected = pytest.approx(row[what], rel=1e-9, abs=1e-12)
        assert derivation.steps[-1].result == expected
        assert derivation.value == expected


def test_a_wrong_last_step_is_caught(subsets):
    w = Working(subsets["hald"].best("bic"))
    w.step("A slip.", "F", w.rss / w.n)
    with pytest.raises(AssertionError):
        check_arithmetic(w.finish("A title", w.model.score("aic")))


@pytest.mark.parametrize("what", EVERYTHING)
def test_plain_text_has_no_latex(subsets, what):
    models = subsets["bridge"]
    derivation = derive_anything(what, models.best("bic"), models.model([]), mu=0.3)
    check_plain_text(derivation)
    check_arithmetic(derivation)
    assert len(derivation.steps) >= 3


def test_a_long_sum_shows_its_first_two_terms_and_its_last(subsets):
    model = subsets["hald"].best("bic")
    squares = model.fit().get_influence().resid_press ** 2
    step = rt.derive("press", model).steps[-1]
    assert isinstance(step.forms[-1], Total)
    shown = [float(term) for term in step.numbers.split(" + ") if term != "⋯"]
    assert shown == pytest.approx(np.asarray(squares)[[0, 1, -1]], rel=1e-5)


def test_the_worked_case_is_named_by_its_label():
    data = correlated(30, 2).set_axis([f"site {i}" for i in range(30)])
    data.loc["site 3", "x1"] = np.nan
    data.loc["site 17", "y"] += 20
    derivation = rt.derive("press", rt.all_subsets("y ~ .", data).model(["x1", "x2"]))
    others, case = data.dropna().drop("site 17"), data.loc["site 17"]
    beta = np.linalg.lstsq(np.c_[np.ones(28), others[["x1", "x2"]]], others.y)[0]
    assert "row labelled site 17" in repr(derivation)
    assert derivation.steps[0].result == pytest.approx(case.y - beta @ [1, case.x1, case.x2])


def awkward_models(kind):
    data = correlated(24, 3, seed=3)
    if kind == "factor":
        data["group"] = list("abc") * 8
        return rt.all_subsets("y ~ x1 * group + x2", data), ["x1", "group", "x1:group"]
    if kind == "leverage 1":
        data["group"] = ["a", "b"] * 11 + ["a", "alone"]
        return rt.all_subsets("y ~ x1 + group", data), ["x1", "group"]
    if kind == "saturated":
        return rt.all_subsets("y ~ .", data.head(5)), ["x1", "x2", "x3"]
    if kind == "intercept":
        return rt.all_subsets("y ~ .", data), []
    return rt.all_subsets("y ~ .", data.assign(y=data.y * float(kind))), ["x1", "x3"]


@pytest.mark.parametrize(
    "kind", ["factor", "leverage 1", "saturated", "intercept", "1e100", "1e-100"]
)
def test_awkward_models(kind):
    models, terms = awkward_models(kind)
    for what in EVERYTHING:
        for prior in ({"alpha": 2}, {"mu": 0.5}):
            derivation = derive_anything(what, models.model(terms), models.model(["x1"]), **prior)
            check_arithmetic(derivation)
            check_plain_text(derivation)
            assert kind in ("leverage 1", "saturated") or math.isfinite(derivation.value)


@pytest.mark.parametrize(
    ("kind", "what", "cause"),
    [("saturated", "aicc", "n > K + 1"), ("leverage 1", "press", "leverage is 1")],
)
def test_an_undefined_score_says_why(kind, what, cause):
    models, terms = awkward_models(kind)
    derivation = rt.derive(what, models.model(terms))
    assert math.isnan(derivation.value)
    assert repr(derivation.steps[-1]).endswith("= undefined")
    assert cause in " ".join(repr(derivation).split())


def test_wide_data_derive_what_needs_no_full_model():
    model = rt.all_subsets("y ~ .", correlated(8, 10), max_size=2).best("bic")
    check_arithmetic(rt.derive("bic", model))
    check_arithmetic(rt.derive("posterior", model, mu=0.2))
    for what in ("cp", "mu_alpha", "theorem_2_1", "theorem_3_1"):
        with pytest.raises(rt.RegselError):
            rt.derive(what, model)


def test_names_in_any_case_and_a_penalty_either_way(subsets):
    model = subsets["hald"].best("bic")
    assert rt.derive("AICc", model).value == model.score("aicc")
    assert rt.derive(" Theorem_3_1", model).value == model.score("srss")
    assert repr(rt.derive("FPE_alpha", model, alpha=3.5)) == repr(
        rt.derive(rt.fpe_alpha(3.5), model)
    )


@pytest.mark.parametrize(
    ("what", "options", "message"),
    [
        ("bayes_factor", {}, "Did you mean 'log_bayes_factor'"),
        ("aic", {"alpha": 3}, "does not depend on alpha"),
        (rt.fpe_alpha(3), {"alpha": 2}, "does not depend on alpha"),
        ("fpe_alpha", {}, "needs its penalty"),
        ("log_bayes_factor", {}, "against="),
        ("aic", {"g": 5}, "does not depend on g"),
        ("posterior", {"alpha": 2, "mu": 0.2}, "not both"),
        ("mu_alpha", {"mu": 1}, "between 0 and 1"),
        ("theorem_2_1", {"alpha": math.nan}, "finite"),
    ],
)
def test_bad_requests_are_explained(subsets, what, options, message):
    with pytest.raises(rt.RegselError, match=message):
        rt.derive(what, subsets["hald"].best("bic"), **options)


def test_the_wrong_objects_are_explained(subsets):
    with pytest.raises(rt.RegselError, match="one model"):
        rt.derive("aic", subsets["hald"])
    with pytest.raises(rt.RegselError, match="different responses"):
        rt.derive("log_bayes_factor", subsets["hald"].model([]), against=subsets["steam"].model([]))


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
