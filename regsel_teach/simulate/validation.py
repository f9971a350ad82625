"""Cross-validation of a selection, done honestly and done the tempting wrong way."""

from collections.abc import Iterator
from typing import Unpack

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..design.design import Options, build_design
from ..display import format_terms
from ..errors import RegselError, whole_number
from ..kernels.projection import project
from ..progress import progress
from ..scores.criteria import Criterion, as_criterion
from .resamples import Reselection
from .runs import Experiment, average, count_runs
from .selecting import NO_CHOICE

METHODS = ("winner, held fixed", "selection in each fold", "intercept only")
#: A case that needs a column which the other folds have lost has a leverage far above this.
_OUT_OF_REACH = 1e10


def cross_validate(
    formula: str,
    data: pd.DataFrame,
    criterion: str | Criterion = "aic",
    *,
    folds: int = 10,
    repeats: int = 20,
    seed: int = 0,
    **options: Unpack[Options],
) -> Experiment:
    """Estimate the prediction error of choosing a model by a criterion and then fitting it.

    Parameters
    ----------
    formula, data, force, max_size, case_weights
        As in `all_subsets`.
    criterion
        What chooses the model.
    folds
        The cases are dealt at random into this many groups, and each is predicted from the others.
        With as many folds as cases, each case is left out alone and nothing is random.
    repeats
        How many times they are dealt. The standard errors measure the luck of the deal, and not
        how much the answer would change with new data.
    seed
        The same seed gives the same deals.

    Returns
    -------
    Experiment
        The mean squared error `mse`, and `r2`, the share of the intercept-only error that is saved.
        **winner, held fixed** is the wrong way: the model is chosen once, with the help of the very
        cases that then test it. **selection in each fold** is the honest estimate.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> mse = cross_validate("steam ~ .", rt.load_dataset("steam")).table["mse"]
    >>> bool(mse["winner, held fixed"] < mse["selection in each fold"] < mse["intercept only"])
    True
    """
    folds, repeats = whole_number("folds", folds, 2), count_runs("repeats", repeats)
    rng = np.random.default_rng(whole_number("seed", seed))
    again = Reselection(build_design(formula, data, options), as_criterion(criterion))
    n = again.design.n_cases
    _check_folds(folds, n, again.design.space.max_size)
    repeats = 1 if folds == n else repeats
    again.refuse_too_many(folds * repeats, "folds or repeats")

    # Errors are measured against the response's own length, whose fourth power could overflow.
    errors, n_unpredicted = [], 0
    with progress("Cross-validating", folds * repeats) as bar:
        for _ in range(repeats):
            misses = np.full((n, len(METHODS)), np.nan)
            for held_out, fold_misses in _predict_each_fold(again, rng.permutation(n) % folds):
                misses[held_out] = fold_misses
                bar.update()
            predicted = ~np.isnan(misses).any(axis=1)
            if 2 * predicted.sum() < n:
                raise RegselError(
                    "Most cases cannot be predicted from the other folds, which fit perfectly or "
                    "lack their levels. Use more folds, merge rare levels, or set max_size."
                )
            errors.append(np.mean(misses[predicted] ** 2, axis=0))
            n_unpredicted += int(n - predicted.sum())

    mse = np.array(errors)
    table, standard_errors = (
        pd.DataFrame(part * [again.design.tss, 1], pd.Index(METHODS, name="method"), ["mse", "r2"])
        for part in average(np.stack([mse, 1 - mse / mse[:, -1:]], axis=-1))
    )
    setting = f"{again.design.describe()} The winner is {format_terms(again.winner.terms)}."
    setting += f" {again.winner.cap_note}".rstrip()
    if n_unpredicted:
        setting += (
            f" Left out of every row: {n_unpredicted:,} of the {n * repeats:,} predictions, which "
            "the other folds could not make (they lacked the case's level of a factor, say)."
        )
    title = f"Selection by {again.rule.label}, cross-validated: {folds} folds"
    title += f", dealt {repeats:,} times" if repeats > 1 else ""
    return Experiment(title, setting, table, standard_errors)


def _check_folds(folds: int, n_cases: int, max_size: int) -> None:
    if folds > n_cases:
        raise RegselError(
            f"{n_cases} cases cannot fill {folds} folds. Use folds={n_cases} or less."
        )
    fewest = n_cases - -(-n_cases // folds)
    if max_size > fewest - 2:
        raise RegselError(
            f"With {folds} folds a model is fitted to as few as {fewest} cases, and the largest "
            f"would fit perfectly. Use more folds, or set max_size to {max(fewest - 2, 0)} or less."
        )


def _predict_each_fold(again: Reselection, fold_of_case: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Each fold's cases, and their errors over √TSS by method, or NaN for no prediction."""
    design, winner = again.design, again.winner.included
    for batch in again.batches(int(fold_of_case.max()) + 1):
        counts = (fold_of_case != np.arange(batch.start, batch.stop)[:, None]).astype(int)
        problems, rows = again.choose(counts)
        for number, row in enumerate(rows):
            held_out, training = np.flatnonzero(counts[number] == 0), problems[number]
            if row == NO_CHOICE:
                yield held_out, np.array(np.nan)
                continue
            models = np.array([winner, again.scored.included(row), np.zeros_like(winner)])
            cases = np.column_stack([design.x[held_out], design.y[held_out]]) - training.means
            if design.problem.case_weights is not None:
                cases *= np.sqrt(design.problem.case_weights[held_out, None])
            fits = project(
                training.triangle, models[:, design.term_of_column], cases / training.lengths
            )
            misses = fits.residuals * np.sqrt(training.tss / design.tss)
            yield held_out, np.where(fits.leverages < _OUT_OF_REACH, misses, np.nan).T
