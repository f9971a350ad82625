"""The posterior and the Boltzmann weights at any α, in a time that does not depend on 2ᵏ.

Under both, α multiplies a model's weight by exp(−α p/2). That shifts probability between sizes
and changes nothing within a size. So each size is summarised once, and the answer at any α is a
mixture of k + 1 summaries.

Wherever an axis has length two, it holds the posterior and then the Boltzmann weights.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, batches
from ..priors.quadrature import normalise
from ..progress import progress
from ..scores.criteria import cp
from ..scores.fitting import lowest
from ..scores.scored import ScoredModels
from .weighting import boltzmann, liang

#: The total variation falls short of the exact value by less than this.
DISTANCE_ERROR = 1e-5
#: Models with less than this share of their size are skipped. A billion would hold 10⁻⁹.
_NEGLIGIBLE = 1e-18


def histogram(values: Floats, weights: Floats, edges: Floats) -> Floats:
    """The total in each bin, for each row of weights. The end bins take all that lies beyond."""
    bins = np.searchsorted(edges[1:-1], values, "right")
    return np.array([np.bincount(bins, row, len(edges) - 1) for row in weights], float)


@dataclass(frozen=True, eq=False)
class _Excess:
    """Σ max(aP − bQ, 0) over the models of one size, for any a and b.

    A model counts if its key Q/(P + Q) is below a/(a + b), so in order of key the sum is a
    difference of running totals. To spare a sort, keys are pooled in bins of width δ =
    `DISTANCE_ERROR`. Only one bin can hold both signs, and what cancels in it is at most
    (a + b) δ/2. Over all the sizes, a and b each sum to 1.
    """

    keys: Floats
    totals: Floats

    @classmethod
    def of(cls, shares: Floats) -> "_Excess":
        bins = (shares[1] / shares.sum(axis=0) / DISTANCE_ERROR).astype(np.intp)
        bins -= bins.min()
        pooled = np.array([np.bincount(bins, share) for share in shares])
        pooled = pooled[:, pooled.any(axis=0)]
        return cls(pooled[1] / pooled.sum(axis=0), np.pad(pooled.cumsum(axis=1), [(0, 0), (1, 0)]))

    def __call__(self, a: float, b: float) -> float:
        p, q = self.totals[:, np.searchsorted(self.keys, a / (a + b), "right") if a else 0]
        return a * p - b * q


@dataclass(frozen=True, eq=False)
class Comparison:
    """The two distributions at one α."""

    rows: Ints  #: the posterior's leading models, best first; FPE_α's best is always among them
    probabilities: Floats  #: (2, leading models)
    inclusion: Floats  #: (2, terms)
    cp_histogram: Floats  #: (2, bins)
    mean_cp: Floats  #: (2,)
    distance: float  #: total variation

    @property
    def best_rows(self) -> Ints:
        """The most probable model, and the model of least FPE_α."""
        return self.rows[self.probabilities.argmax(axis=1)]


class BySize:
    """Summaries of every size of model, from which `at` gives the `Comparison` at any α.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> steam = BySize(rt.all_subsets("steam ~ .", rt.load_dataset("steam")).scored)
    >>> round(steam.at(2).distance, 4), steam.at(2).mean_cp.round(4)
    (0.0533, array([8.6005, 8.3594]))
    """

    def __init__(self, scored: ScoredModels, top: int = 1, cp_edges: Floats | None = None) -> None:
        self._top = top
        self._edges = np.array([-np.inf, np.inf]) if cp_edges is None else cp_edges
        self._weightings = liang(scored.design, 0), boltzmann(scored.design, 0)
        self._sizes = scored.sizes[scored.best_of_each_size()].astype(int)
        summaries = []
        with progress("Summarising each size", len(scored)) as bar:
            for size in self._sizes.tolist():
                rows = np.flatnonzero(scored.sizes == size)
                summaries.append(self._summarise(scored, size, rows))
                bar.update(len(rows))
        log_totals, means, best_rows, shares, self._excesses = zip(*summaries, strict=True)
        self._log_totals, self._means = np.stack(log_totals, 1), np.stack(means, 1)
        self._best_rows, self._best_shares = np.concatenate(best_rows), np.hstack(shares)
        self._best_places = np.searchsorted(self._sizes, scored.sizes[self._best_rows])

    def _summarise(
        self, scored: ScoredModels, size: int, rows: Ints
    ) -> tuple[Floats, Floats, Ints, Floats, _Excess]:
        fit = scored.design.fit(size, scored.rss[rows])
        shares, log_totals = normalise(np.array([w.log_weight(fit) for w in self._weightings]))
        best = lowest(fit.rss, self._top)
        best_rows, best_shares = rows[best], shares[:, best]

        matter = np.flatnonzero(shares.max(axis=0) > _NEGLIGIBLE)
        rows, shares = rows[matter], shares.take(matter, axis=1)
        means = sum(self._sums(scored, rows[b], shares[:, b]) for b in batches(len(rows), 2))
        return log_totals[:, 0], np.array(means), best_rows, best_shares, _Excess.of(shares)

    def _sums(self, scored: ScoredModels, rows: Ints, shares: Floats) -> Floats:
        """What these models add to inclusion, to the histogram of Cp and to mean Cp, end to end."""
        models, scores = scored.models[rows], cp(scored.fit(rows))
        by_term = [models.sum_by_term(share) for share in shares]
        return np.c_[by_term, histogram(scores, shares, self._edges), shares @ scores]

    def at(self, alpha: float) -> Comparison:
        """Mix the sizes in the proportions that this α gives them."""
        mix = normalise(self._log_totals - alpha * self._sizes / 2)[0]
        means = np.einsum("ws,wsm->wm", mix, self._means)
        inclusion, bins, mean_cp = np.split(means, [-len(self._edges), -1], axis=1)
        distance = sum(excess(a, b) for excess, a, b in zip(self._excesses, *mix, strict=True))

        probabilities = mix[:, self._best_places] * self._best_shares
        shown = lowest(-probabilities[0], self._top)
        if (rival := probabilities[1].argmax()) not in shown:
            shown = np.append(shown[: max(self._top - 1, 1)], rival)
        return Comparison(
            self._best_rows[shown],
            probabilities[:, shown],
            inclusion,
            bins,
            mean_cp[:, 0],
            max(float(distance), 0.0),
        )
