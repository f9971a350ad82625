"""Each widget on an exported page shows what Python shows at the same setting."""

import base64
import io

import ipywidgets
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

import regsel_teach as rt
from regsel_teach.course.recording.packing import RECORDING
from regsel_teach.course.recording.recorder import record
from regsel_teach.errors import RegselError
from regsel_teach.typeset.markup import markdown_html
from regsel_teach.widgets.canvas import new_figure
from regsel_teach.widgets.controls import slider
from regsel_teach.widgets.live import Live
from tests.course.notebooks import code, export_saved, prose, save
from tests.widgets.gallery import NAMES, build, inputs, odd_table

from .offline import PHONE, offline_page, open_file

HOST = "http://localhost/"
#: Moves a slider, and says whether the new state was shown within the same event.
SHOWN_AT_ONCE = """(input) => {
    const before = input.closest(".live").dataset.state;
    input.value = input.max;
    input.dispatchEvent(new Event("input"));
    return input.closest(".live").dataset.state !== before;
}"""
SETTLED = """() => {
    const figure = document.querySelector(".live");
    const shown = new Promise((done) => figure.addEventListener("shown", () => done()));
    live.set(figure, []);
    return shown;
}"""


@pytest.fixture(scope="module")
def available():
    return inputs("y ~ .", odd_table())


def exported(widget, folder):
    """A site with the widget, thinned about as far as it can be so that the test is quick."""
    for most_states in (8, 16, 32, 64, 128, 256):
        try:
            recording, _ = record(widget, most_states)
            break
        except RegselError as error:
            assert "cannot be thinned" in str(error)
    cells = prose("# Widget", "slide"), code("widget", {RECORDING: recording})
    return export_saved(folder / "site", save(folder / "a.ipynb", *cells))


def words(markup):
    return BeautifulSoup(markup, "html.parser").get_text().split()


def assert_shows_the_same(page, widget):
    page.evaluate(SETTLED)
    readout = widget.readout
    typeset = hasattr(readout, "_repr_markdown_")
    expected = markdown_html(readout._repr_markdown_()) if typeset else readout._repr_html_()
    assert words(page.locator(".readout").inner_html()) == words(expected)
    if widget.canvas and page.locator("canvas").is_visible():
        address = page.locator("canvas").evaluate("(canvas) => canvas.toDataURL()")
        shown = Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).convert("RGB")
        assert np.array_equal(shown, widget.canvas.image().convert("RGB"))


def follow(page, widget):
    """Set Python's controls to the labels that the page's controls show."""
    with widget.held():
        for axis, control in enumerate(widget.controls.values()):
            for shown in page.locator(f'[data-axis="{axis}"]').all()[:1]:
                if isinstance(control.value, bool):
                    control.value = shown.is_checked()
                elif isinstance(control, ipywidgets.IntSlider):
                    control.value = int(shown.get_attribute("aria-valuetext"))
                else:
                    control.label = shown.get_attribute("aria-valuetext") or shown.input_value()
    widget.refresh()


@pytest.mark.parametrize("name", NAMES)
def test_a_page_shows_pythons_picture_and_readout(name, available, browser, tmp_path):
    widget = build(name, available)
    site = exported(widget, tmp_path)
    with offline_page(browser) as page:
        # A page on a disk may show a canvas but not read it, so this one comes as from a host.
        page.route("**", lambda route: route.fulfill(path=site / route.request.url[len(HOST) :]))
        page.goto(f"{HOST}a.html")
        assert_shows_the_same(page, widget)
        for button in page.locator(".controls button").all()[-1:]:
            button.click()
            page.evaluate(SETTLED)
            follow(page, widget)
            assert_shows_the_same(page, widget)
        controls = page.locator("[data-axis]:enabled").all()
        for control, key in [
            *((control, "End") for control in controls[:4]),
            (controls[0], "Home"),
        ]:
            assert control.get_attribute("aria-label")
            control.press("Space" if control.get_attribute("type") == "checkbox" else key)
            follow(page, widget)
            assert_shows_the_same(page, widget)
    widget.close()


def test_from_a_disk_alpha_and_mu_stay_linked_on_a_slide_and_for_the_presenter(browser, tmp_path):
    widget = rt.widgets.alpha_mu(rt.all_subsets("y ~ .", rt.load_dataset("hald")))
    site = exported(widget, tmp_path)
    with offline_page(browser) as page:
        open_file(page, site / "a.slides.html")
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        before = page.locator(".picture").screenshot()
        opened.value.get_by_role("button", name="BIC", exact=True).click()
        page.locator(".readout").get_by_text(f"α = {np.log(13):.2f}").wait_for()
        assert page.locator(".picture").screenshot() != before
        alpha, mu = page.get_by_role("slider").all()
        mu.press("ArrowRight")
        assert alpha.input_value() == mu.input_value()
        page.evaluate(SETTLED)
        for control in (alpha, mu):
            assert control.get_attribute("aria-valuetext") in page.locator(".readout").inner_text()


def test_by_touch_a_move_shows_at_once_and_a_senseless_setting_hides_the_picture(browser, tmp_path):
    figure, ax = new_figure(subplot_kw={"xlim": (0, 1), "ylim": (0, 3)})

    def draw(slope):
        if slope == 0:
            raise RegselError("A slope of 0 is not allowed.")
        ax.plot([0, 1], [0, slope])
        return f"The slope is {slope}."

    site = exported(Live(draw, {"slope": slider("Slope", range(4), 2)}, figure), tmp_path)
    with offline_page(browser, PHONE, has_touch=True, is_mobile=True) as page:
        open_file(page, site / "a.html")
        control = page.get_by_role("slider", name="Slope")
        control.tap(position={"x": control.bounding_box()["width"] / 3, "y": 10})
        page.get_by_text("The slope is 1.").wait_for()
        assert control.evaluate(SHOWN_AT_ONCE)
        control.tap(position={"x": 2, "y": 10})
        page.get_by_text("A slope of 0 is not allowed.").wait_for()
        assert not page.locator("canvas").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
