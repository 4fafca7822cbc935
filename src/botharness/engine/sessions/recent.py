"""The histories of Sessions that have just ended a Turn, so that a lively one is not read anew for each."""

import asyncio
from typing import NamedTuple

from botharness.core.database import Database
from botharness.engine.sessions import log
from botharness.engine.sessions.history import History
from botharness.engine.sessions.store import Session, SessionId

_MOST, _SECONDS = 16, 120


class _Kept(NamedTuple):
    history: History
    expiry: asyncio.TimerHandle


class RecentHistories:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._kept: dict[SessionId, _Kept] = {}

    def take(self, session: Session, room: str) -> History:
        """The one that was kept, if the log is still as it left it. A purge may have changed any event."""
        history = self._drop(session.id)
        now = room, self._db.rewrites, self._db.read(log.last_seq, session.id, room)
        if history is None or (history.room, history.rewrites, history.last_seq) != now:
            history = self._db.read(History.load, session, room)
            history.rewrites = self._db.rewrites
        return history

    def keep(self, history: History) -> None:
        """Only for one that is level with the log."""
        if len(self._kept) >= _MOST:
            self._drop(next(iter(self._kept)))
        expiry = asyncio.get_running_loop().call_later(_SECONDS, self._drop, history.session.id)
        self._kept[history.session.id] = _Kept(history, expiry)

    def _drop(self, session_id: SessionId) -> History | None:
        if kept := self._kept.pop(session_id, None):
            kept.expiry.cancel()
        return kept.history if kept else None
