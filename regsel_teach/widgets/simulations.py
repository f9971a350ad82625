"""Simulations behind sliders. Most of the work is done first, so that each move is quick."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache

from matplotlib.figure import Figure

from ..display import Report
from ..errors import whole_number
from ..plots.simulations import curves, series_line
from ..plots.style import GREY, INK, styled
from ..progress import progress
from ..scores.criteria import as_criteria
from ..simulate.intervals import METHODS
from ..simulate.runs import Experiment, count_runs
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
    selections = _selections(count_runs("runs", runs, 2), whole_number("seed", seed))
    figure, panels = new_figure(1, 3, height=2.5, subplot_kw={"xscale": "log"})
    quantities = {
        "found": ("Finds the true model", "Share of samples", (-0.03, 1.03)),
        "underfit": ("Misses a true predictor", "Share of samples", (-0.03, 1.03)),
        "excess_error": ("Prediction error", "Excess error (σ²/n)", (0, 30)),
    }
    for ax, (title, label, limits) in zip(panels, quantities.values(), strict=True):
        ax.set(xlim=(11, 40_000), ylim=limits, xlabel="Cases, n", ylabel=label, title=title)
        ax.set_xticks([30, 300, 3000, 30_000], ["30", "300", "3000", "30000"])
        ax.minorticks_off()
    _legend(figure, RIVALS)

    @cache
    def run(truth: str, noise: float, correlation: float) -> Experiment:
        return selections[correlation].table(TRUTHS[truth], noise)

    def draw(truth: str, n_cases: int, noise: float, correlation: float) -> Report:
        result = run(truth, noise, correlation)
        for ax, quantity in zip(panels, quantities, strict=True):
            ax.axvline(n_cases, color=GREY, linewidth=1)
            curves(result, quantity, ax)
        panels[-1].set_ylim(0, _top(result, "excess_error", step=30))
        return Report(parts=[result.table.loc[n_cases].round(2)], digits=2)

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
    results = _coverages(count_runs("runs", runs, 2), whole_number("seed", seed))
    figure, panels = new_figure(1, 3, height=2.8)
    quantities = {
        "coverage": ("Of those reported", "Coverage", (-0.03, 1.03)),
        "overall": ("Of all samples", "Coverage", (-0.03, 1.03)),
        "width": ("Width of the interval", "Mean width", (0, 1.5)),
    }
    for ax, (title, label, limits) in zip(panels, quantities.values(), strict=True):
        ax.set(
            xlim=(-0.02, 0.62), ylim=limits, xlabel="True slope of x1", ylabel=label, title=title
        )
    for ax in panels[:2]:
        ax.axhline(0.95, color=INK, linewidth=1, linestyle=":")
    _legend(figure, METHODS)

    def draw(alpha: float, correlation: float, slope: float) -> Report:
        result = results[correlation][alpha]
        for ax, quantity in zip(panels, quantities, strict=True):
            ax.axvline(slope, color=GREY, linewidth=1)
            curves(result, quantity, ax)
        panels[-1].set_ylim(0, _top(result, "width", step=1.5))
        return Report(parts=[result.table.loc[slope].round(2)], digits=2)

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


def _top(result: Experiment, quantity: str, step: float) -> float:
    """A height for the axis that holds every band. It moves by whole steps, and so seldom."""
    bands = result.table[quantity] + 2 * result.standard_errors[quantity].fillna(0)
    return step * math.ceil(bands.max() / step)


def _legend(figure: Figure, names: Iterable[str]) -> None:
    lines = [series_line(place, name) for place, name in enumerate(names)]
    figure.legend(handles=lines, loc="outside upper center", ncols=len(lines), handlelength=3)
