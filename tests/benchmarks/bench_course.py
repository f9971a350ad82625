"""How long a user waits: importing, each command, and each lesson. These are wall-clock times."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from nbformat.v4 import new_code_cell, new_notebook

from regsel_teach.course.contents import LESSONS, lessons_in
from regsel_teach.course.notebooks import read_notebook
from regsel_teach.course.refresh import execute
from tests.browser.jupyterlab import start_lab

from .timing import compare

LESSON_LIMIT = 15


def waited(work, *arguments, repeats=3):
    """The least wall-clock time of several runs, each given a new folder."""
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            work(*arguments, Path(folder))
            times.append(time.perf_counter() - start)
    return min(times)


def python(*words):
    command = [sys.executable, *map(str, words)]
    return waited(lambda cwd: subprocess.run(command, cwd=cwd, check=True, capture_output=True))


def command(*words):
    return python("-m", "regsel_teach", *words)


def lab_start_up():
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        with start_lab(Path(folder)):
            return time.perf_counter() - start


def run():
    peer = "import statsmodels.formula.api"
    theirs = python("-c", peer)
    first_answer = "rt.all_subsets('steam ~ .', rt.load_dataset('steam')).best('bic')"
    compare("import regsel_teach", python("-c", "import regsel_teach"), peer, theirs)
    ours = python("-c", f"import regsel_teach as rt; {first_answer}")
    compare("import, load steam and choose by BIC", ours, peer, theirs)
    compare("select steam", command("select", "steam"), peer, theirs)
    compare("--help", command("--help"), "jupyter lab --help", python("-m", "jupyterlab", "--help"))

    lessons = lessons_in(LESSONS)
    theirs = python("-m", "nbconvert", "--to=html", "--output-dir=.", *lessons)
    compare(
        "export, with slides",
        command("export", "site", "--stills"),
        "nbconvert, pages alone",
        theirs,
    )
    print(f"lab, until the server answers: {lab_start_up():.2f} s")

    bare = waited(execute, new_notebook(cells=[new_code_cell("pass")]))
    print(f"Lessons (target {LESSON_LIMIT} s), each including {bare:.1f} s to start a kernel:")
    for path in lessons:
        print(f"  {path.stem}: {waited(execute, read_notebook(path), repeats=1):.1f} s", flush=True)
