"""How much does the chosen size depend on which cases were held out?"""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from ..arrays import Bools, Floats, Ints
from ..design.design import Design
from ..display import format_significant
from ..errors import RegselError, whole_number
from ..plots.arguments import require_models
from ..plots.marks import bars, dots, evenly_spaced, many_lines, ring, size_axis
from ..plots.style import BLUE, GREY, ORANGE, PALE, RED, SKY, styled
from ..prediction.curves import fitted_at_sizes
from ..prediction.folds import Training, require_training_cases, weights_of
from ..prediction.sizes import best_by_size, capped
from ..search.subsets import Subsets
from .canvas import new_figure
from .controls import checkbox, slider
from .live import Live

FOLD_COUNTS = (2, 5, 10)
N_DEALS = 20
ALT = (
    "Three panels: which cases each fit holds out; the held-out error against the size of the "
    "model, for 20 random deals of the cases; and how many of the deals choose each size."
)


@styled()
def holding_out(models: Subsets, seed: int = 0) -> Live:
    """Choose a size by holding out one fold, or every fold in turn, in 20 deals of the cases.

    With every fold in turn, each curve is that of `tune` by best subsets. The controls are
    `folds`, `in_turn` and `deal`.

    Parameters
    ----------
    models
        From `all_subsets`.
    seed
        Deal d has the folds that `tune` makes with the seed ``seed + d − 1``.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.holding_out(rt.all_subsets("y ~ .", rt.load_dataset("hald")))
    >>> widget.set(folds=10, in_turn=True)  # doctest: +ELLIPSIS
    Deal 1 chooses size ...
    >>> widget.close()
    """
    require_models(models)
    seed, n_cases = whole_number("seed", seed), models.n_cases
    if n_cases < FOLD_COUNTS[-1]:
        raise RegselError(f"This widget needs {FOLD_COUNTS[-1]} cases or more, not {n_cases}.")
    require_training_cases(models.design, n_cases // 2)
    design = capped(models.design, n_cases // 2)
    sizes = design.space.sizes(best_by_size(design).included)
    orders = [np.random.default_rng(seed + deal).permutation(n_cases) for deal in range(N_DEALS)]

    @cache
    def fold_totals(deal: int, folds: int, fold: int) -> Floats:
        return _totals(design, orders[deal] % folds == fold, sizes)

    @cache
    def curves(folds: int, in_turn: bool) -> Floats:
        used = range(folds if in_turn else 1)
        totals = np.sum([[fold_totals(d, folds, f) for f in used] for d in range(N_DEALS)], axis=1)
        if not totals[:, -1].all():
            raise RegselError("Some fold has only levels that the others lack. Merge rare levels.")
        return totals[:, :-1] / totals[:, -1:]

    figure, (cases, errors, votes) = new_figure(1, 3, height=3.2, width_ratios=[5, 6, 4])
    _frame(cases, errors, votes, n_cases, sizes)

    def draw(folds: int, in_turn: bool, deal: int) -> str:
        mse = curves(folds, in_turn)
        own, chosen = mse[deal - 1], mse.argmin(axis=1)
        _draw_folds(cases, orders[deal - 1] % folds, folds if in_turn else 1)
        many_lines(errors, sizes, mse, color=GREY, lw=0.8, alpha=0.5)
        errors.plot(sizes, own, "o-", color=BLUE, markersize=4)
        ring(errors, sizes[own.argmin()], own.min(), zorder=4)
        # The limits stay those of the single splits, unless these curves go further.
        both = np.vstack([mse, *(curves(count, False) for count in FOLD_COUNTS)])
        errors.set_ylim(both.min() / 1.2, both.max() * 1.2)
        counts = np.bincount(chosen, minlength=len(sizes))
        colours = np.where(np.arange(len(sizes)) == own.argmin(), RED, SKY)
        bars(votes, sizes, counts.astype(float), 0.8, facecolors=colours)
        error, lowest, highest = (
            format_significant(value, 3) for value in (own.min(), mse.min(), mse.min(axis=1).max())
        )
        return (
            f"Deal {deal} chooses size {sizes[own.argmin()]}, with error {error}. In {N_DEALS} "
            f"deals the least error runs from {lowest} to {highest}, and size "
            f"{sizes[counts.argmax()]} is chosen {counts.max()} times."
        )

    controls = {
        "folds": slider("Folds", FOLD_COUNTS, 5),
        "deal": slider("Deal", range(1, N_DEALS + 1), 1),
        "in_turn": checkbox("Every fold in turn"),
    }
    return Live(draw, controls, figure, alt=ALT)


def _totals(design: Design, held_out: Bools, sizes: Ints) -> Floats:
    """The weighted sum of the squared errors at each size, and then the sum of the weights."""
    training, rows = Training(design, ~held_out), np.flatnonzero(held_out)
    fits = fitted_at_sizes(training.design, best_by_size(training.design).included, sizes)
    losses = np.column_stack([design.tss * training.errors(fits, rows) ** 2, np.ones(len(rows))])
    predicted = ~np.isnan(losses).any(axis=1)
    return weights_of(design)[rows[predicted]] @ losses[predicted]


def _draw_folds(ax: Axes, fold_of_case: Ints, n_fits: int) -> None:
    """A row of marks for each fit, with one mark for each case."""
    fit, case = np.meshgrid(np.arange(n_fits), evenly_spaced(len(fold_of_case)))
    held_out, width = fold_of_case[case] == fit, min(4, 110 / len(case))
    for marks, colour in (~held_out, PALE), (held_out, ORANGE):
        dots(ax, case[marks] + 1, fit[marks] + 1, colour, size=12, marker="|", mew=width)


def _frame(cases: Axes, errors: Axes, votes: Axes, n_cases: int, sizes: Ints) -> None:
    cases.set(xlim=(0, n_cases + 1), ylim=(FOLD_COUNTS[-1] + 0.6, 0.4), yticks=[1, 5, 10])
    cases.set(xlabel="Case", ylabel="Fit", title="Held out (orange)")
    errors.set(yscale="log", ylabel="Mean squared error", title="Error on those cases")
    errors.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    errors.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    errors.yaxis.set_minor_locator(NullLocator())
    votes.set(ylim=(0, N_DEALS), yticks=range(0, N_DEALS + 1, 5), ylabel="Deals")
    votes.set_title("Size chosen")
    for ax in errors, votes:
        ax.set(xlim=(sizes[0] - 0.6, sizes[-1] + 0.6), xlabel="Size p")
        size_axis(ax)
