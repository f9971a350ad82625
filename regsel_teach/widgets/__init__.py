"""Widgets: controls wired to a plot and a readout. Each is a `Live`.

``widget.set(name=value)`` moves a control to its nearest stop, by its name in ``widget.controls``.
``widget.readout`` is the text under the picture. Rerunning a cell in JupyterLab closes the widgets
that it made before; in a script, call ``widget.close()``. Pictures stay white in a dark theme.

The public names are listed in ``__init__.pyi``. Each is imported when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
