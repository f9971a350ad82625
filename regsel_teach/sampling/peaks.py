"""The models that a sampler must not miss.

A peak can be so narrow that no walk finds it: five terms, say, that help only together. Branch and
bound finds such a peak at once. So a search comes first, and the chains are told what it found.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..arrays import Bools, Floats
from ..priors.quadrature import normalise
from ..search.branch_and_bound import branch_and_bound
from ..search.incumbents import Incumbents
from ..search.steps import neighbour_rss
from .chains import Target, Weighed

#: A peak matters if its log weight is within this of the best, which is a ratio of about 1,000.
MARGIN = 7.0
PEAKS_OF_EACH_SIZE = 3
#: The search stops after about half a second's work. A time limit would make the draws vary.
MOST_WORK = 3e7


def find_peaks(target: Target) -> Weighed:
    """The models of greatest weight that a short search finds, best first."""
    weighting = target.weighting
    incumbents = Incumbents(
        target.design, PEAKS_OF_EACH_SIZE, lambda fit: -weighting.log_weight(fit), MARGIN
    )
    branch_and_bound(incumbents, most_work=MOST_WORK)
    found = target.weigh(incumbents.scored.included())
    order = np.argsort(-found.log_weight, kind="stable")
    return found.take(order[found.log_weight[order] >= found.log_weight.max() - MARGIN])


@dataclass(frozen=True)
class NearPeaks:
    """A distribution over models: pick a peak at random, then toss a coin for each term."""

    chances: Floats  #: of having each term, by peak

    @classmethod
    def around(cls, target: Target, peaks: Weighed) -> "NearPeaks":
        """Each coin follows the term's probability, given that the other terms are the peak's."""
        design, space = target.design, target.design.space
        log_odds = np.where(peaks.included, np.inf, -np.inf)
        for own, included, log_weight in zip(
            log_odds, peaks.included, peaks.log_weight, strict=True
        ):
            changes = np.where(included, -space.widths, space.widths)
            sizes = space.sizes(included) + changes
            terms = np.flatnonzero(space.changeable(included) & (sizes <= design.n_cases - 2))
            unexplained = neighbour_rss(design, included, terms) / design.tss
            terms, unexplained = terms[unexplained > 0], unexplained[unexplained > 0]
            own[terms] = np.sign(changes[terms]) * (
                target.log_weight(sizes[terms], unexplained) - log_weight
            )
        for _ in range(20):  # Lower the odds until the models drawn are, on average, small enough.
            excess = (expit(log_odds) @ space.widths + 0.5) / (space.max_size + 1)
            log_odds -= 2 * np.log(np.maximum(excess, 1))[:, None]
        # No model may be out of reach, or a chain that stood on it could never jump away.
        least = 0.25 / len(space.terms)
        return cls(np.clip(expit(log_odds), least, np.where(space.forced, 1 - 1e-12, 1 - least)))

    def draw(self, rng: np.random.Generator, n_models: int) -> Bools:
        chances = self.chances[rng.integers(len(self.chances), size=n_models)]
        return rng.random(chances.shape) < chances

    def log_probability(self, included: Bools) -> Floats:
        """Up to a constant."""
        has = included.astype(float)
        by_peak = has @ np.log(self.chances).T + (1 - has) @ np.log1p(-self.chances).T
        return normalise(by_peak)[1][:, 0]
