"""Kullback–Leibler information: what it measures, and how well three criteria estimate it."""

import numpy as np

from ..arrays import Floats, Numbers
from ..design.problem import Fit
from ..errors import whole_number
from ..plots.lines import padded
from ..plots.marks import legend_above, size_axis
from ..plots.style import BLUE, GREEN, GREY, ORANGE, PALE, PURPLE, RED, styled
from ..scores.criteria import aic, aicc
from .canvas import new_figure
from .controls import slider
from .live import Live

RESPONSES = np.linspace(-5, 5, 401)
TRUE_SLOPES = np.array([0.8, 0.5, 0, 0, 0, 0])
SAMPLE_SIZES = (16, 20, 25, 30, 45, 70, 100)
#: The colour and marker of each estimate, and a shift sideways so that none hides another.
ESTIMATES = {
    "Misfit": (GREY, "v", 0.0),
    "AIC": (ORANGE, "s", -0.12),
    "AICc": (BLUE, "o", 0.0),
    "Leave-one-out": (PURPLE, "D", 0.12),
}


def log_normal_density(y: Numbers, mean: float, sd: float) -> Numbers:
    return -np.log(2 * np.pi * sd**2) / 2 - (y - mean) ** 2 / (2 * sd**2)


def true_density(y: Numbers) -> Numbers:
    """A mixture of two normal densities, with mean 0 and standard deviation 1."""
    main, second = (np.exp(log_normal_density(y, mean, 0.6)) for mean in (-0.4, 1.6))
    return 0.8 * main + 0.2 * second


@styled()
def kullback_leibler() -> Live:
    """Move a normal density g toward a true density f, and watch the information that is lost.

    The Kullback–Leibler information is the net area under f log(f/g). The truth is not normal, so
    the area never reaches 0. The controls are `mean` and `sd`.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.widgets.kullback_leibler().set(mean=0, sd=1)  # doctest: +ELLIPSIS
    The net area is I = 0.1... No normal density loses less.
    """
    means = np.linspace(-1, 1, 9).tolist()
    deviations = [0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2]
    f = true_density(RESPONSES)

    def losses(mean: float, sd: float) -> Floats:
        return f * (np.log(f) - log_normal_density(RESPONSES, mean, sd))

    every_curve = np.array([losses(mean, sd) for mean in means for sd in deviations])
    least = np.trapezoid(every_curve, RESPONSES).min()
    figure, (left, right) = new_figure(1, 2)
    left.fill_between(RESPONSES, f, color=PALE, label="Truth f")
    left.plot([], [], color=BLUE, label="Model g")
    left.set(xlim=(-5, 5), ylim=(0, 0.6), xlabel="A new response", ylabel="Density")
    right.axhline(0, color=GREY, linewidth=1)
    right.set(xlim=(-5, 5), ylim=(1.1 * every_curve.min(), 1.05 * every_curve.max()))
    right.set(xlabel="A new response", ylabel="f log(f/g)")
    for color, label in [(RED, "g is too low: a loss"), (GREEN, "g is too high: a gain")]:
        right.fill_between([], [], color=color, linewidth=0, label=label)
    for ax in (left, right):
        legend_above(ax)

    def draw(mean: float, sd: float) -> str:
        left.plot(RESPONSES, np.exp(log_normal_density(RESPONSES, mean, sd)), color=BLUE)
        curve = losses(mean, sd)
        right.fill_between(RESPONSES, np.maximum(curve, 0), color=RED, linewidth=0)
        right.fill_between(RESPONSES, np.minimum(curve, 0), color=GREEN, linewidth=0)
        area = np.trapezoid(curve, RESPONSES)
        verdict = " No normal density loses less." if np.isclose(area, least) else ""
        return f"The net area is I = {area:.3f}.{verdict}"

    controls = {
        "mean": slider("Mean of g", means, 0.75),
        "sd": slider("Standard deviation of g", deviations, 1.25),
    }
    alt = (
        "Left: a skewed true density f, and a normal density g. Right: f times the log of f over "
        "g, whose area above zero is always larger than its area below zero."
    )
    return Live(draw, controls, figure, alt=alt)


def average_scores(n: int, runs: int, seed: int) -> dict[str, Floats]:
    """Twice the information lost, and its estimates, for the first 0, 1, 2 … predictors.

    The errors have variance 1. Each estimate is −2 log L plus its penalty, minus −2 log f for
    the truth f, which criteria drop because all models share it. Taking that term from the same
    sample leaves the averages as they are, and removes most of the simulation's noise.
    """
    rng = np.random.default_rng([seed, n])
    x = rng.standard_normal((n, len(TRUE_SLOPES)))
    basis = np.linalg.qr(np.column_stack([np.ones(n), x])).Q
    # Uncorrelated predictors of variance 1 make the worlds of different n comparable.
    mean = np.sqrt(n) * basis[:, 1:] @ TRUE_SLOPES
    errors = rng.standard_normal((runs, n))
    y, shared_noise = mean + errors, np.sum(errors**2, axis=1) - n
    rows = []
    for n_coefficients in range(1, basis.shape[1] + 1):
        columns = basis[:, :n_coefficients]
        fitted, leverages = y @ columns @ columns.T, np.sum(columns**2, axis=1)
        rss = np.sum((y - fitted) ** 2, axis=1)
        misfit, fit = n * np.log(rss / n), Fit(n, n_coefficients - 1, rss, tss=None)
        on_new_data = misfit + (n + np.sum((fitted - mean) ** 2, axis=1)) / (rss / n) - n
        # Each case is scored by the maximum-likelihood fit to the other n − 1.
        held_out = (y - fitted) / (1 - leverages)
        variances = (rss[:, None] - held_out * (y - fitted)) / (n - 1)
        left_out = np.sum(np.log(variances) + held_out**2 / variances, axis=1) - n
        for_variance = 2  # The package's AIC leaves out σ², which every model has.
        aics = aic(fit) + for_variance, aicc(fit) + for_variance
        estimates = np.array([misfit, *aics, left_out]) - shared_noise
        rows.append([on_new_data.mean(), *estimates.mean(axis=1)])
    return dict(zip(["Target", *ESTIMATES], np.transpose(rows), strict=True))


@styled()
def information_estimates(runs: int = 5000, seed: int = 0) -> Live:
    """Compare AIC, AICc and leave-one-out with the Kullback–Leibler information they estimate.

    The truth is known: of six predictors, only the first two matter. The models have the first 0
    to 6 of them. Li (2017) states that AICc has a smaller bias than AIC, and this shows it. The
    control is `cases`.

    Parameters
    ----------
    runs
        The number of simulated samples that are averaged.
    seed
        Fixes the random numbers.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.widgets.information_estimates(runs=200).set(cases=45)  # doctest: +ELLIPSIS
    With 45 cases and all 6 predictors, the target is ...
    """
    runs, seed = whole_number("runs", runs, least=1), whole_number("seed", seed)
    scores = {n: average_scores(n, runs, seed) for n in SAMPLE_SIZES}
    sizes = np.arange(len(TRUE_SLOPES) + 1)

    figure, (left, right) = new_figure(1, 2)
    everything = np.array([list(of_n.values()) for of_n in scores.values()])
    biases = everything[:, 1:] - everything[:, :1]
    for ax, values in [(left, everything), (right, biases)]:
        ax.set(xlim=(-0.4, sizes[-1] + 0.4), ylim=padded(values, 0.05))
        ax.set_xlabel("Size p (the true model has 2)")
        size_axis(ax)
    left.set(title="The target and its estimates", ylabel="Average over the samples")
    right.set(title="Bias", ylabel="Estimate − target")
    right.axhline(0, color=PALE, linewidth=7, zorder=0)
    left.plot([], [], color=PALE, linewidth=7, label="Target: 2 × information lost")
    for name, (color, marker, _) in ESTIMATES.items():
        left.plot([], [], color=color, marker=marker, markersize=5, linewidth=1.2, label=name)
    figure.legend(loc="outside upper center", ncols=5)

    def draw(cases: int) -> str:
        now = scores[cases]
        target = now["Target"]
        left.plot(sizes, target, color=PALE, linewidth=7)
        for name, (color, marker, shift) in ESTIMATES.items():
            style = {"color": color, "marker": marker, "markersize": 5, "linewidth": 1.2}
            left.plot(sizes + shift, now[name], **style)
            right.plot(sizes + shift, now[name] - target, **style)
        plain, corrected, left_out = (now[name][-1] for name in ("AIC", "AICc", "Leave-one-out"))
        return (
            f"With {cases} cases and all {sizes[-1]} predictors, the target is {target[-1]:.1f}. "
            f"On average AIC gives {plain:.1f}, AICc {corrected:.1f} and "
            f"leave-one-out {left_out:.1f}."
        )

    alt = (
        "Average scores against model size, and their biases. The misfit and AIC are too low for "
        "large models, AICc follows the target, and leave-one-out is too high in small samples."
    )
    return Live(draw, {"cases": slider("Cases n", SAMPLE_SIZES, 20)}, figure, alt=alt)
