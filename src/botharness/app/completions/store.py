"""Exchanges: which message of a DM each request became, and where its answer starts and ends.

They are rows so that a client's retry finds its message after a restart too.
"""

from typing import NamedTuple

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels
from botharness.core.clock import Timestamp
from botharness.core.migrations import Migration
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.log import Input, Logged
from botharness.engine.sessions.role_names import ORCHESTRATOR

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE exchanges (
            event_seq INTEGER PRIMARY KEY REFERENCES source_events,
            bot_slug TEXT NOT NULL REFERENCES bots,
            fingerprint TEXT NOT NULL,
            instructions_hash TEXT NOT NULL,
            at TEXT NOT NULL,
            revision INTEGER NOT NULL,
            starts_after INTEGER,
            ends_at INTEGER,
            -- Set when the Bot sees the message: its Assignments that were already at work on something else.
            earlier_work TEXT
        ) STRICT;
        CREATE INDEX exchanges_by_bot ON exchanges (bot_slug);
        CREATE INDEX exchanges_by_fingerprint ON exchanges (fingerprint);
        CREATE INDEX exchanges_by_time ON exchanges (at);
        CREATE INDEX exchanges_unseen ON exchanges (bot_slug) WHERE earlier_work IS NULL;
        """,
    )
]

_SELECT = """
    SELECT x.event_seq, x.bot_slug, fingerprint, instructions_hash, x.at, revision, starts_after, ends_at,
           earlier_work, (SELECT state FROM admissions a WHERE a.bot_slug = x.bot_slug AND a.event_seq = x.event_seq)
    FROM exchanges x"""


class Exchange(NamedTuple):
    seq: int
    slug: Slug
    fingerprint: str
    instructions_hash: str
    at: Timestamp
    #: Of the request's message. The next two are revisions too.
    revision: int
    #: None until the Bot has seen the message: what it sends before then answers something else.
    starts_after: int | None
    #: None until a client has had the whole answer.
    ends_at: int | None
    earlier_work: str | None
    admission: str | None


def add(
    tx: Transaction, seq: int, slug: Slug, fingerprint: str, instructions: str, revision: int, starts_after: int | None
) -> None:
    tx.execute("DELETE FROM exchanges WHERE at < date(?, '-7 days')", (tx.now,))
    row = (seq, slug, fingerprint, instructions, tx.now, revision, starts_after)
    tx.execute("INSERT INTO exchanges VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL)", row)


def get(db: Reader, seq: int) -> Exchange | None:
    return _newest(db, "x.event_seq", seq)


def with_fingerprint(db: Reader, fingerprint: str) -> Exchange | None:
    return _newest(db, "fingerprint", fingerprint)


def latest(db: Reader, slug: Slug) -> Exchange | None:
    return _newest(db, "x.bot_slug", slug)


def finish(tx: Transaction, seq: int, revision: int) -> None:
    tx.execute("UPDATE exchanges SET ends_at = ? WHERE event_seq = ?", (revision, seq))


def work_for_dm(db: Reader, slug: Slug) -> list[str]:
    """The Assignments that have yet to report to the Human's DM."""
    sql = """
        SELECT session_id FROM assignments INDEXED BY assignments_by_activity JOIN session_origins USING (session_id)
        WHERE activity IN ('waiting', 'working', 'stopping') AND channel_id = ?"""
    return db.column(sql, (channels.dm_id(slug),))


def note_seen(tx: Transaction, logged: Logged) -> None:
    if not (isinstance(logged.event, Input) and logged.session.role == ORCHESTRATOR):
        return
    slug = Slug(logged.session.owner)
    sql = """
        SELECT event_seq FROM exchanges INDEXED BY exchanges_unseen CROSS JOIN admissions USING (bot_slug, event_seq)
        WHERE exchanges.bot_slug = ? AND earlier_work IS NULL AND state = 'observed'"""
    for seq in tx.column(sql, (slug,)):
        tx.execute(
            "UPDATE exchanges SET starts_after = coalesce(starts_after, ?), earlier_work = ? WHERE event_seq = ?",
            (channels.revision(tx, channels.dm_id(slug)), to_json(work_for_dm(tx, slug)), seq),
        )


def _newest(db: Reader, column: str, value: int | str) -> Exchange | None:
    row = db.row(f"{_SELECT} WHERE {column} = ? ORDER BY x.event_seq DESC LIMIT 1", (value,))
    return Exchange(*row) if row else None
