"""The sentences that a report starts from. Each is computed from the project that it describes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...display import format_significant, format_terms
from ...errors import listing, quoted
from ...sampling.result import ModelSample
from ...weights.posterior import Posterior

if TYPE_CHECKING:
    from .analysis import Project

#: A term whose variance is inflated by more than this, for each of its columns, is named.
MUCH_INFLATION = 5


def on_the_search(project: "Project") -> str:
    """What was compared, on which cases, and how."""
    design = project.design
    sentences = [design.describe(), f"Candidate terms: {len(design.terms):,}."]
    if design.space.forced.any():
        sentences.append(f"Forced in: {quoted(design.space.names(design.space.forced))}.")
    if design.space.is_capped:
        sentences.append(f"A model may have at most {design.space.max_size} columns.")
    return " ".join([*sentences, project.search.words])


def on_the_size(project: "Project") -> str:
    """A warning if the cap on size, or the lack of cases, decides the choice."""
    design, best, label = project.design, project.best, project.criterion.label
    crowded = (
        f"Among {design.n_predictors:,} columns and only {design.n_cases:,} cases, some large "
        f"model fits well by chance. {label} does not allow for that, and the posterior does."
    )
    if project.rule != project.criterion:
        return f"{crowded} So the most probable model is chosen. To use {label}, set max_size."
    if design.n_predictors > design.n_cases / 2 and best.size > 2 * project.posterior.best.size + 2:
        probable = format_terms(project.posterior.best.terms)
        return f"Doubt this choice. {crowded} The most probable model is {probable}."
    return best.cap_note


def on_the_weights(posterior: Posterior) -> str:
    """Where the probabilities come from."""
    prior = "g-prior with g = n" if posterior.design.wide else "Zellner–Siow prior"
    words = f"The probabilities use the {prior} on the slopes, and a uniform prior on μ."
    if isinstance(posterior, ModelSample):
        words += f" They are estimated from {posterior.n_draws:,} draws."
        words += "" if posterior.converged else f" {posterior.diagnostics.verdict}"
    return f"{words} {posterior.cap_note}".strip()


def on_the_choice(project: "Project") -> str:
    """The chosen model, and how much doubt remains."""
    best, posterior = project.best, project.posterior
    probability = posterior.probability(best)
    share = "below 0.01" if probability < 0.005 else f"{probability:.2f}"
    words = (
        f"Chosen by {project.rule.label}: {best.design.response} ~ {format_terms(best.terms)}. "
        f"Its adjusted R² is {best.score('adj_r2'):z.2f}, and its probability is {share}."
    )
    inclusion = posterior.inclusion
    chosen = inclusion.index.isin(best.terms)
    if len(doubtful := inclusion.index[chosen & (inclusion < 0.5)]):
        words += f" Chosen, but with an inclusion probability below ½: {quoted(doubtful)}."
    if len(missed := inclusion.index[~chosen & (inclusion > 0.5)]):
        words += f" Left out, but with an inclusion probability above ½: {quoted(missed)}."
    return words


def on_the_checks(project: "Project") -> str:
    """Whether single cases or collinearity matter."""
    choices, best = project.choices_without, project.best
    tried = {row: terms for row, terms in choices.items() if terms is not None}
    changed = [row for row, terms in tried.items() if set(terms) != set(best.terms)]
    untried = [row for row in choices if row not in tried]
    words = f"The most influential rows are {listing(choices)}. "
    if changed:
        words += f"The choice changes if {_any_of(changed)} is left out."
    elif tried:
        words += f"Leaving out any one of {'the rest' if untried else 'them'} keeps the choice."
    if untried:
        words += f" The search cannot be repeated without {_any_of(untried)}."
    each_column = best.vif ** (1 / best.design.space.widths[best.included])
    if len(inflated := each_column.index[each_column > MUCH_INFLATION]):
        words += f" Variance inflation is above {MUCH_INFLATION} for {quoted(inflated)}."
    return words


def _any_of(rows: Sequence[object]) -> str:
    return f"any one of rows {listing(rows)}" if len(rows) > 1 else f"row {rows[0]}"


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


def on_new_cases(project: "Project") -> str:
    """The cross-validated error of the whole procedure."""
    if isinstance(project.validation, str):
        return project.validation
    table = project.validation.table
    own, alone = table.iloc[0], table.iloc[-1]
    mse, se, root, baseline = (
        format_significant(value, 3) for value in (own.mse, own.se, own.mse**0.5, alone.mse**0.5)
    )
    return (
        f"With the selection repeated in each fold, the mean squared error of "
        f"{project.design.response} on new cases is {mse}, with standard error {se}. That is a "
        f"typical error of {root}, against {baseline} for the mean alone."
    )
