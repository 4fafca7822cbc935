import apsw
import msgspec

from botharness.core.ids import derived_id
from botharness.core.migrations import Migration
from botharness.core.records import to_json
from botharness.engine.sessions.upgrade import unwrap


def _unwrap_calls(connection: apsw.Connection) -> None:
    sql = "SELECT message_id, call FROM decisions WHERE call ->> 'name' = 'tool_call'"
    for message_id, stored in connection.execute(sql).fetchall():
        call = to_json(unwrap(msgspec.json.decode(str(stored))))
        connection.execute("UPDATE decisions SET call = ? WHERE message_id = ?", (call, message_id))


def _record_scopes(connection: apsw.Connection) -> None:
    """A rule for a whole scope held only a digest of it. The card that it was saved from has the scope itself."""
    sql = "SELECT DISTINCT card ->> '$.approval.scope' FROM decisions JOIN source_events ON id = message_id"
    for (scope,) in connection.execute(sql).fetchall():
        sql = "UPDATE approval_rules SET rule = json_set(rule, '$.scope', ?) WHERE fingerprint = ?"
        connection.execute(sql, (scope, derived_id(str(scope))))
    connection.execute(
        "UPDATE approval_rules SET rule = json_set(rule, '$.scope', rule ->> '$.exact.scope')"
        " WHERE rule ->> '$.exact.scope' IS NOT NULL"
    )


MIGRATIONS = [
    Migration(
        1,
        """
        -- One for each card. What was asked is on the card's message.
        CREATE TABLE decisions (
            message_id TEXT PRIMARY KEY REFERENCES source_events (id),
            channel_id TEXT NOT NULL REFERENCES channels,
            origin TEXT REFERENCES channels ON DELETE SET NULL,
            session_id TEXT NOT NULL REFERENCES sessions,
            state TEXT NOT NULL DEFAULT 'pending',
            fingerprint TEXT NOT NULL,
            outcome TEXT,
            -- When the Human answered. Not set for a card that was cancelled.
            decided_at TEXT,
            call TEXT NOT NULL,
            among_guests INTEGER NOT NULL DEFAULT 0
        ) STRICT;
        CREATE INDEX decisions_by_state ON decisions (state, session_id);
        CREATE INDEX decisions_by_time ON decisions (decided_at) WHERE decided_at IS NOT NULL;

        CREATE TABLE approval_rules (
            id TEXT PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            fingerprint TEXT NOT NULL,
            rule TEXT NOT NULL,
            UNIQUE (bot_slug, fingerprint)
        ) STRICT;
        """,
    ),
    Migration(
        2,
        """
        -- The message that began the Turn in which an Orchestrator asked. Cards of one Turn share it.
        ALTER TABLE decisions ADD COLUMN turn TEXT;

        -- Outcomes that wait, until `due_at`, for others to reach the Inbox with.
        CREATE TABLE held_outcomes (
            id INTEGER PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            session_id TEXT NOT NULL REFERENCES sessions,
            origin TEXT REFERENCES channels ON DELETE SET NULL,
            among_guests INTEGER NOT NULL,
            labels TEXT NOT NULL,
            body TEXT NOT NULL,
            wakes INTEGER NOT NULL,
            due_at TEXT NOT NULL
        ) STRICT;
        """,
    ),
    Migration(2, _unwrap_calls),
    Migration(4, _record_scopes),
]
