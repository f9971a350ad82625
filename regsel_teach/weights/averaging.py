"""Model averaging: coefficients and predictions that do not pretend to know the model.

Given a model and its shrinkage, any linear function of the coefficients has a Student t posterior.
Over the models it has a mixture of them, weighted by the models' probabilities.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Numbers, batches
from ..design.listing import ModelList
from ..design.problem import Problem
from ..priors.slopes import SlopePrior
from ..progress import progress
from ..scores.fitting import least_squares_slopes, project_models
from ..scores.scored import ScoredModels
from .mixture import Mixture

#: The least probable models are skipped while, together, they hold less than this.
NEGLIGIBLE = 1e-14
#: Where g has a prior, so many values of the shrinkage stand for its posterior in each model.
#: Three give the exact mean and variance, and twelve put an interval's tails within 1e-5.
POINTS_FOR_MOMENTS, POINTS_FOR_INTERVALS = 3, 12


@dataclass(frozen=True, eq=False)
class Average:
    """The models that matter, their probabilities, and the prior on their slopes."""

    problem: Problem
    models: ModelList
    weights: Floats
    prior: SlopePrior

    @classmethod
    def over(cls, scored: ScoredModels, probabilities: Floats, prior: SlopePrior) -> "Average":
        matters = probabilities > NEGLIGIBLE / len(probabilities)
        if scored.models.is_every_subset and matters.mean() > 0.5:  # Skipping would cost more.
            return cls(scored.design.problem, scored.models, probabilities, prior)
        rows = np.flatnonzero(matters)
        weights = probabilities[rows] / probabilities[rows].sum()
        return cls(scored.design.problem, scored.models[rows], weights, prior)

    def _components(
        self, x: Floats, intercept: Floats, noise: Numbers, n_points: int
    ) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
        """The posterior of intercept · ȳ + xβ, for each row of centred x, in batches of models.

        Yields the weights and the df of some t distributions, and then their centres and their
        squared scales for each row of x.
        """
        problem = self.problem
        middle = (intercept * problem.means[-1])[:, None]
        unshrunk = (intercept / problem.total_weight + noise)[:, None]
        probes = np.column_stack([x, np.zeros(len(x))])
        for rows, fits in project_models(problem, self.models, probes):
            fit = problem.fit(self.models.sizes[rows], fits.rss)
            df = self.prior.df(fit)
            for chance, kept, lost in self.prior.shrinkage(fit, n_points):
                variance = (fit.rss + lost * (fit.tss - fit.rss)) / df
                centres = middle - kept * fits.residuals.T
                squared_scales = variance * (unshrunk + kept * fits.leverages.T)
                yield chance * self.weights[rows], df, centres, squared_scales

    def _n_components(self, n_points: int) -> int:
        null = self.problem.fit(0, self.problem.tss)
        return len(self.weights) * len(self.prior.shrinkage(null, n_points))

    def _coefficient_probes(self) -> tuple[Floats, Floats]:
        """The intercept is the prediction at x = 0, and a slope is what a unit vector adds."""
        k = self.problem.n_predictors
        return np.vstack([-self.problem.means[:-1], np.eye(k)]), np.eye(k + 1)[0]

    @cached_property
    def coefficients(self) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of the intercept and of each slope."""
        x, intercept = self._coefficient_probes()
        # Moments are taken about the best model's estimates, since E[b²] − E[b]² would lose digits.
        best = self.models.included(int(self.weights.argmax()))[self.models.space.term_of_column]
        slopes = least_squares_slopes(self.problem, best[None])[0]
        origin = intercept * self.problem.means[-1] + x @ slopes
        first, second = np.zeros((2, len(x)))
        with progress("Averaging over models", self._n_components(POINTS_FOR_MOMENTS)) as bar:
            components = self._components(x, intercept, 0, POINTS_FOR_MOMENTS)
            for weights, df, centres, squared_scales in components:
                # A t has df/(df − 2) times its squared scale as its variance, and none if df ≤ 2.
                centres -= origin[:, None]
                first += centres @ weights
                second += centres**2 @ weights + squared_scales @ (
                    weights * df / np.fmax(df - 2, 1)
                )
                second[squared_scales[:, (df <= 2) & (weights > 0)].any(axis=1)] = np.inf
                bar.update(len(weights))
        return origin + first, np.sqrt(second - first**2)

    def _mixtures(
        self, x: Floats, intercept: Floats, noise: Floats
    ) -> Iterator[tuple[slice, Mixture]]:
        """The whole posterior for batches of the rows of x."""
        n_components = self._n_components(POINTS_FOR_INTERVALS)
        weights, df = np.empty(n_components), np.empty(n_components, np.intp)
        # Rows of x share the work on the triangle, so these batches are larger than the cache.
        for batch in batches(len(x), max(n_components / 32, 32)):
            centres, scales = np.empty((2, batch.stop - batch.start, n_components))
            filled = slice(0, 0)
            for found in self._components(
                x[batch], intercept[batch], noise[batch], POINTS_FOR_INTERVALS
            ):
                filled = slice(filled.stop, filled.stop + len(found[0]))
                weights[filled], df[filled], centres[:, filled], scales[:, filled] = found
            np.sqrt(scales, out=scales)
            yield batch, Mixture(np.broadcast_to(weights, scales.shape), centres, scales, df)

    def coefficient_mixtures(self) -> Iterator[Mixture]:
        """The posterior of the intercept, and then of each slope, with its spike at 0."""
        x, intercept = self._coefficient_probes()
        with progress("Averaging over models", len(x)) as bar:
            for _, batch in self._mixtures(x, intercept, np.zeros(len(x))):
                for row in zip(batch.weights, batch.centres, batch.scales, strict=True):
                    present = row[2] > 0
                    weights, centres, scales = (values[present][None] for values in row)
                    yield Mixture(
                        weights, centres, scales, batch.df[present], row[0][~present].sum()
                    )
                    bar.update()

    def predict(self, x: Floats, level: float, noise: Floats) -> Floats:
        """The mean and the ends of the central interval, for each row of design columns.

        `noise` is each new case's own error variance, in units of σ². It is 0 for a mean.
        """
        result = np.full((len(x), 3), np.nan)
        complete = np.flatnonzero(np.isfinite(x).all(axis=1) & np.isfinite(noise))
        centred = x[complete] - self.problem.means[:-1]
        with progress("Averaging predictions", len(complete)) as bar:
            for batch, mixture in self._mixtures(centred, np.ones(len(complete)), noise[complete]):
                mean = np.vecdot(mixture.weights, mixture.centres)
                result[complete[batch]] = np.column_stack([mean, *mixture.interval(level)])
                bar.update(len(mean))
        return result
