"""Every lesson, opened and run in JupyterLab as a student would."""

import pytest

from regsel_teach.course.contents import FIRST_LESSON, LESSONS, lessons_in
from regsel_teach.course.notebooks import read_notebook

from .controls import controls_it_cannot_work, go_to_extremes, live_widgets

PROJECTOR_HEIGHT = (
    470  # What a 720p projector leaves, below the bars of the browser and the notebook.
)
TRUSTED = "[...panel.content.model.cells].every((cell) => cell.type !== 'code' || cell.trusted)"
TOO_WIDE = """(widget) => [...widget.querySelectorAll(".widget-box, img")]
    .some((part) => part.getBoundingClientRect().right > widget.getBoundingClientRect().right + 1
        || part.scrollWidth > part.clientWidth + 1)"""


def saved_pictures(path):
    outputs = [output for cell in read_notebook(path).cells for output in cell.get("outputs", [])]
    return sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("path", lessons_in(LESSONS), ids=lambda path: path.stem)
def test_a_lesson_reads_runs_and_responds(lab, path):
    notebook = lab.open(path.name)
    notebook.page.wait_for_function(
        "(n) => document.querySelectorAll('.jp-RenderedImage img').length === n",
        arg=saved_pictures(path),
    )
    assert notebook.page.evaluate(TRUSTED)
    assert notebook.raw_latex() == []
    assert notebook.errors() == []

    widgets = live_widgets(notebook.run_all())
    assert notebook.errors() == []
    assert widgets or not path.name[0].isdigit()
    for widget in widgets:
        assert controls_it_cannot_work(widget) == []
        assert not widget.evaluate(TOO_WIDE), widget.text_content()
        assert widget.bounding_box()["height"] <= PROJECTOR_HEIGHT, widget.inner_text()
        assert len(go_to_extremes(notebook, widget)) > 1, widget.text_content()
        assert notebook.raw_latex() == []
        assert notebook.errors() == []


def test_the_address_that_lab_prints_opens_the_first_lesson(server, browser):
    with browser.new_page() as page:
        page.goto(f"{server.url}?token={server.token}")
        page.get_by_role("tab", name=FIRST_LESSON).first.wait_for(timeout=120_000)
        assert page.url.endswith(FIRST_LESSON)


def test_the_server_is_on_loopback_and_asks_for_its_token(server, browser):
    assert server.url.startswith("http://127.0.0.1:")
    with browser.new_context() as context:
        contents = f"{server.url}api/contents"
        assert context.request.get(contents).status == 403
        assert context.request.get(f"{contents}?token={server.token}").ok
