"""Homework 2, on lesson 3: prediction error, Cp, PRESS and FPE_α, on some diabetes patients."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import regsel_teach as rt

from ..assignment import Assignment
from ..numeric import Number
from ..questions import Choice, Figures, Mistake, Written
from ..variant import Draws, Variant
from .common import NO_INTERCEPT, NO_VARIANCE, SD_AND_VARIANCE, WRONG_DIRECTION, some_cases
from .homework_2_functions import MEND_SIZE, WRITE_FPE, WRITE_PRESS

TERMS = ["age", "sex", "bmi", "bp", "s1", "s3", "s5", "s6"]
STRONG = ["bmi", "s5"]


def _variant(draws: Draws) -> Variant:
    data = some_cases(draws, "diabetes", 50, 70)[[*TERMS, "y"]]
    # The small model underfits, so that its own variance is far from the full model's.
    small = draws.sample([term for term in TERMS if term not in STRONG], 2)
    large = [term for term in TERMS if term in small + STRONG]
    given = {"small": small, "large": large, "alpha": draws.decimal(3, 6, 1)}
    return Variant(data, f"y ~ {' + '.join(TERMS)}", given)


def _variance(v: Variant, lost: int) -> float:
    """The full model's RSS, divided by n less `lost`."""
    return v.models.sigma2_full * (len(v.data) - len(TERMS) - 1) / (len(v.data) - lost)


def _own_variance(v: Variant) -> float:
    return v.model("small").rss / v.model("small").statistics.residual_df


def _cp(v: Variant, **changes: Any) -> float:
    return rt.CRITERIA["cp"](replace(v.model("small").statistics, **changes))


def _of_patient(rule: Callable[[float, float, float], float]) -> Callable[[Variant], float]:
    """Apply a rule in y, e and h to the patient of highest leverage in the large model."""

    def value(v: Variant) -> float:
        model = v.model("large")
        i = model.leverages.argmax()
        return rule(model.design.y[i], model.residuals[i], model.leverages[i])

    return value


def _tie(v: Variant) -> float:
    """Where the two models' FPE_α cross. Each is a straight line in α."""
    at_0, at_1 = (
        v.model("small").score(rt.fpe_alpha(alpha)) - v.model("large").score(rt.fpe_alpha(alpha))
        for alpha in (0, 1)
    )
    return at_0 / (at_0 - at_1)


def _worst_of_the_table(v: Variant) -> rt.Model:
    scored = v.models.scored
    rows = scored.best_of_each_size()
    return scored.model(rows[scored.scores(rt.fpe_alpha(v.given["alpha"]), rows).argmax()])


def _cp_by_size(v: Variant) -> Figures:
    """The master's cell above q9."""
    table = v.models.best_by_size(["cp"])
    return {
        "n": len(v.data),
        "lowest Cp": v.models.best("cp"),
        "Cp for p = 0, 1, 2, …": ", ".join(f"{cp:.2f}" for cp in table["cp"]),
    }


def _three_errors(v: Variant) -> Figures:
    """The master's cell above q10."""
    winner, n = v.models.best("press"), len(v.data)
    everyone = rt.load_dataset("diabetes")[v.data.columns]
    others = pd.concat([everyone, v.data]).drop_duplicates(keep=False)
    mean_squares = {
        "fitted": winner.rss / n,
        "left out (PRESS)": winner.score("press") / n,
        "new patients": np.mean((others["y"] - winner.fit().predict(others)) ** 2),
    }
    return {label: f"{np.sqrt(value):.1f}" for label, value in mean_squares.items()}


SUBMODEL_VARIANCE = Mistake(
    "the submodel's variance",
    "You have estimated σ² from the submodel. That estimate is too large if the submodel omits a "
    "useful predictor, and it differs from model to model. Cp uses one estimate for all models.",
)
ML_VARIANCE = Mistake(
    "variance divided by n",
    "Dividing RSS by n underestimates σ², since the residuals have fewer than n degrees of "
    "freedom.",
)

assignment = Assignment(
    "homework-2",
    "Homework 2: prediction error",
    _variant,
    [
        Number(
            "q1",
            "The common variance",
            decimals=0,
            answer=lambda v: v.models.sigma2_full,
            mistakes={
                ML_VARIANCE: lambda v: _variance(v, 0),
                NO_INTERCEPT: lambda v: _variance(v, len(TERMS)),
                SD_AND_VARIANCE: lambda v: v.models.sigma2_full**0.5,
                SUBMODEL_VARIANCE: _own_variance,
            },
            hints=[
                "Which of the three models is least likely to leave out something that matters?",
                "Divide its RSS by its residual degrees of freedom.",
            ],
            takeaway="Its square root estimates the error left if the coefficients were known.",
        ),
        Number(
            "q2",
            "Cp by hand",
            decimals=2,
            answer=_cp,
            mistakes={
                SUBMODEL_VARIANCE: lambda v: _cp(v, full_variance=_own_variance(v)),
                ML_VARIANCE: lambda v: _cp(v, full_variance=_variance(v, 0)),
                NO_INTERCEPT: lambda v: _cp(v, size=v.model("small").size - 1),
                Mistake(
                    "n not subtracted",
                    "A model with no bias should score about p′. Yours is on "
                    "another scale: one term of Cp is missing.",
                ): lambda v: _cp(v) + len(v.data),
            },
            hints=[
                "Cp measures the model's RSS in units of the variance from q1, unrounded.",
                "Add the penalty for the coefficients, then subtract the number of cases.",
            ],
            takeaway="A model that leaves out nothing important has Cp near p′. Does this one?",
        ),
        WRITE_FPE,
        Number(
            "q4",
            "Leave one patient out",
            decimals=1,
            answer=_of_patient(lambda y, e, h: y - e / (1 - h)),
            mistakes={
                Mistake(
                    "fitted value for prediction",
                    "That is the fitted value, which is too close to this patient's response "
                    "because the patient was used in the fit.",
                ): _of_patient(lambda y, e, h: y - e),
                Mistake(
                    "error for prediction", "That is the error of the prediction. One step remains."
                ): _of_patient(lambda y, e, h: e / (1 - h)),
                Mistake(
                    "residual's sign",
                    "A residual is the response less the prediction. Check your sign.",
                ): _of_patient(lambda y, e, h: y + e / (1 - h)),
                Mistake(
                    "studentised for deleted residual",
                    "The square root belongs to a studentised "
                    "residual, which answers another question.",
                ): _of_patient(lambda y, e, h: y - e / (1 - h) ** 0.5),
            },
            hints=[
                "The error without the patient is the ordinary residual, enlarged by the leverage.",
                "You can test your result: drop the row, refit, and predict it.",
            ],
            takeaway="One fit gives all n of these predictions.",
        ),
        WRITE_PRESS,
        Number(
            "q6",
            "Where two models tie",
            decimals=2,
            answer=_tie,
            mistakes={
                Mistake(
                    "one charge for two predictors",
                    "α is the penalty for each coefficient. How many more has the large model?",
                ): lambda v: _tie(v) * len(STRONG),
                NO_VARIANCE: lambda v: _tie(v) * v.models.sigma2_full,
                SUBMODEL_VARIANCE: lambda v: _tie(v) * v.models.sigma2_full / _own_variance(v),
            },
            hints=["Write FPE_α for each model, set the two equal, and solve for α."],
            takeaway="That is an F statistic. So α is a threshold for F, not a significance level.",
        ),
        MEND_SIZE,
        Choice(
            "q8",
            "Choose at your own α",
            answer=lambda v: v.models.best(rt.fpe_alpha(v.given["alpha"])),
            mistakes={
                Mistake(
                    "Cp for FPE at your α",
                    "That is the choice at α = 2, which is Cp's. Your α is larger.",
                ): lambda v: v.models.best("cp"),
                NO_VARIANCE: lambda v: v.models.best(
                    rt.fpe_alpha(v.given["alpha"] / v.models.sigma2_full)
                ),
                WRONG_DIRECTION: _worst_of_the_table,
            },
            hints=[
                "All models of one size have the same penalty, so the table has the winner.",
                "Your mended function from q7 gives its size.",
            ],
            takeaway="Another sample of patients would often choose otherwise. Ask a classmate.",
        ),
        Written(
            "q9",
            "A perfect Cp",
            points=3,
            figures=_cp_by_size,
            rubric=[
                "the algebra for the full model",
                "what that means for the claim",
                "a better reading of your own table",
            ],
            hints=["Put the definition of σ̂²ₖ into the formula for Cp."],
        ),
        Written(
            "q10",
            "What error should the clinic expect?",
            points=3,
            figures=_three_errors,
            rubric=[
                "the three figures, and why they differ",
                "whether the second is honest, and why",
                "how you would get an honest figure",
            ],
            hints=[
                "Which patients were used to choose the model?",
                "An honest test uses a patient who was not used in any step of the work.",
            ],
        ),
    ],
)
