"""Plots with a row for each term: which models have it, and how probable it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Bools, Floats, Ints, Numbers
from ..display import format_number
from ..errors import whole_number
from ..scores.fitting import lowest
from ..weights.posterior import Posterior
from .arguments import require_posterior
from .marks import bars, dots, set_ticks
from .style import BLUE, GREY, INK, PALE, axes, short_label, styled

MOST_ROWS = 25
ROW_INCHES = 0.17


@dataclass(frozen=True, eq=False)
class TermRows:
    """The terms that get a row. Of too many, the least important share the last row."""

    shown: Ints
    labels: list[str]

    @classmethod
    def of(cls, terms: Sequence[str], importance: Numbers, most: int = MOST_ROWS) -> "TermRows":
        n_shown = len(terms) if len(terms) <= most else most - 1
        shown = np.sort(lowest(-np.asarray(importance, float), n_shown))
        others = [f"{len(terms) - n_shown} others (largest)"] if n_shown < len(terms) else []
        return cls(shown, [*(short_label(terms[term]) for term in shown), *others])

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, by_term: Numbers) -> Numbers:
        """One value a row, from one value a term along the last axis."""
        values, others = by_term[..., self.shown], np.delete(by_term, self.shown, axis=-1)
        if not others.shape[-1]:
            return values
        return np.concatenate([values, others.max(axis=-1, keepdims=True)], axis=-1)

    def height(self, besides: float = 1.0, least: float = 3.6) -> float:
        """The inches that a figure needs for these rows and for what it has `besides`."""
        return max(least, besides + ROW_INCHES * len(self))

    def label(self, ax: Axes, named: bool = True) -> None:
        """Put the rows on the y axis, first term at the top, and shade every other one."""
        ax.set_ylim(len(self) - 0.5, -0.5)
        ax.set_yticks(range(len(self)) if named else [], self.labels if named else [])
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
        for row in range(0, len(self), 2):
            ax.axhspan(row - 0.5, row + 0.5, color="#F3F3F3", linewidth=0, zorder=0)


def frame_grid(ax: Axes, rows: TermRows, n_models: int) -> None:
    """An empty grid, with a column for each model."""
    rows.label(ax)
    ax.set(xlim=(-0.6, n_models - 0.4), xticks=range(n_models))
    ax.tick_params(axis="x", length=0)
    ax.spines["bottom"].set_visible(False)
    column, row = np.indices((n_models, len(rows))).reshape(2, -1)
    dots(ax, column, row, PALE, size=4)


def draw_grid(ax: Axes, rows: TermRows, included: Bools) -> None:
    """A dot wherever a model has a term."""
    column, row = np.nonzero(rows.take(included))
    dots(ax, column, row, INK, size=7.5)


def frame_inclusion(ax: Axes, rows: TermRows, named: bool = True) -> None:
    """Empty axes for inclusion probabilities."""
    rows.label(ax, named)
    ax.set(xlim=(0, 1), xlabel="Inclusion probability")
    set_ticks(ax.xaxis, [0, 0.5, 1])
    ax.axvline(0.5, color=GREY, linestyle=":", linewidth=1)


def draw_inclusion(
    ax: Axes, rows: TermRows, values: Floats, color: str, shift: float = 0, width: float = 0.7
) -> None:
    """A bar for each term."""
    bars(ax, np.arange(len(rows)) + shift, rows.take(values), width, across=True, color=color)


def mark_inclusion(ax: Axes, rows: TermRows, values: Floats) -> None:
    """A diamond for each term, to compare its bar with."""
    places = np.arange(len(rows))
    dots(ax, rows.take(values), places, INK, size=6, marker="D", mfc="white", clip_on=False)


@styled()
def top_models(posterior: Posterior, ax: Axes | None = None, *, top: int = 10) -> Axes:
    """The most probable models as columns of dots, each above its probability.

    Parameters
    ----------
    posterior
        Probabilities over models, from ``models.posterior(...)``, `sample_models` or the like.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.
    top
        How many models to draw.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> posterior = rt.all_subsets("y ~ .", rt.load_dataset("hald")).posterior(alpha=2)
    >>> len(rt.plots.top_models(posterior, top=5).get_xticks())
    5
    """
    require_posterior(posterior)
    most_probable = lowest(-posterior.probabilities, whole_number("top", top, least=1))
    included = posterior.scored.included(most_probable)
    rows = TermRows.of(posterior.design.terms, posterior.inclusion + included.any(axis=0))
    ax = axes(ax, rows.height())
    frame_grid(ax, rows, len(most_probable))
    draw_grid(ax, rows, included)
    labels = [format_number(probability) for probability in posterior.probabilities[most_probable]]
    ax.set_xticklabels(labels, rotation=90 if len("".join(labels)) > 55 else 0)
    ax.set(xlabel="Probability of the model")
    ax.set_title(posterior.weighting.title, wrap=True)
    return ax


@styled()
def inclusion(posterior: Posterior, ax: Axes | None = None) -> Axes:
    """Each term's inclusion probability. Those past the dotted line form the median model.

    Parameters
    ----------
    posterior
        Probabilities over models, from ``models.posterior(...)``, `sample_models` or the like.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> posterior = rt.all_subsets("y ~ .", rt.load_dataset("hald")).weights("bic")
    >>> [label.get_text() for label in rt.plots.inclusion(posterior).get_yticklabels()]
    ['x1', 'x2', 'x3', 'x4']
    """
    require_posterior(posterior)
    rows = TermRows.of(posterior.design.terms, posterior.inclusion)
    ax = axes(ax, rows.height())
    frame_inclusion(ax, rows)
    draw_inclusion(ax, rows, posterior.inclusion.to_numpy(), BLUE)
    ax.set_title(posterior.weighting.title, wrap=True)
    return ax
