"""Names for the kinds of array that the package passes around, and how much to compute at once."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

#: One number, or an array with one number for each model. Formulas treat both alike.
Numbers = Any
#: Some rows of an array.
Rows = Ints | slice

#: NumPy is fastest on about this many numbers: enough to hide the cost of a call, and few enough
#: to stay in the processor's cache.
BATCH = 2**17


def batch_size(numbers_each: float) -> int:
    """How many items to work on together, if each takes this many numbers."""
    return max(1, int(BATCH / max(numbers_each, 1)))


def batches(n_items: int, numbers_each: float) -> Iterator[slice]:
    """Cut a list of items into runs of `batch_size`.

    >>> list(batches(5, BATCH / 2))
    [slice(0, 2, None), slice(2, 4, None), slice(4, 5, None)]
    """
    step = batch_size(numbers_each)
    return (slice(start, min(start + step, n_items)) for start in range(0, n_items, step))
