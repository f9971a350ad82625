"""How a penalty and a prior correspond: the two rankings, the link, and where they part."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit

from ..errors import RegselError, finite_number
from ..scores.criteria import fpe_alpha
from ..search.subsets import Subsets
from ..weights.by_size import BySize
from ..weights.link import log_odds_from_alpha
from .arguments import require_models
from .marks import alpha_axis, dots, mark_named_penalties
from .penalties import HIGHEST_ALPHA, alphas_between
from .style import BLUE, COLOURS, ORANGE, axes, styled

N_BEST = 150


@styled()
def score_and_probability(
    models: Subsets,
    alpha: float = 2,
    mu: float | None = None,
    ax: Axes | None = None,
    *,
    boltzmann: bool = False,
) -> Axes:
    """Posterior probability against FPE with penalty α, for the 150 models that score best.

    Parameters
    ----------
    models
        From `all_subsets`.
    alpha
        The penalty of the score, equation (3) of Liang (2002).
    mu
        The prior probability of a predictor in equation (10). By default it is linked to `alpha`.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.
    boltzmann
        Whether to add the curve of the Boltzmann weights, equation (15).

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> rt.plots.score_and_probability(models, mu=0.2).get_ylabel()
    'Posterior probability at μ = 0.2'
    """
    require_models(models)
    rule, weights = fpe_alpha(alpha), models.boltzmann(alpha)
    posterior = models.posterior(alpha) if mu is None else models.posterior(mu=mu)
    table = models.table([rule], top=N_BEST)
    scores = table[rule.name].to_numpy()
    ax = axes(ax)
    probabilities = table["terms"].map(posterior.probability).to_numpy()
    dots(ax, scores, probabilities, BLUE, size=6, alpha=0.7, mew=0, label="A model")
    if boltzmann:
        grid = np.linspace(scores[0], scores[-1], 400)
        fall = np.exp(-(grid - scores[0]) / (2 * models.sigma2_full))
        highest = weights.probability(weights.best)
        ax.plot(grid, highest * fall, color=ORANGE, zorder=1, label="Boltzmann weights")
    ax.set_xlabel(rf"FPE$_\alpha$ at α = {alpha:g} (lower is better)")
    ax.set_ylabel(f"Posterior probability at μ = {posterior.mu:.3g}")
    ax.legend(loc="upper right")
    return ax


@styled()
def link(models: Subsets, scales: Iterable[float] = (1,), ax: Axes | None = None) -> Axes:
    """The prior probability μ that Liang (2002) pairs with each penalty α.

    Parameters
    ----------
    models
        From `all_subsets`.
    scales
        Numbers to multiply the response by, as a change of units does. Each gets a curve.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> rt.plots.link(models, scales=[1, 0.001]).get_ylabel()
    'Prior μ'
    """
    require_models(models)
    factors = [finite_number("Each scale", scale) for scale in np.atleast_1d(np.array(scales))]
    if not factors or min(factors) <= 0:
        raise RegselError("Give one or more positive scales, such as scales=[1, 0.001].")
    alphas, ax = alphas_between(-3, HIGHEST_ALPHA), axes(ax, height=4.2)
    styles = zip(cycle(COLOURS), cycle(["-", "--", "-."]))
    for scale, (color, dashes) in zip(factors, styles, strict=False):
        mu = expit(log_odds_from_alpha(alphas, models.n_cases, models.sigma2_full * scale**2))
        label = "Original units" if scale == 1 else f"Response × {scale:g}"
        ax.plot(alphas, mu, dashes, color=color, label=label)
    alpha_axis(ax, -3, HIGHEST_ALPHA)
    ax.set(ylim=(-0.03, 1.03), ylabel="Prior μ")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    mark_named_penalties(ax, models.design, gap=0.065)
    return ax


@styled()
def distance_by_alpha(models: Subsets, ax: Axes | None = None) -> Axes:
    """The total variation between the posterior and the Boltzmann weights, against α.

    Theorem 2.1 of Liang (2002) is a good approximation where the curve is near 0.

    Parameters
    ----------
    models
        From `all_subsets`.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> rt.plots.distance_by_alpha(models).get_ylabel()
    'Total variation'
    """
    require_models(models)
    by_size, alphas = BySize(models.scored), alphas_between(0, HIGHEST_ALPHA)
    ax = axes(ax, height=4.2)
    ax.plot(alphas, [by_size.at(alpha).distance for alpha in alphas], color=BLUE)
    alpha_axis(ax, 0, HIGHEST_ALPHA)
    ax.set(ylim=(-0.02, 1.02), ylabel="Total variation")
    mark_named_penalties(ax, models.design)
    return ax
