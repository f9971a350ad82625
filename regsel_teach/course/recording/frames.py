"""Many pictures that differ a little, kept without loss in about a kilobyte each.

Each picture is cut into small square tiles. A tile is stored once, wherever and however often it
appears, on a sheet with thousands of others. A frame is then a list of tile numbers, in which 0
stands for whatever the first picture has in that place. ``site/frames.js`` puts them together.
"""

import hashlib
import io
from concurrent.futures import Executor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .packing import compressed

#: Pixels. Smaller tiles repeat more often, but a browser takes longer to paint them.
SIDE = 16
SHEET_TILES_ACROSS = 64
TILES_PER_SHEET = SHEET_TILES_ACROSS**2
WHITE = 0xFFFFFFFF
#: A frame lists only how it differs from the one before. Any other code is a tile's number + 2.
UNCHANGED, NEXT_NEW_TILE = 0, 1

Pixels = NDArray[np.uint32]


def as_webp(picture: Image.Image) -> bytes:
    """A picture without loss, in a third of the bytes of a PNG."""
    file = io.BytesIO()
    picture.save(file, "webp", lossless=True, method=3, quality=30)
    return file.getvalue()


class Frames:
    """Collects frames of the size of `first`. `workers` compress each sheet as it fills."""

    def __init__(self, first: Image.Image, workers: Executor) -> None:
        self._first = self._previous = _tiled(first)
        self._workers = workers
        self._sheets = [workers.submit(as_webp, first.convert("RGB"))]
        self._numbers: dict[bytes, int] = {}  # Of each tile so far, by its checksum
        self._unsaved: list[bytes] = []
        self._changes: list[tuple[NDArray[np.intp], list[int]]] = []

    @property
    def n_tiles(self) -> int:
        """How many different tiles there are so far."""
        return len(self._numbers)

    def add(self, picture: Image.Image | None) -> None:
        """Keep the next frame. None repeats the last."""
        now = self._previous if picture is None else _tiled(picture)
        rows, columns = np.nonzero((now != self._previous).any(axis=1).any(axis=2))
        tiles = now[rows, :, columns]
        as_at_first = (tiles == self._first[rows, :, columns]).all(axis=(1, 2))
        codes = [
            2 if is_same else self._code(tile.tobytes())
            for tile, is_same in zip(tiles, as_at_first, strict=True)
        ]
        self._changes.append((rows * now.shape[2] + columns, codes))
        self._previous = now

    def _code(self, tile: bytes) -> int:
        checksum = hashlib.blake2b(tile, digest_size=16).digest()
        if checksum in self._numbers:
            return self._numbers[checksum] + 2
        self._numbers[checksum] = self.n_tiles + 1
        self._unsaved.append(tile)
        if len(self._unsaved) == TILES_PER_SHEET:
            self._save_sheet()
        return NEXT_NEW_TILE

    def _save_sheet(self) -> None:
        tiles = np.frombuffer(b"".join(self._unsaved), np.uint8).reshape(-1, SIDE, SIDE, 4)
        blanks = -len(tiles) % SHEET_TILES_ACROSS
        tiles = np.pad(tiles, [(0, blanks), (0, 0), (0, 0), (0, 0)], constant_values=255)
        rows = tiles.reshape(-1, SHEET_TILES_ACROSS, SIDE, SIDE, 4).swapaxes(1, 2)
        sheet = Image.fromarray(rows.reshape(-1, SHEET_TILES_ACROSS * SIDE, 4)[..., :3])
        self._sheets.append(self._workers.submit(as_webp, sheet))
        self._unsaved = []

    def finish(self) -> tuple[dict[str, Any], list[bytes]]:
        """What ``frames.js`` needs to know, and the sheets, of which the first picture is one."""
        if self._unsaved:
            self._save_sheet()
        places = np.unique(np.concatenate([changed for changed, _ in self._changes]))
        table = np.full((len(self._changes), len(places)), UNCHANGED, "<u4")
        for row, (changed, codes) in zip(table, self._changes, strict=True):
            row[np.searchsorted(places, changed)] = codes
        about = {
            "side": SIDE,
            "tiles_across": self._first.shape[2],
            "sheet_tiles_across": SHEET_TILES_ACROSS,
            "tiles_per_sheet": TILES_PER_SHEET,
            "places": places.tolist(),
            "codes": compressed(table.tobytes()),
        }
        return about, [sheet.result() for sheet in self._sheets]


def _tiled(picture: Image.Image) -> Pixels:
    """A copy of the pixels, by row of tiles, row in the tile, column of tiles and column in it."""
    pixels = np.asarray(picture).view(np.uint32)[..., 0]
    padding = [(0, -length % SIDE) for length in pixels.shape]
    pixels = np.pad(pixels, padding, constant_values=WHITE)
    return pixels.reshape(len(pixels) // SIDE, SIDE, -1, SIDE)
