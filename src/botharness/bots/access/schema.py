from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE grants (
            id TEXT PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            -- On a worker it is `name:/path`, and on a pool `@name:/path`.
            path TEXT NOT NULL,
            orchestrator_write INTEGER NOT NULL DEFAULT 0,
            revision INTEGER NOT NULL DEFAULT 1,
            created_at TEXT NOT NULL,
            revoked_at TEXT
        ) STRICT;
        CREATE UNIQUE INDEX grants_active ON grants (bot_slug, path) WHERE revoked_at IS NULL;

        -- The one Grant that a Session works under, for life.
        CREATE TABLE session_grants (
            session_id TEXT PRIMARY KEY REFERENCES sessions,
            grant_id TEXT NOT NULL REFERENCES grants,
            -- For a Grant on a pool: the worker that the Session first got.
            worker TEXT
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX session_grants_placed ON session_grants (grant_id, worker) WHERE worker IS NOT NULL;

        -- A row for each Bot that has full access on. Each time it is turned on is a new opt-in.
        CREATE TABLE full_access (
            bot_slug TEXT PRIMARY KEY REFERENCES bots,
            opt_in TEXT NOT NULL
        ) STRICT, WITHOUT ROWID;

        -- The opt-in that stood when an Assignment was created, if any. Never updated.
        CREATE TABLE permission_snapshots (
            session_id TEXT PRIMARY KEY REFERENCES sessions,
            opt_in TEXT
        ) STRICT, WITHOUT ROWID;
        """,
    )
]
