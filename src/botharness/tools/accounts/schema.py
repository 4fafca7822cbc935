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
    ),
    Migration(
        20,
        """
        CREATE TABLE mail_sends (
            id TEXT PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            account_id TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
            recipients TEXT NOT NULL,
            subject TEXT NOT NULL,
            digest TEXT NOT NULL,
            state TEXT NOT NULL DEFAULT 'pending',
            reason TEXT,
            needs_human INTEGER NOT NULL DEFAULT 0,
            approved_at TEXT NOT NULL,
            changed_at TEXT NOT NULL
        ) STRICT;

        -- Kept only while it may yet be sent. It is apart so that a change of state does not rewrite it.
        CREATE TABLE unsent_mail (
            send_id TEXT PRIMARY KEY REFERENCES mail_sends ON DELETE CASCADE,
            message_id TEXT NOT NULL,
            content TEXT NOT NULL,
            bcc_header TEXT NOT NULL,
            answers TEXT NOT NULL
        ) STRICT;
        """,
    ),
]
