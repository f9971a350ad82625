"""Homework 3, on lessons 4 to 7: the posterior over models, on some of the steam plant's months."""

import math

import numpy as np
from scipy.special import expit, logit

import regsel_teach as rt

from ...weights.weighting import alpha_from_log_odds
from ..assignment import Assignment
from ..numeric import Number
from ..questions import Choice, Figures, Mistake, Written
from ..variant import Draws, Variant
from .common import ODDS, SD_AND_VARIANCE, some_cases
from .homework_3_functions import MEND_NORMALISE, WRITE_ACCEPTANCE, WRITE_LOG_POSTERIOR, WRITE_MU

EXTRAS = ["glycerine", "wind", "days", "freezing_days", "wind_squared", "startups"]


def _variant(draws: Draws) -> Variant:
    data = some_cases(draws, "steam", 20, 22)
    small = [*draws.sample(["fatty_acid", "operating_days"], 1), "temperature"]
    given = {
        "small": small,
        "large": [*small, *draws.sample(EXTRAS, 1)],
        "mu": draws.decimal(0.1, 0.25),
        "alpha": draws.decimal(1, 2.5, 1),
        "factor": draws.integer(20, 900),
    }
    return Variant(data, "steam ~ .", given)


def _log_odds(v: Variant, prior_log_odds: float | None = None) -> float:
    """The posterior log odds of the large model against the small."""
    prior = logit(v.given["mu"]) if prior_log_odds is None else prior_log_odds
    return rt.log_bayes_factor(v.model("large"), v.model("small"), prior="liang") + prior


def _alpha_at_half(v: Variant, power: float, sigma_power: int = 2) -> float:
    """The α of μ = ½, once the variance has been multiplied by that power of the factor."""
    variance = v.models.sigma2_full * v.given["factor"] ** power
    return alpha_from_log_odds(0, len(v.data), variance ** (sigma_power / 2))


def _posterior(v: Variant) -> rt.Posterior:
    return v.once("posterior", lambda: v.models.posterior(alpha=v.given["alpha"]))


def _pseudo(v: Variant) -> float:
    return v.once("pseudo", lambda: rt.log_pseudo_bayes_factor(v.model("large"), v.model("small")))


def _as_in_the_paper(v: Variant) -> float:
    large, small = (v.model(name).score("liang_log_predictive") for name in ("large", "small"))
    return large - small


def _mean_sizes(v: Variant) -> Figures:
    """The master's cell above q9."""
    hers = rt.all_subsets(v.formula, v.data.assign(steam=v.data["steam"] / v.given["factor"]))
    figures: Figures = {"her units are larger by": v.given["factor"]}
    for whose, models in [("the student's", v.models), ("hers", hers)]:
        posteriors = {"μ = ½": models.posterior(mu=0.5), "α = 2": models.posterior(alpha=2)}
        for prior, posterior in posteriors.items():
            shares = posterior.size_distribution
            mean = np.average(shares.index, weights=shares)
            figures[f"mean size at {prior}, {whose}"] = f"{mean:.2f}"
    return figures


def _sampler_run(v: Variant) -> Figures:
    """The master's cell above q10."""
    exact = v.models.posterior(alpha=v.given["alpha"])
    sample = rt.sample_models(v.formula, v.data, alpha=v.given["alpha"], method="metropolis")
    gaps = (sample.inclusion - exact.inclusion).abs()
    return {
        "the best model's probability": exact.probability(exact.best),
        "its share of the draws": sample.probability(exact.best),
        "largest error in an inclusion probability": gaps.max(),
    }


REVERSED = Mistake("models reversed", "That is the value for the other model of the two.")

assignment = Assignment(
    "homework-3",
    "Homework 3: the posterior over models",
    _variant,
    [
        WRITE_LOG_POSTERIOR,
        Number(
            "q2",
            "One model against another",
            answer=lambda v: expit(_log_odds(v)),
            mistakes={
                ODDS: lambda v: math.exp(_log_odds(v)),
                Mistake(
                    "prior left out",
                    "You have compared the models by the Bayes factor alone. That sets μ to ½, "
                    "which is neither your prior nor a neutral one.",
                ): lambda v: expit(_log_odds(v, 0)),
                REVERSED: lambda v: expit(-_log_odds(v)),
                Mistake(
                    "log odds for probability", "Those are log odds. Two steps remain."
                ): _log_odds,
            },
            hints=[
                "The difference of the two values of equation (10) is the posterior log odds. "
                'rt.log_bayes_factor agrees with it, at μ = ½, only with prior="liang".',
                "The two probabilities must sum to 1.",
            ],
            takeaway="Among all 512 models each has far less probability. Even the best model is "
            "seldom certain.",
        ),
        MEND_NORMALISE,
        WRITE_MU,
        Number(
            "q5",
            "Is μ = ½ neutral?",
            decimals=2,
            answer=lambda v: _alpha_at_half(v, -2),
            mistakes={
                Mistake(
                    "units ignored",
                    "That is the α in the original units. At a fixed μ, the "
                    "penalty depends on them.",
                ): lambda v: _alpha_at_half(v, 0),
                Mistake(
                    "μ = ½ taken as neutral",
                    "Even prior odds do not mean no penalty. Under this "
                    "prior, the response's units set one.",
                ): lambda v: 0,
                Mistake(
                    "factor not squared", "A variance does not scale as the response does."
                ): lambda v: _alpha_at_half(v, -1),
                Mistake(
                    "factor inverted",
                    "The response was divided by the factor, so its variance falls.",
                ): lambda v: _alpha_at_half(v, 2),
                SD_AND_VARIANCE: lambda v: _alpha_at_half(v, -2, sigma_power=1),
            },
            hints=[
                "What are the log odds at μ = ½? What is σ̂²ₖ in the new units?",
                "Solve the link for α. Your function from q4 should then return ½.",
            ],
            takeaway="α is a penalty for each coefficient, not a significance level. μ = ½ can "
            "mean any penalty, depending on the units.",
        ),
        Choice(
            "q6",
            "The median-probability model",
            answer=lambda v: _posterior(v).median_model,
            mistakes={
                Mistake(
                    "most probable for median model",
                    "That is the single most probable model, which has little of the probability. "
                    "Here each term is judged by all the models that have it.",
                ): lambda v: _posterior(v).best,
                Mistake(
                    "μ = ½ for your α",
                    "That comes from μ = ½. The half in the definition is a "
                    "threshold for the posterior, not a prior.",
                ): lambda v: v.models.posterior(mu=0.5).median_model,
                Mistake(
                    "default α for your α", "That is the model at α = 2. Use your own α."
                ): lambda v: v.models.posterior().median_model,
            },
            hints=[
                "A term's inclusion probability is the total over the rows whose terms include it."
            ],
            takeaway="Two terms with the same information can divide the probability between "
            "them, so that both are below one half.",
        ),
        Number(
            "q7",
            "The pseudo-Bayes factor",
            answer=_pseudo,
            mistakes={
                Mistake(
                    "leverage term left out",
                    "That compares Liang's D̂′, which follows adjusted R². If the model is "
                    "correct, the leave-one-out density itself has about twice that penalty for a "
                    "predictor, as AIC does.",
                ): _as_in_the_paper,
                Mistake(
                    "leverage term doubled",
                    "Deleting a case scales the determinant by a square "
                    "root. What does that do to its log?",
                ): lambda v: 2 * _pseudo(v) - _as_in_the_paper(v),
                REVERSED: lambda v: -_pseudo(v),
                Mistake(
                    "factor for its log", "That is the factor itself. Give its natural log."
                ): lambda v: np.exp(_pseudo(v)),
            },
            hints=[
                "Each model's exact score is Liang's, plus a term in that model's own leverages.",
                "The term is half the sum of log(1 − h). Then take the difference of the models.",
            ],
            takeaway="This factor is the same in any units. The Bayes factor in q2, under Liang's "
            "prior, is not.",
        ),
        WRITE_ACCEPTANCE,
        Written(
            "q9",
            "Two analysts, one prior",
            points=3,
            figures=_mean_sizes,
            rubric=[
                "what changes and what does not, with your figures",
                "the cause",
                "what the analysts should do",
            ],
            hints=["What happens to equation (10) when every RSS is divided by the same number?"],
        ),
        Written(
            "q10",
            "Has the sampler failed?",
            points=3,
            figures=_sampler_run,
            rubric=[
                "what a correct sampler should do here",
                "evidence from your run",
                "how to judge a run when the exact answer cannot be computed",
            ],
            hints=["Is the sampler meant to find the best model, or to visit each in proportion?"],
        ),
    ],
)
