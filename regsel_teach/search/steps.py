"""The stepwise rule: add or drop the one term that helps most, until none helps.

It is the procedure of Efroymson (1966), as cited by Liang (2002), with a criterion for his tests.
Without a criterion, steps in one direction go on to the end, and give a model of each size.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..design.design import Design
from ..design.listing import ModelList
from ..kernels.sweep import SweepsInTurn, sweep, swept_by_qr, swept_on_all
from ..progress import progress
from ..scores.criteria import Criterion
from ..scores.fitting import rss_of_models
from ..scores.scored import ScoredModels

#: In place of a term: the option of changing nothing.
STAY = -1
#: Scores that differ by less than this share are tied.
TIE = 1e-11
#: With more columns than cases, a smaller share of the TSS than this is as good as none.
NOTHING_LEFT = 1e-10
#: A column with a pivot below this repeats what the model holds.
COLLINEAR = 1e-14
#: Sweeps are accurate enough to order the terms while no variance inflation factor is above this.
MOST_INFLATION = 1e6


@dataclass(frozen=True, eq=False)
class Step:
    """A model on the path, and the options that it has. The first option is the one taken."""

    design: Design
    included: Bools
    changed: Ints  #: the term that each option adds or drops, or STAY
    sizes: Ints
    rss: Floats
    scores: Floats

    @property
    def staying(self) -> int:
        """Which option changes nothing."""
        return int(np.argmax(self.changed == STAY))

    def after(self, option: int) -> Bools:
        """The model that an option leads to."""
        return flipped(self.included, self.changed[option])


def flipped(included: Bools, term: int) -> Bools:
    """Each model with this term added if it was out, and dropped if it was in."""
    return included ^ (np.arange(included.shape[-1]) == term)


def neighbours(included: Bools, terms: Ints) -> Bools:
    """The models that differ from this one in just one of `terms`."""
    return included ^ (terms[:, None] == np.arange(len(included)))


def neighbour_rss(design: Design, included: Bools, terms: Ints) -> Floats:
    """The RSS of those `neighbours`, read from the model's swept matrix.

    It is NaN for a term that repeats what the model already holds, as it can in a wide design.
    """
    space, rss = design.space, np.empty(len(terms))
    first_columns, widths = np.searchsorted(space.term_of_column, terms), space.widths[terms]
    for width in set(widths.tolist()):
        these = np.flatnonzero(widths == width)
        wanted = first_columns[these, None] + np.arange(width + 1)
        wanted[:, -1] = -1
        swept = swept_by_qr(design.problem.triangle, included[space.term_of_column], wanted)
        with np.errstate(all="ignore"):
            sweeps = SweepsInTurn(swept)
            unexplained = sweeps.propose(width)
            # Digits are lost where a sweep leaves little of the RSS, or of the term's next column.
            left = sweeps.pivots / np.abs(np.einsum("tjj->jt", swept)[:-1])
            doubtful = ~(np.minimum(left.min(axis=0), unexplained / sweeps.rss) > 1e-3)
        rss[these] = design.tss * unexplained
        repeats = design.wide & ~included[terms[these]] & ~(sweeps.pivots.min(axis=0) > COLLINEAR)
        if len(again := these[doubtful & ~repeats]):
            models = ModelList.of(space, neighbours(included, terms[again]))
            rss[again] = rss_of_models(design.problem, models)[0]
        rss[these[repeats]] = np.nan
    return rss


def is_saturated(design: Design, size: int, rss: float) -> bool:
    """Whether a model of a wide design has used up the cases."""
    return design.wide and (size >= design.n_cases - 2 or rss < NOTHING_LEFT * design.tss)


def walk(design: Design, rule: Criterion, direction: str, included: Bools) -> tuple[Step, ...]:
    """Take the best option, again and again, until that is to stay."""
    space, path = design.space, list[Step]()
    first = ScoredModels.of(design, included[None])
    size, rss, score = first.sizes[0], first.rss[0], first.scores(rule)[0]
    # Ties go to staying, and then by name, so that the order of the columns never matters.
    names = np.array([":".join(sorted(term.split(":"))) for term in space.terms] + [""])
    with progress("Stepping", total=len(space.terms)) as bar:
        while not path or path[-1].changed[0] != STAY:
            must_drop = size > space.max_size or np.isnan(score)
            may_add = direction != "backward" and not (must_drop or is_saturated(design, size, rss))
            terms = _open_terms(design, included, may_add, may_drop=direction != "forward")
            terms, sizes, all_rss, scores = _score_moves(design, rule, included, terms)
            terms, sizes = np.append(terms, STAY), np.append(sizes, size)
            all_rss, scores = np.append(all_rss, rss), np.append(scores, score)
            order = _best_first(rule.loss(scores), all_rss, names[terms], must_drop)
            step = Step(design, included, terms[order], sizes[order], all_rss[order], scores[order])
            path.append(step)
            included, size, rss, score = step.after(0), step.sizes[0], step.rss[0], step.scores[0]
            bar.update(int(len(path) < len(space.terms)))
    return tuple(path)


def _open_terms(design: Design, included: Bools, may_add: bool, may_drop: bool) -> Ints:
    """The terms that can be added or dropped without breaking a rule of the model space."""
    space = design.space
    fits = space.sizes(included) + space.widths <= space.max_size
    wanted = np.where(included, may_drop, may_add & fits)
    return np.flatnonzero(wanted & space.changeable(included))


def _score_moves(
    design: Design, rule: Criterion, included: Bools, terms: Ints
) -> tuple[Ints, Ints, Floats, Floats]:
    """The terms that it is possible to change, with the size, RSS and score that each gives."""
    space = design.space
    rss = neighbour_rss(design, included, terms)
    terms, rss = terms[~np.isnan(rss)], rss[~np.isnan(rss)]
    sizes: Ints = space.sizes(included) + np.where(included, -space.widths, space.widths)[terms]
    rss[sizes == 0] = design.tss  # to the last bit, so that the empty model's R² is 0
    for term in terms[rss < NOTHING_LEFT**2 * design.tss]:  # The term restates the response.
        design.refuse_dependence(flipped(included, term))
    if rule.leave_one_out:
        return terms, sizes, rss, ScoredModels.of(design, neighbours(included, terms)).scores(rule)
    return terms, sizes, rss, rule(design.fit(sizes, rss))


def _best_first(losses: Floats, rss: Floats, names: np.ndarray, must_drop: bool) -> Ints:
    """Rank the options, of which the last is to stay."""
    barred = must_drop & (np.arange(len(losses)) == len(losses) - 1)
    if np.isinf(losses[~barred]).all():
        losses = rss  # No score is defined yet, so go by the fit alone.
    least = losses.min(where=~barred, initial=np.inf)
    return np.lexsort((names, np.maximum(losses, least + TIE * abs(least)), barred))


def forward_path(design: Design) -> Bools:
    """From the forced terms, add the one that lowers the RSS most for each of its columns."""
    return _path(design, design.space.forced, adding=True)


def backward_path(design: Design) -> Bools:
    """From all the terms, drop the one that raises the RSS least for each of its columns.

    The smallest model comes first. If all the terms would fit perfectly, the steps start from the
    end of `forward_path`.
    """
    space = design.space
    start = forward_path(design)[-1] if design.wide else np.ones_like(space.forced)
    path = _path(design, start, adding=False)[::-1]
    return path[space.sizes(path) <= space.max_size]


def _path(design: Design, included: Bools, adding: bool) -> Bools:
    """Every model on the way, until no term is left to add, or to drop."""
    path, swept = [included], _swept(design, included)
    while len(terms := _open_terms(design, included, may_add=adding, may_drop=not adding)):
        if swept is None:
            rss = rss_of_models(design.problem, ModelList.of(design.space, included[None]))[0]
            falls = (rss - neighbour_rss(design, included, terms)) / design.space.widths[terms]
            if np.isnan(falls).all():  # Each term repeats what the model holds.
                break
            term = terms[np.nanargmax(falls)]
        else:
            term = terms[np.argmax(swept[-1, terms] ** 2 / swept[terms, terms])]
            sweep(swept, term)
        included = flipped(included, term)
        path.append(included)
    return np.array(path)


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
