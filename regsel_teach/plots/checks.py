"""Checks on one model: its residuals, their distribution, and the cases that sway it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import ndtri

from ..arrays import Floats, Ints
from ..errors import RegselError, unknown_name
from ..scores.model import Model
from .arguments import require_model
from .lines import draw_cases, padded
from .marks import dots
from .style import BLUE, GREY, ORANGE, RED, axes, panels, short_label, styled

#: Of more cases than this, a sample is drawn, together with the most extreme ones.
MOST_POINTS = 5000
#: So many cases are marked with their row labels.
N_NAMED = 3
#: A trend needs this many cases, and this many different values along the x axis.
FEWEST_FOR_A_TREND = 15, 5
COOKS_CURVES = {0.5: ":", 1: "--"}


@styled()
def residuals(model: Model, against: str | None = None, ax: Axes | None = None) -> Axes:
    """The residuals, with their trend. Hope for a level band, with no bend and no funnel.

    With case weights, each residual is multiplied by √w. The three largest show their row labels.

    Parameters
    ----------
    model
        From ``models.best(...)``, ``models.model(...)`` or any search.
    against
        By default the fitted values. Or any column that the search's formula uses, in the model or
        not; or ``"row"`` for the order of the cases.
    ax
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> rt.plots.residuals(model).get_xlabel(), rt.plots.residuals(model, "x4").get_xlabel()
    ('Fitted y', 'x4')
    """
    require_model(model)
    along, weights = _along(model, against), model.design.problem.case_weights
    heights = model.residuals * (1 if weights is None else np.sqrt(weights))
    ax = axes(ax)
    ax.axhline(0, color=GREY, linewidth=1)
    if pd.api.types.is_numeric_dtype(along) and not pd.api.types.is_bool_dtype(along):
        x = along.to_numpy(float)
        _draw_trend(ax, x, heights)
    else:
        codes, levels = pd.factorize(along, sort=True)
        x = codes + np.random.default_rng(0).uniform(-0.15, 0.15, len(codes))
        slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if len(levels) > 5 else {}
        ax.set_xticks(range(len(levels)), [short_label(str(name), 14) for name in levels], **slant)
    _draw_named(ax, model, x, heights, np.abs(heights))
    ylabel = "Residual" if weights is None else "Residual × √weight"
    ax.set(xlabel=short_label(str(along.name), 32), ylabel=ylabel)
    return ax


def _along(model: Model, against: str | None) -> pd.Series:
    design = model.design
    if against is None:
        return pd.Series(_fitted(model), name=f"Fitted {design.response}")
    if against in design.columns:
        return pd.Series(design.x[:, design.columns.index(against)], name=against)
    choices = dict.fromkeys([*design.columns, *design.cases.columns, "row"])
    if str(against) not in choices:
        raise unknown_name("column", against, choices)
    if against in design.cases.columns:
        return design.cases[against]
    return pd.Series(np.arange(model.n_cases), name="Order of the cases")


def _fitted(model: Model) -> Floats:
    """Cases with the same predictors get the very same value, which y − e would not give them."""
    return model.estimates.at(model.design.x[:, model.estimates.columns])[0]


@styled()
def normal_quantiles(model: Model, ax: Axes | None = None) -> Axes:
    """The studentised residuals in order, against what normal errors would give. Hope for a line.

    Parameters
    ----------
    model
        From ``models.best(...)``, ``models.model(...)`` or any search.
    ax
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.plots.normal_quantiles(rt.best_model("y ~ .", rt.load_dataset("hald"))).get_xlabel()
    'Normal quantile'
    """
    studentised = _studentised(model)
    ranks = pd.Series(studentised).rank(method="first").to_numpy()
    quantiles = ndtri((ranks - 0.5) / np.nanmax(ranks))
    ax = axes(ax)
    ax.axline((0, 0), slope=1, color=GREY, linewidth=1)
    _draw_named(ax, model, quantiles, studentised, np.abs(studentised))
    ax.set(xlabel="Normal quantile", ylabel="Studentised residual")
    return ax


@styled()
def influence(model: Model, ax: Axes | None = None) -> Axes:
    """Studentised residuals against leverage. A case that is extreme in both moves the fit.

    The curves mark Cook's distances of 0.5 and 1. The three cases of greatest distance show their
    row labels. A case of leverage 1 has no such residual, and the axis label counts those.

    Parameters
    ----------
    model
        From ``models.best(...)``, ``models.model(...)`` or any search.
    ax
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> ax = rt.plots.influence(rt.best_model("y ~ .", rt.load_dataset("hald")))
    >>> [text.get_text() for text in ax.texts]
    ['9', '10', '12']
    """
    studentised, table = _studentised(model), model.influence
    leverages, distances = table["leverage"].to_numpy(), table["cooks_distance"].to_numpy()
    ax = axes(ax)
    ax.axhline(0, color=GREY, linewidth=1)
    _draw_named(ax, model, leverages, studentised, distances)

    judged = ~np.isnan(distances)
    right, top = 1.12 * leverages[judged].max(), 1.15 * max(3, np.nanmax(np.abs(studentised)))
    df, t = model.statistics.residual_df, np.linspace(-top, top, 201)
    squares = t**2 * df / (df - 1 + t**2)  # of the residuals, when σ̂ comes from all the cases
    for distance, dashes in COOKS_CURVES.items():
        needed = 1 / (1 + squares / (distance * (model.size + 1)))
        if needed.min() < right:
            ax.plot(needed, t, dashes, color=ORANGE, lw=1.5, label=f"Cook's distance {distance}")
    left_out = "" if judged.all() else f" ({(~judged).sum():,} at leverage 1 not drawn)"
    ax.set(xlim=(0, right), ylim=(-top, top), ylabel="Studentised residual")
    ax.set_xlabel(f"Leverage{left_out}")
    ax.locator_params("x", nbins=6)
    if ax.get_legend_handles_labels()[0]:
        box: dict[str, Any] = {"frameon": True, "edgecolor": "none", "borderaxespad": 0.2}
        ax.legend(loc="best", fontsize=9, handlelength=1.5, labelspacing=0.2, **box)
    return ax


@styled()
def diagnostics(model: Model, axes: Sequence[Axes] | None = None) -> list[Axes]:
    """Four checks at once, as R draws them: for a bend, a funnel, odd tails and influential cases.

    Parameters
    ----------
    model
        From ``models.best(...)``, ``models.model(...)`` or any search.
    axes
        Four Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> drawn = rt.plots.diagnostics(rt.best_model("y ~ .", rt.load_dataset("hald")))
    >>> drawn[1].get_title("left")
    'Is the spread even?'
    """
    sizes, fitted = np.sqrt(np.abs(_studentised(model))), _fitted(model)
    drawn = bend, funnel, tails, sway = panels(axes, 4, 2, height=2.8, sharey=False)
    residuals(model, ax=bend).set_title("Is the trend level?")
    _draw_trend(funnel, fitted, sizes)
    _draw_named(funnel, model, fitted, sizes, sizes)
    funnel.set(xlabel=bend.get_xlabel(), ylabel="√|studentised residual|")
    funnel.set_title("Is the spread even?")
    normal_quantiles(model, tails).set_title("Are the errors normal?")
    influence(model, sway).set_title("Does one case move the fit?")
    return drawn


def _studentised(model: Model) -> Floats:
    require_model(model)
    values = model.influence["studentised_residual"].to_numpy()
    if not np.isfinite(values).any():
        raise RegselError(
            f"With {model.size + 1} coefficients and only {model.n_cases} cases, no case can be "
            "judged by the others. Check a smaller model."
        )
    return np.clip(values, -1e9, 1e9)  # It is infinite if the other cases are fitted perfectly.


def _shown(x: Floats, y: Floats) -> Ints:
    """All the cases that have a place or, of very many, a sample and the extremes."""
    cases = np.flatnonzero(np.isfinite(x + y))
    if len(cases) <= MOST_POINTS:
        return cases
    sample = np.random.default_rng(0).choice(cases, MOST_POINTS, replace=False)
    ends = [cases[np.argpartition(v[cases], 20)[:20]] for v in (x, -x, y, -y)]
    return np.unique(np.concatenate([sample, *ends]))


def _draw_named(ax: Axes, model: Model, x: Floats, y: Floats, importance: Floats) -> None:
    """The cases, with the row labels of the most important ones."""
    named = pd.Series(importance).dropna().nlargest(N_NAMED).index.to_numpy()
    others = np.setdiff1d(_shown(x, y), named)
    draw_cases(ax, x[others], y[others])
    dots(ax, x[named], y[named], RED, size=6)
    ax.set_ylim(padded(y[np.isfinite(y)], 0.1))
    places = np.column_stack([x[named], y[named]]) / np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1)
    for rank, case in enumerate(named):
        # A label goes away from other named cases nearby, or else toward the middle.
        near = np.flatnonzero((np.abs(places - places[rank]) < [0.2, 0.06]).all(axis=1))
        away = {1 if (x[case], rank) > (x[named[j]], j) else -1 for j in near if j != rank}
        inward = -1 if x[case] > np.mean(ax.get_xlim()) else 1
        side = sum(away) if away else inward
        ax.annotate(
            short_label(str(model.design.cases.index[case]), 14),
            (x[case], y[case]),
            (6 * side, 0 if side else -11),
            textcoords="offset points",
            ha={1: "left", -1: "right", 0: "center"}[side],
            va="center",
            color=RED,
            size=9,
        )


def _draw_trend(ax: Axes, x: Floats, y: Floats) -> None:
    """Loess: at each place, a line through the nearest 3/4 of the cases, with tricube weights."""
    known = np.flatnonzero(np.isfinite(x + y))
    if len(known) > MOST_POINTS:
        known = np.random.default_rng(0).choice(known, MOST_POINTS, replace=False)
    x, y = x[known], y[known]
    if len(x) < FEWEST_FOR_A_TREND[0] or len(np.unique(x)) < FEWEST_FOR_A_TREND[1]:
        return
    grid = np.unique(np.quantile(x, np.linspace(0, 1, 60), method="nearest"))
    offsets = (x - grid[:, None]) / np.ptp(x)
    reach = np.maximum(np.quantile(np.abs(offsets), 0.75, axis=1, keepdims=True), 0.1) * 1.05
    weights = np.maximum(1 - np.abs(offsets / reach) ** 3, 0) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    centres = np.vecdot(weights, offsets)
    centred = offsets - centres[:, None]
    slopes = (weights * centred) @ y / (np.vecdot(weights, centred**2) + 1e-9)
    trend = weights @ y - slopes * centres
    gaps = 1 + np.flatnonzero(np.diff(grid) > np.ptp(x) / 3)  # The line stops where the cases do.
    ax.plot(np.insert(grid, gaps, np.nan), np.insert(trend, gaps, np.nan), color=BLUE, zorder=1)
