"""Probabilities over models, whatever gave rise to them, and what follows from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..design.design import Design
from ..design.frame import as_table
from ..display import Report, Reported
from ..errors import RegselError, proportion, unknown_name, whole_number
from ..scores.model import Model
from ..scores.scored import ScoredModels, lowest
from .averaging import Average
from .distance import total_variation
from .weighting import Weighting


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Reported):
    """A probability for each model.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("steam ~ .", rt.load_dataset("steam"))
    >>> posterior = models.posterior(alpha=2)
    >>> round(posterior.mu, 4), round(posterior.probability(posterior.best), 4)
    (0.2015, 0.0299)
    >>> round(posterior.distance(models.boltzmann(alpha=2)), 4)
    0.0533
    """

    scored: ScoredModels
    probabilities: Floats  #: one for each row of `scored`
    weighting: Weighting

    @staticmethod
    def exact(scored: ScoredModels, weighting: Weighting) -> "Posterior":
        """Normalise the weights over a list that holds every allowed model."""
        weights = np.empty(len(scored))
        for block in scored.blocks():
            weights[block] = weighting.log_weight(scored.fit(block))
        if not np.isfinite(largest := weights.max()):
            raise RegselError(
                f"{weighting.title} are undefined for every model, as there are too few cases. "
                "Use another criterion."
            )
        weights -= largest  # The largest weight is now e⁰, so nothing overflows.
        np.exp(weights, out=weights)
        weights /= weights.sum()
        weights.flags.writeable = False
        return Posterior(scored, weights, weighting)

    @property
    def design(self) -> Design:
        return self.scored.design

    @property
    def n_cases(self) -> int:
        return self.design.n_cases

    @property
    def alpha(self) -> float | None:
        """The penalty α, for Liang's posterior and the Boltzmann weights."""
        return self.weighting.alpha

    @property
    def mu(self) -> float | None:
        """The prior probability that a predictor is in the model, where there is a prior."""
        return self.weighting.mu

    @property
    def best(self) -> Model:
        """The most probable model (MAP)."""
        return self.scored.model(int(np.argmax(self.probabilities)))

    def probability(self, model: Model | str | Iterable[str]) -> float:
        """The probability of one model, given as a `Model` or by its terms."""
        included = self.design.space.select(model.terms if isinstance(model, Model) else model)
        row = self.scored.row_of(included) if self.design.space.allows(included) else None
        return 0.0 if row is None else float(self.probabilities[row])

    def table(self, top: int | None = None) -> pd.DataFrame:
        """Terms, size and probability, most probable first."""
        top = None if top is None else whole_number("top", top, least=1)
        return self._table(lowest(-self.probabilities, top))

    def _table(self, rows: Ints) -> pd.DataFrame:
        table = self.scored.table(rows).drop(columns="rss")
        return table.assign(probability=self.probabilities[rows])

    def credible_set(self, level: float = 0.95) -> pd.DataFrame:
        """The smallest set of models that holds this much of the probability."""
        cumulative = np.cumsum(np.sort(self.probabilities)[::-1])
        n_models = int(np.searchsorted(cumulative, proportion("level", level) - 1e-12)) + 1
        table = self.table(top=n_models)
        return table.assign(cumulative=cumulative[: len(table)])

    @cached_property
    def _inclusion(self) -> Floats:
        shares = np.minimum(self.scored.sum_by_term(self.probabilities), 1.0)
        return np.where(self.design.space.forced, 1.0, shares)

    @property
    def inclusion(self) -> pd.Series:
        """Each term's inclusion probability: the total over the models that have it."""
        terms = pd.Index(self.design.terms, name="term")
        return pd.Series(self._inclusion, terms, name="inclusion", copy=True)

    @property
    def median_model(self) -> Model:
        """The model of the terms whose inclusion probability is above one half.

        With `max_size` it can be larger than any allowed model; then its least probable terms go.
        """
        space, included = self.design.space, self._inclusion > 0.5
        for term in np.lexsort((-np.arange(len(included)), space.forced, self._inclusion)):
            if space.allows(included):
                break
            included[term] = False
        return ScoredModels.of(self.design, included[None]).model(0)

    @property
    def size_distribution(self) -> pd.Series:
        """The probability of each size of model."""
        by_size = np.bincount(self.scored.sizes, self.probabilities, self.design.space.max_size + 1)
        return pd.Series(by_size, name="probability").rename_axis("size")

    def distance(self, other: "Posterior") -> float:
        """Total variation: the most that the two can disagree about any set of models."""
        if not isinstance(other, Posterior):
            raise RegselError("distance needs other weights, such as models.boltzmann(alpha=2).")
        return total_variation(self.scored, self.probabilities, other.scored, other.probabilities)

    @cached_property
    def _average(self) -> Average:
        return Average.over(self.scored, self.probabilities, self.weighting.g)

    @property
    def coefficients(self) -> pd.DataFrame:
        """Each coefficient's mean and standard deviation over the models; it is 0 where absent."""
        mean, sd = self._average.coefficients
        names = pd.Index(["Intercept", *self.design.columns], name="column")
        return pd.DataFrame({"mean": mean, "sd": sd}, names)

    def predict(
        self, new_data: pd.DataFrame, level: float = 0.95, interval: str = "prediction"
    ) -> pd.DataFrame:
        """Averaged predictions for raw data, with intervals from the mixture of Student t.

        They are on the scale of the formula's response. `interval` is ``"prediction"`` for a new
        observation or ``"mean"`` for its expected value. An incomplete row gives NaN.
        """
        if interval not in (kinds := ("prediction", "mean")):
            raise unknown_name("interval", interval, kinds)
        x = self.design.encode(new_data)
        values = self._average.predict(x, proportion("level", level), interval == "prediction")
        return pd.DataFrame(values, as_table(new_data).index, ["mean", "lower", "upper"])

    def report(self) -> Report:
        facts = f"{len(self.scored):,} models. {self.design.describe()} The most probable:"
        return Report(self.weighting.title, [facts, self.table(top=5), self.inclusion.to_frame()])
