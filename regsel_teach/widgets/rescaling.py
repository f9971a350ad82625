"""At a fixed μ the posterior depends on the response's units. At a fixed α it does not."""

from scipy.special import logit

from ..display import Report, format_terms
from ..errors import finite_number, proportion
from ..plots.arguments import require_models
from ..plots.style import BLUE, styled
from ..plots.term_rows import TermRows, draw_inclusion, frame_inclusion, mark_inclusion
from ..search.subsets import Subsets
from ..weights.by_size import BySize
from ..weights.weighting import alpha_from_log_odds, log_odds_from_alpha
from .alpha_stops import alpha_text, mu_text
from .canvas import new_figure
from .controls import slider
from .live import Live

SCALES = [float(f"{digit}e{power}") for power in range(-4, 4) for digit in (1, 2, 5)] + [1e4]
ALT = (
    "Inclusion probabilities after the response is multiplied by a constant. On the left, at a "
    "fixed μ, they move with the constant. On the right, at a fixed α, they stay where they were."
)


@styled()
def units(models: Subsets, mu: float = 0.5, alpha: float = 2) -> Live:
    """Multiply the response by a constant, holding first `mu` and then `alpha` fixed.

    The bars are inclusion probabilities under equation (10) of Liang (2002). The control is
    `scale`.

    Parameters
    ----------
    models
        From `all_subsets`.
    mu
        The prior probability of a predictor, which the left panel holds fixed.
    alpha
        The penalty, which the right panel holds fixed.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.units(rt.all_subsets("steam ~ .", rt.load_dataset("steam")))
    >>> widget.set(scale=0.001).readout.parts[0]
    'Fixed μ = 0.5 now means α = 13.06. The best model has size 2: fatty_acid + temperature.'
    """
    require_models(models)
    log_odds, alpha = logit(proportion("mu", mu)), finite_number("alpha", alpha)
    by_size = BySize(models.scored)

    def other_settings(scale: float) -> tuple[float, float]:
        """The α of the fixed μ, and the log odds of the fixed α. Only σ̂ₖ feels the units."""
        link = models.n_cases, models.sigma2_full * scale**2
        return alpha_from_log_odds(log_odds, *link), log_odds_from_alpha(alpha, *link)

    rows = TermRows.of(models.terms, by_size.at(alpha).inclusion[0])
    figure, panels = new_figure(1, 2, rows.height(besides=1.2, least=3.2))
    before = [by_size.at(a).inclusion[0] for a in (other_settings(1)[0], alpha)]
    for ax, title in zip(panels, (f"Fixed μ = {mu:g}", f"Fixed α = {alpha:g}"), strict=True):
        frame_inclusion(ax, rows, named=ax is panels[0])
        ax.set(title=title, xlabel="Inclusion probability (◇ original units)")

    def draw(scale: float) -> Report:
        implied_alpha, implied_log_odds = other_settings(scale)
        settings = [
            f"Fixed μ = {mu:g} now means α = {alpha_text(implied_alpha)}.",
            f"Fixed α = {alpha:g} now means μ = {mu_text(implied_log_odds)}.",
        ]
        lines = []
        for ax, a, was, setting in zip(
            panels, (implied_alpha, alpha), before, settings, strict=True
        ):
            now = by_size.at(a)
            draw_inclusion(ax, rows, now.inclusion[0], BLUE)
            mark_inclusion(ax, rows, was)
            best = models.scored.model(now.best_rows[0])
            lines.append(
                f"{setting} The best model has size {best.size}: {format_terms(best.terms)}."
            )
        return Report(parts=lines)

    return Live(draw, {"scale": slider("Multiply the response by", SCALES, 1)}, figure, alt=ALT)
