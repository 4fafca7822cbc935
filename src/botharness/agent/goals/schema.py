from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE goals (
            id TEXT PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            record TEXT NOT NULL,
            state TEXT AS (record ->> 'state'),
            check_at TEXT AS (record ->> 'checkAt'),
            updated_at TEXT AS (record ->> 'updatedAt'),
            -- The latest message that was to wake the Bot for it.
            event_id TEXT
        ) STRICT;
        CREATE INDEX goals_by_bot ON goals (bot_slug, state, updated_at);
        CREATE INDEX goals_by_time ON goals (state, check_at);

        CREATE TABLE goal_assignments (
            session_id TEXT PRIMARY KEY REFERENCES assignments ON DELETE CASCADE,
            goal_id TEXT NOT NULL REFERENCES goals
        ) STRICT;
        CREATE INDEX goal_assignments_by_goal ON goal_assignments (goal_id);

        CREATE TABLE checklists (
            session_id TEXT PRIMARY KEY REFERENCES sessions,
            -- Deleting an Assignment keeps its Session's row, and must not keep this.
            assignment_id TEXT UNIQUE REFERENCES assignments ON DELETE CASCADE,
            items TEXT NOT NULL
        ) STRICT;
        """,
    )
]
