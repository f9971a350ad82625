import numpy as np
import pytest
from matplotlib.figure import Figure

import regsel_teach as rt
from tests.samples import correlated


@pytest.fixture
def ax():
    return Figure().subplots()


def test_a_line_and_a_band_for_each_criterion_in_order_of_the_setting(ax):
    result = rt.simulate.selection([1, 0], [80, 20, 40], criteria=["bic", "adj_r2"], runs=50)
    assert rt.plots.simulation(result, "size", ax) is ax
    assert [line.get_label() for line in ax.lines] == ["BIC", "adjusted R²"]
    size, error = (
        table["size"].unstack()["adj_r2"] for table in (result.table, result.standard_errors)
    )
    assert ax.lines[1].get_xydata() == pytest.approx(np.c_[[20, 40, 80], size])
    band = ax.collections[0].get_paths()[1].vertices[:, 1]
    assert band.max() == pytest.approx((size + 2 * error).max())
    assert ax.get_xscale() == "log"
    assert ax.get_xlim()[0] < 20 < 80 < ax.get_xlim()[1]


def test_an_experiment_without_criteria_is_one_line(ax):
    result = rt.simulate.total_variation([1, 0], 20, noise=[1, 2], runs=10)
    rt.plots.simulation(result, ax=ax)
    assert ax.lines[0].get_ydata() == pytest.approx(result.table["total_variation"])
    assert ax.get_xlabel() == "Noise, σ"


def test_what_cannot_be_plotted_is_explained(ax):
    result = rt.simulate.selection([1, 0], runs=10)
    with pytest.raises(rt.RegselError, match="exactly one of"):
        rt.plots.simulation(result, ax=ax)
    with pytest.raises(rt.RegselError, match="Did you mean 'found'"):
        rt.plots.simulation(result, "fund", ax)


def test_each_terms_bar_is_its_frequency(ax):
    data = correlated(30, 3, n_true=1).rename(columns={"x2": "$ per $"})
    result = rt.simulate.bootstrap("y ~ .", data, resamples=50)
    rt.plots.bootstrap_frequencies(result, ax).figure.draw_without_rendering()
    names = [label.get_text().replace("\\", "") for label in ax.get_yticklabels()]
    bars = {names[round(bar.get_center()[1])]: bar.get_width() for bar in ax.patches}
    assert bars == result.inclusion["frequency"].to_dict()
