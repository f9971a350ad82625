"""Sliders and their buttons as people use them: typing, clicking about, and not waiting."""

import pytest

from .controls import HANDLES, live_widgets

WIDGET = """import time
from regsel_teach.widgets.controls import jump_button, row, slider, step_button
from regsel_teach.widgets.live import Live

def draw(size, shift):
    time.sleep(pause)
    return f"Size {size}, shift {shift}."

pause = 0
size = slider("Size", range(0, 5001, 100), 1000, "{:,}".format)
shift = slider("Shift", [-1, -0.5, 0, 0.5, 1], 0, lambda x: f"{x:g}".replace("-", "−"))
rows = [row(size, shift), row(jump_button("Small", size, 200), step_button("More", size, 1))]
Live(draw, {"size": size, "shift": shift}, rows=rows)"""


@pytest.fixture
def notebook(lab):
    return lab.run(WIDGET)


def shown(notebook):
    notebook.settle()
    (widget,) = live_widgets(notebook)
    numbers = widget.locator(".widget-readout").all_inner_texts()
    return [*numbers, widget.locator("p").inner_text()]


def test_typing_and_the_arrow_keys_move_a_slider(notebook):
    page = notebook.page
    for slider, typed, key, expected in [
        (0, "2,480", "Enter", ["2,500", "0", "Size 2500, shift 0."]),
        (1, "-0,4", "Tab", ["2,500", "−0.5", "Size 2500, shift -0.5."]),
        (1, "add", "Enter", ["2,500", "−0.5", "Size 2500, shift -0.5."]),
        (1, "1", "Escape", ["2,500", "−0.5", "Size 2500, shift -0.5."]),
        (0, "1e9", "Enter", ["5,000", "−0.5", "Size 5000, shift -0.5."]),
    ]:
        page.locator(".widget-readout").nth(slider).click()
        page.keyboard.type(typed)
        page.keyboard.press(key)
        assert shown(notebook) == expected
    assert notebook.cells.count() == 1

    page.locator(".slider-container").last.click()  # Its middle, which is 0.
    assert shown(notebook)[1] == "0"
    page.keyboard.press("ArrowRight")
    assert shown(notebook) == ["5,000", "0.5", "Size 5000, shift 0.5."]
    assert notebook.errors() == []


def test_a_press_after_a_drag_counts_while_the_kernel_is_busy(notebook):
    page = notebook.page
    notebook.evaluate("(pause := 1)")
    page.locator(HANDLES).first.hover()
    box = page.locator(".slider-container").first.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=8)
    page.mouse.up()
    for name in ["Small", "More", "More"]:
        page.get_by_role("button", name=name, exact=True).click()
    assert shown(notebook) == ["400", "0", "Size 400, shift 0."]
    assert notebook.errors() == []
