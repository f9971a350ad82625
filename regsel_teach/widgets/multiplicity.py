"""Add predictors of pure noise: R² rewards them, a fixed μ admits them, and a learnt μ falls."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaln, xlog1py, xlogy

from ..arrays import Bools, Floats
from ..design.columns import as_table
from ..design.design import Design, build_design
from ..design.problem import Fit
from ..errors import RegselError
from ..kernels.triangle import centred_triangle, nested_rss
from ..plots.marks import bars, dots, size_axis
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, short_label, styled
from ..plots.term_rows import TermRows, frame_inclusion
from ..priors.models import BetaMu
from ..scores.criteria import adj_r2, r2
from ..search.subsets import all_subsets
from .canvas import new_figure
from .controls import slider
from .live import Live

MOST_NOISE_FOR_R2 = 60
R2_ALT = "R² climbs with every column of noise that is added, while adjusted R² only wanders."
MOST_NOISE_FOR_MU = 12
#: Every subset is scored at each move of a slider, which is quick up to this many terms.
MOST_TERMS = 18
MU = np.linspace(0, 1, 101)
MU_ALT = (
    "Inclusion probabilities of the real predictors and of added noise, at μ = ½ and under a beta "
    "prior on μ. The bars for noise are shorter under the beta prior. A third panel shows the "
    "posterior of μ, which moves toward 0 as noise is added."
)


def fits_with_noise(design: Design, n_columns: int, seed: int) -> Fit:
    """The full model with none, one, two … columns of ``default_rng(seed)``'s normal noise."""
    noise = np.random.default_rng(seed).standard_normal((n_columns, design.n_cases)).T
    triangle, _ = centred_triangle(np.column_stack([design.x, noise, design.y]))
    sizes = design.n_predictors + np.arange(n_columns + 1)
    return Fit(design.n_cases, sizes, nested_rss(triangle, np.arange(sizes[-1]))[sizes], design.tss)


@styled()
def noise_columns(formula: str, data: pd.DataFrame) -> Live:
    """Add columns of random numbers to a formula's full model, and watch R² and adjusted R².

    The controls are `columns`, up to 60, and `seed`, which picks the random numbers.

    Parameters
    ----------
    formula
        The model to start from, such as ``"y ~ x1 + x2"``.
    data
        A table with the columns that the formula names.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.widgets.noise_columns("y ~ x1 + x2", rt.load_dataset("hald")).set(columns=0)
    With no noise, R² is 0.979 and adjusted R² is 0.974.
    """
    design = build_design(formula, data)
    spare = design.n_cases - design.n_predictors - 2
    if spare < 1:
        raise RegselError(
            f"With {design.n_predictors} predictor columns and {design.n_cases} cases, one more "
            "column would fit perfectly. Use a formula with fewer predictors."
        )
    # Each new seed costs a QR decomposition, so very long tables get fewer columns.
    most = min(spare, MOST_NOISE_FOR_R2, max(5, 1_000_000 // design.n_cases))

    @cache
    def curves(seed: int) -> Floats:
        fits = fits_with_noise(design, most, seed)
        return np.array([r2(fits), adj_r2(fits)])

    figure, ax = new_figure()
    start = curves(1)[:, 0]
    ax.axhline(start[1], color=GREY, linestyle=":", linewidth=1)
    # Adjusted R² strays about this far once `most` degrees of freedom are gone.
    reach = (1 - start[1]) * min(1.0, 4 * most / spare)
    ax.set_xlim(-0.02 * most, 1.02 * most)
    ax.set(xlabel="Columns of noise added", ylabel="Share of variation explained")
    size_axis(ax)
    styles = [{"color": BLUE, "linestyle": "-"}, {"color": ORANGE, "linestyle": "--"}]
    for rule, style in zip((r2, adj_r2), styles, strict=True):
        ax.plot([], [], label=rule.label, **style)
    ax.legend(loc="lower left")

    def draw(columns: int, seed: int) -> str:
        # The limits change only for a seed whose curves stray unusually far.
        strays = curves(seed) - start[1]
        below, above = max(reach, -strays.min()), max(reach, strays.max())
        ax.set_ylim(start[1] - 1.08 * below, start[1] + 1.08 * above)
        for curve, style in zip(curves(seed), styles, strict=True):
            ax.plot(curve[: columns + 1], **style)
            dots(ax, columns, curve[columns], style["color"], size=9)
        now = curves(seed)[:, columns]
        scores = f"R² is {now[0]:.3f} and adjusted R² is {now[1]:.3f}"
        if not columns:
            return f"With no noise, {scores}."
        added = f"{columns} {'column' if columns == 1 else 'columns'} of noise"
        return f"With {added}, {scores}. With none they were {start[0]:.3f} and {start[1]:.3f}."

    controls = {
        "columns": slider("Noise columns", range(most + 1), most // 4),
        "seed": slider("Random seed", range(1, 21), 1),
    }
    return Live(draw, controls, figure, alt=R2_ALT)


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
    most = min(MOST_NOISE_FOR_MU, MOST_TERMS - n_real, design.n_cases - design.n_predictors - 2)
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
    for ax, title in [(fixed, "Fixed μ = ½"), (learnt, "μ ~ beta(1, 1)")]:
        frame_inclusion(ax, TermRows(np.arange(len(labels)), labels), named=ax is fixed)
        ax.set_title(title)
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
        "seed": slider("Random seed", range(1, 11), 1),
    }
    return Live(draw, controls, figure, alt=MU_ALT)
