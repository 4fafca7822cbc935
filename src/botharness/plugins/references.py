"""Short-lived names for tool calls. Each says only where the call is in its log, so an erasure or a purge holds."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec

from botharness.core.clock import Clock
from botharness.core.errors import Refusal
from botharness.core.records import to_json
from botharness.core.secrets import Secrets
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import log
from botharness.engine.sessions.log import LogEvent, Response, Result
from botharness.engine.sessions.store import SessionId
from botharness.plugins import store
from botharness.plugins.events import ToolDetail
from botharness.plugins.store import ReadOutcome

LIFE = timedelta(minutes=5)
MOST = 256
MAX_BYTES = 64 * 1024

_REFUSALS: dict[ReadOutcome, str] = {
    "not-allowed": "This plugin may not read tool details. The Human can allow it: botharness plugin allow NAME",
    "expired": "That reference has expired, or never was one.",
    "too-large": "The details of that call are over the limit of 64 KiB.",
}


@dataclass(frozen=True)
class Place:
    session_id: SessionId
    call_id: str
    response_seq: int
    result_seq: int | None = None


class References:
    def __init__(self, clock: Clock, redactor: Secrets) -> None:
        self._clock = clock
        self._redactor = redactor
        self._places: dict[str, tuple[Place, datetime]] = {}

    def issue(self, place: Place) -> str:
        reference = secrets.token_urlsafe(16)
        self._places[reference] = place, self._clock.now() + LIFE
        if len(self._places) > MOST:
            del self._places[next(iter(self._places))]
        return reference

    def read(self, tx: Transaction, plugin: str, reference: str) -> ToolDetail | Refusal:
        """A refusal is returned, since raising it would undo its own audit entry."""
        is_allowed = plugin in store.ALLOWED.get(tx)
        detail = self._detail(tx, reference) if is_allowed else None
        size = len(to_json(detail).encode()) if detail else 0
        if detail and size <= MAX_BYTES:
            store.record(tx, plugin, "ok", size)
            return detail
        outcome: ReadOutcome = "too-large" if detail else "expired" if is_allowed else "not-allowed"
        store.record(tx, plugin, outcome, 0)
        return Refusal(outcome, _REFUSALS[outcome])

    def _detail(self, db: Reader, reference: str) -> ToolDetail | None:
        if reference not in self._places:
            return None
        place, expiry = self._places[reference]
        response, result = (_logged(db, place.session_id, seq) for seq in (place.response_seq, place.result_seq))
        calls = response.reply.calls if isinstance(response, Response) and self._clock.now() < expiry else ()
        if not (call := next((call for call in calls if call.id == place.call_id), None)):
            return None
        ending = (result.content, result.error) if isinstance(result, Result) else ()
        return ToolDetail(call.name, msgspec.json.decode(self._redactor.redact(call.arguments)), *ending)


def _logged(db: Reader, session_id: SessionId, seq: int | None) -> LogEvent | None:
    stored = db.value("SELECT event FROM session_events WHERE seq = ? AND session_id = ?", (seq, session_id))
    return log.decode(stored) if stored else None
