"""Simulations behind sliders. Most of the work is done first, so that each move is quick."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..display import Report
from ..errors import whole_number
from ..plots.marks import set_ticks
from ..plots.simulations import SHARES, curves, series_line
from ..plots.style import GREY, INK, styled
from ..progress import progress
from ..scores.criteria import as_criteria
from ..simulate.intervals import METHODS
from ..simulate.runs import MOST_RUNS, Experiment
from ..simulate.truth import Truth
from .canvas import new_figure
from .controls import dropdown, row, slider
from .live import Live
from .setting_tables import Selections, coverages

TRUTHS = {
    "three effects, five zeros": (1, 0.5, 0.25, 0, 0, 0, 0, 0),
    "eight tapering effects": tuple(0.5**j for j in range(8)),
    "pure noise": (0,) * 8,
}
RIVALS = ("aic", "bic", "aicc", "adj_r2")
SAMPLE_SIZES = (15, 30, 100, 300, 1000, 3000, 10_000, 30_000)
CORRELATIONS = (0, 0.3, 0.5, 0.7, 0.8, 0.9)
NOISES = (0.25, 0.5, 1, 2, 4, 8)
ALPHAS = (0, 0.5, 1, 2, 3, 4, 4.6)
SLOPES_OF_X1 = (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6)
#: The columns that get a panel, each with its title and the label of its y axis.
SELECTION_PANELS = {
    "found": ("Finds the true model", "Share of samples"),
    "underfit": ("Misses a true predictor", "Share of samples"),
    "excess_error": ("Prediction error", "Excess error (σ²/n)"),
}
COVERAGE_PANELS = {
    "coverage": ("Of those reported", "Coverage"),
    "overall": ("Of all samples", "Coverage"),
    "width": ("Width of the interval", "Mean width"),
}


@styled()
def which_criterion(runs: int = 500, seed: int = 0) -> Live:
    """Criteria against a known truth, at every sample size. See `simulate.selection`.

    Parameters
    ----------
    runs
        The number of samples at each sample size.
    seed
        The same seed gives the same curves.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.which_criterion(runs=50).set(truth="pure noise", n_cases=1000)
    >>> "underfit" in repr(widget)
    True
    >>> widget.close()
    """
    selections = _selections(whole_number("runs", runs, 2, MOST_RUNS), whole_number("seed", seed))
    figure, panels = _three_panels(
        SELECTION_PANELS, RIVALS, 2.5, xscale="log", xlim=(11, 40_000), xlabel="Cases, n"
    )
    for ax in panels.values():
        set_ticks(ax.xaxis, [30, 300, 3000, 30_000])

    @cache
    def run(truth: str, noise: float, correlation: float) -> Experiment:
        return selections[correlation].table(TRUTHS[truth], noise)

    def draw(truth: str, n_cases: int, noise: float, correlation: float) -> Report:
        return _draw(panels, run(truth, noise, correlation), n_cases, height_step=30)

    controls = {
        "truth": dropdown("Truth", TRUTHS, next(iter(TRUTHS))),
        "n_cases": slider("Table at n", SAMPLE_SIZES, 100, "{:,}".format),
        "noise": slider("Noise σ", NOISES, 1),
        "correlation": slider("Correlation ρ", CORRELATIONS, 0),
    }
    first, second, *rest = controls.values()
    alt = "Against sample size: how often each criterion finds or underfits the truth; its error"
    return Live(draw, controls, figure, alt=alt, rows=[row(first, second), row(*rest)])


@styled()
def after_selection(runs: int = 1000, seed: int = 0) -> Live:
    """95% intervals for the slope of x1 after selection by FPE_α. See `simulate.coverage`.

    There are 100 cases and noise 1. The slope of x2 is 0.2, and that of x3 is 0.

    Parameters
    ----------
    runs
        The number of samples at each slope.
    seed
        The same seed gives the same curves.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.after_selection(runs=50).set(alpha=4.6, correlation=0.5)
    >>> "sample splitting" in repr(widget)
    True
    >>> widget.close()
    """
    results = _coverages(whole_number("runs", runs, 2, MOST_RUNS), whole_number("seed", seed))
    figure, panels = _three_panels(
        COVERAGE_PANELS, METHODS, 2.8, xlim=(-0.02, 0.62), xlabel="True slope of x1"
    )
    for share in ("coverage", "overall"):
        panels[share].axhline(0.95, color=INK, linewidth=1, linestyle=":")

    def draw(alpha: float, correlation: float, slope: float) -> Report:
        return _draw(panels, results[correlation][alpha], slope, height_step=1.5)

    controls = {
        "alpha": slider("Penalty α", ALPHAS, 2),
        "correlation": slider("Correlation ρ", CORRELATIONS, 0),
        "slope": slider("Table at slope", SLOPES_OF_X1, 0),
    }
    alt = "Coverage and width of four kinds of 95% interval, against the true slope"
    return Live(draw, controls, figure, alt=alt)


@lru_cache(maxsize=1)
def _selections(runs: int, seed: int) -> dict[float, Selections]:
    truths, rules, found = list(TRUTHS.values()), as_criteria(RIVALS), {}
    with progress("Simulating", len(CORRELATIONS)) as bar:
        for rho in CORRELATIONS:
            found[rho] = Selections(truths, NOISES, SAMPLE_SIZES, rho, rules, runs, seed)
            bar.update()
    return found


@lru_cache(maxsize=1)
def _coverages(runs: int, seed: int) -> dict[float, dict[float, Experiment]]:
    found = {}
    with progress("Simulating", len(CORRELATIONS)) as bar:
        for rho in CORRELATIONS:
            others = Truth([0, 0.2, 0], correlation=rho)
            found[rho] = coverages(others, 100, SLOPES_OF_X1, ALPHAS, runs, seed)
            bar.update()
    return found


def _three_panels(
    labels: dict[str, tuple[str, str]], series: Sequence[str], height: float, **x_axis: Any
) -> tuple[Figure, dict[str, Axes]]:
    """Empty axes for each column, under one legend."""
    figure, axes = new_figure(1, 3, height)
    for ax, (title, ylabel) in zip(axes, labels.values(), strict=True):
        ax.set(title=title, ylabel=ylabel, ylim=(-0.03, 1.03), **x_axis)
    lines = [series_line(place, name) for place, name in enumerate(series)]
    figure.legend(handles=lines, loc="outside upper center", ncols=len(lines), handlelength=3)
    return figure, dict(zip(labels, axes, strict=True))


def _draw(panels: dict[str, Axes], result: Experiment, stop: float, height_step: float) -> Report:
    """The curves of a simulation, and its table at one `stop` along the x axis."""
    for column, ax in panels.items():
        ax.axvline(stop, color=GREY, linewidth=1)
        curves(result, column, ax)
        if column not in SHARES:
            # The axis holds every band. Its height moves by whole steps, and so seldom.
            bands = result.table[column] + 2 * result.standard_errors[column].fillna(0)
            ax.set_ylim(0, height_step * math.ceil(bands.max() / height_step))
    return Report(parts=[result.table.loc[stop].round(2)], digits=2)
