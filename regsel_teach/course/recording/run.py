"""Run the lessons side by side, one on each core, so that their widgets are recorded.

The outputs are cached, and serve later exports until something that they depend on changes.
"""

import base64
import hashlib
import io
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from PIL import Image
from platformdirs import user_cache_path

from ...progress import progress
from ...saving import save_text
from ...sources import PACKAGE
from ...stills import WIDGET_VIEW
from ..notebooks import code_cells
from ..refresh import execute
from ..sources import Source
from .frames import as_webp
from .packing import FILES_READ, REMARK, STOP, as_text

# Each notebook has a core to itself, so linear algebra gains nothing from more threads.
FIRST_CELL = """\
__import__("os").environ.setdefault("OMP_NUM_THREADS", "1")
from {package}.recorder import Recorder as _Recorder
_recorder = _Recorder({most_states}, {tally!r})"""
LAST_CELL = "_recorder.finish()"
NOT_LIVE = "needs a kernel. Only a regsel_teach.widgets.live.Live can be recorded."


def with_recordings(
    sources: Sequence[Source], most_states: int, say: Callable[[str], object], again: bool = False
) -> list[Source]:
    """The sources with fresh outputs, in which each widget is a recording.

    A lesson that has not changed is not run, unless `again` is set. One that fails keeps its saved
    outputs. `say` hears of that, and of any widget that is thinned or left still.
    """
    lessons = [source for source in sources if source.is_lesson and _has_python(source.notebook)]
    outputs = {
        source.address: None if again else _recall(source, most_states) for source in lessons
    }
    if stale := [source for source in lessons if outputs[source.address] is None]:
        say(
            f"Running the code of {len(stale)} of {len(lessons)} notebooks, to record the widgets. "
            "(--stills runs nothing.)"
        )
        for source, result in _run_all(stale, most_states):
            if isinstance(result, str):
                say(f"{source.path} did not run, so it has its saved outputs, and stills. {result}")
            else:
                outputs[source.address] = result
    recorded = [_with_outputs(source, outputs.get(source.address)) for source in sources]
    for source in recorded:
        for remark in _remarks(source) if outputs.get(source.address) else ():
            say(remark)
    return recorded


def _has_python(notebook: NotebookNode) -> bool:
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    return language == "python" and bool(code_cells(notebook))


def _run_all(sources: Sequence[Source], most_states: int) -> list[tuple[Source, list[Any] | str]]:
    # The longest are likely to be those with the most widgets. They go first, so that all cores
    # finish together.
    order = sorted(sources, key=lambda source: -_widgets_named(source))
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        ThreadPoolExecutor(_n_cores()) as workers,
        progress("Recording", len(order)) as bar,
    ):
        tallies = [Path(folder, str(number)) for number in range(len(order))]
        jobs = [
            workers.submit(_run, source, most_states, tally)
            for source, tally in zip(order, tallies, strict=True)
        ]
        try:
            while unfinished := wait(jobs, timeout=0.5).not_done:
                n_states = sum(tally.stat().st_size for tally in tallies if tally.exists())
                bar.set_description(f"Recording, {n_states:,} states so far", refresh=False)
                bar.miniters = 0
                bar.update(len(jobs) - len(unfinished) - bar.n)
        finally:
            workers.shutdown(wait=False, cancel_futures=True)
            Path(folder, STOP).touch()
    return [(source, job.result()) for source, job in zip(order, jobs, strict=True)]


def _widgets_named(source: Source) -> int:
    return sum("widgets." in cell.source for cell in code_cells(source.notebook))


def _n_cores() -> int:
    """Those that this process may use, which in a container can be few of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _run(source: Source, most_states: int, tally: Path) -> list[Any] | str:
    """The outputs of each code cell, or else why there are none."""
    first = FIRST_CELL.format(package=__package__, most_states=most_states, tally=str(tally))
    notebook = deepcopy(source.notebook)
    notebook.cells = [new_code_cell(first), *code_cells(notebook), new_code_cell(LAST_CELL)]
    try:
        _, *cells, last = execute(notebook, source.path.parent).cells
    except CellExecutionError as error:
        return f"A cell raised {error.ename}: {error.evalue}"
    except DeadKernelError:
        return "Its kernel died."
    # Warnings are for the author, and they name the folders of this computer.
    outputs = [
        [_compact(output) for output in cell.outputs if output.get("name") != "stderr"]
        for cell in cells
    ]
    read = [name for output in last.outputs for name in output.get("data", {}).get(FILES_READ, ())]
    _remember(source, most_states, outputs, read)
    return outputs


def _compact(output: NotebookNode) -> NotebookNode:
    if png := output.get("data", {}).pop("image/png", None):
        output.data["image/webp"] = as_text(as_webp(Image.open(io.BytesIO(base64.b64decode(png)))))
        output.metadata["image/webp"] = output.metadata.pop("image/png", {})
    return output


def _with_outputs(source: Source, outputs: list[Any] | None) -> Source:
    if outputs is None:
        return source
    notebook = deepcopy(source.notebook)
    for cell, own in zip(code_cells(notebook), outputs, strict=True):
        cell.outputs = nbformat.from_dict(own)
    return replace(source, notebook=notebook)


def _remarks(source: Source) -> Iterator[str]:
    for number, cell in enumerate(source.notebook.cells, 1):
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            for remark in data.get(REMARK, [NOT_LIVE] if WIDGET_VIEW in data else []):
                yield f"The widget in cell {number} of {source.path.name} {remark}"


def cache_folder() -> Path:
    """Outside the site, since a recording lists the paths of the files that its notebook read."""
    return user_cache_path("regsel-teach", appauthor=False) / "recordings"


def _recall(source: Source, most_states: int) -> list[Any] | None:
    """The outputs of each code cell, if the code, its files and the packages are as they were."""
    try:
        kept = json.loads(_cache_file(source).read_bytes())
        if kept["key"] == _key(source, most_states) and kept["files"] == _checksums(kept["files"]):
            return list(kept["outputs"])
    except (OSError, ValueError, KeyError):
        pass  # Whatever is wrong with it, recording again mends it.
    return None


def _remember(source: Source, most_states: int, outputs: list[Any], files: Iterable[str]) -> None:
    """Keep a notebook's outputs, in place of any that were kept for it before."""
    with suppress(OSError):  # Without a cache, the next export only takes longer.
        kept = {"key": _key(source, most_states), "files": _checksums(files), "outputs": outputs}
        save_text(json.dumps(kept), _cache_file(source))


def _cache_file(source: Source) -> Path:
    return cache_folder() / f"{_digest(str(source.path.resolve()))[:24]}.json"


def _key(source: Source, most_states: int) -> str:
    cells = code_cells(source.notebook)
    code = [(cell.source, "skip-execution" in cell.metadata.get("tags", ())) for cell in cells]
    return _digest([code, most_states, _installed()])


@cache
def _installed() -> str:
    """This package's code, which can change without its version, and every package's version."""
    versions = sorted(f"{package.name} {package.version}" for package in distributions())
    files = sorted(str(path) for kind in ("*.py", "*.csv") for path in PACKAGE.rglob(kind))
    return _digest([versions, _checksums(files)])


def _checksums(files: Iterable[str]) -> dict[str, str]:
    checksums = {}
    for name in files:
        with Path(name).open("rb") as file:
            checksums[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return checksums


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
