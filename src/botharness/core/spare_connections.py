"""Read-only connections for queries on threads. A new one must parse the whole schema, so a few are kept."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import apsw

from botharness.core.migrations import open_read_only

_MOST_KEPT = 3


class SpareConnections:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._idle: list[apsw.Connection] = []
        self._room = _MOST_KEPT
        self._lock = threading.Lock()

    @contextmanager
    def lend(self) -> Iterator[apsw.Connection]:
        """The block reads one snapshot. After an error the connection is closed, as a cursor may still hold that."""
        with self._lock:
            connection = self._idle.pop() if self._idle else None
        connection = connection or open_read_only(self._path)
        with ExitStack() as stack:
            stack.callback(connection.close)
            with connection:
                yield connection
            connection.release_memory()
            with self._lock:
                if len(self._idle) < self._room and connection.txn_state() == apsw.SQLITE_TXN_NONE:
                    self._idle.append(connection)
                    stack.pop_all()

    def close(self) -> None:
        with self._lock:
            self._room = 0
            while self._idle:
                self._idle.pop().close()
