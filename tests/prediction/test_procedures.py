"""`cross_validate` for whole procedures, against plain loops over the public calls."""

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.prediction import procedures
from regsel_teach.simulate import validation
from tests.samples import correlated

DATA = correlated(36, 4, n_true=2).assign(school=np.arange(36) % 4, w=np.resize([1.0, 2, 5], 36))
FORMULA = "y ~ x1 + x2 + x3 + x4"


def predictions(procedure, formula, training, test, **options):
    if procedure in ("subsets", "lasso", "ridge"):  # Whole schools are held out here too.
        fit = rt.tune(formula, training, procedure, folds="school", **options).best
    elif procedure in ("forward", "backward", "stepwise"):
        direction = procedure.replace("stepwise", "both")
        fit = rt.stepwise(formula, training, "aic", direction, **options).best
    elif procedure == "averaging":
        posterior = rt.all_subsets(formula, training, **options).posterior()
        return posterior.predict(test, interval="mean")["mean"]
    else:
        fit = rt.best_model(formula, training, procedure.replace("full", "r2"), **options)
    return fit.predict(test)["mean"]


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        (FORMULA, {}),
        (FORMULA, {"force": "x4", "case_weights": "w"}),
        ("y ~ bs(x1, df=4) + x2 + x3", {}),
    ],
)
def test_each_procedure_is_the_public_call_on_the_other_folds(formula, options):
    names = ["bic", "press", *procedures.PROCEDURES]
    table = rt.simulate.cross_validate(formula, DATA, names, folds="school", **options).table
    assert table.index.tolist() == [*names, "intercept only"]
    for name in names:
        guesses = pd.concat(
            predictions(name, formula, DATA[DATA.school != school], test, **options)
            for school, test in DATA.groupby("school")
        )
        losses = (DATA.y - guesses) ** 2 * (DATA.w / DATA.w.mean() if options else 1)
        assert table.mse[name] == pytest.approx(losses.mean()), name
        assert table.se[name] == pytest.approx(losses.groupby(DATA.school).mean().sem()), name


def test_the_standard_errors_come_from_the_cases():
    table = rt.simulate.cross_validate(FORMULA, DATA, ["full"], folds=36).table
    full = rt.best_model(FORMULA, DATA, "r2")
    losses = pd.Series((full.residuals / (1 - full.leverages)) ** 2)
    plain = ((DATA.y - DATA.y.mean()) * 36 / 35) ** 2
    assert table.se.tolist() == pytest.approx([losses.sem(), plain.sem()])
    assert table.excess.tolist() == pytest.approx([0, (plain - losses).mean()])
    assert table.excess_se.tolist() == pytest.approx([0, (plain - losses).sem()])


def test_more_repeats_lower_only_the_monte_carlo_error():
    few, many = (rt.simulate.cross_validate(FORMULA, DATA, repeats=n) for n in (4, 100))
    np.testing.assert_allclose(few.table.se, many.table.se, rtol=0.15)
    assert (many.standard_errors.mse < many.table.se / 20).all()
    assert "Monte Carlo" not in repr(many)


@pytest.mark.parametrize("criterion", ["aic", "cp", "press"])
def test_folds_in_batches_agree_with_folds_one_by_one(criterion, monkeypatch):
    data = DATA.assign(g=[*"ab" * 17, "a", "c"])
    problem, options = (f"{FORMULA} + g", data, criterion), {"repeats": 2, "case_weights": "w"}
    batched = rt.simulate.cross_validate(*problem, **options)
    monkeypatch.setattr(validation, "MOST_IN_BATCHES", 0)
    alone = rt.simulate.cross_validate(*problem, **options)
    pd.testing.assert_frame_equal(batched.table, alone.table)
    assert batched.setting == alone.setting


def test_a_row_does_not_depend_on_the_other_procedures():
    def mse(criterion):
        return rt.simulate.cross_validate(FORMULA, DATA, criterion, folds=3, repeats=2).table.mse

    together = mse(["ridge", rt.fpe_alpha(3), rt.fpe_alpha(9), "AIC", "aic", "lasso"])
    assert together.index.is_unique and len(together) == 6
    assert together["lasso"] == pytest.approx(mse("lasso")["lasso"])
    assert together["aic"] == pytest.approx(mse("aic")["selection in each fold"])


def test_sampled_averaging_is_close_to_exact(monkeypatch):
    def result():
        return rt.simulate.cross_validate(FORMULA, DATA, "averaging", folds="school")

    exact = result()
    monkeypatch.setattr(procedures, "MOST_SCORED", 0)
    sampled = result()
    assert "draws" in sampled.setting and "draws" not in exact.setting
    np.testing.assert_allclose(sampled.table.mse, exact.table.mse, rtol=0.02)


def test_a_leave_one_out_criterion_among_many_terms_takes_steps():
    data = correlated(60, 20).assign(half=np.arange(60) % 2)
    result, total = rt.simulate.cross_validate("y ~ .", data, ["press"], folds="half"), 0
    for half, test in data.groupby("half"):
        training = data[data.half != half].drop(columns="half")
        table = rt.best_subsets("y ~ .", training, "press")
        steps = rt.stepwise("y ~ .", training, "press", start=table.terms[table.press.idxmin()])
        total += ((test.y - steps.best.predict(test)["mean"]) ** 2).sum()
    assert result.table.mse["press"] == pytest.approx(total / 60)
    assert "limited search" in result.setting


def test_more_predictors_than_cases():
    data = correlated(24, 26, n_true=0).assign(y=lambda d: d.y + 6 * d.x7)
    names = ["aicc", "backward", "lasso", "averaging"]
    result = rt.simulate.cross_validate("y ~ .", data, names, folds=2, repeats=1)
    assert (result.table.r2[names] > 0.5).all()
    assert "at most 6 columns" in result.setting and "g-prior" in result.setting


@pytest.mark.parametrize(
    ("shape", "arguments", "message"),
    [
        ((20, 3), {"criterion": ["aic", "laso"]}, "Did you mean 'lasso'"),
        ((20, 3), {"criterion": []}, "at least one"),
        ((20, 3), {"criterion": None}, "no criterion or procedure"),
        ((20, 3), {"repeats": 0}, "repeats"),
        ((20, 3), {"criterion": "lasso", "repeats": 100_000}, "fewer folds or repeats"),
        ((12, 14), {"criterion": "full"}, "Use 'ridge'"),
    ],
)
def test_what_cannot_be_done_is_explained(shape, arguments, message):
    with pytest.raises(rt.RegselError, match=message):
        rt.simulate.cross_validate("y ~ .", correlated(*shape), **arguments)


def test_a_criterion_that_is_given_twice_has_one_row():
    twice = [rt.fpe_alpha(3), rt.fpe_alpha(3), "bic", "BIC"]
    table = rt.simulate.cross_validate(FORMULA, DATA, twice, repeats=1).table
    assert table.index.tolist() == ["fpe_alpha_3", "bic", "intercept only"]
