"""One model: its terms, its scores and its least-squares fit."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..design.design import Design
from ..design.fit import Fit
from ..display import Report, Reported, format_terms
from .criteria import USUAL_CRITERIA, Criterion, as_criteria, as_criterion
from .fitting import project_one

if TYPE_CHECKING:
    from .refit import Results


@dataclass(frozen=True, eq=False, repr=False)
class Model(Reported):
    """A subset of the candidate terms, with the intercept.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> model.terms, model.size, round(model.rss, 3), round(model.score("cp"), 3)
    (('x1', 'x2'), 2, 57.904, 2.678)
    """

    design: Design
    included: Bools
    rss: float
    #: A sentence if `max_size` kept out a better model, and otherwise empty.
    cap_note: str = field(default="", kw_only=True)

    @property
    def terms(self) -> tuple[str, ...]:
        """The terms, in the formula's order."""
        return self.design.space.names(self.included)

    @property
    def size(self) -> int:
        """p: the number of design columns, without the intercept."""
        return int(self.design.space.sizes(self.included))

    @property
    def n_cases(self) -> int:
        return self.design.n_cases

    @property
    def statistics(self) -> Fit:
        """The numbers that the criteria are computed from."""
        return self.design.fit(self.size, self.rss)

    @cached_property
    def _by_case(self) -> tuple[Floats, Floats]:
        """Each case's residual, times √w if there are case weights, and its leverage."""
        problem = self.design.problem
        probes, through_intercept = problem.case_probes()
        fits = project_one(problem, self.included[self.design.term_of_column], probes)
        return fits.residuals[0], fits.leverages[0] + through_intercept

    @property
    def residuals(self) -> Floats:
        """eᵢ = yᵢ − ŷᵢ for each case."""
        weights = self.design.problem.case_weights
        return self._by_case[0] / (1 if weights is None else np.sqrt(weights))

    @property
    def leverages(self) -> Floats:
        """hᵢ for each case: the diagonal of the hat matrix."""
        return self._by_case[1].copy()

    def score(self, criterion: str | Criterion) -> float:
        """The value of a criterion, or NaN where it is undefined for this model.

        Parameters
        ----------
        criterion
            A name in ``rt.CRITERIA``, or a `Criterion`.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> round(rt.best_model("y ~ .", rt.load_dataset("hald")).score("press"), 2)
        93.88
        """
        rule = as_criterion(criterion)
        return float(rule(self.statistics, *(self._by_case if rule.leave_one_out else ())))

    def fit(self) -> "Results":
        """statsmodels' results for this model, on the same cases. They predict from raw data.

        Their p-values and intervals ignore that the data also chose the model.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.best_model("y ~ .", rt.load_dataset("hald")).fit().params.round(2).tolist()
        [52.58, 1.47, 0.66]
        """
        from .refit import refit  # statsmodels takes a second to import

        return refit(self.design, self.included)

    def report(self) -> Report:
        rules = as_criteria(USUAL_CRITERIA)
        scores = {"size": self.size, "rss": self.rss} | {c.name: self.score(c) for c in rules}
        title = f"{self.design.response} ~ {format_terms(self.terms)}"
        return Report(title, [self.design.describe(), self.cap_note, pd.DataFrame([scores])])

    def __eq__(self, other: object) -> bool:
        """Models are equal if they have the same terms and explain the same values."""
        return (
            isinstance(other, Model)
            and set(self.terms) == set(other.terms)
            and np.array_equal(self.design.y, other.design.y)
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))
