"""Select again without each of the most influential cases."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ...design.design import Options, build_design
from ...errors import RegselError
from ...prediction.sizes import capped
from ...scores.criteria import Criterion
from ...scores.model import Model
from .searching import Search

N_INFLUENTIAL = 3
#: For each row's label, the terms that are chosen without it, or None if none can be.
Choices = dict[Hashable, tuple[str, ...] | None]


def choices_without(best: Model, rule: Criterion, data: pd.DataFrame, options: Options) -> Choices:
    """For the rows of greatest Cook's distance. A row of leverage 1 comes first."""
    design, choices = best.design, Choices()
    # A weight of 0 leaves a case out, and keeps its values for any lag in the next row.
    weights = pd.Series(design.problem.case_weights, design.cases.index, float).fillna(1)
    weights = weights.reindex(data.index, fill_value=0)
    for row in best.influence["cooks_distance"].fillna(np.inf).nlargest(N_INFLUENTIAL).index:
        others = weights.to_numpy(copy=True)
        others[data.index.get_loc(row)] = 0
        try:
            again = build_design(design.frame.written(), data, options | {"case_weights": others})
            choices[row] = Search.of(capped(again, again.n_cases), rule).models.best(rule).terms
        except RegselError:  # as when the case is all that makes some column vary
            choices[row] = None
    return choices


def change_in(chosen: tuple[str, ...], terms: tuple[str, ...] | None) -> str:
    """How a second choice differs from the first, in words."""
    if terms is None:
        return "the search cannot be repeated"
    moves = {
        "adds": [term for term in terms if term not in chosen],
        "drops": [term for term in chosen if term not in terms],
    }
    words = [f"{verb} {', '.join(moved)}" for verb, moved in moves.items() if moved]
    return "; ".join(words) or "the same choice"
