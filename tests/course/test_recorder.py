import base64
import gzip
import io
import time
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import ipywidgets
import numpy as np
import pytest
from PIL import Image

from regsel_teach.course.recording import recorder
from regsel_teach.course.recording.frames import Frames
from regsel_teach.course.recording.recorder import record
from regsel_teach.errors import RegselError
from regsel_teach.widgets.canvas import new_figure
from regsel_teach.widgets.controls import button, checkbox, jump_button, row, slider, step_button
from regsel_teach.widgets.live import Live


def echo(controls, **options):
    return Live(lambda **values: " ".join(map(str, values.values())), controls, **options)


def said(recording):
    readouts = [recording["readouts"][number] for number in recording["readout_of"]]
    return [readout.split("<p>")[1].split("</p>")[0] for readout in readouts]


def test_a_tile_is_stored_once_wherever_it_appears():
    blank = np.full((40, 70, 4), 255, np.uint8)
    with ThreadPoolExecutor() as workers:
        frames = Frames(Image.fromarray(blank), workers)
        for column in (3, 19, 35, 3):
            dotted = blank.copy()
            dotted[20, column, :3] = (1, 2, 3)
            frames.add(Image.fromarray(dotted))
        about, (_, sheet) = frames.finish()
    assert (frames.n_tiles, about["places"]) == (1, [5, 6, 7])
    codes = np.frombuffer(gzip.decompress(base64.b64decode(about["codes"])), "<u4")
    assert codes.reshape(4, 3).tolist() == [[1, 0, 0], [2, 3, 0], [0, 2, 3], [3, 0, 2]]
    assert Image.open(io.BytesIO(sheet)).getpixel((3, 4)) == (1, 2, 3)


def test_plain_ipywidgets_have_stops_too_and_are_left_where_they_were():
    controls = {
        "x": ipywidgets.FloatSlider(0.2, min=0.1, max=0.3, step=0.1),
        "kind": ipywidgets.RadioButtons(options=[("A", "a"), ("B", "b")], value="b"),
    }
    widget = echo(controls)
    recording, remarks = record(widget, 100)
    assert said(recording) == ["0.1 a", "0.1 b", "0.2 a", "0.2 b", "0.3 a", "0.3 b"]
    assert (recording["start"], remarks, repr(widget)) == ([1, 1], [], "0.2 b")


def test_thinning_keeps_the_ends_the_start_and_the_targets_of_buttons():
    n = slider("n", range(101), 7)
    widget = echo({"n": n}, rows=[row(n, jump_button("Mine", n, 93), step_button("Next", n, 1))])
    recording, remarks = record(widget, 6)
    assert said(recording) == ["0", "7", "8", "50", "93", "100"]
    assert recording["moves"] == [[4] * 6, [1, 2, 3, 4, 5, 5]]
    assert remarks == ["is thinned from 101 states to 6."]


def test_a_control_that_starts_a_long_calculation_moves_least_often():
    @lru_cache(maxsize=1)
    def calculate(seed):
        end = time.process_time() + 0.1
        while time.process_time() < end:
            pass

    def draw(row, seed):
        calculate(seed)
        return f"{row} {seed}"

    controls = {"row": slider("Row", range(3), 0), "seed": slider("Seed", [7, 8], 7)}
    recording, _ = record(Live(draw, controls), 100)
    assert said(recording) == ["0 7", "1 7", "2 7", "0 8", "1 8", "2 8"]
    assert recording["strides"] == [1, 3]


def test_a_button_that_moves_nothing_is_left_out_and_named():
    n = slider("n", [1, 2], 1)
    recording, remarks = record(echo({"n": n}, rows=[row(n, button("Save", lambda: None))]), 9)
    assert [control["kind"] for control in recording["rows"][0]] == ["slider"]
    assert "'Save'" in remarks[0]


@pytest.mark.parametrize(
    ("controls", "reason"),
    [
        (lambda: {"name": ipywidgets.Text("a")}, "Text has no list of stops"),
        (lambda: {name: checkbox(name) for name in "abcd"}, "16 states"),
    ],
)
def test_what_cannot_be_recorded_says_why(controls, reason):
    with pytest.raises(RegselError, match=reason):
        record(echo(controls()), 10)


def test_pictures_with_nothing_in_common_are_thinned_to_fit_a_browsers_memory(monkeypatch):
    monkeypatch.setattr(recorder, "MOST_TILES", 6000)
    figure, ax = new_figure(height=1)

    def draw(seed):
        ax.imshow(np.random.default_rng(seed).random((30, 300)), aspect="auto")
        return ""

    recording, remarks = record(Live(draw, {"seed": slider("Seed", range(50), 0)}, figure), 100)
    assert 2 <= recording["sizes"][0] < 10
    assert remarks[0].startswith("is thinned from 50 states")
