"""A widget's controls, described so that a page can show them: their stops, links and buttons."""

import html
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets
import numpy as np
from bs4 import BeautifulSoup

from ...errors import RegselError
from ...typeset.markup import safe_html
from ...widgets.live import Live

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


class Panel:
    """The controls of a widget. Each is an axis, and a state is a stop on every axis.

    If there are more than `most_states`, the sliders lose stops. `remarks` say what was lost.
    """

    def __init__(self, widget: Live, most_states: int) -> None:
        self.widget = widget
        self.controls = list(widget.controls.values())
        self.axes = whole = [Stops.of(control) for control in self.controls]
        self.order = list(range(len(whole)))
        self.remarks: list[str] = []
        self._starts = [axis.start for axis in whole]
        if count_states(whole) > most_states:
            targets = [self._press(button, self._starts) for button in self._buttons()]
            wanted = [{target[i] for target in targets} for i in range(len(whole))]
            self.axes = thinned(whole, wanted, most_states)
            self.remarks.append(
                f"is thinned from {count_states(whole):,} states to {count_states(self.axes):,}."
            )

    @property
    def sizes(self) -> list[int]:
        return [len(axis.kept) for axis in self.axes]

    @property
    def start(self) -> list[int]:
        """Which of its kept stops each control is at."""
        return [axis.kept.index(axis.start) for axis in self.axes]

    @property
    def strides(self) -> list[int]:
        """What a step along each axis adds to a state's number."""
        sizes = [self.sizes[axis] for axis in self.order]
        return [math.prod(sizes[self.order.index(axis) + 1 :]) for axis in range(len(sizes))]

    def states(self) -> Iterator[list[int]]:
        """Every state, by its number. The last axis in `order` changes fastest."""
        axes = list(zip(self.axes, self.strides, strict=True))
        for number in range(count_states(self.axes)):
            yield [axis.kept[number // stride % len(axis.kept)] for axis, stride in axes]

    def values(self, state: Sequence[int] | None = None) -> dict[str, Any]:
        """What `draw` takes in a state, or at the start."""
        places = zip(self.widget.controls, self.axes, state or self._starts, strict=True)
        return {name: axis.values[place] for name, axis, place in places}

    def describe(self) -> tuple[list[list[dict[str, Any]]], list[list[int]]]:
        """The rows of controls, and for each button the state that it leads to from each state."""
        moves: list[list[int]] = []
        rows = [[self._describe(part, moves) for part in row] for row in _rows(self.widget.rows)]
        return [shown for row in rows if (shown := [part for part in row if part])], moves

    def _describe(self, part: ipywidgets.Widget, moves: list[list[int]]) -> dict[str, Any]:
        if isinstance(part, ipywidgets.HTML | ipywidgets.HTMLMath):
            return {"kind": "text", "label": safe_html(part.value)}
        if isinstance(part, ipywidgets.Label):
            return {"kind": "text", "label": safe_html(html.escape(part.value))}
        label = getattr(part, "description", "")
        label = safe_html(
            label if getattr(part, "description_allow_html", 0) else html.escape(label)
        )
        about = {"label": label, "name": BeautifulSoup(label, "html.parser").get_text()}
        if isinstance(part, ipywidgets.Button) and self._moves_controls(part):
            moves.append([self._state_after(part, state) for state in self.states()])
            return about | {"kind": "button", "move": len(moves) - 1, "tooltip": part.tooltip}
        if (number := self._axis_of(part)) is not None:
            own, kept = Stops.of(part), self.axes[number].kept
            stops = [own.labels[place] for place in kept]
            about["name"] = about["name"] or list(self.widget.controls)[number]
            return about | {
                "kind": own.kind,
                "axis": number,
                "stops": stops,
                "disabled": part.disabled,
            }
        name = about["name"] or type(part).__name__
        self.remarks.append(f"is without '{name}', which is not a control and moves none.")
        return {}

    def _axis_of(self, part: ipywidgets.Widget) -> int | None:
        """A control's own axis, or that of the control which it is linked to."""
        if part in self.controls:
            return self.controls.index(part)
        for link in self.widget.links:
            ends = link.source[0], link.target[0]
            for number, control in enumerate(self.controls):
                if {part, control} == set(ends) and _has_stops(part, self.axes[number]):
                    return number
        return None

    def _buttons(self) -> list[ipywidgets.Button]:
        parts = itertools.chain.from_iterable(_rows(self.widget.rows))
        return [part for part in parts if isinstance(part, ipywidgets.Button)]

    def _moves_controls(self, button: ipywidgets.Button) -> bool:
        trials = [self._starts, *([axis.kept[end] for axis in self.axes] for end in (0, -1))]
        return any(self._press(button, state) != state for state in trials)

    def _state_after(self, button: ipywidgets.Button, state: Sequence[int]) -> int:
        moves = zip(self.axes, state, self._press(button, state), strict=True)
        kept = [axis.kept_after_move(before, after) for axis, before, after in moves]
        return int(np.dot(kept, self.strides))

    def _press(self, button: ipywidgets.Button, state: Sequence[int]) -> list[int]:
        """Where a button takes the controls. They are then put back."""
        with self.widget.held():
            self._put(state)
            button.click()
            after = [axis.place(c) for axis, c in zip(self.axes, self.controls, strict=True)]
            self._put(self._starts)
        return after

    def _put(self, state: Sequence[int]) -> None:
        for axis, control, place in zip(self.axes, self.controls, state, strict=True):
            axis.put(control, place)


def _has_stops(part: ipywidgets.Widget, like: Stops) -> bool:
    try:
        return len(Stops.of(part).values) == len(like.values)
    except RegselError:
        return False


def _rows(parts: Sequence[ipywidgets.Widget]) -> Iterator[list[ipywidgets.Widget]]:
    for part in parts:
        if isinstance(part, ipywidgets.VBox):
            yield from _rows(part.children)
        elif isinstance(part, ipywidgets.Box):
            yield list(itertools.chain.from_iterable(_rows(part.children)))
        else:
            yield [part]
