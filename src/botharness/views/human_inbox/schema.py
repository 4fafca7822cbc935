from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- Items that the Human put out of sight. Everything else in the Human Inbox is read from its owner.
        CREATE TABLE inbox_dismissals (item_id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
        """,
    )
]
