"""Simulations, resamples and sampled chains, each with its Monte Carlo error in view."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

from ..errors import RegselError, unknown_name, whole_number
from ..sampling.result import ModelSample
from ..scores.criteria import CRITERIA, as_criterion
from ..simulate.runs import Experiment
from ..simulate.stability import Bootstrap
from .arguments import require
from .marks import evenly_spaced, legend_above
from .style import BLUE, COLOURS, INK, RED, axes, short_label, styled

SETTINGS = {"n_cases": "Cases, n", "noise": "Noise, σ", "correlation": "Correlation, ρ"}
QUANTITIES = {
    "found": "Share that find the true model",
    "overfit": "Share that overfit",
    "underfit": "Share that underfit",
    "excess_error": "Excess error, in units of σ²/n",
    "total_variation": "Total variation",
}
SHARES = ("found", "overfit", "underfit", "reported", "coverage", "in_model", "overall")
MARKERS = "os^Dv<>P"
#: Series often coincide. Each is thinner than the last, and broken, so that none hides another.
STROKES: tuple[tuple[float, Any], ...] = (
    (3.4, "-"),
    (2.2, (0, (3.5, 1.5))),
    (1.8, (0, (2, 2))),
    (1.5, (0, (1, 1.6))),
)
MOST_DRAWS = 2000
TRACED = {"log_weight": "Log weight, below the best", "size": "Size of the model", "rss": "RSS"}


@styled()
def simulation(result: Experiment, quantity: str | None = None, ax: Axes | None = None) -> Axes:
    """One column of a simulation's table, against the one setting that was given as a list.

    There is a line for each criterion or method, in a band of two standard errors each way.

    Parameters
    ----------
    result
        From `rt.simulate`, with a list for exactly one of n_cases, noise and correlation.
    quantity
        A column of ``result.table``. By default, the first.
    ax
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> result = rt.simulate.selection([1, 0, 0], [20, 200], criteria=["aic", "bic"], runs=50)
    >>> [line.get_label() for line in rt.plots.simulation(result, "found").lines]
    ['AIC', 'BIC']
    """
    require(result, Experiment, "a simulation, such as the result of rt.simulate.selection")
    table = result.table
    quantity = table.columns[0] if quantity is None else quantity
    if quantity not in table.columns:
        raise unknown_name("quantity", quantity, table.columns)
    varied = [name for name in table.index.names if name in SETTINGS]
    if len(varied) != 1:
        raise RegselError(
            "To plot a simulation, give a list for exactly one of n_cases, noise and correlation."
        )
    ax = axes(ax)
    curves(result, quantity, ax)
    ax.autoscale_view()
    ax.set_xlabel(SETTINGS[varied[0]])
    ax.set_ylabel(QUANTITIES.get(quantity, quantity.replace("_", " ").capitalize()))
    if varied == ["n_cases"]:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.set_ylim(bottom=0)
    if table.index.nlevels > 1:
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0, handlelength=3)
    return ax


def curves(result: Experiment, quantity: str, ax: Axes) -> None:
    """The lines and bands alone. The first level of the table's index runs along the axis."""
    index = result.table.index
    x, y = index.get_level_values(0).to_numpy(), result.table[quantity].to_numpy()
    reach = 2 * result.standard_errors[quantity].to_numpy()
    low, high = np.clip([y - reach, y + reach], 0, 1 if quantity in SHARES else None)
    names = index.get_level_values(1).to_numpy() if index.nlevels > 1 else np.full(len(x), quantity)
    bands, colours = [], []
    for place, name in enumerate(dict.fromkeys(names)):
        rows = np.flatnonzero(names == name)
        rows = rows[np.argsort(x[rows])]
        line = series_line(place, str(name))
        line.set_data(x[rows], y[rows])
        ax.add_line(line)
        rows = rows[~np.isnan(reach[rows])]
        below, above = np.column_stack([x, low])[rows], np.column_stack([x, high])[rows]
        bands.append(np.vstack([below, above[::-1]]))
        colours.append(line.get_color())
    # One collection for all the bands is several times quicker than a fill_between for each.
    ax.add_collection(PolyCollection(bands, facecolors=colours, alpha=0.15, linewidths=0))


def series_line(place: int, name: str) -> Line2D:
    """An empty line with a series' look and label. Markers tell series apart without colour."""
    width, dashes = STROKES[place % len(STROKES)]
    return Line2D(
        [],
        [],
        color=COLOURS[place % len(COLOURS)],
        marker=MARKERS[place % len(MARKERS)],
        markersize=1.5 + 1.7 * width,
        linewidth=width,
        linestyle=dashes,
        label=CRITERIA[name].label if name in CRITERIA else name,
    )


@styled()
def bootstrap_frequencies(result: Bootstrap, ax: Axes | None = None, *, top: int = 20) -> Axes:
    """How often resamples chose each of the `top` commonest terms, ± two standard errors.

    Parameters
    ----------
    result
        From `rt.simulate.bootstrap`.
    ax
        Where to draw. By default, a new figure.
    top
        The most terms to show.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> result = rt.simulate.bootstrap("y ~ .", rt.load_dataset("hald"), resamples=50)
    >>> len(rt.plots.bootstrap_frequencies(result, top=3).patches)
    3
    """
    require(result, Bootstrap, "the result of rt.simulate.bootstrap")
    top = whole_number("top", top, least=1)
    terms = result.inclusion.sort_values("frequency", ascending=False, kind="stable").head(top)
    ax = axes(ax, height=1.3 + 0.28 * len(terms))
    terms = terms.reset_index()
    in_winner = terms["term"].isin(result.winner.terms)
    for part, colour, label in (
        (terms[in_winner], RED, "in the data's own choice"),
        (terms[~in_winner], BLUE, "not in it"),
    ):
        errors = 2 * part["standard_error"]
        ax.barh(part.index, part["frequency"], xerr=errors, color=colour, ecolor=INK, label=label)
    ax.set_yticks(terms.index, [short_label(term) for term in terms["term"]])
    ax.set(xlim=(0, 1), ylim=(len(terms) - 0.4, -0.6), ylabel="Term")
    ax.set_xlabel(f"Share of resamples in which {result.criterion.label} chose the term")
    legend_above(ax)
    return ax


@styled()
def trace(
    sample: ModelSample, of: str = "log_weight", ax: Axes | None = None, *, chains: int = 4
) -> Axes:
    """A line for each of a few chains. Lines that keep apart mean that it has not converged.

    Parameters
    ----------
    sample
        The result of `rt.sample_models`.
    of
        ``"log_weight"``, ``"size"``, ``"rss"``, a criterion or a term. For a term, the lines show
        the share of the draws so far that have it.
    ax
        Where to draw. By default, a new figure.
    chains
        How many chains to show. They are evenly spaced from the one with the lowest average to
        the one with the highest, so no disagreement is hidden.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> sample = rt.sample_models("y ~ .", rt.load_dataset("hald"), draws=2000)
    >>> len(rt.plots.trace(sample, "cp").lines)
    4
    """
    require(sample, ModelSample, "the result of rt.sample_models")
    history = sample.history(of)
    ranks = evenly_spaced(sample.n_chains, whole_number("chains", chains, least=1))
    history = history[history.mean().sort_values(kind="stable").index[ranks]]
    if of in sample.design.terms:
        history, label = history.expanding().mean(), f"Share so far with {short_label(of)}"
    else:
        label = TRACED.get(of) or as_criterion(of).label
    history = history.iloc[:: 1 + len(history) // MOST_DRAWS]
    ax = axes(ax)
    for chain, color in zip(history, cycle(COLOURS)):
        ax.plot(history.index + 1, history[chain], color=color, linewidth=1.1, alpha=0.85)
    title = f"Showing {len(ranks)} of {sample.n_chains} chains"
    title += "" if sample.converged else ": not converged"
    ax.set(xlabel="Draw", ylabel=label, title=title)
    ax.margins(x=0)
    return ax
