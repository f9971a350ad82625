"""Forecasts of cases that a model has not seen, and the predictive information that scores them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

from ..arrays import Floats
from ..derivations.leave_one_out import forecast
from ..derivations.working import Working
from ..errors import RegselError, whole_number
from ..scores.model import Model
from ..simulate.truth import Truth
from .arguments import require_model
from .lines import padded
from .marks import dots
from .scores import size_axis
from .style import BLUE, GREY, INK, ORANGE, PALE, RED, SKY, axes, short_label, styled

N_NEW_CASES = 100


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
