"""A project's searches. Each chooses its algorithm from the number of models."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Bools
from ...design.design import Design, Options, build_design
from ...design.listing import count_models
from ...errors import RegselError
from ...prediction.sizes import MOST_SCORED, MOST_SEARCH_WORK, best_by_size, capped
from ...priors.models import beta
from ...priors.slopes import zellner_siow
from ...sampling.diagnostics import ConvergenceWarning
from ...sampling.sample import sample_models
from ...scores.criteria import Criterion
from ...scores.model import Model
from ...scores.scored import ScoredModels, note_on_unscorable_terms
from ...search.steps import neighbours
from ...search.subsets import Subsets, score_every_model
from ...weights.posterior import Posterior
from ...weights.weighting import g_prior

#: The search for the project's own choice may take this much work, which is some seconds.
MOST_WORK = 10 * MOST_SEARCH_WORK
#: Of very many terms, the α–μ widget varies so many, of which at least the second number are
#: outside the chosen model.
N_VARIED, N_OUTSIDERS = 14, 5
#: If the chains do not agree after so many draws, they run again for five times as many.
FIRST_DRAWS = 10_000
UNPROVEN = "The choice is not proven: a better model may exist."
N_INFLUENTIAL = 3
#: For each row's label, the terms that are chosen without it, or None if none can be.
Choices = dict[Hashable, tuple[str, ...] | None]


@dataclass(frozen=True, eq=False)
class Search:
    """Models among which is a criterion's choice, and how sure that is."""

    models: Subsets
    words: str

    @classmethod
    def of(cls, design: Design, rule: Criterion, most_work: int = MOST_WORK) -> "Search":
        if note := note_on_unscorable_terms(design, rule):
            raise RegselError(note)
        if is_listed(design):
            models = Subsets(score_every_model(design))
            return cls(models, f"All {len(models):,} models were scored.")
        found, unproven = best_by_size(design, rule, None if rule.leave_one_out else most_work)
        how = "branch and bound searched them"
        if rule.leave_one_out:
            how = f"{rule.label} took steps from its favourite among the best of each size"
        outcome = UNPROVEN if len(unproven) else "It proved that its choice is the best."
        words = f"There are too many models to list, so {how}. {outcome}"
        best = _among(design, found).scored.best(rule).included
        return cls(_among(design, np.vstack([found, _rivals(design, best)])), words)


def is_listed(design: Design) -> bool:
    """Whether there are few enough models to score them all."""
    return count_models(design.space, MOST_SCORED)[0] <= MOST_SCORED


def _rivals(design: Design, included: Bools) -> Bools:
    """The models that add a term, drop one, or do both."""
    dropped = neighbours(included, np.flatnonzero(included))
    outside = np.flatnonzero(~included)
    if design.wide:  # An added term might repeat what the model holds.
        return dropped
    return np.vstack([dropped, *(neighbours(start, outside) for start in [included, *dropped])])


def _among(design: Design, included: Bools) -> Subsets:
    allowed = np.unique(included[design.space.allows(included)], axis=0)
    return Subsets(ScoredModels.of(design, allowed))


def choices_without(best: Model, rule: Criterion, data: pd.DataFrame, options: Options) -> Choices:
    """Select again without each row of greatest Cook's distance. Leverage 1 comes first."""
    design, choices = best.design, Choices()
    # A weight of 0 leaves a case out, and keeps its values for any lag in the next row.
    weights = pd.Series(design.problem.case_weights, design.cases.index, float).fillna(1)
    weights = weights.reindex(data.index, fill_value=0)
    for row in best.influence["cooks_distance"].fillna(np.inf).nlargest(N_INFLUENTIAL).index:
        others = weights.to_numpy(copy=True)
        others[data.index.get_loc(row)] = 0
        try:
            again = build_design(design.frame.written(), data, options | {"case_weights": others})
            choices[row] = Search.of(capped(again, again.n_cases), rule).models.best(rule).terms
        except RegselError:  # as when the case is all that makes some column vary
            choices[row] = None
    return choices


def _priors(design: Design) -> dict[str, Any]:
    """Priors that need no setting, and suit any units and any number of candidates.

    Under a prior on g, a model that fits almost perfectly has a weight without limit. A wide
    design always has such models, so there g is fixed.
    """
    return {"g": design.n_cases if design.wide else zellner_siow(), "mu": beta(1, 1)}


def by_probability(design: Design) -> Criterion:
    """The criterion that chooses the most probable model."""
    log_weight = g_prior(design, **_priors(design)).log_weight
    return Criterion("log_posterior", "the posterior", True, "", "", log_weight)


def weigh(design: Design, data: pd.DataFrame, options: Options) -> Posterior:
    """The posterior over all the models, exact or sampled."""
    if is_listed(design):
        return Subsets(score_every_model(design)).g_posterior(**_priors(design))
    sample = partial(sample_models, design.formula, data, **_priors(design), **options)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        quick = sample(draws=FIRST_DRAWS)
    return quick if quick.converged else sample(draws=5 * FIRST_DRAWS)


def shortlist(best: Model, inclusion: pd.Series) -> tuple[Subsets, str]:
    """Every subset of the terms that are nearest to entering or leaving the chosen model."""
    design, space = best.design, best.design.space
    order = np.lexsort((-inclusion.to_numpy(), ~best.included))
    order = order[~space.forced[order]]
    end = max(N_VARIED, (best.included & ~space.forced).sum() + N_OUTSIDERS)
    varied = order[:end][-N_VARIED:]
    included = np.tile(best.included, (2 ** len(varied), 1))
    included[:, varied] = np.arange(len(included))[:, None] >> np.arange(len(varied)) & 1
    models, held = _among(design, included), np.delete(best.included, varied).sum()
    words = (
        f"This picture compares {len(models):,} of the models. It varies {len(varied)} terms, "
        f"holds {held} in, and holds {len(space.terms) - len(varied) - held} out."
    )
    return models, words
