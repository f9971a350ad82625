"""One model: its terms, its scores, its least-squares fit, and the checks on that fit."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..design.case_weights import CaseWeights
from ..design.columns import as_table
from ..design.design import Design
from ..design.problem import Fit
from ..display import Report, Reported, Table, format_terms, with_notes
from .criteria import USUAL_CRITERIA, Criterion, as_criteria, as_criterion
from .estimates import Estimates, Summary, half_widths, influence_of_cases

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

    @property
    def formula(self) -> str:
        """The model as a formula, which any search takes."""
        return self.design.frame.written(self.included)

    @cached_property
    def estimates(self) -> Estimates:
        """What the coefficients, the predictions and the checks are computed from."""
        return Estimates.of(self.design.problem, self.included[self.design.term_of_column])

    @cached_property
    def _by_case(self) -> tuple[Floats, Floats]:
        return self.estimates.by_case()

    def _noted(self, table: Table) -> Table:
        return with_notes(table, self.design.frame, self.cap_note)

    @property
    def coefficients(self) -> pd.Series:
        """The least-squares intercept, and the slope of each of the model's design columns."""
        names = ["Intercept", *(self.design.columns[j] for j in self.estimates.columns)]
        values, _ = self.estimates.coefficients()
        return self._noted(pd.Series(values, pd.Index(names, name="column"), name="estimate"))

    @property
    def residuals(self) -> Floats:
        """eᵢ = yᵢ − ŷᵢ for each case."""
        weights = self.design.problem.case_weights
        return self._by_case[0] / (1 if weights is None else np.sqrt(weights))

    @property
    def leverages(self) -> Floats:
        """hᵢ for each case: the diagonal of the hat matrix."""
        return self._by_case[1].copy()

    @property
    def influence(self) -> pd.DataFrame:
        """Each case's `leverage`, `studentised_residual` and `cooks_distance`, by its row label.

        They are R's ``hatvalues``, ``rstudent`` and ``cooks.distance``. So a residual is divided by
        an estimate of its standard deviation from the other cases. The last two are NaN for a case
        of leverage 1.
        """
        studentised, distance = influence_of_cases(*self._by_case, self.size + 1)
        columns = {
            "leverage": self._by_case[1],
            "studentised_residual": studentised,
            "cooks_distance": distance,
        }
        labels = self.design.cases.index
        if labels.names == [None]:  # rt.show leaves out row numbers that have no name.
            labels = labels.rename("row")
        return self._noted(pd.DataFrame(columns, labels))

    @property
    def vif(self) -> pd.Series:
        """Each term's variance inflation factor: 1/(1 − R²) for its column against the others.

        A term of d columns has the generalised factor, GVIF in R's ``car::vif``. Its d-th root is
        on the scale of the others. A product or a power is inflated by its own main effects,
        unless they are centred.
        """
        factors = self.estimates.inflation(self.design.space.widths[self.included])
        return self._noted(pd.Series(factors, pd.Index(self.terms, name="term"), name="vif"))

    def summary(self) -> Summary:
        """The coefficients with their standard errors and t tests, and R² and F, as R gives them.

        They ignore that the data also chose the model, and the summary says so.

        Returns
        -------
        Summary
            It holds `table`, `sigma`, `residual_df`, `r2`, `adj_r2`, `f` and `f_p_value`. Its
            ``to_latex()`` and ``to_markdown()`` write it for a report.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.best_model("y ~ .", rt.load_dataset("hald")).summary().table.t.round(1).tolist()
        [23.0, 12.1, 14.4]
        """
        _, variances = self.estimates.coefficients()
        notes = self.design.describe(), self.cap_note
        return Summary.of(self._title, self.statistics, self.coefficients, variances, notes)

    def predict(
        self,
        new_data: pd.DataFrame,
        level: float = 0.95,
        interval: str = "prediction",
        case_weights: CaseWeights = None,
    ) -> pd.DataFrame:
        """Least-squares predictions, with the t intervals of R's ``predict``.

        The intervals ignore that the data also chose the model. ``Posterior.predict`` does not.

        Parameters
        ----------
        new_data
            Raw data, with the columns that this model uses. An incomplete row gives NaN.
        level
            The probability that an interval holds.
        interval
            ``"prediction"`` for a new observation, or ``"mean"`` for its expected value.
        case_weights
            Those of the new cases, for a prediction interval. By default they are read from the
            column that the fit's own weights came from.

        Returns
        -------
        DataFrame
            `mean`, `lower` and `upper`, on the scale of the formula's response.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.best_model("y ~ .", rt.load_dataset("hald")).predict({"x1": 7, "x2": 50}).round(1)
           mean  lower  upper
        0  96.0   90.4  101.5
        """
        table = as_table(new_data)
        means, variances = self.estimates.at(self.design.frame.encode(table, self.included))
        variances += self.design.noise_of(table, interval, case_weights)
        reach = half_widths(self.statistics, variances, level)
        values = np.column_stack([means, means - reach, means + reach])
        values[np.isnan(reach)] = np.nan
        return self._noted(pd.DataFrame(values, table.index, ["mean", "lower", "upper"]))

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

    @property
    def _title(self) -> str:
        return f"{self.design.response} ~ {format_terms(self.terms)}"

    def report(self) -> Report:
        rules = as_criteria(USUAL_CRITERIA)
        scores = {"size": self.size, "rss": self.rss} | {c.name: self.score(c) for c in rules}
        return Report(self._title, [self.design.describe(), self.cap_note, pd.DataFrame([scores])])

    def __eq__(self, other: object) -> bool:
        """Models are equal if they have the same terms and explain the same values."""
        return (
            isinstance(other, Model)
            and set(self.terms) == set(other.terms)
            and np.array_equal(self.design.y, other.design.y)
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))
