"""A widget's controls, described so that a page can show them: their labels, links and buttons."""

import html
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import ipywidgets
import numpy as np
from bs4 import BeautifulSoup

from ...errors import RegselError
from ...typeset.markup import safe_html
from ...widgets.live import Live
from .stops import Stops, count_states, thinned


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
