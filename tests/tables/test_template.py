"""The template notebook keeps working when a student swaps in their own file."""

import re

import numpy as np
import pytest
from matplotlib import pyplot, rc_context

from regsel_teach.course.contents import LESSONS
from regsel_teach.course.notebooks import read_notebook

from ..samples import correlated


def run_template(settings):
    """Run the code cells, with the student's lines at the end of the cell that loads the data."""
    cells = read_notebook(LESSONS / "your-own-data.ipynb").cells
    names = {}
    with rc_context({"backend": "agg"}):
        for source in (cell.source for cell in cells if cell.cell_type == "code"):
            exec(f"{source}\n{settings}" if "load_dataset" in source else source, names)
        for number in pyplot.get_fignums():
            pyplot.figure(number).draw_without_rendering()
    pyplot.close("all")
    return names


def as_suggested(file):
    """The call that the template tells a student to write."""
    cells = read_notebook(LESSONS / "your-own-data.ipynb").cells
    (call,) = re.findall(r"# yours: (.*)", "\n".join(cell.source for cell in cells))
    return call.replace('"my data.csv"', repr(str(file)))


def test_the_diagnostics_agree_with_statsmodels():
    names = run_template("")
    influence = names["fit"].get_influence()
    assert names["studentised"] == pytest.approx(influence.resid_studentized_internal)
    assert names["cook"] == pytest.approx(np.asarray(influence.cooks_distance[0]))


MESSY = correlated(30, 2).set_axis(["$a^$", "<b>", "Cost ($)"], axis="columns")
MESSY = MESSY.assign(name=[f"firm {i}" for i in range(30)], town=["Bern", "Graz", None] * 10)
MESSY["ticket"] = [*range(29), "A/5"]  # A stray cell, in a column that the formula excludes.
MESSY.loc[0, "town"] = "Oslo"  # The only case in its group has leverage 1.


@pytest.mark.parametrize(
    ("table", "settings", "n_cases"),
    [
        (
            MESSY,
            "formula = '`Cost ($)` ~ . - name - ticket'; force = ['town']; criterion = 'AICc'",
            20,
        ),
        (correlated(12, 14), "formula = 'y ~ .'; max_size = 2", 12),
        (correlated(50, 1, n_true=0), "formula = 'y ~ .'", 50),
    ],
    ids=["messy", "wide", "noise"],
)
def test_a_students_file(tmp_path, table, settings, n_cases):
    table.to_csv(file := tmp_path / "mine.csv", sep=";", decimal=",", index=False)
    names = run_template(f"data = {as_suggested(file)}; {settings}")
    assert names["models"].n_cases == n_cases
    assert [type(choice) for choice in names["choices"]] == [tuple] * 3
