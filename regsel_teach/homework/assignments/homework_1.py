"""Homework 1, on lessons 1 and 2: adjusted R², AIC, AICc and BIC, on some of the bridges."""

import math
from collections.abc import Callable

import numpy as np

import regsel_teach as rt

from ...display import format_terms
from ..assignment import Assignment
from ..numeric import Number
from ..questions import Choice, Figures, Mistake, Written
from ..variant import Draws, Variant
from .common import LOG10, NO_INTERCEPT, WRONG_DIRECTION, score, some_cases
from .homework_1_functions import (
    AIC_AS_A_TEST,
    MEND_BIC,
    SIGMA_IN_PENALTY,
    UNBIASED,
    WRITE_AICC,
    in_base_ten,
)

TERMS = ["log(DArea)", "log(CCost)", "log(Dwgs)", "log(Length)", "log(Spans)"]
GAUSSIAN = 1 + math.log(2 * math.pi)  # For each case, in −2 log L.


def _variant(draws: Draws) -> Variant:
    data = some_cases(draws, "bridge", 32, 40)
    model = draws.sample(TERMS, draws.integer(2, 3))
    shortlist = [draws.sample(TERMS, size) for size in (1, 2, 3, 4, 5)]
    given = {"model": model, "shortlist": shortlist}
    return Variant(data, f"log(Time) ~ {' + '.join(TERMS)}", given)


def _of_model(rule: Callable[[int, float, int], float]) -> Callable[[Variant], float]:
    """Apply a rule in n, RSS and p to the student's model."""
    return lambda v: rule(len(v.data), v.model("model").rss, v.model("model").size)


def _adjusted(v: Variant, total_df: int, residual_df: int) -> float:
    n = len(v.data)
    return 1 - (1 - v.model("model").score("r2")) * (n - total_df) / (n - residual_df)


def _aic(v: Variant) -> float:
    return v.model("model").score("aic")


def _pick(v: Variant, criterion: str, extreme: Callable[..., rt.Model]) -> rt.Model:
    shortlist = v.once("shortlist", lambda: [v.models.model(t) for t in v.given["shortlist"]])
    return extreme(shortlist, key=lambda model: model.score(criterion))


def _in_units(factor: float) -> Callable[[Variant], float]:
    """AIC once the RSS has been multiplied by `factor`."""
    return _of_model(lambda n, rss, p: score("aic", n, rss * factor, p))


def _with_jacobian(times: float) -> Callable[[Variant], float]:
    return lambda v: _aic(v) + times * v.models.design.y.sum()


def _noise_columns(v: Variant) -> Figures:
    """The master's cell above q9."""
    best, rng, rises = v.models.best("aic"), np.random.default_rng(0), []
    for _ in range(10):
        data = v.data.assign(noise=rng.normal(size=len(v.data)))
        noisy = rt.all_subsets(f"{v.formula} + noise", data).model([*best.terms, "noise"])
        rises.append(noisy.score("aic") - best.score("aic"))
    return {"changes in AIC": ", ".join(f"{rise:.2f}" for rise in rises)}


def _choices(v: Variant) -> Figures:
    """The master's cell above q10."""
    labels = {"r2": "R²", "adj_r2": "adjusted R²", "aic": "AIC", "aicc": "AICc", "bic": "BIC"}
    figures: Figures = {"n": len(v.data), "log n": f"{np.log(len(v.data)):.2f}"}
    for criterion, label in labels.items():
        best = v.models.best(criterion)
        figures[f"{label} chooses"] = f"{format_terms(best.terms)} (R² {best.score('r2'):.3f})"
    return figures


assignment = Assignment(
    "homework-1",
    "Homework 1: fit, size and information",
    _variant,
    [
        Number(
            "q1",
            "Adjusted R² by hand",
            answer=lambda v: v.model("model").score("adj_r2"),
            mistakes={
                Mistake(
                    "R² not adjusted",
                    "That is R² itself. It cannot fall when a predictor is "
                    "added, even a column of noise, so a higher R² is no sign of a better model.",
                ): lambda v: v.model("model").score("r2"),
                NO_INTERCEPT: lambda v: _adjusted(v, 1, v.model("model").size),
                Mistake(
                    "TSS divided by n",
                    "TSS is measured about an estimated mean, so it has one degree of freedom "
                    "fewer than n.",
                ): lambda v: _adjusted(v, 0, v.model("model").size + 1),
            },
            hints=[
                "It compares two estimates of a variance: with the predictors, and without.",
                "Divide each sum of squares by n less the number of coefficients behind it.",
            ],
            takeaway="Adjusted R² rises only if a new predictor lowers the estimate of σ².",
        ),
        Number(
            "q2",
            "AIC by hand",
            decimals=2,
            answer=_aic,
            mistakes={
                LOG10: _of_model(lambda n, rss, p: in_base_ten("aic", n, rss, p)),
                NO_INTERCEPT: lambda v: _aic(v) - 2,
                SIGMA_IN_PENALTY: lambda v: _aic(v) + 2,
                UNBIASED: _of_model(lambda n, rss, p: score("aic", n, rss * n / (n - p - 1), p)),
                Mistake(
                    "statsmodels' constant",
                    "That is statsmodels' AIC, which keeps a constant "
                    "from the likelihood. It ranks models as ours does. Use the course's form.",
                ): lambda v: _aic(v) + len(v.data) * GAUSSIAN,
                Mistake(
                    "R's constant",
                    "That is what R's AIC() prints: it keeps a constant from the "
                    "likelihood, and counts σ². Never compare AICs from different programs.",
                ): lambda v: _aic(v) + len(v.data) * GAUSSIAN + 2,
            },
            hints=[
                "AIC is a measure of misfit plus a penalty for each coefficient.",
                "The misfit is n times the natural log of the maximum-likelihood variance.",
            ],
            takeaway="This number has no meaning alone. Only differences between models matter.",
        ),
        WRITE_AICC,
        MEND_BIC,
        Choice(
            "q5",
            "Choose from a shortlist",
            answer=lambda v: _pick(v, "bic", min),
            mistakes={
                Mistake(
                    "chose by R²",
                    "That model has the smallest RSS, as the largest always does. "
                    "It would still have it if its extra predictors were pure noise.",
                ): lambda v: _pick(v, "r2", max),
                WRONG_DIRECTION: lambda v: _pick(v, "bic", max),
                Mistake(
                    "AIC for BIC",
                    "That is AIC's choice. AIC aims to predict and BIC to find the true model, so "
                    "their penalties for a coefficient differ.",
                ): lambda v: _pick(v, "aic", min),
            },
            hints=[
                "Apply your mended function to each row of the table.",
                "Among negative numbers, the smallest is the one furthest from zero.",
            ],
            takeaway="It is the best of these five on these bridges, which does not make it true.",
        ),
        Number(
            "q6",
            "AIC in other units",
            decimals=2,
            answer=_in_units(math.log(10) ** -2),
            mistakes={
                Mistake(
                    "AIC taken to be free of units",
                    "AIC does change with the response's units, "
                    "which is why its sign and size mean nothing. What happens to a residual?",
                ): _aic,
                Mistake(
                    "factor not squared",
                    "RSS is a sum of squares, so it does not scale as the residuals do.",
                ): _in_units(1 / math.log(10)),
                Mistake(
                    "factor inverted",
                    "You have scaled the wrong way. Is log₁₀ of a design time "
                    "larger or smaller than its natural log?",
                ): _in_units(math.log(10) ** 2),
            },
            hints=[
                "log₁₀ t is ln t divided by a constant.",
                "Every residual is divided by it too.",
            ],
            takeaway="Every model's AIC moves by that same amount, so the ranking stays as it was.",
        ),
        Number(
            "q7",
            "Time against log(Time)",
            decimals=2,
            answer=_with_jacobian(2),
            mistakes={
                Mistake(
                    "missing Jacobian",
                    "That AIC is for a density of log(Time). AIC compares "
                    "only models of the same response on the same cases.",
                ): _aic,
                Mistake(
                    "Jacobian's sign",
                    "The adjustment has the wrong sign. Dividing a density by "
                    "t makes it smaller. What does that do to −2 log L?",
                ): _with_jacobian(-2),
                Mistake(
                    "Jacobian not doubled", "You have the change in log L. AIC is on another scale."
                ): _with_jacobian(1),
            },
            hints=[
                "The likelihood is a product with one density for each bridge.",
                "Take −2 log of the extra factors, and add the result to your AIC from q2.",
            ],
            takeaway="Only now can the two be compared. They must also share their cases.",
        ),
        AIC_AS_A_TEST,
        Written(
            "q9",
            "Within 2 of the best",
            points=3,
            figures=_noise_columns,
            rubric=["what the experiment showed", "why it had to", "what follows for the claim"],
            hints=["What is the most that AIC can rise when one coefficient is added?"],
        ),
        Written(
            "q10",
            "Advice for the design office",
            points=3,
            figures=_choices,
            rubric=[
                "one model, with evidence from your table",
                "why the criteria can differ",
                "one thing that the analysis does not show",
            ],
            hints=["Compare the criteria's penalties for one coefficient at your n."],
        ),
    ],
)
