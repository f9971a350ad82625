"""Reading files, beside pandas, which is told the format and checks nothing."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import regsel_teach as rt

from ..samples import correlated
from .timing import compare, seconds


def run():
    numbers = correlated(300_000, 15).round(6)
    rng = np.random.default_rng(0)
    survey = numbers.mask(rng.random(numbers.shape) < 0.02)
    survey.insert(0, "town", rng.choice(["Bern", "Genève", "Zürich"], len(survey)))
    named = numbers.head(100_000).assign(name=[f"case {i}" for i in range(100_000)])
    files = [
        ("50 rows", numbers.head(50), {}),
        ("300,000 rows of 16 numbers", numbers, {}),
        ("the same with decimal commas", numbers, {"sep": ";", "decimal": ","}),
        ("the same with gaps and a factor", survey, {}),
        ("100,000 rows, each with a name", named, {}),
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for work, table, form in files:
            table.to_csv(path, index=False, **form)
            ours = seconds(partial(rt.read_table, path), 3)
            theirs = seconds(partial(pd.read_csv, path, **form), 3)
            compare(f"read_table, {work}", ours, "pandas.read_csv", theirs)
        path = path.with_suffix(".xlsx")
        survey.head(10_000).to_excel(path, index=False)
        ours, theirs = (seconds(partial(read, path), 2) for read in (rt.read_table, pd.read_excel))
        compare("read_table, a workbook of 10,000 rows", ours, "pandas.read_excel", theirs)
