"""Choose a model for every data set in a batch."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from ..arrays import Floats, Ints
from ..design.listing import ModelList, list_models
from ..design.problem import Problem
from ..design.space import ModelSpace
from ..errors import RegselError
from ..scores.criteria import Criterion
from ..scores.fitting import best_of_each_size, cost_of_fitting, rss_of_models, scores_of_models
from ..scores.scored import ScoredModels
from .runs import WORK_OF_ONE_CALL, Plan, refuse_long_work
from .truth import Samples

MOST_PREDICTORS = 20
#: In place of a model's row: some model fits perfectly, or no model has a score.
NO_CHOICE = -1


def choose(
    problems: Problem,
    models: ModelList,
    rules: Sequence[Criterion],
    with_cases: Iterable[Problem] = (),
    rss: Floats | None = None,
) -> Ints:
    """The row in `models` that each criterion (across) chooses for each data set (down).

    `with_cases` gives the same data sets one by one, if a criterion needs their cases.
    """
    if rss is None:
        rss, _ = rss_of_models(problems, models)
    best = best_of_each_size(models.sizes, rss)
    least_rss = np.take_along_axis(rss, best, axis=1)
    fit = problems.fit(models.sizes[best[0]], least_rss)
    if by_case := [rule for rule in rules if rule.leave_one_out]:
        each = zip(with_cases, rss, strict=True)
        scores = np.array([scores_of_models(one, models, own, by_case) for one, own in each])

    chosen = np.empty((len(rss), len(rules)), int)
    for place, rule in enumerate(rules):
        if rule.leave_one_out:
            losses = rule.loss(scores[:, by_case.index(rule)])
            rows = losses.argmin(axis=1)
        else:  # Its choice is the best of some size.
            losses = rule.loss_of(fit)
            rows = best[np.arange(len(best)), losses.argmin(axis=1)]
        chosen[:, place] = np.where(np.isfinite(losses.min(axis=1)), rows, NO_CHOICE)
    chosen[least_rss.min(axis=1) <= problems.perfect_rss] = NO_CHOICE
    return chosen


def numbers_in_selecting(scored: ScoredModels) -> float:
    """The memory that one resample of real data takes in `choose`, as `batches` counts it."""
    problem = scored.design.problem
    return (cost_of_fitting(problem, scored.models) + problem.n_cases + problem.triangle.size) / 8


def refuse_many_selections(
    scored: ScoredModels, rules: Sequence[Criterion], n_resamples: int, what: str
) -> None:
    """Stop at once if choosing among these models again in each resample would take hours."""
    problem = scored.design.problem
    by_case = problem.n_predictors + len(scored) * any(rule.leave_one_out for rule in rules)
    work = cost_of_fitting(problem, scored.models) + problem.n_cases * by_case + WORK_OF_ONE_CALL
    remedy = f"Ask for fewer {what}, set max_size, or offer fewer terms."
    refuse_long_work(n_resamples * work, remedy)


@lru_cache(maxsize=1)
def every_model(n_predictors: int) -> ModelList:
    """All the subsets of so many predictors. Bit j of a model's row says if it has xⱼ."""
    widths, needs = np.ones(n_predictors, int), np.zeros((n_predictors, n_predictors), bool)
    return list_models(ModelSpace.unrestricted(map(str, range(n_predictors)), widths, needs))


def select(samples: Samples, rules: Sequence[Criterion], rss: Floats | None = None) -> Ints:
    """The row in `every_model` that each criterion (across) chooses for each sample (down)."""
    models = every_model(samples.truth.n_predictors)
    rows = choose(samples.problems, models, rules, map(Problem.of, samples.cases()), rss)
    if (undefined := (rows == NO_CHOICE).any(axis=0)).any():
        label = rules[int(undefined.argmax())].label
        raise RegselError(f"{label} is undefined with {samples.n_cases} cases. Give more.")
    return rows


def cost_of_selecting(plan: Plan, rules: Sequence[Criterion] = ()) -> int:
    """The numbers computed in one run, or a refusal if there are too many models."""
    k = plan.n_predictors
    if k > MOST_PREDICTORS:
        raise RegselError(
            f"Each run scores all 2ᵏ models, so there can be at most {MOST_PREDICTORS} slopes, "
            f"not {k}. For more, draw data with Truth(...).sample and call rt.best_model."
        )
    by_case = WORK_OF_ONE_CALL + 2**k * max(plan.sample_sizes)
    return 2**k + by_case * sum(rule.leave_one_out for rule in rules)
