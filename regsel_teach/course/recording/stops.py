"""The places that a widget's controls can stop at, and which of them to keep if too many."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets
import numpy as np

from ...errors import RegselError

LISTS = (ipywidgets.Dropdown, ipywidgets.Select, ipywidgets.RadioButtons, ipywidgets.ToggleButtons)
NUMBER_SLIDERS = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.FloatLogSlider)
#: No screen has the pixels to tell more places on a slider apart.
FINEST = 5000


@dataclass(frozen=True)
class Stops:
    """A control's `values` with their `labels`, and the numbers of those that are `kept`."""

    kind: str
    labels: Sequence[Any]
    values: Sequence[Any]
    start: int
    kept: Sequence[int]

    @classmethod
    def of(cls, control: ipywidgets.Widget) -> "Stops":
        """All the stops of a control. One that is disabled keeps only the stop it is at."""
        kind, pairs = _kind_and_pairs(control)
        labels, values = zip(*pairs, strict=True)
        start = _place(control, values)
        return cls(kind, labels, values, start, [start] if control.disabled else range(len(values)))

    def place(self, control: ipywidgets.Widget) -> int:
        """The number of the stop that the control is at now."""
        return _place(control, self.values)

    def put(self, control: ipywidgets.Widget, place: int) -> None:
        """Move the control to a stop."""
        if hasattr(control, "index"):
            control.index = place
        else:
            control.value = self.values[place]

    def kept_after_move(self, before: int, after: int) -> int:
        """Which of the kept stops a move ends at. A move too short to reach the next still does."""
        onward = [place for place in self.kept if (place - before) * (after - before) > 0]
        return self.kept.index(min(onward or [before], key=lambda place: abs(place - after)))


def _kind_and_pairs(control: ipywidgets.Widget) -> tuple[str, Iterable[tuple[Any, Any]]]:
    if isinstance(control, ipywidgets.Checkbox | ipywidgets.ToggleButton):
        return "checkbox", [(False, False), (True, True)]
    if isinstance(control, NUMBER_SLIDERS):
        return "slider", [(format(x, control.readout_format), x) for x in _numbers(control)]
    if isinstance(control, (ipywidgets.SelectionSlider, *LISTS)) and control.index is not None:
        kind, options = "list" if isinstance(control, LISTS) else "slider", control.options
        if isinstance(options, Mapping):
            options = list(options.items())
        if all(isinstance(option, list | tuple) and len(option) == 2 for option in options):
            return kind, [(str(label), value) for label, value in options]
        return kind, [(str(option), option) for option in options]
    raise RegselError(
        f"Its {type(control).__name__} has no list of stops. Use a slider, a list or a tick box."
    )


def _numbers(slider: ipywidgets.Widget) -> list[Any]:
    step = slider.step or (slider.max - slider.min) / FINEST
    n_steps = math.floor((slider.max - slider.min) / step + 1e-9)
    places = range(0, n_steps + 1, math.ceil((n_steps + 1) / FINEST))
    numbers = [round(slider.min + place * step, 12) for place in places]
    if isinstance(slider, ipywidgets.FloatLogSlider):
        numbers = [slider.base**power for power in numbers]
    return sorted([slider.value, *(x for x in numbers if not math.isclose(x, slider.value))])


def _place(control: ipywidgets.Widget, values: Sequence[Any]) -> int:
    if hasattr(control, "index"):
        return int(control.index)
    return int(np.abs(np.array(values, float) - control.value).argmin())


def count_states(axes: Iterable[Stops]) -> int:
    """The number of settings of all the controls together."""
    return math.prod(len(axis.kept) for axis in axes)


def thinned(axes: Sequence[Stops], wanted: Sequence[set[int]], most: int) -> list[Stops]:
    """Take stops from the longest sliders until at most `most` states are left.

    A slider keeps its ends, its start, and the stops that are `wanted` for it.

    >>> (axis,) = thinned([Stops.of(ipywidgets.IntSlider(7, 0, 100))], [set()], most=6)
    >>> axis.kept
    [0, 7, 30, 53, 76, 100]
    """
    needed = [
        {axis.kept[0], axis.start, axis.kept[-1], *extra} if axis.kind == "slider" else {*axis.kept}
        for axis, extra in zip(axes, wanted, strict=True)
    ]
    sizes = [len(axis.kept) for axis in axes]
    while math.prod(sizes) > most:
        spare = [i for i, size in enumerate(sizes) if size > len(needed[i])]
        if not spare:
            raise RegselError(
                f"It has {count_states(axes):,} states, which cannot be thinned to {most:,}."
            )
        sizes[max(spare, key=lambda i: sizes[i])] -= 1
    return [_spread(*parts) for parts in zip(axes, needed, sizes, strict=True)]


def _spread(axis: Stops, needed: set[int], size: int) -> Stops:
    """Keep each time the stop that is farthest from those that are kept already."""
    if size == len(axis.kept):
        return axis
    places, kept = np.array(axis.kept), set(needed)
    distances = np.abs(np.subtract.outer(places, list(kept))).min(axis=1)
    while len(kept) < size:
        kept.add(farthest := int(places[distances.argmax()]))
        distances = np.minimum(distances, np.abs(places - farthest))
    return replace(axis, kept=sorted(kept))
