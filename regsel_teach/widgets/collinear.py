"""Two predictors that move together: each slope is lost, and their sum is not."""

import numpy as np

from ..arrays import Floats
from ..errors import whole_number
from ..kernels.triangle import triangle_of
from ..plots.lines import draw_cases
from ..plots.marks import dots, legend_above
from ..plots.style import BLUE, GREY, ORANGE, RED, styled
from .canvas import new_figure
from .controls import slider
from .live import Live

CORRELATIONS = (0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.85, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97)
CASES = (45, 100, 200, 400)
N_SAMPLES, TRUE_SLOPE, ERROR_SD = 300, 1.0, 2.0
ALT = (
    "Left: two predictors against each other. Right: the two fitted slopes from each of 300 "
    "samples. As the predictors line up, the slopes spread along a falling line, past zero."
)


def predictors(correlation: float, n_cases: int, seed: int) -> Floats:
    """Two columns with mean 0, variance 1 and exactly this correlation."""
    drawn = np.random.default_rng([seed, n_cases]).standard_normal((n_cases, 2))
    first, second = np.linalg.qr(drawn - drawn.mean(axis=0)).Q.T * np.sqrt(n_cases)
    return np.column_stack([first, correlation * first + np.sqrt(1 - correlation**2) * second])


def sampled_slopes(x: Floats, seed: int) -> Floats:
    """The least-squares slopes for many samples of the response: β + σR⁻¹z, with z normal."""
    triangle = triangle_of(x)
    triangle *= np.sign(np.diag(triangle))[:, None]  # So that the points move smoothly.
    noise = np.random.default_rng(seed).standard_normal((2, N_SAMPLES))
    return (TRUE_SLOPE + ERROR_SD * np.linalg.solve(triangle, noise)).T


@styled()
def collinearity(seed: int = 0) -> Live:
    """Make two predictors more alike, and watch their slopes scatter while their sum does not.

    Both true slopes are 1, and the errors have standard deviation 2. The controls are
    `correlation` and `cases`.

    Parameters
    ----------
    seed
        The same seed gives the same samples.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> rt.widgets.collinearity().set(correlation=0.94)  # doctest: +ELLIPSIS
    The variance inflation factor is 8.6. Each slope has standard error 0.87, and their sum 0.30...
    """
    seed = whole_number("seed", seed)
    widest = sampled_slopes(predictors(max(CORRELATIONS), min(CASES), seed), seed)
    reach = 1.04 * np.abs(widest - TRUE_SLOPE).max()
    limits = TRUE_SLOPE - reach, TRUE_SLOPE + reach
    far = 1.05 * max(np.abs(predictors(r, n, seed)).max() for r in CORRELATIONS for n in CASES)

    figure, (left, right) = new_figure(1, 2, width_ratios=[1, 1.25])
    left.set(xlim=(-far, far), ylim=(-far, far), xlabel="$x_1$", ylabel="$x_2$")
    left.set_title("The predictors")
    right.set(xlim=limits, ylim=limits, xlabel="Slope of $x_1$", ylabel="Slope of $x_2$")
    right.axhline(0, color=GREY, linewidth=1)
    right.axvline(0, color=GREY, linewidth=1)
    dots(right, [], [], BLUE, size=5, label="One sample")
    dots(right, [], [], ORANGE, size=5, marker="v", label="A wrong sign")
    dots(right, [], [], RED, size=11, marker="*", mec="white", mew=0.6, label="The truth")
    legend_above(right)

    def draw(correlation: float, cases: int) -> str:
        x = predictors(correlation, cases, seed)
        slopes = sampled_slopes(x, seed)
        wrong = (slopes < 0).any(axis=1)
        draw_cases(left, *x.T)
        dots(right, slopes[~wrong, 0], slopes[~wrong, 1], BLUE, size=4, alpha=0.5, mew=0)
        dots(
            right, slopes[wrong, 0], slopes[wrong, 1], ORANGE, size=5, marker="v", alpha=0.8, mew=0
        )
        dots(right, TRUE_SLOPE, TRUE_SLOPE, RED, size=11, marker="*", mec="white", mew=0.6)
        inflation, alone = 1 / (1 - correlation**2), ERROR_SD / np.sqrt(cases)
        return (
            f"The variance inflation factor is {inflation:.1f}. Each slope has standard error "
            f"{alone * np.sqrt(inflation):.2f}, and their sum "
            f"{alone * np.sqrt(2 / (1 + correlation)):.2f}. "
            f"In {wrong.mean():.0%} of {N_SAMPLES} samples, a slope is negative."
        )

    controls = {
        "correlation": slider("Correlation", CORRELATIONS, 0.9, "{:.2f}".format),
        "cases": slider("Cases n", CASES, 45, str),
    }
    return Live(draw, controls, figure, alt=ALT)
