"""The template notebook, and the `Project` behind it, on files like a student's own."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot, rc_context

import regsel_teach as rt
from regsel_teach.course.contents import LESSONS
from regsel_teach.course.notebooks import read_notebook

from ..samples import BRIDGE, correlated

_, SET_UP, *CELLS = (
    cell.source
    for cell in read_notebook(LESSONS / "your-own-data.ipynb").cells
    if cell.cell_type == "code"
)


def run(cells, names):
    """What each cell shows. Each is one statement."""
    shown = []
    with rc_context({"backend": "agg"}), warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", module="matplotlib|pyparsing", message=".*deprecated")
        for cell in cells:
            if " = rt." in cell.partition("(")[0]:
                exec(cell, names)
            else:
                shown.append(repr(eval(cell, names)))
        for number in pyplot.get_fignums():
            pyplot.figure(number).draw_without_rendering()
    pyplot.close("all")
    return "\n".join(shown)


def set_up(**replacements):
    """The first cell, as a student would edit it."""
    source = SET_UP
    old = {"formula": f'"{BRIDGE}"', "data": '"bridge"', "criterion": '"bic"', "force": "[]"}
    for name, value in replacements.items():
        assert f"{name}={old[name]}" in source
        source = source.replace(f"{name}={old[name]}", f"{name}={value!r}")
    return source


@pytest.fixture
def messy(tmp_path):
    table = correlated(40, 2).set_axis(["$a^$", "<b>", "Cost ($)"], axis="columns")
    table = table.assign(name=[f"firm {i}" for i in range(40)], town=["Bern", "Graz"] * 20)
    table["Cost ($)"] = 5e5 + 1e5 * table["Cost ($)"]
    table["ticket"] = [*range(39), "A/5"]  # a stray cell
    table["rooms"] = [-99, *[2, 3, 4] * 13]  # a code for a missing value
    table.loc[0, "town"] = "Oslo"  # The only case in its group has leverage 1.
    table.loc[[5, 6], "<b>"] = None
    table.to_csv(file := tmp_path / "mine.csv", sep=";", decimal=",", index=False)
    return str(file)


def test_a_messy_file_runs_through_when_its_faulty_columns_are_excluded(messy):
    formula = "`Cost ($)` ~ . - name - ticket - rooms"
    cell = set_up(formula=formula, data=messy, criterion="AICc", force=["town"])
    shown = run([cell, *CELLS], names := {"rt": rt})
    assert "38 cases; 2 dropped" in shown
    assert names["project"].best.terms == ("$a^$", "<b>", "town")
    assert next(iter(names["project"].choices_without)) == 2  # Oslo's row, in the spreadsheet


@pytest.mark.parametrize(
    ("column", "message"),
    [("ticket", "'A/5' in row 41.*'- ticket'"), ("rooms", r"missing=\[-99\]")],
)
def test_a_faulty_column_is_refused_if_it_is_used(messy, column, message):
    project = rt.Project(f"`Cost ($)` ~ town + {column}", messy)
    assert "in doubt" in repr(project.overview())
    with pytest.raises(rt.RegselError, match=message):
        project.ranking()


def test_the_remedies_for_a_faulty_column_work(messy):
    project = rt.Project("`Cost ($)` ~ . - name - ticket", messy, missing=[-99])
    assert project.best.n_cases == 37


def test_nine_real_effects_among_thirty_need_no_cap(capsys):
    data = correlated(200, 30, n_true=0)
    real = tuple(f"x{j}" for j in range(2, 29, 3))
    project = rt.Project("y ~ .", data.assign(y=data.y + data[list(real)].sum(axis=1)))
    shown = run(CELLS, {"rt": rt, "project": project})
    assert project.best == rt.best_model("y ~ .", project.data)
    assert set(real) <= set(project.best.terms)
    assert project.posterior.median_model.terms == real
    assert "proved that its choice is the best" in shown
    assert "compares 16,384 of the models" in capsys.readouterr().out


def test_with_more_columns_than_cases_the_choice_is_not_noise():
    data = correlated(20, 22, n_true=0)
    data["y"] += 3 * data.x4 - 3 * data.x15
    shown = run(CELLS, {"rt": rt, "project": (project := rt.Project("y ~ .", data, "cp"))})
    assert project.best.terms == ("x4", "x15")
    assert "Chosen by the posterior" in shown
    assert "no α–μ picture" in shown
    assert "Chosen by BIC" in repr(rt.Project("y ~ .", data, max_size=2))


def _three_each(fit):
    return fit.n_cases * np.log(fit.rss / fit.n_cases) + 3 * fit.n_coefficients


@pytest.mark.parametrize("n_terms", [6, 16])
@pytest.mark.parametrize("rule", ["press", rt.Criterion("own", "Mine", False, "", "", _three_each)])
def test_any_criterion_chooses_as_it_does_among_all_subsets(rule, n_terms):
    data = correlated(60, n_terms, n_true=3)
    project = rt.Project("y ~ .", data, rule)
    assert project.best == rt.all_subsets("y ~ .", data).best(rule)
    assert ("not proven" in project.search.words) == (rule == "press" and n_terms == 16)


def test_cells_out_of_order_cannot_mix_two_analyses():
    ranking, report = (next(c for c in CELLS if name in c) for name in ("ranking(", "report("))
    names = {"rt": rt}
    assert "by BIC: log(Time) ~ log(Dwgs) + log(Spans)." in run([SET_UP, ranking, report], names)
    shown = run([set_up(criterion="aic"), report], names)
    assert "by AIC: log(Time) ~ log(CCost) + log(Dwgs) + log(Spans)." in shown
    for name in "criterion", "formula", "best":
        with pytest.raises(AttributeError):
            setattr(names["project"], name, "bic")
    for cell in CELLS:  # None of them needs a name that another has set.
        assert set(compile(cell, "", "exec").co_names) & set(names) <= {"rt", "project"}


def test_changing_the_table_afterwards_changes_nothing():
    data = rt.load_dataset("hald")
    project = rt.Project("y ~ .", data)
    data["y"] = data.x3 + np.arange(13) % 2
    handed_out = project.data
    handed_out["y"] = 0
    assert project.best.terms == ("x1", "x2")


def test_a_weighted_project_agrees_with_the_separate_calls_and_pickles():
    data = rt.load_dataset("bridge").assign(w=lambda d: d.Dwgs**-2.0).set_axis([7] * 45)
    problem = "Time ~ . - Case", data
    project = rt.Project(*problem, "aic", case_weights="w")
    best = rt.all_subsets(*problem, case_weights="w").best("aic")
    predicted = project.predict(data.head(2)).parts[0]
    np.testing.assert_allclose(predicted.iloc[:, :3], best.predict(data.head(2)))
    for row, terms in project.choices_without.items():
        others = data[np.arange(45) != row]
        assert terms == rt.best_model(problem[0], others, "aic", case_weights="w").terms
    alone = rt.simulate.cross_validate(*problem, "aic", repeats=3, case_weights="w").table
    assert f"new cases is {alone.mse['selection in each fold']:.0f}," in repr(project)
    assert repr(pickle.loads(pickle.dumps(project))) == repr(project)


def test_new_cases_come_from_a_file_or_a_dictionary(tmp_path):
    project = rt.Project("y ~ x1 + x2", "hald")
    new = {"x1": [7, None], "x2": [50, 40]}
    pd.DataFrame(new).to_csv(file := tmp_path / "new.csv", index=False, na_rep="n.d.")
    tables = project.predict(new).parts[0], project.predict(file, missing="n.d.").parts[0]
    np.testing.assert_allclose(*tables)
    assert tables[0].chosen.round(1).fillna(0).tolist() == [96.0, 0]


def test_a_cross_validation_that_cannot_be_done_does_not_stop_the_report():
    assert "could not be measured" in repr(rt.Project("y ~ .", correlated(8, 6), "cp"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"criterion": "bick"}, "Did you mean 'bic'"),
        ({"weights": "w"}, "case_weights"),
        ({"missing": [-99]}, "for reading a file"),
        ({"data": "no such file.csv"}, "no such file.csv"),
    ],
)
def test_faulty_settings_are_explained(settings, message):
    with pytest.raises(rt.RegselError, match=message):
        rt.Project(**{"formula": "y ~ .", "data": "hald", **settings})


def test_a_leave_one_out_criterion_does_not_silently_pass_over_a_factor(messy):
    with pytest.raises(rt.RegselError, match="'town' cannot do that for row 2"):
        rt.Project("`Cost ($)` ~ `$a^$` + town", messy, "press").ranking()
