"""Cross-validation of whole procedures, and of a selection done the tempting wrong way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Unpack

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints, batch_size
from ..design.design import Design, Options
from ..design.listing import count_models
from ..design.problem import Problem
from ..display import Report, format_terms
from ..errors import whole_number
from ..prediction.curves import fitted_by_least_squares
from ..prediction.folds import (
    USUAL_FOLDS,
    Dealer,
    Folds,
    Training,
    design_and_dealer,
    note_on_unpredicted,
    require_most_predicted,
    weights_of,
)
from ..prediction.procedures import NESTED, Procedure, Runner, as_procedures
from ..prediction.sizes import MOST_SCORED, capped, note_on_cap
from ..prediction.tuning import refuse_many_fits
from ..progress import progress
from ..scores.criteria import Criterion
from ..scores.holdout import mean_and_error
from ..scores.scored import ScoredModels
from ..search.size_cap import SizeCap
from ..search.subsets import score_every_model
from .runs import MOST_RUNS, Experiment, average
from .selecting import NO_CHOICE, choose, numbers_in_selecting, refuse_many_selections

METHODS = ("winner, held fixed", "selection in each fold", "intercept only")
#: Up to this many models, it is quickest to score them all, for many folds at once.
MOST_IN_BATCHES = 2**18
#: The deals by default: many for criteria among up to so many terms, and few for slower work.
MANY_REPEATS, FEW_REPEATS, MOST_TERMS_FOR_MANY = 20, 3, 30
#: A leave-one-out criterion is slow work beyond this many models.
MOST_LEFT_OUT_FOR_MANY = 2**10


def cross_validate(
    formula: str,
    data: pd.DataFrame,
    criterion: Procedure | Iterable[Procedure] = "aic",
    *,
    folds: Folds = USUAL_FOLDS,
    repeats: int | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> "Validation":
    """Estimate the prediction error of whole procedures, on the same folds.

    Every choice that a procedure makes is made again in each fold, from the other cases alone.

    Parameters
    ----------
    formula, data, force, max_size, case_weights
        As in `all_subsets`. `max_size` does not bind ridge or the full model.
    criterion
        What chooses the model, or a list of procedures to compare. Each is a criterion;
        ``"forward"``, ``"backward"`` or ``"stepwise"``, for steps by AIC; ``"subsets"``,
        ``"lasso"`` or ``"ridge"``, for the `best` of `tune`; ``"averaging"``, for the posterior
        mean at α = 2; or ``"full"``, for every predictor.
    folds
        As in `tune`: a number, a label for each row, or the name of a column of labels. With
        labels, or as many folds as cases, nothing is random and there is one deal.
    repeats
        How many times the cases are dealt. By default 20 for criteria among up to 30 terms (up to
        10 terms, if they leave one out), and otherwise 3.
    seed
        The same seed gives the same deals.

    Returns
    -------
    Validation
        Its `table` has a row for each procedure. One criterion alone gives two: **winner, held
        fixed** is the wrong way, where the model is chosen once with the help of the very cases
        that then test it, and **selection in each fold** is the honest estimate.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> steam = rt.load_dataset("steam")
    >>> mse = cross_validate("steam ~ .", steam).table["mse"]
    >>> bool(mse["winner, held fixed"] < mse["selection in each fold"] < mse["intercept only"])
    True
    >>> cross_validate("steam ~ .", steam, ["bic", "averaging"], repeats=1).table.index.tolist()
    ['bic', 'averaging', 'intercept only']
    """
    procedures, seed = as_procedures(criterion), whole_number("seed", seed)
    design, dealer = design_and_dealer(formula, data, folds, options)
    repeats = _count_repeats(repeats, design, dealer, procedures)
    contest = _Contest(design, dealer, procedures, isinstance(criterion, str | Criterion))
    contest.refuse_too_many(dealer.n_folds * repeats)

    rng, weights = np.random.default_rng(seed), weights_of(design)
    totals, times = np.zeros((design.n_cases, len(contest.rows))), np.zeros(design.n_cases)
    mse_by_deal = np.empty((repeats, len(contest.rows)))
    with progress("Cross-validating", dealer.n_folds * repeats) as bar:
        for deal in range(repeats):
            losses = np.empty_like(totals)
            for held_out, errors in contest.errors(dealer.deal(rng), [seed, deal]):
                losses[held_out] = errors**2
                bar.update()
            predicted = ~np.isnan(losses).any(axis=1)
            require_most_predicted(int(predicted.sum()), design.n_cases)
            mse_by_deal[deal] = weights[predicted] @ losses[predicted] / weights[predicted].sum()
            totals[predicted] += losses[predicted]
            times += predicted

    title = f"{contest.subject}, cross-validated: {dealer}"
    title += f", dealt {repeats:,} times" if repeats > 1 else ""
    n_predictions = design.n_cases * repeats
    lost = note_on_unpredicted(n_predictions - int(times.sum()), n_predictions)
    setting = " ".join(filter(None, [design.describe(), *contest.runner.notes, lost]))
    return Validation(title, setting, *_tables(contest, mse_by_deal, totals, times))


@dataclass(frozen=True, repr=False, eq=False)
class Validation(Experiment):
    """What `cross_validate` found.

    Attributes
    ----------
    table
        `mse`, the mean squared error; `se`, its standard error as an average over the cases, or
        over their groups; and `r2`, the share of the intercept-only error that is saved. A
        comparison adds `excess`, the error above the least, with its paired `excess_se`.
    standard_errors
        The Monte Carlo errors of `mse` and `r2`. They measure only the luck of the deals, and
        more repeats shrink them to nothing. The one to quote is `se` in `table`.
    """

    def report(self) -> Report:
        closing = "se is the uncertainty that comes from the cases. More repeats do not lower it."
        if "excess" in self.table:
            closing += " To compare two rows, use excess_se: all rows share the same cases."
        return Report(self.title, [self.setting, self.table, closing])


def _count_repeats(
    repeats: int | None, design: Design, dealer: Dealer, procedures: list[Procedure]
) -> int:
    if repeats is None:
        n_models, _ = count_models(design.space, MOST_IN_BATCHES)
        small = n_models <= MOST_IN_BATCHES or len(design.space.free) <= MOST_TERMS_FOR_MANY
        quick = small and all(
            isinstance(rule, Criterion)
            and (n_models <= MOST_LEFT_OUT_FOR_MANY or not rule.leave_one_out)
            for rule in procedures
        )
        repeats = MANY_REPEATS if quick else FEW_REPEATS
    repeats = whole_number("repeats", repeats, 1, MOST_RUNS)
    return repeats if dealer.is_random else 1


class _Contest:
    """The rows of the table, and the errors that each makes in a deal."""

    def __init__(
        self, design: Design, dealer: Dealer, procedures: list[Procedure], alone: bool
    ) -> None:
        fewest = dealer.fewest_training_cases
        self.design, self.procedures = design, procedures
        limited = capped(design, fewest)
        self.runner = Runner(design, dealer, limited.space.max_size)
        if any(procedure not in ("lasso", "ridge", "full") for procedure in procedures):
            self.runner.note(note_on_cap(design, fewest))

        n_models, _ = count_models(limited.space, MOST_IN_BATCHES)
        rules = [rule for rule in procedures if isinstance(rule, Criterion)]
        #: The criteria that score every model, in many folds at once.
        self._batched = [
            rule
            for rule in rules
            if n_models <= (MOST_SCORED if rule.leave_one_out else MOST_IN_BATCHES)
        ]
        self._scored = score_every_model(limited) if self._batched else None
        winners = [self._winner(limited, rule) for rule in rules]

        self.fixed: Bools = np.zeros((1, len(design.terms)), bool)  # the models that never change
        if alone and rules:
            self.fixed = np.vstack([winners, self.fixed])
            self.subject, self.rows = f"Selection by {rules[0].label}", list(METHODS)
            self.runner.note(f"The winner is {format_terms(design.space.names(winners[0]))}.")
        else:
            names = [getattr(procedure, "name", procedure) for procedure in procedures]
            self.subject, self.rows = (
                f"Predicting {design.response}",
                [*map(str, names), METHODS[-1]],
            )

    def _winner(self, design: Design, rule: Criterion) -> Bools:
        scored = self._scored
        if scored is None or rule not in self._batched:
            scored = ScoredModels.of(design, self.runner.choose(design, rule)[None])
        winner = SizeCap(scored).best(rule)
        if design is self.design:
            self.runner.note(winner.cap_note)
        elif winner.cap_note:  # The folds set this cap, and `note_on_cap` has said how to raise it.
            self.runner.note(f"That cap binds: {rule.label} would take still more.")
        return winner.included

    def refuse_too_many(self, n_folds: int) -> None:
        if self._scored is not None:
            refuse_many_selections(self._scored, self._batched, n_folds, "folds or repeats")
        alone = [procedure for procedure in self.procedures if procedure not in self._batched]
        n_fits = sum(1 + USUAL_FOLDS * (procedure in NESTED) for procedure in alone)
        refuse_many_fits(self.design, n_folds * n_fits, "Ask for fewer folds or repeats.")

    def errors(self, fold_of_case: Ints, seed: list[int]) -> Iterator[tuple[Ints, Floats]]:
        """Each fold's cases, and their errors over √TSS by row, or NaN for no prediction."""
        folds = Training.on_all(self.design).without_each(fold_of_case)
        for fold, (training, chosen) in enumerate(self._with_choices(folds)):
            held_out = np.flatnonzero(~training.cases)
            models = np.vstack([self.fixed, *chosen.values()])
            fits = fitted_by_least_squares(training.design, models)
            fixed, of_chosen = np.hsplit(training.errors(fits, held_out), [len(self.fixed)])
            errors = dict(zip(chosen, of_chosen.T, strict=True))
            for procedure in self.procedures:
                if procedure not in self._batched:
                    fits = self.runner.fit(procedure, training, [*seed, fold])
                    errors[procedure] = training.errors(fits, held_out)[:, 0]
            own = [errors.get(row, np.full(len(held_out), np.nan)) for row in self.procedures]
            yield held_out, np.column_stack([fixed[:, :-1], *own, fixed[:, -1]])

    def _with_choices(
        self, folds: Iterator[Training]
    ) -> Iterator[tuple[Training, dict[Procedure, Bools]]]:
        """Each fold, with the model that each batched criterion chooses there, if it can."""
        if self._scored is None:
            yield from ((training, {}) for training in folds)
            return
        models = self._scored.models
        at_once = batch_size(numbers_in_selecting(self._scored) + self.design.x.size / 8)
        while group := list(islice(folds, at_once)):
            each = [training.design.problem for training in group]
            rows = choose(Problem.batch_of(each), models, self._batched, each)
            for training, own in zip(group, rows.tolist(), strict=True):
                choices = zip(self._batched, own, strict=True)
                yield training, {r: models.included(row) for r, row in choices if row != NO_CHOICE}


def _tables(
    contest: _Contest, mse_by_deal: Floats, totals: Floats, times: Floats
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`table` and `standard_errors`, from each case's total loss over so many `times`."""
    design, dealer, seen = contest.design, contest.runner.dealer, times > 0
    index = pd.Index(contest.rows, name="method")
    outcomes = np.stack([mse_by_deal, 1 - mse_by_deal / mse_by_deal[:, -1:]], axis=-1)
    table, monte_carlo = (
        pd.DataFrame(part * [design.tss, 1], index, ["mse", "r2"]) for part in average(outcomes)
    )
    losses, weights = totals[seen] / times[seen, None], (weights_of(design) * times)[seen]
    groups = dealer.groups[seen] if dealer.labelled else None
    table.insert(1, "se", design.tss * mean_and_error(losses, weights, groups)[1])
    if len(contest.fixed) == 1:
        differences = losses - losses[:, [table["mse"].argmin()]]
        table["excess"] = table["mse"] - table["mse"].min()
        table["excess_se"] = design.tss * mean_and_error(differences, weights, groups)[1]
    return table, monte_carlo
