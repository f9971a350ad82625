"""Deal the cases into folds, and fit to some of them in order to predict the others.

The training cases can lose a factor's rare level, or leave a column constant. To keep every fit
defined, the other cases stay in with a tiny weight. It decides only the slopes that the training
cases say nothing about, and a prediction that needs such a slope is not made.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..design.case_weights import weight_columns
from ..design.columns import as_table
from ..design.dependence import refuse_unusable_columns
from ..design.design import Design, Options, build_design
from ..design.formula import parse_formula, term_name
from ..design.problem import Problem
from ..errors import RegselError, listing, unknown_name, whole_number
from ..scores.fitting import project_path
from ..scores.holdout import prediction_errors

#: How many folds to deal at random; or a column's name, or a label for each row of the data.
Folds: TypeAlias = int | str | Sequence[Hashable] | np.ndarray | pd.Series

USUAL_FOLDS = 10
MOST_FOLDS = 10_000
TINY_WEIGHT = 1e-14
#: A column has been lost if the training cases leave less than this share of its length.
LOST = 1e-4
#: A case that needs a lost column has a leverage far above this.
OUT_OF_REACH = 1e7


class FittedSlopes(NamedTuple):
    """Some fits to the training cases, one in each row."""

    slopes: Floats
    unpenalised: Bools  #: sets of columns whose slopes the training cases alone must determine


@dataclass(frozen=True, eq=False)
class Training:
    """The cases that a procedure may learn from."""

    whole: Design
    cases: Bools

    @classmethod
    def on_all(cls, design: Design) -> "Training":
        return cls(design, np.ones(design.n_cases, bool))

    @cached_property
    def _table(self) -> Floats:
        """[X y] for every case, with means, knots and the like learnt from the training cases."""
        frame = self.whole.frame
        if not frame.learns_from_cases or self.cases.all():
            return np.asarray(self.whole.problem.table)
        own = frame.relearn(self.cases)
        table = np.column_stack([own.encode(frame.cases), own.encode_response(frame.cases)])
        refuse_unusable_columns(table, [*frame.columns, frame.response])
        return table

    @cached_property
    def design(self) -> Design:
        """The whole design's names and rules, with the numbers of the training cases."""
        if self.cases.all():
            return self.whole
        weights = self.whole.problem.case_weights
        counts = np.where(self.cases, 1, TINY_WEIGHT)
        problem = replace(
            Problem.of(self._table, counts * weights_of(self.whole)),
            n_cases=int(self.cases.sum()),
            table=self._table[self.cases],
            case_weights=None if weights is None else weights[self.cases],
        )
        return replace(self.whole, problem=problem)

    @cached_property
    def _share_of_length(self) -> Floats:
        whole = self.whole.problem
        if self._table is not whole.table:
            whole = Problem.of(self._table, whole.case_weights)
        return (self.design.problem.lengths / whole.lengths)[:-1]

    @property
    def constant_columns(self) -> Bools:
        """The columns that have one value in all the training cases."""
        if not (short := self._share_of_length < LOST).any():
            return short
        return np.ptp(self.design.x, axis=0) == 0

    @property
    def _may_lack_a_slope(self) -> bool:
        """Whether a column may be constant in the training cases, or a combination of others."""
        problem = self.design.problem
        if problem.wide:
            return True
        return bool(min(self._share_of_length * abs(problem.triangle.diagonal()[:-1])) < LOST)

    def errors(self, fits: FittedSlopes, held_out: Ints) -> Floats:
        """(y − ŷ)/√TSS by case and fit. A case that any of the fits cannot predict has NaN.

        TSS is that of the whole data. In these units, no power of an error can overflow.
        """
        problem, cases = self.design.problem, self._table[held_out]
        errors = prediction_errors(problem, fits.slopes, cases) / np.sqrt(self.whole.tss)
        if self._may_lack_a_slope:
            probes = (cases - problem.means) * np.sqrt(weights_of(self.whole)[held_out, None])
            leverages = project_path(problem, fits.unpenalised, probes).leverages
            errors[leverages.max(axis=0) > OUT_OF_REACH] = np.nan
        return errors

    def without_each(self, fold_of_case: Ints) -> Iterator["Training"]:
        """These cases, less each fold in turn. Any other case has fold −1."""
        for fold in range(fold_of_case.max() + 1):
            yield Training(self.whole, self.cases & (fold_of_case != fold))


@dataclass(frozen=True, eq=False)
class Dealer:
    """How the cases go into folds. The cases of one group always stay together."""

    n_folds: int
    groups: Ints  #: a number for each case, from 0
    labelled: bool  #: whether the user's labels made the groups, which are then the folds

    @property
    def is_random(self) -> bool:
        return bool(self.n_folds <= self.groups.max())

    @property
    def fewest_training_cases(self) -> int:
        n_cases = len(self.groups)
        largest = np.bincount(self.groups).max() if self.labelled else -(-n_cases // self.n_folds)
        return int(n_cases - largest)

    def deal(self, rng: np.random.Generator) -> Ints:
        """The fold of each case."""
        return self.groups if self.labelled else rng.permutation(len(self.groups)) % self.n_folds

    def deal_within(self, training: Training, rng: np.random.Generator) -> Ints:
        """Folds of the training cases alone, for a procedure that cross-validates by itself."""
        _, groups = np.unique(self.groups[training.cases], return_inverse=True)
        if not groups.any():
            groups = np.arange(len(groups))
        fold_of_case = np.full(len(self.groups), -1)
        fold_of_case[training.cases] = rng.permutation(groups.max() + 1)[groups] % USUAL_FOLDS
        return fold_of_case

    def __str__(self) -> str:
        return f"{self.n_folds:,} folds" + (", by label" if self.labelled else "")


def design_and_dealer(
    formula: str, data: pd.DataFrame, folds: Folds, options: Options
) -> tuple[Design, Dealer]:
    """Check a formula, its data and its folds."""
    if isinstance(folds, str) or pd.api.types.is_list_like(folds):
        design, groups = _with_labels(formula, as_table(data), folds, options)
        dealer = Dealer(int(groups.max()) + 1, groups, labelled=True)
    else:
        n_folds, design = whole_number("folds", folds, 2), build_design(formula, data, options)
        if n_folds > (n_cases := design.n_cases):
            raise RegselError(
                f"{n_cases} cases cannot fill {n_folds} folds. Use folds={n_cases} or less."
            )
        dealer = Dealer(n_folds, np.arange(n_cases), labelled=False)
    if dealer.n_folds > MOST_FOLDS:
        raise RegselError(
            f"There can be at most {MOST_FOLDS:,} folds, not {dealer.n_folds:,}. Ten are usual."
        )
    require_training_cases(design, dealer.fewest_training_cases)
    return design, dealer


def require_training_cases(design: Design, n_cases: int) -> None:
    """Refuse folds that leave too few cases for even the smallest model."""
    if n_cases < (least := design.space.sizes(design.space.forced) + 2):
        raise RegselError(
            f"The smallest model needs {least} cases, and would be fitted to {n_cases}. Force "
            "fewer terms, or use more cases or more folds."
        )


def _with_labels(
    formula: str, data: pd.DataFrame, folds: Folds, options: Options
) -> tuple[Design, Ints]:
    """The design, and a number for the label of each of its cases."""
    if isinstance(folds, str) and folds not in data.columns:
        raise unknown_name("column", folds, data.columns)
    labels = data[folds] if isinstance(folds, str) else folds
    if np.shape(np.asarray(labels, object)) != (len(data),):
        raise RegselError(
            "folds must be a number, a column's name, or one label for each of the "
            f"{len(data):,} rows of the data."
        )
    if isinstance(labels, pd.Series) and _is_reordered(labels.index, data.index):
        labels = labels.loc[data.index]
    numbers = pd.factorize(np.asarray(labels, object))[0]

    if isinstance(folds, str | pd.Series) and isinstance(formula, str):
        formula = _without(formula, tuple(data.columns), weight_columns(folds, data))
    if not data.index.is_unique:
        data = data.reset_index(drop=True)
    design = build_design(formula, data, options)
    numbers = numbers[data.index.get_indexer(design.cases.index)]
    if (numbers < 0).any():
        rows = listing(design.cases.index[numbers < 0])
        raise RegselError(f"The fold's label is missing in row {rows}. Give one, or drop the row.")
    _, groups = np.unique(numbers, return_inverse=True)
    if not groups.any():
        raise RegselError("Every case has the same label. Folds need two or more labels.")
    return design, groups


def _is_reordered(labels: pd.Index, rows: pd.Index) -> bool:
    return labels.is_unique and rows.is_unique and bool(rows.isin(labels).all())


def _without(formula: str, names: tuple[str, ...], reserved: tuple[str, ...]) -> str:
    """The formula, with a dot that does not stand for the column of labels."""
    kept = parse_formula(formula, names, reserved).term_names
    unwanted = [term for term in parse_formula(formula, names).terms if term_name(term) not in kept]
    return " - ".join([formula, *(":".join(e.written for e in term) for term in unwanted)])


def weights_of(design: Design) -> Floats:
    """The case weights, or a 1 for each case."""
    weights = design.problem.case_weights
    return np.ones(design.n_cases) if weights is None else weights


def require_most_predicted(n_predicted: int, n_cases: int) -> None:
    """Fits are compared on the cases that all of them predict. Refuse if those are few."""
    if 2 * n_predicted < n_cases:
        raise RegselError(
            "Most cases cannot be predicted from the other folds, which are too few or lack "
            "their levels. Use more folds, merge rare levels, or set max_size. A factor that names "
            "the folds cannot be a predictor."
        )


def note_on_unpredicted(n_unpredicted: int, n_predictions: int) -> str:
    """A sentence if some cases could not be predicted, or else nothing."""
    if not n_unpredicted:
        return ""
    return (
        f"Left out of every row: {n_unpredicted:,} of the {n_predictions:,} predictions, which "
        "the other folds could not make (they lacked the case's level of a factor, say)."
    )
