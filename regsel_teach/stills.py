"""Save a notebook with each widget's still picture in place of its live view.

A view is only the address of a widget in the running kernel. The next day that kernel is gone,
and JupyterLab shows "model not found" although the same output holds a picture.

This module is a Jupyter Server extension. The settings in ``course/jupyter`` turn it on, for
``lab`` and for any server in the environment where the wheel is installed. It changes the outputs
of this package's widgets, and no others.
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
#: In an output's metadata, this says that the output is complete without its view.
HAS_STILL = "regsel_teach_still"


def drop_view(output: dict[str, Any]) -> None:
    """Leave an output with what can be shown without a kernel."""
    output.get("data", {}).pop(WIDGET_VIEW, None)
    output.get("metadata", {}).pop(HAS_STILL, None)


def keep_stills(model: dict[str, Any], **_where: Any) -> None:
    """Drop our widgets' views from what the server is about to save. The page keeps them live."""
    if model.get("type") != "notebook":
        return
    for cell in model.get("content", {}).get("cells", []):
        for output in cell.get("outputs", []):
            if HAS_STILL in output.get("metadata", {}):
                drop_view(output)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(keep_stills)
