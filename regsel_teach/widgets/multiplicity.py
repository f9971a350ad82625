"""Offer useless predictors: a fixed μ admits them, and a μ that is learnt from the data falls."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import betaln, xlog1py, xlogy

from ..arrays import Bools, Floats
from ..design.design import build_design
from ..design.frame import as_table
from ..errors import RegselError
from ..plots.marks import bars
from ..plots.style import BLUE, GREEN, INK, ORANGE, short_label, styled
from ..plots.term_rows import TermRows, frame_inclusion
from ..priors.models import BetaMu
from ..search.subsets import all_subsets
from .canvas import new_figure
from .controls import slider
from .live import Live

MOST_NOISE = 12
#: Every subset is scored at each move of a slider, which is quick up to this many terms.
MOST_TERMS = 18
N_SEEDS = 10
MU = np.linspace(0, 1, 101)
ALT = (
    "Inclusion probabilities of the real predictors and of added noise, at μ = ½ and under a beta "
    "prior on μ. The bars for noise are shorter under the beta prior. A third panel shows the "
    "posterior of μ, which moves toward 0 as noise is added."
)


class Outcome(NamedTuple):
    """What one prior makes of one table. The terms of noise come last."""

    inclusion: Floats
    in_best: Bools
    size_distribution: Floats


def density_of_mu(size_distribution: Floats) -> Floats:
    """The density at `MU`, after a uniform prior. Given p, it is beta(1 + p, 1 + k − p)."""
    inside = np.arange(len(size_distribution))[:, None]
    outside = inside[::-1]
    log_density = xlogy(inside, MU) + xlog1py(outside, -MU) - betaln(1 + inside, 1 + outside)
    return size_distribution @ np.exp(log_density)


@styled()
def learning_mu(formula: str, data: pd.DataFrame) -> Live:
    """Add candidates that are pure noise, and compare μ = ½ with a uniform prior on μ.

    Both posteriors are exact, under the g-prior with g = n. The controls are `columns`, the number
    of noise columns, up to 12, and `seed`, which picks their random numbers.

    Parameters
    ----------
    formula
        The response and the real candidates: at most 16 terms.
    data
        A table with the columns that the formula names.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.widgets.learning_mu("y ~ .", rt.load_dataset("hald")).set(columns=0)
    With no noise, the mean of μ is 0.61.
    """
    design, table = build_design(formula, data), as_table(data)
    n_real = len(design.terms)
    most = min(MOST_NOISE, MOST_TERMS - n_real, design.n_cases - design.n_predictors - 2)
    if most < 2:
        raise RegselError(
            f"There is no room to add noise to {design.n_predictors} predictor columns with "
            f"{design.n_cases} cases. Use a formula with at most {MOST_TERMS - 2} terms, and at "
            "least four more cases than columns."
        )
    unused = (f"noise{j}" for j in range(1, most + table.shape[1] + 1))
    names = [name for name in unused if name not in table.columns][:most]

    @cache
    def outcomes(columns: int, seed: int) -> list[Outcome]:
        noise = np.random.default_rng(seed).standard_normal((columns, len(table)))
        added = dict(zip(names[:columns], noise, strict=True))
        models = all_subsets(" + ".join([design.frame.written(), *added]), table.assign(**added))
        order = [models.terms.index(term) for term in (*design.terms, *added)]
        posteriors = models.g_posterior(mu=0.5), models.g_posterior(mu=BetaMu(1, 1))
        return [
            Outcome(
                p.inclusion.to_numpy()[order],
                p.best.included[order],
                p.size_distribution.to_numpy(),
            )
            for p in posteriors
        ]

    figure, (fixed, learnt, belief) = new_figure(1, 3, height=3.5)
    labels = [*(short_label(term, 18) for term in design.terms), *["noise"] * most]
    _frame_bars(fixed, labels, "Fixed μ = ½", named=True)
    _frame_bars(learnt, labels, "μ ~ beta(1, 1)", named=False)
    belief.plot([0, 1], [1, 1], color=INK, linestyle="--", linewidth=1.5, label="Prior")
    belief.plot([], [], color=GREEN, label="Posterior")
    belief.legend(loc="upper right")
    belief.set(xlim=(0, 1), xlabel="μ", ylabel="Density", title="What is learnt of μ")

    def draw(columns: int, seed: int) -> str:
        at_half, with_beta = outcomes(columns, seed)
        rows = np.arange(n_real + columns)
        for ax, outcome in [(fixed, at_half), (learnt, with_beta)]:
            for part, color in [(slice(n_real), BLUE), (slice(n_real, None), ORANGE)]:
                bars(ax, rows[part], outcome.inclusion[part], 0.72, across=True, color=color)
        density = density_of_mu(with_beta.size_distribution)
        belief.fill_between(MU, density, color=GREEN, alpha=0.2, linewidth=0)
        belief.plot(MU, density, color=GREEN)
        belief.set_ylim(0, 6 * np.ceil(1.05 * density.max() / 6))

        sizes = np.arange(len(with_beta.size_distribution))
        mean = (1 + with_beta.size_distribution @ sizes) / (2 + sizes[-1])
        if not columns:
            return f"With no noise, the mean of μ is {mean:.2f}."
        expected = [outcome.inclusion[n_real:].sum() for outcome in (at_half, with_beta)]
        in_best = [outcome.in_best[n_real:].sum() for outcome in (at_half, with_beta)]
        return (
            f"Of {columns} added, the expected number in the model is {expected[0]:.2f} at μ = ½, "
            f"and {expected[1]:.2f} under the beta prior, where the mean of μ is {mean:.2f}. "
            f"The two MAP models have {in_best[0]} and {in_best[1]} of them."
        )

    controls = {
        "columns": slider("Noise columns", range(most + 1), most),
        "seed": slider("Random seed", range(1, N_SEEDS + 1), 1),
    }
    return Live(draw, controls, figure, alt=ALT)


def _frame_bars(ax: Axes, labels: list[str], title: str, named: bool) -> None:
    rows = TermRows(np.arange(len(labels)), labels)
    frame_inclusion(ax, rows, named)
    ax.set_title(title)
