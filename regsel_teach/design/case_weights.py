"""Case weights, as R's lm takes them: a case of weight w has error variance σ²/w."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import RegselError, listing, unknown_name
from ..tables.judging import check_text
from .columns import Columns

#: The name of a column, or a number for each row of the data.
CaseWeights: TypeAlias = str | Sequence[float] | Floats | pd.Series | None


def read_case_weights(case_weights: CaseWeights, data: pd.DataFrame) -> Floats | None:
    """A weight for each row of the data, with NaN where it is missing."""
    if case_weights is None:
        return None
    column = _as_column(case_weights, data)
    weights = Columns.of(column.to_frame("case_weights")).numbers.get("case_weights")
    if weights is None:
        check_text(str(column.name), column)
        raise RegselError(f"Case weights must be numbers, but '{column.name}' holds other values.")
    if (unusable := (weights < 0) | np.isinf(weights)).any():
        raise RegselError(
            f"A case weight is negative or infinite in row {listing(data.index[unusable])}. "
            "Correct it, or give the case a weight of 0 to leave it out."
        )
    return weights


def weight_columns(case_weights: CaseWeights, data: pd.DataFrame) -> tuple[str, ...]:
    """The column that holds the weights, whether it was given as "w" or as data["w"]."""
    if isinstance(case_weights, str):
        return (case_weights,)
    if isinstance(case_weights, pd.Series) and (name := str(case_weights.name)) in data.columns:
        return (name,) if data[name].equals(case_weights) else ()
    return ()


def _as_column(case_weights: CaseWeights, data: pd.DataFrame) -> pd.Series:
    if isinstance(case_weights, str):
        if case_weights not in data.columns:
            raise unknown_name("column", case_weights, data.columns)
        return data[case_weights]
    values = np.asarray(case_weights)
    if values.shape != (len(data),):
        raise RegselError(
            f"case_weights must be a column's name, or one number for each of the {len(data):,} "
            f"rows of the data, but it has the shape {values.shape}."
        )
    if isinstance(case_weights, pd.Series) and not case_weights.index.equals(data.index):
        labels = case_weights.index
        if labels.is_unique and data.index.is_unique and data.index.isin(labels).all():
            raise RegselError(
                "The case weights have the data's row labels in another order. To match them by "
                "label, pass weights.loc[data.index]; by position, pass weights.to_numpy()."
            )
    return pd.Series(values, data.index, name="case_weights")
