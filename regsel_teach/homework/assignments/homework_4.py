"""Homework 4, on lessons 8 to 10: searching, and what selection does to inference."""

from functools import cache

import numpy as np
from scipy.special import chdtrc, softmax

import regsel_teach as rt

from ..assignment import Assignment
from ..numeric import Number
from ..questions import Choice, Figures, Mistake, Written
from ..variant import Draws, Variant
from .common import some_cases
from .homework_4_functions import (
    MEND_CROSS_VALIDATION,
    WRITE_AVERAGED_SD,
    WRITE_BOUND,
    WRITE_OVERFIT,
)

#: The two years' police spending are nearly one column, which is what makes searching hard.
ALWAYS = ["Po1", "Po2", "GDP", "Ineq"]
OTHERS = ["M", "Ed", "LF", "Pop", "NW", "U1", "U2", "Prob", "Time"]
N_STEPS = 4


def _variant(draws: Draws) -> Variant:
    terms = [*ALWAYS, *draws.sample(OTHERS, 6)]
    data = some_cases(draws, "uscrime", 36, 42)[[*terms, "y"]]
    given = {"k": draws.integer(40, 400), "alpha": draws.decimal(1.2, 3.2)}
    return Variant(data, f"y ~ {' + '.join(terms)}", given)


def _best_additions(v: Variant, chosen: list[str]) -> list[str]:
    """The other terms, best first by the RSS that is left when each joins those `chosen`."""
    scored, is_chosen = v.models.scored, np.isin(v.models.terms, chosen)
    included = scored.included()
    rows = np.flatnonzero((scored.sizes == len(chosen) + 1) & included[:, is_chosen].all(axis=1))
    added = (included[rows] & ~is_chosen).argmax(axis=1)
    return [v.models.terms[place] for place in added[scored.rss[rows].argsort()]]


def _forward(v: Variant) -> list[str]:
    """Every model is fitted already, so this takes a small part of the time of `rt.stepwise`."""
    chosen: list[str] = []
    for _ in range(N_STEPS):
        chosen.append(_best_additions(v, chosen)[0])
    return chosen


def _triangular(k: int) -> int:
    return k * (k + 1) // 2


def _kept(v: Variant) -> float:
    return chdtrc(1, v.given["alpha"])


@cache
def _two_worlds() -> Figures:
    """The master's cell above q10, which is the same for every student."""
    worlds = [
        ("two matter", "found", [1, 0.5, 0, 0, 0, 0, 0, 0]),
        ("all matter", "excess_error", [0.6**j for j in range(8)]),
    ]
    labels = {"aic": "AIC", "bic": "BIC", "r2": "full model"}
    figures = {}
    for world, column, slopes in worlds:
        table = rt.simulate.selection(slopes, n_cases=[50, 500, 5000], criteria=list(labels)).table
        for n, row in table[column].unstack().iterrows():
            values = (f"{label} {row[criterion]:.3f}" for criterion, label in labels.items())
            figures[f"{world}, n = {n}: {column}"] = ", ".join(values)
    return figures


def _winner_by_aic(v: Variant) -> Figures:
    """The master's cell above q11."""
    weight = v.models.weights("aic").probabilities.max()
    return {"AIC chooses": v.models.best("aic"), "its Akaike weight": f"{weight:.4f}"}


assignment = Assignment(
    "homework-4",
    "Homework 4: searching, and after",
    _variant,
    [
        Number(
            "q1",
            "The cost of forward selection",
            answer=lambda v: 1 + _triangular(v.given["k"]),
            mistakes={
                Mistake(
                    "intercept-only model forgotten",
                    "The search starts from a model too, and it may be the best.",
                ): lambda v: _triangular(v.given["k"]),
                Mistake(
                    "path for candidates",
                    "That counts the models on the path. To take each "
                    "step, the search tries every predictor that is still out.",
                ): lambda v: v.given["k"] + 1,
                Mistake(
                    "k candidates at every step", "A predictor that is in is no longer a candidate."
                ): lambda v: v.given["k"] ** 2 + 1,
            },
            hints=["How many models are tried at the first step? At the second? At the last?"],
            takeaway="Compare that with 2ᵏ. It fits so few models that it can miss the best one.",
        ),
        Choice(
            "q2",
            "Four steps forward",
            points=2,
            answer=_forward,
            mistakes={
                Mistake(
                    "ranked one at a time",
                    "Those are the four that do best alone, and they have much the same "
                    "information. Each step asks what a term adds to those already in.",
                ): lambda v: _best_additions(v, [])[:N_STEPS],
                Mistake(
                    "best subset for forward selection",
                    "That is the best model of that size. On your data forward selection misses "
                    "it, as it never removes a term.",
                ): lambda v: v.models.best("r2", size=N_STEPS),
            },
            hints=[
                "Keep a list of the chosen terms. At each step, try it with each other term added.",
                "The candidates at one step are of one size, so the least RSS wins.",
            ],
            takeaway="Is it the best model of its size? Compare models.best_by_size().",
        ),
        WRITE_BOUND,
        WRITE_OVERFIT,
        Number(
            "q5",
            "Coverage after selection",
            answer=lambda v: 1 - 0.05 / _kept(v),
            mistakes={
                Mistake(
                    "intervals taken to survive selection",
                    "That holds over all samples. The "
                    "samples in which the predictor is kept are those in which its estimate fell "
                    "far from the truth.",
                ): lambda v: 0.95,
                Mistake(
                    "misses for coverage", "That is the share of the reported intervals that miss."
                ): lambda v: 0.05 / _kept(v),
                Mistake(
                    "joint for conditional probability",
                    "That is the chance of being kept and "
                    "covering. Take it as a share of the samples in which there is an interval to "
                    "report.",
                ): lambda v: _kept(v) - 0.05,
            },
            hints=[
                "Draw the normal curve. Mark where z is kept, and where its interval misses 0.",
                "Every sample whose interval misses is among those that are kept.",
            ],
            takeaway="The usual p-values and intervals are not valid after selection on the same "
            "data.",
        ),
        MEND_CROSS_VALIDATION,
        Number(
            "q7",
            "How sure is the winner?",
            decimals=4,
            answer=lambda v: v.models.weights("aic").probabilities.max(),
            mistakes={
                Mistake(
                    "differences not halved",
                    "AIC is on the scale of −2 log L, and a weight is on the scale of L.",
                ): lambda v: softmax(-v.models.scored.scores("aic")).max(),
                Mistake(
                    "winner taken to be certain",
                    "That is the winner's weight relative to itself. Winning does not make a "
                    "model true: there are 1,023 other models.",
                ): lambda v: 1,
            },
            hints=[
                "Subtract the least AIC from every AIC, and turn each difference into a weight.",
                "Scale the weights so that they sum to 1.",
            ],
            takeaway="Most of the weight belongs to other models. Averaging uses them too.",
        ),
        WRITE_AVERAGED_SD,
        Choice(
            "q9",
            "Selected and causal",
            options=["a", "b", "c", "d"],
            answer=lambda v: "c",
            mistakes={
                Mistake(
                    "selected taken for causal",
                    "A criterion rewards prediction, and effects "
                    "predict as well as causes do. Read how the data were made.",
                ): lambda v: "a",
                Mistake(
                    "bias taken for chance",
                    "Try it with a hundred times the cases. Does the coefficient move towards 0?",
                ): lambda v: "b",
                Mistake(
                    "criterion blamed",
                    "Try the other criteria. Is the chosen model really a poor predictor?",
                ): lambda v: "d",
            },
            hints=[
                "Among towns with the same press coverage, what do more patrols say about crime?"
            ],
            takeaway="A common effect is a collider. No criterion can tell it from a cause.",
        ),
        Written(
            "q10",
            "AIC or BIC?",
            points=3,
            figures=lambda v: _two_worlds(),
            rubric=[
                "what each does as n grows, with your figures",
                "the aim of each",
                "advice for each of the two clients",
            ],
            hints=["Put α = 2 and α = log n into your function from q4."],
        ),
        Written(
            "q11",
            "Referee a paragraph",
            points=3,
            figures=_winner_by_aic,
            rubric=["three distinct faults, a point each, with a remedy for each"],
            hints=["Look at q5, q7 and q9 again."],
        ),
    ],
)
