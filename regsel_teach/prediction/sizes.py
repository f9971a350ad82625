"""One model of each size: the best, or the one that forward or backward steps reach."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..design.design import Design
from ..design.listing import count_models
from ..kernels.subsets import rotate_first_row_away, stored_rows
from ..kernels.triangle import triangle_of
from ..scores.criteria import Criterion
from ..scores.fitting import best_of_each_size
from ..scores.scored import ScoredModels
from ..search.branch_and_bound import branch_and_bound
from ..search.exact import FEW_TERMS
from ..search.incumbents import Incumbents
from ..search.steps import backward_path, forward_path, walk
from ..search.subsets import score_every_model

#: The work allowed for one search, of the many in a cross-validation. It counts operations and
#: not seconds, so that every machine gives the same answer.
MOST_SEARCH_WORK = 20_000_000
#: Cross-validation most often chooses among the sizes up to these.
SMALL_SIZES = np.array([4, 6, 8])
#: Up to this many models, averaging and the leave-one-out criteria take them all.
MOST_SCORED = 2**15
#: Up to this many free terms, one search serves all the folds.
MOST_TOGETHER = 26
PATHS = {"forward": forward_path, "backward": backward_path}
#: With more partly decided models than this for each fold, branch and bound is quicker.
MOST_OPEN_MODELS = 4_000


class OneOfEachSize(NamedTuple):
    """Models in increasing order of size."""

    included: Bools
    unproven: Ints = np.zeros(0, int)  #: the sizes at which a search ran out of work


def capped(design: Design, n_cases: int) -> Design:
    """The design with no model that so few cases would fit perfectly.

    Models that come near that describe noise, so the cap is then half of the cases.
    """
    space = design.space
    if space.max_size <= n_cases - 2:
        return design
    return design.with_max_size(max(n_cases // 2, int(space.sizes(space.forced))))


def note_on_cap(design: Design, n_cases: int) -> str:
    """A sentence if `capped` lowers the cap, or else nothing."""
    if (lowered := capped(design, n_cases)) is design:
        return ""
    size = lowered.space.max_size
    remedy = f" For more, set max_size, to {n_cases - 2} or less." if size < n_cases - 2 else ""
    return (
        f"A fold leaves as few as {n_cases:,} cases, which the largest models would fit perfectly, "
        f"so subsets have at most {size} columns.{remedy}"
    )


def best_by_size(
    design: Design, rule: Criterion | None = None, most_work: int | None = None
) -> OneOfEachSize:
    """The model of least RSS in each size or, given a `rule`, models that include its choice.

    A leave-one-out rule rules out no branch. So among many models it starts from its favourite of
    the best of each size, and takes steps. That choice is unproven.
    """
    if rule and rule.leave_one_out:
        if count_models(design.space, MOST_SCORED)[0] <= MOST_SCORED:
            return OneOfEachSize(score_every_model(design).best(rule).included[None])
        start = ScoredModels.of(design, best_by_size(design, None, most_work).included).best(rule)
        end = walk(design, rule, "both", start.included)[-1].included
        return OneOfEachSize(end[None], design.space.sizes(end[None]))
    if len(design.space.free) <= FEW_TERMS:
        scored = score_every_model(design)
        return OneOfEachSize(scored.included(scored.best_of_each_size()))
    return _limited_search(design, rule, most_work or MOST_SEARCH_WORK)


def _limited_search(design: Design, rule: Criterion | None, most_work: int) -> OneOfEachSize:
    """Branch and bound. If it runs out of work, the small sizes get searches of their own."""
    space = design.space

    def search(max_size: int, work: float) -> tuple[Incumbents, Bools]:
        incumbents = Incumbents(design.with_max_size(max_size), loss=rule.loss_of if rule else None)
        return incumbents, branch_and_bound(incumbents, most_work=work)[1]

    found, unproven = search(space.max_size, most_work)
    included, rss = found.included, found.rss
    for cap in (space.sizes(space.forced) + SMALL_SIZES).tolist():
        if cap < space.max_size and unproven[: cap + 1].any():
            found, left = search(cap, most_work / 2)
            included, rss = np.vstack([included, found.included]), np.append(rss, found.rss)
            unproven[: cap + 1] &= left[: cap + 1]
            if left.any():
                break
    return OneOfEachSize(
        included[best_of_each_size(space.sizes(included), rss)], np.flatnonzero(unproven)
    )


def models_by_size(method: str, designs: list[Design]) -> list[OneOfEachSize]:
    """Models of each size, for each of several designs that differ only in their cases."""
    if method in PATHS:
        return [OneOfEachSize(PATHS[method](design)) for design in designs]
    return _best_of_folds_together(designs) or list(map(best_by_size, designs))


def _best_of_folds_together(designs: list[Design]) -> list[OneOfEachSize] | None:
    """With about 20 terms, NumPy's calls cost more than its arithmetic, so the folds share them."""
    space, n_forced = designs[0].space, int(designs[0].space.forced.sum())
    if space.has_rules or not 1 < len(space.free) <= MOST_TOGETHER or any(d.wide for d in designs):
        return None
    steps = backward_path(designs[0].with_max_size(len(space.terms)))
    order = np.lexsort((-steps.sum(axis=0), ~space.forced))  # Those dropped last go first.
    triangles = np.array([design.problem.triangle for design in designs])
    free = triangle_of(triangles[..., np.append(order, -1)])[:, n_forced:, n_forced:]
    if (found := best_together(free, space.max_size - n_forced)) is None:
        return None
    included = np.ones((*found.shape[:2], len(order)), bool)
    included[..., order[n_forced:]] = found
    return list(map(OneOfEachSize, included))


class _Best:
    """The best models so far. Fold f and size p have the place f(k + 1) + p."""

    def __init__(self, n_folds: int, n_columns: int, max_size: int) -> None:
        allowed = np.arange(n_columns + 1) <= max_size
        self.rss = np.tile(np.where(allowed, np.inf, -np.inf), n_folds)
        self.masks = np.zeros(len(self.rss), np.int64)  #: bit j says if column j is in

    def offer(self, rows: list[Floats], places: Ints, masks: Ints, n_decided: int) -> None:
        """Try each model with none, one, two … of its undecided columns, in their order."""
        explained = [row[0] * row[-1] ** 2 for row in rows[:-1]]
        rss = np.cumsum([rows[-1][0], *explained[::-1]], axis=0)[::-1]
        wanted = places + np.arange(len(rss))[:, None]
        added, model = np.nonzero(rss < self.rss[wanted])
        wanted, rss = wanted[added, model], rss[added, model]
        np.minimum.at(self.rss, wanted, rss)
        won = rss == self.rss[wanted]
        self.masks[wanted[won]] = masks[model[won]] + ((2 ** added[won] - 1) << n_decided)


def best_together(triangles: Floats, max_size: int) -> Bools | None:
    """The columns of least RSS by triangle and size, or None if too little can be ruled out.

    The columns are decided in turn, as in ``kernels.subsets``, so the most useful should be first.
    A partly decided model is given up if, even with every undecided column, it fits no better than
    the best model of its present size.

    >>> triangle = np.array([[1.0, 0, 2], [0, 1, 3], [0, 0, 1]])
    >>> best_together(triangle[None], max_size=1).tolist()
    [[[False, False], [False, True]]]
    """
    n_folds, n_columns = len(triangles), triangles.shape[-1] - 1
    rows = stored_rows(triangles)
    places, masks = np.arange(n_folds) * (n_columns + 1), np.zeros(n_folds, np.int64)
    best = _Best(n_folds, n_columns, max_size)
    best.offer(rows, places, masks, 0)
    for column in range(n_columns - 1):
        if len(places) > MOST_OPEN_MODELS * n_folds:
            return None
        without = rotate_first_row_away(rows)
        best.offer(without, places, masks, column + 1)
        dropping = np.flatnonzero(without[-1][0] < best.rss[places])
        keeping = np.flatnonzero(rows[-1][0] < best.rss[places + 1])
        rows = [
            np.concatenate([dropped.take(dropping, axis=1), kept.take(keeping, axis=1)], axis=1)
            for dropped, kept in zip(without, rows[1:], strict=True)
        ]
        places = np.concatenate([places[dropping], places[keeping] + 1])
        masks = np.concatenate([masks[dropping], masks[keeping] + 2**column])
    found = best.masks.reshape(n_folds, -1)[:, : max_size + 1, None]
    bits = (found >> np.arange(n_columns)) & 1
    return bits.astype(bool)
