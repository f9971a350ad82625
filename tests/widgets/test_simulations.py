import numpy as np
import pytest

import regsel_teach as rt
from regsel_teach.scores.criteria import as_criteria
from regsel_teach.widgets.setting_tables import Selections, coverages
from regsel_teach.widgets.simulations import SAMPLE_SIZES, SLOPES_OF_X1, TRUTHS


def plotted(widget, panel, label):
    (line,) = (li for li in widget.canvas.figure.axes[panel].lines if li.get_label() == label)
    return line.get_ydata()


def test_which_criterion_draws_the_simulation_that_its_controls_describe():
    truth = "eight tapering effects"
    widget = rt.widgets.which_criterion(runs=50)
    widget.set(truth=truth, noise=2, correlation=0.5, n_cases=300)
    table = rt.simulate.selection(
        TRUTHS[truth], SAMPLE_SIZES, noise=2, correlation=0.5, criteria="bic", runs=50
    ).table
    for panel, quantity in enumerate(["found", "underfit", "excess_error"]):
        assert plotted(widget, panel, "BIC") == pytest.approx(table[quantity])
    assert f"{table.loc[(300, 'bic'), 'excess_error']:.2f}" in repr(widget)
    widget.close()


def test_after_selection_draws_the_simulation_that_its_controls_describe():
    widget = rt.widgets.after_selection(runs=100).set(alpha=3, correlation=0.7, slope=0.3)
    table = rt.simulate.coverage(
        [0.3, 0.2, 0], correlation=0.7, criterion=rt.fpe_alpha(3), alpha=3, runs=100
    ).table
    for panel, quantity in enumerate(["coverage", "overall", "width"]):
        for method, value in table[quantity].items():
            drawn = plotted(widget, panel, method)[SLOPES_OF_X1.index(0.3)]
            assert drawn == pytest.approx(value)
    assert f"{table.loc['full model', 'width']:.2f}" in repr(widget)
    widget.close()


@pytest.mark.parametrize("correlation", [0, 0.9])
def test_selections_that_share_work_equal_separate_simulations(correlation):
    noises, sizes, names = (0.25, 8), (15, 30_000), ["aic", "bic", "aicc", "adj_r2"]
    truths, runs = list(TRUTHS.values()), 520  # More runs than one batch holds.
    shared = Selections(truths, noises, sizes, correlation, as_criteria(names), runs, seed=3)
    for slopes, noise in zip(truths * 2, noises * 3, strict=True):
        options = {"noise": noise, "correlation": correlation, "runs": runs, "seed": 3}
        alone = rt.simulate.selection(slopes, sizes, criteria=names, **options)
        result = shared.table(slopes, noise)
        columns = result.table.columns
        np.testing.assert_allclose(result.table, alone.table[columns])
        np.testing.assert_allclose(result.standard_errors, alone.standard_errors[columns])


@pytest.mark.parametrize("correlation", [0, 0.9])
def test_coverages_that_share_work_equal_separate_simulations(correlation):
    others = rt.simulate.Truth([0, 0.2, 0], correlation=correlation)
    for alpha, result in coverages(others, 100, (0, 0.15), (0, 4.6), runs=300, seed=3).items():
        options = {"correlation": correlation, "alpha": alpha, "runs": 300, "seed": 3}
        for slope in (0, 0.15):
            alone = rt.simulate.coverage([slope, 0.2, 0], criterion=rt.fpe_alpha(alpha), **options)
            np.testing.assert_allclose(result.table.loc[slope], alone.table)
            errors = result.standard_errors.loc[slope]
            np.testing.assert_allclose(errors, alone.standard_errors, atol=1e-12)
