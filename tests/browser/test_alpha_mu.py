"""The α–μ widget in real JupyterLab, where the link between its sliders lives."""

import pytest

from .controls import HANDLES, live_widgets

SET_UP = """import gc
import regsel_teach as rt
from ipywidgets import Widget
from matplotlib.figure import Figure

def census():
    gc.collect()
    things = gc.get_objects()
    n_open = sum(issubclass(type(thing), Widget) and thing.comm is not None for thing in things)
    return n_open, sum(type(thing) is Figure for thing in things)

steam = rt.load_dataset("steam")
models = rt.all_subsets("steam ~ .", steam)"""
WIDGET = "widget = rt.widgets.alpha_mu(models)\nwidget"


def readouts(view):
    return view.locator(".widget-readout").all_text_contents()


def drag(page, handle, distances):
    """Sweep a slider's handle through these distances from where it is, without pausing."""
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    for distance in distances:
        page.mouse.move(x + distance, y, steps=12)
    page.mouse.up()


def test_each_slider_drives_the_other_and_both_come_to_rest(lab):
    notebook = lab.run(SET_UP, WIDGET, "rt.widgets.alpha_mu(models).set(alpha=5)")
    view, copy = live_widgets(notebook)
    by_alpha, by_mu = view.locator(HANDLES).all()
    assert readouts(view) == ["2.00", "0.201"]

    for handle, distances, sign in [(by_alpha, [120, -60, 80], 1), (by_mu, [40, -140, -100], -1)]:
        before, picture = float(readouts(view)[0]), view.locator("img").get_attribute("src")
        drag(notebook.page, handle, distances)
        notebook.settle()
        messages = notebook.page.evaluate("widgetMessages")
        notebook.page.wait_for_timeout(1000)
        assert notebook.page.evaluate("widgetMessages") == messages

        shown = readouts(view)
        alpha = float(notebook.evaluate("widget.controls['alpha'].value"))
        mu = float(notebook.evaluate(f"models.posterior({alpha}).mu"))
        assert sign * (alpha - before) > 1
        assert [float(text) for text in shown] == pytest.approx([alpha, mu], rel=0.02)
        assert f"At α = {shown[0]} and μ = {shown[1]}," in view.text_content()
        assert view.locator("img").get_attribute("src") != picture

    view.get_by_role("button", name="BIC").click()
    notebook.settle()
    assert readouts(view) == ["3.22", "0.121"]
    by_mu.press("ArrowRight")
    notebook.settle()
    assert "At α = 3.30 and μ = 0.116," in view.text_content()
    assert view.locator("img").evaluate("(image) => image.naturalWidth >= 2 * image.width")
    assert readouts(copy) == ["5.00", "0.0533"]
    assert notebook.errors() == []


def test_a_rerun_frees_the_last_widget_and_names_stay_as_typed(lab):
    names = ["Cost ($) per ($)", r"<b>a \(x\) b"]
    odd = f"odd = steam[['wind', 'days', 'steam']].set_axis({[*names, 'y']}, axis=1)\n"
    builder = "rt.widgets.model_builder(rt.all_subsets('y ~ .', odd))"
    notebook = lab.run(SET_UP, WIDGET, odd + builder)
    after_one = notebook.evaluate("census()")
    for _ in range(3):
        notebook.run_all()
    assert notebook.evaluate("census()") == after_one
    labels = live_widgets(notebook)[1].locator(".widget-label-basic")
    assert labels.all_inner_texts() == names
    assert notebook.errors() == []
