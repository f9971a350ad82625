"""The values of α that sliders stop at, and the buttons that jump to the named ones."""

from collections.abc import Mapping

import ipywidgets
import numpy as np
from scipy.special import expit

from ..plots.penalties import HIGHEST_ALPHA
from .controls import jump_button, row

_ROUND_VALUES = np.r_[-3:6:0.1, 6:12:0.25, 12:20:0.5, 20 : HIGHEST_ALPHA + 1].round(2) + 0.0


def alpha_grid(exact: list[float], lowest: float = -np.inf) -> list[float]:
    """Round values, finest where criteria differ, that make way for some `exact` ones."""
    clear = np.abs(np.subtract.outer(_ROUND_VALUES, exact)).min(axis=1) > 0.02
    return sorted({*_ROUND_VALUES[clear & (lowest <= _ROUND_VALUES)].tolist(), *exact})


def alpha_text(alpha: float) -> str:
    return f"{alpha:z.2f}".replace("-", "−")


def mu_text(log_odds: float) -> str:
    """μ to three figures, however near it is to 0 or 1.

    >>> [mu_text(log_odds) for log_odds in (0, -1.3772, 5.55, -230, 230)]
    ['0.500', '0.201', '0.99613', '1.3e-100', '1 − 1.3e-100']
    """
    if -9 < log_odds < 5:
        return f"{expit(log_odds):#.3g}"
    if 0 < log_odds < 9:
        return f"{expit(log_odds):.5f}"
    return f"{'1 − ' if log_odds > 0 else ''}{expit(-abs(log_odds)):.1e}"


def stop_buttons(slider: ipywidgets.SelectionSlider, stops: Mapping[str, float]) -> ipywidgets.HBox:
    """A row of buttons that each move the slider to a named α."""
    return row(
        *(
            jump_button(name, slider, alpha, f"α = {alpha_text(alpha)}")
            for name, alpha in stops.items()
        )
    )
