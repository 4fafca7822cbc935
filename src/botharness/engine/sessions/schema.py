from botharness.core.migrations import Migration
from botharness.engine.sessions.upgrade import unwrap_logged_calls

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE sessions (
            id TEXT PRIMARY KEY,
            owner TEXT NOT NULL,
            role TEXT NOT NULL,
            parent_id TEXT REFERENCES sessions,
            state TEXT NOT NULL DEFAULT 'idle',
            stop_requested INTEGER NOT NULL DEFAULT 0,
            crashes INTEGER NOT NULL DEFAULT 0,
            inputs_seen INTEGER NOT NULL DEFAULT 0,
            failure TEXT,
            resolution TEXT,
            briefing TEXT NOT NULL DEFAULT '',
            room TEXT NOT NULL DEFAULT '',
            created_at TEXT NOT NULL,
            title TEXT,
            archived_at TEXT,
            deleted_at TEXT
        ) STRICT;
        CREATE INDEX sessions_by_owner ON sessions (owner);
        CREATE INDEX sessions_by_parent ON sessions (parent_id) WHERE parent_id IS NOT NULL;
        CREATE INDEX sessions_unfinished ON sessions (id) WHERE state != 'idle' OR stop_requested;

        CREATE TABLE session_events (
            seq INTEGER PRIMARY KEY,
            session_id TEXT NOT NULL REFERENCES sessions,
            at TEXT NOT NULL,
            kind TEXT NOT NULL,
            room TEXT NOT NULL DEFAULT '',
            event TEXT NOT NULL
        ) STRICT;
        CREATE INDEX session_events_in_order ON session_events (session_id, seq);
        CREATE INDEX session_events_in_room ON session_events (session_id, room, seq);
        CREATE INDEX session_prompts ON session_events (session_id, room, seq) WHERE kind = 'Prompt';

        CREATE TABLE session_inputs (
            seq INTEGER PRIMARY KEY,
            session_id TEXT NOT NULL REFERENCES sessions,
            mode TEXT NOT NULL,
            room TEXT NOT NULL DEFAULT '',
            event TEXT NOT NULL
        ) STRICT;
        CREATE INDEX session_inputs_in_order ON session_inputs (session_id, seq);
        """,
    ),
    Migration(2, unwrap_logged_calls),
]
