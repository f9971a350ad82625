"""Theorem 2.1 in pictures: how near the posterior is to the Boltzmann weights."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..arrays import Floats, Ints
from ..scores.criteria import fpe_alpha
from ..scores.fitting import lowest
from ..search.subsets import Subsets
from ..weights.by_size import histogram
from ..weights.posterior import Posterior
from .arguments import require_models, require_posterior
from .lines import ends_of
from .marks import bars, dots
from .style import BLUE, INK, ORANGE, axes, styled

MOST_POINTS = 4000
#: A model is drawn as underfitting if its variance estimate exceeds the full model's by this share.
UNDERFIT = 0.5
N_BEST = 150


def round_edges(low: float, high: float) -> Floats:
    """The edges of some 20 to 40 bins of a round width."""
    return np.array(MaxNLocator(40, steps=[1, 2, 2.5, 5]).tick_values(low, max(high, low + 1)))


def draw_histogram(
    ax: Axes, edges: Floats, heights: Floats, color: str, outline: bool, label: str | None = None
) -> None:
    """Filled bars, or an outline to lay over them."""
    if outline:
        steps = np.r_[0, np.repeat(heights, 2), 0]
        ax.plot(np.repeat(edges, 2), steps, color=color, linewidth=1.8, label=label)
    else:
        centres, widths = (edges[:-1] + edges[1:]) / 2, 0.92 * np.diff(edges)
        bars(ax, centres, heights, widths, color=color, label=label)


@styled()
def cp_distribution(
    posterior: Posterior,
    ax: Axes | None = None,
    *,
    edges: Floats | None = None,
    outline: bool = False,
    label: str | None = None,
    color: str = BLUE,
) -> Axes:
    """The distribution of Cp over the models, as in Figure 1 of Liang (2002).

    To compare two distributions, draw the second on the same `ax` with the same `edges`, as an
    `outline`. The end bins also hold whatever lies beyond them.

    Parameters
    ----------
    posterior
        Probabilities over models, from ``models.posterior(...)``, `sample_models` or the like.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.
    edges
        The edges of the bins. By default, round ones that hold nearly all the probability.
    outline
        Whether to draw a line in place of filled bars.
    label, color
        The entry in the legend, and any Matplotlib colour.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models, edges = rt.all_subsets("steam ~ .", rt.load_dataset("steam")), np.arange(5, 21)
    >>> ax = rt.plots.cp_distribution(models.posterior(), edges=edges, label="Posterior")
    >>> ax = rt.plots.cp_distribution(models.boltzmann(), ax, edges=edges, outline=True, color="k")
    """
    require_posterior(posterior)
    rows = np.flatnonzero(posterior.probabilities > 1e-18)
    scores, weights = posterior.scored.scores("cp", rows), posterior.probabilities[rows]
    if edges is None:
        edges = round_edges(
            *np.quantile(scores, [0, 0.998], method="inverted_cdf", weights=weights)
        )
    edges = np.asarray(edges, float)
    heights = histogram(scores, weights[None], edges)[0]
    ax = axes(ax)
    draw_histogram(ax, edges, heights, color, outline, label)
    ax.update_datalim([(edges[0], 0), (edges[-1], heights.max())])
    ax.autoscale_view()
    ax.set_ylim(0, 1.05 * max(a.dataLim.y1 for a in ax.get_shared_y_axes().get_siblings(ax)))
    ax.set(xlabel="Cp", ylabel="Probability")
    if label:
        ax.legend()
    return ax


def _log_probabilities(posterior: Posterior, rows: Ints) -> Floats:
    """From the log weights, since the probabilities of poor models round to 0."""
    best = np.argmax(posterior.probabilities)
    logs = posterior.weighting.log_weight(posterior.scored.fit(np.r_[best, rows]))
    return logs[1:] - logs[0] + np.log(posterior.probabilities[best])


@styled()
def exact_vs_approximate(models: Subsets, alpha: float = 2, ax: Axes | None = None) -> Axes:
    """Each model's log posterior probability, by equation (10) and by Theorem 2.1.

    Of very many models, the most probable and a random sample of the rest are drawn.

    Parameters
    ----------
    models
        From `all_subsets`.
    alpha
        The penalty. The prior is the one that Liang (2002) links to it.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> rt.plots.exact_vs_approximate(models, alpha=2).get_xlabel()
    'Exact log probability, equation (10)'
    """
    require_models(models)
    posterior, rows = models.posterior(alpha), np.arange(min(len(models), MOST_POINTS))
    if len(models) > MOST_POINTS:
        sample = np.random.default_rng(0).integers(len(models), size=MOST_POINTS // 2)
        rows = np.union1d(lowest(-posterior.probabilities, MOST_POINTS // 2), sample)
    exact = _log_probabilities(posterior, rows)
    approximate = _log_probabilities(models.boltzmann(alpha), rows)
    fit = models.scored.fit(rows)
    underfits = fit.rss / fit.residual_df / fit.sigma2_full - 1 > UNDERFIT

    ax = axes(ax)
    for chosen, color, marker, label in [
        (~underfits, BLUE, "o", f"Fits: ε ≤ {UNDERFIT}"),
        (underfits, ORANGE, "v", f"Underfits: ε > {UNDERFIT}"),
    ]:
        style = {"marker": marker, "alpha": 0.7, "mew": 0, "label": label}
        dots(ax, exact[chosen], approximate[chosen], color, size=6, **style)
    ax.plot(ends_of(exact), ends_of(exact), "--", color=INK, linewidth=1, label="Equal")
    ax.set(xlabel="Exact log probability, equation (10)", title=posterior.weighting.title)
    ax.set_ylabel("Approximation, equation (15)")
    ax.legend(loc="lower right")
    return ax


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
