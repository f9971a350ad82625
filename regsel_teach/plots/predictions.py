"""What models predict, beside what was observed, and the information that scores the forecasts."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

from ..arrays import Floats
from ..derivations.leave_one_out import forecast
from ..derivations.working import Working
from ..errors import RegselError, whole_number
from ..scores.estimates import half_widths
from ..scores.model import Model
from ..simulate.truth import Truth
from ..weights.bayes_factors import require_comparable
from .arguments import require_model
from .lines import draw_cases, ends_of, padded
from .marks import dots, draw_residuals, evenly_spaced, legend_above, size_axis
from .style import BLUE, COLOURS, GREY, INK, ORANGE, PALE, RED, SKY, axes, short_label, styled

N_NEW_CASES = 100


@styled()
def held_out(model: Model, ax: Axes | None = None) -> Axes:
    """Each case's fitted value, joined to its prediction from a fit to the other cases.

    Parameters
    ----------
    model
        From ``models.best(...)`` or ``models.model([...])``.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> rt.plots.held_out(model).get_title("left")
    'Size 2: RSS 57.9, PRESS 93.88'
    """
    require_model(model)
    if np.isnan(press := model.score("press")):
        raise RegselError(
            "A case has leverage 1, so the other cases cannot predict it. Use a smaller model."
        )
    y, shown = model.design.y, evenly_spaced(model.n_cases)
    fitted, predicted = y - model.residuals, y - model.residuals / (1 - model.leverages)
    ax = axes(ax)
    ax.plot(ends_of(y), ends_of(y), "--", color=INK, linewidth=1, label="No error")
    draw_residuals(ax, y, predicted, fitted, GREY)
    dots(ax, y[shown], fitted[shown], BLUE, size=5, label="Fitted")
    dots(ax, y[shown], predicted[shown], ORANGE, marker="D", mfc="none", mew=1.5, label="Held out")
    ax.set(xlabel=f"Observed {short_label(model.design.response)}", ylabel="Prediction")
    ax.set_title(f"Size {model.size}: RSS {model.rss:.4g}, PRESS {press:.4g}")
    ax.legend(loc="upper left")
    return ax


@styled()
def rival_fits(rivals: Mapping[str, Model], ax: Axes | None = None) -> Axes:
    """The responses in the order of the table, with a line for each model's fitted values.

    Parameters
    ----------
    rivals
        Models of the same response on the same cases, each under the label that it should have.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> rt.plots.rival_fits({"AIC": models.best("aic"), "BIC": models.best("bic")}).get_xlabel()
    'Case, in the order of the table'
    """
    if not isinstance(rivals, Mapping) or not rivals:
        raise RegselError('This needs models with labels, such as {"AIC": models.best("aic")}.')
    first = next(iter(rivals.values()))
    for model in rivals.values():
        require_comparable(model, first)
    y, shown = first.design.y, evenly_spaced(first.n_cases)
    ax = axes(ax)
    styles = zip(cycle(COLOURS), cycle(["-", "--", ":"]))
    for (name, model), (color, dashes) in zip(rivals.items(), styles, strict=False):
        label = f"{short_label(str(name))}: size {model.size}"
        ax.plot(shown + 1, (y - model.residuals)[shown], dashes, color=color, label=label)
    dots(ax, shown + 1, y[shown], INK, size=5, label="Observed")
    ax.set(xlabel="Case, in the order of the table", ylabel=short_label(first.design.response))
    size_axis(ax)
    legend_above(ax)
    return ax


@styled()
def prediction_intervals(model: Model, level: float = 0.95, ax: Axes | None = None) -> Axes:
    """Each response against its fitted value, on the prediction interval for a case like it.

    Where the intervals are much wider or narrower than the scatter, the model has the errors'
    variance wrong. Of more than 300 cases, 300 are drawn.

    Parameters
    ----------
    model
        From ``models.best(...)``, ``models.model(...)`` or any search.
    level
        The probability that an interval holds.
    ax
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.best_model("y ~ .", rt.load_dataset("hald"))
    >>> rt.plots.prediction_intervals(model).get_xlabel()
    'Fitted y'
    """
    require_model(model)
    design, shown = model.design, evenly_spaced(model.n_cases)
    weights = design.problem.case_weights
    fitted, variances = model.estimates.at(design.x[np.ix_(shown, model.estimates.columns)])
    variances += 1 if weights is None else 1 / weights[shown]
    reach, y = half_widths(model.statistics, variances, level), design.y[shown]
    outside = np.abs(y - fitted) > reach

    ax, label = axes(ax), f"{100 * level:g}% interval"
    ax.vlines(fitted, fitted - reach, fitted + reach, color=SKY, lw=3, alpha=0.6, label=label)
    ax.plot(ends_of(fitted), ends_of(fitted), color=BLUE, label="Fitted")
    dots(ax, [], [], INK, size=5, label="Observed")
    draw_cases(ax, fitted[~outside], y[~outside])
    dots(ax, fitted[outside], y[outside], RED, marker="D", size=6, label="Outside its interval")
    response = short_label(design.response)
    ax.set(xlabel=f"Fitted {response}", ylabel=response)
    legend_above(ax)
    return ax


@styled()
def forecasts(model: Model, ax: Axes | None = None) -> Axes:
    """Each response against its forecast from the other cases, with a 95% prediction interval.

    A case of leverage 1 has no forecast, and is left out.

    Parameters
    ----------
    model
        Any model.
    ax
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> rt.plots.forecasts(model).get_title("left")
    'Model of size 2'
    """
    require_model(model)
    expected = forecast(Working(model))
    possible = expected.possible_cases()
    misses, scales = expected.in_response_units()
    y, miss = model.design.y[possible], misses[possible]
    reach = stats.t.ppf(0.975, expected.freedom.value) * scales[possible]
    centre, outside = y - miss, abs(miss) > reach

    ax = axes(ax)
    ax.plot(padded(centre), padded(centre), color=GREY, linewidth=1)
    ax.vlines(centre, centre - reach, centre + reach, color=SKY, label="95% interval")
    dots(ax, centre[~outside], y[~outside], INK, size=5, label="Inside it")
    dots(ax, centre[outside], y[outside], RED, size=7, marker="D", label="Outside it")
    ax.set(xlabel="Forecast from the other cases", ylabel=short_label(model.design.response))
    ax.set_title(f"Model of size {model.size}")
    ax.legend(loc="upper left")
    return ax


@styled()
def predictive_information(
    slopes: Sequence[float],
    n_cases: int = 40,
    ax: Axes | None = None,
    *,
    runs: int = 300,
    seed: int = 0,
) -> Axes:
    """The predictive information D of models of each size, beside three estimates of it.

    The model of size p has the first p predictors of a known truth. Its D, equation (18) of Liang
    (2002), is measured on new cases. The estimates see only the fitted cases: they score those
    same cases, or leave one out as in equation (19), or use the paper's D̂′/n.

    Parameters
    ----------
    slopes
        The true slopes of independent normal predictors. The noise has standard deviation 1.
    n_cases
        The size of each sample.
    ax
        Where to draw. By default, a new figure.
    runs
        The number of samples that each curve is averaged over.
    seed
        The same seed gives the same picture.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> ax = rt.plots.predictive_information([1, 0.5, 0, 0], runs=50)
    >>> int(ax.lines[0].get_ydata().argmin())  # The size that forecasts best.
    2
    """
    truth, runs = Truth(slopes), whole_number("runs", runs, least=1)
    n = whole_number("n_cases", n_cases, least=1)
    if n < truth.n_predictors + 4:
        raise RegselError(f"With these slopes, n_cases must be at least {truth.n_predictors + 4}.")
    cases = truth.sample(runs * (n + N_NEW_CASES), seed).to_numpy()
    cases = cases.reshape(runs, n + N_NEW_CASES, -1)
    table = pd.DataFrame([_information(cases, n, size) for size in range(truth.n_predictors + 1)])

    ax = axes(ax)
    ax.plot(table["new"], color=PALE, linewidth=8, label="$D$, measured on new cases")
    ax.plot(table["left out"], "o-", color=BLUE, label=r"$\hat D$: leave one out")
    ax.plot(table["paper"], "s--", color=ORANGE, label=r"$\hat D\,'/n$: the paper's score")
    ax.plot(table["same"], "^:", color=INK, label="The fitted cases themselves")
    size_axis(ax)
    ax.set(xlabel="Predictors in the model", ylabel="−2 × mean log density")
    ax.legend(loc="upper right", ncols=2)
    return ax


def _information(cases: Floats, n: int, size: int) -> dict[str, float]:
    """D and its estimates, averaged over samples. Each sample's first n cases are fitted."""
    x, y = np.insert(cases[..., :size], 0, 1, axis=-1), cases[..., -1]
    # In these columns, which are orthonormal over the fitted cases, least squares is a dot product.
    z = x @ np.linalg.inv(np.linalg.qr(x[:, :n], mode="r"))
    gamma = np.einsum("rij,ri->rj", z[:, :n], y[:, :n])
    errors, leverages = y - np.einsum("rij,rj->ri", z, gamma), np.sum(z**2, axis=-1)
    e, h, freedom = errors[:, :n], leverages[:, :n], n - size - 1
    rss = np.sum(e**2, axis=1, keepdims=True)

    from_all = stats.t.logpdf(errors, freedom, scale=np.sqrt(rss / freedom * (1 + leverages)))
    variance = (rss - e**2 / (1 - h)) / (freedom - 1) / (1 - h)
    from_others = stats.t.logpdf(e / (1 - h), freedom - 1, scale=np.sqrt(variance))
    log_densities = {
        "new": from_all[:, n:],
        "same": from_all[:, :n],
        "left out": from_others,
        "paper": from_others - np.log(1 - h) / 2,
    }
    return {name: -2 * float(values.mean()) for name, values in log_densities.items()}
