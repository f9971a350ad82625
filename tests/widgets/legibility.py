"""Find marks that leave their axes, and curves that hide other curves.

``python -m tests.widgets.legibility [NAME ...]`` checks every state of the widgets, on the
steam data and on columns with awkward names. The suite checks a sample of the states.
"""

import itertools
import random
import sys
from unittest import mock

import numpy as np
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import same_color
from matplotlib.patches import Rectangle

import regsel_teach as rt
from regsel_teach.widgets.canvas import Canvas

from .gallery import NAMES, build, inputs, odd_table, settings

SLACK_PIXELS = 2
#: A curve is hidden if another covers more than this share of its length.
MOST_COVERED = 1 / 3


def states(widget, sample=None):
    """Every setting of the controls; or the corners, with a seeded `sample` of the others."""
    stops = {name: settings(control) for name, control in widget.controls.items()}
    stops.pop("mu" if "alpha" in stops else None, None)  # The slider for μ follows that for α.
    every = list(itertools.product(*stops.values()))
    if sample is not None:
        corners = list(itertools.product(*((s[0], s[-1]) for s in stops.values())))
        if len(corners) > 16:
            corners = [corners[0], corners[-1]]
        every = [*corners, *random.Random(0).sample(every, min(sample, len(every)))]
    return [dict(zip(stops, values, strict=True)) for values in every]


def faults(figure):
    """A sentence for each fault in the figure as it stands."""
    return [
        f"Panel {number}: {fault}"
        for number, ax in enumerate(figure.axes, 1)
        if ax.get_visible()
        for fault in [*_outside(ax), *_hidden(ax)]
    ]


def faults_by_state(widget, sample=None):
    """The faults of each state that has some. No state is turned into pixels."""
    found = {}
    with mock.patch.object(Canvas, "_paint"), mock.patch.object(Canvas, "jpeg", lambda _: b""):
        for state in states(widget, sample):
            if seen := faults(widget.set(**state).canvas.figure):
                found[str(state)] = seen
    return found


def _pixels(artist):
    """Where an artist's points fall on the page."""
    if isinstance(artist, PathCollection):
        return artist.get_offset_transform().transform(artist.get_offsets())
    if isinstance(artist, LineCollection | PolyCollection):
        points = np.vstack([np.empty((0, 2)), *(path.vertices for path in artist.get_paths())])
    elif isinstance(artist, Rectangle):
        points = artist.get_path().vertices
    else:
        points = artist.get_xydata()
    return artist.get_transform().transform(points)


def _outside(ax):
    marks = [*ax.lines, *ax.collections, *(p for p in ax.patches if isinstance(p, Rectangle))]
    ax.get_xlim(), ax.get_ylim()  # Automatic limits are found only when they are asked for.
    low, high = ax.bbox.padded(SLACK_PIXELS).get_points()
    for mark in marks:
        points = _pixels(mark) if mark.get_visible() else np.empty((0, 2))
        if ((points < low) | (points > high)).any():
            yield f"{mark} leaves the axes."


def _hidden(ax):
    lines = sorted(ax.lines, key=lambda line: line.get_zorder())
    curves = [c for c in lines if c.get_visible() and c.get_linestyle() != "None"]
    curves = [c for c in curves if len(_segments(c)) and c.get_transform() == ax.transData]
    for under, over in itertools.combinations(curves, 2):
        spare = over.get_linewidth() - under.get_linewidth()
        opaque = over.get_linestyle() == "-" and over.get_alpha() in (None, 1)
        if opaque and spare >= 0 and not same_color(under.get_color(), over.get_color()):
            # Less than half a point of the lower curve shows.
            reach = (spare / 2 + 0.5) * ax.figure.dpi / 72
            if np.mean(_distances(_along(under), _segments(over)) < reach) > MOST_COVERED:
                yield f"{over} hides {under}."


def _segments(line):
    """By segment, its two ends. Gaps and segments of no length are left out."""
    points = line.get_transform().transform(line.get_path().vertices)
    segments = np.stack([points[:-1], points[1:]], axis=1)
    return segments[np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1) > 0]


def _along(line, count=60):
    """Points at equal distances along a line."""
    start, end = _segments(line).transpose(1, 0, 2)
    lengths = np.linalg.norm(end - start, axis=1)
    wanted = (np.arange(count) + 0.5) / count * lengths.sum()
    which = np.searchsorted(lengths.cumsum(), wanted)
    back = (lengths.cumsum()[which] - wanted) / lengths[which]
    return end[which] - back[:, None] * (end - start)[which]


def _distances(points, segments):
    """From each point to the nearest segment."""
    start, step = segments[:, 0], segments[:, 1] - segments[:, 0]
    offsets = points[:, None] - start
    share = np.clip((offsets * step).sum(axis=-1) / (step**2).sum(axis=-1), 0, 1)
    return np.linalg.norm(offsets - share[..., None] * step, axis=-1).min(axis=1)


def main(names):
    """Print the first faults of each widget, and return whether there were any."""
    tables = {"steam": ("steam ~ .", rt.load_dataset("steam")), "odd": ("y ~ .", odd_table())}
    failed, seen = False, set()
    for (table, given), name in itertools.product(tables.items(), names):
        widget = build(name, inputs(*given))
        if widget.canvas and (name, repr(widget)) not in seen:  # Some widgets take no data.
            seen.add((name, repr(widget)))
            found = faults_by_state(widget)
            print(f"{name}, {table}: {len(found)} of {len(states(widget))} states have faults")
            for state, sentences in itertools.islice(found.items(), 2):
                print("   ", state, *sentences[:3])
            failed |= bool(found)
        widget.close()
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or NAMES))
