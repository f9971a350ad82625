"""What recording adds to drawing a widget's states, in processor time, and in bytes."""

import base64
import time

import regsel_teach as rt
from regsel_teach.course.recording.packing import widget_script
from regsel_teach.course.recording.panel import Panel
from regsel_teach.course.recording.recorder import record
from tests.widgets.gallery import NAMES, build, inputs

from .timing import compare

MOST_STATES = 600


def run():
    available = inputs("steam ~ .", rt.load_dataset("steam"))
    for name in NAMES:
        widget = build(name, available)
        panel = Panel(widget, MOST_STATES)
        states = list(panel.states())
        start = time.process_time()
        for state in states:
            widget.set(**panel.values(state))
        middle = time.process_time()
        recording, _ = record(widget, MOST_STATES)
        end = time.process_time()
        sheets = sum(len(base64.b64decode(sheet)) for sheet in recording["sheets"])
        size = (sheets + len(widget_script(recording))) / len(states) / 1000
        what = f"record a state of {name} ({len(states)} states, {size:.1f} kB each)"
        compare(what, (end - middle) / len(states), "a move", (middle - start) / len(states))
        widget.close()
