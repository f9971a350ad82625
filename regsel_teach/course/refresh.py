"""Start kernels in the Python environment that runs this code, and re-execute notebooks."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager, KernelManager
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from ..errors import RegselError
from .notebooks import KERNEL, read_notebook, save_notebook


def kernel_encryption(manager: type) -> dict[str, str]:
    """The setting that makes a manager encrypt its kernels' traffic, where Jupyter can do so."""
    setting = "transport_encryption"
    possible = zmq.has("curve") and hasattr(KernelManager, setting) and hasattr(manager, setting)
    return {setting: "auto"} if possible else {}


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run every cell in a new kernel that works in `folder`, replacing the outputs in place."""
    ensure_event_loop(prefer_selector_loop=True)  # ZeroMQ cannot use Windows' usual loop.
    # With no folders to search, "python3" is this interpreter, whatever kernels the user has.
    kernels = AsyncKernelManager(
        kernel_name=KERNEL["name"],
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        **kernel_encryption(AsyncKernelManager),
    )
    client = NotebookClient(
        notebook,
        kernels,
        store_widget_state=False,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--IPKernelApp.log_level=CRITICAL"],  # Errors in cells are still reported.
    )
    # Not client.execute, which takes over Ctrl-C and then races itself to stop the kernel.
    with client.setup_kernel(cwd=folder, env={**os.environ, "TQDM_DISABLE": "1"}, cleanup_kc=True):
        try:
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index, execution_count=client.code_cells_executed + 1)
        except KeyboardInterrupt:
            # The abandoned cell fails as its kernel stops, and asyncio would print a traceback.
            logging.getLogger("asyncio").disabled = True
            raise
    return notebook


def refresh_notebooks(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Re-execute, clean and save each notebook, yielding it with whether the file changed."""
    for path in paths:
        before = path.read_bytes()
        try:
            notebook = execute(read_notebook(path), path.parent)
        except (CellExecutionError, DeadKernelError) as error:
            raise RegselError(f"{path} did not run, and is unchanged. {error}") from error
        if path.read_bytes() != before:
            raise RegselError(f"{path} was edited while it ran, and is kept so. Refresh it again.")
        yield path, save_notebook(notebook, path)
