"""Why AIC, AICc and BIC disagree: they see the same gain in fit, and have different penalties."""

import numpy as np
from matplotlib.axes import Axes

from ..errors import RegselError
from ..scores.criteria import aic, aicc, bic
from ..search.subsets import Subsets
from .arguments import require_models
from .marks import legend_above
from .style import GREEN, INK, RED, SKY, axes, styled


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
    ax.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.set_yticks([], minor=True)
    ax.set_xticks(places, [f"{sizes[place]}→{sizes[place + 1]}" for place in places])
    ax.tick_params(axis="x", rotation=90 if len(gains) > 10 else 0)
    ax.set(xlabel="Step in size", ylabel="Fall in misfit (bars)", ylim=(min(0, *gains), top))
    legend_above(ax)
    return ax
