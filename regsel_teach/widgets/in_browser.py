"""What the controls do in the browser, without waiting for the kernel.

``in_browser.js`` moves a slider when a number is typed beside it or a `MoveButton` is pressed.
A script cannot reach a slider's value, so each slider is linked to a hidden number box, which
the script fills in as a person would.
"""

import html
import json
from collections.abc import Iterable
from importlib.resources import files

import ipywidgets

from .controls import MoveButton

SCRIPT = files("regsel_teach.widgets").joinpath("in_browser.js").read_text("utf-8")
# A <script> in a widget's HTML is never run, but the handler of a style sheet is.
LOADER = f'<style onload="{html.escape(SCRIPT)}"></style>'


class InBrowser:
    """The `hidden` parts, and their `links`, that serve the controls `shown` in page order."""

    def __init__(self, shown: Iterable[ipywidgets.Widget]) -> None:
        parts = list(shown)
        self._sliders = [p for p in parts if isinstance(p, ipywidgets.SelectionSlider)]
        self._buttons = [
            p for p in parts if isinstance(p, MoveButton) and p.slider in self._sliders
        ]
        self._plan = ipywidgets.HTML()
        self._write_plan()
        script = ipywidgets.HTML(LOADER)
        self.hidden = ipywidgets.Box([script, self._plan], layout={"display": "none"})
        self.links = []
        for slider in self._sliders:
            index = ipywidgets.IntText(slider.index).add_class("regsel-index")
            self.hidden.children += (index,)
            self.links.append(ipywidgets.jslink((slider, "index"), (index, "value")))
            slider.add_class("regsel-slider")
            slider.observe(self._write_plan, "options")
        for button in self._buttons:
            button.add_class("regsel-move")

    def _write_plan(self, _change: object = None) -> None:
        labels = [
            [str(option[0] if isinstance(option, tuple) else option) for option in slider.options]
            for slider in self._sliders
        ]
        moves = [
            {"slider": self._sliders.index(button.slider), "to": button.to, "by": button.by}
            for button in self._buttons
        ]
        plan = html.escape(json.dumps({"labels": labels, "moves": moves}))
        self._plan.value = f'<div data-plan="{plan}"></div>'
