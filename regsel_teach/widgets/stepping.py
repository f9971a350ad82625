"""Take a stepwise search one step at a time, beside the best model that it could have found."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..arrays import Floats
from ..design.design import build_design
from ..display import format_number, format_terms
from ..errors import RegselError
from ..plots.marks import bars, dots, legend_above, ring, set_ticks, size_axis
from ..plots.scores import SIZE_LABEL, magnify_near
from ..plots.style import BLUE, GREEN, INK, ORANGE, PALE, styled
from ..plots.term_rows import TermRows
from ..scores.criteria import Criterion, as_criterion
from ..scores.model import Model
from ..search.exact import best_model, best_subsets
from ..search.steps import STAY, Step
from ..search.stepwise import DIRECTIONS, Stepwise, stepwise
from .canvas import new_figure
from .controls import dropdown, slider
from .live import Live

ALT = (
    "Left: a bar for each term, showing how much adding or dropping it would improve the score. "
    "Right: the score and size of the models visited so far, with a star at the best of all."
)
#: Beyond this the exact search, which the path is compared with, is no longer instant.
MOST_COLUMNS = 45


@styled()
def stepwise_path(formula: str, data: pd.DataFrame, criterion: str | Criterion = "bic") -> Live:
    """See every move that stepwise search weighs, the one it takes, and where it stops.

    Step 1 is the first move, whichever the direction. Past a search's last step, the picture
    stays as it was and the text says so.

    Parameters
    ----------
    formula, data
        The response and up to 45 candidate predictor columns, as in `rt.stepwise`.
    criterion
        What each move tries to improve.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.widgets.stepwise_path("y ~ .", rt.load_dataset("hald")).set(direction="both", step=4)
    Step 4, at x1 + x2 + x4. The best move is to drop x4, which takes BIC from 27.234 to 27.115.
    """
    rule, design = as_criterion(criterion), build_design(formula, data)
    if design.wide or design.n_predictors > MOST_COLUMNS:
        raise RegselError(
            f"The path can be drawn for up to {MOST_COLUMNS} predictor columns, with more cases "
            "than columns. Use fewer terms, or read the steps of rt.stepwise as a table."
        )
    best = best_model(formula, data, rule)
    searches = {direction: stepwise(formula, data, rule, direction) for direction in DIRECTIONS}
    gains = {d: np.array([_gains(step, rule) for step in s.path]) for d, s in searches.items()}
    rows = TermRows.of(design.terms, gains["both"].max(axis=0))
    figure, (left, right) = new_figure(1, 2, rows.height(besides=1.2))
    _frame_moves(left, rows, np.concatenate(list(gains.values())), rule)
    _frame_path(right, best_subsets(formula, data, rule), best, list(searches.values()))
    paths = {direction: search.steps for direction, search in searches.items()}

    def draw(direction: str, step: int) -> str:
        search = searches[direction]
        reached = min(step, len(search.path))
        options, by_term = search.path[reached - 1], gains[direction][reached - 1]
        for present, color in ((False, BLUE), (True, ORANGE)):
            lengths = rows.take(np.where(options.included == present, by_term, -np.inf))
            shown = np.flatnonzero(np.isfinite(lengths))
            bars(left, shown, lengths[shown], 0.7, across=True, color=color)
        if options.changed[0] != STAY:
            lengths = rows.take(by_term)
            ring(left, lengths.max(), lengths.argmax())
        so_far = paths[direction][["size", rule.name]].to_numpy(float)[:reached]
        right.plot(*so_far.T, "o-", color=BLUE, markersize=5)
        ring(right, so_far[-1, 0], so_far[-1, 1])
        return _explain(search, step, best)

    most_steps = max(len(search.path) for search in searches.values())
    controls = {
        "direction": dropdown("Direction", DIRECTIONS, "forward"),
        "step": slider("Step", range(1, most_steps + 1), 1),
    }
    return Live(draw, controls, figure, alt=ALT)


def _gains(step: Step, rule: Criterion) -> Floats:
    """How much changing each term would improve the score: −∞ if it cannot be changed."""
    gains, moves = np.full(len(step.included), -np.inf), step.changed != STAY
    sign = 1 if rule.higher_is_better else -1
    gains[step.changed[moves]] = sign * (step.scores[moves] - step.scores[step.staying])
    return np.where(np.isnan(gains), -np.inf, gains)


def _frame_moves(ax: Axes, rows: TermRows, gains: Floats, rule: Criterion) -> None:
    """Early moves gain a hundred times what late ones do, so the scale is compressed."""
    reach = np.abs(gains[np.isfinite(gains)]).max(initial=0) or 1.0
    top = 10 ** np.floor(np.log10(reach))
    rows.label(ax)
    ax.set_xscale("asinh", linear_width=top / 100)
    set_ticks(ax.xaxis, [-top, -top / 10, 0, top / 10, top])
    ax.set(xlim=(-1.8 * reach, 1.8 * reach), xlabel=f"Improvement in {rule.label}")
    ax.axvline(0, color=INK, linewidth=1)
    dots(ax, [], [], BLUE, marker="s", label="Add")
    dots(ax, [], [], ORANGE, marker="s", label="Drop")
    legend_above(ax)


def _frame_path(ax: Axes, by_size: pd.DataFrame, best: Model, searches: list[Stepwise]) -> None:
    rule = searches[0].criterion
    ax.plot(by_size["size"], by_size[rule.name], color=PALE, lw=7, label="Best of each size")
    dots(ax, best.size, best.score(rule), GREEN, size=14, marker="*", label="Best of all")
    for search in searches:
        ax.update_datalim(search.steps[["size", rule.name]].to_numpy(float))
    magnify_near(ax, best.score(rule))
    size_axis(ax)
    ax.set(xlabel=SIZE_LABEL, ylabel=repr(rule))
    legend_above(ax)


def _explain(search: Stepwise, step: int, best: Model) -> str:
    last = len(search.path)
    options, rule = search.path[min(step, last) - 1], search.criterion
    space, term = best.design.space, options.changed[0]
    where = f"Step {step}, at {format_terms(space.names(options.included))}."
    before = format_number(options.scores[options.staying])
    if term != STAY:
        return (
            f"{where} The best move is to {'drop' if options.included[term] else 'add'} "
            f"{space.terms[term]}, which takes {rule.label} from {before} to "
            f"{format_number(options.scores[0])}."
        )
    stop = f"{where} No move improves {rule.label} from {before}, so the search stops."
    if step > last:
        stop = f"Step {step} is not taken: this search stopped at step {last}, at {before}."
    if np.isclose(search.best.score(rule), best.score(rule), rtol=1e-10, atol=0):
        return f"{stop} It has found the best model."
    return f"{stop} It has missed {format_terms(best.terms)}, at {format_number(best.score(rule))}."
