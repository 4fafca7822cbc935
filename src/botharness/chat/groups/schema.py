from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- Invitations, which the Bot answers, and join requests, which the Human or the Group's creator does.
        CREATE TABLE group_requests (
            id TEXT PRIMARY KEY,
            kind TEXT NOT NULL,
            channel_id TEXT NOT NULL REFERENCES channels,
            bot_slug TEXT NOT NULL REFERENCES bots,
            invited_by TEXT REFERENCES bots ON DELETE SET NULL,
            state TEXT NOT NULL DEFAULT 'pending',
            created_at TEXT NOT NULL,
            decided_at TEXT,
            -- 'human', or a slug.
            decided_by TEXT,
            -- The Inbox item that asks a Bot to decide.
            asked_in TEXT REFERENCES source_events (id) ON DELETE SET NULL
        ) STRICT;
        CREATE INDEX group_requests_by_state ON group_requests (kind, state, created_at);
        CREATE UNIQUE INDEX group_requests_open ON group_requests (channel_id, bot_slug, kind) WHERE state = 'pending';

        CREATE TABLE group_avatars (channel_id TEXT PRIMARY KEY REFERENCES channels, data_url TEXT NOT NULL) STRICT;
        """,
    )
]
