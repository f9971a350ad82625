"""Repeat a trial on many samples, at each combination of sample size, noise and correlation."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, batches
from ..display import Report, Reported
from ..errors import RegselError, listing, whole_number
from ..progress import progress
from .truth import MOST_CASES, Samples, Truth, random_streams

MOST_RUNS = 100_000
MOST_SETTINGS = 1_000
#: Work is counted in the numbers that are computed: one for each model of each run, say.
MOST_WORK = 10**10
#: What a data set adds to the work if it is fitted alone, and not in a batch.
WORK_OF_ONE_CALL = 10_000

#: Takes samples, and gives for each quantity an array with one row for each run.
Trial = Callable[[Samples], Mapping[str, Any]]


@dataclass(frozen=True, repr=False, eq=False)
class Experiment(Reported):
    """What a simulation found.

    Attributes
    ----------
    table
        Averages over the runs. NaN where no run gave a value.
    standard_errors
        The Monte Carlo standard error of each entry of `table`.
    """

    title: str
    setting: str
    table: pd.DataFrame
    standard_errors: pd.DataFrame

    def report(self) -> Report:
        largest = self.standard_errors.max().dropna()
        errors = listing((f"{error:.2g} ({name})" for name, error in largest.items()), most=20)
        closing = [f"Monte Carlo standard errors are at most {errors}."] if errors else []
        return Report(self.title, [self.setting, self.table, *closing])


def average(outcomes: Floats) -> tuple[Floats, Floats]:
    """The mean over the first axis and its standard error, leaving out runs that gave NaN.

    >>> average(np.array([1.0, 3.0, np.nan]))
    (np.float64(2.0), np.float64(1.0))
    """
    count = np.sum(~np.isnan(outcomes), axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(outcomes, axis=0) / count
        squares = np.nansum((outcomes - mean) ** 2, axis=0)
        return mean, np.sqrt(squares / (count * (count - 1)))


def refuse_long_work(work: float, remedy: str) -> None:
    """Stop a job that would take hours before it begins."""
    if work > MOST_WORK:
        raise RegselError(
            f"This would compute {work:.1e} numbers, and the limit is {MOST_WORK:.0e}. {remedy}"
        )


class Plan:
    """The settings of a simulation. Any of `n_cases`, `noise` and `correlation` may be a list."""

    def __init__(
        self,
        slopes: Sequence[float],
        n_cases: Any,
        noise: Any,
        correlation: Any,
        runs: int,
        seed: int,
    ) -> None:
        given = {"n_cases": n_cases, "noise": noise, "correlation": correlation}
        self.varied = [name for name, value in given.items() if pd.api.types.is_list_like(value)]
        self.values = {
            name: list(itertools.islice(value, MOST_SETTINGS + 1))
            if name in self.varied
            else [value]
            for name, value in given.items()
        }
        if not 1 <= np.prod([len(values) for values in self.values.values()]) <= MOST_SETTINGS:
            raise RegselError(
                f"The lists of {listing(self.varied)} must make from 1 to {MOST_SETTINGS:,} "
                "combinations."
            )
        pairs = itertools.product(self.values["noise"], self.values["correlation"])
        first = Truth(slopes, *next(pairs))
        self.truths = [first, *(Truth(first.slopes, *pair) for pair in pairs)]
        self.n_predictors = first.n_predictors
        self.sample_sizes = [
            whole_number("n_cases", n, 1, MOST_CASES) for n in self.values["n_cases"]
        ]
        self.require_cases(self.n_predictors + 2, f"The full model of {self.n_predictors} slopes")
        self.runs = whole_number("runs", runs, 2, MOST_RUNS)
        self.seed = whole_number("seed", seed)

    def require_cases(self, least: int, what: str) -> None:
        """Refuse samples that are too small for `what`."""
        if min(self.sample_sizes) < least:
            raise RegselError(
                f"{what} needs {least} cases or more, and n_cases is {min(self.sample_sizes)}. "
                "Give more cases or fewer slopes."
            )

    def describe(self) -> str:
        """A sentence on whatever the table's rows do not show."""
        fixed = [f"{n} = {v[0]:,.7g}" for n, v in self.values.items() if n not in self.varied]
        true = f"{self.truths[0].included.sum()} of {self.n_predictors} slopes not zero"
        each = " at each setting" if self.varied else ""
        return f"{self.runs:,} runs{each}, with {listing([true, *fixed])}."

    def run(self, title: str, trial: Trial, cost: int, rows: pd.Index | None = None) -> Experiment:
        """Average the trial, which computes `cost` numbers a run and reports on each of `rows`."""
        settings = list(itertools.product(self.sample_sizes, self.truths))
        cost += (self.n_predictors + 1) ** 2
        refuse_long_work(
            len(settings) * self.runs * cost, "Ask for fewer runs, settings or slopes."
        )
        means, errors = [], []
        with progress("Simulating", len(settings) * self.runs) as bar:
            for n_cases, truth in settings:
                # Every setting reuses the same random numbers, so that curves come out smooth.
                streams, outcomes = random_streams(self.seed), []
                for runs in batches(self.runs, cost / 4):
                    samples = Samples.draw(truth, n_cases, runs.stop - runs.start, streams)
                    found = trial(samples)
                    outcomes.append(np.stack(list(found.values()), axis=-1, dtype=float))
                    bar.update(len(samples))
                mean, error = average(np.concatenate(outcomes))
                means.append(mean)
                errors.append(error)
        index = self._index(rows)
        table, standard_errors = (
            pd.DataFrame(np.vstack(part), index, list(found)) for part in (means, errors)
        )
        return Experiment(title, self.describe(), table, standard_errors)

    def _index(self, rows: pd.Index | None) -> pd.Index:
        levels = [pd.Index(self.values[name], name=name) for name in self.varied]
        if rows is not None:
            levels.append(rows)
        if not levels:
            return pd.Index(self.sample_sizes, name="n_cases")
        return pd.MultiIndex.from_product(levels) if len(levels) > 1 else levels[0]
