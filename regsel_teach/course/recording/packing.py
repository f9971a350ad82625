"""How a recording travels: from the kernel as a cell's output, and to the browser as a script."""

import base64
import gzip
import json
from collections.abc import Mapping
from typing import Any

#: The kind of output that holds a widget's recording.
RECORDING = "application/vnd.regsel-teach.recording+json"
#: The kind that says what a recording lacks, for whoever is exporting.
REMARK = "application/vnd.regsel-teach.remark+json"
#: The kind that lists the files which a notebook read.
FILES_READ = "application/vnd.regsel-teach.files+json"
#: A kernel ends when a file of this name appears beside its tally of states.
STOP = "stop"
#: The parts of a recording that ``live.js`` reads.
PLAYED = ("sizes", "strides", "start", "moves", "readouts", "readout_of", "hidden", "frames")


def as_text(content: bytes) -> str:
    return base64.b64encode(content).decode("ascii")


def compressed(content: bytes) -> str:
    """Bytes as text, in a form that a browser can expand by itself."""
    return as_text(gzip.compress(content, compresslevel=6, mtime=0))


def widget_script(recording: Mapping[str, Any]) -> str:
    """A script that hands over a recording. A page on a disk may load scripts, but not data."""
    played = json.dumps({part: recording[part] for part in PLAYED}, separators=(",", ":"))
    return f'document.currentScript.deliver("{compressed(played.encode())}");\n'
