"""Watch one Metropolis chain walk among the models, and heat it up."""

import numpy as np
from matplotlib.colors import to_rgba_array

from ..arrays import Bools, Floats
from ..display import Report
from ..plots.arguments import require_models
from ..plots.marks import dots
from ..plots.style import BLUE, INK, styled
from ..plots.term_rows import TermRows, draw_inclusion, frame_inclusion
from ..priors.quadrature import normalise
from ..sampling.chains import Chains, Target
from ..sampling.samplers import Metropolis
from ..search.subsets import Subsets
from ..weights.weighting import Weighting, liang
from .canvas import new_figure
from .controls import slider
from .live import Live

STEPS = (20, 50, 100, 200, 500, 1000, 2000, 5000)
TEMPERATURES = (1, 1.5, 2, 3, 5, 10)
N_STARTS = 5
MOST_PASSES = 600
MOST_STRIPES = 500
ALT = (
    "On the left, a row for each term is blue whenever the chain's model has that term. On the "
    "right, bars show each term's share of the steps, and diamonds its exact inclusion probability."
)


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

    def draw(steps: int, temperature: float, start: int) -> Report:
        rung = TEMPERATURES.index(temperature)
        walk = walks[:steps, start - 1, rung]
        estimate = walk.mean(axis=0)
        extent = (0, 100, len(rows) - 0.5, -0.5)
        path.imshow(_stripes(rows.take(walk)), aspect="auto", extent=extent, interpolation="none")
        draw_inclusion(shares, rows, estimate, BLUE)
        places = np.arange(len(rows))
        dots(shares, rows.take(exact[rung]), places, INK, 6, marker="D", mfc="white", clip_on=False)
        errors = np.abs(estimate - exact[rung])
        n_seen = len({code.tobytes() for code in np.packbits(walk, axis=1)})
        aim = "the posterior" if rung == 0 else f"the posterior to the power 1/{temperature:g}"
        summary = (
            f"In {steps:,} steps, the chain has visited {n_seen:,} of the {len(models):,} models. "
            f"It aims at {aim}. Its worst error in an inclusion probability is {errors.max():.2f}."
        )
        return Report(parts=[summary])

    controls = {
        "steps": slider("Steps", stops, 200, "{:,}".format),
        "temperature": slider("Temperature", TEMPERATURES, 1),
        "start": slider("Start", range(1, N_STARTS + 1), 1),
    }
    return Live(draw, controls, figure, alt=ALT)


def _walks(models: Subsets, weighting: Weighting, n_steps: int) -> Bools:
    """Every walk that the sliders can ask for, by step, start, temperature and term."""
    chains = Chains.scattered(Target(models.design, weighting), np.random.default_rng(0), N_STARTS)
    draws = (
        Metropolis(chains.at_each(np.array(TEMPERATURES, float))).collect(n_steps, thin=1).included
    )
    return draws.reshape(n_steps, N_STARTS, len(TEMPERATURES), -1)


def _tempered_inclusion(models: Subsets, weighting: Weighting, temperature: float) -> Floats:
    probabilities, _ = normalise(weighting.log_weight(models.scored.fit()) / temperature)
    return models.scored.models.sum_by_term(probabilities)


def _stripes(walk: Bools) -> np.ndarray:
    """An image with a band for each term, as blue as the term was present, and gaps between."""
    present = walk.reshape(min(len(walk), MOST_STRIPES), -1, walk.shape[1]).mean(axis=1).T
    bands = np.kron(present, [[0], [1], [1], [1], [1], [1], [0]])
    return (255 * (1 - bands[..., None] * (1 - to_rgba_array(BLUE)))).astype(np.uint8)
