"""The incumbents, which are the best models found so far, and the RSS that a rival must beat."""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints, Numbers
from ..design.design import Design
from ..design.listing import ModelList
from ..design.problem import Fit
from ..design.space import ModelSpace
from ..kernels.sweep import sweep
from ..kernels.triangle import nested_rss
from ..scores.fitting import best_of_each_size, rss_of_models
from ..scores.scored import ScoredModels
from .bounds import DROP, KEEP, pivots

#: RSS that differ by less than this share are tied. A balanced design can have billions of tied
#: models, so the search looks only for what is better by more than this.
TIE = 1e-10
#: Beyond this many steps, a greedy start would take longer than a user with a time limit expects.
MOST_GREEDY_STEPS = 150


class Incumbents:
    """The `top` models of each size among those offered, each fitted with the accuracy of QR.

    Given a `loss`, such as a criterion's, a rival must also come within `margin` of the least loss
    at any size.
    """

    def __init__(
        self,
        design: Design,
        top: int = 1,
        loss: Callable[[Fit], Numbers] | None = None,
        margin: float = 0.0,
    ) -> None:
        self.design, self.top, self._loss, self._margin = design, top, loss, margin
        self.included, self.rss = np.zeros((0, len(design.terms)), bool), np.zeros(0)
        self._offered: list[Bools] = []
        self._least_loss = np.inf
        #: For each size, the RSS/TSS that a model must be below to be of any interest.
        self.thresholds = np.where(_possible_sizes(design.space), np.inf, -np.inf)
        #: How many sets of columns the search has compared with the thresholds, one by one.
        self.n_scored = 0

    @property
    def scored(self) -> ScoredModels:
        """The incumbents. Those of a wide design are checked for dependent columns."""
        models = ModelList.of(self.design.space, self.included)
        if self.design.wide:
            return ScoredModels.of(self.design, models)
        return ScoredModels(self.design, models, self.rss)

    def start_greedily(self, matrices: Floats, free: Ints) -> None:
        """Begin with the models on the paths of forward selection and backward elimination."""
        design, space = self.design, self.design.space
        n_steps = min(len(free), space.max_size, MOST_GREEDY_STEPS)
        orders = [free[_greedy_order(matrices[KEEP], KEEP, n_steps)]]
        if not design.wide and len(free) <= MOST_GREEDY_STEPS:
            orders.append(free[_greedy_order(matrices[DROP], DROP, len(free))][::-1])
        paths, rss = [], []
        for order in orders:
            places = _places_of_terms(space, order)
            path = places < np.arange(space.forced.sum(), len(places) + 1)[:, None]
            path = path[space.sizes(path) <= space.max_size]
            sizes = space.sizes(path)
            columns = np.argsort(places[space.term_of_column], kind="stable")[: sizes[-1]]
            paths.append(path)
            rss.append(design.tss * nested_rss(design.problem.triangle, columns)[sizes])
            rss[-1][sizes == 0] = design.tss
            # To fill the other places of each size, add a later term in place of the next one.
            next_places = np.count_nonzero(path, axis=1)[:, None]
            for later in range(1, min(self.top, len(free))):
                self.offer((path | (places == next_places + later))[:, space.term_of_column])
        self._admit(np.concatenate(paths), np.concatenate(rss))
        self.update()

    def offer(self, columns: Bools) -> None:
        """Note some sets of design columns, for the next `update`."""
        self._offered.append(columns)

    def update(self) -> None:
        """Fit those of the offers that are allowed models, and keep the best."""
        if not self._offered:
            return
        space, columns = self.design.space, np.concatenate(self._offered)
        self._offered = []
        included = columns[:, np.cumsum(space.widths) - 1]
        has_whole_terms = (included[:, space.term_of_column] == columns).all(axis=1)
        included = included[has_whole_terms & space.allows(included)]
        if len(included := included[self._new_rows(included)]):
            rss, _ = rss_of_models(self.design.problem, ModelList.of(space, included))
            self._admit(included, rss)

    def _new_rows(self, included: Bools) -> list[int]:
        """A row for each distinct model that is not an incumbent."""
        known = set(map(bytes, self.included))
        rows = {bytes(model): row for row, model in enumerate(included)}
        return [row for model, row in rows.items() if model not in known]

    def _admit(self, included: Bools, rss: Floats) -> None:
        new = self._new_rows(included)
        included, rss = np.vstack([self.included, included[new]]), np.append(self.rss, rss[new])
        sizes = self.design.space.sizes(included)
        stay = best_of_each_size(sizes, rss, self.top)
        self.included, self.rss, sizes = included[stay], rss[stay], sizes[stay]
        is_last = np.arange(len(stay)) - np.searchsorted(sizes, sizes) == self.top - 1
        unexplained = self.rss[is_last] / self.design.tss * (1 - TIE)
        np.minimum.at(self.thresholds, sizes[is_last], unexplained)
        if self._loss:
            with np.errstate(divide="ignore"):  # A wide design may fit perfectly.
                least = self._loss(self.design.fit(sizes, self.rss)).min()
            if least < self._least_loss:
                self._least_loss = least
                self._lower_thresholds(self._loss, least + self._margin)

    def _lower_thresholds(self, loss: Callable[[Fit], Numbers], to_beat: float) -> None:
        """Find the RSS at which each size would have this loss.

        The method is bisection, but with 16 parts at each step. log(RSS/TSS) is sought between
        −63 and 1, and the answer is the upper end of the last part.
        """
        design, sizes = self.design, np.flatnonzero(self.thresholds > 0)
        log_thresholds, parts = np.ones(len(sizes)), np.arange(1, 16)[:, None]
        for step in 4 / 16.0 ** np.arange(6):
            trials = design.fit(sizes, design.tss * np.exp(log_thresholds - step * parts))
            log_thresholds -= step * np.count_nonzero(loss(trials) > to_beat, axis=0)
        self.thresholds[sizes] = np.minimum(self.thresholds[sizes], np.exp(log_thresholds))
        # Where every step was taken even a perfect fit would lose, or the loss is undefined.
        self.thresholds[sizes[log_thresholds < -62]] = -np.inf


@np.errstate(all="ignore")  # Collinearity can spoil the order, which costs only time.
def _greedy_order(swept: Floats, side: int, n_steps: int) -> Ints:
    """Sweep on columns one by one, each time on the one that leaves the least RSS."""
    swept, order = swept.copy(), np.zeros(n_steps, dtype=int)
    used, sign = np.zeros(len(swept) - 1, bool), 1 if side == KEEP else -1
    for step in range(n_steps):
        gains = sign * swept[-1, :-1] ** 2 / pivots(swept)
        gains[used] = -np.inf
        order[step] = best = int(gains.argmax())
        used[best] = True
        sweep(swept, best)
    return order


def _places_of_terms(space: ModelSpace, columns: Ints) -> Ints:
    """Each term's place in an order of the terms that follows an order of some columns.

    Forced terms come first. Any other comes as soon as it, or an interaction that needs it, is
    wanted, and main effects come before their interactions.
    """
    wanted = np.where(space.forced, -1, len(columns))
    np.minimum.at(wanted, space.term_of_column[columns], np.arange(len(columns)))
    children, parents = np.nonzero(space.needs)
    np.minimum.at(wanted, parents, wanted[children])
    return np.argsort(np.lexsort((np.bincount(children, minlength=len(wanted)), wanted)))


def _possible_sizes(space: ModelSpace) -> Bools:
    """The sizes that whole terms add up to. To look for any other would be to look everywhere."""
    possible = {int(space.sizes(space.forced))}
    for width, count in enumerate(np.bincount(space.widths[space.free]).tolist()):
        possible = {size + width * n for size in possible for n in range(count + 1)}
    sizes = np.zeros(len(space.term_of_column) + 1, bool)
    sizes[[size for size in possible if size <= space.max_size]] = True
    return sizes
