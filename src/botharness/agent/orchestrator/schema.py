from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- Where the Human's messages read like a rule.
        CREATE TABLE standing_instructions (
            seq INTEGER PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            event_id TEXT NOT NULL REFERENCES source_events (id),
            start INTEGER NOT NULL,
            length INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX standing_instructions_by_bot ON standing_instructions (bot_slug, seq);

        -- The Routes that a fallback stands in for, and that the Human has been told of.
        CREATE TABLE broken_routes (
            bot_slug TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
            route TEXT NOT NULL,
            PRIMARY KEY (bot_slug, route)
        ) STRICT;
        """,
    ),
    Migration(
        3,
        """
        CREATE TABLE unreviewed_messages (
            bot_slug TEXT NOT NULL REFERENCES bots,
            event_id TEXT NOT NULL REFERENCES source_events (id),
            PRIMARY KEY (bot_slug, event_id)
        ) STRICT;
        CREATE INDEX unreviewed_messages_by_event ON unreviewed_messages (event_id);
        INSERT INTO unreviewed_messages SELECT DISTINCT bot_slug, event_id FROM standing_instructions;
        DROP TABLE standing_instructions;
        """,
    ),
    Migration(
        6,
        """
        -- An Orchestrator whose Turns fail for a reason that may pass. `due_at` is NULL while it tries again.
        CREATE TABLE outages (
            session_id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
            failures INTEGER NOT NULL,
            due_at TEXT
        ) STRICT;
        """,
    ),
]
