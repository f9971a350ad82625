"""Controls with room for their labels, and the rows that hold them."""

from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

import ipywidgets
from traitlets import TraitError

from ..errors import RegselError, finite_number
from ..escaping import as_html


def slider(
    description: str, values: Iterable[Any], value: Any, label: Callable[[Any], str] = "{:g}".format
) -> ipywidgets.SelectionSlider:
    """A slider with a list of stops. A number typed beside it moves it to the nearest.

    Parameters
    ----------
    description
        The words before the slider.
    values, value
        The stops, and the one to start at.
    label
        Gives the text that is shown for a stop.

    Examples
    --------
    >>> slider("Level", [0.9, 0.95], 0.95, "{:.0%}".format).label
    '95%'
    """
    return ipywidgets.SelectionSlider(
        options=[(label(stop), stop) for stop in values],
        value=value,
        description=description,
        style={"description_width": "initial"},
        layout={"width": "auto", "flex": "1 1 260px"},
    )


def dropdown(description: str, options: Iterable[Any], value: Any) -> ipywidgets.Dropdown:
    """A list to choose from, as wide as its text.

    Parameters
    ----------
    description
        The words before the list.
    options, value
        The values, or pairs of a label and a value, and the value to start at.

    Examples
    --------
    >>> dropdown("Direction", ["forward", "backward"], "backward").index
    1
    """
    return ipywidgets.Dropdown(
        options=list(options),
        value=value,
        description=description,
        style={"description_width": "initial"},
        layout={"width": "auto"},
    )


def checkbox(description: str, value: bool = False) -> ipywidgets.Checkbox:
    """A tick box as wide as its label.

    Parameters
    ----------
    description
        The label, which is shown as it is written.
    value
        Whether it starts ticked.

    Examples
    --------
    >>> checkbox("Show the truth").value
    False
    """
    box = ipywidgets.Checkbox(
        value,
        # Labels are searched for LaTeX twice: in their source, and then on the page.
        description=as_html(description).replace("$", "&#36;"),
        indent=False,
        layout={"width": "auto", "margin": "0 10px 0 2px"},
    )
    # ipywidgets 7 has no such arguments, and always reads a label as HTML.
    box.description_allow_html, box.tooltip = True, description
    return box


def button(description: str, action: Callable[[], object], tooltip: str = "") -> ipywidgets.Button:
    """A button as wide as its label. To move a slider, use `jump_button` or `step_button`.

    Parameters
    ----------
    description, tooltip
        The label, and what appears when the pointer rests on it.
    action
        What a press calls.

    Examples
    --------
    >>> button("Greet", lambda: print("Hello")).click()
    Hello
    """
    control = ipywidgets.Button(description=description, tooltip=tooltip, layout={"width": "auto"})
    control.on_click(lambda _: action())
    return control


class MoveButton(ipywidgets.Button):
    """A button that moves `slider` to the stop numbered `to`, or else `by` so many stops.

    In a `Live` the browser makes the move. A press that went to the kernel could overtake the
    end of a drag, which the browser holds back while the kernel is busy, and be undone by it.
    """

    def __init__(
        self, slider: ipywidgets.SelectionSlider, to: int | None, by: int, **traits: Any
    ) -> None:
        super().__init__(layout={"width": "auto"}, **traits)
        self.slider, self.to, self.by = slider, to, by
        self.on_click(MoveButton._move)

    def _move(self) -> None:
        index = self.slider.index + self.by if self.to is None else self.to
        self.slider.index = min(max(index, 0), len(self.slider.options) - 1)


def jump_button(
    description: str, slider: ipywidgets.SelectionSlider, value: Any, tooltip: str = ""
) -> MoveButton:
    """A button that moves a slider to a value.

    Parameters
    ----------
    description, tooltip
        The label, and what appears when the pointer rests on it.
    slider, value
        The slider, and where it goes. A number goes to the nearest stop.

    Examples
    --------
    >>> alpha = slider("α", [1, 2, 3], 1)
    >>> jump_button("AIC", alpha, 2).click()
    >>> alpha.value
    2
    """
    to = _stops(slider).index(_nearest_stop(slider, description, value))
    return MoveButton(slider, to, 0, description=description, tooltip=tooltip)


def step_button(description: str, slider: ipywidgets.SelectionSlider, by: int) -> MoveButton:
    """A button that moves a slider along, as far as its end.

    Parameters
    ----------
    description
        The label.
    slider, by
        The slider, and how many stops it moves. A negative number moves it back.

    Examples
    --------
    >>> size = slider("Size", [10, 20, 50], 20)
    >>> step_button("Next", size, 1).click()
    >>> size.value
    50
    """
    return MoveButton(slider, None, by, description=description)


def row(*controls: ipywidgets.Widget) -> ipywidgets.HBox:
    """Controls side by side, running on to another line where the page is narrow.

    Examples
    --------
    >>> len(row(checkbox("Data"), checkbox("Truth")).children)
    2
    """
    return ipywidgets.HBox(controls, layout={"flex_flow": "row wrap", "align_items": "center"})


def move(control: ipywidgets.ValueWidget, name: str, value: Any) -> None:
    """Set a control from Python. A slider of numbers goes to the stop nearest the value."""
    if isinstance(control, ipywidgets.SelectionSlider):
        value = _nearest_stop(control, name, value)
    try:
        control.value = value
    except TraitError as error:
        raise RegselError(f"The control '{name}' cannot be set to {value!r}. {error}") from None


def _stops(slider: ipywidgets.SelectionSlider) -> list[Any]:
    return [option[1] if isinstance(option, tuple) else option for option in slider.options]


def _nearest_stop(slider: ipywidgets.SelectionSlider, name: str, value: Any) -> Any:
    stops = _stops(slider)
    if value in stops or not isinstance(slider.value, Real):
        return value
    wanted = finite_number(name, value)
    return min(stops, key=lambda stop: abs(stop - wanted))
