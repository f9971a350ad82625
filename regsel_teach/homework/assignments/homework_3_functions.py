"""The functions that students write or mend in homework 3."""

import math
from typing import Any

import numpy as np
from scipy.special import expit, logit, softmax

from ...arrays import Floats
from ...priors.slopes import log_marginal
from ...weights.weighting import log_odds_from_alpha
from ..numeric import Function
from ..questions import Mistake
from ..variant import Draws
from .common import LOG10, NO_INTERCEPT, ODDS, SD_AND_VARIANCE, one_fit


def _link(draws: Draws) -> dict[str, Any]:
    alpha, n = draws.decimal(0, 4, 1), draws.integer(10, 30)
    return {"alpha": alpha, "n_cases": n, "sigma2_full": draws.decimal(0.05, 0.8)}


def _log_weight(n: int, rss: float, p: int, log_odds: float) -> float:
    return p * log_odds + log_marginal(rss, n, p + 1)


def _far_from_zero(draws: Draws) -> dict[str, Any]:
    """Log weights as large samples give them: e to their power underflows or overflows."""
    level = draws.integer(800, 5000) * (-1) ** draws.integer(0, 1)
    return {"log_weights": draws.decimals(4, level - 2, level + 2)}


def _relative(log_weights: Floats) -> Floats:
    return np.exp(log_weights - log_weights.max())


def _move(draws: Draws) -> dict[str, Any]:
    return {
        "old": draws.decimal(-14, -11),
        "new": draws.decimal(-14, -11),
        "temperature": draws.decimal(1.5, 4, 1),
    }


def _capped(log_ratio: float) -> float:
    return math.exp(min(0, log_ratio))


WRITE_LOG_POSTERIOR = Function(
    "q1",
    "Write equation (10)",
    points=3,
    inputs=lambda draws: one_fit(draws) | {"mu": draws.decimal(0.1, 0.4)},
    answer=lambda n, rss, p, mu: _log_weight(n, rss, p, logit(mu)),
    mistakes={
        Mistake(
            "prior left out",
            "That is the log marginal likelihood, with no prior on the "
            "models. Leaving it out means μ = ½, which is not a neutral choice.",
        ): lambda n, rss, p, mu: _log_weight(n, rss, p, 0),
        Mistake(
            "probability for odds",
            "The prior has a factor μ for each predictor in the model, and a factor 1 − μ for "
            "each one left out. Adding a predictor changes both counts.",
        ): lambda n, rss, p, mu: _log_weight(n, rss, p, math.log(mu)),
        NO_INTERCEPT: lambda n, rss, p, mu: _log_weight(n + 1, rss, p, logit(mu)),
        Mistake(
            "π left out", "The power of π is not a constant: it depends on the model's size."
        ): lambda n, rss, p, mu: _log_weight(n, rss / math.pi, p, logit(mu)),
        LOG10: lambda n, rss, p, mu: _log_weight(n, rss, p, logit(mu)) / math.log(10),
    },
    hints=[
        "There is one term from the prior on models, and one from integrating the likelihood.",
        "Half the residual degrees of freedom appears twice. Use gammaln for log Γ.",
    ],
    takeaway="Only differences of these values matter, as with AIC.",
)

MEND_NORMALISE = Function(
    "q3",
    "Find the bug in normalising",
    points=3,
    decimals=4,
    inputs=_far_from_zero,
    answer=lambda log_weights: softmax(log_weights),
    starter=lambda log_weights: np.exp(log_weights) / np.exp(log_weights).sum(),
    mistakes={
        Mistake(
            "logs normalised",
            "You have taken shares of the logs, not of the weights. That "
            "makes all models look almost equally probable.",
        ): lambda log_weights: log_weights / log_weights.sum(),
        Mistake(
            "not normalised", "The NaNs are gone, but your probabilities do not sum to 1."
        ): _relative,
        Mistake(
            "weights reversed",
            "Your worst model has the most probability. Unlike a "
            "criterion, a log weight is better when it is higher.",
        ): lambda log_weights: softmax(-log_weights),
    },
    hints=[
        "Print np.exp(-800) and np.exp(800).",
        "Adding one constant to every log weight changes no probability. Choose it well.",
    ],
    takeaway="Work with logs until the last step.",
)

WRITE_MU = Function(
    "q4",
    "From α to μ",
    points=3,
    decimals=4,
    inputs=_link,
    answer=lambda **given: expit(log_odds_from_alpha(**given)),
    mistakes={
        ODDS: lambda **given: math.exp(log_odds_from_alpha(**given)),
        Mistake(
            "log odds for probability", "Those are log odds. Turn them into a probability."
        ): log_odds_from_alpha,
        SD_AND_VARIANCE: lambda alpha, n_cases, sigma2_full: expit(
            log_odds_from_alpha(alpha, n_cases, sigma2_full**2)
        ),
        Mistake(
            "chance of exclusion",
            "Yours rises with α. Should a larger penalty make a predictor more likely to be in?",
        ): lambda **given: expit(-log_odds_from_alpha(**given)),
        Mistake(
            "term in n left out", "Your result does not depend on n. A small term is missing."
        ): lambda alpha, n_cases, sigma2_full: expit(
            log_odds_from_alpha(alpha, n_cases, sigma2_full) + 0.5 / (n_cases - 1)
        ),
    },
    hints=[
        "The link is a straight line between α and the log odds of μ. Compute those first.",
        "If the log odds are t, the probability is 1/(1 + exp(−t)).",
    ],
    takeaway="μ_α depends on σ̂ₖ, so at a fixed α the response's units cancel.",
)

WRITE_ACCEPTANCE = Function(
    "q8",
    "Write the Metropolis rule",
    points=3,
    decimals=4,
    inputs=_move,
    always=[
        {"old": -12.5, "new": -11.0, "temperature": 2.0},
        {"old": -11.0, "new": -12.5, "temperature": 1.0},
        {"old": -11.0, "new": -12.5, "temperature": 2.0},
    ],
    answer=lambda old, new, temperature: _capped((new - old) / temperature),
    mistakes={
        Mistake(
            "ratio not capped", "Some of your probabilities are above 1."
        ): lambda old, new, temperature: math.exp((new - old) / temperature),
        Mistake(
            "ratio inverted",
            "Your chain always accepts a worse model, and sometimes rejects a better one.",
        ): lambda old, new, temperature: _capped((old - new) / temperature),
        Mistake(
            "ratio of logs",
            "You have divided the logs. The ratio of two weights comes from "
            "the difference of their logs.",
        ): lambda old, new, temperature: min(1, new / old),
        Mistake(
            "temperature ignored", "That is right only at temperature 1."
        ): lambda old, new, temperature: _capped(new - old),
        Mistake(
            "temperature inverted",
            "Your chain accepts fewer moves at a higher temperature. A higher temperature should "
            "make the models' probabilities more equal.",
        ): lambda old, new, temperature: _capped((new - old) * temperature),
    },
    hints=[
        "Write the ratio of the two tempered weights, with the proposal's in the numerator.",
        "A ratio above 1 means that the move is always accepted.",
    ],
    takeaway="The unknown normalising constant cancels, so the chain never needs all 2ᵏ models.",
)
