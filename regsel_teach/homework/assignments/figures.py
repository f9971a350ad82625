"""What each student saw above a written question, computed again for the marker.

Each function repeats a cell of a master notebook, and must change with it.
"""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import regsel_teach as rt

from ...display import format_terms
from ..variant import Variant

Figures = dict[str, Any]


def noise_columns(v: Variant) -> Figures:
    """Homework 1, q9."""
    best, rng, rises = v.models.best("aic"), np.random.default_rng(0), []
    for _ in range(10):
        data = v.data.assign(noise=rng.normal(size=len(v.data)))
        noisy = rt.all_subsets(f"{v.formula} + noise", data).model([*best.terms, "noise"])
        rises.append(noisy.score("aic") - best.score("aic"))
    return {"changes in AIC": ", ".join(f"{rise:.2f}" for rise in rises)}


def choices(v: Variant) -> Figures:
    """Homework 1, q10."""
    labels = {"r2": "R²", "adj_r2": "adjusted R²", "aic": "AIC", "aicc": "AICc", "bic": "BIC"}
    figures: Figures = {"n": len(v.data), "log n": f"{np.log(len(v.data)):.2f}"}
    for criterion, label in labels.items():
        best = v.models.best(criterion)
        figures[f"{label} chooses"] = f"{format_terms(best.terms)} (R² {best.score('r2'):.3f})"
    return figures


def cp_by_size(v: Variant) -> Figures:
    """Homework 2, q9."""
    table = v.models.best_by_size(["cp"])
    return {
        "n": len(v.data),
        "lowest Cp": v.models.best("cp"),
        "Cp for p = 0, 1, 2, …": ", ".join(f"{cp:.2f}" for cp in table["cp"]),
    }


def three_errors(v: Variant) -> Figures:
    """Homework 2, q10."""
    winner, n = v.models.best("press"), len(v.data)
    everyone = rt.load_dataset("diabetes")[v.data.columns]
    others = pd.concat([everyone, v.data]).drop_duplicates(keep=False)
    mean_squares = {
        "fitted": winner.rss / n,
        "left out (PRESS)": winner.score("press") / n,
        "new patients": np.mean((others["y"] - winner.fit().predict(others)) ** 2),
    }
    return {label: f"{np.sqrt(value):.1f}" for label, value in mean_squares.items()}


def mean_sizes(v: Variant) -> Figures:
    """Homework 3, q9."""
    hers = rt.all_subsets(v.formula, v.data.assign(steam=v.data["steam"] / v.given["factor"]))
    figures: Figures = {"her units are larger by": v.given["factor"]}
    for whose, models in [("the student's", v.models), ("hers", hers)]:
        posteriors = {"μ = ½": models.posterior(mu=0.5), "α = 2": models.posterior(alpha=2)}
        for prior, posterior in posteriors.items():
            shares = posterior.size_distribution
            mean = np.average(shares.index, weights=shares)
            figures[f"mean size at {prior}, {whose}"] = f"{mean:.2f}"
    return figures


def sampler_run(v: Variant) -> Figures:
    """Homework 3, q10."""
    exact = v.models.posterior(alpha=v.given["alpha"])
    sample = rt.sample_models(v.formula, v.data, alpha=v.given["alpha"], method="metropolis")
    gaps = (sample.inclusion - exact.inclusion).abs()
    return {
        "the best model's probability": exact.probability(exact.best),
        "its share of the draws": sample.probability(exact.best),
        "largest error in an inclusion probability": gaps.max(),
    }


@cache
def two_worlds() -> Figures:
    """Homework 4, q10, which is the same for every student."""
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


def winner_by_aic(v: Variant) -> Figures:
    """Homework 4, q11."""
    weight = v.models.weights("aic").probabilities.max()
    return {"AIC chooses": v.models.best("aic"), "its Akaike weight": f"{weight:.4f}"}


def procedures(v: Variant) -> Figures:
    """Homework 5, q11."""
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


def with_useless_candidates(v: Variant) -> Figures:
    """Homework 5, q12."""
    noise = np.random.default_rng(0).normal(size=(8, len(v.data)))
    wider = v.data.assign(**{f"noise{j}": column for j, column in enumerate(noise)})
    figures = {}
    for offered, models in {"10": v.models, "18": rt.all_subsets("y ~ .", wider)}.items():
        for prior, mu in {"μ = ½": 0.5, "beta": rt.priors.beta(1, 1)}.items():
            inclusion = models.g_posterior(mu=mu).inclusion  # type: ignore[arg-type]
            real, useless = inclusion.iloc[:10].sum(), inclusion.iloc[10:].sum()
            figures[f"{offered} candidates, {prior}"] = f"real {real:.2f}, useless {useless:.2f}"
    return figures
