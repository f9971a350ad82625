"""Every criterion, defined once. Tables, derivations, plots and homework all read these.

In the formulas n counts cases, p′ coefficients, and σ̂²ₖ is the full model's error variance.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from inspect import cleandoc
from math import log
from typing import Any

import numpy as np
from scipy.special import betaln

from ..arrays import Floats, Numbers
from ..design.problem import Fit
from ..errors import RegselError, Remedy, finite_number, unknown_name

_NEARLY_ZERO = 1e-10
#: A case with more leverage than this decides its own fit, and the others cannot predict it.
FULL_LEVERAGE = 1 - _NEARLY_ZERO


@dataclass(frozen=True)
class Criterion:
    """A rule for scoring models.

    Parameters
    ----------
    name, label
        What a table's column is called, and what a sentence calls the criterion.
    higher_is_better
        Whether the best model has the highest score.
    latex, source
        The formula as it is typeset, and where it comes from.
    formula
        A function of a `Fit`, which holds n_cases, size, n_coefficients, residual_df, rss, tss and
        sigma2_full, as numbers or as arrays. At a fixed size, it must get no better as RSS rises.
    leave_one_out
        If true, `formula` also takes each case's residual e and its 1 − h, where h is the
        leverage. The score is the sum of what it returns over the cases.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> def formula(fit):
    ...     return fit.n_cases * np.log(fit.rss / fit.n_cases) + 3 * fit.n_coefficients
    >>> aic3 = rt.Criterion("aic3", "AIC3", False, "", "", formula)
    >>> rt.all_subsets("y ~ .", rt.load_dataset("hald")).weights(aic3).best.terms
    ('x1', 'x2')
    """

    name: str
    label: str
    higher_is_better: bool
    latex: str
    source: str
    formula: Callable[..., Numbers]
    leave_one_out: bool = False

    def __call__(
        self, fit: Fit, residuals: Floats | None = None, leverages: Floats | None = None
    ) -> Numbers:
        """The scores, with NaN where they are undefined. Cases lie along the last axis."""
        if not self.leave_one_out:
            return self.formula(fit)
        if residuals is None or leverages is None:
            raise RegselError(
                f"{self.label} needs every case's residual and leverage, which this calculation "
                "does not have. Use rt.all_subsets or rt.stepwise, or another criterion."
            )
        size, rss, tss, variance = (
            None if value is None else np.asarray(value)[..., None]
            for value in (fit.size, fit.rss, fit.tss, fit.full_variance)
        )
        by_case = Fit(fit.n_cases, size, rss, tss, variance)
        return self.formula(by_case, residuals, _above(_NEARLY_ZERO, 1 - leverages)).sum(axis=-1)

    def loss(self, scores: Numbers) -> Numbers:
        """Scores turned so that lower is better. An undefined score never wins.

        Parameters
        ----------
        scores
            Values of this criterion.

        Examples
        --------
        >>> r2.loss(np.array([0.9, np.nan]))
        array([-0.9,  inf])
        """
        return np.where(np.isnan(scores), np.inf, -scores if self.higher_is_better else scores)

    def loss_of(self, fit: Fit) -> Numbers:
        """The `loss` of some models' scores.

        Parameters
        ----------
        fit
            What `formula` takes.

        Examples
        --------
        >>> float(r2.loss_of(Fit(n_cases=10, size=1, rss=1.0, tss=4.0)))
        -0.75
        """
        return self.loss(self(fit))

    @cached_property
    def on_likelihood_scale(self) -> bool:
        """Whether it is −2 log likelihood plus a penalty, so that exp(−score/2) is a weight.

        It is if, in any units and for a large n, adding σ² to the RSS adds 1 to the score.
        """
        if self.leave_one_out:
            return False
        n, variance = 10**6, np.array([[0.01], [100.0]])
        fit = Fit(n, np.ones(2), variance * [n, n + 1], 2 * n * variance, variance)
        return bool(np.allclose(np.diff(self.loss_of(fit)), 1, atol=1e-3))

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Pickle a criterion of this module by its name."""
        if CRITERIA.get(self.name) is self:
            return as_criterion, (self.name,)
        return super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return f"{self.label} ({'higher' if self.higher_is_better else 'lower'} is better)"


Criteria = str | Criterion | Iterable[str | Criterion]

#: The four criteria in the table of Li (2017).
USUAL_CRITERIA = ("adj_r2", "aic", "aicc", "bic")
CRITERIA: dict[str, Criterion] = {}
_HELP = """
Wherever a criterion is asked for, give its name, "{name}". n counts the cases, and p′ the model's
coefficients. ``rt.derive("{name}", model)`` derives it, and ``rt.source("{name}")`` shows its code.

References
----------
{source}.

Examples
--------
>>> import regsel_teach as rt
>>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
>>> "x1" in models.best("{name}").terms
True
"""


def _criterion(
    label: str, latex: str, source: str, *, high: bool = False, leave_one_out: bool = False
) -> Callable[[Callable[..., Numbers]], Criterion]:
    def define(formula: Callable[..., Numbers]) -> Criterion:
        name = formula.__name__
        CRITERIA[name] = Criterion(name, label, high, latex, source, formula, leave_one_out)
        about = f"{cleandoc(formula.__doc__ or label)}\n{_HELP.format(name=name, source=source)}"
        object.__setattr__(CRITERIA[name], "__doc__", about)
        return CRITERIA[name]

    return define


def _above(floor: Numbers, value: Numbers) -> Numbers:
    """The value where it exceeds the floor, and NaN (undefined) elsewhere."""
    if np.asarray(value, float).min(initial=np.inf) > floor:
        return value
    return np.where(value > floor, value, np.nan)


def _misfit(fit: Fit) -> Numbers:
    """n log(RSS/n): minus twice the maximised log likelihood, up to a constant."""
    return fit.n_cases * np.log(fit.rss / fit.n_cases)


_LECTURE = "Li (2017), lecture 14"
_MISFIT = r"n \log(\mathrm{RSS}/n)"


@_criterion("R²", r"1 - \mathrm{RSS}/\mathrm{TSS}", _LECTURE, high=True)
def r2(fit: Fit) -> Numbers:
    """R² = 1 − RSS/TSS, the share of the variation explained. It always prefers the full model."""
    return 1 - fit.rss / fit.tss


@_criterion(
    "adjusted R²", r"1 - \frac{\mathrm{RSS}/(n - p')}{\mathrm{TSS}/(n - 1)}", _LECTURE, high=True
)
def adj_r2(fit: Fit) -> Numbers:
    """R² with each sum of squares divided by its degrees of freedom. It prefers the least σ̂²."""
    return 1 - (fit.rss / fit.residual_df) / (fit.tss / (fit.n_cases - 1))


@_criterion("AIC", _MISFIT + " + 2p'", "Akaike (1973), as cited by Liang (2002)")
def aic(fit: Fit) -> Numbers:
    """AIC = n log(RSS/n) + 2p′. Up to a constant, it estimates the Kullback–Leibler information."""
    return _misfit(fit) + 2 * fit.n_coefficients


@_criterion(
    "AICc",
    r"\mathrm{AIC} + \frac{2K(K + 1)}{n - K - 1}, \quad K = p' + 1",
    "Sugiura (1978) and Hurvich and Tsai (1989), as cited by Liang (2002)",
)
def aicc(fit: Fit) -> Numbers:
    """AIC with the bias of small samples removed. It is undefined if n ≤ p′ + 2."""
    n_parameters = fit.n_coefficients + 1  # σ² counts too
    spare = _above(0, fit.n_cases - n_parameters - 1)
    return aic(fit) + 2 * n_parameters * (n_parameters + 1) / spare


@_criterion("BIC", _MISFIT + r" + p' \log n", "Schwarz (1978), as cited by Liang (2002)")
def bic(fit: Fit) -> Numbers:
    """BIC = n log(RSS/n) + p′ log n, which approximates −2 log of the marginal likelihood."""
    return _misfit(fit) + fit.n_coefficients * np.log(fit.n_cases)


@_criterion(
    "Hannan–Quinn",
    _MISFIT + r" + 2p' \log\log n",
    "Hannan and Quinn (1979), as cited by Liang (2002)",
)
def hq(fit: Fit) -> Numbers:
    """The criterion of Hannan and Quinn, whose penalty grows as log log n."""
    return _misfit(fit) + 2 * fit.n_coefficients * np.log(np.log(fit.n_cases))


@_criterion(
    "Cp", r"\mathrm{RSS}/\hat\sigma_k^2 + 2p' - n", "Mallows (1973), as cited by Liang (2002)"
)
def cp(fit: Fit) -> Numbers:
    """Mallows' Cp = RSS/σ̂²ₖ + 2p′ − n. It is near p′ for a model that leaves nothing out."""
    return fit.rss / fit.sigma2_full + 2 * fit.n_coefficients - fit.n_cases


@_criterion(
    "FPE", r"\mathrm{RSS}\,\frac{n + p'}{n - p'}", "Akaike (1969), as cited by Liang (2002)"
)
def fpe(fit: Fit) -> Numbers:
    """The final prediction error: an estimate of the summed squared errors on n new cases."""
    return fit.rss * (fit.n_cases + fit.n_coefficients) / fit.residual_df


@_criterion(
    "PRESS",
    r"\sum_i \left(\frac{e_i}{1 - h_i}\right)^2",
    "Allen (1974), as cited by Liang (2002)",
    leave_one_out=True,
)
def press(fit: Fit, e: Floats, one_minus_h: Floats) -> Numbers:
    """The sum of the squared errors in predicting each case from the others."""
    return (e / one_minus_h) ** 2


@_criterion(
    "SRSS",
    r"\sum_i \frac{e_i^2}{\hat\sigma_k^2 (1 - h_i)}",
    "Liang (2002), Theorem 3.1",
    leave_one_out=True,
)
def srss(fit: Fit, e: Floats, one_minus_h: Floats) -> Numbers:
    """The sum of the squared residuals, each divided by its estimated variance."""
    return e**2 / one_minus_h / fit.sigma2_full


@_criterion(
    "leave-one-out log predictive",
    r"\sum_i \log f(y_i \mid y_{(i)})",
    "Liang (2002), equation (19)",
    high=True,
    leave_one_out=True,
)
def loo_log_predictive(fit: Fit, e: Floats, one_minus_h: Floats) -> Numbers:
    """The log density of each case given the others, summed. It gives the pseudo-Bayes factor."""
    # The Student t density of yᵢ given the other cases is Liang's ratio times √(1 − hᵢ).
    return liang_log_predictive.formula(fit, e, one_minus_h) + np.log(one_minus_h) / 2


@_criterion(
    "Liang's log predictive",
    r"\sum_i \left[m(\mathrm{RSS}, n) - m(\mathrm{RSS}_{(i)}, n - 1)\right]",
    "Liang (2002), proof of Theorem 3.1",
    high=True,
    leave_one_out=True,
)
def liang_log_predictive(fit: Fit, e: Floats, one_minus_h: Floats) -> Numbers:
    """The paper's form of `loo_log_predictive`, which is −½ of its D̂′."""
    # m(RSS, n) − m(RSS₍ᵢ₎, n − 1), with their large common part cancelled on paper.
    half_df = _above(0, fit.residual_df - 1) / 2
    change = _above(_NEARLY_ZERO - 1, e**2 / one_minus_h / -fit.rss)  # RSS₍ᵢ₎/RSS − 1
    return half_df * np.log1p(change) - (betaln(half_df, 0.5) + np.log(fit.rss) / 2)


@dataclass(frozen=True, repr=False)
class FpeAlpha(Criterion):
    """A member of the FPE_α family, which remembers its penalty."""

    alpha: float = 2.0

    def __reduce_ex__(self, protocol: Any) -> Any:
        return fpe_alpha, (self.alpha,)


def fpe_alpha(alpha: float) -> FpeAlpha:
    """FPE_α = RSS + α p′ σ̂²ₖ, equation (3) of Liang (2002): any penalty you like.

    Parameters
    ----------
    alpha
        The price of one coefficient, in units of σ̂²ₖ. At 2 it chooses as Cp does.

    Examples
    --------
    >>> fpe_alpha(3.5)
    FPE at α = 3.5 (lower is better)
    """
    alpha = finite_number("alpha", alpha)
    return FpeAlpha(
        name=f"fpe_alpha_{alpha:.10g}",
        label=f"FPE at α = {alpha:.4g}",
        higher_is_better=False,
        latex=r"\mathrm{RSS} + \alpha\, p' \hat\sigma_k^2",
        source="Shibata (1984), as cited by Liang (2002), equation (3)",
        formula=lambda fit: fit.rss + alpha * fit.n_coefficients * fit.sigma2_full,
        alpha=alpha,
    )


def named_penalties(n_cases: int, n_predictors: int) -> dict[str, float]:
    """The α at which FPE_α imitates each criterion, from section 2 of Liang (2002).

    It is exact for Cp, and holds in large samples for the rest.

    Parameters
    ----------
    n_cases, n_predictors
        n, and the number k of candidate columns.

    Examples
    --------
    >>> {name: round(alpha, 2) for name, alpha in named_penalties(25, 9).items()}
    {'adjusted R²': 1.0, 'Cp/AIC': 2.0, 'Hannan–Quinn': 2.34, 'BIC': 3.22, 'RIC': 4.39}
    """
    return {
        "adjusted R²": 1.0,
        "Cp/AIC": 2.0,
        "Hannan–Quinn": 2 * log(log(n_cases)),
        "BIC": log(n_cases),
        "RIC": 2 * log(n_predictors),
    }


def as_criterion(criterion: str | Criterion) -> Criterion:
    """The criterion with this name, in any letter case."""
    if isinstance(criterion, Criterion):
        return criterion
    name = str(criterion).strip().lower()
    if name == "fpe_alpha":
        raise RegselError(
            "FPE_α needs its penalty. For α = 2, use ",
            Remedy("criteria", "cp", "rt.fpe_alpha(2)"),
            ".",
        )
    if name not in CRITERIA:
        raise unknown_name("criterion", criterion, CRITERIA)
    return CRITERIA[name]


def as_criteria(criteria: Criteria) -> list[Criterion]:
    """One criterion or several, each once."""
    several = criteria if isinstance(criteria, Iterable) else [criteria]
    named = map(as_criterion, [criteria] if isinstance(criteria, str) else several)
    return list({criterion.name: criterion for criterion in named}.values())
