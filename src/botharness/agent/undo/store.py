"""`undo.db`: a copy of each writable Grant, and the versions that Bots replaced. Everything here blocks.

It is apart from the Host's database because it holds the Human's files, with any keys in them, and so stays out of
backups.
"""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw

from botharness.agent.undo.links import Links
from botharness.agent.undo.versions import is_linked
from botharness.core.transaction import Transaction

MOST_BYTES = 4 * 2**30
_DISK_RESERVE_BYTES = 2 * 2**30

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS contents (digest BLOB PRIMARY KEY, data BLOB NOT NULL) STRICT;

    -- Each path as it was last seen. A file whose ctime is still the same is not read again.
    CREATE TABLE IF NOT EXISTS files (
        path BLOB PRIMARY KEY, mode INTEGER NOT NULL, digest BLOB, stamp TEXT NOT NULL, ctime INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE IF NOT EXISTS changes (
        id TEXT PRIMARY KEY,
        slug TEXT NOT NULL,
        at TEXT NOT NULL,
        is_job INTEGER NOT NULL,
        -- The paths that its calls are changing now, in JSON. Found at start, they were cut short.
        running TEXT NOT NULL DEFAULT '[]',
        channel_id TEXT,
        uncertain INTEGER NOT NULL DEFAULT 0,
        finished INTEGER NOT NULL DEFAULT 0,
        undone INTEGER NOT NULL DEFAULT 0
    ) STRICT;

    CREATE TABLE IF NOT EXISTS edits (
        number INTEGER PRIMARY KEY,
        change_id TEXT NOT NULL REFERENCES changes ON DELETE CASCADE,
        path BLOB NOT NULL,
        before_mode INTEGER NOT NULL, before_digest BLOB, before_stamp TEXT NOT NULL,
        after_mode INTEGER NOT NULL, after_digest BLOB, after_stamp TEXT NOT NULL,
        is_bare_folder INTEGER NOT NULL,
        UNIQUE (change_id, path)
    ) STRICT;

    -- Edits that Undo leaves alone unless the Human picks that file.
    CREATE TABLE IF NOT EXISTS doubts (
        number INTEGER PRIMARY KEY REFERENCES edits ON DELETE CASCADE, reason TEXT NOT NULL
    ) STRICT;

    -- What each version of a Git folder holds.
    CREATE TABLE IF NOT EXISTS members (
        repository BLOB, name BLOB, mode INTEGER NOT NULL, digest BLOB, stamp TEXT NOT NULL,
        PRIMARY KEY (repository, name)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS lost_members ON members (repository) WHERE digest IS NULL;

    -- Content that a Bot may have written, which an undo may not make a hook or a setting of Git's.
    CREATE TABLE IF NOT EXISTS by_bots (digest BLOB PRIMARY KEY) STRICT, WITHOUT ROWID;
"""
#: In SQL, whether `path` is the first parameter or under it. "0" is the byte after "/".
WITHIN = "(path = ?1 OR (path > CAST(?1 || '/' AS BLOB) AND path < CAST(?1 || '0' AS BLOB)))"


class Store:
    """Opened when first used, by one thread at a time."""

    def __init__(self, path: Path, links: Path) -> None:
        self.path = path
        self.links = Links(links)
        self._lock = threading.RLock()
        self._connection: apsw.Connection | None = None

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._lock, self._connect() as connection:
            yield Transaction(connection, "", {})

    def content(self, digest: bytes) -> bytes:
        with self.transaction() as tx:
            return bytes(tx.value("SELECT data FROM contents WHERE digest = ?", (digest,)) if digest else b"")

    def has(self, digest: bytes) -> bool:
        """Whether a file can be made from it. That takes a look at a link, which may have been written to."""
        return not is_linked(digest) or self.links.is_sound(digest)

    def forget(self, tx: Transaction, digest: bytes) -> None:
        """Removes a link. What it held can no longer be put back."""
        for table, column in (("edits", "before_digest"), ("edits", "after_digest"), ("members", "digest")):
            tx.execute(f"UPDATE {table} SET {column} = NULL WHERE {column} = ?", (digest,))
        self.links.remove(digest)

    def size(self) -> int:
        with self.transaction() as tx:
            return int(tx.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))

    def room(self) -> int:
        """How many more bytes it may take."""
        return min(MOST_BYTES - self.size(), self.disk_room())

    def disk_room(self) -> int:
        disk = shutil.disk_usage(self.path.parent)
        return disk.free - min(_DISK_RESERVE_BYTES, disk.total // 4)

    def flush(self) -> None:
        """Makes what was written outlast a power cut, and leaves nothing in the write-ahead log."""
        with self._lock:
            self._connect().wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _connect(self) -> apsw.Connection:
        if not self._connection:
            os.close(os.open(self.path, os.O_CREAT, 0o600))
            connection = apsw.Connection(str(self.path))
            settings = {"auto_vacuum": "full", "journal_mode": "wal", "synchronous": "normal", "secure_delete": "on"}
            for name, value in {**settings, "foreign_keys": "on"}.items():
                connection.pragma(name, value)
            connection.execute(_SCHEMA)
            self._connection = connection
        return self._connection
