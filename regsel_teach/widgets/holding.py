"""What it means to hold a predictor fixed: look only at the cases that are alike in it."""

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..display import format_number
from ..errors import RegselError
from ..plots.lines import design_to_draw, draw_cases, fitted_line, padded, slope_of
from ..plots.marks import evenly_spaced, legend_above
from ..plots.style import INK, RED, short_label, styled
from .canvas import new_figure
from .controls import slider
from .live import Live

SHARES = (1, 0.75, 0.5, 0.3, 0.2, 0.1)
POSITIONS = (0, 0.25, 0.5, 0.75, 1)
POSITION_NAMES = ("lowest", "low", "middle", "high", "highest")
FEWEST_IN_BAND = 3
MOST_POINTS = 1200
ALT = (
    "Left: a band picks the cases that have similar values of the second predictor. Right: the "
    "response against the first predictor, with a line through all cases and one through the band."
)


@styled()
def hold_fixed(formula: str, data: pd.DataFrame) -> Live:
    """Fit a line within a band of a second predictor, beside the line through all the cases.

    The two lines differ if the second predictor is a collider, and also if it is a common cause.
    The picture cannot tell which.

    Parameters
    ----------
    formula
        With two predictors: ``"y ~ x + z"`` draws y against x, and holds z fixed.
    data
        A row for each case. Of many cases 1,200 are drawn, and the lines use all of them.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.hold_fixed("y ~ s1 + s2", rt.load_dataset("diabetes"))
    >>> repr(widget)[:51]
    'Over all 442 cases, the slope of y on s1 is 0.472. '
    >>> widget.close()
    """
    design = design_to_draw(formula, data, 2, "y ~ x + z")
    (x, z), y, n = design.x.T, design.y, design.n_cases
    x_name, z_name = design.columns
    order = np.argsort(z, kind="stable")
    drawn = np.isin(np.arange(n), evenly_spaced(n, MOST_POINTS))

    def band_of(share: float, position: float) -> Ints:
        count = max(round(share * n), FEWEST_IN_BAND)
        first = round(position * (n - count))
        return order[first : first + count]

    figure, (left, right) = new_figure(1, 2, height=3.4)
    bands = [band_of(share, position) for share in SHARES for position in POSITIONS]
    heights = [fitted_line(x[band], y[band])[1] for band in bands if np.ptp(x[band])]
    for ax, values, name in [(left, z, z_name), (right, y, design.response)]:
        draw_cases(ax, x[drawn], values[drawn], "#AAAAAA")
        ax.set(xlim=padded(x), xlabel=short_label(x_name), ylabel=short_label(name))
    left.set(ylim=padded(z), title="Choose a band")
    right.set(ylim=padded(np.append(y, heights)))
    right.plot([], [], color=RED, linewidth=3, label="In the band")
    right.plot([], [], "--", color=INK, label="All cases")
    legend_above(right)

    def draw(share: float, position: float) -> str:
        band = band_of(share, position)
        if not np.ptp(x[band]):
            raise RegselError(f"Every case in this band has the same {x_name}. Widen the band.")
        low, high, shown = z[band].min(), z[band].max(), band[drawn[band]]
        left.hlines([low, high], *padded(x), color=RED, linewidth=1)
        draw_cases(left, x[shown], z[shown], RED)
        draw_cases(right, x[shown], y[shown], RED)
        right.plot(*fitted_line(x[band], y[band]), color=RED, linewidth=3)
        right.plot(*fitted_line(x, y), "--", color=INK)
        return (
            f"Over all {n:,} cases, the slope of {design.response} on {x_name} is "
            f"{format_number(slope_of(x, y))}. Over the {len(band):,} with {z_name} from "
            f"{format_number(low, 1)} to {format_number(high, 1)}, it is "
            f"{format_number(slope_of(x[band], y[band]))}."
        )

    controls = {
        "share": slider("Cases in the band", SHARES, 0.2, "{:.0%}".format),
        "position": slider("Band", POSITIONS, 0.5, lambda p: POSITION_NAMES[POSITIONS.index(p)]),
    }
    return Live(draw, controls, figure, alt=ALT)
