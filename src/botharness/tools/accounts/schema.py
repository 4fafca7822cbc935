from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        12,
        """
        CREATE TABLE accounts (
            id TEXT PRIMARY KEY,
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            revision TEXT NOT NULL,
            problem TEXT
        ) STRICT;

        CREATE TABLE account_access (
            bot_slug TEXT NOT NULL REFERENCES bots,
            account_id TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
            PRIMARY KEY (bot_slug, account_id)
        ) STRICT, WITHOUT ROWID;

        -- A watch has seen the inbox up to last_uid. Without one, it starts from the next look.
        CREATE TABLE mail_watches (
            id TEXT PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            account_id TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
            sender TEXT NOT NULL,
            subject TEXT NOT NULL,
            words TEXT NOT NULL,
            instruction TEXT NOT NULL,
            uid_validity INTEGER,
            last_uid INTEGER
        ) STRICT;
        """,
    )
]
