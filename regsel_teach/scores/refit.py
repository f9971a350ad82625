"""Hand a chosen model to statsmodels, for coefficients, tests and diagnostics.

statsmodels takes a pseudo-inverse of the raw columns, which loses any that is small beside the
others, and its standard errors of prediction cancel away on a design such as a year and its
powers. So the classes here solve by QR on centred columns, and leave the inference to it.
"""

from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import patsy
from scipy.linalg import solve_triangular
from statsmodels.regression import linear_model

from ..arrays import Bools, Floats
from ..design.columns import as_table
from ..design.design import Design
from ..design.frame import ModelFrame


@dataclass(frozen=True, eq=False)
class _Basis:
    """Orthonormal columns that span what the design's columns do, by QR."""

    means: Floats  #: of each column but the first, which is the intercept's
    q: Floats
    r: Floats

    @classmethod
    def of(cls, weighted: Floats) -> "_Basis":
        first = weighted[:, 0]
        means = np.append(0, first @ weighted[:, 1:] / (first @ first))
        return cls(means, *np.linalg.qr(weighted - np.outer(first, means)))

    @property
    def is_singular(self) -> bool:
        lengths = np.linalg.norm(self.r, axis=0)
        return len(self.r) < len(lengths) or (abs(np.diag(self.r)) <= 1e-15 * lengths).any()

    def coordinates(self, x: Floats) -> Floats:
        """Rows of design columns, as rows of the orthonormal ones."""
        centred = x - np.outer(x[:, 0], self.means)
        return solve_triangular(self.r, centred.T, trans="T", check_finite=False).T

    def coefficients(self, effects: Floats) -> Floats:
        """Coefficients of the orthonormal columns, as coefficients of the design's."""
        coefficients = solve_triangular(self.r, effects)
        coefficients[0] -= self.means @ coefficients
        return coefficients


class Results(linear_model.RegressionResults):
    """statsmodels' results, except that predictions start from raw data, as the search did."""

    #: The call that made the covariance robust, if one did.
    robust: tuple[tuple[Any, ...], dict[str, Any]] | None = None

    @cached_property
    def effects(self) -> Floats:
        """Q′y, whose squares are the sequential sums of squares in ``anova_lm``."""
        return self.model.basis.q.T @ self.model.wendog

    @cached_property
    def fittedvalues(self) -> Floats:
        """The fitted mean of each case."""
        return self.model.basis.q @ self.effects / np.sqrt(self.model.weights)

    @cached_property
    def resid(self) -> Floats:
        """The residuals."""
        return self.model.endog - self.fittedvalues

    @cached_property
    def wresid(self) -> Floats:
        """The residuals, each times the root of its case's weight."""
        return self.model.whiten(self.resid)

    @cached_property
    def eigenvals(self) -> Floats:
        """The eigenvalues of X′X, from the largest down."""
        return np.linalg.svdvals(self.model.wexog) ** 2

    def predict(self, exog: Any = None) -> pd.Series:
        """The fitted mean for each row of raw data, by default the cases.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> fit = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic").fit()
        >>> fit.predict({"x1": [1, 2], "x2": 30}).round(2).tolist()
        [73.91, 75.38]
        """
        return self._coordinates(exog) @ self.effects

    def get_prediction(self, exog: Any = None, **options: Any) -> Any:
        """Predictions with intervals: call ``summary_frame()`` on the result.

        Parameters
        ----------
        exog
            Raw data, by default the cases.
        **options
            As statsmodels takes them. A new case has weight 1, unless ``weights`` gives another.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> fit = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic").fit()
        >>> fit.get_prediction({"x1": 7, "x2": 48}).conf_int(obs=True).round(1).tolist()
        [[89.1, 100.2]]
        """
        model = self.model
        basis = model.basis.coordinates(model.exog)
        fitted = linear_model.WLS(model.endog, basis, model.weights, hasconst=True).fit()
        if self.robust is not None:
            fitted = fitted.get_robustcov_results(*self.robust[0], **self.robust[1])
        weights = options.pop("weights", model.weights if exog is None else 1.0)
        prediction = fitted.get_prediction(self._coordinates(exog), **options)
        # Applied here, since statsmodels refuses weights that are as many as the columns.
        prediction.var_resid = prediction.var_resid / np.asarray(weights, float)
        return prediction

    def get_robustcov_results(self, *arguments: Any, **options: Any) -> Any:
        """As in statsmodels. The choice is remembered for `get_prediction`."""
        results = super().get_robustcov_results(*arguments, **options)
        results.robust = arguments, {**options, "use_self": False}
        return results

    def _coordinates(self, new_data: Any) -> pd.DataFrame:
        model = self.model
        if new_data is None:
            return pd.DataFrame(model.basis.coordinates(model.exog), model.frame.cases.index)
        table = as_table(new_data)
        x = np.insert(model.frame.encode(table, model.included), 0, 1.0, axis=1)
        return pd.DataFrame(model.basis.coordinates(x), table.index)


class OLSResults(Results, linear_model.OLSResults):
    """`Results`, with the influence measures that statsmodels has only for equal weights."""


class WLS(linear_model.WLS):
    """statsmodels' weighted least squares, solved accurately."""

    results_class: type[Results] = Results
    frame: ModelFrame
    included: Bools

    def fit(self, method: str = "qr", **options: Any) -> linear_model.RegressionResultsWrapper:
        """Fit the model. The options are statsmodels', such as ``cov_type="HC3"``."""
        self.basis = basis = _Basis.of(self.wexog)
        if basis.is_singular:  # Influence measures refit without each case, which can cause this.
            return super().fit(**options)
        n_cases, n_coefficients = self.exog.shape
        self.df_model, self.df_resid = n_coefficients - 1.0, float(n_cases - n_coefficients)
        self.pinv_wexog = basis.coefficients(basis.q.T)
        self.normalized_cov_params = self.pinv_wexog @ self.pinv_wexog.T
        coefficients = basis.coefficients(basis.q.T @ self.wendog)
        results = self.results_class(self, coefficients, self.normalized_cov_params, **options)
        return linear_model.RegressionResultsWrapper(results)

    def __reduce__(self) -> tuple[Any, ...]:
        # patsy's description of the terms cannot be pickled, so the model is built again.
        return _fitted_model, (self.frame, self.included)


class OLS(WLS, linear_model.OLS):
    """statsmodels' ordinary least squares, solved accurately."""

    results_class = OLSResults


def refit(design: Design, included: Bools) -> Results:
    """Fit one model with statsmodels, on the design's own cases, columns and case weights.

    Parameters
    ----------
    design
        What the search worked on.
    included
        A truth value for each of its terms.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> from statsmodels.stats.anova import anova_lm
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> anova_lm(model.fit())["sum_sq"].round(1).to_dict()
    {'x1': 1450.1, 'x2': 1207.8, 'Residual': 57.9}
    """
    return _model(design.frame, included).fit()


def _model(frame: ModelFrame, included: Bools) -> WLS:
    chosen = np.repeat(included, frame.widths)
    names = ["Intercept", *map(_apart_from_intercept, compress(frame.columns, chosen))]
    table, rows = frame.matrix(), frame.cases.index
    y = pd.Series(table[:, -1], rows, name=frame.response)
    x = pd.DataFrame(np.insert(table[:, :-1][:, chosen], 0, 1.0, axis=1), rows, names)
    if frame.case_weights is None:
        model: WLS = OLS(y, x, hasconst=True)
    else:
        model = WLS(y, x, frame.case_weights, hasconst=True)
    model.frame, model.included = frame, included
    # Where a formula leaves its terms for anova_lm. statsmodels 0.15 has the second name.
    model.data.design_info = model.data.model_spec = _design_info(frame, included, names)
    return model


def _fitted_model(frame: ModelFrame, included: Bools) -> WLS:
    model = _model(frame, included)
    model.fit()
    return model


def _design_info(frame: ModelFrame, included: Bools, names: list[str]) -> patsy.DesignInfo:
    """Which columns belong to which term. To patsy, each expression is a block of numbers."""
    factors = {}
    codings = {patsy.INTERCEPT: [patsy.SubtermInfo([], {}, 1)]}
    for term, width in compress(zip(frame.formula.terms, frame.widths, strict=True), included):
        parts = [patsy.LookupFactor(_apart_from_intercept(e.name)) for e in term]
        for part, expression in zip(parts, term, strict=True):
            n_columns = frame.values[expression].shape[1]
            factors[part] = patsy.FactorInfo(part, "numerical", {}, num_columns=n_columns)
        codings[patsy.Term(parts)] = [patsy.SubtermInfo(parts, {}, int(width))]
    return patsy.DesignInfo(names, factors, OrderedDict(codings))


def _apart_from_intercept(name: str) -> str:
    return "`Intercept`" if name == "Intercept" else name
