"""What queries and commands are handed: a consistent view, and for commands the right to change it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import apsw

from botharness.core.clock import Timestamp
from botharness.core.events import Event

Value = int | float | str | bytes | None
Parameters = tuple[Value, ...] | dict[str, Value]
#: For each class of event, what runs inside the transaction that emits it, so that both happen or neither does.
Reactions = Mapping[type[Event], Sequence[Callable[["Transaction", Any], object]]]

#: In SQL, whether a value is in the JSON array that is the first parameter.
AMONG = "IN (SELECT value FROM json_each(?1))"


class Reader:
    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return self._connection.execute(sql, parameters).fetchall()

    def each(self, sql: str, parameters: Parameters = ()) -> Iterator[Any]:
        """For more rows than should be in memory at once."""
        return iter(self._connection.execute(sql, parameters))

    def row(self, sql: str, parameters: Parameters = ()) -> Any:
        """The only row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0] if rows else None

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The only column of the only row, or None."""
        row = self.row(sql, parameters)
        return row[0] if row else None

    def load_extension(self, path: Path) -> None:
        """Adds a library's functions to this connection."""
        self._connection.enable_load_extension(True)
        try:
            self._connection.load_extension(str(path))
        finally:
            self._connection.enable_load_extension(False)

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]


class Transaction(Reader):
    def __init__(self, connection: apsw.Connection, now: Timestamp, reactions: Reactions) -> None:
        super().__init__(connection)
        self._reactions = reactions
        self.now = now
        self.events: list[Event] = []

    @property
    def moment(self) -> datetime:
        """`now`, to reckon with."""
        return datetime.fromisoformat(self.now)

    def execute(self, sql: str, parameters: Parameters = ()) -> int:
        """Returns how many rows changed."""
        self._connection.execute(sql, parameters)
        return self._connection.changes()

    def emit(self, event: Event) -> None:
        """Runs its reactions now. The event is published only if, and only after, this transaction commits."""
        self.events.append(event)
        for reaction in self._reactions.get(type(event), ()):
            reaction(self, event)

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """If the block raises, its writes and its events are undone and the transaction goes on."""
        emitted = len(self.events)
        self._connection.execute("SAVEPOINT atomic")
        try:
            yield
        except BaseException:
            del self.events[emitted:]
            if self._connection.in_transaction:  # On a disk error SQLite may have rolled everything back.
                self._connection.execute("ROLLBACK TO atomic; RELEASE atomic")
            raise
        self._connection.execute("RELEASE atomic")
