"""Settings for every test. A conftest.py here would be missed by ``pytest lessons/NAME.ipynb``."""

import os
import sys

import pytest
from jupyter_core.utils import ensure_event_loop

# Set on import, before tqdm and NumPy load, and inherited by every kernel. A slow machine would
# otherwise show progress bars that the saved notebooks lack.
os.environ.update(TQDM_DISABLE="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

MOST_WORKERS = 4

if sys.platform == "win32":  # Else nbval makes the usual loop first, and `refresh` cannot use that.
    ensure_event_loop(prefer_selector_loop=True)


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """Share the whole suite among the cores, but run tests that are named in this process."""
    chosen = config.args_source == pytest.Config.ArgsSource.ARGS or config.option.keyword
    return 0 if chosen else min(os.cpu_count() or 1, MOST_WORKERS)


def pytest_runtest_teardown():
    """Close the figures that a test or a docstring's example left open."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
