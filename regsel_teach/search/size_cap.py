"""Whether `max_size` decides an answer. If it does, the result says so.

The models beyond the cap cannot all be seen. But a cap that matters is nearly always shown up by
one of a few: the best model with one more term, or one that a short search finds.
"""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats
from ..design.listing import ModelList
from ..scores.criteria import Criterion
from ..scores.fitting import NEARLY_DEPENDENT, rss_of_models
from ..scores.model import Model
from ..scores.scored import ScoredModels, note_on_unscorable_terms
from ..weights.weighting import Weighting
from .branch_and_bound import branch_and_bound
from .incumbents import Incumbents
from .steps import neighbour_rss, neighbours

#: A cap binds a posterior if the models beyond it would have had about this share of it.
LARGEST_SHARE_LOST = 0.05
#: The work allowed for that search. It is enough to finish with about 15 terms.
SHORT_SEARCH = 10_000
_REMEDY = "Raise the cap, or leave it out and search by branch and bound or by sampling."


@dataclass(frozen=True, eq=False)
class SizeCap:
    """Some models that keep to a cap, and what can be said of those that do not."""

    within: ScoredModels
    #: For a stepwise search, the models on its path. It would look no further than one more step.
    path: Bools | None = None

    def best(self, rule: Criterion) -> Model:
        """The model that a criterion chooses, with its note."""
        model = self.within.best(rule)
        if unscorable := note_on_unscorable_terms(self.within.design, rule):
            warnings.warn(unscorable, stacklevel=3)
        return replace(model, cap_note=note) if (note := self.note([rule])) else model

    def note(self, rules: list[Criterion]) -> str:
        """A sentence if one of these criteria prefers a model beyond the cap, or else nothing."""
        if not (beyond := self._beyond):
            return ""
        for rule in rules:
            best = rule.loss(self.within.scores(rule, self.within.ranked(rule, 1)))[0]
            if (losses := rule.loss(beyond.scores(rule))).min() < best:
                size = beyond.sizes[losses.argmin()]
                return f"{self._binds}: {rule.label} prefers a model of {size} columns. {_REMEDY}"
        return ""

    def note_on_table(self, rules: list[Criterion]) -> str:
        """`note`, for the criteria that can be judged without scoring every case of every model."""
        return self.note([rule for rule in reversed(rules) if not rule.leave_one_out])

    def note_on_weights(self, weighting: Weighting, probabilities: Floats) -> str:
        """A sentence if the models beyond the cap would have had real weight, or else nothing."""
        if not (beyond := self._beyond):
            return ""
        within = self.within
        rivals = weighting.log_weight(beyond.fit())
        inside = weighting.log_weight(within.fit(within.best_of_each_size()))
        # Suppose that each of the largest models has as much weight beyond it as the best one has.
        at_cap = probabilities[within.sizes == within.sizes.max()].sum()
        with np.errstate(invalid="ignore"):  # A criterion may be undefined on both sides.
            lost = at_cap * np.exp(np.minimum(np.logaddexp.reduce(rivals) - inside[-1], 700))
        if lost > LARGEST_SHARE_LOST or rivals.max() > inside.max():
            return (
                f"{self._binds}: larger models would have had real weight, so these probabilities "
                f"understate the terms that did not fit in. {_REMEDY}"
            )
        return ""

    @property
    def _binds(self) -> str:
        return f"The cap on size (max_size={self.within.design.space.max_size}) binds"

    @cached_property
    def _beyond(self) -> ScoredModels | None:
        """A few good models that are too large."""
        design, cap = self.within.design, self.within.design.space.max_size
        # A wide design fits perfectly in the end, so look only half of the way there.
        largest = (cap + design.n_cases - 2) // 2 if design.wide else design.n_predictors
        if largest <= cap:
            return None
        free = design.with_max_size(largest)
        top = self.within.included(int(self.within.best_of_each_size()[-1]))
        terms = np.flatnonzero(free.space.changeable(top) & ~top)
        if self.path is None:
            branch_and_bound(found := Incumbents(free), most_work=SHORT_SEARCH)
            others, others_rss = found.included, found.rss
        else:
            others = self.path[free.space.sizes(self.path) > cap]
            others_rss, _ = rss_of_models(free.problem, ModelList.of(free.space, others))
        included = np.vstack([neighbours(top, terms), others])
        rss = np.append(neighbour_rss(free, top, terms), others_rss)
        sizes = free.space.sizes(included)
        usable = (cap < sizes) & (sizes <= largest) & (rss > NEARLY_DEPENDENT**2 * design.tss)
        return ScoredModels(free, ModelList.of(free.space, included[usable]), rss[usable])
