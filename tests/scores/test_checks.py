"""A model's summary, predictions, inflation factors and influence, against R and brute force."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from tests.samples import BRIDGE, correlated

FOLDER = Path(__file__).parent.parent / "reference"
FROM_R = {
    key: {row.name: np.array(row.values.split(), float) for row in rows.itertuples()}
    for key, rows in pd.read_csv(FOLDER / "checks.csv", keep_default_na=False).groupby(
        ["formula", "weighted"]
    )
}
DATA = pd.read_csv(FOLDER / "formulas_data.csv").assign(w=lambda d: d.w.mask(d.index == 6, 0))
CASES, NEW = DATA[:40], DATA[40:]


def model_of(formula, weighted):
    """The model, as one of several: a spare candidate comes first."""
    response, terms = formula.split(" ~ ")
    offered = f"{response} ~ I(a * b) + {terms}"
    models = rt.all_subsets(offered, CASES, case_weights="w" if weighted else None)
    return models.model(models.terms[1:])


def agree(ours, theirs):
    np.testing.assert_allclose(np.ravel(ours, "F"), theirs, rtol=1e-9, atol=1e-13)


@pytest.mark.parametrize(("formula", "weighted"), FROM_R)
def test_everything_agrees_with_r(formula, weighted):
    model, expected = model_of(formula, weighted), FROM_R[formula, weighted]
    summary = model.summary()
    agree(model.coefficients, expected["estimate"])
    for name, values in [*summary.table.items(), *model.influence.items()]:
        agree(values, expected[name])
    for name in "sigma", "r2", "adj_r2", "f", "f_p_value":
        agree(getattr(summary, name), expected[name])
    agree(model.vif, expected["vif"])
    for interval in "prediction", "mean":
        agree(model.predict(NEW, 0.9, interval), expected[interval])
    assert list(model.vif.index) == list(model.terms)
    assert list(model.influence.index) == [i for i in range(40) if i != 6 or not weighted]


def test_the_full_bridge_model_has_its_published_inflation_factors():
    model = rt.all_subsets(BRIDGE, rt.load_dataset("bridge")).best("r2")
    assert model.vif.round(2).tolist() == [7.16, 8.48, 3.41, 8.01, 3.88]


def test_the_formula_gives_the_same_model_again():
    data = correlated(30, 3).set_axis(["a b", "Cost ($)", "x", "y y"], axis=1)
    models = rt.all_subsets("`y y` ~ `a b` * x + I(`Cost ($)`^2)", data)
    model = models.best("r2")
    assert rt.all_subsets(model.formula, data).best("r2") == model
    assert models.model([]).formula == "`y y` ~ 1"


def test_models_are_found_by_size_and_by_a_sum_of_terms():
    models = rt.all_subsets("y ~ x1 * x2 + x3 + I(x1 + x4^2)", correlated(30, 4))
    table = models.table("press")
    for size, rows in table.groupby("size"):
        assert models.best("press", size=size).terms == rows.terms.iloc[0]
    found = models.model("x2:x1+I(x1 + x4^2) + x2 + x1")
    assert set(found.terms) == {"x1", "x2", "x1:x2", "I(x1 + x4^2)"}
    with pytest.raises(rt.RegselError, match="The sizes are 0, 1, 2, 3, 4 and 5"):
        models.best("bic", size=9)
    with pytest.raises(rt.RegselError, match="no term 'x9'"):
        models.model("x1 + x9")


def test_predictions_need_only_the_models_columns_and_keep_their_labels():
    model = rt.all_subsets("y ~ a + b + g", CASES).model("a + g")
    new = pd.DataFrame({"a": [2.0, None], "g": "east"}, index=["first", "gap"])
    predicted = model.predict(new)
    assert predicted.isna().all(axis=1).to_dict() == {"first": False, "gap": True}
    agree(model.predict(CASES)["mean"], CASES.y - model.residuals)
    assert model.predict(new[:0]).shape == (0, 3)


def test_a_posterior_with_one_model_predicts_as_that_model_does():
    models = rt.all_subsets("y ~ a + g", CASES, force=["a", "g"], case_weights="w")
    new = NEW.assign(w=[1, 2, np.nan, 0.5])
    pd.testing.assert_frame_equal(models.best("aic").predict(new), models.posterior().predict(new))
    with pytest.warns(UserWarning, match="given weight 1"):
        models.best("aic").predict(NEW.drop(columns="w"))


@pytest.mark.parametrize("given", [{"level": 95}, {"interval": "confidence"}])
def test_a_faulty_prediction_is_explained(given):
    with pytest.raises(rt.RegselError, match=next(iter(given))):
        model_of("y ~ a", False).predict(NEW, **given)


def test_a_year_and_its_powers_lose_no_accuracy():
    data = correlated(11, 1).assign(year=np.arange(2010, 2021))
    raw = rt.all_subsets("y ~ year + I(year^2) + I(year^3)", data).best("r2")
    tidy = rt.all_subsets("y ~ poly(year, 3)", data).best("r2")
    np.testing.assert_allclose(raw.predict(data), tidy.predict(data), atol=1e-6)
    np.testing.assert_allclose(raw.influence, tidy.influence, atol=1e-6)


def test_influence_is_undefined_where_the_other_cases_cannot_judge():
    data = correlated(12, 1).assign(lone=np.arange(12) == 3)
    influence = rt.all_subsets("y ~ x1 + lone", data).best("r2").influence
    assert influence.index[influence.cooks_distance.isna()].tolist() == [3]
    one_df = rt.all_subsets("y ~ x1", data[:3]).best("r2").influence
    assert one_df.studentised_residual.isna().all()


def test_a_model_of_wide_data_has_the_same_checks_as_on_its_own_columns():
    data = correlated(15, 30)
    wide = rt.all_subsets("y ~ .", data, max_size=2).best("bic", size=2)
    alone = rt.all_subsets(wide.formula, data).best("r2")
    pd.testing.assert_frame_equal(wide.summary().table, alone.summary().table)
    pd.testing.assert_frame_equal(wide.influence, alone.influence)


def test_every_table_carries_the_notes_and_survives_pickling():
    data = correlated(60, 6).assign(remarks=None, x1=lambda d: d.x1.mask(d.index < 2))
    model = rt.all_subsets("y ~ .", data, max_size=2).best("bic")
    tables = model.coefficients, model.vif, model.influence, model.predict(data)
    for result in *map(rt.show, tables), model.summary():
        copy = pickle.loads(pickle.dumps(result))
        for text in repr(copy), copy._repr_html_(), copy.to_latex(), copy.to_markdown():
            assert all(words in text for words in ["2 dropped", "remarks", "binds"])
    assert "ignores the selection" in repr(model.summary())
    assert pickle.loads(pickle.dumps(model)).vif.equals(model.vif)


def test_a_summary_shows_small_and_large_coefficients_alike():
    data = correlated(50, 2).assign(x1=lambda d: d.x1 * 1e8, y=lambda d: 3e5 + 1e5 * d.y)
    summary = rt.all_subsets("y ~ .", data).best("r2").summary()
    shown = [line.split()[1:] for line in repr(summary).splitlines()[5:8]]
    np.testing.assert_allclose(np.array(shown, float), summary.table, rtol=5e-3)
