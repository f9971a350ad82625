"""Stepwise search: the call, and the record of the path that it took."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from ..arrays import Bools
from ..design.design import Design, Options, build_design
from ..display import Report, Reported, format_terms, table_of_models
from ..errors import RegselError, unknown_name, whole_number
from ..scores.criteria import Criterion, as_criterion
from ..scores.model import Model
from ..scores.scored import ScoredModels
from .size_cap import SizeCap
from .steps import STAY, Step, is_saturated, walk

DIRECTIONS = {"forward": "addition", "backward": "removal", "both": "addition or removal"}


def stepwise(
    formula: str,
    data: pd.DataFrame,
    criterion: str | Criterion = "aic",
    direction: str = "both",
    *,
    start: str | Iterable[str] | None = None,
    **options: Unpack[Options],
) -> "Stepwise":
    """Change one term at a time for as long as the criterion improves, as R's ``step`` does.

    The model where it stops need not be the best of all. For that, use `best_model`.

    Parameters
    ----------
    formula, data
        As in `all_subsets`.
    criterion
        A name, or ``rt.fpe_alpha(α)``.
    direction
        ``"forward"`` only adds, ``"backward"`` only drops, and ``"both"`` does either.
    start
        The terms to start from, beside the forced ones. By default none, but all for
        ``"backward"``. From above `max_size`, terms are dropped whether or not that helps.
    force, max_size, case_weights
        As in `all_subsets`. With more predictors than cases, `max_size` is at most n − 2.

    Notes
    -----
    A tie goes to staying, and then to the first term in alphabetical order, so the order of the
    columns never matters. With k ≥ n − 1, AIC and BIC tend to improve until the cases are used up:
    use "aicc", or a small `max_size`.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> search = rt.stepwise("y ~ .", rt.load_dataset("hald"), "bic")
    >>> list(zip(search.steps.move, search.steps.term))[1:]
    [('add', 'x4'), ('add', 'x1'), ('add', 'x2'), ('drop', 'x4')]
    >>> search.best.terms
    ('x1', 'x2')
    """
    rule = as_criterion(criterion)
    if str(direction) not in DIRECTIONS:
        raise unknown_name("direction", direction, DIRECTIONS)
    design = build_design(formula, data, options)
    design = design.with_max_size(min(design.space.max_size, design.n_cases - 2))
    path = walk(design, rule, direction, _first_model(design, direction, start))
    models = np.array([step.included for step in path])
    best = SizeCap(ScoredModels.of(design, models[-1:]), models).best(rule)
    return Stepwise(best, rule, direction, path)


def _first_model(design: Design, direction: str, start: str | Iterable[str] | None) -> Bools:
    space = design.space
    if start is None:
        start = space.terms if direction == "backward" else ()
    included = space.completed(space.select(start))
    if (size := space.sizes(included)) > design.n_cases - 2:
        raise RegselError(
            f"The search would start from {size} columns, which fit {design.n_cases} cases "
            "perfectly. Use direction='forward' or 'both', or give a smaller model as start."
        )
    if direction == "forward":
        space.require_allowed(included)
    return included


@dataclass(frozen=True, eq=False, repr=False)
class Stepwise(Reported):
    """The path that a stepwise search took, and the model where it stopped."""

    best: Model
    criterion: Criterion
    direction: str
    path: tuple[Step, ...]

    @property
    def steps(self) -> pd.DataFrame:
        """One row for the start, and one for each move with the model that it led to."""
        rows = [_describe(self.path[0], self.path[0].staying) | {"move": "start"}]
        rows += [_describe(step, 0) for step in self.path[:-1]]
        return self._table(rows).rename_axis("step")

    def candidates(self, step: int) -> pd.DataFrame:
        """Every move that was open at a step, best first.

        Parameters
        ----------
        step
            Counted from 1. The last, ``len(steps)``, is the one at which no move beat staying.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.stepwise("y ~ .", rt.load_dataset("hald")).candidates(1).term.tolist()
        ['x4', 'x2', 'x1', 'x3', '']
        """
        if whole_number("step", step, least=1) > len(self.path):
            raise RegselError(f"The search weighed steps 1 to {len(self.path)}, and not {step}.")
        choices = self.path[step - 1]
        return self._table([_describe(choices, i) for i in range(len(choices.changed))])

    def _table(self, rows: list[dict[str, object]]) -> pd.DataFrame:
        table = pd.DataFrame(rows).rename(columns={"score": self.criterion.name})
        return table_of_models(table, self.best.design.frame, self.best.cap_note)

    def report(self) -> Report:
        design, label = self.best.design, self.criterion.label
        ending = f"Stopped at {design.response} ~ {format_terms(self.best.terms)}."
        if is_saturated(design, self.best.size, self.best.rss):
            ending += (
                f" {label} went on improving until the fit was nearly perfect, so this model "
                "describes noise. Use 'aicc', or set max_size far below the number of cases."
            )
        elif self.best.cap_note:
            ending += f" {self.best.cap_note}"
        else:
            ending += (
                f" No one {DIRECTIONS[self.direction]} improves {label}, "
                "but a better model may lie further off."
            )
        title = f"Stepwise search by {label} (direction: {self.direction})"
        return Report(title, [design.describe(), self.steps.drop(columns="terms"), ending])


def _describe(step: Step, option: int) -> dict[str, object]:
    term, space = step.changed[option], step.design.space
    return {
        "move": "stay" if term == STAY else "drop" if step.included[term] else "add",
        "term": "" if term == STAY else space.terms[term],
        "terms": space.names(step.after(option)),
        "size": int(step.sizes[option]),
        "rss": step.rss[option],
        "score": step.scores[option],
    }
