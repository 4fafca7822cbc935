from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- Each Assignment whose history a fork has, directly or through earlier forks.
        CREATE TABLE fork_sources (
            fork_id TEXT NOT NULL REFERENCES sessions,
            source_id TEXT NOT NULL REFERENCES sessions,
            UNIQUE (fork_id, source_id)
        ) STRICT;
        """,
    )
]
