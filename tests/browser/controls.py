"""Take every control of a widget to both its extremes, knowing nothing about the widget."""

MOST_CLICKS = 12
HANDLES = ".noUi-handle"
BUTTONS = "button, input[type=radio]"
BOXES = "input[type=checkbox]"
LISTS = "select"

APPEARANCE = """(widget) => [...widget.querySelectorAll("img, .widget-html")]
    .map((part) => part.src ?? part.textContent).join()"""


def live_widgets(notebook):
    """Each output that holds a live widget."""
    return notebook.page.locator(".jp-OutputArea-output:has(.jupyter-widgets)").all()


def controls_it_cannot_work(widget):
    """Kinds of control that `go_to_extremes` would pass over."""
    return widget.locator("input:visible, textarea:visible").evaluate_all(
        "(found) => found.map((e) => e.type).filter((t) => !['checkbox', 'radio'].includes(t))"
    )


def go_to_extremes(notebook, widget):
    """Work every control from the keyboard, and return the distinct appearances that followed."""
    seen = {widget.evaluate(APPEARANCE)}

    def press(control, key):
        if control.is_enabled():
            control.press(key)
            notebook.settle()
            seen.add(widget.evaluate(APPEARANCE))

    # Controls keep their places, so the widget also sees all of them at one extreme together.
    for key, ticked in [("End", True), ("Home", False), ("End", True)]:
        for control in widget.locator(f"{HANDLES}, {LISTS}").all():
            press(control, key)
        for box in widget.locator(BOXES).all():
            if box.is_checked() != ticked:
                press(box, "Space")
    # A button such as "Next" has reached its extreme when another press changes no text.
    for button in widget.locator(BUTTONS).all():
        for _ in range(MOST_CLICKS):
            before = widget.text_content()
            press(button, "Space")
            if widget.text_content() == before:
                break
    return seen
