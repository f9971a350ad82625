"""Start JupyterLab on a folder, with settings that suit a student's machine."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
from jupyterlab.labapp import LabApp
from traitlets.config.loader import KVArgParseConfigLoader

from ..errors import RegselError
from .refresh import kernel_encryption

SETTINGS = Path(__file__).with_name("jupyter")


def lab_arguments(folder: Path, first_notebook: str, options: Sequence[str]) -> list[str]:
    """JupyterLab's command line: the user's options, and ours where the user gave none."""
    server_flags, server_aliases = ServerApp().flatten_flags()
    flags, aliases = LabApp().flatten_flags()
    parser = KVArgParseConfigLoader(list(options), server_aliases | aliases, server_flags | flags)
    given = parser.load_config()
    if parser.extra_args:
        raise RegselError(
            f"'{parser.extra_args[0]}' is not a JupyterLab option. Name one folder, and name it "
            "first: regsel-teach lab FOLDER [JupyterLab options]."
        )
    defaults = {
        ("ServerApp", "root_dir"): folder.resolve(),
        ("ServerApp", "ip"): "127.0.0.1",
        ("ServerApp", "allow_root"): True,  # Containers often have no other user.
        ("LabApp", "default_url"): f"/lab/tree/{quote(first_notebook)}",
    }
    for key, value in kernel_encryption(MappingKernelManager).items():
        defaults["MappingKernelManager", key] = value
    ours = [f"--{app}.{key}={v}" for (app, key), v in defaults.items() if key not in given[app]]
    return [*ours, *options]


def serve(arguments: Sequence[str]) -> None:
    """Run JupyterLab until the user stops it."""
    # Choose this environment's kernel, which has the package, over one registered elsewhere.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    # An editable installation puts no settings where Jupyter looks for them.
    places = [os.environ.get("JUPYTER_CONFIG_PATH"), str(SETTINGS)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, places))
    LabApp.launch_instance(argv=list(arguments))
