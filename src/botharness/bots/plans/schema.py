from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE model_presets (
            id TEXT PRIMARY KEY,
            name TEXT NOT NULL UNIQUE COLLATE NOCASE,
            plan TEXT NOT NULL,
            revision INTEGER NOT NULL
        ) STRICT;

        -- A cleared plan keeps its row, so that its revision never repeats.
        CREATE TABLE model_plans (
            bot_slug TEXT PRIMARY KEY REFERENCES bots ON DELETE CASCADE,
            plan TEXT,
            preset_id TEXT REFERENCES model_presets ON DELETE SET NULL,
            revision INTEGER NOT NULL
        ) STRICT;

        CREATE TABLE session_routes (
            session_id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
            route TEXT NOT NULL
        ) STRICT;
        """,
    )
]
