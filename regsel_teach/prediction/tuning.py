"""Choose a size or a penalty by cross-validation."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Unpack

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.design import Design, Options
from ..display import Report, Reported, format_terms, table_of_models, with_notes
from ..errors import RegselError, unknown_name, whole_number
from ..scores.model import Model
from ..scores.scored import ScoredModels
from .curves import METHODS, PENALISED, Curve, curve_of
from .folds import USUAL_FOLDS, Dealer, Folds, Training, design_and_dealer, note_on_unpredicted
from .penalties import Penalised
from .shrunk import LABELS, Shrunk, checked_penalty
from .sizes import capped, note_on_cap

MOST_PENALTIES = 1_000
#: Folds × cases × columns², which is about the number of operations in the folds' triangles.
MOST_WORK = 10**13
TITLES = LABELS | {
    "subsets": "Best subsets",
    "forward": "Forward selection",
    "backward": "Backward elimination",
}


def tune(
    formula: str,
    data: pd.DataFrame,
    method: str = "subsets",
    *,
    folds: Folds = USUAL_FOLDS,
    seed: int = 0,
    penalties: Iterable[float] | None = None,
    **options: Unpack[Options],
) -> "Tuned":
    """Choose a model's size, or a penalty, by cross-validation.

    Each fold is predicted from the other cases alone. The search is repeated on them, and so is
    whatever the formula learns, such as a spline's knots.

    Parameters
    ----------
    formula, data, force, max_size, case_weights
        As in `all_subsets`, or in `lasso` and `ridge`. There may be more predictors than cases.
    method
        ``"subsets"`` for the best model of each size, ``"forward"`` or ``"backward"`` for steps,
        or ``"lasso"`` or ``"ridge"``.
    folds
        How many groups to deal the cases into, at random. Or a label for each row, or the name of
        a column of labels: the cases with one label are then held out together.
    seed
        The same seed gives the same folds, whatever the method.
    penalties
        Those to try, for the lasso or ridge. By default, 100 that cover the whole path.

    Returns
    -------
    Tuned
        Its `table` has the errors. `best` and `one_se` are refitted on all the cases.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> tuned = rt.tune("y ~ .", rt.load_dataset("diabetes"), "subsets", folds=10, seed=0)
    >>> tuned.best.size, tuned.one_se.terms
    (8, ('bmi', 'bp', 's5'))
    """
    if (name := str(method).strip().lower()) not in METHODS:
        raise unknown_name("method", method, METHODS)
    seed = whole_number("seed", seed)
    design, dealer = design_and_dealer(formula, data, folds, options)
    refuse_cap_on_ridge(design, name)
    return tuned_design(design, name, dealer, seed, _checked_penalties(design, name, penalties))


@dataclass(frozen=True, eq=False, repr=False)
class Tuned(Reported):
    """What `tune` found.

    Attributes
    ----------
    best
        The fit of least cross-validated error: a `Model`, or a `Shrunk` for the lasso and ridge.
    one_se
        The simplest fit whose error is within one standard error of the least.
    fold_of_case
        The fold of each case, from 0. It can be given again as `folds`, with the complete cases.
    notes
        What the table must not be read without.
    """

    method: str
    best: Model | Shrunk
    one_se: Model | Shrunk
    fold_of_case: pd.Series
    notes: tuple[str, ...]
    _title: str
    _table: pd.DataFrame

    @property
    def design(self) -> Design:
        """The cases, the columns and the allowed models."""
        return self.best.design

    @property
    def cap_note(self) -> str:
        """A sentence if the error was least at the end of the range that was tried."""
        return self.best.cap_note

    @property
    def table(self) -> pd.DataFrame:
        """`mse` and its standard error `se`, by size or by penalty, with the simplest fit first.

        `se` comes from the spread of the folds' errors. The other column, `terms`, `size` or `df`,
        describes the fit to all the cases. Each fold chose its own.
        """
        annotate = with_notes if self.method in PENALISED else table_of_models
        table = annotate(self._table.copy(), self.design.frame, self.cap_note)
        table.attrs["notes"] += self.notes
        return table

    def setting_of(self, fit: Model | Shrunk) -> float:
        """The label of a fit's row in `table`: its penalty, or its size.

        Parameters
        ----------
        fit
            `best` or `one_se`.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> tuned = rt.tune("y ~ .", rt.load_dataset("diabetes"))
        >>> round(tuned.table.mse[tuned.setting_of(tuned.best)])
        2983
        """
        return fit.penalty if isinstance(fit, Shrunk) else fit.size

    def report(self) -> Report:
        table, choices = self._table, {"Least error": self.best, "One-SE rule": self.one_se}
        if self.method in PENALISED:
            table = table.loc[list(map(self.setting_of, choices.values()))].reset_index()
            table.index = pd.Index(choices, name="choice")
        endings = [
            f"{name}: {format_terms(fit.terms)}."
            for name, fit in choices.items()
            if self.method != "ridge"
        ]
        facts = filter(None, [self.design.describe(), *self.notes, self.cap_note])
        return Report(self._title, [" ".join(facts), table, *endings])


def tuned_design(
    design: Design, method: str, dealer: Dealer, seed: int, penalties: Floats | None = None
) -> Tuned:
    """`tune`, once its arguments have been checked."""
    refuse_many_fits(design, dealer.n_folds, "Use fewer folds, or offer fewer terms.")
    fold_of_case = dealer.deal(np.random.default_rng(seed))
    curve = curve_of(Training.on_all(design), method, fold_of_case, penalties)
    notes = [note_on_unpredicted(curve.n_unpredicted, design.n_cases)]
    if method in PENALISED:
        table, choices = _penalties_chosen(design, method, curve, dealer)
    else:
        fewest = dealer.fewest_training_cases
        notes += [note_on_cap(design, fewest), _note_on_search(design, method, curve, fewest)]
        table, choices = _sizes_chosen(capped(design, fewest), curve)
    return Tuned(
        method,
        choices[0],
        choices[1],
        pd.Series(fold_of_case, design.cases.index, name="fold"),
        tuple(filter(None, notes)),
        f"{TITLES[method]} for {design.response}, cross-validated: {dealer}",
        table.assign(mse=design.tss * curve.mse, se=design.tss * curve.se),
    )


def _sizes_chosen(design: Design, curve: Curve) -> tuple[pd.DataFrame, list[Model | Shrunk]]:
    space, note = design.space, ""
    included = curve.fits.unpenalised[:, np.cumsum(space.widths) - 1]
    if space.is_capped and curve.best == len(included) - 1:
        note = (
            f"The cap on size (max_size={space.max_size}) binds: the error is least at the largest "
            "size that was tried. Raise the cap, or try ridge regression."
        )
    scored = ScoredModels.of(design, included[[curve.best, curve.one_se]])
    table = pd.DataFrame({"terms": list(map(space.names, included))})
    return (
        table.set_axis(pd.Index(curve.settings, name="size")),
        [replace(scored.model(row), cap_note=note) for row in (0, 1)],
    )


def _penalties_chosen(
    design: Design, method: str, curve: Curve, dealer: Dealer
) -> tuple[pd.DataFrame, list[Model | Shrunk]]:
    penalties, slopes, note = curve.settings.astype(float), curve.fits.slopes, ""
    df = Penalised.of(Training.on_all(design)).degrees_of_freedom(method, penalties, slopes)
    if curve.best == len(penalties) - 1 and df[-1] < design.n_predictors - 0.5:
        cause = f" Those that keep more than max_size={design.space.max_size} were not."
        note = "The error is least at the smallest penalty that was tried."
        note += cause if design.space.is_capped else " Give smaller penalties to rt.tune."
    rules = {"has the least error": curve.best, "is chosen by the one-SE rule": curve.one_se}
    choices: list[Model | Shrunk] = []
    for rule, row in rules.items():
        how = f"In cross-validation ({dealer}) this penalty {rule}."
        choices.append(
            Shrunk(design, method, float(penalties[row]), slopes[row], how, cap_note=note)
        )
    columns = {"size": df.astype(int)} if method == "lasso" else {"df": df}
    return pd.DataFrame(columns, pd.Index(penalties, name="penalty")), choices


def _note_on_search(design: Design, method: str, curve: Curve, fewest: int) -> str:
    if curve.unproven:
        return (
            f"There are too many subsets to prove every search: from size {min(curve.unproven)} "
            f"to {max(curve.unproven)}, a model may be only the best that a fixed effort found. "
            "The errors are those of this limited search. A lower max_size makes it exact."
        )
    if method == "backward" and design.n_predictors > fewest - 2:
        return "Where all the terms would fit perfectly, it starts from where forward steps end."
    return ""


def refuse_cap_on_ridge(design: Design, method: str) -> None:
    """Refuse an option that could have no effect."""
    if method == "ridge" and design.space.is_capped:
        raise RegselError("Ridge regression keeps every column. Leave max_size out, or use lasso.")


def refuse_many_fits(design: Design, n_fits: int, remedy: str) -> None:
    """Stop at once if so many fits would take hours."""
    n, k = design.n_cases, design.n_predictors + 1
    if (work := n_fits * max(n * k * min(n, k), 10**7)) > MOST_WORK:
        raise RegselError(
            f"These {n_fits:,} fits would take about {work:.1e} operations, and the limit is "
            f"{MOST_WORK:.0e}. {remedy}"
        )


def _checked_penalties(
    design: Design, method: str, penalties: Iterable[float] | None
) -> Floats | None:
    if penalties is None:
        return None
    if method not in PENALISED:
        raise RegselError(f"Only the lasso and ridge have penalties, and '{method}' has sizes.")
    listed = pd.api.types.is_list_like(penalties)
    given = list(islice(penalties, MOST_PENALTIES + 1)) if listed else []
    if not 1 <= len(given) <= MOST_PENALTIES:
        raise RegselError(f"penalties must be a list of 1 to {MOST_PENALTIES:,} numbers.")
    return np.unique([checked_penalty(design, penalty) for penalty in given])[::-1]
