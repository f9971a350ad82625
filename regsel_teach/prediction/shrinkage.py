"""Ridge regression and the lasso: the calls."""

from typing import Unpack

import numpy as np
import pandas as pd

from ..design.design import Options, build_design
from .folds import USUAL_FOLDS, Dealer, require_training_cases
from .shrunk import Shrunk, shrink
from .tuning import refuse_cap_on_ridge, tuned_design


def ridge(
    formula: str, data: pd.DataFrame, penalty: float | None = None, **options: Unpack[Options]
) -> Shrunk:
    """Keep every predictor, and shrink the slopes: minimise RSS/(2n) + λ Σ βⱼ²/2.

    In the penalty, each column has a standard deviation of 1 (divisor n). With such columns the
    slopes are (XᵀX + nλI)⁻¹Xᵀy. They are returned in the data's units, and λ has none.

    Parameters
    ----------
    formula, data
        As in `all_subsets`. There may be more predictors than cases. Each column of a factor is
        penalised by itself, so the fit depends on which level comes first.
    penalty
        λ. By default, the one that `tune` finds best. For the same fit, glmnet takes λ times the
        standard deviation of the response.
    force
        Terms that are not penalised. The intercept never is.
    case_weights
        As in `all_subsets`. Their sum takes the place of n.
    max_size
        It is refused, since ridge regression drops nothing.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.ridge("y ~ .", rt.load_dataset("hald"), penalty=0.1).coefficients.round(2).tolist()
    [86.77, 1.1, 0.29, -0.27, -0.34]
    """
    return _fit(formula, data, "ridge", penalty, options)


def lasso(
    formula: str, data: pd.DataFrame, penalty: float | None = None, **options: Unpack[Options]
) -> Shrunk:
    """Shrink the slopes, some of them to exactly 0: minimise RSS/(2n) + λ Σ |βⱼ|.

    In the penalty, each column has a standard deviation of 1 (divisor n), as in R's glmnet. The
    slopes are returned in the data's units, and λ has the units of the response.

    Parameters
    ----------
    formula, data
        As in `all_subsets`. There may be more predictors than cases. Each column is penalised by
        itself, so a factor can enter in part, and an interaction without its main effects.
    penalty
        λ, as glmnet has it. By default, the one that `tune` finds best.
    force
        Terms that are not penalised. The intercept never is. With f of the k columns forced,
        glmnet gives the same fit at λ(k − f)/k.
    max_size
        The most slopes that may differ from 0.
    case_weights
        As in `all_subsets`. Their sum takes the place of n.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.lasso("y ~ .", rt.load_dataset("hald"), penalty=1).coefficients.round(2).tolist()
    [74.56, 1.31, 0.37, 0.0, -0.23]
    """
    return _fit(formula, data, "lasso", penalty, options)


def _fit(
    formula: str, data: pd.DataFrame, method: str, penalty: float | None, options: Options
) -> Shrunk:
    design = build_design(formula, data, options)
    refuse_cap_on_ridge(design, method)
    if penalty is not None:
        require_training_cases(design, design.n_cases)
        return shrink(design, method, penalty)
    dealer = Dealer(min(USUAL_FOLDS, design.n_cases), np.arange(design.n_cases), labelled=False)
    require_training_cases(design, dealer.fewest_training_cases)
    best = tuned_design(design, method, dealer, seed=0).best
    assert isinstance(best, Shrunk)
    return best
