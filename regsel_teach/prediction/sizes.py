"""One model of each size: the best, or the one that forward or backward steps reach."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..design.design import Design
from ..design.listing import count_models
from ..kernels.sweep import sweep, swept_on_all
from ..kernels.triangle import QRFits, triangle_of
from ..scores.criteria import Criterion
from ..scores.fitting import best_of_each_size
from ..scores.scored import ScoredModels
from ..search.branch_and_bound import branch_and_bound
from ..search.exact import FEW_TERMS
from ..search.incumbents import Incumbents
from ..search.steps import neighbour_rss, walk
from ..search.subsets import score_every_model
from .together import best_together

#: The work allowed for one search, of the many in a cross-validation. It counts operations and
#: not seconds, so that every machine gives the same answer.
MOST_SEARCH_WORK = 20_000_000
#: Cross-validation most often chooses among the sizes up to these.
SMALL_SIZES = np.array([4, 6, 8])
#: Up to this many models, averaging and the leave-one-out criteria take them all.
MOST_SCORED = 2**15
#: Up to this many free terms, one search serves all the folds.
MOST_TOGETHER = 26
#: Sweeps are accurate enough to order the terms while no variance inflation factor is above this.
MOST_INFLATION = 1e6


class Ladder(NamedTuple):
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
    return (
        f"A fold leaves as few as {n_cases:,} cases, which the largest models would fit perfectly, "
        f"so subsets have at most {lowered.space.max_size} columns."
    )


def best_ladder(
    design: Design, rule: Criterion | None = None, most_work: int | None = None
) -> Ladder:
    """The model of least RSS in each size or, given a `rule`, models that include its choice.

    A leave-one-out rule rules out no branch. So among many models it starts from its favourite of
    the best of each size, and takes steps. That choice is unproven.
    """
    if rule and rule.leave_one_out:
        if count_models(design.space, MOST_SCORED)[0] <= MOST_SCORED:
            return Ladder(score_every_model(design).best(rule).included[None])
        start = ScoredModels.of(design, best_ladder(design, None, most_work).included).best(rule)
        end = walk(design, rule, "both", start.included)[-1].included
        return Ladder(end[None], design.space.sizes(end[None]))
    if len(design.space.free) <= FEW_TERMS:
        scored = score_every_model(design)
        return Ladder(scored.included(scored.best_of_each_size()))
    return _limited_search(design, rule, most_work or MOST_SEARCH_WORK)


def _limited_search(design: Design, rule: Criterion | None, most_work: int) -> Ladder:
    """Branch and bound. If it runs out of work, the small sizes get searches of their own."""
    space = design.space

    def search(max_size: int, work: float) -> tuple[Incumbents, Bools]:
        loss = rule and (lambda fit: rule.loss(rule(fit)))
        incumbents = Incumbents(design.with_max_size(max_size), loss=loss)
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
    return Ladder(included[best_of_each_size(space.sizes(included), rss)], np.flatnonzero(unproven))


def forward_ladder(design: Design) -> Ladder:
    """From the forced terms, add the one that lowers the RSS most for each of its columns."""
    return Ladder(_steps(design, design.space.forced, adding=True))


def backward_ladder(design: Design) -> Ladder:
    """From all the terms, drop the one that raises the RSS least for each of its columns.

    If all the terms would fit perfectly, it starts from the end of `forward_ladder`.
    """
    space = design.space
    start = forward_ladder(design).included[-1] if design.wide else np.ones_like(space.forced)
    path = _steps(design, start, adding=False)[::-1]
    return Ladder(path[space.sizes(path) <= space.max_size])


def _steps(design: Design, included: Bools, adding: bool) -> Bools:
    """Every model on the way, until no term is left to add, or to drop."""
    space, path, swept = design.space, [included], _swept(design, included)
    while True:
        room = space.max_size - space.sizes(included)
        wanted = ~included & (space.widths <= room) if adding else included
        if not len(terms := np.flatnonzero(wanted & space.changeable(included))):
            return np.array(path)
        if swept is None:
            falls = _falls_by_qr(design, included, terms)
            if np.isnan(falls).all():  # Each term repeats what the model holds.
                return np.array(path)
            term = terms[np.nanargmax(falls)]
        else:
            term = terms[np.argmax(swept[-1, terms] ** 2 / swept[terms, terms])]
            sweep(swept, term)
        included = included ^ (np.arange(len(included)) == term)
        path.append(included)


def _falls_by_qr(design: Design, included: Bools, terms: Ints) -> Floats:
    """How far changing each term lowers the RSS, for each of its columns."""
    rss = design.tss * QRFits(design.problem.triangle, included[None, design.term_of_column]).rss
    return (rss - neighbour_rss(design, included, terms)) / design.space.widths[terms]


def _swept(design: Design, included: Bools) -> Floats | None:
    """The model's swept matrix, if each term is one column and sweeps can be trusted."""
    if design.wide or design.space.widths.max() > 1:
        return None
    triangle = design.problem.triangle
    on_all = swept_on_all(triangle)
    if -on_all.diagonal().min() > MOST_INFLATION:
        return None
    if included.all():
        return on_all
    swept = triangle.T @ triangle
    for column in np.flatnonzero(included):
        sweep(swept, int(column))
    return swept


def ladders(method: str, designs: list[Design]) -> list[Ladder]:
    """A ladder for each of several designs that differ only in their cases."""
    together = _best_ladders_together(designs) if method == "subsets" else None
    return together or list(map(LADDERS[method], designs))


def _best_ladders_together(designs: list[Design]) -> list[Ladder] | None:
    space, n_forced = designs[0].space, int(designs[0].space.forced.sum())
    has_rules = space.needs.any() or space.widths.max() > 1
    if has_rules or not 1 < len(space.free) <= MOST_TOGETHER or any(d.wide for d in designs):
        return None
    steps = _steps(designs[0], np.ones_like(space.forced), adding=False)
    order = np.lexsort((-steps.sum(axis=0), ~space.forced))  # Those dropped last go first.
    triangles = np.array([design.problem.triangle for design in designs])
    free = triangle_of(triangles[..., np.append(order, -1)])[:, n_forced:, n_forced:]
    if (found := best_together(free, space.max_size - n_forced)) is None:
        return None
    included = np.ones((*found.shape[:2], len(order)), bool)
    included[..., order[n_forced:]] = found
    return list(map(Ladder, included))


LADDERS: dict[str, Callable[[Design], Ladder]] = {
    "subsets": best_ladder,
    "forward": forward_ladder,
    "backward": backward_ladder,
}
