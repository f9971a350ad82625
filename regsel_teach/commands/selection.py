"""The answer of ``regsel-teach select``, and its three formats."""

import json
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..design.design import Design, Options
from ..display import Report, format_terms, pages_of
from ..errors import RegselError, quoted
from ..escaping import as_spreadsheet_cell
from ..sampling.sample import sample_models
from ..scores.criteria import USUAL_CRITERIA, Criterion, as_criteria
from ..scores.scored import note_on_unscorable_terms
from ..search.exact import best_subsets
from ..search.subsets import all_subsets
from ..weights.posterior import Posterior

#: A criterion, the terms and the size of the model that it chooses, and that model's score.
Choice = tuple[Criterion, tuple[str, ...], int, float]


@dataclass(frozen=True)
class Selection:
    """The best model of each size, each criterion's choice, and weights over the models."""

    design: Design
    by_size: pd.DataFrame
    choices: Sequence[Choice]
    posterior: Posterior
    notes: Sequence[str]

    def as_text(self) -> str:
        facts = [self.design.describe(), *self.notes]
        if forced := self.design.space.names(self.design.space.forced):
            facts.append(f"Forced in: {quoted(forced)}.")
        # Terms go last, so that a long list of them does not push the numbers off the screen.
        choices = [(rule.label, score, size, terms) for rule, terms, size, score in self.choices]
        parts = [
            textwrap.fill(" ".join(facts), 100, break_on_hyphens=False),
            "The best model of each size",
            *pages_of(self.by_size[[*self.by_size.columns.drop("terms"), "terms"]]),
            "Each criterion's choice",
            pd.DataFrame(choices, columns=["criterion", "score", "size", "terms"]),
        ]
        inclusion = self.posterior.inclusion.round(3).sort_values(ascending=False, kind="stable")
        title = f"Inclusion probabilities: {self.posterior.weighting.title}"
        parts += [title, *pages_of(inclusion.to_frame())]
        return repr(Report(self.design.formula, parts))

    def as_csv(self) -> str:
        terms = self.by_size["terms"].map(format_terms).map(as_spreadsheet_cell)
        table = self.by_size.assign(terms=terms)
        return table.to_csv(index=False, lineterminator="\n").rstrip("\n")

    def as_json(self) -> str:
        posterior = self.posterior
        defined = self.by_size.astype(object).where(self.by_size.notna(), None)
        contents: dict[str, Any] = {
            "formula": self.design.formula,
            "n_cases": self.design.n_cases,
            "n_dropped": self.design.frame.n_dropped,
            "case_weights": self.design.weights_column,
            "notes": [*self.design.frame.notes, *self.notes],
            "best_by_size": defined.to_dict("records"),
            "choices": {
                rule.name: {"terms": terms, "size": size, "score": score}
                for rule, terms, size, score in self.choices
            },
            "weights": posterior.weighting.title,
            "inclusion": posterior.inclusion.to_dict(),
        }
        return json.dumps(contents, indent=2, allow_nan=False)


def answer(
    formula: str,
    data: pd.DataFrame,
    options: Options,
    large: bool,
    criteria: Sequence[str],
    alpha: float | None,
    time_limit: float,
) -> Selection:
    """Score every model or, if `large`, search for the best and sample the rest."""
    rules = as_criteria(criteria or USUAL_CRITERIA)
    if large:
        return _by_searching(formula, data, options, rules, alpha, time_limit)
    models = all_subsets(formula, data, **options)
    wide = models.design.wide and alpha is None
    posterior = models.g_posterior() if wide else models.posterior(alpha)
    by_size = models.best_by_size(rules)
    # Only a leave-one-out criterion can prefer a model that is not the best of its size.
    ranked = {r: models.table(r, top=1) if r.leave_one_out else by_size for r in rules}
    notes = [f"Models scored: {len(models):,}.", *_cautions(ranked.values(), posterior)]
    notes += filter(None, (note_on_unscorable_terms(models.design, rule) for rule in rules))
    return Selection(models.design, by_size, _choices(ranked), posterior, notes)


def _by_searching(
    formula: str,
    data: pd.DataFrame,
    options: Options,
    rules: Sequence[Criterion],
    alpha: float | None,
    time_limit: float,
) -> Selection:
    if slow := [rule.name for rule in rules if rule.leave_one_out]:
        raise RegselError(
            f"To choose by {quoted(slow)}, every model must be scored. Use --max-size in place "
            "of --large, or another criterion."
        )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # The notes say the same.
        by_size = best_subsets(formula, data, rules, time_limit=time_limit, **options)
        sample = sample_models(formula, data, alpha=alpha, **options)
    notes = [by_size.attrs["search"]]
    if not by_size.attrs["proven"]:
        notes.append("Raise --time-limit, or lower --max-size.")
    notes.append(
        f"The inclusion probabilities are estimates from {sample.n_draws:,} draws. "
        f"{sample.diagnostics.verdict}"
    )
    choices = _choices(dict.fromkeys(rules, by_size))
    return Selection(sample.design, by_size, choices, sample, notes + _cautions([by_size], sample))


def _cautions(tables: Iterable[pd.DataFrame], posterior: Posterior) -> list[str]:
    """Whether the cap on size binds, the cases have weights, or the prior is not the usual one."""
    caps = filter(None, [*(table.attrs["cap_note"] for table in tables), posterior.cap_note])
    notes = list(caps)[:1]
    if column := posterior.design.weights_column:
        notes.append(f"The case weights are from '{column}'.")
    if posterior.alpha is None:
        notes.append("With so few cases there is no σ̂ₖ, so the weights come from the g-prior.")
    return notes


def _choices(tables: dict[Criterion, pd.DataFrame]) -> list[Choice]:
    """Each criterion's best row in its table. One that is undefined throughout chooses nothing."""
    rows = {rule: t.iloc[np.argmin(rule.loss(t[rule.name]))] for rule, t in tables.items()}
    return [
        (rule, row["terms"], int(row["size"]), float(row[rule.name]))
        for rule, row in rows.items()
        if not np.isnan(row[rule.name])
    ]
