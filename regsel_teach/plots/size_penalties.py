"""A prior on μ, read as a penalty that depends on the size of the model."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes

from ..errors import RegselError, whole_number
from ..priors.models import BetaMu, ModelPrior, as_model_prior
from ..priors.penalties import size_penalty
from .marks import legend_above
from .scores import size_axis
from .style import COLOURS, GREY, INK, axes, styled

LARGEST_SIZE = 20
MARKERS = "os^"
UNIFORM = BetaMu(1, 1)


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
