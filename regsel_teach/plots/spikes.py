"""Each slope's posterior over the models: a spike at 0, and a curve for the models that have it."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from pandas.api.types import is_list_like

from ..arrays import Floats
from ..errors import RegselError, proportion, unknown_name
from ..scores.fitting import lowest
from ..weights.mixture import Mixture
from ..weights.posterior import Posterior
from .arguments import require_posterior
from .marks import dots, set_ticks
from .style import BLUE, GREY, INK, ORANGE, panels, short_label, styled

MOST_PANELS = 20
PANELS_IN_A_ROW = 5
#: A curve is drawn from at most this many t distributions. An interval uses them all.
MOST_COMPONENTS = 4000
#: The share of a curve's area that usually lies beyond each side of its panel.
TAIL = 0.002
#: A lower spike is not drawn, so that a curve far from 0 can fill its panel.
LEAST_SPIKE = 0.005
INTERVAL_HEIGHT = -0.07


@styled()
def slope_posteriors(
    posterior: Posterior,
    axes: Sequence[Axes] | None = None,
    *,
    columns: str | Iterable[str] | None = None,
    level: float = 0.95,
) -> list[Axes]:
    """The posterior of each slope, averaged over the models, with its spike at zero.

    The spike's height is the probability of the models without the column. The curve is the density
    of the slope in the other models, scaled so that its peak is their probability. The bar below is
    the interval from ``posterior.intervals(level)``.

    Parameters
    ----------
    posterior
        Probabilities over models, from ``models.g_posterior(...)``, `sample_models` or the like.
    axes
        Matplotlib axes to draw on, one for each column. By default, those of a new figure.
    columns
        Up to 20 design columns, or terms: a factor stands for all its columns. By default every
        column or, of more than 20, the 20 most probable.
    level
        The least probability that an interval holds.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> posterior = rt.all_subsets("y ~ .", rt.load_dataset("hald")).g_posterior()
    >>> axes = rt.plots.slope_posteriors(posterior, columns=["x1", "x3"])
    >>> [(ax.get_xlabel(), ax.get_title("left")) for ax in axes]
    [('x1', 'P(0) = 0.10'), ('x3', 'P(0) = 0.66')]
    """
    require_posterior(posterior)
    level, names = proportion("level", level), posterior.design.columns
    shown = _most_probable(posterior) if columns is None else _named(posterior, columns)
    if not 1 <= len(shown) <= MOST_PANELS:
        raise RegselError(
            f"This plot draws 1 to {MOST_PANELS} slopes, not {len(shown)}. "
            "Name predictors of the formula in columns=[...]."
        )
    n_rows = math.ceil(len(shown) / PANELS_IN_A_ROW)
    in_a_row = math.ceil(len(shown) / n_rows)
    drawn = panels(axes, len(shown), in_a_row, height=3.2 if n_rows == 1 else 2.3)
    panel_of = dict(zip(shown, drawn, strict=True))
    # The intercept's mixture comes first.
    for column, mixture in enumerate(posterior.average.coefficient_mixtures(), -1):
        if column in panel_of:
            _draw(panel_of[column], mixture, level)
            panel_of[column].set_xlabel(short_label(names[column], 18))
    for ax in drawn[::in_a_row]:
        ax.set_ylabel("Probability")
    if axes is None:
        _explain(drawn, level, len(names) if columns is None else len(shown))
    return drawn


def _most_probable(posterior: Posterior) -> list[int]:
    inclusion = posterior.inclusion.to_numpy()[posterior.design.term_of_column]
    return sorted(lowest(-inclusion, MOST_PANELS).tolist()) if len(inclusion) else []


def _named(posterior: Posterior, wanted: str | Iterable[str]) -> list[int]:
    design = posterior.design
    places = {
        term: np.flatnonzero(design.term_of_column == j).tolist()
        for j, term in enumerate(design.terms)
    }
    places |= {name: [column] for column, name in enumerate(design.columns)}
    chosen = []
    for name in wanted if is_list_like(wanted) else [wanted]:
        if str(name) not in places:
            raise unknown_name("column", name, places)
        chosen += places[str(name)]
    return list(dict.fromkeys(chosen))


def _draw(ax: Axes, mixture: Mixture, level: float) -> None:
    spike = float(mixture.spike)
    if mixture.weights.any():
        x, density = slab_curve(mixture)
        heights = (1 - spike) * density / density.max()
        ax.fill_between(x, heights, color=BLUE, alpha=0.2, linewidth=0)
        ax.plot(x, heights, color=BLUE)
        ax.locator_params(axis="x", nbins=3)
        # Matplotlib's shared exponent would print over the name of the column.
        ax.xaxis.set_major_formatter(partial(_tick, span=np.ptp(x)))
    else:
        ax.set_xticks([0])
    ax.axhline(0, color=GREY, linewidth=0.8)
    if spike >= LEAST_SPIKE:
        ax.plot([0, 0], [0, spike], color=ORANGE, linewidth=3, solid_capstyle="butt")
        dots(ax, 0, spike, ORANGE)
    ax.plot(np.ravel(mixture.interval(level)), [INTERVAL_HEIGHT] * 2, "|-", color=INK, markersize=7)
    ax.set(ylim=(2 * INTERVAL_HEIGHT, 1.06), title=f"P(0) = {spike:.2f}")
    set_ticks(ax.yaxis, [0, 0.5, 1])


def _tick(value: float, _position: int, span: float) -> str:
    return "0" if abs(value) < 1e-9 * span else f"{value:,.7g}".replace("-", "−")


def slab_curve(mixture: Mixture) -> tuple[Floats, Floats]:
    """Values of a slope, and its density there given that it is not 0."""
    shares = mixture.weights[0] / mixture.weights.sum()
    # Systematic sampling: a component is picked in proportion to its weight, and with no chance.
    order = np.argsort(mixture.centres[0])
    targets = (np.arange(MOST_COMPONENTS) + 0.5) / MOST_COMPONENTS
    picked = order[np.searchsorted(shares[order].cumsum(), targets)]
    kept, weights = np.arange(len(shares)), shares
    if len(shares) > MOST_COMPONENTS:
        kept, counts = np.unique(picked, return_counts=True)
        weights = counts / MOST_COMPONENTS
    centres, scales = mixture.centres, mixture.scales
    slab = Mixture(weights[None], centres[:, kept], scales[:, kept], mixture.df[kept])

    # Collinear models give a slope narrow peaks and wide ones, so points go where the weight is.
    offsets = np.resize(np.linspace(-3, 3, 25), MOST_COMPONENTS)
    near_peaks = np.sort(centres[0, picked] + offsets * scales[0, picked])[::20]
    (low,), (high,) = slab.interval(1 - 2 * TAIL)
    # With one or two degrees of freedom, the tails would squeeze the rest into a needle.
    (first,), (last,) = slab.interval(0.9)
    low, high = max(low, first - 2 * (last - first)), min(high, last + 2 * (last - first))
    x = np.union1d(np.linspace(low, high, 100), near_peaks.clip(low, high))
    return x, slab.cdf_and_density(x, np.zeros(len(x), np.intp))[1]


def _explain(drawn: list[Axes], level: float, n_columns: int) -> None:
    handles = [
        Line2D([], [], color=ORANGE, marker="o", linestyle="", label="The slope is 0"),
        Line2D([], [], color=BLUE, label="Its values otherwise"),
        Line2D([], [], color=INK, marker="|", label=f"{100 * level:g}% interval"),
    ]
    some = f"The {len(drawn)} most probable of {n_columns} columns"
    title = some if len(drawn) < n_columns else None
    drawn[0].figure.legend(handles=handles, loc="outside upper center", ncols=3, title=title)
