"""The files in a class's download, and who uploaded each, by the name that the system gave it.

Nothing is unpacked to disk, so no name can do harm.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NoReturn

from ...errors import RegselError

LARGEST_FILE = 50_000_000
MOST_FILES = 20_000
MOST_UNPACKED = 1_000_000_000
#: Zips within one another: the class's, and in it a student's.
DEEPEST_ZIP = 2
CLUTTER = ("__MACOSX", "__pycache__")
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)

CANVAS, MOODLE = "Canvas", "Moodle"
#: "name_7001_assignsubmission_file" is a folder, or the start of a file's name.
MOODLE_NAME = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_")
#: "name_LATE_101_9001_hw1.ipynb": the user, the attachment, and the student's name for the file.
CANVAS_NAME = re.compile(r"(?P<name>[^_\s]*)_(?:LATE_|late_)?(?P<number>\d+)_(?P<upload>\d+)_")
CANVAS_LATE = re.compile(r"(?:[^_\s]*_(?:LATE|late)_\d+|LATE_anon_[^_]+)_\d+_")


@dataclass(frozen=True)
class HandedIn:
    """A file, by its path within the source. `read` gives its bytes, or raises `RegselError`."""

    name: str
    read: Callable[[], bytes]


def visible(text: str, most: int = 400) -> str:
    """Text from a file, cut short, and with nothing in it that could drive a terminal."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:most])
    return shown + "…" * (len(text) > most)


@contextmanager
def files_in(source: Path, but: Collection[Path] = ()) -> Iterator[list[HandedIn]]:
    """Every file in a folder or zip, whatever its name, except hidden files and those in `but`."""
    with ExitStack() as open_zips:
        finder = _Finder(open_zips, {path.resolve() for path in but})
        if source.is_dir():
            found = list(finder.in_folder(source, ""))
        elif source.suffix.lower() == ".ipynb":
            found = [HandedIn(visible(source.name), partial(_read_file, source))]
        else:
            try:
                found = finder.in_zip(source, "", depth=1)
            except RegselError as error:
                raise RegselError(f"{source} cannot be graded. {error}") from error
        yield sorted(found, key=lambda file: file.name)


class _Finder:
    """Walks folders and zips, and holds all the zips together to one limit."""

    def __init__(self, open_zips: ExitStack, seen: set[Path]) -> None:
        self.open_zips = open_zips
        self.seen = seen
        self.n_files = 0
        self.n_bytes = 0

    def in_folder(self, folder: Path, prefix: str) -> Iterator[HandedIn]:
        # Links come last, so that a file that has two names goes by its own.
        for path in sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path)):
            name = prefix + visible(path.name)
            try:
                if _is_hidden(path.name) or (real := path.resolve()) in self.seen:
                    continue
                if path.is_symlink() and folder.resolve().is_relative_to(real):
                    raise RegselError("It is a link to a folder that it lies in.")
                self.seen.add(real)
                if path.is_dir():
                    yield from self.in_folder(path, f"{name}/")
                elif _is_zip(name):
                    yield from self.in_zip(path, f"{name}/", depth=1)
                else:
                    yield HandedIn(name, partial(_read_file, path))
            except RegselError as error:
                yield _unreadable(name, str(error))
            except (OSError, RuntimeError) as error:  # Links in a circle give either.
                yield _unreadable(name, f"It cannot be opened: {error}.")

    def in_zip(self, file: Path | io.BytesIO, prefix: str, depth: int) -> list[HandedIn]:
        try:
            archive = self.open_zips.enter_context(zipfile.ZipFile(file))
        except ZIP_FAULTS as error:
            raise RegselError("It is not a zip, or is damaged. Download it again.") from error
        self._count(archive.infolist())
        found = []
        for member in archive.infolist():
            path = member.filename.replace("\\", "/")
            if path.endswith("/") or any(map(_is_hidden, PurePosixPath(path).parts)):
                continue
            name, read = prefix + visible(path), partial(_read_member, archive, member)
            if _is_zip(name) and depth < DEEPEST_ZIP:
                try:
                    found += self.in_zip(io.BytesIO(read()), f"{name}/", depth + 1)
                except RegselError as error:
                    found.append(_unreadable(name, str(error)))
            else:
                found.append(HandedIn(name, read))
        return found

    def _count(self, members: list[zipfile.ZipInfo]) -> None:
        """Judge a zip by its table of contents, before anything is unpacked."""
        n_files = self.n_files + len(members)
        n_bytes = self.n_bytes + sum(m.file_size for m in members if m.file_size <= LARGEST_FILE)
        if n_files > MOST_FILES or n_bytes > MOST_UNPACKED:
            raise RegselError(
                f"It is too large: it would make {n_files:,} files and {n_bytes // 10**6:,} MB to "
                f"unpack, and the limits are {MOST_FILES:,} and {MOST_UNPACKED // 10**6:,} MB. "
                "If you trust it, unpack it and grade the folder."
            )
        self.n_files, self.n_bytes = n_files, n_bytes


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name in CLUTTER


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _unreadable(name: str, reason: str) -> HandedIn:
    def refuse() -> NoReturn:
        raise RegselError(reason)

    return HandedIn(name, refuse)


def _refuse_large(size: int) -> None:
    if size > LARGEST_FILE:
        raise RegselError(f"It is larger than {LARGEST_FILE // 10**6} MB.")


def _read_file(path: Path) -> bytes:
    try:
        _refuse_large(path.stat().st_size)
        if not path.is_file():
            raise RegselError("It is not an ordinary file.")
        return path.read_bytes()
    except OSError as error:
        raise RegselError(f"It cannot be opened: {error.strerror}.") from error


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    _refuse_large(member.file_size)
    # Only these two methods stop at the size asked for, when a zip understates what it holds.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise RegselError("It is compressed in an unusual way. Unpack the zip first.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (*ZIP_FAULTS, RuntimeError) as error:
        raise RegselError("It cannot be unpacked: it is damaged, or has a password.") from error


@dataclass(frozen=True)
class Account:
    """A user of Canvas, or a participant in one Moodle assignment."""

    system: str
    number: str


def account_of(file: str) -> Account | None:
    """The account in a file's path. The outermost name decides, as the student chose the rest.

    >>> account_of("s001_LATE_101_9001_hw1.ipynb")
    Account(system='Canvas', number='101')
    >>> account_of("S One_7001_assignsubmission_file/s002_102_9002_hw1.ipynb")
    Account(system='Moodle', number='7001')
    """
    found = _name_in(file)
    return found and Account(CANVAS if found.re is CANVAS_NAME else MOODLE, found["number"])


def is_late(file: str) -> bool:
    """Whether Canvas marked the file as late. Moodle's names do not say."""
    return any(CANVAS_LATE.match(part) for part in file.split("/"))


def feedback_prefix(file: str) -> str:
    """How a file's name must begin, for the system to give it to the uploader of `file`."""
    found = _name_in(file)
    if found is None:
        return ""
    # Both systems find the numbers by counting underscores, and ignore the person's name.
    name = "".join(filter(str.isalpha, found["name"]))[:40] or "student"
    if found.re is CANVAS_NAME:
        return f"{name}_{found['number']}_{found['upload']}_"
    return f"{name}_{found['number']}_assignsubmission_file_"


def _name_in(file: str) -> re.Match[str] | None:
    parts = file.split("/")
    for part in parts:
        if found := MOODLE_NAME.match(part):
            return found
        # Canvas makes no folders, so a folder such as "stats_2027_1_homework" is not its work.
        is_file = part is parts[-1] or part.lower().endswith(".zip")
        if is_file and (found := CANVAS_NAME.match(part)):
            return found
    return None
