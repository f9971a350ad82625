"""Write the exported course into a folder, replacing only what an earlier export wrote."""

import hashlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from ..errors import RegselError, quoted
from ..saving import save_bytes
from .sources import own_files

#: Holds the checksum of every file that has been exported into its folder.
RECORD = ".regsel-export"


def write_site(site: Mapping[PurePosixPath, bytes], folder: Path) -> None:
    """Write all the files, or none if that would destroy somebody's work."""
    record = folder / RECORD
    ours = {_checksum(content) for content in site.values()}
    if record.exists():
        ours.update(record.read_bytes().split())
    taken = [name for name in site if (folder / name).exists()]
    if foreign := [name for name in taken if _checksum((folder / name).read_bytes()) not in ours]:
        raise RegselError(
            f"Exporting would overwrite {quoted(foreign)} in {folder}, which did not come from an "
            "export or changed afterwards. Nothing was written. Move what you want to keep, or "
            "choose another folder."
        )
    save_bytes(b"\n".join(sorted(ours)), record)
    for name, content in site.items():
        save_bytes(content, folder / name)
    _remove_outdated(site, folder, ours)


def _remove_outdated(site: Mapping[PurePosixPath, bytes], folder: Path, ours: set[bytes]) -> None:
    """Delete the pictures and recordings that the pages just written no longer use."""
    wanted = {folder / name for name in site}
    for page in (name for name in site if name.suffix == ".html"):
        for path in (folder / own_files(page)).glob("*"):
            if path not in wanted and path.is_file() and _checksum(path.read_bytes()) in ours:
                path.unlink()


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
