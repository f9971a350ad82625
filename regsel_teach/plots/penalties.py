"""What changes as the penalty α rises."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit

from ..arrays import Floats
from ..errors import RegselError, finite_number
from ..search.subsets import Subsets
from ..weights.by_size import BySize
from ..weights.weighting import log_odds_from_alpha
from .arguments import require_models
from .marks import alpha_axis, mark_named_penalties
from .style import BLUE, COLOURS, PALE, axes, styled
from .term_rows import TermRows

#: Past every named penalty: log n is 18 for the most cases that a design can have.
HIGHEST_ALPHA = 40.0
MOST_NAMED_LINES = 14


def alphas_between(low: float, high: float) -> Floats:
    """Enough values for a smooth curve, evenly spaced along an `alpha_axis`."""
    return 2 * np.sinh(np.linspace(np.arcsinh(low / 2), np.arcsinh(high / 2), 121))


def path_rows(models: Subsets, of: str = "fpe_alpha") -> TermRows:
    """Rows for the terms that survive the highest penalties."""
    last_seen = dict.fromkeys(models.terms, -np.inf)
    for winner in models.alpha_path(of).itertuples():
        last_seen |= dict.fromkeys(winner.terms, winner.alpha_to)
    return TermRows.of(models.terms, list(last_seen.values()))


@styled()
def alpha_path(
    models: Subsets, ax: Axes | None = None, *, of: str = "fpe_alpha", up_to: float | None = None
) -> Axes:
    """For each term, the ranges of α over which the winning model has it.

    α is the penalty in equation (3) of Liang (2002).

    Parameters
    ----------
    models
        From `all_subsets`.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.
    of
        "fpe_alpha" follows the model with the least score, and "posterior" the most probable one.
    up_to
        The α at which the axis ends. By default, past the last change of winner.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.plots.alpha_path(rt.all_subsets("y ~ .", rt.load_dataset("hald"))).get_xlabel()
    'Penalty α'
    """
    require_models(models)
    path, rows = models.alpha_path(of), path_rows(models, of)
    high = max(HIGHEST_ALPHA, 2 * path["alpha_from"].max()) if up_to is None else up_to
    path = path[(path["alpha_to"] > 0) & (path["alpha_from"] < high)]
    starts, ends = np.clip(path[["alpha_from", "alpha_to"]].to_numpy().T, 0, high)
    included = np.array([models.design.space.select(terms) for terms in path["terms"]])
    winner, row = np.nonzero(rows.take(included))

    ax = axes(ax, rows.height(besides=1.5))
    alpha_axis(ax, 0, high)
    rows.label(ax)
    widths = (ends - starts)[winner]
    ax.barh(row, widths, 0.62, starts[winner], color=BLUE, edgecolor="white", linewidth=0.8)
    mark_named_penalties(ax, models.design)
    ax.set_ylabel("In the winning model")
    return ax


@styled()
def inclusion_by_alpha(models: Subsets, ax: Axes | None = None) -> Axes:
    """Each term's inclusion probability against α, under equation (10) of Liang (2002).

    Of many terms, the most probable at α = 2 are named and the rest are grey.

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
    >>> rt.plots.inclusion_by_alpha(models).get_ylabel()
    'Inclusion probability'
    """
    require_models(models)
    by_size = BySize(models.scored)
    alphas = alphas_between(0, HIGHEST_ALPHA)
    curves = np.array([by_size.at(alpha).inclusion[0] for alpha in alphas])
    rows = TermRows.of(models.terms, by_size.at(2).inclusion[0], MOST_NAMED_LINES)

    ax = axes(ax, height=4.4)
    alpha_axis(ax, 0, HIGHEST_ALPHA)
    ax.plot(alphas, np.delete(curves, rows.shown, axis=1), color=PALE, linewidth=1)
    # A legend in the order of the curves, as they stand at α = 2, is easier to match to them.
    for rank, row in enumerate(np.argsort(-by_size.at(2).inclusion[0][rows.shown], kind="stable")):
        lap, place = divmod(rank, len(COLOURS))
        curve, label = curves[:, rows.shown[row]], rows.labels[row]
        ax.plot(alphas, curve, "--" if lap else "-", color=COLOURS[place], label=label)
    named = ax.lines[-len(rows.shown) :]
    labels = [str(line.get_label()) for line in named]  # Unless given, "_x" would be left out.
    ax.legend(named, labels, loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=0.3)
    ax.set(ylim=(-0.02, 1.02), ylabel="Inclusion probability")
    mark_named_penalties(ax, models.design)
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
