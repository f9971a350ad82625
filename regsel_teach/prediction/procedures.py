"""Whole procedures, from the training cases to one set of slopes, with every choice on the way."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Bools
from ..design.design import Design
from ..design.listing import count_models
from ..errors import RegselError, unknown_name
from ..priors.models import beta
from ..sampling.sample import draw_models
from ..sampling.samplers import Metropolis
from ..scores.criteria import CRITERIA, Criterion, as_criterion
from ..scores.scored import ScoredModels
from ..search.steps import forward_path, walk
from ..search.subsets import score_every_model
from ..weights.posterior import Posterior
from ..weights.weighting import g_prior, liang
from .curves import curve_of, fitted_by_least_squares
from .folds import Dealer, FittedSlopes, Training
from .sizes import MOST_SCORED, best_by_size

#: These cross-validate the training cases, in order to choose their own size or penalty.
NESTED = ("subsets", "lasso", "ridge")
#: Each procedure that is not a criterion. `simulate.cross_validate` describes them.
PROCEDURES = ("forward", "backward", "stepwise", *NESTED, "averaging", "full")
#: Beyond `MOST_SCORED` models, averaging draws so many.
N_DRAWS = 2000

Procedure = str | Criterion


def as_procedures(given: Procedure | Iterable[Procedure]) -> list[Procedure]:
    """Each once: the name of one of the `PROCEDURES`, or a `Criterion`."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    procedures: list[Procedure] = []
    for item in given if several else [given]:  # type: ignore[union-attr]
        name = str(item).strip().lower()
        if not isinstance(item, Criterion) and name not in (*PROCEDURES, *CRITERIA, "fpe_alpha"):
            raise unknown_name("criterion or procedure", item, [*PROCEDURES, *CRITERIA])
        procedures.append(name if name in PROCEDURES else as_criterion(item))  # type: ignore[arg-type]
    if not procedures:
        raise RegselError("Name at least one criterion or procedure, such as ['bic', 'lasso'].")
    return list({getattr(each, "name", each): each for each in procedures}.values())


@dataclass(eq=False)
class Runner:
    """Runs procedures on the training cases of one design, and notes what needs saying."""

    design: Design
    dealer: Dealer
    max_size: int  #: of a subset
    notes: dict[str, None] = field(default_factory=dict)  #: an ordered set

    @property
    def is_wide(self) -> bool:
        return self.design.n_predictors > self.dealer.fewest_training_cases - 2

    def fit(self, procedure: Procedure, training: Training, seed: list[int]) -> FittedSlopes:
        """One row of slopes."""
        design, rng = training.design.with_max_size(self.max_size), np.random.default_rng(seed)
        if isinstance(procedure, Criterion):
            included = self.choose(design, procedure)
        elif procedure in NESTED:
            curve = curve_of(training, procedure, self.dealer.deal_within(training, rng))
            self._note_unproven(bool(curve.unproven))
            unpenalised = np.broadcast_to(curve.fits.unpenalised, curve.fits.slopes.shape)
            return FittedSlopes(curve.fits.slopes[[curve.best]], unpenalised[[curve.best]])
        elif procedure == "averaging":
            return self._average(design, rng)
        elif procedure == "full":
            included = self._every_term()
        else:
            included = self._step(design, procedure)
        return fitted_by_least_squares(design, included[None])

    def choose(self, design: Design, rule: Criterion) -> Bools:
        """The terms that a criterion chooses."""
        by_size = best_by_size(design, rule)
        self._note_unproven(bool(len(by_size.unproven)))
        return ScoredModels.of(design, by_size.included).best(rule).included

    def _note_unproven(self, unproven: bool) -> None:
        if unproven:
            self.note(
                "There are too many subsets to prove every search, so some took the best model "
                "that a limited search found."
            )

    def note(self, sentence: str) -> None:
        """Keep a sentence for the report, once."""
        self.notes[sentence] = None

    def _every_term(self) -> Bools:
        if self.is_wide:
            raise RegselError("The full model would fit the training cases perfectly. Use 'ridge'.")
        return np.ones(len(self.design.terms), bool)

    def _step(self, design: Design, procedure: str) -> Bools:
        start = design.space.forced
        if procedure == "backward" and self.is_wide:
            self.note("Backward steps start from the largest model that forward steps reach.")
            start = forward_path(design)[-1]
        elif procedure == "backward":
            start = self._every_term()
        direction = "both" if procedure == "stepwise" else procedure
        return walk(design, as_criterion("aic"), direction, start)[-1].included

    def _average(self, design: Design, rng: np.random.Generator) -> FittedSlopes:
        if self.is_wide:
            weighting = g_prior(design, mu=beta(1, 1))
            self.note("Averaging uses the g-prior, with g = n and a uniform prior on μ.")
        else:
            weighting = liang(design)
            self.note("Averaging uses the posterior at α = 2.")
        if count_models(design.space, MOST_SCORED)[0] <= MOST_SCORED:
            posterior = Posterior.exact(score_every_model(design), weighting)
        else:
            self.note(f"It draws {N_DRAWS:,} models in each fold.")
            posterior = draw_models(design, weighting, Metropolis, N_DRAWS, rng)
        slopes = posterior.average.coefficients[0][None, 1:]
        # A wide design's models are never all in one, so there only a lost level is looked for.
        models = design.space.smallest_models() if self.is_wide else self._every_term()[None]
        return FittedSlopes(slopes, models[:, design.term_of_column])
