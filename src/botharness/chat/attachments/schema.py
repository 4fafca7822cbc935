from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- Each file as it arrived. Its bytes are in the Profile folder, where they may be edited.
        CREATE TABLE attachments (
            id TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            mime TEXT NOT NULL,
            size INTEGER NOT NULL,
            sha256 TEXT NOT NULL,
            upload_id TEXT UNIQUE,
            imported_by TEXT REFERENCES bots,
            created_at TEXT NOT NULL
        ) STRICT;
        """,
    )
]
