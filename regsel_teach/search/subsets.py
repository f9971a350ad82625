"""All subsets: the main way in."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..design.case_weights import CaseWeights
from ..design.design import Design, Options, build_design
from ..design.listing import list_models, require_listable
from ..display import Report, Reported
from ..errors import RegselError, listing, quoted, unknown_name, whole_number
from ..priors.models import ModelPrior
from ..priors.slopes import SlopePrior
from ..scores.criteria import USUAL_CRITERIA, Criteria, Criterion, as_criteria, as_criterion
from ..scores.fitting import lowest
from ..scores.holdout import error_by_size
from ..scores.model import Model
from ..scores.scored import ScoredModels
from ..weights import weighting
from ..weights.posterior import Posterior
from .size_cap import SizeCap


def all_subsets(
    formula: str,
    data: pd.DataFrame,
    force: str | Iterable[str] | None = (),
    max_size: int | None = None,
    case_weights: CaseWeights = None,
) -> "Subsets":
    """Fit every subset of a formula's terms, on the same cases. The intercept is always in.

    Parameters
    ----------
    formula
        Such as ``"log(y) ~ a + log(b) + c*d"``. A ``.`` stands for all the other columns. A factor
        enters whole, and an interaction only with its main effects.
    data
        Rows with a missing value in any column that the formula uses are dropped, once.
    force
        Terms to keep in every model.
    max_size
        The most design columns in a model, counting forced ones but not the intercept. A result
        says so if this cap keeps out a better model.
    case_weights
        A column's name, or a number for each row, as in R's ``lm``: a case of weight w has error
        variance σ²/w, and RSS is Σ wᵢeᵢ². A case of weight 0 is left out.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("steam ~ .", rt.load_dataset("steam"))
    >>> len(models), models.best("bic").terms
    (512, ('days', 'operating_days', 'temperature'))
    """
    options = Options(force=force, max_size=max_size, case_weights=case_weights)
    return Subsets(score_every_model(build_design(formula, data, options, admit=require_listable)))


def score_every_model(design: Design) -> ScoredModels:
    """Every model that the design allows, with its RSS."""
    design.require_fittable()
    return ScoredModels.of(design, list_models(design.space))


@dataclass(frozen=True, eq=False, repr=False)
class Subsets(Reported):
    """Every allowed model, ready to be ranked by any criterion or weighted by any prior.

    It comes from `all_subsets`, and ``len`` counts its models.
    """

    scored: ScoredModels

    @property
    def design(self) -> Design:
        """The cases, the columns and the allowed models."""
        return self.scored.design

    @property
    def terms(self) -> tuple[str, ...]:
        """The candidate terms."""
        return self.design.terms

    @property
    def n_cases(self) -> int:
        """n, after incomplete cases were dropped."""
        return self.design.n_cases

    @property
    def n_dropped(self) -> int:
        """How many rows were dropped for missing values."""
        return self.design.frame.n_dropped

    @property
    def n_predictors(self) -> int:
        """k, in design columns."""
        return self.design.n_predictors

    @property
    def sigma2_full(self) -> float:
        """σ̂²ₖ, the full model's estimate of the error variance."""
        return self.design.sigma2_full

    def __len__(self) -> int:
        return len(self.scored)

    @cached_property
    def _cap(self) -> SizeCap:
        return SizeCap(self.scored)

    def table(
        self,
        criteria: Criteria = USUAL_CRITERIA,
        sort_by: str | Criterion | None = None,
        top: int | None = None,
    ) -> pd.DataFrame:
        """One row a model, best first: terms, size, rss and the criteria.

        Parameters
        ----------
        criteria
            One or several, by name or as a `Criterion`.
        sort_by
            A criterion (by default the first), ``"rss"`` or ``"size"``.
        top
            How many models to list. By default, all.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.all_subsets("y ~ .", rt.load_dataset("hald")).table("cp", top=2).round(2)
                  terms  size    rss    cp
        0      (x1, x2)     2  57.90  2.68
        1  (x1, x2, x4)     3  47.97  3.02
        """
        rules, note = as_criteria(criteria), ""
        top = None if top is None else whole_number("top", top, least=1)
        key = sort_by if sort_by is not None else rules[0] if rules else "rss"
        rows: Ints
        if str(key).lower() == "size":
            rows = np.lexsort((self.scored.rss, self.scored.sizes))[:top]
        elif str(key).lower() == "rss":
            rows = lowest(self.scored.rss, top)
        else:
            rules, rows = as_criteria([*rules, key]), self.scored.ranked(as_criterion(key), top)
            note = self._cap.note([as_criterion(key)])
        return self.scored.table(rows, rules, note or self._cap.note_on_table(rules))

    def best_by_size(self, criteria: Criteria = USUAL_CRITERIA, top: int = 1) -> pd.DataFrame:
        """The model of least RSS in each size, from the smallest size up, as in `table`.

        Parameters
        ----------
        criteria
            The scores to show beside each model.
        top
            How many models of each size to list.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.all_subsets("y ~ .", rt.load_dataset("hald")).best_by_size().terms.tolist()[:3]
        [(), ('x4',), ('x1', 'x2')]
        """
        rules = as_criteria(criteria)
        rows = self.scored.best_of_each_size(whole_number("top", top, least=1))
        return self.scored.table(rows, rules, self._cap.note_on_table(rules))

    def best(self, criterion: str | Criterion, size: int | None = None) -> Model:
        """The model that a criterion chooses.

        Parameters
        ----------
        criterion
            A name in ``rt.CRITERIA``, or a `Criterion` such as ``rt.fpe_alpha(3)``.
        size
            If given, choose among the models with just this many columns.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
        >>> models.best("bic").terms, models.best("bic", size=1).terms
        (('x1', 'x2'), ('x4',))
        """
        rule, scored = as_criterion(criterion), self.scored
        if size is None:
            return self._cap.best(rule)
        if not len(rows := np.flatnonzero(scored.sizes == whole_number("size", size))):
            sizes = listing(scored.sizes[scored.best_of_each_size()], most=30)
            raise RegselError(f"No allowed model has {size} columns. The sizes are {sizes}.")
        return ScoredModels(self.design, scored.models[rows], scored.rss[rows]).best(rule)

    def model(self, terms: str | Iterable[str]) -> Model:
        """The model with these terms.

        Parameters
        ----------
        terms
            In any order, as a list or as in ``"a + b"``. An empty list gives the intercept alone.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.all_subsets("y ~ .", rt.load_dataset("hald")).model("x4 + x1").terms
        ('x1', 'x4')
        """
        included = self.design.space.select(terms)
        self.design.space.require_allowed(included)
        row = self.scored.models.row_of(included)
        assert row is not None  # Every allowed model is listed.
        return self.scored.model(row)

    def test_error(self, test_data: pd.DataFrame, case_weights: CaseWeights = None) -> pd.DataFrame:
        """The best model of each size, with its mean squared error on new cases: `mse` and `se`.

        The least of these errors is too hopeful, since the test cases then choose the size.

        Parameters
        ----------
        test_data
            Raw data, with the response. Incomplete rows are left out for every model.
        case_weights
            Those of the test cases. By default they come from the same column as the fit's own.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> data = rt.load_dataset("diabetes")
        >>> errors = rt.all_subsets("y ~ .", data[:300]).test_error(data[300:])
        >>> errors.mse.round().tolist()[:3]
        [5762.0, 3744.0, 3164.0]
        """
        return error_by_size(self.scored, test_data, case_weights)

    def alpha_path(self, of: str = "fpe_alpha") -> pd.DataFrame:
        """The exact range of α, from `alpha_from` to `alpha_to`, over which each model wins.

        Parameters
        ----------
        of
            ``"fpe_alpha"`` for the least FPE_α, or ``"posterior"`` for the most probable model.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.all_subsets("y ~ .", rt.load_dataset("hald")).alpha_path().alpha_to.round(2).tolist()
        [0.02, 1.66, 138.05, 306.19, inf]
        """
        targets = {"fpe_alpha": weighting.boltzmann, "posterior": weighting.liang}
        if of not in targets:
            raise unknown_name("path", of, targets)
        rows = self.scored.best_of_each_size()
        fit = self.scored.fit(rows)
        # Under either target, −2 log(weight) is its value at α = 0, plus α for each column.
        winners, ends = lowest_lines(fit.size, -2 * targets[of](self.design, 0).log_weight(fit))
        return self.scored.table(rows[winners], alpha_from=ends[:-1], alpha_to=ends[1:])

    def posterior(self, alpha: float | None = None, mu: float | None = None) -> Posterior:
        """The posterior over the models in equation (10) of Liang (2002).

        Parameters
        ----------
        alpha
            The penalty, by default 2. At a fixed α the response's units do not matter.
        mu
            In place of `alpha`, the prior inclusion probability. At a fixed μ the units do matter.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> round(rt.all_subsets("steam ~ .", rt.load_dataset("steam")).posterior(alpha=2).mu, 4)
        0.2015
        """
        return self._weighted(weighting.liang(self.design, alpha, mu))

    def boltzmann(self, alpha: float | None = None, mu: float | None = None) -> Posterior:
        """Weights in proportion to exp(−FPE_α / 2σ̂²ₖ), equation (15) of Liang (2002).

        Parameters
        ----------
        alpha, mu
            As in `posterior`.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
        >>> models.boltzmann(alpha=2).best == models.best("cp")
        True
        """
        return self._weighted(weighting.boltzmann(self.design, alpha, mu))

    def weights(self, criterion: str | Criterion = "aic") -> Posterior:
        """Weights in proportion to exp(−score/2). For AIC they are called Akaike weights.

        Parameters
        ----------
        criterion
            Any that is on the scale of −2 log likelihood: aic, aicc, bic, hq, cp, or your own.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.all_subsets("y ~ .", rt.load_dataset("hald")).weights("bic").best.terms
        ('x1', 'x2')
        """
        return self._weighted(weighting.criterion_weights(self.design, criterion))

    def g_posterior(
        self, g: float | SlopePrior | None = None, mu: float | ModelPrior = 0.5
    ) -> Posterior:
        """The posterior under Zellner's g-prior, which is the same in any units.

        Parameters
        ----------
        g
            A number, by default n; or ``rt.priors.hyper_g(3)`` or ``rt.priors.zellner_siow()``.
        mu
            The prior inclusion probability; or ``rt.priors.beta(1, 1)``.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
        >>> models.g_posterior().inclusion.round(2).tolist()
        [0.9, 0.64, 0.34, 0.56]
        """
        return self._weighted(weighting.g_prior(self.design, g, mu))

    def _weighted(self, weights: weighting.Weighting) -> Posterior:
        posterior = Posterior.exact(self.scored, weights)
        return replace(
            posterior, cap_note=self._cap.note_on_weights(weights, posterior.probabilities)
        )

    def report(self) -> Report:
        space, table = self.design.space, self.best_by_size()
        facts = [
            f"{len(self):,} {'model' if len(self) == 1 else 'models'}.",
            self.design.describe(),
        ]
        if space.forced.any():
            facts.append(f"Forced in: {quoted(space.names(space.forced))}.")
        if space.is_capped:
            facts.append(
                self._cap.note_on_table(as_criteria(USUAL_CRITERIA))
                or f"Sizes up to {space.max_size}."
            )
        parts = [" ".join([*facts, "The best of each size:"]), table]
        return Report(f"All subsets for {self.design.response}", parts)


def lowest_lines(sizes: Ints, costs: Floats) -> tuple[Ints, Floats]:
    """The sizes that win as α rises from −∞ to ∞, and the values of α that bound their turns.

    A score of the form cost + α · size is a straight line in α. The winner follows the lowest
    line, so it changes only where two lines cross. `sizes` must be increasing.

    >>> lowest_lines(np.array([0, 1, 2, 3]), np.array([9.0, 4.0, 3.5, 1.0]))
    (array([3, 1, 0]), array([-inf,  1.5,  5. ,  inf]))
    """
    winners, bounds = [len(sizes) - 1], [-np.inf]
    while current := winners[-1]:
        crossings = (costs[:current] - costs[current]) / (sizes[current] - sizes[:current])
        winners.append(int(np.argmin(crossings)))
        bounds.append(float(crossings.min()))
    return np.array(winners), np.array([*bounds, np.inf])
