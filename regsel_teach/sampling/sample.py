"""Sample models, without listing them."""

import math
import warnings
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..design.design import Design, Options, build_design
from ..errors import RegselError, unknown_name, whole_number
from ..priors.models import BetaMu, ModelPrior
from ..priors.slopes import SlopePrior
from ..weights.bayes_factors import is_liangs
from ..weights.weighting import Weighting, boltzmann, g_prior, liang
from .chains import Chains, Target
from .diagnostics import ConvergenceWarning
from .peaks import find_peaks
from .result import ModelSample
from .samplers import Evolutionary, Metropolis

METHODS = {"emc": Evolutionary, "metropolis": Metropolis}
TARGETS = {"posterior": liang, "boltzmann": boltzmann}
FEWEST_CHAINS, MOST_CHAINS = 10, 400
FEWEST_DRAWS = 4 * FEWEST_CHAINS  # Each half of a chain needs two draws to have a variance.
MOST_DRAWS, MOST_DRAWS_TIMES_TERMS, MOST_STEPS = 5_000_000, 250_000_000, 10**10


def sample_models(
    formula: str,
    data: pd.DataFrame,
    *,
    alpha: float | None = None,
    mu: float | ModelPrior | None = None,
    g: float | SlopePrior | None = None,
    prior: str | None = None,
    target: str = "posterior",
    method: str = "emc",
    draws: int = 20_000,
    seed: int = 0,
    thin: int | None = None,
    **options: Unpack[Options],
) -> ModelSample:
    """Draw models in proportion to their weights, by Markov chain Monte Carlo.

    Parameters
    ----------
    formula, data, force, max_size, case_weights
        As in `all_subsets`.
    alpha, mu
        The penalty α or the prior inclusion probability μ. With neither, α = 2 or, under the
        g-prior, μ = ½. There `mu` may also be ``rt.priors.beta(1, 1)``.
    g
        For Zellner's g-prior, as in `Subsets.g_posterior`: a number, or a prior on g.
    prior
        ``"liang"`` or ``"g"``. By default it is the g-prior, with g = n, if `g` is given, if μ has
        a prior, or if k ≥ n − 1, where no α can free Liang's prior from the response's units.
    target
        ``"posterior"`` for equation (10) of Liang (2002), or ``"boltzmann"`` for equation (15).
    method
        ``"emc"`` is evolutionary Monte Carlo (Liang and Wong 2000, as cited by Liang 2002),
        which can cross between peaks. ``"metropolis"`` is quicker, and as good for one peak.
    draws
        How many models to keep, from all the chains together, after a warm-up.
    seed
        The same seed gives the same draws.
    thin
        The add-or-drop steps from one draw to the next. By default, one for each free term.

    Returns
    -------
    ModelSample
        Used like a posterior. It also has a `trace` and `diagnostics`.

    Warns
    -----
    ConvergenceWarning
        If the chains disagree, miss a peak that a search found, or give too few draws.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> steam = rt.load_dataset("steam")
    >>> sample = rt.sample_models("steam ~ .", steam, alpha=2, seed=0)
    >>> exact = rt.all_subsets("steam ~ .", steam).posterior(alpha=2)
    >>> sample.converged, sample.distance(exact) < 0.05, sample.best == exact.best
    (True, True, True)
    """
    for kind, name, choices in (("method", method, METHODS), ("target", target, TARGETS)):
        if str(name).lower() not in choices:
            raise unknown_name(kind, name, choices)
    draws = whole_number("draws", draws, least=FEWEST_DRAWS)
    rng = np.random.default_rng(whole_number("seed", seed))
    design = build_design(formula, data, options)
    design.require_fittable()
    weighting = _weighting(design, target.lower(), alpha, mu, g, prior)
    sample = draw_models(design, weighting, METHODS[method.lower()], draws, rng, thin)
    if not sample.converged:
        warnings.warn(sample.diagnostics.verdict, ConvergenceWarning, stacklevel=2)
    return sample


def draw_models(
    design: Design,
    weighting: Weighting,
    method: type[Metropolis],
    draws: int,
    rng: np.random.Generator,
    thin: int | None = None,
) -> ModelSample:
    """Look for the peaks, scatter some chains, and run them."""
    n_free = max(len(design.space.free), 1)
    thin = n_free if thin is None else whole_number("thin", thin, least=1)
    _check_effort(design, draws, thin)
    # More chains are quicker in NumPy, and longer ones forget their start. A larger job gets both.
    n_passes = min(draws, draws * thin / n_free)
    n_chains = min(max(round(math.sqrt(n_passes / 8)), FEWEST_CHAINS), MOST_CHAINS)
    peaks = find_peaks(target := Target(design, weighting))
    sampler = method(Chains.scattered(target, rng, n_chains))
    drawn = sampler.collect(math.ceil(draws / n_chains), thin, peaks)
    return ModelSample.of(sampler, drawn, draws, peaks)


def _weighting(
    design: Design,
    target: str,
    alpha: float | None,
    mu: Any,
    g: float | SlopePrior | None,
    prior: str | None,
) -> Weighting:
    wants_alpha = alpha is not None or target == "boltzmann"
    if prior is None:
        wants_g = g is not None or isinstance(mu, BetaMu) or (design.wide and not wants_alpha)
        prior = "g" if wants_g else "liang"
    if is_liangs(prior, g):
        return TARGETS[target](design, alpha, mu)
    if wants_alpha:
        raise RegselError(
            "α and the Boltzmann weights belong to Liang's prior. Under the g-prior, give g and mu."
        )
    return g_prior(design, g, 0.5 if mu is None else mu)


def _check_effort(design: Design, draws: int, thin: int) -> None:
    most = min(MOST_DRAWS, MOST_DRAWS_TIMES_TERMS // len(design.terms))
    if draws > most:
        raise RegselError(
            f"With {len(design.terms):,} terms the limit is {most:,} draws, not {draws:,}. For a "
            "longer run, raise thin: it takes more steps between draws, and no more memory."
        )
    if draws * thin > MOST_STEPS:
        raise RegselError(
            f"draws × thin is {draws * thin:,} steps, and the limit is {MOST_STEPS:,}, which "
            "already takes hours. Lower one of them."
        )
