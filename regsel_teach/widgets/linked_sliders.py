"""The α–μ widget: a penalty and a prior, which Theorem 2.1 shows to be one thing."""

import ipywidgets

from ..display import format_number, format_terms
from ..errors import finite_number
from ..plots.arguments import require_models
from ..plots.dashboard import N_MODELS, Dashboard, cp_edges
from ..plots.style import styled
from ..plots.term_rows import TermRows
from ..scores.criteria import named_penalties
from ..search.subsets import Subsets
from ..weights.by_size import BySize, Comparison
from ..weights.link import alpha_from_log_odds, log_odds_from_alpha
from .alpha_stops import alpha_grid, alpha_text, mu_text, stop_buttons
from .canvas import empty_figure
from .controls import row, slider
from .live import Live

ALT = (
    "Four linked panels: μ against α, the distribution of Cp, the most probable models and the "
    "inclusion probabilities, under the posterior (blue) and the Boltzmann weights (orange)."
)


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
