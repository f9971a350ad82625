"""The cross-validated error of a method, at each size or at each penalty."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from ..arrays import Bools, Floats, Ints, batch_size
from ..design.design import Design
from ..errors import RegselError
from ..progress import progress
from ..scores.fitting import least_squares_slopes
from .folds import (
    FittedSlopes,
    Training,
    require_most_predicted,
    require_training_cases,
    weights_of,
)
from .penalties import Penalised
from .sizes import PATHS, capped, models_by_size

PENALISED = ("lasso", "ridge")
METHODS = ("subsets", *PATHS, *PENALISED)
#: So many folds are searched together, if their cases take little memory.
MOST_AT_ONCE = 16


@dataclass(frozen=True, eq=False)
class Curve:
    """Fits to all the training cases, the simplest first, and their errors as shares of the TSS."""

    settings: Floats | Ints  #: sizes, or penalties
    fits: FittedSlopes
    mse: Floats
    se: Floats
    n_unpredicted: int
    unproven: frozenset[int] = frozenset()  #: the sizes that some search did not finish

    @property
    def best(self) -> int:
        return int(self.mse.argmin())

    @property
    def one_se(self) -> int:
        return one_standard_error_rule(self.mse, self.se)


def one_standard_error_rule(mse: Floats, se: Floats) -> int:
    """The simplest fit whose error is within one standard error of the least.

    >>> one_standard_error_rule(np.array([9.0, 5.5, 5.0]), np.array([2.0, 1.0, 1.0]))
    1
    """
    best = mse.argmin()
    good_enough = mse <= mse[best] + se[best]
    return int(good_enough.argmax())  # The simplest fit comes first.


def mean_over_folds(fold_mse: Floats, fold_weights: Floats) -> tuple[Floats, Floats]:
    """The mean of the folds' errors (down) and its standard error, as in R's cv.glmnet."""
    mse = np.average(fold_mse, axis=0, weights=fold_weights)
    variance = np.average((fold_mse - mse) ** 2, axis=0, weights=fold_weights)
    return mse, np.sqrt(variance / (len(fold_mse) - 1))


def fitted_by_least_squares(design: Design, included: Bools) -> FittedSlopes:
    """The fits of these models, each of which is a row with a truth value for each term."""
    columns = included[:, design.term_of_column]
    return FittedSlopes(least_squares_slopes(design.problem, columns), columns)


def fitted_at_sizes(design: Design, by_size: Bools, sizes: Ints) -> FittedSlopes:
    """A fit for each size. Where factors leave one without a model, the next smaller stands in."""
    rows = np.searchsorted(design.space.sizes(by_size), sizes, side="right") - 1
    return fitted_by_least_squares(design, by_size[rows])


def curve_of(
    training: Training, method: str, fold_of_case: Ints, penalties: Floats | None = None
) -> Curve:
    """Cross-validate one of the `METHODS`."""
    fold_sizes = np.bincount(fold_of_case[training.cases])
    fewest = int(fold_sizes.sum() - fold_sizes.max())
    require_training_cases(training.whole, fewest)
    if method in PENALISED:
        return _by_penalty(training, method, fold_of_case, penalties)
    return _by_size(training, method, fold_of_case, fewest)


def _by_size(training: Training, method: str, fold_of_case: Ints, fewest: int) -> Curve:
    space, unproven = capped(training.whole, fewest).space, set[int]()

    def searched() -> Iterator[tuple[Training, Bools]]:
        """The models for all the training cases, and then those for each fold."""
        waiting = chain([training], training.without_each(fold_of_case))
        at_once = min(MOST_AT_ONCE, batch_size(training.whole.x.size / 64))
        while group := list(islice(waiting, at_once)):
            designs = [cases.design.with_max_size(space.max_size) for cases in group]
            for cases, by_size in zip(group, models_by_size(method, designs), strict=True):
                unproven.update(by_size.unproven.tolist())
                yield cases, by_size.included

    results = searched()
    _, on_all = next(results)
    sizes = space.sizes(on_all)
    fits = ((cases, fitted_at_sizes(cases.design, own, sizes)) for cases, own in results)
    errors = held_out_errors(training, fits, int(fold_of_case.max()) + 1)
    whole = fitted_by_least_squares(training.design, on_all)
    return Curve(sizes, whole, *errors, frozenset(unproven))


def _by_penalty(
    training: Training, method: str, fold_of_case: Ints, penalties: Floats | None
) -> Curve:
    on_all = Penalised.of(training)
    tried = on_all.penalties(method) if penalties is None else penalties
    slopes = on_all.slopes(method, tried)
    if method == "lasso":
        allowed = np.count_nonzero(slopes, axis=1) <= training.whole.space.max_size
        if not allowed.any():
            raise RegselError("At each penalty the lasso keeps more than max_size. Raise either.")
        tried, slopes = tried[allowed], slopes[allowed]

    fits = (
        (cases, FittedSlopes(Penalised.of(cases).slopes(method, tried), on_all.forced[None]))
        for cases in training.without_each(fold_of_case)
    )
    errors = held_out_errors(training, fits, int(fold_of_case.max()) + 1)
    return Curve(tried, FittedSlopes(slopes, on_all.forced[None]), *errors)


def held_out_errors(
    training: Training, by_fold: Iterable[tuple[Training, FittedSlopes]], n_folds: int
) -> tuple[Floats, Floats, int]:
    """Each fit's mean squared error and its standard error, and how many cases were left out."""
    weights, fold_mse, fold_weights, n_predicted = weights_of(training.whole), [], [], 0
    with progress("Cross-validating", n_folds) as bar:
        for others, fits in by_fold:
            held_out = np.flatnonzero(training.cases & ~others.cases)
            errors = others.errors(fits, held_out)
            if (predicted := ~np.isnan(errors).any(axis=1)).any():
                own = weights[held_out[predicted]]
                fold_mse.append(own @ errors[predicted] ** 2 / own.sum())
                fold_weights.append(own.sum())
            n_predicted += int(predicted.sum())
            bar.update()
    n_cases = int(training.cases.sum())
    require_most_predicted(n_predicted if len(fold_mse) > 1 else 0, n_cases)
    return *mean_over_folds(np.array(fold_mse), np.array(fold_weights)), n_cases - n_predicted
