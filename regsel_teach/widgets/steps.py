"""A derivation, revealed one step at a time."""

from typing import Any

from ..derivations.derivation import Derivation
from ..plots.arguments import require
from .controls import checkbox, row, slider, step_button
from .live import Live


class _Reveal(Live):
    """A page with no kernel has no Next button, so it gets the whole derivation."""

    whole: Derivation

    def _still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return {"text/plain": repr(self.whole), "text/markdown": self.whole._repr_markdown_()}, {}


def derivation_steps(derivation: Derivation) -> Live:
    """Walk through a derivation, so that a reader or a class can guess each step first.

    Parameters
    ----------
    derivation
        From `derive`. The widget opens on its idea and the numbers that it starts from.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> widget = rt.widgets.derivation_steps(rt.derive("adj_r2", model))
    >>> widget.set(step=2).readout.steps[0].formula
    'σ̂²₀ = TSS/(n − 1)'
    >>> widget.close()
    """
    require(derivation, Derivation, 'a derivation, such as rt.derive("aic", model)')
    last = len(derivation.steps)
    step = slider("Step", range(last + 1), 0, lambda number: f"{number} of {last}")
    step.layout.margin = "2px 2px 2px 14px"
    keep = checkbox("Keep earlier steps")

    def draw(step: int, keep_earlier: bool) -> Derivation:
        return derivation.up_to(step, keep_earlier)

    controls = row(step_button("Back", step, -1), step_button("Next", step, 1), step, keep)
    widget = _Reveal(draw, {"step": step, "keep_earlier": keep}, rows=[controls], typeset=True)
    widget.whole = derivation
    return widget
