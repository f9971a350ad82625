"""Hand a chosen model to statsmodels, for coefficients, tests and diagnostics."""

from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS, OLSResults, RegressionResultsWrapper

from ..arrays import Bools
from ..design.design import Design
from ..design.frame import as_table


class Results(RegressionResultsWrapper):
    """statsmodels' results, except that predictions start from raw data, as the search did."""

    def __init__(self, fitted: Any, design: Design, included: Bools) -> None:
        super().__init__(fitted)
        self._design, self._included = design, included

    def _exog(self, new_data: pd.DataFrame | None) -> pd.DataFrame:
        if new_data is None:
            return self.model.data.orig_exog
        x = np.insert(self._design.encode(new_data, self._included), 0, 1.0, axis=1)
        return pd.DataFrame(x, index=as_table(new_data).index, columns=self.model.exog_names)

    def predict(self, exog: pd.DataFrame | None = None) -> pd.Series:
        """The fitted mean for each row of raw data."""
        return self._results.predict(self._exog(exog))

    def get_prediction(self, exog: pd.DataFrame | None = None, **options: Any) -> Any:
        """Predictions with intervals: call ``summary_frame()`` on the result."""
        return self._results.get_prediction(self._exog(exog), **options)


def refit(design: Design, included: Bools) -> Results:
    """Fit one model with statsmodels, on the design's own cases and columns."""
    chosen = np.flatnonzero(included[design.term_of_column])
    names = ["Intercept", *(design.columns[j] for j in chosen)]
    x = np.insert(design.x[:, chosen], 0, 1.0, axis=1)
    rows = design.cases.index
    ols = OLS(
        pd.Series(design.y, rows, name=design.response),
        pd.DataFrame(x, rows, names),
        hasconst=True,
    )
    # OLS.fit takes a pseudo-inverse of the raw columns, which loses any that are small beside the
    # others. So solve on standardised columns, and let statsmodels do the inference.
    means, lengths = design.means[chosen], design.lengths[chosen]
    to_slopes = np.linalg.pinv((x[:, 1:] - means) / lengths, rcond=0) / lengths[:, None]
    to_slopes -= to_slopes.mean(axis=1, keepdims=True)
    slopes = to_slopes @ (design.y - design.means[-1])
    ols.pinv_wexog = np.vstack([1 / len(x) - means @ to_slopes, to_slopes])
    ols.wexog_singular_values = np.linalg.svdvals(x)
    ols.rank = len(names)
    coefficients = np.append(design.means[-1] - means @ slopes, slopes)
    fitted = OLSResults(ols, coefficients, ols.pinv_wexog @ ols.pinv_wexog.T)
    return Results(fitted, design, included)
