from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE hand_access (
            bot_slug TEXT NOT NULL REFERENCES bots,
            hand TEXT NOT NULL,
            PRIMARY KEY (bot_slug, hand)
        ) STRICT, WITHOUT ROWID;

        CREATE TABLE hand_audit (
            seq INTEGER PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            hand TEXT NOT NULL,
            -- Not set for what the Human did.
            session_id TEXT REFERENCES sessions ON DELETE SET NULL,
            at TEXT NOT NULL,
            action TEXT NOT NULL,
            summary TEXT NOT NULL,
            outcome TEXT NOT NULL
        ) STRICT;
        CREATE INDEX hand_audit_by_bot ON hand_audit (bot_slug, hand, seq);
        """,
    )
]
