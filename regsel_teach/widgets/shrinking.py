"""Best subsets, the lasso and ridge as one penalty with three powers, and so as three priors.

Each minimises RSS + α σ̂²ₖ Σ |tⱼ|^q, where tⱼ is a standardised slope in units of σ̂ₖ/√n. The power
q is 0, 1 or 2, and the prior on each tⱼ is in proportion to exp(−α |tⱼ|^q / 2).
"""

import ipywidgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..arrays import Floats
from ..design.design import Design
from ..plots.arguments import require_models
from ..plots.lines import padded
from ..plots.marks import dots, many_lines, set_ticks
from ..plots.style import BLUE, GREY, INK, RED, short_label, styled
from ..plots.tuning import path_styles
from ..prediction.folds import Training
from ..prediction.penalties import Penalised, matching_penalty
from ..scores.fitting import least_squares_slopes
from ..search.subsets import Subsets
from .canvas import new_figure
from .controls import dropdown, row, slider
from .live import Live

POWERS = {"subsets": 0, "lasso": 1, "ridge": 2}
CHOICES = [("Best subsets, q = 0", "subsets"), ("Lasso, q = 1", "lasso"), ("Ridge, q = 2", "ridge")]
ALPHAS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100)
GRID = np.geomspace(ALPHAS[0], ALPHAS[-1], 400)
T = np.linspace(-6, 6, 601).round(6)
ALT = (
    "Three linked panels: the prior on one slope; its estimate against the least-squares value; "
    "and the path of every slope in the data as the penalty rises."
)


@styled()
def three_priors(models: Subsets) -> Live:
    """Drag the penalty α, or the prior's height; the other follows, and so does the fit.

    Best subsets, the lasso and ridge each minimise RSS + α σ̂²ₖ Σ |tⱼ|^q, with q = 0, 1 and 2. Here
    tⱼ is a standardised slope in units of σ̂ₖ/√n. The controls are `method` and `alpha`.

    Parameters
    ----------
    models
        From `all_subsets`. Its `max_size` binds only the subsets.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.three_priors(rt.all_subsets("y ~ .", rt.load_dataset("hald")))
    >>> widget.set(method="ridge", alpha=0.5)  # doctest: +ELLIPSIS
    Ridge at λ = 0.5: the most probable slopes under a normal prior. ...
    >>> widget.close()
    """
    require_models(models)
    design = models.design
    to_t = design.problem.lengths[:-1] / np.sqrt(design.sigma2_full)
    paths = {method: to_t * _slopes(models, method, GRID) for method in POWERS}
    at_stops = {method: to_t * _slopes(models, method, np.array(ALPHAS)) for method in POWERS}
    every = np.vstack([*paths.values(), *at_stops.values()])
    styles = path_styles(every)

    figure, (prior, rule, path) = new_figure(1, 3, height=3.1, width_ratios=[3, 3, 4.4])
    _frame(prior, rule, path, every)
    named = [column for column, style in enumerate(styles) if style.named]
    keys = [Line2D([], [], color=styles[j].colour, linestyle=styles[j].dashes) for j in named]
    names = [short_label(design.columns[j], 14) for j in named]
    figure.legend(keys, names, loc="outside right center", handlelength=1.2, fontsize=9)
    colours, dashes, _ = map(list, zip(*styles, strict=True))

    def draw(method: str, alpha: float) -> str:
        _draw_prior(prior, POWERS[method], alpha)
        rule.plot(T, estimate(T, POWERS[method], alpha), color=BLUE)
        rule.plot(T, T, ":", color=GREY, linewidth=1)
        many_lines(path, GRID, paths[method].T, color=colours, ls=dashes, lw=1.8)
        path.axvline(alpha, color=INK, linewidth=1)
        slopes = at_stops[method][ALPHAS.index(alpha)]
        path.scatter(np.full(len(slopes), alpha), slopes, 30, colours, zorder=3, clip_on=False)
        kept = f"Slopes that are not 0: {np.count_nonzero(slopes)} of {len(slopes)}."
        return f"{_describe(design, method, alpha)} {kept}"

    by_alpha = slider("Penalty α", ALPHAS, 2)
    by_height = slider("Prior at t = 1", ALPHAS, 2, lambda alpha: f"{np.exp(-alpha / 2):.3g}")
    same_stop = ipywidgets.jslink((by_alpha, "index"), (by_height, "index"))
    method = dropdown("Method", CHOICES, "lasso")
    controls, rows = {"method": method, "alpha": by_alpha}, [row(by_alpha, by_height), row(method)]
    return Live(draw, controls, figure, alt=ALT, rows=rows, links=[same_stop])


def estimate(t: Floats, power: int, alpha: float) -> Floats:
    """The u of least (t − u)² + α |u|^q: what becomes of a least-squares slope t, on its own.

    >>> [estimate(np.array([0.5, 3.0]), power, 2).tolist() for power in (0, 1)]
    [[0.0, 3.0], [0.0, 2.0]]
    """
    if power == 0:
        return np.where(t**2 > alpha, t, 0)
    if power == 1:
        return np.sign(t) * np.maximum(abs(t) - alpha / 2, 0)
    return t / (1 + alpha)


def _slopes(models: Subsets, method: str, alphas: Floats) -> Floats:
    design, scored = models.design, models.scored
    if method != "subsets":
        return Penalised.of(Training.on_all(design)).slopes(
            method, matching_penalty(design, method, alphas)
        )
    rows = scored.best_of_each_size()
    scores = scored.rss[rows] + alphas[:, None] * scored.sizes[rows] * design.sigma2_full
    columns = scored.included(rows)[:, design.term_of_column]
    return least_squares_slopes(design.problem, columns)[scores.argmin(axis=1)]


def _describe(design: Design, method: str, alpha: float) -> str:
    if method == "subsets":
        return f"Best subsets at α = {alpha:g}: the prior is a spike at 0, and flat elsewhere."
    name, prior = ("The lasso", "Laplace") if method == "lasso" else ("Ridge", "normal")
    penalty = matching_penalty(design, method, alpha)
    return f"{name} at λ = {penalty:.3g}: the most probable slopes under a {prior} prior."


def _draw_prior(ax: Axes, power: int, alpha: float) -> None:
    heights = np.where(T == 0, 1, np.exp(-alpha * abs(T) ** power / 2))
    ax.fill_between(T, heights, color=BLUE, alpha=0.15, linewidth=0)
    ax.plot(T, heights, color=BLUE)
    dots(ax, 1, np.exp(-alpha / 2), RED, clip_on=False)


def _frame(prior: Axes, rule: Axes, path: Axes, slopes: Floats) -> None:
    ends, ticks = (T[0], T[-1]), [-4, 0, 4]
    prior.set(xlim=ends, xticks=ticks, ylim=(0, 1.05), yticks=[0, 0.5, 1], title="Prior")
    prior.set(xlabel="Slope t", ylabel="Height, relative to t = 0")
    rule.set(xlim=ends, ylim=ends, xticks=ticks, yticks=ticks, title="One slope alone")
    rule.set(xlabel="Least-squares t", ylabel="Estimate")
    path.set(xscale="log", xlim=(GRID[0], GRID[-1]), xlabel="Penalty α", ylabel="Slope t")
    path.set(ylim=padded(np.append(slopes, 0), 0.05), title="Path in the data")
    set_ticks(path.xaxis, [0.01, 0.1, 1, 10, 100])
