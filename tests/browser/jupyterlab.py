"""Drive real JupyterLab, started as a student starts it, in Chromium."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import nbformat
from jupyter_server.serverapp import list_running_servers
from playwright.sync_api import sync_playwright

from .notebook_page import NotebookPage

PATIENCE = 120  # Seconds. Generous, because a test waits this long only when it fails.
SCREEN = {"width": 1280, "height": 720}
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    # Lay out every cell at once, so that tests can find controls below the fold.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


def find_chromium():
    """The path of Chromium, or None."""
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def launch_chromium():
    """A headless Playwright browser."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


class Server:
    """A running ``regsel-teach lab``, whose course is in `folder`."""

    def __init__(self, folder, info):
        self.folder = folder
        self.url = info["url"]
        self.token = info["token"]


@contextmanager
def start_lab(home):
    """Run ``regsel-teach lab`` in the folder `home`, apart from the user's Jupyter settings."""
    runtime = home / "runtime"
    for plugin, values in SETTINGS.items():
        path = home / f"config/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(runtime),
        "IPYTHONDIR": str(home / "ipython"),
    }
    options = ["--no-browser", f"--port={_free_port()}", "--LabApp.expose_app_in_browser=True"]
    command = [sys.executable, "-m", "regsel_teach", "lab", *options]
    log = home / "lab.log"
    with (
        log.open("wb") as file,
        subprocess.Popen(
            command, cwd=home, env=environment, stdin=subprocess.DEVNULL, stdout=file, stderr=file
        ) as process,
    ):
        try:
            yield Server(home / "regsel-course", _wait_for_server(process, runtime, log))
        finally:
            process.terminate()


def _free_port():
    """Jupyter moves on to another if this one is taken meanwhile. Older servers mistake port 0."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _wait_for_server(process, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        # The log names the URL only once the server's file is complete.
        if b"?token=" in log.read_bytes():
            for info in list_running_servers(str(runtime)):
                with socket.socket() as probe:  # It starts to listen a moment later.
                    if probe.connect_ex(("127.0.0.1", info["port"])) == 0:
                        return info
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text('utf-8', 'replace')}")


class Lab:
    """Opens notebooks from a server's `folder`, each in its own window."""

    def __init__(self, server, browser):
        self.server = server
        self.folder = server.folder
        self.browser = browser
        self.opened = []

    def open(self, name, dark=False, scale=1):
        """Open a notebook by its path within `folder`, and wait for its kernel."""
        page = self.browser.new_page(viewport=SCREEN, device_scale_factor=scale)
        page.set_default_timeout(PATIENCE * 1000)
        path = quote(Path(name).as_posix())
        page.goto(f"{self.server.url}lab/tree/{path}?reset&token={self.server.token}")
        self.opened.append(NotebookPage(page))
        self.opened[-1].set_theme("JupyterLab Dark" if dark else "JupyterLab Light")
        return self.opened[-1]

    def run(self, *sources, **options):
        """Make a notebook with these code cells, open it and run it."""
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        notebook = nbformat.v4.new_notebook(cells=cells)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        name = f"scratch-{len(list(self.folder.iterdir()))}.ipynb"
        nbformat.write(notebook, self.folder / name)
        return self.open(name, **options).run_all()

    def close(self):
        """Stop the kernels and close the windows."""
        while self.opened:
            self.opened.pop().close()
