"""Tick labels that stay short for large values, such as house prices."""

from matplotlib.axes import Axes
from matplotlib.ticker import ScalarFormatter

_UNITS = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
#: Years, and other numbers of up to four digits, are written in full.
_LONG, _TOO_LARGE = 1e4, 1e15


class ShortNumbers(ScalarFormatter):
    """Writes 250000 as 250k and 1500000 as 1.5M, with nothing to look up in a corner."""

    def __init__(self) -> None:
        super().__init__(useOffset=False)
        self._is_long = False

    def set_locs(self, locs: list[float]) -> None:
        super().set_locs(locs)
        self._is_long = _LONG < max(map(abs, locs), default=0) < _TOO_LARGE

    def __call__(self, x: float, pos: int | None = None) -> str:
        if not self._is_long:
            return super().__call__(x, pos)
        size, letter = next((unit for unit in _UNITS if unit[0] <= round(abs(x))), (1, ""))
        return self.fix_minus(f"{round(x, 3) / size:z.12g}{letter}")

    def get_offset(self) -> str:
        return "" if self._is_long else super().get_offset()


def shorten_ticks(ax: Axes) -> Axes:
    """Use `ShortNumbers` on each axis whose labels nobody has chosen."""
    for axis in ax.xaxis, ax.yaxis:
        if type(axis.get_major_formatter()) is ScalarFormatter:
            axis.set_major_formatter(ShortNumbers())
    return ax
