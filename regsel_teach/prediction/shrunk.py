"""A fit by ridge regression or the lasso."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..design.columns import as_table
from ..design.design import Design
from ..display import Report, Reported, with_notes
from ..errors import RegselError, Remedy, finite_number, quoted
from .folds import Training
from .penalties import Penalised

LABELS = {"ridge": "Ridge regression", "lasso": "The lasso"}


@dataclass(frozen=True, eq=False, repr=False)
class Shrunk(Reported):
    """Slopes that a penalty has pulled toward 0. It comes from `ridge`, `lasso` or `tune`.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> fit = rt.lasso("y ~ .", rt.load_dataset("hald"), penalty=1)
    >>> fit.terms, fit.size
    (('x1', 'x2', 'x4'), 3)
    """

    design: Design
    method: str  #: "ridge" or "lasso"
    penalty: float  #: λ
    slopes: Floats
    chosen_by: str = ""  #: how the penalty was chosen, unless it was given
    #: A sentence if `max_size` or the range of penalties kept out a better fit, or else empty.
    cap_note: str = field(default="", kw_only=True)

    @cached_property
    def _penalised(self) -> Penalised:
        return Penalised.of(Training.on_all(self.design))

    @property
    def included(self) -> Bools:
        """For each term, whether it is forced or has a slope that is not 0."""
        design = self.design
        return design.space.forced | (np.bincount(design.term_of_column, self.slopes != 0) > 0)

    @property
    def terms(self) -> tuple[str, ...]:
        """Those terms, in the formula's order."""
        return self.design.space.names(self.included)

    @property
    def size(self) -> int:
        """The number of slopes that are not 0."""
        return int(np.count_nonzero(self.slopes))

    @property
    def df(self) -> float:
        """How many slopes the fit is worth: the trace of ridge's hat matrix, or the lasso's size.

        The intercept is not counted.
        """
        penalties, slopes = np.array([self.penalty]), self.slopes[None]
        return float(self._penalised.degrees_of_freedom(self.method, penalties, slopes)[0])

    @property
    def n_cases(self) -> int:
        """n, after incomplete cases were dropped."""
        return self.design.n_cases

    @property
    def residuals(self) -> Floats:
        """eᵢ = yᵢ − ŷᵢ for each case."""
        return self.design.y - self._predict(self.design.x)

    @property
    def rss(self) -> float:
        """The residual sum of squares, with the case weights if there are any."""
        problem = self.design.problem
        left = problem.triangle @ (np.append(-self.slopes, 1) * problem.lengths)
        return float(left @ left)

    @property
    def coefficients(self) -> pd.Series:
        """The intercept, and then the slope of every design column, in the data's units."""
        values = self._with_intercept(self.slopes[None]).iloc[0].rename("coefficient")
        return with_notes(values, self.design.frame, self.cap_note)

    @property
    def path(self) -> pd.DataFrame:
        """The coefficients (across) at 100 penalties (down), from the largest to the smallest."""
        penalties = self._penalised.penalties(self.method)
        table = self._with_intercept(self._penalised.slopes(self.method, penalties))
        return with_notes(table.set_axis(pd.Index(penalties, name="penalty")), self.design.frame)

    def at(self, penalty: float) -> "Shrunk":
        """The same method on the same cases, with another penalty.

        Parameters
        ----------
        penalty
            λ, which is 0 or more.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.lasso("y ~ .", rt.load_dataset("hald"), penalty=1).at(11.8).terms
        ('x4',)
        """
        return shrink(self.design, self.method, penalty)

    def predict(self, new_data: pd.DataFrame) -> pd.DataFrame:
        """Predictions, in the column `mean`, on the scale of the formula's response.

        There are no intervals, since the usual ones would ignore the bias that the penalty brings.

        Parameters
        ----------
        new_data
            Raw data, with the columns that `terms` use. An incomplete row gives NaN.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> hald = rt.load_dataset("hald")
        >>> rt.ridge("y ~ .", hald, penalty=0.1).predict(hald.head(1)).round(1)
           mean
        0  79.8
        """
        data, design = as_table(new_data), self.design
        x = np.zeros((len(data), design.n_predictors))
        x[:, self.included[design.term_of_column]] = design.frame.encode(data, self.included)
        table = pd.DataFrame({"mean": self._predict(x)}, data.index)
        return with_notes(table, design.frame, self.cap_note)

    def _predict(self, x: Floats) -> Floats:
        means = self.design.problem.means
        return means[-1] + (x - means[:-1]) @ self.slopes

    def _with_intercept(self, slopes: Floats) -> pd.DataFrame:
        means, names = self.design.problem.means, ["Intercept", *self.design.columns]
        values = np.column_stack([means[-1] - slopes @ means[:-1], slopes]) + 0.0  # No −0.
        return pd.DataFrame(values, columns=pd.Index(names, name="column"))

    def report(self) -> Report:
        design, space = self.design, self.design.space
        facts = [design.describe(), self.chosen_by, self.cap_note]
        if self.method == "lasso":
            facts.append(f"Slopes that are not 0: {self.size} of {design.n_predictors}.")
        else:
            facts.append(f"Its {design.n_predictors} slopes are worth {self.df:.2f} free ones.")
        if space.forced.any():
            facts.append(f"Not penalised: {quoted(space.names(space.forced))}.")
        if several := space.names((space.widths > 1) & ~space.forced):
            facts.append(
                f"Each column of {quoted(several)} is penalised by itself, so the fit depends on "
                "how they are coded: on a factor's first level, for example."
            )
        shown = self.coefficients[np.append(True, self.slopes != 0)].to_frame()
        title = f"{LABELS[self.method]} for {design.response}, at λ = {self.penalty:.4g}"
        return Report(title, [" ".join(filter(None, facts)), shown], digits=4, significant=True)


def shrink(design: Design, method: str, penalty: float) -> Shrunk:
    """Fit at one penalty."""
    penalty = checked_penalty(design, penalty)
    slopes = Penalised.of(Training.on_all(design)).slopes(method, np.array([penalty]))[0]
    fit = Shrunk(design, method, penalty, slopes)
    if method == "lasso" and fit.size > design.space.max_size:
        raise RegselError(
            f"At this penalty the lasso keeps {fit.size} columns. Raise the penalty, or leave it "
            "out to have it chosen, or set ",
            Remedy("max_size", fit.size),
            ".",
        )
    return fit


def checked_penalty(design: Design, penalty: object) -> float:
    """Return a penalty as a float, or explain why it is not one."""
    if (number := finite_number("penalty", penalty)) < 0:
        raise RegselError(f"A penalty must be 0 or more, and {number:g} is not.")
    if number == 0 and design.wide:
        raise RegselError(
            f"With no penalty, {design.n_predictors} columns fit {design.n_cases} cases perfectly. "
            "Give a penalty above 0."
        )
    return number
