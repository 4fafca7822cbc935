from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE webhooks (
            bot_slug TEXT PRIMARY KEY REFERENCES bots,
            secret_hash BLOB NOT NULL UNIQUE,
            created_at TEXT NOT NULL
        ) STRICT;

        -- Rows with a key stay for ever. The others only count towards the rate.
        CREATE TABLE webhook_deliveries (
            bot_slug TEXT NOT NULL REFERENCES bots,
            at TEXT NOT NULL,
            key_hash BLOB,
            body_hash BLOB NOT NULL,
            event_id TEXT NOT NULL,
            UNIQUE (bot_slug, key_hash)
        ) STRICT;
        CREATE INDEX webhook_deliveries_by_time ON webhook_deliveries (bot_slug, at);
        """,
    )
]
