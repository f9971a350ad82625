"""One more predictor: its gain in fit, and the penalty that the gain must beat.

Criteria and priors disagree because they see the same gain, and have different penalties.
"""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Floats, Ints
from ..errors import RegselError, finite_number, whole_number
from ..priors.models import BetaMu, ModelPrior, as_model_prior, size_penalty
from ..scores.criteria import aic, aicc, bic
from ..search.subsets import Subsets
from .arguments import require_models
from .marks import legend_above, set_ticks, size_axis
from .style import BLUE, COLOURS, GREEN, GREY, INK, ORANGE, RED, SKY, axes, styled

#: The ends of a growing sample.
FEWEST_CASES, MOST_CASES = 30, 100_000
LARGEST_SIZE = 20
MARKERS = "os^"
UNIFORM = BetaMu(1, 1)


@styled()
def gain_and_penalty(models: Subsets, ax: Axes | None = None) -> Axes:
    """The fall in n log(RSS/n) from the best model of one size to the best of the next.

    Lines show the rise in the penalties of AIC, AICc and BIC, as Li (2017) defines them. A
    criterion prefers the larger of the two models where the bar is above its line.

    Parameters
    ----------
    models
        From `all_subsets`.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> ax = rt.plots.gain_and_penalty(rt.all_subsets("y ~ .", rt.load_dataset("hald")))
    >>> [label.get_text() for label in ax.get_xticklabels()]
    ['0→1', '1→2', '2→3', '3→4']
    """
    require_models(models)
    table = models.best_by_size([aic, aicc, bic])
    if len(table) < 2:
        raise RegselError("All these models have one size. Offer a predictor that is not forced.")
    misfit = models.n_cases * np.log(table["rss"].to_numpy() / models.n_cases)
    gains, sizes = -np.diff(misfit), table["size"].tolist()
    places = np.arange(len(gains))
    ax = axes(ax)
    ax.bar(places, gains, 0.6, color=SKY)
    for rule, color, dashes in [(bic, RED, "-"), (aicc, GREEN, "--"), (aic, INK, ":")]:
        penalties = np.diff(table[rule.name].to_numpy() - misfit)
        edges = np.repeat(np.arange(len(gains) + 1) - 0.5, 2)[1:-1]
        ax.plot(edges, np.repeat(penalties, 2), dashes, color=color, label=f"{rule.label} penalty")
    ax.set_yscale("asinh", linear_width=1)
    top = 1.3 * ax.dataLim.y1
    ticks = [tick for tick in (0, 1, 2, 4, 10, 30, *10 ** np.arange(2, 10)) if tick < top]
    set_ticks(ax.yaxis, ticks)
    ax.set_xticks(places, [f"{sizes[place]}→{sizes[place + 1]}" for place in places])
    ax.tick_params(axis="x", rotation=90 if len(gains) > 10 else 0)
    ax.set(xlabel="Step in size", ylabel="Fall in misfit (bars)", ylim=(min(0, *gains), top))
    legend_above(ax)
    return ax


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
    n = np.unique(
        np.geomspace(  #: The ends of a growing sample.
            FEWEST_CASES, MOST_CASES, 160
        ).round()
    ).astype(int)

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
    set_ticks(ax.yaxis, ticks, ",")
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


@styled()
def penalty_by_size(
    n_cases: int,
    n_candidates: int | Iterable[int] = (5, 20, 100),
    ax: Axes | None = None,
    *,
    mu: float | ModelPrior = UNIFORM,
) -> Axes:
    """The penalty α for one more predictor, against the number that the model already has.

    The slopes have the g-prior with g = n. A dashed line marks the penalty at μ = ½, which is
    log(1 + n) at every size. Sizes go up to 20.

    Parameters
    ----------
    n_cases
        n.
    n_candidates
        k, the number of candidate columns; or up to three values of it, for a curve each.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.
    mu
        A prior from ``rt.priors.beta``, or a fixed μ.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.plots.penalty_by_size(45, 5).lines[0].get_ydata().round(2)
    array([7.05, 5.21, 3.83, 2.44, 0.61])
    """
    n, prior = whole_number("n_cases", n_cases, least=3), as_model_prior(mu)
    given = list(n_candidates) if isinstance(n_candidates, Iterable) else [n_candidates]
    counts = [whole_number("n_candidates", k, least=1) for k in given]
    if not 1 <= len(counts) <= len(MARKERS):
        raise RegselError("Give one to three numbers of candidates, as in n_candidates=[5, 20].")
    ax = axes(ax)
    for k, color, marker in zip(counts, COLOURS, MARKERS, strict=False):
        sizes = np.arange(min(k, n - 2, LARGEST_SIZE + 1))
        penalties = size_penalty(prior, n, sizes, k)
        ax.plot(sizes, penalties, color=color, marker=marker, markersize=5, label=f"k = {k:,}")
    ax.axhline(np.log1p(n), color=INK, linestyle="--", linewidth=1.5, label="μ = ½, any k")
    ax.axhline(0, color=GREY, linewidth=0.8)
    size_axis(ax)
    ax.set(xlabel="Predictors already in the model, p", ylabel="Penalty α for one more")
    legend_above(ax)
    return ax
