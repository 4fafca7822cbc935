from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- The lines of the skill index that each Orchestrator has been given, by path, as JSON.
        CREATE TABLE skill_indexes (
            bot_slug TEXT PRIMARY KEY REFERENCES bots,
            lines TEXT NOT NULL
        ) STRICT;
        """,
    )
]
