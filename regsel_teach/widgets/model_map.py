"""A map of a few models, and a Metropolis chain that moves on it one step at a time."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ..arrays import Bools, Floats, Ints
from ..errors import RegselError, whole_number
from ..plots.arguments import require_posterior
from ..plots.marks import dots
from ..plots.style import GREEN, INK, PALE, RED, SKY, short_label, styled
from ..weights.posterior import Posterior
from .canvas import new_figure
from .controls import slider
from .live import Live

LETTERS = "ABCDE"
STEPS = (*range(1, 31), 50, 100, 200, 500, 1000, 2000, 5000)
#: In square points, the area of a circle that stands for a probability of 1.
WHOLE_AREA = 5000
ALT = (
    "A map with a point for each model, in columns by size. Rings show the exact probabilities, "
    "and blue discs the chain's share of steps. An arrow shows the latest proposal."
)


@dataclass(frozen=True, eq=False)
class Walk:
    """For each step: where the chain was, what it proposed, and where it then was."""

    before: Ints
    proposed: Ints
    after: Ints


@styled()
def metropolis_steps(posterior: Posterior, seed: int = 0) -> Live:
    """Follow a Metropolis chain over a map of the models, until its visits match the posterior.

    Parameters
    ----------
    posterior
        Probabilities over the subsets of up to five terms.
    seed
        The same seed gives the same chain.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> posterior = rt.all_subsets("y ~ .", rt.load_dataset("hald")).posterior()
    >>> widget = rt.widgets.metropolis_steps(posterior)
    >>> repr(widget.set(steps=1))[:24]
    'Step 1: from none to D, '
    >>> widget.close()
    """
    require_posterior(posterior)
    terms = posterior.design.terms
    table = posterior.table(top=2 ** len(LETTERS)).query("probability > 0")
    if len(terms) > len(LETTERS) or len(table) < 2:
        raise RegselError(
            f"The map needs at least two probable models, and has room for {len(LETTERS)} terms. "
            "With more terms, use rt.widgets.random_walk."
        )
    included = np.array([[term in model for term in terms] for model in table["terms"]])
    names = ["".join(LETTERS[j] for j in np.flatnonzero(row)) or "none" for row in included]
    probabilities, places = table["probability"].to_numpy(), _places(included, names)
    walk = _walk(included, probabilities, np.random.default_rng(whole_number("seed", seed)))
    figure, ax = new_figure(height=3.4)
    _frame(ax, included, places, terms)

    def draw(steps: int) -> str:
        shares = np.bincount(walk.after[:steps], minlength=len(names)) / steps
        start, end = walk.before[steps - 1], walk.proposed[steps - 1]
        ax.scatter(*places.T, s=WHOLE_AREA * shares, color=SKY, linewidth=0, zorder=2)
        ax.scatter(*places.T, s=WHOLE_AREA * probabilities, color="none", ec=INK, zorder=3)
        for (x, y), name in zip(places, names, strict=True):
            ax.text(x, y, name, ha="center", va="center", size=10, zorder=5)
        accepted = walk.after[steps - 1] == end
        if start == end:
            move = f"the chain proposes a model of probability 0, so it stays at {names[start]}."
        else:
            arrow = {"arrowstyle": "-|>", "shrinkA": 20, "shrinkB": 20, "linewidth": 2.5}
            arrow |= {"color": GREEN} if accepted else {"color": RED, "linestyle": ":"}
            ax.annotate("", places[end], places[start], arrowprops=arrow, zorder=4)
            ratio = probabilities[end] / probabilities[start]
            move = (
                f"from {names[start]} to {names[end]}, the probability is multiplied by "
                f"{ratio:.3g}. The chain {'moves' if accepted else 'stays'}."
            )
        gap = abs(shares - probabilities).max()
        return f"Step {steps:,}: {move} The largest error in a model's share is {gap:.2f}."

    return Live(draw, {"steps": slider("Steps", STEPS, 10, "{:,}".format)}, figure, alt=ALT)


def _walk(included: Bools, probabilities: Floats, rng: np.random.Generator) -> Walk:
    """Start at the smallest model. Each step proposes to add or drop one term."""
    codes = (included @ 2 ** np.arange(included.shape[1])).tolist()
    row_of = {code: row for row, code in enumerate(codes)}
    here, steps = int(np.argmin(codes)), []
    for term in rng.integers(included.shape[1], size=STEPS[-1]).tolist():
        there = row_of.get(codes[here] ^ 2**term, here)
        accepted = rng.random() * probabilities[here] < probabilities[there]
        steps.append((here, there, there if accepted else here))
        here = steps[-1][-1]
    return Walk(*np.transpose(steps))


def _places(included: Bools, names: list[str]) -> Floats:
    """A column for each number of terms, with its models in alphabetical order."""
    places = np.zeros((len(names), 2))
    places[:, 0] = included.sum(axis=1)
    for count in np.unique(places[:, 0]):
        rows = sorted(np.flatnonzero(places[:, 0] == count), key=names.__getitem__)
        places[rows, 1] = 1 - (np.arange(len(rows)) + 0.5) / len(rows)
    return places


def _frame(ax: Axes, included: Bools, places: Floats, terms: tuple[str, ...]) -> None:
    neighbours = np.argwhere(np.triu((included[:, None] != included).sum(axis=-1) == 1))
    ax.add_collection(LineCollection(list(places[neighbours]), color=PALE, lw=1, zorder=1))
    ax.set(xlim=(-0.4, len(terms) + 0.4), ylim=(-0.03, 1.03), yticks=[])
    ax.set(xticks=range(len(terms) + 1), xlabel="Terms in the model")
    ax.spines["left"].set_visible(False)
    dots(ax, [], [], INK, size=12, mfc="none", label="Exact probability")
    dots(ax, [], [], SKY, size=12, label="Share of the steps")
    ax.plot([], [], color=GREEN, label="Accepted")
    ax.plot([], [], ":", color=RED, label="Refused")
    for letter, term in zip(LETTERS, terms, strict=False):
        ax.plot([], [], " ", label=f"{letter}: {short_label(term, 18)}")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
