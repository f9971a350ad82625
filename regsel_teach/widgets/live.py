"""What every widget is: controls, a picture and a readout, kept in step by one function."""

import base64
import html
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure

from ..display import Report
from ..errors import RegselError, unknown_name
from ..plots.style import styled
from ..stills import HAS_STILL, WIDGET_VIEW
from ..typeset.fonts import maths_face, maths_style
from .canvas import CSS_PIXELS_PER_INCH, WIDTH, Canvas, still_png
from .controls import move, row
from .in_browser import InBrowser

# Widgets give their text the line height of a button, which suits neither prose nor tables.
READOUT = '<div class="jp-RenderedHTMLCommon" style="line-height:1.4;padding:0">{}</div>'
FORMULA_SIZES = "math { font-size: 1.2em } .jp-RenderedHTMLCommon:has(math) p { margin: 0.5em 0 }"
# An Image widget takes no alt text (a tooltip breaks its view), so this speaks for it.
ALT = '<div role="img" aria-label="{}"></div>'


class Live:
    """A widget. Whenever a control changes, `draw` is called with the value of each.

    Parameters
    ----------
    draw
        Takes one keyword for each control. It plots on the figure's axes, and returns the
        readout: a sentence, or an object that prints as text and as HTML, such as a `Report`.
        What it plots is removed before its next call. A call that leaves the limits, ticks,
        titles and axis labels as they were is several times quicker than one that changes them.
    controls
        The ipywidgets whose values `draw` takes, by keyword.
    figure
        From `new_figure`, with whatever never changes already drawn. Omit it for text alone.
    alt
        What the picture shows, for those who cannot see it.
    rows
        What to show above the picture, if not just the controls in a row.
    links
        Any ``jslink`` between controls, to be closed with the widget.
    typeset
        Whether the readout holds formulas. It then needs a ``_repr_markdown_``.

    Examples
    --------
    >>> from regsel_teach.widgets.canvas import new_figure
    >>> from regsel_teach.widgets.controls import slider
    >>> figure, ax = new_figure(subplot_kw={"xlim": (0, 1), "ylim": (0, 3)})
    >>> def draw(slope):
    ...     ax.plot([0, 1], [0, slope])
    ...     return f"The slope is {slope}."
    >>> line = Live(draw, {"slope": slider("Slope", [1, 2, 3], 1)}, figure, alt="A line")
    >>> line.set(slope=3)
    The slope is 3.
    >>> line.close()
    """

    def __init__(
        self,
        draw: Callable[..., Any],
        controls: Mapping[str, ipywidgets.ValueWidget],
        figure: Figure | None = None,
        *,
        alt: str = "",
        rows: Sequence[ipywidgets.Widget] | None = None,
        links: Iterable[ipywidgets.Widget] = (),
        typeset: bool = False,
    ) -> None:
        self.controls = dict(controls)
        self.alt = alt
        self.readout: Any = Report()
        self.canvas = None if figure is None else Canvas(figure)
        self._draw: Callable[..., Any] | None = draw
        self.links = list(links)
        self._typeset = typeset
        self._held = False
        self._drawn: dict[str, Any] = {}
        self._text = ipywidgets.HTML()
        self._picture = [] if figure is None else [_picture(figure)]
        self.rows = [row(*self.controls.values())] if rows is None else list(rows)
        self.box = ipywidgets.VBox(
            [*self.rows, *self._picture, self._text],
            layout={"max_width": f"{WIDTH * CSS_PIXELS_PER_INCH:.0f}px"},
        )
        in_browser = InBrowser(_family(self.box))
        if typeset:
            in_browser.hidden.children += (ipywidgets.HTML(_formula_style()),)
        self._view = ipywidgets.VBox([in_browser.hidden, self.box]).add_class("regsel-live")
        self._hidden_links = in_browser.links
        _close_with_rerun(self)
        self._show(self._values())
        for control in self.controls.values():
            control.observe(self._changed, "value")

    def set(self, /, **values: Any) -> "Live":
        """Move several controls, and draw once.

        Parameters
        ----------
        **values
            A value for any of the `controls`, by its name. A slider goes to its nearest stop.

        Examples
        --------
        >>> from regsel_teach.widgets.controls import slider
        >>> Live(lambda n: f"{n} cases", {"n": slider("n", [10, 20, 50], 10)}).set(n=45)
        50 cases
        """
        try:
            with self.held():
                for name, value in values.items():
                    if name not in self.controls:
                        raise unknown_name("control", name, self.controls)
                    move(self.controls[name], name, value)
        finally:
            self.refresh()
        return self

    @contextmanager
    def held(self) -> Iterator[None]:
        """Within this block, the controls can change and nothing is drawn.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> widget = rt.widgets.kullback_leibler()
        >>> before = repr(widget)
        >>> with widget.held():
        ...     widget.controls["sd"].value = 2
        >>> repr(widget) == before
        True
        """
        before, self._held = self._held, True
        try:
            yield
        finally:
            self._held = before

    @styled()
    def render(self, values: Mapping[str, Any]) -> Any:
        """Draw on the `canvas` for a value of each control, and return the readout.

        Parameters
        ----------
        values
            By the name of the control. The controls and the page stay as they are.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> rt.widgets.kullback_leibler().render({"mean": 1, "sd": 2})  # doctest: +ELLIPSIS
        The net area is I = 0.5...
        """
        if self._draw is None:
            raise RegselError("This widget is closed. Run its cell again.")
        with self.canvas.frame() if self.canvas else nullcontext():
            readout = self._draw(**values)
        return Report(parts=[readout]) if isinstance(readout, str) else readout

    def _values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _changed(self, _change: object) -> None:
        self.anticipate()

    def anticipate(self, /, **values: Any) -> None:
        """Draw for values that the controls are about to report, and not again when they do.

        Parameters
        ----------
        **values
            By the name of the control.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> widget = rt.widgets.kullback_leibler()
        >>> widget.anticipate(mean=1, sd=2)
        >>> widget  # doctest: +ELLIPSIS
        The net area is I = 0.5...
        """
        if (coming := self._values() | values) != self._drawn:
            self._try(coming)

    def refresh(self) -> None:
        """Draw again.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> widget = rt.widgets.kullback_leibler()
        >>> with widget.held():
        ...     widget.controls["mean"].value, widget.controls["sd"].value = 1, 2
        >>> widget.refresh()
        >>> widget  # doctest: +ELLIPSIS
        The net area is I = 0.5...
        """
        self._try(self._values())

    def _try(self, values: dict[str, Any]) -> None:
        """A setting that makes no sense is explained in place of the readout."""
        if self._held:
            return
        try:
            self._show(values)
        except RegselError as error:
            self._say(Report(parts=[str(error)]))
            for picture in self._picture:
                picture.layout.visibility = "hidden"  # It shows an earlier setting.

    def _show(self, values: dict[str, Any]) -> None:
        if self._draw is None:
            return
        self._drawn = values
        readout = self.render(values)
        if self.canvas:
            self._picture[0].value = self.canvas.jpeg()
            self._picture[0].layout.visibility = None
        self._say(readout)

    def _say(self, readout: Any) -> None:
        self.readout = readout
        alt = ALT.format(html.escape(self.alt)) if self.alt else ""
        markup = _typeset_html(readout) if self._typeset else readout._repr_html_()
        self._text.value = alt + READOUT.format(markup)

    def close(self) -> None:
        """Take the widget off the page, and let go of its figure and its data.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> widget = rt.widgets.kullback_leibler()
        >>> widget.close()
        >>> widget.controls
        {}
        """
        for widget in [*self.links, *self._hidden_links, *_family(self._view)]:
            widget.close()
        for control in self.controls.values():
            control.unobserve_all()
        # A notebook's `Out` keeps this object for good, so it must keep nothing large.
        self.box.children = self._view.children = ()
        self.canvas, self._draw, self.controls = None, None, {}
        self.rows, self.links, self._hidden_links, self._picture = [], [], [], []

    def __repr__(self) -> str:
        return repr(self.readout)

    def _repr_mimebundle_(self, **_options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live view, with a still for pages that have no kernel and text for nbval."""
        bundle, metadata = self._still()
        if self._draw:
            view = {"model_id": self._view.model_id, "version_major": 2, "version_minor": 0}
            bundle[WIDGET_VIEW], metadata[HAS_STILL] = view, True
        return bundle, metadata

    def _still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        if self.canvas is None:
            return _formatted(self.readout), {}
        png = base64.b64encode(still_png(self.canvas, self.readout)).decode("ascii")
        about = {"width": int(self._picture[0].width), "alt": self.alt}
        return {"text/plain": repr(self), "image/png": png}, {"image/png": about}


def _formatted(readout: Any) -> dict[str, str]:
    """A readout as a cell would show it. Only in Markdown does every notebook typeset formulas."""
    if hasattr(readout, "_repr_markdown_"):
        return {"text/plain": repr(readout), "text/markdown": readout._repr_markdown_()}
    return {"text/plain": repr(readout), "text/html": readout._repr_html_()}


def _typeset_html(readout: Any) -> str:
    """Formulas as MathML, which the browser draws. Few notebooks typeset LaTeX within a widget."""
    from ..typeset.markup import markdown_html

    shown = _formatted(readout)
    return shown.get("text/html") or markdown_html(shown["text/markdown"])


@cache
def _formula_style() -> str:
    return f"<style>{maths_face()} .regsel-live {{ {maths_style('')} {FORMULA_SIZES} }}</style>"


def _picture(figure: Figure) -> ipywidgets.Image:
    # With its size stated, the page does not jump while a frame loads.
    width, height = (round(inches * CSS_PIXELS_PER_INCH) for inches in figure.get_size_inches())
    return ipywidgets.Image(format="jpeg", width=width, height=height, layout={"margin": "2px 0"})


def _family(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    """A widget and all that it is made of. Layouts and styles are widgets too."""
    yield widget
    parts = [getattr(widget, "layout", None), getattr(widget, "style", None)]
    for part in filter(None, [*parts, *getattr(widget, "children", ())]):
        yield from _family(part)


#: For each notebook cell, the request that last ran it and the widgets that it made then.
_made_by_cell: dict[str, tuple[str, list[Live]]] = {}


def _close_with_rerun(widget: Live) -> None:
    """Close what the running cell made last time, since ipywidgets keeps all that is not closed."""
    request = getattr(get_ipython(), "parent_header", {})
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run = request["header"]["msg_id"]
    last_run, made = _made_by_cell.get(cell, (run, []))
    while made and run != last_run:
        made.pop().close()
    _made_by_cell[cell] = (run, [*made, widget])
