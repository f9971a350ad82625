"""Watch a Metropolis chain walk among the models: step by step on a map, or for a long run."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array

from ..arrays import Bools, Floats, Ints
from ..errors import RegselError, whole_number
from ..plots.arguments import require_models, require_posterior
from ..plots.marks import dots
from ..plots.style import BLUE, GREEN, INK, PALE, RED, SKY, short_label, styled
from ..plots.term_rows import TermRows, draw_inclusion, frame_inclusion, mark_inclusion
from ..priors.quadrature import normalise
from ..sampling.chains import Chains, Target
from ..sampling.samplers import Metropolis
from ..search.subsets import Subsets
from ..weights.posterior import Posterior
from ..weights.weighting import Weighting, liang
from .canvas import new_figure
from .controls import slider
from .live import Live

LETTERS = "ABCDE"
STEPS_ON_MAP = (*range(1, 31), 50, 100, 200, 500, 1000, 2000, 5000)
#: In square points, the area of a circle that stands for a probability of 1.
WHOLE_AREA = 5000
MAP_ALT = (
    "A map with a point for each model, in columns by size. Rings show the exact probabilities, "
    "and blue discs the chain's share of steps. An arrow shows the latest proposal."
)
STEPS = (20, 50, 100, 200, 500, 1000, 2000, 5000)
TEMPERATURES = (1, 1.5, 2, 3, 5, 10)
N_STARTS = 5
MOST_PASSES = 600
MOST_STRIPES = 500
WALK_ALT = (
    "On the left, a row for each term is blue whenever the chain's model has that term. On the "
    "right, bars show each term's share of the steps, and diamonds its exact inclusion probability."
)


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
    rng = np.random.default_rng(whole_number("seed", seed))
    before, proposed, after = _walk_on_map(included, probabilities, rng)
    figure, ax = new_figure(height=3.4)
    _frame_map(ax, included, places, terms)

    def draw(steps: int) -> str:
        shares = np.bincount(after[:steps], minlength=len(names)) / steps
        start, end = before[steps - 1], proposed[steps - 1]
        ax.scatter(*places.T, s=WHOLE_AREA * shares, color=SKY, linewidth=0, zorder=2)
        ax.scatter(*places.T, s=WHOLE_AREA * probabilities, color="none", ec=INK, zorder=3)
        for (x, y), name in zip(places, names, strict=True):
            ax.text(x, y, name, ha="center", va="center", size=10, zorder=5)
        accepted = after[steps - 1] == end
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

    return Live(
        draw, {"steps": slider("Steps", STEPS_ON_MAP, 10, "{:,}".format)}, figure, alt=MAP_ALT
    )


def _walk_on_map(included: Bools, probabilities: Floats, rng: np.random.Generator) -> Ints:
    """For each step (across): where the chain was, what it proposed, and where it then was.

    It starts at the smallest model. Each step proposes to add or drop one term.
    """
    codes = (included @ 2 ** np.arange(included.shape[1])).tolist()
    row_of = {code: row for row, code in enumerate(codes)}
    here, steps = int(np.argmin(codes)), []
    for term in rng.integers(included.shape[1], size=STEPS_ON_MAP[-1]).tolist():
        there = row_of.get(codes[here] ^ 2**term, here)  # Flip the term's bit.
        accepted = rng.random() * probabilities[here] < probabilities[there]
        steps.append((here, there, there if accepted else here))
        here = steps[-1][-1]
    return np.transpose(steps)


def _places(included: Bools, names: list[str]) -> Floats:
    """A column for each number of terms, with its models in alphabetical order."""
    places = np.zeros((len(names), 2))
    places[:, 0] = included.sum(axis=1)
    for count in np.unique(places[:, 0]):
        rows = sorted(np.flatnonzero(places[:, 0] == count), key=names.__getitem__)
        places[rows, 1] = 1 - (np.arange(len(rows)) + 0.5) / len(rows)
    return places


def _frame_map(ax: Axes, included: Bools, places: Floats, terms: tuple[str, ...]) -> None:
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


@styled()
def random_walk(models: Subsets, alpha: float | None = None, mu: float | None = None) -> Live:
    """One chain's path and its estimates, beside the exact answer at the chain's temperature.

    Start 1 is the smallest model and start 5 the largest.

    Parameters
    ----------
    models
        The result of `rt.all_subsets`, which gives the exact answer.
    alpha, mu
        The penalty or the prior inclusion probability, as in ``models.posterior``. Give at most
        one. By default α = 2.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.random_walk(rt.all_subsets("steam ~ .", rt.load_dataset("steam")))
    >>> "of the 512 models" in repr(widget.set(steps=5000, temperature=2))
    True
    """
    require_models(models)
    weighting = liang(models.design, alpha, mu)
    n_free = max(len(models.design.space.free), 1)
    stops = [steps for steps in STEPS if steps <= MOST_PASSES * n_free]
    walks = _walks(models, weighting, stops[-1])
    exact = [_tempered_inclusion(models, weighting, t) for t in TEMPERATURES]
    rows = TermRows.of(models.terms, exact[0])
    figure, (path, shares) = new_figure(1, 2, rows.height(), width_ratios=[2.2, 1])
    rows.label(path)
    path.set(xlim=(0, 100), xlabel="Steps taken (% of the run)", title="Terms in the chain's model")
    frame_inclusion(shares, rows, named=False)
    shares.set_title("Estimated, and exact ◇")

    def draw(steps: int, temperature: float, start: int) -> str:
        rung = TEMPERATURES.index(temperature)
        walk = walks[:steps, start - 1, rung]
        estimate = walk.mean(axis=0)
        extent = (0, 100, len(rows) - 0.5, -0.5)
        path.imshow(_stripes(rows.take(walk)), aspect="auto", extent=extent, interpolation="none")
        draw_inclusion(shares, rows, estimate, BLUE)
        mark_inclusion(shares, rows, exact[rung])
        errors = np.abs(estimate - exact[rung])
        n_seen = len({code.tobytes() for code in np.packbits(walk, axis=1)})
        aim = "the posterior" if rung == 0 else f"the posterior to the power 1/{temperature:g}"
        return (
            f"In {steps:,} steps, the chain has visited {n_seen:,} of the {len(models):,} models. "
            f"It aims at {aim}. Its worst error in an inclusion probability is {errors.max():.2f}."
        )

    controls = {
        "steps": slider("Steps", stops, 200, "{:,}".format),
        "temperature": slider("Temperature", TEMPERATURES, 1),
        "start": slider("Start", range(1, N_STARTS + 1), 1),
    }
    return Live(draw, controls, figure, alt=WALK_ALT)


def _walks(models: Subsets, weighting: Weighting, n_steps: int) -> Bools:
    """Every walk that the sliders can ask for, by step, start, temperature and term."""
    chains = Chains.scattered(Target(models.design, weighting), np.random.default_rng(0), N_STARTS)
    sampler = Metropolis(chains.at_each(np.array(TEMPERATURES, float)))
    draws = sampler.collect(n_steps, thin=1).included
    return draws.reshape(n_steps, N_STARTS, len(TEMPERATURES), -1)


def _tempered_inclusion(models: Subsets, weighting: Weighting, temperature: float) -> Floats:
    probabilities, _ = normalise(weighting.log_weight(models.scored.fit()) / temperature)
    return models.scored.models.sum_by_term(probabilities)


def _stripes(walk: Bools) -> np.ndarray:
    """An image with a band for each term, as blue as the term was present, and gaps between."""
    by_stripe = walk.reshape(min(len(walk), MOST_STRIPES), -1, walk.shape[1])
    present = by_stripe.mean(axis=1).T
    bands = np.kron(present, [[0], [1], [1], [1], [1], [1], [0]])
    white_to_blue = 1 - bands[..., None] * (1 - to_rgba_array(BLUE))
    return (255 * white_to_blue).astype(np.uint8)
