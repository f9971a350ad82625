"""Take the columns that a formula reads from any kind of table, in a few plain types."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from ..arrays import Bools, Floats, Ints
from ..errors import RegselError, quoted
from .expressions import Source

#: Up to this many rows, copying a whole table costs less than asking pandas for each column.
_SHORT = 2_000
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


def as_table(data: Any) -> pd.DataFrame:
    """A pandas DataFrame whose columns have distinct names, as text.

    Parameters
    ----------
    data
        A pandas or polars DataFrame, an Arrow table, one row as a Series, or a dictionary.
        A single value in a dictionary serves for every row.

    Examples
    --------
    >>> as_table({"x1": [1, 2], "x2": 30})
       x1  x2
    0   1  30
    1   2  30
    """
    if isinstance(data, pd.Series):
        data = data.to_frame().T
    elif isinstance(data, Mapping):
        data = _from_dictionary(data)
    elif not isinstance(data, pd.DataFrame):
        data = _from_another_library(data)
    labels = data.columns.tolist()
    names = [str(label) for label in labels]
    if len(set(names)) < len(names):
        repeated = sorted({name for name in names if names.count(name) > 1})
        raise RegselError(f"More than one column is named {quoted(repeated)}. Rename or drop one.")
    return data if names == labels else data.set_axis(names, axis="columns")


def _from_dictionary(data: Mapping[str, Any]) -> pd.DataFrame:
    lists = {name: _flat(values) for name, values in data.items() if types.is_list_like(values)}
    lengths = {len(values) for values in lists.values()}
    if len(lengths) > 1:
        counts = ", ".join(f"'{name}' has {len(values)}" for name, values in lists.items())
        raise RegselError(
            f"The lists differ in length: {counts}. Give each column a value for every row, or "
            "one value that is not in a list."
        )
    return pd.DataFrame({**data, **lists}, index=pd.RangeIndex(max(lengths, default=1)))


def _flat(values: Any) -> Any:
    """The values without any index. The rows of a matrix become lists, which are refused later."""
    return pd.Series(list(values) if getattr(values, "ndim", 1) > 1 else values).array


def _from_another_library(data: Any) -> pd.DataFrame:
    import narwhals  # one interface to polars, Arrow and others

    table = narwhals.from_native(data, pass_through=True)
    if isinstance(table, narwhals.LazyFrame):
        table = table.collect()
    if not isinstance(table, narwhals.DataFrame):
        raise RegselError(
            f"The data must be a pandas or polars DataFrame, not a {type(data).__name__}. "
            "Open a file with rt.read_table, or a bundled data set with rt.load_dataset."
        )
    # Column by column, since polars needs pyarrow to convert a whole table.
    columns: dict[str, Any] = {}
    for column in table.iter_columns():
        if isinstance(column.dtype, narwhals.Enum | narwhals.Categorical):
            order = getattr(column.dtype, "categories", None)
            columns[column.name] = pd.Categorical(column.to_list(), order)
        else:
            columns[column.name] = (
                column.to_list() if column.dtype.is_nested() else column.to_numpy()
            )
    return pd.DataFrame(columns)


@dataclass(frozen=True, eq=False)
class Columns:
    """A table, with its numeric columns also as arrays, which are far quicker to reach."""

    table: pd.DataFrame
    numbers: dict[str, Floats]
    known_finite: bool = False  #: if so, no column need be searched for gaps or infinities

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Columns":
        """Numbers get a NumPy type, so that only text, categories and dates are left."""
        names = table.columns.tolist()
        odd = [name for name, t in zip(names, table.dtypes.tolist(), strict=True) if not _real(t)]
        if not odd and len(table) <= _SHORT:
            values = table.to_numpy(float)
            numbers = dict(zip(names, values.T, strict=True))
            return cls(table, numbers, known_finite=bool(np.isfinite(values).all()))
        if odd:
            table = table.copy(deep=False)
        for name in odd:
            table[name] = _plain(table[name])
        numbers = {str(name): c.to_numpy(float) for name, c in table.items() if _real(c.dtype)}
        return cls(table, numbers)

    @classmethod
    def read(cls, data: pd.DataFrame, sources: Mapping[str, Source]) -> "Columns":
        """These columns of the data, safe from later edits. A lag is taken unless it is there."""
        names = data.columns.tolist()
        table = data.take([i for i, name in enumerate(names) if name in sources], axis=1)
        for name in sources.keys() - names:
            column, lag = sources[name]
            if column not in names:
                absent = dict.fromkeys(s.column for s in sources.values() if s.column not in names)
                raise RegselError(f"The new data lack {quoted(absent)}. Add what the models use.")
            table[name] = data[column].shift(lag)
        return cls.of(table)

    def __len__(self) -> int:
        return len(self.table)

    def rows(self, chosen: Bools | Ints) -> "Columns":
        """Some of the rows."""
        return Columns.of(self.table.iloc[chosen])

    @cached_property
    def gaps(self) -> dict[str, Bools]:
        """Where values are missing, for each column that lacks any."""
        if self.known_finite:
            return {}
        gaps = {}
        for name in self.table.columns.tolist():
            numbers = self.numbers.get(name)
            missing = self.table[name].isna().to_numpy() if numbers is None else np.isnan(numbers)
            if np.count_nonzero(missing):
                gaps[name] = missing
        return gaps

    def complete(self) -> Bools:
        """Which rows have every value."""
        complete = np.ones(len(self), bool)
        for missing in self.gaps.values():
            complete &= ~missing
        return complete


def _real(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def _plain(column: pd.Series) -> pd.Series:
    """The same values, without the nullable, sparse, Arrow and object types that can hide them."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype | pd.StringDtype | pd.DatetimeTZDtype):
        return column
    if isinstance(dtype, pd.ArrowDtype) and dtype.name.startswith("dictionary"):
        return column.astype(object).astype("category")
    if dtype.kind == "c":
        raise RegselError(f"Column '{column.name}' must hold real numbers. Convert it.")
    values = column.to_numpy()
    column = pd.Series(values, column.index, values.dtype, column.name)
    if values.dtype.kind != "O":
        return column
    kind = types.infer_dtype(values, skipna=True)
    if kind in _NUMBERS or column.isna().all():
        return pd.to_numeric(column.mask(column.isna(), np.nan))
    if kind in ("boolean", "datetime", "timedelta"):  # With gaps, True and False stay objects.
        return column.infer_objects()
    if kind == "string":
        return column
    if types.is_list_like(column.dropna().iloc[0]):
        raise RegselError(
            f"Column '{column.name}' holds lists, not single values. Drop it from the table."
        )
    return column.map(str, na_action="ignore")
