"""The best models, exactly, when there are too many to score them all."""

import time
import warnings
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..arrays import Bools
from ..design.design import Design, Options, build_design
from ..design.listing import count_models
from ..display import Report
from ..errors import RegselError, finite_number, whole_number
from ..scores.criteria import USUAL_CRITERIA, Criteria, Criterion, as_criteria, as_criterion
from ..scores.model import Model
from ..scores.scored import ScoredModels
from .branch_and_bound import branch_and_bound
from .incumbents import Incumbents
from .size_cap import SizeCap
from .subsets import Subsets, score_every_model

MOST_TOP = 1000
MOST_MODELS_LEFT_ONE_OUT = 2**20
#: Up to this many free terms, scoring every model is quicker than planning which to skip.
FEW_TERMS = 14


def best_subsets(
    formula: str,
    data: pd.DataFrame,
    criteria: Criteria = USUAL_CRITERIA,
    *,
    top: int = 1,
    time_limit: float | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """The model of least RSS in each size, by branch and bound: the table of `best_by_size`.

    Parameters
    ----------
    formula, data, force, max_size, case_weights
        As in `all_subsets`.
    criteria
        The scores to show beside each model.
    top
        How many models of each size to find.
    time_limit
        Seconds after which to stop, and return the best so far. With a limit the table gains a
        column, `status`, which says of each row "proven" or "unproven". An unproven table may
        lack some sizes. With hundreds of columns, the search can overrun by some seconds.

    Returns
    -------
    DataFrame
        Terms, size, rss and the criteria. Its `attrs` hold `proven`, `nodes_visited`,
        `share_visited` and, under `search`, the same in words.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> table = rt.best_subsets("log(y) ~ .", rt.load_dataset("uscrime"))
    >>> table.terms[3], table.attrs["proven"]
    (('Ed', 'Po1', 'Ineq'), True)
    """
    deadline, rules = _deadline(time_limit), as_criteria(criteria)
    if (top := whole_number("top", top, least=1)) > MOST_TOP:
        raise RegselError(f"top can be at most {MOST_TOP:,}. For more, use rt.all_subsets.")
    design = _checked(build_design(formula, data, options), rules)
    scored, unproven, search = search_by_size(design, top, deadline=deadline)
    table = Subsets(scored).best_by_size(rules, top)
    if time_limit is not None:
        table["status"] = np.where(unproven[table["size"]], "unproven", "proven")
    table.attrs.update(search, notes=(search["search"], *table.attrs["notes"]))
    return table


def best_model(
    formula: str,
    data: pd.DataFrame,
    criterion: str | Criterion = "bic",
    *,
    time_limit: float | None = None,
    **options: Unpack[Options],
) -> "SearchedModel":
    """The model that a criterion chooses, by branch and bound.

    It is quicker than `best_subsets`, since a good model of one size rules out models of others.

    Parameters
    ----------
    formula, data, force, max_size, case_weights
        As in `all_subsets`.
    criterion
        A name, or ``rt.fpe_alpha(α)``. Leave-one-out criteria have no useful bound, so for those
        every model is scored, up to 2²⁰ of them.
    time_limit
        Seconds after which to stop, and return the best so far, marked as unproven.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.best_model("y ~ .", rt.load_dataset("diabetes"), "bic")
    >>> model.terms, model.proven
    (('sex', 'bmi', 'bp', 's3', 's5'), True)
    """
    deadline, rule = _deadline(time_limit), as_criterion(criterion)
    design = _checked(build_design(formula, data, options), [rule])
    if rule.leave_one_out:
        _require_few_models(design, rule, time_limit)
    scored, _, search = search_by_size(design, rule=rule, deadline=deadline)
    best = SizeCap(scored).best(rule)
    return SearchedModel(design, best.included, best.rss, rule, **search, cap_note=best.cap_note)


def search_by_size(
    design: Design, top: int = 1, rule: Criterion | None = None, deadline: float = np.inf
) -> tuple[ScoredModels, Bools, dict[str, Any]]:
    """Models among which are the `top` of each size or, given a `rule`, the one that it chooses.

    Also returns, for each size, whether time ran out before it was proven, and a summary.
    """
    if len(design.space.free) <= FEW_TERMS or (rule and rule.leave_one_out):
        words = "Proven best: every allowed model was scored."
        summary = {"proven": True, "nodes_visited": 1, "share_visited": 1.0, "search": words}
        return score_every_model(design), np.zeros(design.n_predictors + 1, bool), summary
    incumbents = Incumbents(design, top, rule.loss_of if rule else None)
    n_visited, unproven = branch_and_bound(incumbents, deadline)
    return (
        incumbents.scored,
        unproven,
        _summary(design, n_visited, incumbents.n_scored, not unproven.any()),
    )


@dataclass(frozen=True, eq=False, repr=False)
class SearchedModel(Model):
    """A `Model` that also tells how the search for it went."""

    criterion: Criterion
    proven: bool  #: whether nothing better can exist: false if time ran out
    nodes_visited: int
    share_visited: float  #: the share of the tree's leaves, the models, that had to be scored
    search: str  #: the same in words

    def report(self) -> Report:
        plain = super().report()
        title = plain.title if self.proven else f"{plain.title} (unproven)"
        return Report(title, [f"Chosen by {self.criterion.label}. {self.search}", *plain.parts])


def _summary(design: Design, n_visited: int, n_scored: int, proven: bool) -> dict[str, Any]:
    """What a search says of itself. If it was cut short, that is also a warning."""
    n_models, _ = count_models(design.space, enough=10**6)
    share = min(n_scored / n_models, 1.0)
    # The search also scores sets of columns that split a factor, or orphan an interaction.
    visited = (
        f"visiting {n_visited:,} {'node' if n_visited == 1 else 'nodes'} and scoring "
        f"{'at most ' if design.space.has_rules else ''}{100 * share:.3g}% of the models"
    )
    words = f"Proven best, after {visited}."
    if not proven:
        words = f"UNPROVEN: time ran out after {visited}, and better models may exist."
        warnings.warn(f"{words} Raise time_limit, or lower max_size.", stacklevel=4)
    return {"proven": proven, "nodes_visited": n_visited, "share_visited": share, "search": words}


def _deadline(time_limit: float | None) -> float:
    if time_limit is None:
        return np.inf
    if finite_number("time_limit", time_limit) < 0:
        raise RegselError(f"time_limit is in seconds, and cannot be {time_limit}.")
    return time.monotonic() + time_limit


def _checked(design: Design, rules: list[Criterion]) -> Design:
    """Refuse before the search, and not after it, what a wide design cannot give."""
    design.require_fittable()
    if design.wide:
        ScoredModels.of(design, design.space.forced[None]).table(np.arange(1), rules)
    return design


def _require_few_models(design: Design, rule: Criterion, time_limit: float | None) -> None:
    # PRESS ≥ RSS is a bound, but nearly every model larger than the winner passes it.
    n_models, _ = count_models(design.space, enough=MOST_MODELS_LEFT_ONE_OUT)
    if n_models > MOST_MODELS_LEFT_ONE_OUT or time_limit is not None:
        raise RegselError(
            f"{rule.label} depends on every case's leverage, so no branch can be ruled out and "
            f"every model has to be scored. That is done for up to {MOST_MODELS_LEFT_ONE_OUT:,} "
            "models, and without a time_limit. Set max_size; or use 'aic', which is close to it; "
            f"or score a shortlist with rt.best_subsets(formula, data, '{rule.name}', top=20)."
        )
