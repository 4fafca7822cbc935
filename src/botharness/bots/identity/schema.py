from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE bots (
            slug TEXT PRIMARY KEY,
            display_name TEXT NOT NULL,
            roles TEXT NOT NULL,
            description TEXT NOT NULL,
            standing TEXT NOT NULL DEFAULT 'active',
            orchestrator_id TEXT NOT NULL UNIQUE REFERENCES sessions,
            created_at TEXT NOT NULL
        ) STRICT;
        """,
    )
]
