from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE assignments (
            session_id TEXT PRIMARY KEY REFERENCES sessions,
            bot_slug TEXT NOT NULL REFERENCES bots,
            activity TEXT NOT NULL,
            key TEXT,
            created_at TEXT NOT NULL,
            updated_at TEXT NOT NULL,
            latest_report TEXT,
            open_ask TEXT,
            purpose TEXT NOT NULL
        ) STRICT;
        CREATE INDEX assignments_by_bot ON assignments (bot_slug);
        CREATE INDEX assignments_by_activity ON assignments (activity);
        CREATE INDEX assignments_by_key ON assignments (bot_slug, key) WHERE key IS NOT NULL;
        CREATE INDEX assignments_asking ON assignments (session_id) WHERE open_ask IS NOT NULL;

        -- Only an answer that the Human gave directly is kept here.
        CREATE TABLE assignment_reports (
            seq INTEGER PRIMARY KEY,
            report_id TEXT NOT NULL UNIQUE REFERENCES source_events (id),
            session_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
            state TEXT NOT NULL,
            answered_at TEXT,
            answer TEXT
        ) STRICT;
        CREATE INDEX assignment_reports_in_order ON assignment_reports (session_id);
        CREATE INDEX assignment_answers ON assignment_reports (answered_at) WHERE answered_at IS NOT NULL;

        -- Only an existing Assignment can be named, so there is never a cycle.
        CREATE TABLE assignment_dependencies (
            session_id TEXT NOT NULL REFERENCES assignments,
            after_id TEXT NOT NULL REFERENCES assignments,
            PRIMARY KEY (session_id, after_id)
        ) STRICT;
        CREATE INDEX assignment_dependents ON assignment_dependencies (after_id);
        """,
    ),
    Migration(
        17,
        """
        -- The Report or Notice that told its Bot of a failure, until it is taken up again.
        ALTER TABLE assignments ADD COLUMN failure_id TEXT REFERENCES source_events (id) ON DELETE SET NULL;
        CREATE INDEX assignments_failed ON assignments (failure_id) WHERE failure_id IS NOT NULL;
        """,
    ),
]
