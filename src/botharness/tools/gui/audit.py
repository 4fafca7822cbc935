"""What was looked at and done. An entry never holds what a screen showed, or what was typed."""

from botharness.bots.identity.store import Slug
from botharness.core.clock import Timestamp
from botharness.core.events import Broadcast
from botharness.core.records import Record, to_json
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import SessionId
from botharness.tools.gui.device import DeviceName

#: For each Bot and device.
KEPT = 5000


class AuditEntry(Record, frozen=True):
    seq: int
    at: Timestamp
    #: A tool's name, or what the Human did: `pause`, `resume`, `access-on` or `access-off`.
    action: str
    summary: str
    #: `ok`, an error's code, or `started` for what is running or was cut off by a crash.
    outcome: str
    session_id: SessionId | None = None


class Audited(Broadcast, frozen=True):
    """`handAudit` has a new answer for this Bot."""

    topic = "hands/audited"
    slug: Slug


def add(
    tx: Transaction,
    slug: Slug,
    device: DeviceName,
    action: str,
    summary: str = "",
    outcome: str = "ok",
    session_id: SessionId | None = None,
) -> int:
    row = (slug, device, session_id, tx.now, action, _brief(summary), outcome)
    seq: int = tx.value("INSERT INTO hand_audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING seq", row)
    sql = """
        DELETE FROM hand_audit WHERE bot_slug = ?1 AND hand = ?2
        AND seq <= (SELECT seq FROM hand_audit WHERE bot_slug = ?1 AND hand = ?2 ORDER BY seq DESC LIMIT 1 OFFSET ?3)"""
    tx.execute(sql, (slug, device, KEPT))
    tx.emit(Audited(slug))
    return seq


def finish(tx: Transaction, slug: Slug, seq: int, summary: str, outcome: str) -> None:
    tx.execute("UPDATE hand_audit SET summary = ?, outcome = ? WHERE seq = ?", (_brief(summary), outcome, seq))
    tx.emit(Audited(slug))


def page(db: Reader, slug: Slug, device: DeviceName, before: int | None, limit: int) -> list[AuditEntry]:
    sql = """
        SELECT seq, at, action, summary, outcome, session_id FROM hand_audit
        WHERE bot_slug = ? AND hand = ? AND seq < coalesce(?, 1 << 62) ORDER BY seq DESC LIMIT ?"""
    return [AuditEntry(*row) for row in db.rows(sql, (slug, device, before, limit))]


def turned_away(db: Reader, device: DeviceName, slugs: list[Slug]) -> set[Slug]:
    """Which of the Bots that one Pause holds were told, since the last Resume, to wait for the next."""
    sql = """
        WITH entries AS (SELECT * FROM hand_audit WHERE hand = ? AND bot_slug IN (SELECT value FROM json_each(?)))
        SELECT bot_slug FROM entries
        WHERE outcome = 'paused' AND seq > (SELECT coalesce(max(seq), 0) FROM entries WHERE action = 'resume')"""
    return set(db.column(sql, (device, to_json(slugs))))


def _brief(summary: str) -> str:
    return shorten(one_line(summary), 300)
