"""What the pictures and derivations of lessons 12 and 13 show, against the public calls."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import regsel_teach as rt
from regsel_teach.widgets.shrinking import estimate
from tests.samples import BRIDGE, correlated

DATA = rt.load_dataset("bridge")
MODELS = rt.all_subsets(BRIDGE, DATA)


def new_axes():
    return Figure().add_subplot()


def test_the_curves_are_those_of_tune_and_of_test_error():
    widget = rt.widgets.holding_out(MODELS, seed=3).set(folds=5, deal=2, in_turn=True)
    tuned, errors = rt.tune(BRIDGE, DATA, folds=5, seed=4), widget.canvas.figure.axes[1]
    np.testing.assert_allclose(errors.lines[0].get_ydata(), tuned.table.mse)
    assert f"Deal 2 chooses size {tuned.best.size}," in repr(widget)
    widget.set(in_turn=False)
    first = tuned.fold_of_case == 0
    split = rt.all_subsets(BRIDGE, DATA[~first]).test_error(DATA[first])
    np.testing.assert_allclose(errors.lines[0].get_ydata(), split.mse)
    widget.close()


@pytest.mark.parametrize(("method", "power"), [("subsets", 0), ("lasso", 1), ("ridge", 2)])
def test_each_method_minimises_the_same_sum(method, power):
    widget = rt.widgets.three_priors(MODELS).set(method=method, alpha=1.5)
    t = np.asarray(widget.canvas.figure.axes[2].collections[-1].get_offsets())[:, 1]
    widget.close()
    x, y, sigma = MODELS.design.x, MODELS.design.y, np.sqrt(MODELS.sigma2_full)
    z = (x - x.mean(axis=0)) / x.std(axis=0)

    def total(t):
        rss = np.sum((y - y.mean() - z @ t * sigma / np.sqrt(45)) ** 2)
        return rss / sigma**2 + 1.5 * np.sum((t != 0) * abs(t) ** power)

    moves = [*np.eye(5) * 1e-3, *np.eye(5) * -1e-3, *np.diag(-t)]
    assert total(t) <= min(total(t + move) for move in moves)
    grid = np.linspace(-5, 5, 2001).round(6)
    for alone in -3, 0.5, 1.3:
        best = grid[np.argmin((alone - grid) ** 2 + 1.5 * (grid != 0) * abs(grid) ** power)]
        assert estimate(np.array(alone), power, 1.5) == pytest.approx(best, abs=0.005)


@pytest.mark.parametrize("method", ["forward", "lasso", "ridge"])
def test_the_error_curve_marks_both_choices(method):
    tuned = rt.tune(BRIDGE, DATA, method)
    lines = {line.get_label(): line for line in rt.plots.error_curve(tuned, new_axes()).lines}
    np.testing.assert_allclose(
        lines["Error ± 1 SE"].get_xydata().T, [tuned.table.index, tuned.table.mse]
    )
    assert lines["Least error"].get_xdata() == [tuned.setting_of(tuned.best)]
    assert lines["One-SE rule"].get_xdata() == [tuned.setting_of(tuned.one_se)]


def test_a_penalty_of_0_stays_on_the_axis():
    tuned = rt.tune(BRIDGE, DATA, "lasso", penalties=[0, 0.01, 0.1])
    left, right = rt.plots.error_curve(tuned, new_axes()).get_xlim()
    assert left >= 0.1 and right <= 0


def test_paths_are_standardised_and_only_some_are_named():
    data = correlated(30, 14)
    fit = rt.lasso("y ~ .", data, 0.1)
    ax = rt.plots.coefficient_path(fit, new_axes())
    ends = [line.get_ydata()[-1] for line in ax.lines if len(line.get_ydata()) == 100]
    expected = fit.path.iloc[-1, 1:] * data.drop(columns="y").std(ddof=0)
    assert sorted(ends) == pytest.approx(sorted(expected)) and len(ax.texts) == 10
    assert all(text.xy[1] == pytest.approx(expected[text.get_text()]) for text in ax.texts)


def test_the_bars_of_procedures_are_the_errors_from_the_cases():
    result = rt.simulate.cross_validate(BRIDGE, DATA, ["aic", "bic"], repeats=2)
    segments = rt.plots.procedures(result, new_axes()).collections[0].get_segments()
    assert [np.ptp(segment[:, 0]) / 2 for segment in segments] == pytest.approx(result.table.se)


@pytest.mark.parametrize("folds", [2, 5])
def test_the_derived_penalty_is_what_cross_validation_charges(folds):
    """For the intercept alone, CV − RSS is a quadratic form in y, whose mean is its trace."""
    fold = np.arange(40) % folds
    others = fold[:, None] != fold
    misses = np.eye(40) - others / others.sum(axis=1)
    alpha = rt.derive("cross_validation", MODELS.model([]), folds=folds).value
    assert alpha == pytest.approx(np.sum(misses**2) - 39)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rt.plots.error_curve(MODELS), "rt.tune"),
        (lambda: rt.plots.coefficient_path(MODELS.best("aic")), "rt.lasso"),
        (lambda: rt.plots.procedures(MODELS), "cross_validate"),
        (lambda: rt.widgets.three_priors(DATA), "all_subsets"),
        (lambda: rt.widgets.holding_out(rt.all_subsets(BRIDGE, DATA[:9])), "10 cases"),
        (lambda: rt.derive("cross_validation", MODELS.model([]), folds=46), "cannot fill"),
        (lambda: rt.derive("shrinkage", MODELS.model([]), alpha=0), "above 0"),
    ],
)
def test_what_cannot_be_shown_is_explained(call, message):
    with pytest.raises(rt.RegselError, match=message):
        call()
