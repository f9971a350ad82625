"""Hand a chosen model to statsmodels, for coefficients, tests and diagnostics."""

from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS, WLS, OLSResults, RegressionResultsWrapper

from ..arrays import Bools
from ..design.design import Design
from ..design.frame import ModelFrame, as_table


class Results(RegressionResultsWrapper):
    """statsmodels' results, except that predictions start from raw data, as the search did."""

    def __init__(self, fitted: Any, frame: ModelFrame, included: Bools) -> None:
        super().__init__(fitted)
        self._frame, self._included = frame, included

    def _exog(self, new_data: pd.DataFrame | None) -> pd.DataFrame:
        if new_data is None:
            return self.model.data.orig_exog
        x = np.insert(self._frame.encode(new_data, self._included), 0, 1.0, axis=1)
        return pd.DataFrame(x, index=as_table(new_data).index, columns=self.model.exog_names)

    def predict(self, exog: pd.DataFrame | None = None) -> pd.Series:
        """The fitted mean for each row of raw data."""
        return self._results.predict(self._exog(exog))

    def get_prediction(self, exog: pd.DataFrame | None = None, **options: Any) -> Any:
        """Predictions with intervals: call ``summary_frame()`` on the result."""
        return self._results.get_prediction(self._exog(exog), **options)


def refit(design: Design, included: Bools) -> Results:
    """Fit one model with statsmodels, on the design's own cases and columns."""
    frame = design.frame
    chosen = np.flatnonzero(np.repeat(included, frame.widths))
    names = ["Intercept", *(frame.columns[j] for j in chosen)]
    table = frame.matrix()
    x, y = np.insert(table[:, chosen], 0, 1.0, axis=1), table[:, -1]
    rows = frame.cases.index
    data = pd.Series(y, rows, name=frame.response), pd.DataFrame(x, rows, names)
    weights = frame.case_weights
    ols = OLS(*data, hasconst=True) if weights is None else WLS(*data, weights, hasconst=True)
    # OLS.fit takes a pseudo-inverse of the raw columns, which loses any that are small beside the
    # others. So solve on standardised columns, and let statsmodels do the inference.
    root = np.ones(len(y)) if weights is None else np.sqrt(weights)
    means, mean_y = np.average(x, 0, weights)[1:], np.average(y, 0, weights)
    centred = (x[:, 1:] - means) * root[:, None]
    lengths = np.linalg.norm(centred, axis=0)
    to_slopes = np.linalg.pinv(centred / lengths, rcond=0) / lengths[:, None]
    to_slopes -= np.outer(to_slopes @ root, root) / (root @ root)
    slopes = to_slopes @ (root * (y - mean_y))
    ols.pinv_wexog = np.vstack([root / (root @ root) - means @ to_slopes, to_slopes])
    ols.wexog_singular_values = np.linalg.svdvals(ols.wexog)
    ols.rank = len(names)
    coefficients = np.append(mean_y - means @ slopes, slopes)
    fitted = OLSResults(ols, coefficients, ols.pinv_wexog @ ols.pinv_wexog.T)
    return Results(fitted, frame, included)
