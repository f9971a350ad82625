"""`derive`: everything that can be derived, and the code that supplies each value."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..errors import RegselError, Remedy, finite_number, unknown_name, whole_number
from ..prediction.penalties import matching_penalty
from ..priors import penalties
from ..priors.models import BetaMu, beta
from ..priors.slopes import FixedG, MixedG, as_g_prior
from ..scores import criteria
from ..scores.criteria import CRITERIA, Criterion, FpeAlpha, fpe_alpha
from ..scores.model import Model
from ..weights.bayes_factors import (
    is_liangs,
    log_bayes_factor,
    log_pseudo_bayes_factor,
    require_comparable,
)
from ..weights.weighting import boltzmann, liang
from . import (
    bayes_factors,
    explained_variation,
    information,
    leave_one_out,
    posterior,
    prediction_error,
)
from .definition import from_definition
from .derivation import Derivation
from .holding_out import cross_validation
from .influence import cooks_distance, largest_cooks_distance
from .kullback_leibler import information_lost, kullback_leibler
from .shrinkage import shrinkage
from .size_penalty import size_before, size_penalty
from .theorem_2_1 import theorem_2_1
from .theorem_3_1 import theorem_3_1
from .working import Working

WRITTEN_OUT: dict[Criterion, Callable[[Working], None]] = {
    criteria.r2: explained_variation.r2,
    criteria.adj_r2: explained_variation.adj_r2,
    criteria.aic: information.aic,
    criteria.aicc: information.aicc,
    criteria.bic: information.bic,
    criteria.hq: information.hq,
    criteria.cp: prediction_error.cp,
    criteria.fpe: prediction_error.fpe,
    criteria.press: leave_one_out.press,
    criteria.srss: leave_one_out.srss,
    criteria.loo_log_predictive: leave_one_out.loo_log_predictive,
    criteria.liang_log_predictive: leave_one_out.liang_log_predictive,
}


def _criterion(w: Working, criterion: Criterion) -> Derivation:
    value = w.model.score(criterion)
    if isinstance(criterion, FpeAlpha):
        prediction_error.fpe_alpha(w, criterion.alpha)
    elif criterion in WRITTEN_OUT:
        WRITTEN_OUT[criterion](w)
    else:
        from_definition(w, criterion)
    return w.finish(f"Deriving {criterion.label}", value)


def _fpe_alpha(w: Working, alpha: float | None = None) -> Derivation:
    if alpha is None:
        raise RegselError("fpe_alpha needs its penalty: add alpha=2, or any other α.")
    return _criterion(w, fpe_alpha(alpha))


def _mu_alpha(w: Working, alpha: float | None = None, mu: float | None = None) -> Derivation:
    prior = boltzmann(w.model.design, alpha, mu)
    posterior.mu_alpha(w, prior, from_mu=mu is not None)
    if mu is None:
        return w.finish("Deriving the prior probability μ that matches a penalty α", prior.mu)
    return w.finish("Deriving the penalty α that matches a prior probability μ", prior.alpha)


def _posterior(w: Working, alpha: float | None = None, mu: float | None = None) -> Derivation:
    prior = liang(w.model.design, alpha, mu)
    posterior.posterior(w, prior, from_mu=mu is not None)
    title = "Deriving the log posterior, equation (10) of Liang (2002)"
    return w.finish(title, prior.log_weight(w.model.statistics))


def _theorem_2_1(w: Working, alpha: float | None = None, mu: float | None = None) -> Derivation:
    prior = boltzmann(w.model.design, alpha, mu)
    theorem_2_1(w, prior, from_mu=mu is not None)
    return w.finish("Theorem 2.1 of Liang (2002)", prior.log_weight(w.model.statistics))


def _theorem_3_1(w: Working) -> Derivation:
    theorem_3_1(w)
    return w.finish("Theorem 3.1 of Liang (2002)", w.model.score(criteria.srss))


def _kullback_leibler(w: Working, against: Any = None) -> Derivation:
    require_comparable(w.model, _rival(against))
    kullback_leibler(w, against)
    return w.finish("Deriving the Kullback–Leibler information", information_lost(w.model, against))


def _cooks_distance(w: Working) -> Derivation:
    cooks_distance(w)
    return w.finish("Deriving Cook's distance", largest_cooks_distance(w.model))


def _log_bayes_factor(
    w: Working, against: Any = None, g: float | None = None, prior: str = "g"
) -> Derivation:
    value = log_bayes_factor(w.model, _rival(against), g=g, prior=prior)
    if is_liangs(prior, g):
        bayes_factors.under_flat_prior(w, against)
        return w.finish("Deriving the log Bayes factor under Liang's prior", value)
    if isinstance(g, MixedG):
        raise RegselError(
            "With a prior on g, the Bayes factor needs a numerical integral, which has no steps to "
            "show. To see the steps at one value of g, give a number, such as ",
            Remedy("g", w.model.n_cases),
            ". To get the value under your prior, call rt.log_bayes_factor with the same two "
            "models and the same g.",
        )
    bayes_factors.under_g_prior(w, against, w.model.n_cases if g is None else finite_number("g", g))
    return w.finish("Deriving the log Bayes factor under the g-prior", value)


def _log_pseudo_bayes_factor(w: Working, against: Any = None) -> Derivation:
    value = log_pseudo_bayes_factor(w.model, _rival(against))
    bayes_factors.log_pseudo_bayes_factor(w, against)
    return w.finish("Deriving the log pseudo-Bayes factor", value)


def _cross_validation(w: Working, folds: int | None = None) -> Derivation:
    n_cases = w.model.n_cases
    folds = min(10, n_cases) if folds is None else whole_number("folds", folds, least=2)
    if folds > n_cases:
        raise RegselError(f"{n_cases} cases cannot fill {folds} folds. Use fewer.")
    cross_validation(w, folds)
    return w.finish("Deriving the penalty α of cross-validation", (2 * folds - 1) / (folds - 1))


def _shrinkage(w: Working, alpha: float = 2) -> Derivation:
    if finite_number("alpha", alpha) <= 0:
        raise RegselError(f"A prior on the slopes needs a penalty alpha above 0, not {alpha}.")
    shrinkage(w, alpha)
    penalty = matching_penalty(w.model.design, "lasso", alpha)
    return w.finish("Deriving ridge regression and the lasso from their priors", penalty)


def _size_penalty(w: Working, mu: Any = None, g: float | None = None) -> Derivation:
    prior, design = beta(1, 1) if mu is None else mu, w.model.design
    slopes = as_g_prior(g, design.n_cases)
    if not isinstance(prior, BetaMu) or not isinstance(slopes, FixedG):
        raise RegselError(
            "size_penalty needs a prior for mu, such as rt.priors.beta(1, 1), and a number for g."
        )
    if not design.n_predictors:
        raise RegselError("size_penalty needs a candidate predictor. Add one to the formula.")
    size_penalty(w, prior, slopes.g)
    value = penalties.size_penalty(prior, slopes.g, size_before(w), design.n_predictors)
    return w.finish("Deriving the penalty that a beta prior on μ implies", value)


def _rival(against: object) -> Model:
    if not isinstance(against, Model):
        raise RegselError(
            "This compares two models. Add the other, as in against=models.model([])."
        )
    return against


@dataclass(frozen=True)
class Topic:
    """Something to derive, and the keywords of `derive` that apply to it."""

    work_out: Callable[..., Derivation]
    options: tuple[str, ...] = ()


TOPICS = {
    "cross_validation": Topic(_cross_validation, ("folds",)),
    "shrinkage": Topic(_shrinkage, ("alpha",)),
    "fpe_alpha": Topic(_fpe_alpha, ("alpha",)),
    "mu_alpha": Topic(_mu_alpha, ("alpha", "mu")),
    "posterior": Topic(_posterior, ("alpha", "mu")),
    "theorem_2_1": Topic(_theorem_2_1, ("alpha", "mu")),
    "theorem_3_1": Topic(_theorem_3_1),
    "kullback_leibler": Topic(_kullback_leibler, ("against",)),
    "cooks_distance": Topic(_cooks_distance),
    "log_bayes_factor": Topic(_log_bayes_factor, ("against", "g", "prior")),
    "log_pseudo_bayes_factor": Topic(_log_pseudo_bayes_factor, ("against",)),
    "size_penalty": Topic(_size_penalty, ("mu", "g")),
}


def _find(what: str | Criterion) -> Topic:
    if isinstance(what, Criterion):
        return Topic(partial(_criterion, criterion=what))
    name = str(what).strip().lower()
    if name in CRITERIA:
        return _find(CRITERIA[name])
    if name not in TOPICS:
        raise unknown_name("derivation", what, [*CRITERIA, *TOPICS])
    return TOPICS[name]


def derive(
    what: str | Criterion,
    model: Model,
    *,
    alpha: float | None = None,
    mu: float | BetaMu | None = None,
    against: Model | None = None,
    g: float | None = None,
    prior: str | None = None,
    folds: int | None = None,
) -> Derivation:
    """Derive a result from its idea, step by step, with one model's numbers put in.

    Parameters
    ----------
    what
        A criterion or its name, or one of "fpe_alpha", "mu_alpha", "posterior", "theorem_2_1",
        "theorem_3_1", "kullback_leibler", "cooks_distance", "cross_validation", "shrinkage",
        "size_penalty", "log_bayes_factor" and "log_pseudo_bayes_factor", in any letter case.
    model
        From ``models.best(...)``, ``models.model([...])`` or any search.
    alpha, mu
        The penalty, or the prior probability of a predictor, for "mu_alpha", "posterior" and
        "theorem_2_1". With neither, α = 2. Given `mu`, "mu_alpha" works back to α.
        "shrinkage" takes `alpha` alone. For "size_penalty", `mu` is a beta prior, by default
        ``rt.priors.beta(1, 1)``.
    against
        The other model of a Bayes or pseudo-Bayes factor. For "kullback_leibler", the model
        whose fit is taken as the truth.
    g, prior
        For "log_bayes_factor", as in `log_bayes_factor`: the g-prior with g = n, unless you give
        another number `g`, or ``prior="liang"``. "size_penalty" takes `g` too. A prior on g has no
        derivation.
    folds
        For "cross_validation", how many there are. By default, 10.

    Returns
    -------
    Derivation
        It is typeset in a notebook and prints as plain text. It has `steps` and a `value`.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> derivation = rt.derive("cp", model)
    >>> derivation.steps[-1]
    Add the two, and divide by the error variance to remove the units.
        Cₚ = (B + V)/σ̂²ₖ
           = RSS/σ̂²ₖ + 2p′ − n
           = 57.9045/5.98295 + 2 × 3 − 13 = 2.67824
    >>> derivation.value == model.score("cp")
    True
    """
    if not isinstance(model, Model):
        raise RegselError(
            'derive needs a name and then one model, as in rt.derive("aic", models.best("aic")).'
        )
    topic = _find(what)
    offered = {"alpha": alpha, "mu": mu, "against": against, "g": g, "prior": prior, "folds": folds}
    options = {name: value for name, value in offered.items() if value is not None}
    for name in options:
        if name not in topic.options:
            label = what.label if isinstance(what, Criterion) else what
            raise RegselError(f"The derivation of {label} does not depend on {name}. Leave it out.")
    return topic.work_out(Working(model), **options)
