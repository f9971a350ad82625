"""The error of some models on cases that they were not fitted to."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..design.case_weights import CaseWeights
from ..design.columns import as_table
from ..design.problem import Problem
from ..errors import RegselError
from .fitting import least_squares_slopes
from .scored import ScoredModels


def prediction_errors(problem: Problem, slopes: Floats, cases: Floats) -> Floats:
    """y − ŷ for each row of [X y] (down) under each row of `slopes` (across)."""
    centred = cases - problem.means
    return centred[:, -1:] - centred[:, :-1] @ slopes.T


def mean_and_error(
    losses: Floats, weights: Floats, groups: Ints | None = None
) -> tuple[Floats, Floats]:
    """The weighted mean of each column, and its standard error as an average over the cases.

    With no groups and equal weights it is sd/√n. With groups, whose cases may depend on each
    other, it is the cluster-robust standard error.

    >>> mean_and_error(np.array([[1.0], [3.0]]), np.ones(2))
    (array([2.]), array([1.]))
    """
    shares = weights / weights.sum()
    mean = shares @ losses
    contributions = shares[:, None] * (losses - mean)
    if groups is not None:
        contributions = pd.DataFrame(contributions).groupby(groups).sum().to_numpy()
    n_units = len(contributions)
    factor = n_units / (n_units - 1) if n_units > 1 else np.nan
    return mean, np.sqrt(factor * np.sum(contributions**2, axis=0))


def error_by_size(
    scored: ScoredModels, test_data: pd.DataFrame, case_weights: CaseWeights
) -> pd.DataFrame:
    """The table of `Subsets.test_error`."""
    design, data, rows = scored.design, as_table(test_data), scored.best_of_each_size()
    cases = np.column_stack([design.frame.encode(data), design.frame.encode_response(data)])
    given = design.weights_in(data, case_weights)
    weights = np.ones(len(data)) if given is None else given
    usable = ~np.isnan(cases).any(axis=1) & (weights > 0)
    if not usable.any():
        raise RegselError(
            "The test data have no complete case. Each needs the response and every predictor."
        )

    slopes = least_squares_slopes(design.problem, scored.included(rows)[:, design.term_of_column])
    errors = prediction_errors(design.problem, slopes, cases[usable])
    mse, se = mean_and_error(errors**2 / design.tss, weights[usable])  # Fourth powers overflow.
    table = scored.table(rows, with_rss=False, mse=design.tss * mse, se=design.tss * se)
    notes = []
    if not usable.all():
        why = "are incomplete" if given is None else "are incomplete or have weight 0"
        notes.append(f"Tested on {usable.sum():,} of {len(data):,} rows: the rest {why}.")
    if given is None and design.problem.case_weights is not None:
        notes.append("The fit has case weights and the test cases have none, so they count alike.")
    if design.space.is_capped:
        notes.append(f"Sizes up to {design.space.max_size}.")
    table.attrs["notes"] += tuple(notes)
    return table
