from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- Each file as it was last scanned, and as its Bot last knew it. A version is a hash, or NULL for no file.
        CREATE TABLE memory_files (
            bot_slug TEXT NOT NULL REFERENCES bots,
            path TEXT NOT NULL,
            stamp TEXT,
            version TEXT,
            known_version TEXT,
            PRIMARY KEY (bot_slug, path)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX memory_news ON memory_files (bot_slug) WHERE version IS NOT known_version;
        CREATE INDEX memory_gone ON memory_files (bot_slug) WHERE version IS NULL;
        """,
    )
]
