"""A list of models with their RSS. Everything else about them is derived on demand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints, Rows
from ..design.design import Design
from ..design.listing import ModelList
from ..design.problem import Fit
from ..display import table_of_models
from ..errors import RegselError, listing
from .criteria import FULL_LEVERAGE, Criterion, as_criteria, as_criterion
from .fitting import NEARLY_DEPENDENT, best_of_each_size, lowest, rss_of_models, scores_of_models
from .model import Model

MOST_TABLE_ROWS = 2**22


@dataclass(frozen=True, eq=False, repr=False)
class ScoredModels:
    """Models of one design, each known by its row."""

    design: Design
    models: ModelList
    rss: Floats
    _remembered: dict[Criterion, Floats] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, design: Design, models: ModelList | Bools) -> "ScoredModels":
        """Fit a list of models, or the rows of a matrix of booleans."""
        if not isinstance(models, ModelList):
            models = ModelList.of(design.space, models)
        rss, dependent = rss_of_models(design.problem, models)
        if design.wide:  # It cannot be checked as a whole, so each model is checked as it comes.
            for row in np.flatnonzero(dependent | (rss < NEARLY_DEPENDENT * design.tss)):
                design.refuse_dependence(models.included(int(row)))
        return cls(design, models, rss)

    def __len__(self) -> int:
        return len(self.rss)

    @property
    def sizes(self) -> Ints:
        return self.models.sizes

    def included(self, rows: Rows | int = slice(None)) -> Bools:
        return self.models.included(rows)

    def model(self, row: int) -> Model:
        return Model(self.design, self.included(row), float(self.rss[row]))

    def fit(self, rows: Rows = slice(None)) -> Fit:
        return self.design.fit(self.sizes[rows], self.rss[rows])

    def scores(self, criterion: str | Criterion, rows: Ints | None = None) -> Floats:
        """A criterion's value for these rows, or for all of them."""
        return self._scores([as_criterion(criterion)], rows)[0]

    def _scores(self, rules: Sequence[Criterion], rows: Ints | None) -> list[Floats]:
        """Leave-one-out scores are slow, so they are kept once every model has them."""
        problem, known = self.design.problem, self._remembered
        chosen: Rows = slice(None) if rows is None else rows
        # In the list's own order neighbours share work, so for many rows it pays to score all.
        if rows is None or len(rows) > len(self) // 4:
            slow = [rule for rule in rules if rule.leave_one_out and rule not in known]
            known.update(
                zip(slow, scores_of_models(problem, self.models, self.rss, slow), strict=True)
            )
        rest = [rule for rule in rules if rule not in known]
        fresh = iter(scores_of_models(problem, self.models[chosen], self.rss[chosen], rest))
        return [known[rule][chosen].copy() if rule in known else next(fresh) for rule in rules]

    def best_of_each_size(self, top: int = 1) -> Ints:
        """The rows of the `top` models of least RSS in each size, by size and then by RSS."""
        return self._best_of_each_size if top == 1 else best_of_each_size(self.sizes, self.rss, top)

    @cached_property
    def _best_of_each_size(self) -> Ints:
        return best_of_each_size(self.sizes, self.rss)

    def ranked(self, rule: Criterion, top: int | None) -> Ints:
        """The rows of the `top` models by a criterion, best first."""
        if top == 1 and not rule.leave_one_out:  # It prefers the least RSS within each size.
            rows = self.best_of_each_size()
            return rows[lowest(rule.loss_of(self.fit(rows)), 1)]
        return lowest(rule.loss(self.scores(rule)), top)

    def best(self, rule: Criterion) -> Model:
        """The model that a criterion chooses."""
        model = self.model(int(self.ranked(rule, 1)[0]))
        if np.isnan(model.score(rule)):
            raise RegselError(
                f"{rule.label} is undefined for every model: there are too few cases, or one case "
                "decides its own fit. Use another criterion, or force fewer terms."
            )
        return model

    def table(
        self,
        rows: Ints,
        criteria: Iterable[str | Criterion] = (),
        cap_note: str = "",
        with_rss: bool = True,
        **more: object,
    ) -> pd.DataFrame:
        """Terms, size, RSS, criteria and any `more` columns, for the rows that are asked for."""
        if len(rows) > MOST_TABLE_ROWS:
            raise RegselError(
                f"A table of {len(rows):,} models is past the limit of {MOST_TABLE_ROWS:,} rows. "
                "Ask for the best ones, with top=1000 for example."
            )
        rules = as_criteria(criteria)
        columns: dict[str, object] = {
            "terms": self.models[rows].names(),
            "size": self.sizes[rows].astype(int),
        }
        if with_rss:
            columns["rss"] = self.rss[rows]
        columns.update(zip((rule.name for rule in rules), self._scores(rules, rows), strict=True))
        return table_of_models(pd.DataFrame(columns | more), self.design.frame, cap_note)


def note_on_unscorable_terms(design: Design, rule: Criterion) -> str:
    """A sentence if a term could never be chosen, however strong, because a case fits itself."""
    if not rule.leave_one_out:
        return ""
    space = design.space
    smallest = space.smallest_models()
    terms = np.flatnonzero(space.allows(smallest))
    scored = ScoredModels.of(design, smallest[terms])
    for place in np.flatnonzero(np.isnan(scored.scores(rule))).tolist():
        if (alone := scored.model(place).leverages > FULL_LEVERAGE).any():
            return (
                f"{rule.label} predicts each case from the others. A model with "
                f"'{space.terms[terms[place]]}' cannot do that for row "
                f"{listing(design.cases.index[alone])}, as when a case is the only one in its "
                "group, so it can never be chosen. Use the criterion 'aicc', which has the same "
                "aim, or merge small groups."
            )
    return ""
