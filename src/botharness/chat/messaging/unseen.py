"""Messages that were admitted and that its Bot has not been shown yet."""

from botharness.bots.identity.store import Slug
from botharness.chat.messaging.inbox import BY_STATE, SourceClass
from botharness.chat.messaging.records import EventId
from botharness.core.transaction import Reader, Transaction

_IT = "state = 'pending' AND bot_slug = ? AND event_seq = (SELECT seq FROM source_events WHERE id = ?)"


def is_pending(db: Reader, slug: Slug, event_id: EventId | None) -> bool:
    return db.value(f"SELECT 1 FROM admissions WHERE {_IT}", (slug, event_id)) is not None


def count(db: Reader, slug: Slug, source_class: SourceClass) -> int:
    sql = f"SELECT count(*) FROM {BY_STATE} WHERE state = 'pending' AND bot_slug = ? AND source_class = ?"
    return int(db.value(sql, (slug, source_class)))


def withdraw(tx: Transaction, slug: Slug, event_id: EventId | None, reason: str) -> bool:
    """Returns whether it was in time."""
    sql = f"UPDATE admissions SET state = 'handled', not_notified = ? WHERE {_IT}"
    return bool(tx.execute(sql, (reason, slug, event_id)))
