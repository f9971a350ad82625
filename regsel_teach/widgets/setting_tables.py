"""The tables of `simulate.selection` and `simulate.coverage`, at every stop of some sliders.

Each table is the one that those functions give. But every setting uses the same random numbers,
so the settings can share most of their work.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, Numbers, batches
from ..scores.criteria import Criterion, fpe_alpha
from ..scores.fitting import rss_of_models
from ..simulate.intervals import METHODS, averaged_slope, judge_intervals, t_intervals
from ..simulate.recovery import judge_choices
from ..simulate.runs import Experiment, average
from ..simulate.selecting import choose, every_model, select
from ..simulate.truth import Samples, Truth, random_streams

Slopes = tuple[float, ...]
LEVEL = 0.95


def scaled(slopes: Slopes, noise: float) -> Slopes:
    """Slopes that give the same choices and the same excess error, with noise 1."""
    return tuple(slope / noise for slope in slopes)


class Selections:
    """What criteria choose at one correlation, for each truth, noise and sample size.

    The models are chosen at once. They are fitted when a `table` is asked for.
    """

    def __init__(
        self,
        truths: Sequence[Slopes],
        noises: Sequence[float],
        sizes: Sequence[int],
        correlation: float,
        rules: Sequence[Criterion],
        runs: int,
        seed: int,
    ) -> None:
        self._rules, self._sizes = rules, sizes
        pure_noise = Truth([0] * len(truths[0]), correlation=correlation)
        self._samples = [Samples.draw(pure_noise, n, runs, random_streams(seed)) for n in sizes]
        self._models = every_model(pure_noise.n_predictors)
        #: For the scaled slopes: the chosen model's row, by sample size, run and criterion.
        self._rows: dict[Slopes, Ints] = {}
        shape = len(sizes), runs, len(rules)
        for place, samples in enumerate(self._samples):
            for part in batches(runs, len(self._models)):
                some = replace(samples, triangles=samples.triangles[part])
                for slopes, rows in self._choices(some, truths, noises):
                    self._rows.setdefault(slopes, np.empty(shape, np.int32))[place, part] = rows

    def _choices(
        self, pure_noise: Samples, truths: Sequence[Slopes], noises: Sequence[float]
    ) -> Iterator[tuple[Slopes, Ints]]:
        """Each RSS is a quadratic in the scale of the slopes, so scales of 0 and ±1 give all."""

        def rss_with(slopes: Slopes) -> Floats:
            return rss_of_models(_add_slopes(pure_noise, slopes).problems, self._models)[0]

        constant, _ = rss_of_models(pure_noise.problems, self._models)
        for truth in truths:
            linear = square = np.zeros(())
            if any(truth):
                plus, minus = rss_with(truth), rss_with(scaled(truth, -1))
                linear, square = (plus - minus) / 2, (plus + minus) / 2 - constant
            for slopes, noise in {scaled(truth, noise): noise for noise in noises}.items():
                rss = constant + (linear + square / noise) / noise
                problems = _add_slopes(pure_noise, slopes).problems
                yield slopes, choose(problems, self._models, self._rules, rss=rss)

    def table(self, slopes: Slopes, noise: float) -> Experiment:
        """A row for each sample size and criterion."""
        slopes = scaled(slopes, noise)
        outcomes = [
            judge_choices(_add_slopes(pure_noise, slopes), rows)
            for pure_noise, rows in zip(self._samples, self._rows[slopes], strict=True)
        ]
        names = [name for name in outcomes[0] if name != "prediction_error"]  # It has units.
        by_size = {name: np.array([found[name] for found in outcomes]) for name in names}
        return _averaged(by_size, self._sizes, [rule.name for rule in self._rules], "criterion")


def coverages(
    others: Truth, n_cases: int, slopes: Slopes, alphas: Sequence[float], runs: int, seed: int
) -> dict[float, Experiment]:
    """For each α, a row for each slope of x1 and each method. In `others`, that slope is 0."""
    whole = Samples.draw(others, n_cases, runs, random_streams(seed))
    first = whole.independent("first half", n_cases // 2)
    second = whole.independent("second half", n_cases - n_cases // 2)
    by_whole, by_second = _intervals_by_model(whole), _intervals_by_model(second)
    whole, first = _at_each_slope(whole, slopes), _at_each_slope(first, slopes)
    first_rss, _ = rss_of_models(first.problems, every_model(others.n_predictors))
    true, run = np.repeat(slopes, runs), np.tile(np.arange(runs), len(slopes))

    tables = {}
    for alpha in alphas:
        rule, (rss, posterior) = fpe_alpha(alpha), averaged_slope(whole, alpha, 0)
        methods = [
            by_whole[:, select(whole, [rule], rss)[:, 0], run] + true,
            by_second[:, select(first, [rule], first_rss)[:, 0], run] + true,
            np.array([*posterior.interval(LEVEL), true]),
            by_whole[:, -1, run] + true,
        ]
        by_slope = [ends.reshape(3, len(slopes), runs) for ends in methods]
        outcomes = judge_intervals(by_slope, np.array(slopes)[:, None, None])
        tables[alpha] = _averaged(outcomes, slopes, METHODS, "method")
    return tables


def _intervals_by_model(samples: Samples) -> Floats:
    """`t_intervals` for x1, by model and run. A change in its true slope only shifts them."""
    tiled = [np.full(len(samples), row) for row in range(2**samples.truth.n_predictors)]
    return np.stack([t_intervals(samples, each, 0, (1 - LEVEL) / 2) for each in tiled], axis=1)


def _add_slopes(samples: Samples, slopes: Slopes) -> Samples:
    """The same predictors and noise, with these slopes added to the true ones."""
    triangles = samples.triangles.copy()
    triangles[..., -1] += triangles[..., :-1] @ np.array(slopes, float)
    truth = replace(samples.truth, slopes=np.add(samples.truth.slopes, slopes).tolist())
    return replace(samples, truth=truth, triangles=triangles)


def _at_each_slope(samples: Samples, slopes: Slopes) -> Samples:
    """One batch with a copy of the samples for each slope of x1."""
    unchanged = (0,) * (samples.truth.n_predictors - 1)
    copies = [_add_slopes(samples, (slope, *unchanged)).triangles for slope in slopes]
    return replace(samples, triangles=np.concatenate(copies))


def _averaged(
    outcomes: Mapping[str, Numbers], stops: Sequence[float], series: Sequence[str], name: str
) -> Experiment:
    """Each outcome is by stop, run and series."""
    by_run = np.stack(list(outcomes.values()), axis=-1, dtype=float).swapaxes(0, 1)
    index = pd.MultiIndex.from_product([stops, series], names=[None, name])
    table, errors = (
        pd.DataFrame(part.reshape(len(index), -1), index, list(outcomes))
        for part in average(by_run)
    )
    return Experiment("", "", table, errors)
