"""The α–μ widget: a penalty and a prior, which Theorem 2.1 shows to be one thing."""

import ipywidgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from scipy.special import expit

from ..arrays import Floats, Numbers
from ..display import format_number, format_terms
from ..errors import finite_number
from ..plots.arguments import require_models
from ..plots.marks import alpha_axis, bars, dots
from ..plots.style import BLUE, GREY, INK, ORANGE, RED, styled
from ..plots.term_rows import TermRows, draw_grid, draw_inclusion, frame_grid, frame_inclusion
from ..plots.theorem import draw_histogram, round_edges
from ..scores.criteria import fpe_alpha, named_penalties
from ..search.subsets import Subsets
from ..weights.by_size import BySize, Comparison
from ..weights.weighting import alpha_from_log_odds, log_odds_from_alpha
from .alpha_stops import alpha_grid, alpha_text, mu_text, stop_buttons
from .canvas import empty_figure
from .controls import row, slider
from .live import Live

ALT = (
    "Four linked panels: μ against α, the distribution of Cp, the most probable models and the "
    "inclusion probabilities, under the posterior (blue) and the Boltzmann weights (orange)."
)
N_MODELS = 8
_SIDE_BY_SIDE = ((BLUE, -0.19), (ORANGE, 0.19))
_BAR = 0.38
_ROUND_TOPS = np.outer(10.0 ** np.arange(-9, 1), [1, 1.5, 2, 3, 4, 6, 8]).ravel()


@styled()
def alpha_mu(models: Subsets, alpha: float = 2) -> Live:
    """Drag the penalty α or the prior inclusion probability μ; the other follows.

    The panels set the posterior, equation (10) of Liang (2002), beside the Boltzmann weights of
    the score with penalty α, equation (15). The control is `alpha`.

    Parameters
    ----------
    models
        From `all_subsets`.
    alpha
        Where the sliders start. It becomes one of their stops.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.alpha_mu(rt.all_subsets("y ~ .", rt.load_dataset("hald")))
    >>> widget.set(alpha=5)  # doctest: +ELLIPSIS
    At α = 5.00 and μ = 0.0127, the total variation is ...
    """
    require_models(models)
    design, start = models.design, finite_number("alpha", alpha)
    link = design.n_cases, design.sigma2_full
    stops = named_penalties(design.n_cases, design.n_predictors)
    grid = alpha_grid([start, *stops.values()])
    if grid[0] < (even_odds := float(alpha_from_log_odds(0, *link))) < grid[-1]:
        stops["μ = ½"] = even_odds
        grid = alpha_grid([start, *stops.values()])

    def mu_at(alpha: float) -> str:
        return mu_text(log_odds_from_alpha(alpha, *link))

    # Sliders linked through Python chase each other's rounding for ever. These two share one
    # grid and are linked in the browser. The value of both is α.
    by_alpha = slider("Penalty α", grid, start, alpha_text)
    by_mu = slider("Prior μ", grid, start, mu_at)
    same_stop = ipywidgets.jslink((by_alpha, "index"), (by_mu, "index"))

    edges = cp_edges(models)
    by_size = BySize(models.scored, N_MODELS, edges)
    rows = TermRows.of(design.terms, by_size.at(start).inclusion[0])
    figure = empty_figure(rows.height(besides=1.6, least=3.2))
    dashboard = Dashboard(figure, models, rows, edges, grid)

    def draw(alpha: float) -> str:
        comparison = by_size.at(alpha)
        dashboard.draw(alpha, comparison)
        setting = f"At α = {alpha_text(alpha)} and μ = {mu_at(alpha)}"
        return f"{setting}, {_closeness(comparison)} {_choices(models, comparison)}"

    above = [row(by_alpha, by_mu), stop_buttons(by_alpha, stops)]
    widget = Live(draw, {"alpha": by_alpha}, figure, alt=ALT, rows=above, links=[same_stop])
    # Each move reaches the kernel twice, once from each slider. Draw at whichever comes first.
    by_mu.observe(lambda change: widget.anticipate(alpha=change.new), "value")
    return widget


def _closeness(comparison: Comparison) -> str:
    posterior, boltzmann = (format_number(mean, 2) for mean in comparison.mean_cp)
    return (
        f"the total variation is {comparison.distance:.3f}. "
        f"Mean Cp: posterior {posterior}, Boltzmann {boltzmann}."
    )


def _choices(models: Subsets, comparison: Comparison) -> str:
    posterior, fpe = (format_terms(models.scored.model(r).terms) for r in comparison.best_rows)
    probability = f"probability {format_number(comparison.probabilities[0, 0])}"
    if posterior == fpe:
        return f"The prior and the penalty choose the same model ({probability}): {posterior}."
    return f"The best models differ. Posterior ({probability}): {posterior}. Least FPE: {fpe}."


def cp_edges(models: Subsets) -> Floats:
    """Bins that hold nearly all the probability, from α = 0 to the highest named penalty."""
    highest = max(named_penalties(models.n_cases, models.n_predictors).values())
    winners = [models.best(fpe_alpha(alpha)).score("cp") for alpha in (0, 2, highest)]
    # Around a winner, Cp spreads roughly as a χ² on k degrees of freedom does.
    return round_edges(min(winners), max(winners) + 2 + 2.5 * np.sqrt(models.n_predictors))


class Dashboard:
    """The four panels. It lays out what never changes, and draws the rest for one α at a time."""

    def __init__(
        self, figure: Figure, models: Subsets, rows: TermRows, edges: Floats, alphas: list[float]
    ) -> None:
        self._models, self._rows, self._edges = models, rows, edges
        left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=[1, 1.85])[0]
        self._link, self._cp = left.subplots(2, gridspec_kw={"hspace": 0.02})
        grid_inches = figure.get_figheight() - 1.5
        (self._top, key), (self._grid, self._inclusion) = right.subplots(
            2, 2, width_ratios=[1.45, 1], height_ratios=[0.8, grid_inches]
        )
        self._frame_link(np.array(alphas))
        self._cp.set(xlim=edges[[0, -1]], ylabel="Probability")
        self._cp.set_xlabel("Cp (last bar: all higher)")

        n_models = min(N_MODELS, len(models))
        frame_grid(self._grid, rows, n_models)
        self._grid.set(xticks=[], xlabel="A column is a model")
        self._top.set(xlim=self._grid.get_xlim(), xticks=[], title="Most probable models")
        self._top.set_ylabel("Prob.")
        for ax in (self._cp, self._top):
            ax.set_ylim(0, 1.15)
            ax.set_yticks([0, 1], ["0", "          "])  # `_rescale` writes in this space.
        frame_inclusion(self._inclusion, rows, named=False)
        _draw_key(key)
        left.align_ylabels()

    def _frame_link(self, alphas: Floats) -> None:
        # In extreme units μ is all but 0 or 1 at every α, and only its log odds are seen to move.
        self._in_log_odds = np.ptp(expit(self._log_odds(alphas))) < 0.05
        ax, design = self._link, self._models.design
        named = np.array([*named_penalties(design.n_cases, design.n_predictors).values()])
        ax.plot(alphas, self._height(alphas), color=GREY)
        dots(ax, named, self._height(named), GREY, size=5, mfc="white")
        alpha_axis(ax, alphas[0], alphas[-1])
        ax.set(ylabel="logit μ" if self._in_log_odds else "Prior μ")
        ax.set_ylim(ax.get_ylim() if self._in_log_odds else (-0.05, 1.05))

    def _log_odds(self, alpha: Numbers) -> Numbers:
        return log_odds_from_alpha(alpha, self._models.n_cases, self._models.sigma2_full)

    def _height(self, alpha: Numbers) -> Numbers:
        return self._log_odds(alpha) if self._in_log_odds else expit(self._log_odds(alpha))

    def draw(self, alpha: float, comparison: Comparison) -> None:
        """Everything that depends on α."""
        height, left, bottom = self._height(alpha), self._link.viewLim.x0, self._link.viewLim.y0
        self._link.plot([left, alpha, alpha], [height, height, bottom], ":", color=RED, lw=1.2)
        dots(self._link, alpha, height, RED, size=9, clip_on=False)

        posterior, boltzmann = _rescale(self._cp, comparison.cp_histogram)
        draw_histogram(self._cp, self._edges, posterior, BLUE, outline=False)
        draw_histogram(self._cp, self._edges, boltzmann, ORANGE, outline=True)

        heights = _rescale(self._top, comparison.probabilities)
        for which, (color, shift) in enumerate(_SIDE_BY_SIDE):
            bars(self._top, np.arange(heights.shape[1]) + shift, heights[which], _BAR, color=color)
            shares = comparison.inclusion[which]
            draw_inclusion(self._inclusion, self._rows, shares, color, shift, _BAR)
        choice = heights[1].argmax()
        place = choice + _SIDE_BY_SIDE[1][1], heights[1, choice] + 0.09
        dots(self._top, *place, INK, marker="v", size=6, clip_on=False)
        draw_grid(self._grid, self._rows, self._models.scored.included(comparison.rows))


def _rescale(ax: Axes, probabilities: Floats) -> Floats:
    """Heights as shares of a round number, written by the top tick. New limits would be slower."""
    top = _ROUND_TOPS[np.searchsorted(_ROUND_TOPS, probabilities.max() * (1 - 1e-9))]
    label = f"{top:g}" if top >= 0.002 else f"{top:.1e}".replace(".0", "").replace("-0", "-")
    place, vertically, horizontally = ax.get_yaxis_text1_transform(7)
    ax.text(0, 1, label, transform=place, size=10, ha=horizontally, va=vertically)
    return probabilities / top


def _draw_key(ax: Axes) -> None:
    ax.set_axis_off()
    choice = Line2D([], [], color=INK, marker="v", markersize=6, linestyle="")
    handles = [Patch(color=BLUE), Patch(color=ORANGE), choice]
    labels = ["Posterior", "Boltzmann", r"Least FPE$_\alpha$"]
    key = ax.legend(handles, labels, loc="center", handlelength=1.2, labelspacing=0.25)
    key.set_in_layout(False)
