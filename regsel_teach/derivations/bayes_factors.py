"""Two models compared: by what each said of the data beforehand, or of each case left out."""

from ..display import format_terms
from ..errors import RegselError, Remedy, finite_number
from ..priors.slopes import MixedG
from ..scores.model import Model
from ..weights import bayes_factors
from .derivation import Derivation
from .expressions import Symbol, Total, log
from .leave_one_out import log_density
from .posterior import log_marginal
from .working import Working


def _name_the_models(w: Working, against: Model) -> dict[int, Model]:
    models = {1: w.model, 0: against}
    response = w.model.design.response
    names = [f"Model {j}: {response} ~ {format_terms(m.terms)}." for j, m in models.items()]
    w.setting = names + w.setting[1:]
    return models


def _size_and_rss(w: Working, j: int, model: Model) -> tuple[Symbol, Symbol]:
    return (
        w.given(f"p_{j}", model.size, f"the predictor columns of model {j}"),
        w.given(rf"\mathrm{{RSS}}_{j}", model.rss, "its residual sum of squares"),
    )


def _compare(w: Working, marginals: list[Symbol]) -> None:
    w.idea = (
        "By Bayes' rule, the posterior odds of model 1 against model 0 are the prior odds times "
        "the ratio of the two marginal densities of the data. That ratio is the Bayes factor "
        "$B_{10}$. It depends on the prior for the coefficients, but not on the prior odds."
    )
    w.step("The log of the ratio is the difference.", r"\log B_{10}", marginals[0] - marginals[1])


def _under_g_prior(w: Working, against: Model, g_value: float) -> None:
    """The log Bayes factor under Zellner's prior."""
    n, tss, marginals = w.n, w.tss, []
    g = w.given("g", g_value, "the slopes' prior covariance, as a multiple of their estimates'")
    reasons = {
        1: (
            "Average the likelihood of model 1 over the prior for its slopes. Each slope divides "
            r"it by $\sqrt{1 + g}$. The log of the whole divisor is the penalty for size.",
            "The prior is centred on zero, so the average also replaces RSS by a weighted mean of "
            "RSS and TSS.",
            "Integrate out the intercept and the variance. This gives the log marginal density, "
            "minus that of the intercept-only model.",
        ),
        0: (
            "Do the same for model 0. Find its penalty for size.",
            "Find its weighted mean of RSS and TSS.",
            "Combine the two, as for model 1.",
        ),
    }
    for j, model in _name_the_models(w, against).items():
        p, rss = _size_and_rss(w, j, model)
        for_size, for_fit, for_both = reasons[j]
        occam = w.step(for_size, f"P_{j}", p / 2 * log(1 + g))
        squares = w.step(for_fit, f"S_{j}", (g * rss + tss) / (1 + g))
        marginals.append(w.step(for_both, f"m_{j}", (n - 1) / 2 * log(tss / squares) - occam))
    _compare(w, marginals)
    w.remark = (
        "A positive value favours model 1. Only ratios of sums of squares appear, so the units of "
        "the response do not matter. A larger $g$ is a wider prior, with a larger penalty for size."
    )


def _under_flat_prior(w: Working, against: Model) -> None:
    """The log Bayes factor under the Jeffreys priors (7) and (8) of Liang (2002)."""
    n, marginals = w.n, []
    for j, model in _name_the_models(w, against).items():
        p, rss = _size_and_rss(w, j, model)
        nu = w.step(f"Count the residual degrees of freedom of model {j}.", rf"\nu_{j}", n - p - 1)
        reason = "Take its log marginal density from equation (10) of Liang (2002)."
        marginals.append(w.step(reason, f"m_{j}", log_marginal(nu, rss)))
    _compare(w, marginals)
    w.remark = (
        "A positive value favours model 1. But the height of the flat prior is arbitrary: "
        r"multiplying the response by $c$ adds $(p_1 - p_0) \log c$. The value is free of units "
        "only for models of the same size."
    )


def log_bayes_factor(
    w: Working, against: Model, g: float | None = None, prior: str = "g"
) -> Derivation:
    """The log of the ratio of two marginal densities, under either prior."""
    value = bayes_factors.log_bayes_factor(w.model, against, g=g, prior=prior)
    if bayes_factors.is_liangs(prior, g):
        _under_flat_prior(w, against)
        return w.finish("Deriving the log Bayes factor under Liang's prior", value)
    if isinstance(g, MixedG):
        raise RegselError(
            "With a prior on g, the Bayes factor needs a numerical integral, which has no steps to "
            "show. To see the steps at one value of g, give a number, such as ",
            Remedy("g", w.model.n_cases),
            ". To get the value under your prior, call rt.log_bayes_factor with the same two "
            "models and the same g.",
        )
    _under_g_prior(w, against, w.model.n_cases if g is None else finite_number("g", g))
    return w.finish("Deriving the log Bayes factor under the g-prior", value)


def log_pseudo_bayes_factor(w: Working, against: Model) -> Derivation:
    """The log of the ratio of two leave-one-out densities."""
    value = bayes_factors.log_pseudo_bayes_factor(w.model, against)
    w.idea = (
        "Under a flat prior, a Bayes factor contains an arbitrary constant. Let $n - 1$ cases turn "
        "that prior into a proper one, and compare the models only on the case that is left. The "
        "pseudo-Bayes factor $B'_{10}$ multiplies these ratios over the cases. Start with model 1."
    )
    _name_the_models(w, against)
    density = log_density(w)
    rival = w.given(r"\log g_i", log_density(Working(against)).value, "its log density by model 0")
    evidence = w.step(
        "The same steps give model 0's density $g_i$ for the case. The log of the ratio is the "
        "evidence that this case gives for model 1. The units of the response cancel in it.",
        "b_i",
        density - rival,
    )
    w.step("Add over the cases.", r"\log B'_{10}", Total(evidence))
    w.remark = (
        "A positive value favours model 1. In large samples it is near half of the amount by "
        "which model 1 has the lower AIC, provided that the models are right, with normal errors "
        "of constant variance."
    )
    return w.finish("Deriving the log pseudo-Bayes factor", value)
