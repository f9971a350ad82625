"""R² rewards predictors that are pure noise."""

from functools import cache

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.design import Design, build_design
from ..design.fit import Fit
from ..errors import RegselError
from ..kernels.triangle import centred_triangle, nested_rss
from ..plots.marks import dots
from ..plots.scores import size_axis
from ..plots.style import BLUE, GREY, ORANGE, styled
from ..scores.criteria import adj_r2, r2
from .canvas import new_figure
from .controls import slider
from .live import Live

MOST_NOISE_COLUMNS = 60
N_SEEDS = 20
ALT = "R² climbs with every column of noise that is added, while adjusted R² only wanders."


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
    most = min(spare, MOST_NOISE_COLUMNS, max(5, 1_000_000 // design.n_cases))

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
        "seed": slider("Random seed", range(1, N_SEEDS + 1), 1),
    }
    return Live(draw, controls, figure, alt=ALT)
