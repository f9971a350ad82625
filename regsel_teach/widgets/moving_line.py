"""A scatterplot, its line, and the line that moves when one case is left out."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..arrays import Floats
from ..derivations.leave_one_out import forecast
from ..derivations.working import Working
from ..display import format_number
from ..plots.lines import design_to_draw, draw_cases, fitted_line, padded
from ..plots.marks import dots
from ..plots.style import BLUE, GREY, INK, ORANGE, RED, short_label, styled
from ..search.subsets import all_subsets
from .canvas import new_figure
from .controls import slider
from .left_out import hardest_cases
from .live import Live

MOVES = (-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2)
ALT = (
    "Left: a scatterplot with one case marked, the line through all the cases, and the line "
    "without that case. Right: each case's leverage, which grows with its distance from the mean."
)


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
    cases = hardest_cases(misses, expected.possible_cases())
    cases = cases[np.argsort(x[cases], kind="stable")]
    unit, labels = np.sqrt(model.rss / (len(y) - 2)), design.cases.index
    ends = np.array([x.min(), x.max()])

    def moved(case: int, move: float) -> Floats:
        return y + move * unit * (np.arange(len(y)) == case)

    def lines(case: int, move: float) -> list[Floats]:
        without = fitted_line(np.delete(x, case), np.delete(y, case), ends)
        return [fitted_line(x, moved(case, move), ends), without]

    figure, (left, right) = new_figure(1, 2, height=3.4, width_ratios=[1.9, 1])
    extremes = [(case, move) for case in cases for move in (MOVES[0], MOVES[-1])]
    heights = [[*np.ravel(lines(*state)), moved(*state)[state[0]]] for state in extremes]
    left.set(xlim=padded(x), ylim=padded(np.append(heights, y), 0.04))
    left.set(xlabel=short_label(design.columns[0]), ylabel=short_label(design.response))
    _legend(left)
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
    return Live(draw, controls, figure, alt=ALT)


def _legend(ax: Axes) -> None:
    keys = [
        Line2D([], [], color=BLUE, linewidth=3, label="With the red case"),
        Line2D([], [], color=ORANGE, linestyle="--", label="Without it"),
    ]
    ax.legend(handles=keys, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)


def _frame_leverages(ax: Axes, x: Floats, leverages: Floats) -> None:
    grid = np.linspace(x.min(), x.max(), 60)
    curve = (1 + (grid - x.mean()) ** 2 / x.var()) / len(x)
    ax.plot(grid, curve, color=GREY, linewidth=1)
    draw_cases(ax, x, leverages, INK)
    ax.set(xlim=padded(x), ylim=(0, 1.12 * leverages.max()), ylabel="Leverage")
