"""The winner's curse: the estimate that wins a search is too large."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import stdtrit

from ..arrays import Floats
from ..errors import whole_number
from ..plots.lines import draw_cases, ends_of, fitted_line
from ..plots.marks import bars, dots
from ..plots.style import BLUE, GREY, INK, PALE, RED, styled
from .canvas import new_figure
from .controls import slider
from .live import Live

CANDIDATES = (1, 2, 3, 5, 10, 20, 40)
SLOPES = (0, 0.1, 0.2, 0.4, 0.6)
N_CASES, N_SAMPLES, N_SHOWN = 30, 1000, 6
ALT = (
    "Left: the winning predictor's scatterplot, with its fitted line and the true line. Middle: "
    "every candidate's slope and interval. Right: the winner's slope over 1,000 samples."
)


@styled()
def winners_curse(seed: int = 0) -> Live:
    """Choose the best of some equally good predictors, and compare its slope with the true one.

    There are 30 cases. The response and the candidates are standard normal, and each candidate,
    fitted alone, has the same true slope. The winner is the one with the lowest RSS.

    Parameters
    ----------
    seed
        The same seed gives the same samples.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.winners_curse()
    >>> "the true slope is 0.4" in repr(widget.set(candidates=40, slope=0.4))
    True
    >>> widget.close()
    """
    rng = np.random.default_rng(whole_number("seed", seed))
    y = rng.standard_normal((N_SAMPLES, N_CASES))
    noise = rng.standard_normal((N_SAMPLES, CANDIDATES[-1], N_CASES))

    def candidates_of(slope: float, samples: int | slice) -> Floats:
        return slope * y[samples, None] + np.sqrt(1 - slope**2) * noise[samples]

    fits = {slope: _fits(candidates_of(slope, slice(None)), y) for slope in SLOPES}
    reach = max(max(abs(b).max(), (abs(b) + m)[:N_SHOWN].max()) for b, m in fits.values())
    figure, (left, middle, right) = new_figure(1, 3, height=3.2, width_ratios=[1.25, 1.25, 1])
    _frame(left, middle, right, reach)

    def draw(candidates: int, slope: float, sample: int) -> str:
        slopes, margins = fits[slope][:, :, :candidates]
        winners = np.argmax(abs(slopes) / margins, axis=1)
        best, margin = (values[np.arange(N_SAMPLES), winners] for values in (slopes, margins))
        run = sample - 1
        _draw_winner(left, candidates_of(slope, run)[winners[run]], y[run], slope)
        _draw_candidates(middle, slopes[run], margins[run], winners[run])
        _draw_histograms(right, slopes[:, 0], best, reach)
        for ax in (middle, right):
            ax.axhline(slope, color=INK, linestyle="--", linewidth=1.5)
        covered = np.mean(abs(best - slope) <= margin)
        return (
            f"Here the winner's slope is {best[run]:.2f}, and the true slope is {slope:g}. Over "
            f"{N_SAMPLES:,} samples its mean absolute value is {abs(best).mean():.2f}, and its 95% "
            f"interval holds the true slope in {covered:.0%} of them."
        )

    controls = {
        "candidates": slider("Candidates", CANDIDATES, 20),
        "slope": slider("True slope", SLOPES, 0.2),
        "sample": slider("Sample", range(1, N_SHOWN + 1), 1),
    }
    return Live(draw, controls, figure, alt=ALT)


def _fits(x: Floats, y: Floats) -> Floats:
    """By sample and candidate: the slopes, and the half-widths of their 95% intervals."""
    x, y = x - x.mean(axis=-1, keepdims=True), y - y.mean(axis=-1, keepdims=True)
    sxx, sxy = np.einsum("skn,skn->sk", x, x), np.einsum("skn,sn->sk", x, y)
    rss = np.sum(y**2, axis=-1, keepdims=True) - sxy**2 / sxx
    return np.array([sxy / sxx, stdtrit(N_CASES - 2, 0.975) * np.sqrt(rss / (N_CASES - 2) / sxx)])


def _frame(left: Axes, middle: Axes, right: Axes, reach: float) -> None:
    left.set(xlabel="The winning predictor", ylabel="Response", title="The winner's line")
    left.plot([], [], "--", color=INK, linewidth=1.5, label="True")
    left.plot([], [], color=RED, label="Fitted")
    left.legend(loc="upper left", ncols=2, borderaxespad=0, columnspacing=1)
    middle.set(xlim=(0, 1), ylim=(-reach, reach), xticks=[], title="Every candidate")
    middle.set(xlabel="Candidates", ylabel="Slope, with 95% interval")
    right.set(xlim=(0, 1), ylim=(-reach, reach), xticks=[], title=f"In {N_SAMPLES:,} samples")
    right.set(xlabel="Frequency", ylabel="Slope")
    dots(right, [], [], PALE, marker="s", label="Candidate 1")
    right.plot([], [], color=RED, label="The winner")
    right.legend(loc="lower right", borderaxespad=0)


def _draw_winner(ax: Axes, x: Floats, y: Floats, slope: float) -> None:
    ends, reach = ends_of(x), max(3.5, 1.05 * np.abs([x, y]).max())
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach))
    draw_cases(ax, x, y, GREY)
    ax.plot(*fitted_line(x, y), color=RED, linewidth=2.5)
    ax.plot(ends, slope * ends, "--", color=INK, linewidth=1.5)


def _draw_candidates(ax: Axes, slopes: Floats, margins: Floats, winner: int) -> None:
    places = (np.arange(len(slopes)) + 0.5) / len(slopes)
    ax.vlines(places, slopes - margins, slopes + margins, color=PALE, linewidth=1.5)
    dots(ax, places, slopes, BLUE, size=4)
    low, high = slopes[winner] + margins[winner] * np.array([-1, 1])
    ax.vlines(places[winner], low, high, color=RED)
    dots(ax, places[winner], slopes[winner], RED, size=8)


def _draw_histograms(ax: Axes, first: Floats, best: Floats, reach: float) -> None:
    edges = np.linspace(-reach, reach, 51)
    counts = np.array([np.histogram(values, edges)[0] for values in (first, best)])
    lengths = 0.95 * counts / counts.max()
    bars(ax, (edges[1:] + edges[:-1]) / 2, lengths[0], np.diff(edges), across=True, color=PALE)
    ax.plot(np.repeat(lengths[1], 2), np.repeat(edges, 2)[1:-1], color=RED, linewidth=1.5)
