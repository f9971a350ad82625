import gc
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from ipywidgets import Widget
from matplotlib.figure import Figure

import regsel_teach as rt
from regsel_teach.widgets import live
from regsel_teach.widgets.canvas import new_figure
from regsel_teach.widgets.controls import checkbox, slider
from tests.widgets.gallery import picture


def line(start=1, rescale=False, height=1.0):
    figure, ax = new_figure(height=height)
    figure.set_layout_engine("none")
    ax.set(xlim=(0, 1), ylim=(0, 4), xticks=[])

    def draw(slope):
        if slope == 4:
            raise rt.RegselError("Too <steep>.")
        ax.plot([0, 1], [0, slope])
        ax.bar([0.5], [slope], 0.1, label="bar")
        ax.legend()
        if rescale:
            ax.set(ylim=(0, 2 * slope), title=f"Slope {slope}")
        return f"Slope {slope}."

    return live.Live(draw, {"slope": slider("Slope", [1, 2, 3, 4], start)}, figure, alt="A line")


@pytest.mark.parametrize("rescale", [False, True])
def test_a_moved_picture_is_the_one_drawn_afresh(rescale):
    moved = line(1, rescale)
    first = picture(moved)
    moved.controls["slope"].value = 3
    assert picture(moved) == picture(line(3, rescale)) != first
    assert len(moved.canvas.figure.axes[0].lines) == 1


def test_a_move_within_fixed_limits_does_not_draw_the_axes_again():
    widget, full_draws = line(), []
    widget.canvas.figure.canvas.mpl_connect("draw_event", full_draws.append)
    widget.set(slope=2)
    assert repr(widget) == "Slope 2."
    assert full_draws == []


def test_a_refused_setting_is_explained_and_hides_the_old_picture():
    widget = line().set(slope=4)
    *_, image, text = widget.box.children
    assert "Too &lt;steep&gt;." in text.value
    assert image.layout.visibility == "hidden"
    assert picture(widget.set(slope=2)) == picture(line(2))
    assert image.layout.visibility is None


def test_set_goes_to_the_nearest_stop_and_explains_mistakes():
    widget = line()
    assert repr(widget.set(slope=2.7)) == "Slope 3."
    with pytest.raises(rt.RegselError, match="Did you mean 'slope'"):
        widget.set(slop=1)
    with pytest.raises(rt.RegselError, match="finite number"):
        widget.set(slope=np.nan)
    with pytest.raises(rt.RegselError, match="cannot be set to 'yes'"):
        live.Live(lambda on: f"{on}", {"on": checkbox("On")}).set(on="yes")


def test_a_hundred_reruns_keep_only_the_last_run_of_each_cell(monkeypatch):
    def run(cell, number, copies):
        request = {"metadata": {"cellId": cell}, "header": {"msg_id": f"{cell}{number}"}}
        monkeypatch.setattr(live, "get_ipython", lambda: SimpleNamespace(parent_header=request))
        controls = ({"n": slider("n", [1, 2], 1)} for _ in range(copies))
        return [live.Live(lambda n: f"{n}", c, Figure((0.1, 0.1))) for c in controls]

    def census():
        gc.collect()
        things = gc.get_objects()
        widgets = [thing for thing in things if issubclass(type(thing), Widget)]
        return sum(w.comm is not None for w in widgets), sum(type(t) is Figure for t in things)

    monkeypatch.setattr(live, "_made_by_cell", {})
    outputs = [run("other", 0, copies=1), run("cell", 0, copies=2)]  # as a notebook's Out does
    after_one = census()
    outputs += [run("cell", number, copies=2) for number in range(1, 101)]
    assert census() == after_one
    assert [repr(widget.set(n=2)) for widget in outputs[0] + outputs[-1]] == ["2"] * 3
    assert outputs[1][0]._repr_mimebundle_()[0]["text/plain"] == "1"


def test_widgets_leave_matplotlib_as_they_found_it():
    code = """if True:
        import sys, regsel_teach as rt
        from matplotlib import rcParams as rc
        settings = lambda: {k: rc[k] for k in rc if k != "backend"}
        before = settings()
        rt.widgets.penalty(rt.all_subsets("y ~ .", rt.load_dataset("hald"))).set(alpha=5)
        assert settings() == before and "matplotlib.pyplot" not in sys.modules
        rt.plots.use_style()
        assert settings() != before"""
    subprocess.run([sys.executable, "-c", code], check=True)
