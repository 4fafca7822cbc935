from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- What a committed deletion or purge has yet to take off the disk: paths in the Profile, and '' for what
        -- lingers in the database's own files.
        CREATE TABLE erasures (path TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
        """,
    )
]
