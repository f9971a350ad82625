"""Recordings from earlier exports, which are used until something that they depend on changes."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from ...saving import save_text
from ..sources import Source

PACKAGE = Path(__file__).parents[2]


def cache_folder() -> Path:
    """Outside the site, since a recording lists the paths of the files that its notebook read."""
    return user_cache_path("regsel-teach", appauthor=False) / "recordings"


def recall(source: Source, most_states: int) -> list[Any] | None:
    """The outputs of each code cell, if the code, its files and the packages are as they were."""
    try:
        kept = json.loads(_file(source).read_bytes())
        if kept["key"] == _key(source, most_states) and kept["files"] == _checksums(kept["files"]):
            return list(kept["outputs"])
    except (OSError, ValueError, KeyError):
        pass  # Whatever is wrong with it, recording again mends it.
    return None


def remember(source: Source, most_states: int, outputs: list[Any], files: Iterable[str]) -> None:
    """Keep a notebook's outputs, in place of any that were kept for it before."""
    with suppress(OSError):  # Without a cache, the next export only takes longer.
        kept = {"key": _key(source, most_states), "files": _checksums(files), "outputs": outputs}
        save_text(json.dumps(kept), _file(source))


def _file(source: Source) -> Path:
    return cache_folder() / f"{_digest(str(source.path.resolve()))[:24]}.json"


def _key(source: Source, most_states: int) -> str:
    cells = [cell for cell in source.notebook.cells if cell.cell_type == "code"]
    code = [(cell.source, "skip-execution" in cell.metadata.get("tags", ())) for cell in cells]
    return _digest([code, most_states, _installed()])


@cache
def _installed() -> str:
    """This package's code, which can change without its version, and every package's version."""
    versions = sorted(f"{package.name} {package.version}" for package in distributions())
    files = sorted(str(path) for kind in ("*.py", "*.csv") for path in PACKAGE.rglob(kind))
    return _digest([versions, _checksums(files)])


def _checksums(files: Iterable[str]) -> dict[str, str]:
    checksums = {}
    for name in files:
        with Path(name).open("rb") as file:
            checksums[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return checksums


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
