"""A batch of Markov chains, each standing on one model, and the distribution that they aim at."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, Numbers
from ..design.design import Design
from ..kernels.sweep import rounding_error, rss_by_gram
from ..scores.scored import ScoredModels
from ..weights.weighting import Weighting


class Weighed(NamedTuple):
    """Some models, with their fits and their log weights."""

    included: Bools
    unexplained: Floats  #: RSS/TSS, which is 1 − R²
    log_weight: Floats

    def take(self, rows: Ints | Bools) -> "Weighed":
        return Weighed(self.included[rows], self.unexplained[rows], self.log_weight[rows])


@dataclass(frozen=True)
class Target:
    """The distribution over models that a sampler aims at, known only up to a constant."""

    design: Design
    weighting: Weighting

    @cached_property
    def gram(self) -> Floats:
        """The correlations among the predictors and y."""
        return self.design.problem.triangle.T @ self.design.problem.triangle

    @cached_property
    def likeness(self) -> Floats:
        """How well each free term could stand in for each other one: above 0, and symmetric."""
        free = self.design.space.free
        member = (self.design.term_of_column == free[:, None]).astype(float)
        shared = member @ self.gram[:-1, :-1] ** 2 @ member.T
        shared /= np.minimum.outer(member.sum(axis=1), member.sum(axis=1))
        return shared**2 + 0.02 / len(free)

    @property
    def tolerance(self) -> float:
        """The relative error in an RSS past which QR refits it. A log weight magnifies it by n."""
        return min(1e-8, 1e-6 / self.design.n_cases)

    def log_weight(self, sizes: Numbers, unexplained: Floats) -> Floats:
        """The log weights of models with these sizes and these values of RSS/TSS."""
        problem = self.design.problem
        return self.weighting.log_weight(problem.fit(sizes, problem.tss * unexplained))

    def weigh(self, included: Bools) -> Weighed:
        """Fit and weigh each model. One that is not allowed has a log weight of −∞."""
        design = self.design
        allowed = design.space.allows(included)
        models = included[allowed]
        unexplained, smallest_pivots = rss_by_gram(self.gram, models[:, design.term_of_column])
        error = rounding_error(1 / np.maximum(smallest_pivots, 1e-99), unexplained)
        if (doubtful := error >= self.tolerance).any():
            unexplained[doubtful] = ScoredModels.of(design, models[doubtful]).rss / design.tss
        weighed = Weighed(included, np.ones(len(included)), np.full(len(included), -np.inf))
        weighed.unexplained[allowed] = unexplained
        weighed.log_weight[allowed] = self.log_weight(design.space.sizes(models), unexplained)
        return weighed


@dataclass
class Chains:
    """Chains that advance together. One at temperature T aims at the target to the power 1/T."""

    target: Target
    rng: np.random.Generator
    state: Weighed
    temperature: Floats
    n_steps: int = 0  #: every proposal so far, in all the chains
    proposed: Counter[str] = field(default_factory=Counter)
    accepted: Counter[str] = field(default_factory=Counter)

    @classmethod
    def at(cls, target: Target, rng: np.random.Generator, included: Bools) -> "Chains":
        """Chains at temperature 1 on the given models."""
        return cls(target, rng, target.weigh(included), np.ones(len(included)))

    @classmethod
    def scattered(cls, target: Target, rng: np.random.Generator, n_chains: int) -> "Chains":
        """Chains on random models, from the smallest to the largest.

        Chains that start far apart have a reason to agree only once they have found the target.
        """
        space = target.design.space
        included = np.tile(space.forced, (n_chains, 1))
        room = np.linspace(space.sizes(space.forced), space.max_size, n_chains).round()
        for terms in rng.permuted(np.tile(space.free, (n_chains, 1)), axis=1).T:
            larger = included.copy()
            larger[np.arange(n_chains), terms] = True
            fits = space.allows(larger) & (space.sizes(larger) <= room)
            included[fits] = larger[fits]
        return cls.at(target, rng, included)

    def at_each(self, temperatures: Floats) -> "Chains":
        """A copy of each chain for each temperature. The copies of one chain are neighbours."""
        copies = self.state.take(np.arange(len(self)).repeat(len(temperatures)))
        return replace(self, state=copies, temperature=np.tile(temperatures, len(self)))

    def __len__(self) -> int:
        return len(self.temperature)

    def log_uniform(self, *shape: int) -> Floats:
        """Logs of uniform numbers. A proposal is accepted if its log ratio is above one of them."""
        return np.log(1 - self.rng.random(shape))

    def decide(self, move: str, log_ratio: Floats) -> Bools:
        """The Metropolis–Hastings rule: accept with probability min(1, ratio)."""
        accept = log_ratio > self.log_uniform(len(log_ratio))
        self.count(move, len(accept), accept.sum())
        return accept

    def gain(self, rows: Ints, proposals: Weighed) -> Floats:
        """The log of the ratio of tempered weights, if these chains took these proposals."""
        return (proposals.log_weight - self.state.log_weight[rows]) / self.temperature[rows]

    def place(self, rows: Ints, proposals: Weighed, accept: Bools | slice = slice(None)) -> None:
        """Move those of the chains in `rows` that accept their proposals."""
        for current, proposed in zip(self.state, proposals, strict=True):
            current[rows[accept]] = proposed[accept]

    def count(self, move: str, proposed: Numbers, accepted: Numbers) -> None:
        """Add to the tally of a move."""
        self.n_steps += int(proposed)
        self.proposed[move] += int(proposed)
        self.accepted[move] += int(accepted)
