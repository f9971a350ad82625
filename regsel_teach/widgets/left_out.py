"""One case at a time: what the fit says of it, and what the other cases would have said."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..arrays import Floats, Ints
from ..derivations.expressions import Symbol
from ..derivations.leave_one_out import forecast
from ..derivations.working import Working
from ..display import format_number
from ..plots.arguments import require_model
from ..plots.style import BLUE, GREY, INK, PALE, RED, short_label, styled
from ..scores.model import Model
from .canvas import new_figure
from .controls import slider
from .live import Live

MOST_CASES = 200
LARGEST_MOVE = 4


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
    shown = hardest_cases(misses, expected.possible_cases())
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


def hardest_cases(misses: Floats, possible: Ints) -> Ints:
    """Those of the possible cases that have the largest errors, in the order of the data."""
    return np.sort(possible[np.argsort(-abs(misses[possible]))[:MOST_CASES]])


def _frame_forecast(ax: Axes, response: str, reach: float, highest: float) -> None:
    ax.set(xlim=(-reach, reach), ylim=(0, 1.3 * highest), title="Forecast from the other cases")
    ax.set(xlabel=f"{short_label(response)}, less the centre of the forecast", ylabel="Density")
    keys = [
        Line2D([], [], color=BLUE, label="forecast"),
        Line2D([], [], color=INK, ls="--", label="fitted value"),
        Line2D([], [], color=RED, label="response"),
    ]
    ax.legend(handles=keys, loc="upper center", ncols=3, columnspacing=1, handlelength=1.5)


def _frame_residuals(ax: Axes, leverages: Floats, misses: Floats, reach: float) -> None:
    residuals = (1 - leverages) * misses
    ax.axhline(0, color=PALE, lw=1)
    ax.vlines(leverages, residuals, misses, color=GREY, lw=1)
    ax.plot(leverages, residuals, "o", color=GREY, mfc="white", ms=5, label="residual")
    ax.plot(leverages, misses, "o", color=INK, ms=4, label="error when left out")
    ax.set(xlim=(0, min(1, 1.15 * leverages.max())), ylim=(-reach, 1.25 * reach))
    ax.set(xlabel="Leverage", ylabel="Response less prediction", title="Residuals and errors")
    ax.legend(loc="upper center", ncols=2, columnspacing=1, handletextpad=0.1)
