from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE schedules (
            id TEXT PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            record TEXT NOT NULL,
            next_at TEXT AS (record ->> 'nextAt'),
            -- The latest firing that was admitted. While it is unseen, later ones merge into it.
            event_id TEXT,
            -- A run whose check has not finished.
            open_run TEXT
        ) STRICT;
        CREATE INDEX schedules_by_bot ON schedules (bot_slug);
        CREATE INDEX schedules_by_time ON schedules (next_at) WHERE next_at IS NOT NULL;
        CREATE INDEX schedules_being_checked ON schedules (id) WHERE open_run IS NOT NULL;

        -- What a check printed when it last succeeded.
        CREATE TABLE schedule_outputs (
            schedule_id TEXT PRIMARY KEY REFERENCES schedules ON DELETE CASCADE,
            digest TEXT NOT NULL,
            output TEXT NOT NULL
        ) STRICT;

        CREATE TABLE schedule_firings (
            seq INTEGER PRIMARY KEY,
            schedule_id TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
            record TEXT NOT NULL
        ) STRICT;
        CREATE INDEX schedule_firings_by_schedule ON schedule_firings (schedule_id, seq);
        """,
    )
]
