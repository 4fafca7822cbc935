from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- Only ever added to, so it is its own audit. The latest row of a scope is in force.
        CREATE TABLE wake_policies (
            revision INTEGER PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            source_class TEXT NOT NULL,
            channel_id TEXT REFERENCES channels,
            -- NULL for a reset.
            wake TEXT,
            changed_by TEXT NOT NULL,
            changed_at TEXT NOT NULL
        ) STRICT;
        CREATE INDEX wake_policies_by_scope ON wake_policies (bot_slug, source_class, channel_id, revision);

        -- How far from a person the message that a Bot last acted on was. No row is 0.
        CREATE TABLE chain_depths (
            bot_slug TEXT PRIMARY KEY REFERENCES bots,
            hops INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;

        -- The Channels that have been told that a chain was stopped, and have seen no fresh start since.
        CREATE TABLE stopped_chains (channel_id TEXT PRIMARY KEY REFERENCES channels) STRICT, WITHOUT ROWID;
        """,
    )
]
