"""The widgets that fit lines to scatterplots agree with fits made in other ways."""

import re

import numpy as np
import pytest
from scipy import stats

import regsel_teach as rt
from regsel_teach.plots.style import RED
from tests.plots.drawn import points
from tests.samples import correlated


def slope(line):
    (x0, y0), (x1, y1) = line.get_xydata()
    return (y1 - y0) / (x1 - x0)


def numbers(widget):
    return [float(text) for text in re.findall(r"-?\d+\.\d+", repr(widget))]


def test_the_two_lines_are_the_fits_with_and_without_the_moved_case():
    data = correlated(15, 1)
    widget = rt.widgets.leverage("y ~ x1", data).set(case=3, move=2)
    panel = widget.canvas.figure.axes[0]
    data.loc[3, "y"] = points(panel, RED)[0, 1]
    fit, without = (stats.linregress(d["x1"], d["y"]) for d in (data, data.drop(3)))
    lines = [line for line in panel.lines if len(line.get_xdata())][1:3]  # After the cases.
    assert [slope(line) for line in lines] == pytest.approx([fit.slope, without.slope])
    errors = [data.y[3] - f.intercept - f.slope * data.x1[3] for f in (fit, without)]
    assert numbers(widget) == pytest.approx([1 - errors[0] / errors[1], *errors], abs=6e-4)
    widget.close()


def test_holding_fixed_fits_the_cases_in_the_band():
    data = correlated(200, 2)
    widget = rt.widgets.hold_fixed("y ~ x1 + x2", data).set(share=0.3, position=1)
    expected = [stats.linregress(d["x1"], d["y"]).slope for d in (data.nlargest(60, "x2"), data)]
    assert [slope(line) for line in widget.canvas.figure.axes[1].lines[-2:]] == pytest.approx(
        expected
    )
    widget.close()


def test_excess_errors_are_those_of_a_simulation():
    widget = rt.widgets.worth_estimating().set(slope=0.3, n_cases=20)
    always, never = rt.fpe_alpha(0), rt.fpe_alpha(1000)
    table = rt.simulate.selection([0.3], 20, criteria=[always, never], runs=20_000).table
    assert numbers(widget) == pytest.approx(table["excess_error"].tolist(), rel=0.03)
    widget.close()


@pytest.mark.parametrize("candidates", [1, 10, 40])
def test_the_winner_of_useless_candidates_is_covered_only_if_they_all_are(candidates):
    widget = rt.widgets.winners_curse().set(candidates=candidates, slope=0)
    covered = int(re.search(r"in (\d+)% of", repr(widget))[1]) / 100
    assert covered == pytest.approx(0.95**candidates, abs=0.04)
    widget.close()


def test_the_winners_line_has_the_slope_in_the_readout():
    widget = rt.widgets.winners_curse().set(slope=0.4, sample=3)
    cases, fitted, true = widget.canvas.figure.axes[0].lines[-3:]
    expected = stats.linregress(*cases.get_data()).slope
    assert (slope(fitted), slope(true)) == pytest.approx((expected, 0.4))
    assert numbers(widget)[0] == round(expected, 2)
    widget.close()


@pytest.mark.parametrize("formula", ["y ~ x1 + x2 + x3", "y ~ x1 * x2"])
def test_the_chain_on_the_map_comes_to_match_the_posterior(formula):
    posterior = rt.all_subsets(formula, correlated(20, 3, n_true=1)).posterior(alpha=0)
    widget = rt.widgets.metropolis_steps(posterior).set(steps=5000)
    discs, rings = (c.get_sizes() for c in widget.canvas.figure.axes[0].collections[1:])
    exact = posterior.table()["probability"].to_numpy()
    assert rings / rings.sum() == pytest.approx(exact)
    assert np.abs(discs / discs.sum() - exact).max() < 0.04
    widget.close()


def test_a_formula_of_the_wrong_size_is_refused():
    data = correlated(30, 6)
    for widget in (rt.widgets.leverage, rt.widgets.hold_fixed):
        with pytest.raises(rt.RegselError, match="Yours has 6"):
            widget("y ~ .", data)
    with pytest.raises(rt.RegselError, match="random_walk"):
        rt.widgets.metropolis_steps(rt.all_subsets("y ~ .", data).posterior())
