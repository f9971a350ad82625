"""Slide the penalty, and follow FPE_α's winner along its path."""

import numpy as np

from ..arrays import Floats
from ..display import format_terms
from ..plots.arguments import require_models
from ..plots.marks import ring, set_ticks, size_axis
from ..plots.penalties import HIGHEST_ALPHA, alpha_path, path_rows
from ..plots.scores import SIZE_LABEL
from ..plots.style import BLUE, RED, styled
from ..scores.criteria import fpe_alpha, named_penalties
from ..search.subsets import Subsets
from .alpha_stops import alpha_grid, alpha_text, stop_buttons
from .canvas import new_figure
from .controls import row, slider
from .live import Live

ALT = (
    "Left: the score of the best model of each size, with a ring round the lowest. Right: the "
    "ranges of α over which the winner has each term, with a line at the current α."
)
_TICKS = [0, 1, 3, 10, 30, 100, 300, *(10**power for power in range(3, 30))]


@styled()
def penalty(models: Subsets) -> Live:
    """Slide α, and watch which model has the least RSS + α p′ σ̂²ₖ.

    This score is equation (3) of Liang (2002). The control is `alpha`.

    Parameters
    ----------
    models
        From `all_subsets`.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.widgets.penalty(rt.all_subsets("y ~ .", rt.load_dataset("hald"))).set(alpha=3)
    At α = 3.00 the winner has size 2, and it wins for α from 1.66 to 138.05: x1 + x2.
    """
    require_models(models)
    path, fit = models.alpha_path(), models.scored.fit(models.scored.best_of_each_size())
    height = path_rows(models).height(besides=1.5, least=3.3)
    figure, (left, right) = new_figure(1, 2, height, width_ratios=[1, 1.25])
    alpha_path(models, right, up_to=HIGHEST_ALPHA)
    right.set_ylabel("")

    def gaps(alpha: float) -> Floats:
        scores = fpe_alpha(alpha)(fit) / fit.sigma2_full
        return scores - scores.min()

    # Each gap is a convex function of α, so it is largest at one end of the slider.
    top = 1.3 * max(gaps(0).max(), gaps(HIGHEST_ALPHA).max(), 1)
    left.set_yscale("asinh", linear_width=2)
    left.set(xlim=(fit.size[0] - 0.5, fit.size[-1] + 0.5), ylim=(-0.5, top), xlabel=SIZE_LABEL)
    set_ticks(left.yaxis, [tick for tick in _TICKS if tick < top])
    left.set(title="Best model of each size", ylabel=r"(FPE$_\alpha$ − least) / $\hat\sigma_k^2$")
    size_axis(left)

    def draw(alpha: float) -> str:
        winner = path.iloc[int(np.searchsorted(path["alpha_to"], alpha, "right"))]
        left.plot(fit.size, gaps(alpha), "o-", color=BLUE, markersize=5)
        ring(left, winner["size"], 0, clip_on=False)
        right.axvline(alpha, color=RED, clip_on=False)
        return (
            f"At α = {alpha_text(alpha)} the winner has size {winner['size']}, and it wins for "
            f"{_span(winner['alpha_from'], winner['alpha_to'])}: {format_terms(winner['terms'])}."
        )

    stops = named_penalties(models.n_cases, models.n_predictors)
    control = slider("Penalty α", alpha_grid([*stops.values()], lowest=0), 2, alpha_text)
    above = [row(control), stop_buttons(control, stops)]
    return Live(draw, {"alpha": control}, figure, alt=ALT, rows=above)


def _span(low: float, high: float) -> str:
    if np.isinf(low):
        return "every α" if np.isinf(high) else f"α below {alpha_text(high)}"
    if np.isinf(high):
        return f"α above {alpha_text(low)}"
    return f"α from {alpha_text(low)} to {alpha_text(high)}"
