from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- `settings` holds the credential fields that are not secret.
        CREATE TABLE im_identities (
            id TEXT PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            platform TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            account TEXT NOT NULL,
            settings TEXT NOT NULL,
            state TEXT NOT NULL,
            since TEXT NOT NULL,
            problem TEXT
        ) STRICT;
        CREATE UNIQUE INDEX im_bound_accounts ON im_identities (platform, fingerprint) WHERE state != 'unbound';

        CREATE TABLE im_pairing_codes (
            code TEXT PRIMARY KEY,
            identity_id TEXT NOT NULL REFERENCES im_identities,
            access TEXT NOT NULL,
            expires_at TEXT NOT NULL
        ) STRICT, WITHOUT ROWID;

        -- Group chats that the account is known to be in. Nothing that was said in them is kept here.
        CREATE TABLE im_seen_chats (
            identity_id TEXT NOT NULL REFERENCES im_identities,
            chat_id TEXT NOT NULL,
            name TEXT NOT NULL,
            mentioned_at TEXT,
            mention_id TEXT,
            PRIMARY KEY (identity_id, chat_id)
        ) STRICT, WITHOUT ROWID;

        CREATE TABLE im_grants (
            id TEXT PRIMARY KEY,
            identity_id TEXT NOT NULL REFERENCES im_identities,
            chat_id TEXT NOT NULL,
            name TEXT NOT NULL,
            person_id TEXT,
            access TEXT NOT NULL,
            policy TEXT NOT NULL DEFAULT '{}',
            group_id TEXT REFERENCES channels ON DELETE SET NULL,
            since TEXT NOT NULL,
            revoked INTEGER NOT NULL DEFAULT 0
        ) STRICT;
        CREATE UNIQUE INDEX im_grants_in_force ON im_grants (identity_id, chat_id) WHERE NOT revoked;

        -- A chat's settings as it was authorised, and after each change to them.
        CREATE TABLE im_grant_edits (
            grant_id TEXT NOT NULL REFERENCES im_grants,
            revision INTEGER NOT NULL,
            changed_at TEXT NOT NULL,
            changed_by TEXT NOT NULL,
            access TEXT NOT NULL,
            policy TEXT NOT NULL,
            group_id TEXT REFERENCES channels ON DELETE SET NULL,
            PRIMARY KEY (grant_id, revision)
        ) STRICT, WITHOUT ROWID;

        -- A chat's main timeline, or one thread in it, as a Channel.
        CREATE TABLE im_threads (
            channel_id TEXT PRIMARY KEY REFERENCES channels,
            grant_id TEXT NOT NULL REFERENCES im_grants,
            thread_id TEXT,
            followed INTEGER NOT NULL DEFAULT 0,
            led_by_guest INTEGER NOT NULL DEFAULT 0,
            has_guests INTEGER NOT NULL DEFAULT 0,
            -- The first revision that the guests' room may have missed.
            missed_from INTEGER DEFAULT 1
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX im_threads_by_grant ON im_threads (grant_id);

        -- One row for each version of each message, for ever: it is what drops a redelivery. `arrival` holds the
        -- event from its acknowledgement until it is admitted. `envelope` is the message without its text.
        CREATE TABLE im_sources (
            seq INTEGER PRIMARY KEY,
            grant_id TEXT NOT NULL REFERENCES im_grants,
            identity_id TEXT NOT NULL REFERENCES im_identities,
            chat_id TEXT NOT NULL,
            message_id TEXT NOT NULL,
            version TEXT NOT NULL,
            at TEXT NOT NULL,
            arrival TEXT,
            envelope TEXT,
            from_guest INTEGER NOT NULL DEFAULT 0,
            woken_by TEXT,
            event_seq INTEGER REFERENCES source_events ON DELETE SET NULL,
            channel_id TEXT REFERENCES channels ON DELETE SET NULL,
            UNIQUE (identity_id, chat_id, message_id, version)
        ) STRICT;
        CREATE INDEX im_sources_arrived ON im_sources (grant_id, seq) WHERE arrival IS NOT NULL;
        CREATE INDEX im_sources_by_grant ON im_sources (grant_id, seq);
        CREATE INDEX im_sources_wakes ON im_sources (identity_id, woken_by, at) WHERE woken_by IS NOT NULL;
        CREATE INDEX im_sources_by_event ON im_sources (event_seq);
        CREATE INDEX im_sources_by_channel ON im_sources (channel_id, seq);

        -- A message as it was also placed in a Group.
        CREATE TABLE im_copies (
            event_seq INTEGER PRIMARY KEY REFERENCES source_events,
            source_seq INTEGER NOT NULL REFERENCES im_sources,
            group_id TEXT NOT NULL REFERENCES channels
        ) STRICT;
        CREATE INDEX im_copies_by_source ON im_copies (source_seq);
        CREATE INDEX im_copies_by_group ON im_copies (group_id);

        CREATE TABLE im_intents (
            seq INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            grant_id TEXT NOT NULL REFERENCES im_grants,
            kind TEXT NOT NULL,
            route TEXT NOT NULL,
            event_id TEXT REFERENCES source_events (id),
            file_id TEXT REFERENCES attachments ON DELETE SET NULL,
            notice TEXT,
            state TEXT NOT NULL DEFAULT 'pending',
            reason TEXT,
            parts INTEGER NOT NULL DEFAULT 1,
            parts_sent INTEGER NOT NULL DEFAULT 0,
            needs_human INTEGER NOT NULL DEFAULT 0,
            created_at TEXT NOT NULL,
            changed_at TEXT NOT NULL
        ) STRICT;
        CREATE INDEX im_intents_open ON im_intents (grant_id, seq) WHERE state IN ('pending', 'started');
        CREATE INDEX im_intents_by_grant ON im_intents (grant_id, seq);
        CREATE INDEX im_intents_by_event ON im_intents (event_id);
        CREATE INDEX im_intents_for_human ON im_intents (seq) WHERE needs_human;

        -- The platform's id of each message that it accepted.
        CREATE TABLE im_receipts (
            grant_id TEXT NOT NULL REFERENCES im_grants,
            message_id TEXT NOT NULL,
            intent_id TEXT NOT NULL REFERENCES im_intents (id),
            PRIMARY KEY (grant_id, message_id)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX im_receipts_by_intent ON im_receipts (intent_id);
        """,
    ),
    Migration(
        16,
        """
        -- The latest message of a chat that has none missing before it, whether or not it was collected.
        CREATE TABLE im_positions (
            grant_id TEXT PRIMARY KEY REFERENCES im_grants,
            message_id TEXT NOT NULL,
            at TEXT NOT NULL DEFAULT '',
            is_unreadable INTEGER NOT NULL DEFAULT 0
        ) STRICT, WITHOUT ROWID;
        """,
    ),
    Migration(18, "ALTER TABLE im_identities ADD COLUMN problem_at TEXT"),
    Migration(
        22,
        """
        -- The number of the last event, where a platform counts them. It holds while the identity has this `since`.
        CREATE TABLE im_event_numbers (
            identity_id TEXT PRIMARY KEY REFERENCES im_identities,
            since TEXT NOT NULL,
            number INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;
        """,
    ),
    Migration(25, "ALTER TABLE im_identities ADD COLUMN online_at TEXT"),
]
