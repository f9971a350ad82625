"""What holds for every name in `rt.widgets`, tried on columns with awkward names."""

import base64
import gc
import io
import weakref

import ipywidgets
import pytest
from matplotlib import pyplot
from PIL import Image

from tests.widgets.gallery import NAMES, build, inputs, odd_table, picture, settings

pytestmark = pytest.mark.parametrize("name", NAMES)


@pytest.fixture(scope="module")
def available():
    return inputs("y ~ .", odd_table())


@pytest.fixture
def made():
    """The ipywidgets that a test makes. Those that are still open have a `comm`."""
    widgets = weakref.WeakSet()
    ipywidgets.Widget.on_widget_constructed(widgets.add)
    yield widgets
    ipywidgets.Widget.on_widget_constructed(None)


def appearance(widget):
    return repr(widget), picture(widget)


def test_two_copies_move_apart_and_leave_nothing_behind(name, available, made):
    figures_before = pyplot.get_fignums()
    moved, untouched = build(name, available), build(name, available)
    start = appearance(untouched)
    assert appearance(moved) == start

    seen = []
    for end in (0, -1):
        moved.set(**{key: settings(control)[end] for key, control in moved.controls.items()})
        seen.append(appearance(moved))
        assert "nan" not in repr(moved).split()
    assert seen[0] != seen[1]
    untouched.refresh()
    assert appearance(untouched) == start
    moved.set(**{key: control.value for key, control in untouched.controls.items()})
    assert appearance(moved) == start  # No earlier frame shows through.

    assert any(part.comm for part in made)
    figures = [weakref.ref(w.canvas.figure) for w in (moved, untouched) if w.canvas]
    moved.close()
    untouched.close()
    gc.collect()
    assert [part for part in made if part.comm] == []
    assert pyplot.get_fignums() == figures_before
    assert not any(figure() for figure in figures)


def test_there_is_a_still_and_names_stay_text(name, available):
    widget = build(name, available)
    bundle, metadata = widget._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert any(character.isdigit() for character in bundle["text/plain"])
    if widget.canvas:
        still = Image.open(io.BytesIO(base64.b64decode(bundle["image/png"])))
        assert still.width == 2 * metadata["image/png"]["width"]
        assert len(metadata["image/png"]["alt"]) > 20
    else:
        assert bundle["text/markdown"]
    widget.set(**{key: settings(control)[-1] for key, control in widget.controls.items()})
    pages = [c.value for c in widget.box.children if isinstance(c, ipywidgets.HTML)]
    assert not any("<b>" in page or "($)" in page for page in pages)
    widget.close()
