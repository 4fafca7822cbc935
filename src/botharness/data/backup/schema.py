from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- Authority that a restore took away, until the Bot is activated. Nothing here grants anything.
        CREATE TABLE suspensions (
            id INTEGER PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            kind TEXT NOT NULL,
            subject TEXT NOT NULL,
            -- What it takes to give it back: an id, or a record.
            held TEXT NOT NULL,
            UNIQUE (bot_slug, kind, subject, held)
        ) STRICT;
        """,
    )
]
