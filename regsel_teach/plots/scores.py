"""Scores against the size of the model."""

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Numbers
from ..errors import RegselError, finite_number
from ..scores.criteria import Criterion, as_criterion
from ..scores.scored import ScoredModels
from ..search.subsets import Subsets
from .arguments import require_models
from .marks import dots, legend_above, ring, size_axis
from .style import BLUE, GREY, INK, axes, styled

#: More models of one size would only pile up. Evenly spaced ranks stand for them.
MOST_OF_A_SIZE = 200
SIZE_LABEL = "Size p (predictor columns)"
_GOLDEN = (5**0.5 - 1) / 2


def draw_scores(
    ax: Axes, scored: ScoredModels, rule: Criterion, shift: int = 0, worst_loss: float = np.inf
) -> float:
    """A cloud of the models, a line through the best of each size, and a ring round the winner.

    Sizes are moved right by `shift`, and models whose loss is over `worst_loss` are left out.
    Returns the winner's score.
    """
    losses, sign = rule.loss(scored.scores(rule)), -1 if rule.higher_is_better else 1
    cloud, line = [], []
    for size in scored.sizes[scored.best_of_each_size()].tolist():
        group = losses[scored.sizes == size]
        if np.isfinite(least := group.min()):
            line.append((size + shift, sign * least))
            others = np.sort(group[group < worst_loss])[1:]
            ranks = np.linspace(0, len(others) - 1, min(len(others), MOST_OF_A_SIZE)).astype(int)
            # Multiples of the golden ratio scatter the points evenly, with no random numbers.
            jitter = 0.36 * ((np.arange(len(ranks)) * _GOLDEN + 0.5) % 1 - 0.5)
            cloud.append([size + shift + jitter, sign * others[ranks]])
    if not line:
        raise RegselError(f"{rule.label} is undefined for every model. Use another criterion.")
    sizes, scores = np.transpose(line)
    best = np.argmin(sign * scores)
    if sign * scores[best] > worst_loss:
        raise RegselError(f"No model scores that well: the best has {scores[best]:.4g}.")
    x, y = np.hstack(cloud)
    dots(ax, x, y, GREY, size=4, alpha=0.55, mew=0, label="Other models")
    inside = sign * scores <= worst_loss
    ax.plot(sizes[inside], scores[inside], "o-", color=BLUE, ms=5, label="Best of each size")
    ring(ax, sizes[best], scores[best], label="Best of all", clip_on=False, in_layout=False)
    size_axis(ax)
    return float(scores[best])


def magnify_near(ax: Axes, best: float) -> None:
    """Fix the limits, on a y scale that tells good models apart and still holds the worst."""
    low, high = ax.dataLim.intervaly
    unit = (high - low) / 60 or abs(best) / 60 or 1.0

    def squeeze(score: Numbers) -> Numbers:
        return np.arcsinh((score - best) / unit)

    def restore(height: Numbers) -> Numbers:
        return best + unit * np.sinh(height)

    ax.set_yscale("function", functions=(squeeze, restore))
    ticks = restore(np.linspace(squeeze(low), squeeze(high), 4))
    digits = -int(np.floor(np.log10(unit / 2)))
    ax.set_yticks(np.unique(ticks.round(digits)))
    ax.set_ylim(restore(squeeze(low) - 0.6), restore(squeeze(high) + 0.6))
    margin = 0.4 + ax.dataLim.width / 30
    ax.set_xlim(ax.dataLim.x0 - margin, ax.dataLim.x1 + margin)


@styled()
def criterion_by_size(
    models: Subsets,
    criterion: str | Criterion = "aic",
    ax: Axes | None = None,
    *,
    worst: float | None = None,
) -> Axes:
    """A criterion against size, for every model for which it is defined.

    Parameters
    ----------
    models
        From `all_subsets`.
    criterion
        A name such as "bic", or a `Criterion` such as ``rt.fpe_alpha(3)``.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.
    worst
        Leave out the models that score worse than this, so that the others are easier to see.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> rt.plots.criterion_by_size(models, "bic").get_ylabel()
    'BIC (lower is better)'
    """
    require_models(models)
    rule, ax = as_criterion(criterion), axes(ax)
    worst_loss = np.inf if worst is None else float(rule.loss(finite_number("worst", worst)))
    draw_scores(ax, models.scored, rule, worst_loss=worst_loss)
    ax.set(xlabel=SIZE_LABEL, ylabel=repr(rule))
    legend_above(ax)
    return ax


@styled()
def cp(models: Subsets, ax: Axes | None = None) -> Axes:
    """Mallows's plot. A model without bias lies near the line Cp = p′.

    Models far above the line are left out, since they would flatten the rest. Cp is from
    Mallows (1973), as cited by Liang (2002).

    Parameters
    ----------
    models
        From `all_subsets`.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.plots.cp(rt.all_subsets("y ~ .", rt.load_dataset("hald"))).get_xlabel()
    'Coefficients p′'
    """
    require_models(models)
    most = models.design.space.max_size + 1
    least_cp = models.best("cp").score("cp")
    worst_loss = max(4 * most, 2 * least_cp)
    ax = axes(ax)
    draw_scores(ax, models.scored, as_criterion("cp"), shift=1, worst_loss=worst_loss)
    ax.plot([0.5, most + 0.5], [0.5, most + 0.5], "--", color=INK, linewidth=1, label="Cp = p′")
    ax.set(xlabel="Coefficients p′", ylabel="Cp", xlim=(0.5, most + 0.5))
    ax.set_ylim(min(0, least_cp - worst_loss / 20), worst_loss)
    legend_above(ax)
    return ax
