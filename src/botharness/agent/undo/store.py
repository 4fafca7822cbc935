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
"""
#: In SQL, whether `path` is the first parameter or under it. "0" is the byte after "/".
WITHIN = "(path = ?1 OR (path > CAST(?1 || '/' AS BLOB) AND path < CAST(?1 || '0' AS BLOB)))"


class Store:
    """Opened when first used, by one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._connection: apsw.Connection | None = None

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._lock, self._connect() as connection:
            yield Transaction(connection, "", {})

    def content(self, digest: bytes) -> bytes:
        with self.transaction() as tx:
            return bytes(tx.value("SELECT data FROM contents WHERE digest = ?", (digest,)) if digest else b"")

    def size(self) -> int:
        with self.transaction() as tx:
            return int(tx.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))

    def room(self) -> int:
        """How many more bytes it may take."""
        disk = shutil.disk_usage(self.path.parent)
        return min(MOST_BYTES - self.size(), disk.free - min(_DISK_RESERVE_BYTES, disk.total // 4))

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
