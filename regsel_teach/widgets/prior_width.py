"""A prior on g follows the strength of the fit, and so does the penalty that it implies."""

import numpy as np
from scipy.special import expit, logit, softmax

from ..arrays import Floats
from ..design.problem import Fit
from ..errors import RegselError
from ..plots.arguments import require_model
from ..plots.marks import dots, set_ticks
from ..plots.style import BLUE, GREEN, INK, ORANGE, SKY, styled
from ..priors.slopes import FixedG, MixedG, break_even, g_log_bayes_factor, hyper_g, zellner_siow
from ..scores.model import Model
from .canvas import new_figure
from .controls import dropdown, slider
from .live import Live

STOPS = (0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.97, 0.99, 0.997, 0.999)
PRIORS: dict[str, MixedG] = {"hyper-g": hyper_g(3), "Zellner–Siow": zellner_siow()}
COLOURS = {"hyper-g": BLUE, "Zellner–Siow": GREEN}
ALT = (
    "Left: the prior and the posterior of g, with a line at g = n. The posterior moves to the "
    "right as R² rises. Right: the fall in misfit that one more predictor needs. It rises slowly "
    "with R² under a prior on g, and without limit at g = n."
)


def posterior_of_g(prior: MixedG, fit: Fit, log_g: Floats) -> Floats:
    """The probability of each of some evenly spaced values of log g, given one model."""
    log_likelihood = np.array([g_log_bayes_factor(fit, g) for g in np.exp(log_g)])
    return softmax(prior.log_density(log_g, fit.n_cases) + log_likelihood)


@styled()
def learning_g(model: Model) -> Live:
    """Strengthen a model's fit, and watch the posterior of g and the penalty for another predictor.

    The model supplies n, its size and the first R². The controls are `r2` and `prior`, which is
    "hyper-g" (with a = 3) or "Zellner–Siow". The penalty is the fall in n log RSS at which one more
    column has a Bayes factor of 1.

    Parameters
    ----------
    model
        From ``models.best(...)`` or ``models.model([...])``, with at least one predictor.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> rt.widgets.learning_g(model)  # doctest: +ELLIPSIS
    With n = 13 and p = 2, F is 230 ...
    """
    require_model(model)
    n, p = model.n_cases, model.size
    if not 1 <= p <= n - 3:
        raise RegselError(f"This needs a model with 1 to {n - 3} predictor columns, not {p}.")
    own = float(np.clip(model.score("r2"), STOPS[0], STOPS[-1]))
    stops = sorted({own, *(stop for stop in STOPS if f"{stop:.3f}" != f"{own:.3f}")})
    grid = np.union1d(expit(np.linspace(logit(STOPS[0]), logit(STOPS[-1]), 160)), stops)
    needed = {name: break_even(prior, n, p, grid) for name, prior in PRIORS.items()}
    top = 1.5 * max(curve.max() for curve in needed.values())
    at_fixed = break_even(FixedG(n), n, p, grid)
    log_g = np.linspace(np.log(1e-3), np.log(1e6 * n), 240)
    g, step = np.exp(log_g), (log_g[1] - log_g[0]) / np.log(10)

    def density(prior: str, explained: float) -> Floats:
        return posterior_of_g(PRIORS[prior], Fit(n, p, 1 - explained, 1.0), log_g) / step

    figure, (belief, penalty) = new_figure(1, 2, height=3.5)
    tallest = max(density(name, stop).max() for name in PRIORS for stop in stops)
    belief.set(xscale="log", xlim=(g[0], g[-1]), ylim=(0, 1.3 * tallest), yticks=[])
    belief.set(xlabel="g", ylabel="Density of log g", title="What is learnt of g")
    belief.axvline(n, ymax=0.83, color=ORANGE, label="g = n")
    belief.plot([], [], color=INK, linestyle="--", linewidth=1.5, label="Prior")
    belief.fill_between([], [], color=SKY, alpha=0.6, linewidth=0, label="Posterior")
    belief.legend(loc="upper center", ncols=3, columnspacing=1, borderaxespad=0)
    belief.minorticks_off()

    penalty.plot(grid, np.where(at_fixed < top, at_fixed, np.nan), color=ORANGE, label="g = n")
    for (name, curve), dashes in zip(needed.items(), ("-", "--"), strict=True):
        penalty.plot(grid, curve, dashes, color=COLOURS[name], label=name)
    penalty.set(xscale="logit", xlim=(0.007, 0.9993), ylim=(0, top))
    set_ticks(penalty.xaxis, [0.01, 0.1, 0.5, 0.9, 0.99, 0.999])
    penalty.set(xlabel="R² of the model", ylabel="Fall in misfit that is needed")
    penalty.set_title("The penalty for one more predictor")
    penalty.legend(loc="upper left")

    def draw(r2: float, prior: str) -> str:
        after = density(prior, r2)
        before = np.exp(PRIORS[prior].log_density(log_g, n)) * np.log(10)
        belief.plot(g, before, color=INK, linestyle="--", linewidth=1.5)
        belief.fill_between(g, after, color=SKY, alpha=0.6, linewidth=0)
        place = np.searchsorted(grid, r2)
        learnt, fixed = needed[prior][place], at_fixed[place]
        dots(penalty, r2, learnt, COLOURS[prior], size=9)
        if fixed < top:
            dots(penalty, r2, fixed, ORANGE, size=9)
        f = r2 / p / ((1 - r2) / (n - p - 1))
        at_n = f"it must be {fixed:.1f}" if np.isfinite(fixed) else "even a perfect fit is refused"
        return (
            f"With n = {n:,} and p = {p}, F is {_rounded(f)} and the posterior of g peaks near "
            f"{_rounded(g[after.argmax()])}. One more predictor must lower the misfit by "
            f"{learnt:.1f} under {prior}. At g = n, {at_n}."
        )

    controls = {
        "r2": slider("R²", stops, own, "{:.3f}".format),
        "prior": dropdown("Prior on g", PRIORS, "hyper-g"),
    }
    return Live(draw, controls, figure, alt=ALT)


def _rounded(value: float) -> str:
    """Two significant digits, with no exponent."""
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")
