"""One case at a time: what the fit says of it, and what the other cases would have said."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..arrays import Floats, Ints
from ..derivations.expressions import Symbol
from ..derivations.leave_one_out import forecast
from ..derivations.working import Working
from ..display import format_number
from ..plots.arguments import require_model
from ..plots.lines import design_to_draw, draw_cases, ends_of, fitted_line, padded
from ..plots.marks import dots
from ..plots.style import BLUE, GREY, INK, ORANGE, PALE, RED, short_label, styled
from ..scores.model import Model
from ..search.subsets import all_subsets
from .canvas import new_figure
from .controls import slider
from .live import Live

#: How far `leverage` moves a response, in units of σ̂.
MOVES = (-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2)
LEVERAGE_ALT = (
    "Left: a scatterplot with one case marked, the line through all the cases, and the line "
    "without that case. Right: each case's leverage, which grows with its distance from the mean."
)
MOST_CASES = 200
#: The furthest that `leave_one_out` moves a response, in units of σ̂.
LARGEST_MOVE = 4


@styled()
def leverage(formula: str, data: pd.DataFrame) -> Live:
    """Leave out one case of a scatterplot, move its response, and watch the two lines part.

    Parameters
    ----------
    formula
        With one predictor: ``"y ~ x"``.
    data
        A row for each case. Of more than 200, the 200 that are hardest to predict can be chosen.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.leverage("steam ~ fatty_acid", rt.load_dataset("steam"))
    >>> repr(widget.set(case=6, move=2))[:25]
    'Row 6 has leverage 0.288.'
    >>> widget.close()
    """
    design = design_to_draw(formula, data, 1, "y ~ x")
    model = all_subsets(formula, data).model(design.terms)
    expected = forecast(Working(model))
    x, y, leverages, misses = design.x[:, 0], design.y, model.leverages, expected.miss.value
    cases = _hardest_cases(misses, expected.possible_cases())
    cases = cases[np.argsort(x[cases], kind="stable")]
    unit, labels = np.sqrt(model.rss / (len(y) - 2)), design.cases.index
    ends = ends_of(x)

    def moved(case: int, move: float) -> Floats:
        return y + move * unit * (np.arange(len(y)) == case)

    def lines(case: int, move: float) -> list[Floats]:
        _, with_case = fitted_line(x, moved(case, move))
        _, without = fitted_line(np.delete(x, case), np.delete(y, case), ends)
        return [with_case, without]

    figure, (left, right) = new_figure(1, 2, height=3.4, width_ratios=[1.9, 1])
    extremes = [(case, move) for case in cases for move in (MOVES[0], MOVES[-1])]
    heights = [[*np.ravel(lines(*state)), moved(*state)[state[0]]] for state in extremes]
    left.set(xlim=padded(x), ylim=padded(np.append(heights, y), 0.04))
    left.set(xlabel=short_label(design.columns[0]), ylabel=short_label(design.response))
    left.plot([], [], color=BLUE, linewidth=3, label="With the red case")
    left.plot([], [], "--", color=ORANGE, label="Without it")
    left.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)
    _frame_leverages(right, x, leverages)
    right.set_xlabel(left.get_xlabel())

    def draw(case: int, move: float) -> str:
        response, miss = moved(case, move)[case], misses[case] + move * unit
        with_case, without = lines(case, move)
        draw_cases(left, np.delete(x, case), np.delete(y, case))
        left.plot(ends, with_case, color=BLUE, linewidth=3)
        left.plot(ends, without, "--", color=ORANGE)
        left.plot([x[case]] * 2, [response - miss, response], color=RED, linewidth=1.5)
        dots(left, x[case], response, RED, size=10)
        dots(right, x[case], leverages[case], RED, size=10)
        return (
            f"Row {labels[case]} has leverage {format_number(leverages[case])}. Its residual is "
            f"{format_number((1 - leverages[case]) * miss)}, and the line without it misses it by "
            f"{format_number(miss)}."
        )

    highest = int(cases[np.argmax(leverages[cases])])
    controls = {
        "case": slider("Leave out row", cases.tolist(), highest, lambda case: str(labels[case])),
        "move": slider("Move its response", MOVES, 0, "{:+.1f} σ".format),
    }
    return Live(draw, controls, figure, alt=LEVERAGE_ALT)


def _frame_leverages(ax: Axes, x: Floats, leverages: Floats) -> None:
    grid = np.linspace(x.min(), x.max(), 60)
    curve = (1 + (grid - x.mean()) ** 2 / x.var()) / len(x)
    ax.plot(grid, curve, color=GREY, linewidth=1)
    draw_cases(ax, x, leverages, INK)
    ax.set(xlim=padded(x), ylim=(0, 1.12 * leverages.max()), ylabel="Leverage")


@styled()
def leave_one_out(model: Model) -> Live:
    """Forecast a case from the others, then move its response and watch the fit follow it.

    The left panel has the forecast, which never sees the response, and the fitted value, which
    does. The right panel joins every residual to the error of its forecast.

    Parameters
    ----------
    model
        Any model. Of more than 200 cases, the 200 that are hardest to predict are shown.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> widget = rt.widgets.leave_one_out(model)
    >>> "leverage" in repr(widget.set(case=9, move=2))
    True
    >>> widget.close()
    """
    require_model(model)
    working = Working(model)
    expected = forecast(working)
    misses, scales = expected.in_response_units()
    shown = _hardest_cases(misses, expected.possible_cases())
    leverages, labels = model.leverages, model.design.cases.index
    units = np.sqrt(working.variance.value) / expected.root_weights
    reach = 1.05 * (abs(misses[shown]).max() + LARGEST_MOVE * units[shown].max())
    grid = np.linspace(-reach, reach, 301)

    def log_density(errors: Floats, case: int) -> Floats:
        scale = Symbol("s_i", scales[case])
        return expected.log_density(Symbol("t_i", errors / scale.value), scale).value

    figure, (left, right) = new_figure(1, 2)
    highest = np.exp(expected.peak.value) / scales[shown].min()
    _frame_forecast(left, model.design.response, reach, highest)
    _frame_residuals(right, leverages[shown], misses[shown], reach)

    def draw(case: int, move: float) -> str:
        leverage, miss = leverages[case], misses[case] + move * units[case]
        residual, score = (1 - leverage) * miss, float(log_density(miss, case))
        left.plot(grid, np.exp(log_density(grid, case)), color=BLUE)
        left.vlines([miss - residual, miss], 0, highest, colors=[INK, RED], ls=["--", "-"])
        left.plot(miss, np.exp(score), "o", color=RED, clip_on=False)
        right.plot([leverage] * 2, [residual, miss], "-o", color=RED, markevery=[1], ms=8)
        right.plot(leverage, residual, "o", color=RED, mfc="white", ms=8)
        return (
            f"Row {labels[case]} has leverage {format_number(leverage)} and residual "
            f"{format_number(residual)}. The other cases miss it by {format_number(miss)}, "
            f"and give it a log density of {format_number(score)}."
        )

    hardest = int(shown[np.argmax(abs(misses[shown]))])
    moves = np.arange(-4 * LARGEST_MOVE, 4 * LARGEST_MOVE + 1) / 4
    controls = {
        "case": slider("Row", shown.tolist(), hardest, lambda case: str(labels[case])),
        "move": slider("Move its response", moves.tolist(), 0.0, "{:+.2f} σ".format),
    }
    alt = "One case's forecast beside its response, and each residual against its leverage"
    return Live(draw, controls, figure, alt=alt)


def _hardest_cases(misses: Floats, possible: Ints) -> Ints:
    """Those of the possible cases that have the largest errors, in the order of the data."""
    return np.sort(possible[np.argsort(-abs(misses[possible]))[:MOST_CASES]])


def _frame_forecast(ax: Axes, response: str, reach: float, highest: float) -> None:
    ax.set(xlim=(-reach, reach), ylim=(0, 1.3 * highest), title="Forecast from the other cases")
    ax.set(xlabel=f"{short_label(response)}, less the centre of the forecast", ylabel="Density")
    ax.plot([], [], color=BLUE, label="forecast")
    ax.plot([], [], "--", color=INK, label="fitted value")
    ax.plot([], [], color=RED, label="response")
    ax.legend(loc="upper center", ncols=3, columnspacing=1, handlelength=1.5)


def _frame_residuals(ax: Axes, leverages: Floats, misses: Floats, reach: float) -> None:
    residuals = (1 - leverages) * misses
    ax.axhline(0, color=PALE, lw=1)
    ax.vlines(leverages, residuals, misses, color=GREY, lw=1)
    ax.plot(leverages, residuals, "o", color=GREY, mfc="white", ms=5, label="residual")
    ax.plot(leverages, misses, "o", color=INK, ms=4, label="error when left out")
    ax.set(xlim=(0, min(1, 1.15 * leverages.max())), ylim=(-reach, 1.25 * reach))
    ax.set(xlabel="Leverage", ylabel="Response less prediction", title="Residuals and errors")
    ax.legend(loc="upper center", ncols=2, columnspacing=1, handletextpad=0.1)
