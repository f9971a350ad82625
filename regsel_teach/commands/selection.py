"""The answer of ``regsel-teach select``, and its three formats."""

import json
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..design.design import Design, build_design
from ..display import MOST_ROWS, Report, format_terms
from ..errors import RegselError, quoted
from ..escaping import as_spreadsheet_cell
from ..sampling.sample import sample_models
from ..scores.criteria import Criterion, as_criteria
from ..search.exact import best_subsets
from ..search.subsets import USUAL_CRITERIA, all_subsets
from ..weights.posterior import Posterior
from .question import Question

#: A criterion, the terms and the size of the model that it chooses, and that model's score.
Choice = tuple[Criterion, tuple[str, ...], int, float]


@dataclass(frozen=True)
class Selection:
    """The best model of each size, each criterion's choice, and weights over the models."""

    design: Design
    by_size: pd.DataFrame
    choices: Sequence[Choice]
    posterior: Posterior | None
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
            *_pages(self.by_size[[*self.by_size.columns.drop("terms"), "terms"]]),
            "Each criterion's choice",
            pd.DataFrame(choices, columns=["criterion", "score", "size", "terms"]),
        ]
        if self.posterior is not None:
            inclusion = self.posterior.inclusion.round(3).sort_values(
                ascending=False, kind="stable"
            )
            title = f"Inclusion probabilities: {self.posterior.weighting.title}"
            parts += [title, *_pages(inclusion.to_frame())]
        return repr(Report(self.design.formula, parts))

    def as_csv(self) -> str:
        terms = self.by_size["terms"].map(format_terms).map(as_spreadsheet_cell)
        return (
            self.by_size.assign(terms=terms).to_csv(index=False, lineterminator="\n").rstrip("\n")
        )

    def as_json(self) -> str:
        posterior = self.posterior
        defined = self.by_size.astype(object).where(self.by_size.notna(), None)
        contents: dict[str, Any] = {
            "formula": self.design.formula,
            "n_cases": self.design.n_cases,
            "n_dropped": self.design.n_dropped,
            "notes": self.notes,
            "best_by_size": defined.to_dict("records"),
            "choices": {
                rule.name: {"terms": terms, "size": size, "score": score}
                for rule, terms, size, score in self.choices
            },
            "weights": posterior and posterior.weighting.title,
            "inclusion": posterior and posterior.inclusion.to_dict(),
        }
        return json.dumps(contents, indent=2, allow_nan=False)


def _pages(table: pd.DataFrame) -> list[pd.DataFrame]:
    """A table in pieces that a report shows in full."""
    return [table.iloc[start : start + MOST_ROWS] for start in range(0, len(table), MOST_ROWS)]


def answer(
    question: Question,
    large: bool,
    criteria: Sequence[str],
    alpha: float | None,
    max_size: int | None,
    time_limit: float,
) -> Selection:
    """Score every model or, if `large`, search for the best and sample the rest."""
    rules = as_criteria(criteria or USUAL_CRITERIA)
    if large:
        return _by_searching(question, rules, alpha, max_size, time_limit)
    models = all_subsets(question.formula, question.data, question.force, max_size)
    notes = [f"Models scored: {len(models):,}."]
    if models.design.wide and alpha is None:
        posterior = models.g_posterior()
        notes.append("With so few cases there is no σ̂ₖ, so the weights come from the g-prior.")
    else:
        posterior = models.posterior(alpha)
    by_size = models.best_by_size(rules)
    # Only a leave-one-out criterion can prefer a model that is not the best of its size.
    ranked = {r: models.table(r, top=1) if r.leave_one_out else by_size for r in rules}
    return Selection(models.design, by_size, _choices(ranked), posterior, notes)


def _by_searching(
    question: Question,
    rules: Sequence[Criterion],
    alpha: float | None,
    max_size: int | None,
    time_limit: float,
) -> Selection:
    if slow := [rule.name for rule in rules if rule.leave_one_out]:
        raise RegselError(
            f"To choose by {quoted(slow)}, every model must be scored. Use --max-size in place "
            "of --large, or another criterion."
        )
    problem = question.formula, question.data
    limits: dict[str, Any] = {"force": question.force, "max_size": max_size}
    design, sample = build_design(*problem, **limits), None
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # The notes say the same.
        by_size = best_subsets(*problem, rules, time_limit=time_limit, **limits)
        if not design.wide or alpha is not None:
            sample = sample_models(*problem, alpha=alpha, **limits)
    sampling = "With so few cases there is no σ̂ₖ, and so no posterior to sample."
    if sample is not None:
        sampling = (
            f"The inclusion probabilities are estimates from {sample.n_draws:,} draws. "
            f"{sample.diagnostics.verdict}"
        )
    notes = [by_size.attrs["search"], sampling]
    return Selection(design, by_size, _choices(dict.fromkeys(rules, by_size)), sample, notes)


def _choices(tables: dict[Criterion, pd.DataFrame]) -> list[Choice]:
    """Each criterion's best row in its table. One that is undefined throughout chooses nothing."""
    rows = {rule: t.iloc[np.argmin(rule.loss(t[rule.name]))] for rule, t in tables.items()}
    return [
        (rule, row["terms"], int(row["size"]), float(row[rule.name]))
        for rule, row in rows.items()
        if not np.isnan(row[rule.name])
    ]
