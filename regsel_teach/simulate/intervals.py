"""What becomes of a slope's confidence interval when the data have also chosen the model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..arrays import Floats, Ints, Numbers
from ..errors import proportion, unknown_name
from ..kernels.triangle import QRFits
from ..priors.quadrature import normalise
from ..scores.criteria import Criterion, as_criterion
from ..scores.fitting import project_models
from ..weights.mixture import Mixture
from ..weights.weighting import DEFAULT_ALPHA, checked_alpha, liang
from .runs import Experiment, Plan
from .selecting import cost_of_selecting, every_model, select
from .truth import Samples

METHODS = ("after selection", "sample splitting", "model averaging", "full model")
#: The numbers computed for each model, in finding the two quantiles of a mixture.
_COST_OF_AVERAGING = 2


def coverage(
    slopes: Sequence[float],
    n_cases: int | Sequence[int] = 100,
    *,
    noise: float | Sequence[float] = 1.0,
    correlation: float | Sequence[float] = 0.0,
    term: str = "x1",
    criterion: str | Criterion = "aic",
    alpha: float = DEFAULT_ALPHA,
    level: float = 0.95,
    runs: int = 2000,
    seed: int = 0,
) -> Experiment:
    """How often four kinds of interval cover the slope of one predictor.

    - **after selection**: the ordinary t interval, in the model that the same data chose.
    - **sample splitting**: half of the cases choose, and the other half give the t interval.
    - **model averaging**: the central interval of the slope's posterior, over all the models.
    - **full model**: the t interval with every candidate in, and no selection.

    Parameters
    ----------
    term
        The predictor, from ``"x1"`` to ``"xk"``.
    criterion
        What chooses the model.
    alpha
        The penalty of the posterior that is averaged over.
    level
        The coverage that the intervals claim.
    slopes, n_cases, noise, correlation, runs, seed
        As in `selection`.

    Returns
    -------
    Experiment
        A row for each setting and method. `reported` is the share of runs in which the term is in
        the model, and so has an interval. Of those intervals, `coverage` is the share that hold
        the true slope, `in_model` the share that hold the slope which the chosen model has in the
        population, and `width` the mean length. `overall` is the coverage over all runs, when
        dropping the term counts as a claim that its slope is 0.

    Examples
    --------
    >>> coverage([0, 1, 0], 200, runs=20_000).table["coverage"].round(2).to_dict()
    {'after selection': 0.7, 'sample splitting': 0.95, 'model averaging': 1.0, 'full model': 0.95}
    """
    rule, alpha = as_criterion(criterion), checked_alpha(alpha)
    tail = (1 - proportion("level", level)) / 2
    plan = Plan(slopes, n_cases, noise, correlation, runs, seed)
    cost = 2 * cost_of_selecting(plan, [rule]) + _COST_OF_AVERAGING * 2**plan.n_predictors
    plan.require_cases(2 * (plan.n_predictors + 2), "Fitting every model to half of a sample")
    terms = plan.truths[0].terms
    if term not in terms:
        raise unknown_name("term", term, terms)
    j = terms.index(term)

    def trial(samples: Samples) -> dict[str, Numbers]:
        n, k, size = samples.n_cases, plan.n_predictors, len(samples)
        # The two halves of a sample are just two independent, smaller samples.
        first = samples.independent("first half", n // 2)
        second = samples.independent("second half", n - n // 2)
        slope, (rss, posterior) = samples.truth.slopes[j], averaged_slope(samples, alpha, j)
        methods = [
            t_intervals(samples, select(samples, [rule], rss)[:, 0], j, tail),
            t_intervals(second, select(first, [rule])[:, 0], j, tail),
            np.array([*posterior.interval(level), np.full(size, slope)]),
            t_intervals(samples, np.full(size, 2**k - 1), j, tail),
        ]
        return judge_intervals(methods, slope)

    title = (
        f"{100 * level:g}% intervals for the slope of {term}: "
        f"selecting by {rule.label}, averaging at α = {alpha:.4g}"
    )
    return plan.run(title, trial, cost, pd.Index(METHODS, name="method"))


def judge_intervals(methods: list[Floats], slope: Numbers) -> dict[str, Numbers]:
    """The columns of `coverage`, from what `t_intervals` gives for each method."""
    low, high, own = np.stack(methods, axis=-1)
    reported, covers = ~np.isnan(low), (low <= slope) & (slope <= high)
    return {
        "reported": reported,
        "coverage": np.where(reported, covers, np.nan),
        "in_model": np.where(reported, (low <= own) & (own <= high), np.nan),
        "overall": np.where(reported, covers, slope == 0),
        "width": high - low,
    }


def t_intervals(samples: Samples, chosen: Ints, j: int, tail: float) -> Floats:
    """The two ends (NaN without xⱼ), and xⱼ's slope in each chosen model in the population."""
    models = every_model(samples.truth.n_predictors)
    distinct, which = np.unique(chosen, return_inverse=True)
    df = samples.n_cases - 1.0 - models.sizes[distinct]
    t = stdtrit(df, 1 - tail)
    fits = QRFits(samples.triangles, models.included(chosen))
    slope, variance = fits.slopes[:, j], fits.rss / df[which]
    reach = t[which] * np.sqrt(variance * fits.variance_factors[:, j])
    population = QRFits(samples.truth.root, models.included(distinct))
    return np.array([slope - reach, slope + reach, population.slopes[which, j]])


def averaged_slope(samples: Samples, alpha: float, j: int) -> tuple[Floats, Mixture]:
    """Every model's RSS, and the posterior of xⱼ's slope over the models, for each sample.

    A model with xⱼ gives its slope a Student t, and a model without it gives exactly 0.
    """
    problems, k = samples.problems, samples.truth.n_predictors
    models = every_model(k)
    results = np.empty((3, len(samples) * len(models)))
    for rows, fits in project_models(problems, models, probes=np.eye(k + 1)[[j]]):
        for result, values in zip(results, (fits.rss, fits.residuals, fits.leverages), strict=True):
            result[rows] = values.ravel()
    rss, residuals, variance_factors = results.reshape(3, -1, len(samples)).mT
    weights, _ = normalise(liang(problems, alpha).log_weight(problems.fit(models.sizes, rss)))
    with_term = np.flatnonzero(models.included()[:, j])
    df = samples.n_cases - 1 - models.sizes[with_term].astype(np.intp)
    weights, centres = weights[:, with_term].copy(), -residuals[:, with_term].copy()
    scales = np.sqrt((variance_factors * rss)[:, with_term].copy() / df)
    return rss, Mixture(weights, centres, scales, df, spike=np.maximum(1 - weights.sum(axis=1), 0))
