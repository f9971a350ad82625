"""Probabilities over models, whatever gave rise to them, and what follows from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, batches
from ..design.case_weights import CaseWeights
from ..design.columns import as_table
from ..design.design import Design
from ..display import Report, Reported, with_notes
from ..errors import RegselError, proportion, quoted, whole_number
from ..priors.quadrature import normalise
from ..scores.fitting import lowest
from ..scores.model import Model
from ..scores.scored import ScoredModels
from .averaging import Average
from .weighting import Weighting


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Reported):
    """A probability for each model.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> posterior = rt.all_subsets("steam ~ .", rt.load_dataset("steam")).posterior(alpha=2)
    >>> round(posterior.mu, 4), round(posterior.probability(posterior.best), 4)
    (0.2015, 0.0299)
    """

    scored: ScoredModels
    probabilities: Floats  #: one for each row of `scored`
    weighting: Weighting
    #: A sentence if `max_size` kept out models that would have had real weight, or else empty.
    cap_note: str = field(default="", kw_only=True)

    @staticmethod
    def exact(scored: ScoredModels, weighting: Weighting) -> "Posterior":
        """Normalise the weights over a list that holds every allowed model."""
        log_weights = np.empty(len(scored))
        for rows in batches(len(scored), 2):
            log_weights[rows] = weighting.log_weight(scored.fit(rows))
        if not np.isfinite(log_weights.max()):
            raise RegselError(
                f"{weighting.title} are undefined for every model, as there are too few cases. "
                "Use another criterion."
            )
        probabilities, _ = normalise(log_weights)
        probabilities.flags.writeable = False
        return Posterior(scored, probabilities, weighting)

    @property
    def design(self) -> Design:
        """The cases, the columns and the allowed models."""
        return self.scored.design

    @property
    def n_cases(self) -> int:
        """n, after incomplete cases were dropped."""
        return self.design.n_cases

    @property
    def alpha(self) -> float | None:
        """The penalty α, for Liang's posterior and the Boltzmann weights."""
        return self.weighting.alpha

    @property
    def mu(self) -> float | None:
        """The prior probability that a predictor is in the model, where that is one number."""
        return self.weighting.mu

    @property
    def best(self) -> Model:
        """The most probable model (MAP)."""
        return replace(self.scored.model(int(self._ranked(1)[0])), cap_note=self.cap_note)

    def _ranked(self, top: int | None) -> Ints:
        return (
            np.array([self.probabilities.argmax()])
            if top == 1
            else lowest(-self.probabilities, top)
        )

    def probability(self, model: Model | str | Iterable[str]) -> float:
        """The probability of one model.

        Parameters
        ----------
        model
            A `Model`, or its terms.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> posterior = rt.all_subsets("y ~ .", rt.load_dataset("hald")).weights("aic")
        >>> round(posterior.probability("x1 + x2"), 3)
        0.197
        """
        included = self.design.space.select(model.terms if isinstance(model, Model) else model)
        row = self.scored.models.row_of(included) if self.design.space.allows(included) else None
        return 0.0 if row is None else float(self.probabilities[row])

    def table(self, top: int | None = None) -> pd.DataFrame:
        """Terms, size and probability, most probable first.

        Parameters
        ----------
        top
            How many models to list. By default, all.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> posterior = rt.all_subsets("y ~ .", rt.load_dataset("hald")).weights("bic")
        >>> posterior.table(top=2).terms.tolist()
        [('x1', 'x2'), ('x1', 'x2', 'x4')]
        """
        return self._table(self._ranked(None if top is None else whole_number("top", top, least=1)))

    def _table(self, rows: Ints, **more: Floats) -> pd.DataFrame:
        return self.scored.table(
            rows, (), self.cap_note, with_rss=False, probability=self.probabilities[rows], **more
        )

    def credible_set(self, level: float = 0.95) -> pd.DataFrame:
        """The first rows of `table` that hold this much of the probability.

        Parameters
        ----------
        level
            The probability to hold.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> len(rt.all_subsets("y ~ .", rt.load_dataset("hald")).weights("bic").credible_set(0.5))
        3
        """
        cumulative = np.cumsum(np.sort(self.probabilities)[::-1])
        n_models = int(np.searchsorted(cumulative, proportion("level", level) - 1e-12)) + 1
        rows = self._ranked(n_models)
        return self._table(rows, cumulative=cumulative[: len(rows)])

    @cached_property
    def _inclusion(self) -> Floats:
        shares = np.minimum(self.scored.models.sum_by_term(self.probabilities), 1.0)
        return np.where(self.design.space.forced, 1.0, shares)

    @property
    def inclusion(self) -> pd.Series:
        """Each term's inclusion probability: the total over the models that have it."""
        terms = pd.Index(self.design.terms, name="term")
        shares = pd.Series(self._inclusion, terms, name="inclusion", copy=True)
        return with_notes(shares, self.design.frame, self.cap_note)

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
        model = ScoredModels.of(self.design, included[None]).model(0)
        return replace(model, cap_note=self.cap_note)

    @property
    def size_distribution(self) -> pd.Series:
        """The probability of each size of model."""
        by_size = np.bincount(self.scored.sizes, self.probabilities, self.design.space.max_size + 1)
        return pd.Series(by_size, name="probability").rename_axis("size")

    def distance(self, other: "Posterior") -> float:
        """Total variation, ½ Σ |p − q|: the most that two can disagree about any set of models.

        Parameters
        ----------
        other
            Weights over models of the same terms. A model that one of them lacks counts as 0.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> models = rt.all_subsets("steam ~ .", rt.load_dataset("steam"))
        >>> round(models.posterior(alpha=2).distance(models.boltzmann(alpha=2)), 4)
        0.0533
        """
        if not isinstance(other, Posterior):
            raise RegselError("distance needs other weights, such as models.boltzmann(alpha=2).")
        terms, p, q = self.design.terms, self.probabilities, other.probabilities
        if differing := sorted(set(terms) ^ set(other.design.terms)):
            raise RegselError(
                f"Only one of the two has {quoted(differing)} among its candidates. "
                "Compare weights that come from the same formula."
            )
        if self.scored is other.scored:
            return float(sum(np.abs(p[rows] - q[rows]).sum() for rows in batches(len(p), 2)) / 2)
        keys = _keys(self.scored, terms), _keys(other.scored, terms)
        _, rows, other_rows = np.intersect1d(*keys, assume_unique=True, return_indices=True)
        return max(0.0, float(1 - np.minimum(p[rows], q[other_rows]).sum()))

    @cached_property
    def average(self) -> Average:
        """What `coefficients`, `intervals` and `predict` are computed from."""
        return Average.over(self.scored, self.probabilities, self.weighting.on_slopes)

    def _by_column(self, values: dict[str, Floats]) -> pd.DataFrame:
        names = pd.Index(["Intercept", *self.design.columns], name="column")
        return with_notes(pd.DataFrame(values, names), self.design.frame, self.cap_note)

    @property
    def coefficients(self) -> pd.DataFrame:
        """Each coefficient's mean and standard deviation over the models; it is 0 where absent."""
        mean, sd = self.average.coefficients
        return self._by_column({"mean": mean, "sd": sd})

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """A central interval for each coefficient, from its posterior over all the models.

        That is a mixture of Student t, with a spike at 0 for the models without the column. An end
        that falls on the spike is exactly 0.

        Parameters
        ----------
        level
            The least probability that an interval holds.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> posterior = rt.all_subsets("steam ~ .", rt.load_dataset("steam")).posterior(alpha=2)
        >>> posterior.intervals().loc["operating_days"].round(2).tolist()
        [0.0, 0.31]
        """
        level = proportion("level", level)
        ends = np.hstack(
            [mixture.interval(level) for mixture in self.average.coefficient_mixtures()]
        )
        return self._by_column({"lower": ends[0], "upper": ends[1]})

    def predict(
        self,
        new_data: pd.DataFrame,
        level: float = 0.95,
        interval: str = "prediction",
        case_weights: CaseWeights = None,
    ) -> pd.DataFrame:
        """Averaged predictions, with central intervals from the mixture of Student t.

        Parameters
        ----------
        new_data
            Raw data. An incomplete row gives NaN.
        level
            The probability that an interval holds.
        interval
            ``"prediction"`` for a new observation, or ``"mean"`` for its expected value.
        case_weights
            Those of the new cases, for a prediction interval. By default they are read from the
            column that the fit's own weights came from.

        Returns
        -------
        DataFrame
            `mean`, `lower` and `upper`, on the scale of the formula's response.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> steam = rt.load_dataset("steam")
        >>> rt.all_subsets("steam ~ .", steam).posterior().predict(steam.head(1)).round(1)
           mean  lower  upper
        0  10.7    9.4   12.1
        """
        x = self.design.frame.encode(new_data)
        noise = self.design.noise_of(new_data, interval, case_weights)
        values = self.average.predict(x, proportion("level", level), noise)
        table = pd.DataFrame(values, as_table(new_data).index, ["mean", "lower", "upper"])
        return with_notes(table, self.design.frame, self.cap_note)

    def report(self) -> Report:
        facts = f"{len(self.scored):,} models. {self.design.describe()} The most probable:"
        parts = [self.cap_note, facts, self.table(top=5), self.inclusion.to_frame()]
        return Report(self.weighting.title, parts)


def _keys(scored: ScoredModels, terms: tuple[str, ...]) -> np.ndarray:
    """One sortable value for each model, which depends only on its terms."""
    order = [scored.design.terms.index(term) for term in terms]
    parts = (scored.included(rows)[:, order] for rows in batches(len(scored), 2))
    packed = np.concatenate([np.packbits(included, axis=1) for included in parts])
    padded = np.ascontiguousarray(np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]))
    return padded.view(np.uint64 if padded.shape[1] == 8 else f"V{padded.shape[1]}")[:, 0]
