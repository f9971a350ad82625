"""What each criterion chooses when the truth is known."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Ints, Numbers
from ..errors import RegselError
from ..kernels.triangle import QRFits
from ..priors.quadrature import normalise
from ..scores.criteria import USUAL_CRITERIA, Criteria, Criterion, as_criteria
from ..scores.fitting import rss_of_models
from ..weights.weighting import DEFAULT_ALPHA, boltzmann, checked_alpha, liang
from .runs import Experiment, Plan
from .selecting import cost_of_selecting, every_model, select
from .truth import Samples


def selection(
    slopes: Sequence[float],
    n_cases: int | Sequence[int] = 100,
    *,
    noise: float | Sequence[float] = 1.0,
    correlation: float | Sequence[float] = 0.0,
    criteria: Criteria = USUAL_CRITERIA,
    runs: int = 1000,
    seed: int = 0,
) -> Experiment:
    """How often each criterion finds the true model among all subsets, and how well it predicts.

    Parameters
    ----------
    slopes
        The true slope of each candidate predictor, with 0 for a useless one. See `Truth`.
    n_cases, noise, correlation
        The sample size, the standard deviation of the errors, and the correlation between
        neighbouring predictors. Give a list for any of them to try every combination.
    criteria
        Names, or criteria such as ``rt.fpe_alpha(3)``. All see the same samples.
    runs
        The number of samples at each setting.
    seed
        The same seed gives the same result.

    Returns
    -------
    Experiment
        A row for each setting and criterion. `found`, `overfit` (every true predictor and more)
        and `underfit` (a true predictor is missing) are shares of the runs, and add up to 1.
        `size` is the mean number of predictors chosen. `prediction_error` is the expected squared
        error on a new case. `excess_error` is n (prediction_error/σ² − 1), which for a correct
        model fixed in advance is close to its number of coefficients.

    Examples
    --------
    >>> result = selection([1, 0.5, 0, 0], n_cases=[20, 2000], criteria=["aic", "bic"])
    >>> result.table["found"].unstack().round(1).to_numpy().tolist()
    [[0.5, 0.5], [0.7, 1.0]]
    """
    rules, names = _named(criteria)
    plan = Plan(slopes, n_cases, noise, correlation, runs, seed)

    def trial(samples: Samples) -> dict[str, Numbers]:
        return judge_choices(samples, select(samples, rules))

    return plan.run("Selection with a known truth", trial, cost_of_selecting(plan, rules), names)


def judge_choices(samples: Samples, chosen: Ints) -> dict[str, Numbers]:
    """The columns of `selection`, from the models that `select` gives."""
    truth, n, models = samples.truth, samples.n_cases, every_model(samples.truth.n_predictors)
    # Criteria often agree on a sample, and then one fit serves them.
    pairs = np.arange(len(samples))[:, None] * len(models) + chosen
    distinct, which = np.unique(pairs.ravel(), return_inverse=True)
    runs, rows = np.divmod(distinct, len(models))
    slopes = QRFits(samples.triangles[runs], models.included(rows)).slopes
    excess = truth.excess_error(slopes, n)[which].reshape(chosen.shape)
    true = truth.included @ 2 ** np.arange(truth.n_predictors)  # Bit j of a row is for xⱼ.
    has_every_true_term = (chosen & true) == true
    return {
        "found": chosen == true,
        "overfit": has_every_true_term & (chosen != true),
        "underfit": ~has_every_true_term,
        "size": models.sizes[chosen],
        "prediction_error": truth.noise**2 * (1 + excess / n),
        "excess_error": excess,
    }


def agreement(
    slopes: Sequence[float],
    n_cases: int | Sequence[int] = 100,
    *,
    noise: float | Sequence[float] = 1.0,
    correlation: float | Sequence[float] = 0.0,
    criteria: Criteria = USUAL_CRITERIA,
    runs: int = 1000,
    seed: int = 0,
) -> Experiment:
    """The share of samples in which each pair of criteria chooses the same model.

    Parameters
    ----------
    slopes, n_cases, noise, correlation, criteria, runs, seed
        As in `selection`.

    Returns
    -------
    Experiment
        Its table has a row and a column for each criterion.

    Examples
    --------
    >>> result = agreement([1, 1, 0, 0], 200, criteria=["aic", "press", "bic"], runs=100)
    >>> result.table.loc["aic"].round(1).tolist()
    [1.0, 0.9, 0.7]
    """
    rules, names = _named(criteria)
    plan = Plan(slopes, n_cases, noise, correlation, runs, seed)

    def trial(samples: Samples) -> dict[str, Numbers]:
        chosen = select(samples, rules)
        return {name: chosen == chosen[:, [i]] for i, name in enumerate(names)}

    title = "How often two criteria choose the same model"
    return plan.run(title, trial, cost_of_selecting(plan, rules), names)


def total_variation(
    slopes: Sequence[float],
    n_cases: int | Sequence[int] = (25, 100, 400, 1600, 6400),
    *,
    noise: float | Sequence[float] = 1.0,
    correlation: float | Sequence[float] = 0.0,
    alpha: float = DEFAULT_ALPHA,
    runs: int = 200,
    seed: int = 0,
) -> Experiment:
    """How far the posterior at μ_α, equation (10), is from the Boltzmann weights, equation (15).

    Parameters
    ----------
    alpha
        The penalty.
    slopes, n_cases, noise, correlation, runs, seed
        As in `selection`.

    Returns
    -------
    Experiment
        A row for each setting: the mean `total_variation`, and `same_best`, the share of samples
        in which the most probable model is the one of least FPE_α.

    Examples
    --------
    >>> total_variation([1, 0.5, 0, 0], [25, 250]).table["total_variation"].round(4).tolist()
    [0.0193, 0.0005]
    """
    alpha = checked_alpha(alpha)
    plan = Plan(slopes, n_cases, noise, correlation, runs, seed)

    def trial(samples: Samples) -> dict[str, Numbers]:
        problems, models = samples.problems, every_model(plan.n_predictors)
        fit = problems.fit(models.sizes, rss_of_models(problems, models)[0])
        # Each sample has its own σ̂ₖ, and so its own μ_α.
        exact, _ = normalise(liang(problems, alpha).log_weight(fit))
        approximate, _ = normalise(boltzmann(problems, alpha).log_weight(fit))
        return {
            "total_variation": np.abs(exact - approximate).sum(axis=1) / 2,
            "same_best": exact.argmax(axis=1) == approximate.argmax(axis=1),
        }

    title = f"The posterior against the Boltzmann weights, at α = {alpha:.4g}"
    return plan.run(title, trial, cost_of_selecting(plan))


def _named(criteria: Criteria) -> tuple[list[Criterion], pd.Index]:
    rules = as_criteria(criteria)
    if not rules:
        raise RegselError("Give at least one criterion, as in criteria=['aic', 'bic'].")
    return rules, pd.Index([rule.name for rule in rules], name="criterion")
