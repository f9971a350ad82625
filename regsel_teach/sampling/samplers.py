"""Metropolis–Hastings and evolutionary Monte Carlo, each as one round of moves to be repeated."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..progress import progress
from .chains import Chains, Weighed
from .moves import Pass, add_or_drop, crossover, exchange, jump, swap
from .peaks import MARGIN, NearPeaks

FEWEST_WARM_UP_ROUNDS = 32
MOST_RUNGS = 6
MOST_REFUSED = 0.65  # of the exchanges between neighbouring rungs
ROUNDS_BETWEEN_TUNINGS = 16
#: A hot chain forgets its past quickly, so it needs to mutate only once in this many rounds.
ROUNDS_BETWEEN_HOT_MUTATIONS = 5
#: Jumps aim at so many of the peaks that were found, and at as many places where chains stand.
MOST_PEAKS = 12


class Draws(NamedTuple):
    """What a run collected."""

    included: Bools  #: by draw, chain and term
    unexplained: Floats  #: RSS/TSS, by draw and chain
    #: By chain and term, the average probability of the term given the other terms. It estimates
    #: inclusion with far less noise than the share of draws does (Rao–Blackwellisation).
    inclusion: Floats


class Metropolis:
    """Independent chains. A round is a few swaps, and then a pass over the terms."""

    title = "Metropolis–Hastings"

    def __init__(self, chains: Chains) -> None:
        self.chains, self.ladder, self.n_rounds = chains, np.ones(1), 0
        space = chains.target.design.space
        # A model at the size cap can take a new term only by a swap, so a cap calls for more.
        self.n_swaps = math.ceil(len(space.free) / (8 if space.is_capped else 24))

    @property
    def cold(self) -> Ints:
        """The chains that give draws."""
        return np.arange(0, len(self.chains), len(self.ladder))

    def advance(self) -> tuple[Bools, Ints, Pass]:
        """Make one round. Returns the cold models as its pass began, its order, and what it saw."""
        return self._mutate(self.cold)

    def _mutate(self, rows: Ints) -> tuple[Bools, Ints, Pass]:
        """`rows` begins with the cold chains."""
        chains, cold = self.chains, self.cold
        for _ in range(self.n_swaps):
            swap(chains, rows)
        before = chains.state.included[cold]
        order = chains.rng.permutation(chains.target.design.space.free)
        chances, unexplained = add_or_drop(chains, rows, order)
        self.n_rounds += 1
        return before, order, Pass(chances[:, : len(cold)], unexplained[:, : len(cold)])

    def warm_up(self) -> None:
        """Make one round that will be thrown away."""
        self.advance()

    def use_peaks(self, peaks: Weighed) -> None:
        """Move to a peak every fourth chain, or population, and any whose model is far too poor.

        A model is too poor if, were all the models as poor, together they would still not matter.
        A chain soon leaves a peak that holds little probability. From any other it does not, and
        then the diagnostics see that the chains disagree.
        """
        chains, space = self.chains, self.chains.target.design.space
        n_models = sum(math.comb(len(space.free), size) for size in range(space.max_size + 1))
        below_best = (peaks.log_weight[0] - chains.state.log_weight) / chains.temperature
        population = np.arange(len(chains)) // len(self.ladder)
        rows = np.flatnonzero((population % 4 == 0) | (below_best > math.log(n_models) + MARGIN))
        chains.place(rows, peaks.take(population[rows] // 4 % len(peaks.unexplained)))

    def collect(self, length: int, thin: int, peaks: Weighed | None = None) -> Draws:
        """Take `length` draws from each cold chain, `thin` add-or-drop steps apart.

        Given `peaks`, a warm-up comes first, and they are used half-way through it.
        """
        chains, cold, space = self.chains, self.cold, self.chains.target.design.space
        n_free = max(len(space.free), 1)
        n_rounds = math.ceil(length * thin / n_free)
        n_warm_up = max(n_rounds // 4, FEWEST_WARM_UP_ROUNDS) if peaks else 0
        included = np.empty((length, len(cold), len(space.terms)), dtype=bool)
        unexplained = np.tile(chains.state.unexplained[cold], (length, 1))
        chances = np.zeros((len(space.terms), len(cold)))
        step_of_term = np.zeros(len(space.terms), dtype=int)
        with progress("Sampling models", n_warm_up + n_rounds) as bar:
            for done in range(n_warm_up):
                if peaks and done == n_warm_up // 2:
                    self.use_peaks(peaks)
                self.warm_up()
                bar.update()
            chains.proposed.clear()
            chains.accepted.clear()
            for steps_done in range(0, n_rounds * n_free, n_free):
                before, order, seen = self.advance()
                chances[order] += seen.chances
                due = np.arange(steps_done // thin, min((steps_done + n_free) // thin, length))
                last_steps = (due + 1) * thin - 1 - steps_done
                # A pass visits each term once, so its two ends give the model after any step.
                step_of_term[order] = np.arange(len(order))
                visited = step_of_term <= last_steps[:, None, None]
                included[due] = (visited & chains.state.included[cold]) | (~visited & before)
                if len(order):
                    unexplained[due] = seen.unexplained[last_steps]
                bar.update()
        return Draws(included, unexplained, np.where(space.forced, 1, chances.T / n_rounds))


class Evolutionary(Metropolis):
    """Independent populations, each with one chain on every rung of a ladder of temperatures.

    A round is crossover, exchange, a jump, and then mutation, which is a round of
    Metropolis–Hastings. Without crossover and jumps it is parallel tempering. The ladder and the
    jumps are set during the warm-up, and then stay fixed.
    """

    title = "evolutionary Monte Carlo"

    def __init__(self, chains: Chains) -> None:
        super().__init__(chains)
        # The top rung must be hot enough to wander from the best models to the worst.
        worst = chains.state.log_weight.min()
        super().advance()
        hottest = max(4.0, (chains.state.log_weight.max() - worst) / 4)
        n_free = len(chains.target.design.space.free)
        n_rungs = 2 + math.ceil(math.log(hottest) * math.sqrt(n_free) / 5)
        self.ladder = np.geomspace(1, hottest, min(n_rungs, MOST_RUNGS))
        self.chains, self.n_rounds = chains.at_each(self.ladder), 0
        self.refusals = np.zeros(len(self.ladder) - 1)
        self.near_peaks: NearPeaks | None = None

    def advance(self) -> tuple[Bools, Ints, Pass]:
        populations = np.arange(len(self.chains)).reshape(-1, len(self.ladder))
        due = populations[
            self.n_rounds % ROUNDS_BETWEEN_HOT_MUTATIONS :: ROUNDS_BETWEEN_HOT_MUTATIONS
        ]
        # Pairing even and odd rungs by turns keeps a model travelling one way along the ladder.
        lower = slice(self.n_rounds % 2, len(self.ladder) - 1, 2)
        crossover(self.chains, due[:, lower].ravel())
        refused = ~exchange(self.chains, populations[:, lower].ravel())
        self.refusals[lower] += refused.reshape(len(populations), -1).mean(axis=0)
        rows = np.append(self.cold, due[:, 1:])
        if self.near_peaks:
            jump(self.chains, rows, self.near_peaks)
        return self._mutate(rows)

    def use_peaks(self, peaks: Weighed) -> None:
        """Also aim the jumps: at the peaks, at the smallest model, and where some chains stand."""
        target, cold = self.chains.target, self.cold
        standing = self.chains.state.included[cold[:: math.ceil(len(cold) / MOST_PEAKS)]]
        found = peaks.included[np.arange(MOST_PEAKS) % len(peaks.unexplained)]  # half of the jumps
        models = np.vstack([found, standing, target.design.space.forced])
        self.near_peaks = NearPeaks.around(target, target.weigh(models))
        super().use_peaks(peaks)

    def warm_up(self) -> None:
        """Make one round, and now and then move the rungs so that each gap refuses equally."""
        self.advance()
        if self.n_rounds % ROUNDS_BETWEEN_TUNINGS == 0:
            # Each gap was tried in every other round. The 0.01 keeps the rungs distinct.
            refused = self.refusals / (ROUNDS_BETWEEN_TUNINGS / 2) + 0.01
            refused_below = np.append(0, np.cumsum(refused))
            # A ladder too sparse to climb is no use, so lower its top if need be.
            equal_steps = np.arange(len(self.ladder)) * min(refused.mean(), MOST_REFUSED)
            self.ladder = np.exp(np.interp(equal_steps, refused_below, np.log(self.ladder)))
            self.chains.temperature = np.resize(self.ladder, len(self.chains))
            self.refusals[:] = 0
