"""Homework 5, on lessons 11 to 14: checking, holding out, shrinking and learning the prior."""

import numpy as np
from scipy.special import comb

import regsel_teach as rt

from ...arrays import Floats
from ..assignment import Assignment
from ..numeric import Number
from ..questions import Choice, Figures, Mistake, Written
from ..variant import Draws, Variant
from .common import some_cases
from .homework_5_functions import (
    MEND_RIDGE,
    WRITE_COOK,
    WRITE_LASSO,
    WRITE_ONE_SE,
    WRITE_SIZE_PENALTY,
    WRITE_WEIGHTED_SLOPE,
)

#: The serum measurements that the other predictors nearly determine.
COLLINEAR = ["s1", "s2", "s3", "s4", "s5"]


def _variant(draws: Draws) -> Variant:
    data = some_cases(draws, "diabetes", 90, 130)
    given = {"term": draws.sample(COLLINEAR, 1)[0], "training": draws.integer(25, 40)}
    return Variant(data, f"y ~ {' + '.join(data.columns.drop('y'))}", given)


def _correlations(v: Variant) -> Floats:
    """The correlation matrix, with the student's term first and the response last."""
    columns = [v.given["term"], *(term for term in v.models.terms if term != v.given["term"]), "y"]
    return v.once("correlations", lambda: np.corrcoef(v.data[columns].to_numpy(float).T))


def _inflation(v: Variant) -> float:
    """A VIF is on the diagonal of the inverse of the predictors' correlation matrix."""
    return np.linalg.inv(_correlations(v)[:-1, :-1])[0, 0]


def _reweighted(v: Variant, power: int) -> Floats:
    """Each size's probability at μ = ½, times a power of the number of models of that size."""
    shares = v.once("sizes", lambda: v.models.g_posterior(mu=0.5).size_distribution.to_numpy())
    return shares * comb(len(shares) - 1, np.arange(len(shares))) ** power


def _mean_size(weights: Floats) -> float:
    return float(np.average(np.arange(len(weights)), weights=weights))


def _procedures(v: Variant) -> Figures:
    """The master's cell above q11."""
    methods = ["bic", "ridge", "lasso", "full"]
    table = rt.simulate.cross_validate(v.formula, v.data, methods, folds=10, repeats=1).table
    figures: Figures = {
        str(method): f"mse {row['mse']:.1f} ± {row['se']:.1f}, "
        f"excess {row['excess']:.1f} ± {row['excess_se']:.1f}"
        for method, row in table.iterrows()
    }
    kept = rt.lasso(v.formula, v.data).terms
    dropped = [term for term in v.models.terms if term not in kept] or ["nothing"]
    return figures | {"BIC chooses": v.models.best("bic"), "the lasso drops": ", ".join(dropped)}


def _with_useless_candidates(v: Variant) -> Figures:
    """The master's cell above q12."""
    noise = np.random.default_rng(0).normal(size=(8, len(v.data)))
    wider = v.data.assign(**{f"noise{j}": column for j, column in enumerate(noise)})
    figures = {}
    for offered, models in {"10": v.models, "18": rt.all_subsets("y ~ .", wider)}.items():
        for prior, mu in {"μ = ½": 0.5, "beta": rt.priors.beta(1, 1)}.items():
            inclusion = models.g_posterior(mu=mu).inclusion  # type: ignore[arg-type]
            real, useless = inclusion.iloc[:10].sum(), inclusion.iloc[10:].sum()
            figures[f"{offered} candidates, {prior}"] = f"real {real:.2f}, useless {useless:.2f}"
    return figures


assignment = Assignment(
    "homework-5",
    "Homework 5: every penalty is a prior",
    _variant,
    [
        Number(
            "q1",
            "An inflation factor by hand",
            decimals=2,
            answer=_inflation,
            mistakes={
                Mistake(
                    "R² for VIF",
                    "That is the share of this predictor that the others explain. The variance "
                    "of its slope depends on the share that is left.",
                ): lambda v: 1 - 1 / _inflation(v),
                Mistake(
                    "standard error for variance",
                    "That is the factor for the slope's standard error. The VIF is the factor for "
                    "its variance.",
                ): lambda v: np.sqrt(_inflation(v)),
                Mistake(
                    "response among the predictors",
                    "You have used y as one of the other columns. The response plays no part in "
                    "collinearity.",
                ): lambda v: np.linalg.inv(_correlations(v))[0, 0],
                Mistake(
                    "R² of the response",
                    "That uses the R² for y. You need the R² with your predictor as the response.",
                ): lambda v: 1 / (1 - v.models.model(v.models.terms).score("r2")),
                Mistake(
                    "one correlation for all",
                    "That uses only the nearest other predictor. Several together can determine "
                    "a column when none does alone.",
                ): lambda v: 1 / (1 - (_correlations(v)[0, 1:-1] ** 2).max()),
            },
            hints=[
                "Fit a regression in which your predictor is the response, and y is absent.",
                "What share of your predictor's sum of squares is left in the residuals?",
            ],
            takeaway="This slope is poorly known. Predictions for usual patients can still be "
            "precise.",
        ),
        WRITE_COOK,
        WRITE_WEIGHTED_SLOPE,
        Number(
            "q4",
            "The penalty of one split",
            answer=lambda v: 1 + len(v.data) / v.given["training"],
            mistakes={
                Mistake(
                    "held-out for training cases",
                    "The cost of a coefficient depends on the cases that estimate it, and not on "
                    "the cases that test it.",
                ): lambda v: 1 + len(v.data) / (len(v.data) - v.given["training"]),
                Mistake(
                    "optimism of RSS left out",
                    "That is the cost of estimating a coefficient. But RSS is also too small, by "
                    "one error variance for each coefficient.",
                ): lambda v: len(v.data) / v.given["training"],
                Mistake(
                    "share inverted",
                    "That makes the penalty smaller when there are fewer training cases. Do fewer "
                    "cases make a coefficient easier to estimate?",
                ): lambda v: 1 + v.given["training"] / len(v.data),
                Mistake(
                    "every split taken for AIC",
                    "That is the penalty of leaving one out, where nearly all the cases are used "
                    "for training.",
                ): lambda v: 2,
            },
            hints=[
                "Follow the derivation in lesson 12, with your own m.",
                "One part puts back what fitting took out of RSS. The other is the cost of n "
                "predictions from a coefficient that m cases estimated.",
            ],
            takeaway="Compare that with log n. A small training set is a large penalty, and it "
            "favours small models.",
        ),
        WRITE_ONE_SE,
        Choice(
            "q6",
            "Folds for repeated visits",
            options=["a", "b", "c", "d"],
            answer=lambda v: "b",
            mistakes={
                Mistake(
                    "rows taken as independent",
                    "Then a held-out visit has other visits of the same patient among the training "
                    "cases. Will a new patient have any?",
                ): lambda v: "a",
                Mistake(
                    "more folds taken as a remedy",
                    "Then all three other visits of that patient are always among the training "
                    "cases. The leak is as large as it can be.",
                ): lambda v: "c",
                Mistake(
                    "visits for patients",
                    "That tests a new visit of a patient whom the model has seen. The clinic asks "
                    "about new patients.",
                ): lambda v: "d",
            },
            hints=["A held-out case should be as new to the model as a future case will be."],
            takeaway="Give rt.tune the patients' labels as its folds. Hold out what will be new.",
        ),
        WRITE_LASSO,
        MEND_RIDGE,
        WRITE_SIZE_PENALTY,
        Number(
            "q10",
            "From one prior to another",
            answer=lambda v: _mean_size(_reweighted(v, -1)),
            mistakes={
                Mistake(
                    "uniform μ taken for μ = ½",
                    "That is the mean at μ = ½. A uniform μ has the same average, but it makes "
                    "the sizes equally likely, and not the models.",
                ): lambda v: _mean_size(_reweighted(v, 0)),
                Mistake(
                    "multiplied by the number of models",
                    "At μ = ½ a size already has weight in proportion to its number of models. "
                    "You have counted them twice.",
                ): lambda v: _mean_size(_reweighted(v, 1)),
                Mistake(
                    "weights not scaled",
                    "After the prior is changed, the weights no longer sum to 1.",
                ): lambda v: _reweighted(v, -1) @ np.arange(v.models.n_predictors + 1),
            },
            hints=[
                "The Bayes factors do not change. Divide by the old prior; multiply by the new.",
                "scipy.special.comb(k, p) counts the models of size p.",
            ],
            takeaway="Changing the prior on μ needs no new fit. It only moves probability between "
            "sizes.",
        ),
        Written(
            "q11",
            "Choose or shrink?",
            points=3,
            figures=_procedures,
            rubric=[
                "what the table does and does not show, with your figures",
                "what each of BIC, ridge and the lasso assumes about the slopes",
                "what a slope of zero means when predictors are collinear",
            ],
            hints=["Compare each excess with its own standard error. Then look at q1 again."],
        ),
        Written(
            "q12",
            "Eight more measurements",
            points=3,
            figures=_with_useless_candidates,
            rubric=[
                "what each prior does with the useless columns, with your figures",
                "why, in terms of the penalty",
                "what the beta prior costs, and your advice",
            ],
            hints=["Put k = 10 and k = 18 into your function from q9, with p = 3."],
        ),
    ],
)
