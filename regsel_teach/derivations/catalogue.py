"""`derive`: everything that can be derived, by its name."""

import inspect
from collections.abc import Callable
from functools import partial

from ..errors import RegselError, unknown_name
from ..priors.models import BetaMu
from ..scores import criteria
from ..scores.criteria import CRITERIA, Criterion, FpeAlpha, fpe_alpha
from ..scores.model import Model
from . import (
    bayes_factors,
    explained_variation,
    information,
    leave_one_out,
    posterior,
    prediction_error,
    priors,
)
from .derivation import Derivation
from .expressions import Definition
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
        _from_definition(w, criterion)
    return w.finish(f"Deriving {criterion.label}", value)


def _from_definition(w: Working, criterion: Criterion) -> None:
    """With no derivation written, list what a criterion can depend on, and apply its formula."""
    w.idea = "This criterion is defined by a formula in some of the numbers below."
    w.setting.append(f"Source: {criterion.source}.")
    _ = w.n, w.p, w.p_prime, w.rss, w.tss, w.k  # A symbol is listed when it is first used.
    if not w.model.design.wide:
        meaning = "the full model's estimate of the error variance"
        w.given(r"\hat\sigma^2_k", w.model.design.sigma2_full, meaning)
    formula = Definition(criterion.latex, w.model.score(criterion))
    w.step("Apply the definition.", r"\text{score}", formula)
    w.remark = f"{'Higher' if criterion.higher_is_better else 'Lower'} is better."


def _fpe_alpha(w: Working, alpha: float | None = None) -> Derivation:
    if alpha is None:
        raise RegselError("fpe_alpha needs its penalty: add alpha=2, or any other α.")
    return _criterion(w, fpe_alpha(alpha))


#: What else can be derived. After the `Working`, each takes the keywords of `derive` that apply.
TOPICS: dict[str, Callable[..., Derivation]] = {
    "cross_validation": prediction_error.cross_validation,
    "shrinkage": priors.shrinkage,
    "fpe_alpha": _fpe_alpha,
    "mu_alpha": posterior.mu_alpha,
    "posterior": posterior.posterior,
    "theorem_2_1": theorem_2_1,
    "theorem_3_1": theorem_3_1,
    "kullback_leibler": information.kullback_leibler,
    "cooks_distance": leave_one_out.cooks_distance,
    "log_bayes_factor": bayes_factors.log_bayes_factor,
    "log_pseudo_bayes_factor": bayes_factors.log_pseudo_bayes_factor,
    "size_penalty": priors.size_penalty,
}


def _find(what: str | Criterion) -> Callable[..., Derivation]:
    if isinstance(what, Criterion):
        return partial(_criterion, criterion=what)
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
    work_out = _find(what)
    applicable = inspect.signature(work_out).parameters
    offered = {"alpha": alpha, "mu": mu, "against": against, "g": g, "prior": prior, "folds": folds}
    options = {name: value for name, value in offered.items() if value is not None}
    for name in options:
        if name not in applicable:
            label = what.label if isinstance(what, Criterion) else what
            raise RegselError(f"The derivation of {label} does not depend on {name}. Leave it out.")
    if "against" in applicable and not isinstance(against, Model):
        raise RegselError(
            "This compares two models. Add the other, as in against=models.model([])."
        )
    return work_out(Working(model), **options)
