"""A notebook in a real kernel, whose outputs come and go as they do in JupyterLab."""

import json
import os
import re

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbformat.v4 import output_from_msg

from regsel_teach.homework.work import work_in

from .students import save

OUTPUTS = ("display_data", "execute_result", "stream", "error")


class FrontEnd:
    """Cells, the file that they are saved in, and a kernel in its folder."""

    def __init__(self, path, sources):
        self.path = path
        self.cells = [{"cell_type": "code", "source": source, "outputs": []} for source in sources]
        self._kernel = None

    def __enter__(self):
        self.save()
        self.restart()
        return self

    def __exit__(self, *_):
        self._client.stop_channels()
        self._kernel.shutdown_kernel(now=True)

    def restart(self):
        if self._kernel:
            self.__exit__()
        self._displays = {}
        self._kernel = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        environment = {k: v for k, v in os.environ.items() if k != "JPY_SESSION_NAME"}
        self._kernel.start_kernel(cwd=self.path.parent, env=environment)
        self._client = self._kernel.client()
        self._client.start_channels()
        self._client.wait_for_ready(timeout=300)

    def index(self, text):
        """Of the first cell that holds some text."""
        return next(i for i, cell in enumerate(self.cells) if text in cell["source"])

    def run(self, index, source=None):
        """Run a cell, perhaps after editing it, and say whether it ended without an error."""
        cell = self.cells[index]
        cell.update(source=cell["source"] if source is None else source, outputs=[])

        def receive(message):
            kind, content = message["msg_type"], message["content"]
            display_id = content.get("transient", {}).get("display_id")
            if kind in OUTPUTS:
                cell["outputs"].append(output_from_msg(message))
                self._displays[display_id] = cell["outputs"][-1]
            elif kind == "update_display_data" and display_id in self._displays:
                self._displays[display_id].update(
                    data=content["data"], metadata=content["metadata"]
                )

        reply = self._client.execute_interactive(
            cell["source"], output_hook=receive, stop_on_error=False, timeout=300
        )
        cell["execution_count"] = reply["content"]["execution_count"]
        return reply["content"]["status"] == "ok"

    def run_all(self):
        """Every output goes at once, and the run stops at the first error."""
        self.clear()
        return all(self.run(index) for index in range(len(self.cells)))

    def clear(self):
        for cell in self.cells:
            cell["outputs"] = []

    def save(self):
        save(self.notebook, self.path)

    @property
    def notebook(self):
        return json.loads(json.dumps({"cells": self.cells, "metadata": {}}))

    def text(self, index):
        outputs = self.cells[index]["outputs"]
        return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)

    def graded(self):
        """The work that the instructor would find if the notebook were handed in now."""
        (work,) = work_in(self.notebook)
        return work

    def summary(self):
        """The points that the last cell shows when it is run."""
        self.run(-1)
        return float(re.search(r"You have (\S+) of", self.text(-1))[1])
