"""Choose a model, and fit it, for every data set in a batch."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..design.listing import ModelList, list_models
from ..design.problem import Problem
from ..design.space import ModelSpace
from ..errors import RegselError
from ..kernels.sweep import swept_by_gram, swept_on_all
from ..scores.criteria import Criterion
from ..scores.fitting import best_of_each_size, rss_of_models, scores_of_models
from .runs import WORK_OF_ONE_CALL, Plan
from .samples import Samples

MOST_PREDICTORS = 20
#: In place of a model's row: some model fits perfectly, or no model has a score.
NO_CHOICE = -1


def choose(
    problems: Problem,
    models: ModelList,
    rss: Floats,
    rules: Sequence[Criterion],
    with_cases: Iterable[Problem],
) -> Ints:
    """The row in `models` that each criterion (across) chooses for each data set (down).

    `with_cases` gives the same data sets one by one, if a criterion needs their cases.
    """
    every, chosen = np.arange(len(rss)), {}
    best = best_of_each_size(models.sizes, rss)
    least_rss = rss[every[:, None], best]
    comparable = least_rss.min(axis=1) > problems.perfect_rss
    fit = problems.fit(models.sizes[best[0]].astype(float), least_rss)
    by_case = [rule for rule in rules if rule.leave_one_out]
    for rule in set(rules).difference(by_case):
        losses = rule.loss(rule(fit))
        chosen[rule] = best[every, losses.argmin(axis=1)], losses.min(axis=1)
    if by_case:
        scores = [
            scores_of_models(one, models, own, by_case)
            for one, own in zip(with_cases, rss, strict=True)
        ]
        for rule, own in zip(by_case, np.swapaxes(scores, 0, 1), strict=True):
            chosen[rule] = rule.loss(own).argmin(axis=1), rule.loss(own).min(axis=1)
    rows, losses = np.transpose([chosen[rule] for rule in rules], (1, 2, 0))
    return np.where(comparable[:, None] & np.isfinite(losses), rows.astype(int), NO_CHOICE)


@lru_cache(maxsize=1)
def every_model(n_predictors: int) -> ModelList:
    """All the subsets of so many predictors. Bit j of a model's row says if it has xⱼ."""
    widths, needs = np.ones(n_predictors, int), np.zeros((n_predictors, n_predictors), bool)
    return list_models(ModelSpace.unrestricted(map(str, range(n_predictors)), widths, needs))


def select(samples: Samples, rules: Sequence[Criterion], rss: Floats | None = None) -> Bools:
    """The predictors that are chosen among all subsets, by sample, criterion and predictor."""
    models = every_model(samples.truth.n_predictors)
    if rss is None:
        rss, _ = rss_of_models(samples.problems, models)
    rows = choose(samples.problems, models, rss, rules, map(Problem.of, samples.cases()))
    if (undefined := (rows == NO_CHOICE).any(axis=0)).any():
        label = rules[int(undefined.argmax())].label
        raise RegselError(f"{label} is undefined with {samples.n_cases} cases. Give more.")
    return models.included(rows)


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


class Estimates(NamedTuple):
    """One fit for each sample. A predictor that is left out has slope 0 and variance factor NaN.

    A slope's variance is σ² times its variance factor, the diagonal entry of (XᵀX)⁻¹.
    """

    slopes: Floats
    variance_factors: Floats
    rss: Floats


def estimate(triangles: Floats, included: Bools) -> Estimates:
    """Fit the model in each row of `included` to the sample with that R of centred [X y]."""
    if included.all():
        swept = swept_on_all(triangles)
        return Estimates(swept[:, :-1, -1], -swept.diagonal(0, 1, 2)[:, :-1], swept[:, -1, -1])
    # Only the columns that the largest model needs are swept, so each model's are moved forward.
    largest = included.sum(axis=1).max()
    order = np.argsort(~included, axis=1, kind="stable")[:, :largest]
    run = np.arange(len(included))[:, None]
    used = included[run, order]
    columns = np.concatenate([triangles[run, :, order], triangles[:, None, :, -1]], axis=1)
    swept, _ = swept_by_gram(columns @ columns.mT, used, np.arange(largest + 1))
    slopes, factors = np.zeros(included.shape), np.full(included.shape, np.nan)
    slopes[run, order] = swept[:, :-1, -1] * used
    factors[run, order] = np.where(used, -swept.diagonal(axis1=1, axis2=2)[:, :-1], np.nan)
    # The swept matrix holds the RSS too, but with few digits if the fit is nearly perfect.
    residuals = triangles[..., -1] - np.vecdot(triangles[..., :-1], slopes[:, None])
    return Estimates(slopes, factors, np.vecdot(residuals, residuals))
