"""Cuts a Session's log into pages, never between a response and the results of its calls."""

from collections.abc import Iterator
from typing import NamedTuple

from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound
from botharness.core.transaction import Reader
from botharness.engine.sessions import log
from botharness.engine.sessions.store import SessionId
from botharness.models.interface import Image

#: After every `seq`, and still exact in JavaScript.
END = 2**53 - 1

#: A page ends early once it has read this much, so that a log of large files and pictures holds nothing up.
_PAGE_BYTES = 2 * 1024 * 1024
_STARTS_ENTRY = "kind NOT IN ('CallStarted', 'CallParked', 'Result')"


class Row(NamedTuple):
    seq: int
    at: Timestamp
    event: str


class LogPage(NamedTuple):
    #: The rows of each entry, oldest first.
    entries: list[list[Row]]
    has_older: bool
    has_newer: bool


def read(db: Reader, session_id: SessionId, *, start: int | None, before: int, limit: int) -> LogPage:
    """Forwards from `start` if there is one, and otherwise backwards from `before`."""
    order = "DESC" if start is None else "ASC"
    sql = f"""
        SELECT seq FROM session_events WHERE session_id = ? AND seq >= ? AND seq < ? AND {_STARTS_ENTRY}
        ORDER BY seq {order} LIMIT ?"""
    starts = db.column(sql, (session_id, start or 0, before, limit))
    entries = sorted(_entries_that_fit(db, session_id, starts))
    if not entries:
        return LogPage([], has_older=False, has_newer=False)
    beside = "SELECT 1 FROM session_events WHERE session_id = ? AND seq {} ? LIMIT 1"
    return LogPage(
        entries,
        has_older=bool(db.rows(beside.format("<"), (session_id, entries[0][0].seq))),
        has_newer=bool(db.rows(beside.format(">"), (session_id, entries[-1][-1].seq))),
    )


def image(db: Reader, session_id: SessionId, seq: int, index: int) -> Image:
    stored = db.value("SELECT event FROM session_events WHERE session_id = ? AND seq = ?", (session_id, seq))
    result = stored and log.decode(stored)
    if not isinstance(result, log.Result) or index >= len(result.images):
        raise NotFound("That Session has no such picture.")
    return result.images[index]


def _entries_that_fit(db: Reader, session_id: SessionId, starts: list[int]) -> Iterator[list[Row]]:
    sql = f"""
        SELECT seq, at, event FROM session_events WHERE session_id = :id AND seq >= :start AND seq < coalesce(
            (SELECT min(seq) FROM session_events WHERE session_id = :id AND seq > :start AND {_STARTS_ENTRY}), {END}
        ) ORDER BY seq"""
    room = _PAGE_BYTES
    for start in starts:
        rows = [Row(*row) for row in db.rows(sql, {"id": session_id, "start": start})]
        yield rows
        room -= sum(len(row.event) for row in rows)
        if room <= 0:
            return
