"""Plots. Each takes an optional Matplotlib ``ax`` to draw on, and returns it.

Of a large input, plots and widgets draw a part:

- Of more than 25 terms, the 24 most important get a row, and the last row stands for the rest.
- Of more than 200 models of one size, 200 evenly spaced ranks are drawn, with the best.
- Where each case has a segment or a line, as in `held_out`, 300 evenly spaced cases are drawn.
- The checks on a model draw a seeded sample of 5,000 cases, and the extreme ones.
- A name of more than 24 characters loses its middle. A widget's readout gives it whole.

The public names are listed in ``__init__.pyi``. Each is imported when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
