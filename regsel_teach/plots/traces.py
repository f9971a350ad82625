"""A sampler's chains, draw by draw."""

import numpy as np
from matplotlib.axes import Axes

from ..errors import RegselError, whole_number
from ..sampling.result import ModelSample
from ..scores.criteria import as_criterion
from .style import COLOURS, axes, short_label, styled

MOST_POINTS = 2000
LABELS = {"log_weight": "Log weight, below the best", "size": "Size of the model", "rss": "RSS"}


@styled()
def trace(
    sample: ModelSample, of: str = "log_weight", ax: Axes | None = None, *, chains: int = 4
) -> Axes:
    """A line for each of a few chains. Lines that keep apart mean that it has not converged.

    Parameters
    ----------
    sample
        The result of `rt.sample_models`.
    of
        ``"log_weight"``, ``"size"``, ``"rss"``, a criterion or a term. For a term, the lines show
        the share of the draws so far that have it.
    ax
        Where to draw. By default, a new figure.
    chains
        How many chains to show. They are evenly spaced from the one with the lowest average to
        the one with the highest, so no disagreement is hidden.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> sample = rt.sample_models("y ~ .", rt.load_dataset("hald"), draws=2000)
    >>> len(rt.plots.trace(sample, "cp").lines)
    4
    """
    if not isinstance(sample, ModelSample):
        raise RegselError(
            f"A trace needs the result of rt.sample_models, not a {type(sample).__name__}."
        )
    history = sample.history(of)
    n_shown = min(whole_number("chains", chains, least=1), sample.n_chains)
    ranks = np.linspace(0, sample.n_chains - 1, n_shown).round().astype(int)
    history = history[history.mean().sort_values(kind="stable").index[ranks]]
    if of in sample.design.terms:
        history, label = history.expanding().mean(), f"Share so far with {short_label(of)}"
    else:
        label = LABELS.get(of) or as_criterion(of).label
    history = history.iloc[:: 1 + len(history) // MOST_POINTS]
    ax = axes(ax)
    for place, (_, values) in enumerate(history.items()):
        color = COLOURS[place % len(COLOURS)]
        ax.plot(values.index + 1, values, color=color, linewidth=1.1, alpha=0.85)
    title = f"Showing {n_shown} of {sample.n_chains} chains"
    title += "" if sample.converged else ": not converged"
    ax.set(xlabel="Draw", ylabel=label, title=title)
    ax.margins(x=0)
    return ax
