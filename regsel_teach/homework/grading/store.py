"""Open a gradebook to change it: one process at a time, and all or nothing.

The CSV file is for people. A SQLite file beside it holds what does not fit in a table, such as the
answers, the rubric's ticks and each row's earlier versions. Its transaction is also the lock.
"""

import json
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from ...errors import RegselError
from ...saving import save_bytes
from .entries import Book, Entry, Given, Outline, Result, Script, Topic
from .gradebook import Version, gradebook_csv, take_edits
from .roster import Roster

FORMAT = 1
SECONDS_TO_WAIT = 60


class NotWrittenError(RegselError):
    """The changes are safe in the database, but the CSV file could not be replaced."""


def database_of(gradebook: Path) -> Path:
    """The database that goes with a gradebook."""
    return gradebook.resolve().with_suffix(".marks.db")


@contextmanager
def opened(path: Path, outlines: Iterable[Outline] = (), afresh: bool = False) -> Iterator[Book]:
    """The book with all that was typed into the CSV file. Both files are saved at the end.

    `outlines` serve for assignments that are new to it. `afresh` sets the old files aside first.
    """
    database, outlines = database_of(path), list(outlines)
    if not database.exists() and not outlines:
        raise RegselError(
            f"{database.name} is not beside {path}. Make it with: regsel-teach grade FOLDER --out "
            f"{path}. That keeps the marks in the gradebook."
        )
    with _locked(database) as db:
        store = _Store(db)
        book = Book() if afresh else store.load()
        for outline in outlines:
            book.outlines.setdefault(outline.name, outline)
        as_read = _contents(path)
        if as_read and not afresh:
            take_edits(book, path, store.version)
        yield book
        text, versions = gradebook_csv(book)
        if afresh or store.is_new:
            _back_up(path, with_database=not store.is_new)
            store.clear()
        store.save(book, versions)
        try:
            if _contents(path) != as_read:
                raise NotWrittenError(
                    f"{path} was saved by another program just now, so it was left as it is. No "
                    "mark is lost. The next command brings it up to date."
                )
            save_bytes(text.encode(), path)
        except OSError as error:
            raise NotWrittenError(
                f"{path} cannot be replaced ({error.strerror}), so it is out of date. Every mark "
                f"is safe in {database.name}. If a spreadsheet has the gradebook open, close it."
            ) from error
        finally:
            db.execute("COMMIT")


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


@contextmanager
def _locked(database: Path) -> Iterator[sqlite3.Connection]:
    """A connection that holds the right to write. What is not committed is undone."""
    database.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(database, SECONDS_TO_WAIT, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
    except sqlite3.Error as error:
        raise RegselError(
            f"{database} cannot be used: {error}. If it is damaged, move it away and run grade "
            "again, which takes the marks from the CSV file."
        ) from error
    finally:
        if database.exists() and not database.stat().st_size:
            database.unlink(missing_ok=True)


def _back_up(gradebook: Path, with_database: bool) -> None:
    names = (gradebook.with_suffix(f".backup-{number}.csv") for number in count(1))
    backup = next(name for name in names if not name.exists() and not database_of(name).exists())
    if gradebook.exists():
        shutil.copy2(gradebook, backup)
    if with_database:
        with (
            closing(sqlite3.connect(database_of(gradebook))) as original,
            closing(sqlite3.connect(database_of(backup))) as copy,
        ):
            original.backup(copy)


class _Store:
    """JSON documents by name. Only those that changed are written."""

    def __init__(self, db: sqlite3.Connection) -> None:
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise RegselError("The gradebook was written by a newer regsel-teach. Upgrade it.")
        self.is_new = found == 0
        if self.is_new:
            db.execute("CREATE TABLE documents (name TEXT PRIMARY KEY, json TEXT NOT NULL)")
            db.execute(f"PRAGMA user_version = {FORMAT}")
        self._db = db
        self._texts: dict[str, str] = {}
        self._versions: dict[str, Version] = {}

    def _read(self, name: str) -> Any:
        row = self._db.execute("SELECT json FROM documents WHERE name = ?", [name]).fetchone()
        if row is None:
            return None
        self._texts[name] = row[0]
        return json.loads(row[0])

    def _write(self, name: str, document: object) -> None:
        text = json.dumps(document, default=vars)
        if text != self._texts.get(name):
            self._db.execute("REPLACE INTO documents VALUES (?, ?)", [name, text])

    def clear(self) -> None:
        self._db.execute("DELETE FROM documents")

    def load(self) -> Book:
        book = Book(**(self._read("book") or {}))
        for name, outline in (self._read("outlines") or {}).items():
            topics = [Topic(**topic) for topic in outline["topics"]]
            book.outlines[name] = Outline(**outline | {"topics": topics})
        book.rosters = {name: Roster(*r) for name, r in (self._read("rosters") or {}).items()}
        while entry := self._read(f"entry {len(book.entries)}"):
            book.entries.append(_entry(entry))
        return book

    def version(self, name: str) -> Version | None:
        if name not in self._versions and (fields := self._read(f"version {name}")):
            self._versions[name] = Version(**fields)
        return self._versions.get(name)

    def save(self, book: Book, versions: dict[str, Version]) -> None:
        apart = ("entries", "outlines", "rosters")
        self._write("book", {k: v for k, v in vars(book).items() if k not in apart})
        self._write("outlines", book.outlines)
        self._write("rosters", {n: (r.system, r.header, r.rows) for n, r in book.rosters.items()})
        for entry in book.entries:
            self._write(f"entry {entry.number}", entry)
        for name, version in (self._versions | versions).items():
            self._write(f"version {name}", version)


def _entry(fields: dict[str, Any]) -> Entry:
    scripts = [
        Script(**script | {"results": {q: Result(**r) for q, r in script["results"].items()}})
        for script in fields["scripts"]
    ]
    marks = {name: [Given(**given) for given in marks] for name, marks in fields["marks"].items()}
    return replace(Entry(**fields), scripts=scripts, marks=marks)
