"""The evidence for one predictor, as cases are added to one sample."""

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Floats, Ints
from ..errors import finite_number, whole_number
from .style import BLUE, GREEN, GREY, INK, ORANGE, axes, styled

FEWEST_CASES, MOST_CASES = 30, 100_000


@styled()
def growing_sample(
    slope: float = 0.03, ax: Axes | None = None, *, useless: int = 12, seed: int = 0
) -> Axes:
    """How far each predictor lowers n log(RSS/n) as a sample grows, beside three penalties.

    A criterion admits a predictor wherever its curve is above the penalty. Each predictor is tried
    alone, against the intercept. The predictors and the noise are standard normal.

    Parameters
    ----------
    slope
        The slope of the one real predictor.
    ax
        Where to draw. By default, a new figure.
    useless
        The number of predictors whose slope is zero.
    seed
        The same seed gives the same sample.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> real = rt.plots.growing_sample(0.1, useless=1).lines[1]
    >>> bool(real.get_ydata()[-1] > 500)
    True
    """
    rng = np.random.default_rng(whole_number("seed", seed))
    noise, real = rng.standard_normal((2, MOST_CASES))
    y = finite_number("slope", slope) * real + noise
    n = np.unique(np.geomspace(FEWEST_CASES, MOST_CASES, 160).round()).astype(int)

    ax = axes(ax)
    for _ in range(whole_number("useless", useless, least=1)):
        falls = _falls(rng.standard_normal(MOST_CASES), y, n)
        (grey,) = ax.plot(n, falls, color=GREY, linewidth=0.8, alpha=0.6)
    grey.set_label("Useless predictors")
    ax.plot(n, _falls(real, y, n), color=INK, label=f"A real one, with slope {slope:g}")
    ax.set_yscale("asinh", linear_width=3)
    ax.set(xscale="log", xlim=(n[0], n[-1]), xlabel="Cases so far, n")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.set_ylabel("Fall in n log(RSS/n)")
    _draw_penalties(ax, n)
    ticks = [t for t in (0, 2, 5, 10, 20, 50, *(10 ** np.arange(2, 7))) if t <= ax.get_ylim()[1]]
    ax.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
    ax.set_yticks([], minor=True)
    ax.set_ylim(bottom=0)
    ax.legend(loc="upper left")
    return ax


def _falls(x: Floats, y: Floats, n: Ints) -> Floats:
    """−n log(1 − r²), where r is the correlation of x and y over the first n cases."""
    sx, sy, sxx, syy, sxy = np.cumsum([x, y, x * x, y * y, x * y], axis=1)[:, n - 1]
    r2 = (sxy - sx * sy / n) ** 2 / ((sxx - sx**2 / n) * (syy - sy**2 / n))
    return -n * np.log1p(-r2)


def _draw_penalties(ax: Axes, n: Ints) -> None:
    penalties = [
        ("AIC", np.full(len(n), 2.0), BLUE),
        ("Hannan–Quinn", 2 * np.log(np.log(n)), GREEN),
        ("BIC", np.log(n), ORANGE),
    ]
    for name, penalty, color in penalties:
        ax.plot(n, penalty, color=color, linewidth=2.5)
        ax.annotate(name, (n[-1], penalty[-1]), (5, 0), textcoords="offset points", va="center")
