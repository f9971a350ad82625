"""When is a real slope too small to be worth estimating?"""

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Numbers
from ..errors import whole_number
from ..plots.lines import draw_cases, fitted_line
from ..plots.marks import dots, many_lines, set_ticks
from ..plots.style import BLUE, INK, ORANGE, styled
from .canvas import new_figure
from .controls import slider
from .live import Live

SLOPES = (0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
SAMPLE_SIZES = (10, 20, 50, 100, 200, 400)
N_SAMPLES = 20
ENDS = np.array([-2.5, 2.5])
ALT = (
    "Two panels show the true line, with fits to 20 samples: lines with an estimated slope, and "
    "flat lines. The third shows the excess error of each kind of fit against the true slope."
)


@styled()
def worth_estimating(seed: int = 0) -> Live:
    """Compare estimating a slope with setting it to zero, as the slope and the sample grow.

    The predictor and the noise are standard normal. The excess error is that of
    `rt.simulate.selection`, and here it is exact.

    Parameters
    ----------
    seed
        The same seed gives the same samples.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.worth_estimating()
    >>> widget.set(slope=0.3, n_cases=100)
    Excess error: 2.04 with the slope estimated, and 10.09 with it set to 0. Estimating is better.
    >>> widget.close()
    """
    rng = np.random.default_rng(whole_number("seed", seed))
    all_x, all_noise = rng.standard_normal((2, N_SAMPLES, SAMPLE_SIZES[-1]))
    figure, (sloped, flat, costs) = new_figure(1, 3, height=3.3)
    reach = 1.05 * max(abs(slope * all_x[0] + all_noise[0]).max() for slope in SLOPES)
    for ax, title in [(sloped, "Estimate the slope"), (flat, "Set the slope to 0")]:
        ax.set(xlim=1.02 * abs(all_x[0]).max() * np.array([-1, 1]), ylim=(-reach, reach))
        ax.set(xlabel="x", ylabel="y", title=title)
    _frame_costs(costs)
    flat.plot([], [], "--", color=INK, label="True line")
    flat.legend(loc="upper left")
    grid = np.linspace(0, SLOPES[-1], 60)

    def draw(slope: float, n_cases: int) -> str:
        x = all_x[:, :n_cases]
        y = slope * x + all_noise[:, :n_cases]
        fits = [fitted_line(xs, ys, ENDS)[1] for xs, ys in zip(x, y, strict=True)]
        means = [np.full(2, sample.mean()) for sample in y]
        for ax, lines, color in [(sloped, fits, BLUE), (flat, means, ORANGE)]:
            draw_cases(ax, x[0], y[0], "#AAAAAA")
            many_lines(ax, ENDS, lines, color=color, lw=1, alpha=0.55, zorder=3)
            ax.plot(ENDS, slope * ENDS, "--", color=INK, zorder=4)
        estimating, ignoring = _cost_of_estimating(n_cases), _cost_of_ignoring(slope, n_cases)
        costs.plot(grid, np.full(len(grid), estimating), color=BLUE)
        costs.plot(grid, _cost_of_ignoring(grid, n_cases), color=ORANGE)
        dots(costs, slope, estimating, BLUE, size=9)
        dots(costs, slope, ignoring, ORANGE, marker="s")
        return (
            f"Excess error: {estimating:.2f} with the slope estimated, and {ignoring:.2f} with it "
            f"set to 0. {'Estimating' if estimating < ignoring else 'Setting it to 0'} is better."
        )

    controls = {
        "slope": slider("True slope", SLOPES, 0.1),
        "n_cases": slider("Cases, n", SAMPLE_SIZES, 20),
    }
    return Live(draw, controls, figure, alt=ALT)


def _cost_of_estimating(n_cases: int) -> float:
    """The intercept costs 1, and an estimated slope has variance 1/(n − 3)."""
    return 1 + (n_cases + 1) / (n_cases - 3)


def _cost_of_ignoring(slope: Numbers, n_cases: int) -> Numbers:
    return 1 + (n_cases + 1) * slope**2


def _frame_costs(ax: Axes) -> None:
    ax.set(yscale="log", xlim=(-0.02, SLOPES[-1] + 0.02), ylim=(0.85, 130))
    ax.set(xlabel="True slope", ylabel="Excess error (σ²/n)", title="Error on new cases")
    set_ticks(ax.yaxis, [1, 2, 5, 10, 20, 50, 100])
    ax.plot([], [], "o-", color=BLUE, label="Estimated")
    ax.plot([], [], "s-", color=ORANGE, label="Set to 0")
    ax.legend(loc="upper left", borderaxespad=0)
