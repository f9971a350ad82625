"""Kernel time a move for every widget, and slider to pixels for the α–μ widget."""

import io
import statistics
import tempfile
import time
from pathlib import Path

import regsel_teach as rt
from tests.browser.controls import live_widgets
from tests.browser.jupyterlab import Lab, find_chromium, launch_chromium, start_lab
from tests.samples import correlated
from tests.widgets.gallery import NAMES, build, inputs, settings

from .timing import compare, seconds

MOVES = 12
SET_UP = """import regsel_teach as rt
models = rt.all_subsets("steam ~ .", rt.load_dataset("steam"))"""

# The peer gets the same summaries by size, so only the way of drawing differs.
INTERACT = """from ipywidgets import SelectionSlider, interact
from matplotlib import pyplot
from regsel_teach.widgets.linked_sliders import N_MODELS, Dashboard, cp_edges
from regsel_teach.plots.term_rows import TermRows
from regsel_teach.weights.by_size import BySize
from regsel_teach.widgets.alpha_stops import alpha_grid

rt.plots.use_style()
edges, grid = cp_edges(models), alpha_grid([2.0])
by_size = BySize(models.scored, N_MODELS, edges)
rows = TermRows.of(models.terms, by_size.at(2).inclusion[0])

@interact(alpha=SelectionSlider(options=grid, value=2.0))
def draw(alpha):
    figure = pyplot.figure(figsize=(8.8, 4.2), dpi=200)
    Dashboard(figure, models, rows, edges, grid).draw(alpha, by_size.at(alpha))
    pyplot.show()"""

# From a key press on the slider to the first frame after the new picture has been decoded.
ONE_MOVE = """async (view) => {
    const watched = { subtree: true, childList: true, attributeFilter: ["src"] };
    const change = () => new Promise((seen) => new MutationObserver((_, observer) => {
        observer.disconnect();
        seen();
    }).observe(view, watched));
    const before = view.querySelector("img").src, start = performance.now();
    const press = new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true });
    view.querySelector(".noUi-handle").dispatchEvent(press);
    while ((view.querySelector("img")?.src ?? before) === before) await change();
    await view.querySelector("img").decode();
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""


def move_times(widget):
    """CPU seconds for moves of each control across its range, to settings not met before."""
    times = []
    for control in widget.controls.values():
        start, values = control.value, settings(control)
        for value in values[:: max(1, len(values) // MOVES)]:
            if value != control.value:
                began = time.process_time()
                control.value = value
                times.append(time.process_time() - began)
        control.value = start
    return times


def kernel_times(label, available):
    for name in NAMES:
        began = time.process_time()
        try:
            widget = build(name, available)
        except rt.RegselError as error:
            print(f"{name}, {label}: refused. {error}")
            continue
        opening, times = time.process_time() - began, move_times(widget)
        work = f"{name}, {label} (opens in {opening:.2f} s; slowest move {max(times):.3f} s)"
        if widget.canvas:
            redraw = seconds(lambda w=widget: w.canvas.figure.savefig(io.BytesIO()), repeats=2)
            compare(work, statistics.median(times), "the whole figure as a PNG", redraw)
        else:
            print(f"{work}: {statistics.median(times):.3g} s")
        widget.close()


def slider_to_pixels():
    with (
        tempfile.TemporaryDirectory() as home,
        launch_chromium() as browser,
        start_lab(Path(home)) as server,
    ):
        lab = Lab(server, browser)
        notebook = lab.run(SET_UP, "rt.widgets.alpha_mu(models)", INTERACT)
        views = live_widgets(notebook)[:2]
        times = [[], []]
        for _ in range(MOVES):
            for view, record in zip(views, times, strict=True):
                view.scroll_into_view_if_needed()
                notebook.settle()
                record.append(view.evaluate(ONE_MOVE))
                notebook.settle()
        lab.close()
    ours, theirs = map(statistics.median, times)
    compare("alpha_mu, slider to pixels (wall clock)", ours, "interact", theirs, target=4)


def run():
    print("Median kernel time a move. Targets: alpha_mu 0.03 s, simulations 0.3 s, others 0.05 s.")
    kernel_times("steam", inputs("steam ~ .", rt.load_dataset("steam")))
    kernel_times("k = 20", inputs("y ~ .", correlated(250, 20, seed=11)))
    if find_chromium():
        slider_to_pixels()
    else:
        print("Slider to pixels is not timed: Chromium is not on the PATH.")
