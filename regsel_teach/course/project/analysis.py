"""A whole analysis in one object, so that no result can outlive the settings that gave it."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...design.case_weights import CaseWeights
from ...design.design import Design, Options, build_design
from ...display import Report, Reported, format_terms
from ...errors import RegselError, whole_number
from ...prediction.sizes import MOST_SEARCH_WORK, capped
from ...scores.criteria import Criterion, as_criteria, as_criterion
from ...scores.model import Model
from ...search.subsets import Subsets
from ...simulate.validation import Validation, cross_validate
from ...tables.reading import FileTable
from ...weights.posterior import Posterior
from . import findings
from .searching import Choices, Search, by_probability, choices_without, is_listed, shortlist, weigh
from .source import open_table, overview, require_used_columns

if TYPE_CHECKING:
    from ...widgets.live import Live

N_FOLDS = 10


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Project(Reported):
    """A selection with its checks, predictions and report. It prints as that report.

    It keeps its own copy of the data, and its settings cannot be changed. So all that it shows
    belongs together, in whatever order you ask. Each result is computed when it is first needed.
    Every model is scored if there are few; otherwise they are searched and sampled.

    Parameters
    ----------
    formula, force, max_size, case_weights
        As in `all_subsets`.
    data
        The name of a file or of a bundled data set, or a DataFrame. A faulty column of a file is
        refused only if the formula uses it. A file's rows keep their numbers in the file.
    criterion
        A name in ``rt.CRITERIA``, or any `Criterion`. With k ≥ n − 1 a criterion adds terms until
        the fit is perfect. So there, unless `max_size` is given, the choice is the most probable
        model of at most n/2 columns.
    **reading
        For a file, the options of `read_table`, such as ``missing=[-99]``.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> project = rt.Project("y ~ .", "hald", "bic")
    >>> project.best.formula, project.posterior.inclusion.idxmax()
    ('y ~ x1 + x2', 'x1')
    """

    formula: str
    criterion: Criterion
    _table: FileTable
    _options: Options

    def __init__(
        self,
        formula: str,
        data: Any,
        criterion: str | Criterion = "bic",
        *,
        force: str | Iterable[str] | None = (),
        max_size: int | None = None,
        case_weights: CaseWeights = None,
        **reading: Any,
    ) -> None:
        force = force if force is None or isinstance(force, str) else tuple(force)
        options = Options(force=force, max_size=max_size, case_weights=deepcopy(case_weights))
        vars(self).update(formula=formula, criterion=as_criterion(criterion), _options=options)
        vars(self).update(_table=open_table(data, reading))

    @property
    def data(self) -> pd.DataFrame:
        """A copy of the table."""
        return self._table.data.copy()

    @cached_property
    def design(self) -> Design:
        """The cases, the columns and the allowed models."""
        require_used_columns(self._table, self.formula, self._options["case_weights"])
        design = build_design(self.formula, self._table.data, self._options)
        return capped(design, design.n_cases)

    @cached_property
    def rule(self) -> Criterion:
        """What chooses the model: the criterion, unless nothing keeps it from a perfect fit."""
        unbounded = self.design.wide and self._options["max_size"] is None
        return by_probability(self.design) if unbounded else self.criterion

    @cached_property
    def search(self) -> Search:
        """The models that were compared, and a sentence on how they were found."""
        return Search.of(self.design, self.rule)

    @property
    def models(self) -> Subsets:
        """Every model or, if there are too many, the best that the search found."""
        return self.search.models

    @cached_property
    def best(self) -> Model:
        """The model that the criterion chooses."""
        return self.models.best(self.rule)

    @cached_property
    def posterior(self) -> Posterior:
        """Probabilities over all the models, under the Zellner–Siow prior and a uniform μ."""
        options = self._options | Options(max_size=self.design.space.max_size)
        posterior = weigh(self.design, self._table.data, options)
        # Models beyond a cap that nobody asked for would only describe noise.
        return posterior if self._options["max_size"] else replace(posterior, cap_note="")

    @cached_property
    def validation(self) -> Validation | str:
        """The cross-validation behind `errors`, or a sentence on why there can be none."""
        folds, repeats = min(N_FOLDS, self.design.n_cases), 3 if is_listed(self.design) else 1
        procedures: list[str | Criterion] = [self.rule, "ridge", "lasso"]
        try:
            return cross_validate(
                self.formula, self.data, procedures, folds=folds, repeats=repeats, **self._options
            )
        except RegselError as error:
            return f"The error on new cases could not be measured. {error}"

    @cached_property
    def choices_without(self) -> Choices:
        """The choice without each of the most influential rows, or None if there can be none."""
        return choices_without(self.best, self.rule, self._table.data, self._options)

    def overview(self) -> Report:
        """Each column's kind, gaps and range. It works even if the formula does not.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.Project("y ~ .", "hald").overview().title
        '13 rows'
        """
        return overview(self._table)

    def ranking(self, top: int = 5) -> Report:
        """The criterion's best models, and what the usual criteria would choose.

        Parameters
        ----------
        top
            How many models to list.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.Project("y ~ .", "hald", "press").ranking().title
        'The best models by PRESS'
        """
        leaders = self.models.table(self.rule, top=whole_number("top", top, least=1))
        rules = as_criteria([self.rule, "bic", "aicc", "aic"])
        choices = pd.DataFrame([self._choice_by(rule) for rule in rules])
        parts = [findings.on_the_search(self), findings.on_the_size(self), leaders]
        if not is_listed(self.design):
            parts.append(
                "The rivals, and the other criteria's choices, are the best that were met."
            )
        title = f"The best models by {self.rule.label}"
        return Report(title, [*parts, "Each criterion's choice:", choices])

    def _choice_by(self, rule: Criterion) -> dict[str, object]:
        models = self.models
        if rule != self.rule and not is_listed(self.design):
            models = Search.of(self.design, rule, MOST_SEARCH_WORK).models
        row = models.table(rule, top=1).iloc[0]
        terms = "undefined" if np.isnan(row[rule.name]) else format_terms(row["terms"])
        return {"criterion": rule.label, "size": row["size"], "terms": terms}

    def alpha_mu(self) -> "Live | Report":
        """The α–μ widget on these data. Of very many terms, it varies those in most doubt.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.Project("y ~ .", "hald").alpha_mu().set(alpha=5)  # doctest: +ELLIPSIS
        At α = 5.00 and μ = 0.0127, ...
        """
        from ...widgets.linked_sliders import alpha_mu

        if self.design.wide:
            words = (
                "α is measured against the full model's estimate of the noise. With so few cases "
                "the full model fits perfectly and gives none, so there is no α–μ picture. To see "
                f"one, offer at most {self.design.n_cases - 2} columns."
            )
            return Report(parts=[words])
        if is_listed(self.design):
            return alpha_mu(self.models)
        models, words = shortlist(self.best, self.posterior.inclusion)
        print(words)
        return alpha_mu(models)

    def influential_cases(self) -> Report:
        """The three cases of greatest Cook's distance, and how the choice changes without each.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.Project("y ~ .", "hald").influential_cases().parts[0].index.tolist()
        [9, 10, 12]
        """
        table = self.best.influence.loc[list(self.choices_without)]
        choices = self.choices_without.values()
        table["without it"] = [findings.change_in(self.best.terms, terms) for terms in choices]
        title = f"The most influential cases in the model chosen by {self.rule.label}"
        return Report(title, [table], digits=2)

    def coefficients(self) -> Report:
        """The chosen model's coefficients, beside their averages over all the models.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.Project("y ~ .", "hald").coefficients().parts[0].columns.tolist()
        ['estimate', 'std_error', 'averaged', 'lower', 'upper']
        """
        averaged = self.posterior.coefficients["mean"].rename("averaged")
        table = self.best.summary().table[["estimate", "std_error"]]
        inclusion = self.posterior.inclusion.to_numpy()[self.design.term_of_column]
        shown = averaged.index.isin(table.index) | np.append(True, inclusion >= 0.1)
        table = table.reindex(averaged.index, fill_value=0.0).join(averaged)
        table = table.join(self.posterior.intervals())[shown]
        rest = f"{(~shown).sum():,} more columns are not chosen, and have inclusion below 0.1."
        title = f"The model chosen by {self.rule.label}, and the average with its 95% interval"
        parts = [table, "" if shown.all() else rest, findings.on_the_weights(self.posterior)]
        return Report(title, parts, significant=True)

    def errors(self) -> Report:
        """The cross-validated errors of the selection, of ridge and of the lasso.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.Project("y ~ .", "hald").errors().title
        'Predicting y, cross-validated: 10 folds, dealt 3 times'
        """
        if isinstance(self.validation, str):
            return Report(parts=[self.validation])
        return replace(self.validation.report(), significant=True)

    def predict(
        self, new_data: Any, level: float = 0.95, case_weights: CaseWeights = None, **reading: Any
    ) -> Report:
        """Predictions and their intervals, from the chosen model and from the average.

        For DataFrames, use ``project.best.predict`` and ``project.posterior.predict``.

        Parameters
        ----------
        new_data
            A DataFrame, a dictionary, or the name of a file. It needs every candidate's columns.
            A row with a gap has no prediction.
        level
            The probability that an interval holds.
        case_weights
            Those of the new cases, as in `Model.predict`.
        **reading
            For a file, the options of `read_table`.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> new = {"x1": 7, "x2": 50, "x3": 10, "x4": 30}
        >>> rt.Project("y ~ .", "hald").predict(new).parts[0]["chosen"].round(1).tolist()
        [96.0]
        """
        opened = open_table(new_data, reading)
        opened.require(self.design.cases.columns.drop(self.design.response, errors="ignore"))
        new = opened.data
        results: dict[str, Model | Posterior] = {"chosen": self.best, "averaged": self.posterior}
        tables = [
            result.predict(new, level, case_weights=case_weights).rename(columns={"mean": name})
            for name, result in results.items()
        ]
        table = pd.concat(tables, axis="columns").rename_axis(new.index.name or "row")
        title = (
            f"{self.design.response} from the model chosen by {self.rule.label}, and averaged, "
            f"with {100 * level:g}% intervals"
        )
        gaps = "A row with a gap has no prediction." if table.isna().any(axis=None) else ""
        return Report(title, [table, gaps], digits=4, significant=True)

    def report(self) -> Report:
        sentences = [
            findings.on_the_search(self),
            findings.on_the_choice(self),
            findings.on_the_size(self),
            findings.on_the_weights(self.posterior),
            findings.on_the_checks(self),
            findings.on_new_cases(self),
        ]
        return Report(self.formula, sentences)
