"""Fit a list of models to a problem, with whichever kernel is quickest for that list."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats, Ints, Rows, batches
from ..design.listing import MOST_MODELS, ModelList
from ..design.problem import Problem
from ..kernels.projection import Projection, project
from ..kernels.subsets import every_subset
from ..kernels.triangle import QRFits, triangle_of
from ..progress import progress
from .criteria import Criterion

#: About how many times more a model costs on a list than as one of all the subsets.
COST_ON_A_LIST = 30
#: Up to this many models, a QR decomposition of each is quicker than sharing their work.
_FEW_MODELS, _FEW_NESTED_MODELS = 128, 32
#: A column of length 1 nearly repeats others if they leave less than this of its squared length.
NEARLY_DEPENDENT = 1e-12


def cost_of_fitting(problem: Problem, models: ModelList) -> int:
    """The work for one data set, in units of one model among all the subsets."""
    n_subsets = 2 ** len(models.space.free)
    on_a_list = COST_ON_A_LIST * len(models)
    return on_a_list if problem.wide or n_subsets > MOST_MODELS else min(on_a_list, n_subsets)


def _fits_every_subset(problem: Problem, models: ModelList) -> bool:
    """Whether to fit every subset and keep those on the list, which must be sorted."""
    if cost_of_fitting(problem, models) >= COST_ON_A_LIST * len(models):
        return False
    return models.is_every_subset or bool((np.diff(models.masks().astype(np.intp)) > 0).all())


def project_models(
    problem: Problem, models: ModelList, probes: Floats
) -> Iterator[tuple[Rows, Projection]]:
    """Batches of rows in `models`, with their results for centred probes, in the data's units.

    For a batch of data sets, a model's rows for all of them stand together.
    """
    space = models.space
    # Forced columns go first. Then come the terms on which neighbours in a sorted list agree.
    order = np.argsort(~space.forced[space.term_of_column], kind="stable")
    if not (use_every_subset := _fits_every_subset(problem, models)):
        order = np.lexsort((-space.term_of_column, ~space.forced[space.term_of_column]))
    with_y = np.append(order, -1)
    scales = problem.lengths.reshape(-1, 1, len(with_y)).copy()
    scales[..., -1] = 1  # The response gets its units back, and the predictors need none.
    in_units = problem.triangle * (problem.lengths[..., None, :] / scales)
    triangles, probes = in_units[..., with_y], (probes / scales)[..., with_y]
    n_sets = len(triangles)

    if not use_every_subset:
        for number, (triangle, own) in enumerate(zip(triangles, probes, strict=True)):
            for rows in batches(len(models), len(triangle) + len(own)):
                fits = project(triangle, models.included(rows)[:, space.term_of_column[order]], own)
                yield slice(rows.start * n_sets + number, rows.stop * n_sets, n_sets), fits
        return

    n_forced, widths = int(space.sizes(space.forced)), space.widths[space.free].tolist()
    results = every_subset(
        triangle_of(triangles) if n_forced else triangles, widths, probes, n_forced
    )
    if models.is_every_subset:
        yield from results
        return
    row_of_mask = np.full((2 ** len(widths), n_sets), -1, np.int32)
    row_of_mask[models.masks()] = np.arange(len(models) * n_sets).reshape(-1, n_sets)
    for masks, fits in results:
        if (listed := (found := row_of_mask.take(masks)) >= 0).any():
            yield (
                found[listed],
                Projection(fits.rss[listed], fits.residuals[listed], fits.leverages[listed]),
            )


def rss_of_models(problem: Problem, models: ModelList) -> tuple[Floats, Bools]:
    """The RSS of each model, with a leading axis for a batch of data sets.

    Also says which models of a wide problem have columns that all but depend on each other.
    """
    rss = np.empty((len(models), *problem.triangle.shape[:-2]))
    dependent = np.zeros(rss.size, bool)
    if rss.ndim == 1 and len(models) <= _FEW_MODELS:
        for part in batches(len(models), problem.triangle.size):
            own = QRFits(problem.triangle, models.included(part)[:, models.space.term_of_column])
            rss[part] = problem.tss * own.rss
            dependent[part] = own.smallest_pivots < NEARLY_DEPENDENT
    else:
        no_probes, flat = np.empty((0, problem.n_predictors + 1)), rss.reshape(-1)
        with progress("Fitting models", rss.size) as bar:
            for rows, fits in project_models(problem, models, no_probes):
                flat[rows] = fits.rss
                if fits.smallest_pivots is not None:
                    dependent[rows] = fits.smallest_pivots < NEARLY_DEPENDENT
                bar.update(len(fits.rss))
    for part in batches(len(models), 1):  # The empty model's R² is 0, to the last bit.
        rss[part].T[..., models.sizes[part] == 0] = problem.tss
    return rss.T, dependent.reshape(rss.shape).T


def project_path(problem: Problem, columns: Bools, probes: Floats) -> Projection:
    """`project`, for models that are nearly nested. The probes are centred, in the data's units."""
    order = np.argsort(-columns.sum(axis=0), kind="stable")  # Then they begin alike.
    with_y = np.append(order, -1)
    scaled = probes / problem.lengths
    return project(problem.triangle[:, with_y], columns[:, order], scaled[:, with_y])


def least_squares_slopes(problem: Problem, columns: Bools) -> Floats:
    """The slopes of each model (down), with 0 for the columns (across) that it leaves out."""
    if len(columns) <= _FEW_NESTED_MODELS:
        return QRFits(problem.triangle, columns).slopes * problem.lengths[-1] / problem.lengths[:-1]
    unit_vectors = np.eye(problem.n_predictors, problem.n_predictors + 1)
    return -problem.lengths[-1] * project_path(problem, columns, unit_vectors).residuals


def scores_of_models(
    problem: Problem, models: ModelList, rss: Floats, rules: Sequence[Criterion]
) -> list[Floats]:
    """Each criterion's score for each model, on one data set."""
    scores = {rule: np.zeros(len(models)) for rule in rules}
    by_case = [rule for rule in rules if rule.leave_one_out]
    for part in batches(len(models), 2):
        fit = problem.fit(models.sizes[part], rss[part])
        for rule in scores.keys() - by_case:
            scores[rule][part] = rule(fit)
    if by_case:
        with progress("Leaving out each case", len(models) * problem.n_cases) as bar:
            for cases in batches(problem.n_cases, min(2 * len(models), 256)):
                probes, through_intercept = problem.case_probes(cases)
                for rows, fits in project_models(problem, models, probes):
                    fit = problem.fit(models.sizes[rows], rss[rows])
                    leverages = fits.leverages + through_intercept
                    for rule in by_case:
                        scores[rule][rows] += rule(fit, fits.residuals, leverages)
                    bar.update(leverages.size)
    return [scores[rule] for rule in rules]


def lowest(values: Floats, top: int | None) -> Ints:
    """The positions of the `top` lowest values, or of all, lowest first. Ties keep their order."""
    if top is None or top >= len(values):
        return np.argsort(values, kind="stable")
    rows = np.flatnonzero(values <= np.partition(values, top - 1)[top - 1])
    return rows[np.argsort(values[rows], kind="stable")[:top]]


def best_of_each_size(sizes: Ints, rss: Floats, top: int = 1) -> Ints:
    """The rows of the `top` models of least RSS in each size, by size and then by RSS.

    The earlier row wins a tie. With ``top=1``, `rss` may have a leading axis of data sets.

    >>> best_of_each_size(np.array([0, 1, 1, 2]), np.array([14.0, 10, 5, 1]))
    array([0, 2, 3])
    """
    if rss.size <= 1024:
        rows = np.broadcast_to(np.arange(len(sizes)), rss.shape)
    else:  # Sorting a long list would be slow.
        rows = np.concatenate(list(_finalists(sizes, rss, top)), axis=-1)
    order = np.lexsort((np.take_along_axis(rss, rows, axis=-1), sizes[rows]))
    rows = np.take_along_axis(rows, order, axis=-1)
    sorted_sizes = sizes[rows.reshape(-1, rows.shape[-1])[0]]
    rank = np.arange(len(sorted_sizes)) - np.searchsorted(sorted_sizes, sorted_sizes)
    return rows[..., rank < top]


def _finalists(sizes: Ints, rss: Floats, top: int) -> Iterator[Ints]:
    """The `top` rows of each size, in each batch of a list."""
    for part in batches(len(sizes), 2):
        by_size = np.argsort(sizes[part], kind="stable")
        ordered = rss.T[part].take(by_size, axis=0).T
        edges = np.unique([0, *np.cumsum(np.bincount(sizes[part]))])
        for start, end in pairwise(edges.tolist()):
            group = ordered[..., start:end]
            best = group.argmin(axis=-1, keepdims=True) if top == 1 else lowest(group, top)
            yield part.start + by_size[start + best]
