"""Regression model selection, from the classical criteria to their Bayesian reading.

Data flows one way through the folders: ``tables`` → ``design`` → ``scores`` → ``weights`` →
``search`` and ``sampling`` → ``derivations``, ``plots`` and ``widgets``. All the least squares is
done in ``kernels``.

The public names are listed in ``__init__.pyi``. Each is imported when it is first used.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
