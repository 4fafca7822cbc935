from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- The only copy of any content. Channels and Inboxes point here.
        CREATE TABLE source_events (
            seq INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            at TEXT NOT NULL,
            author TEXT NOT NULL,
            reply_to INTEGER REFERENCES source_events,
            card TEXT,
            notice TEXT,
            mentions TEXT,
            labels TEXT,
            body TEXT NOT NULL
        ) STRICT;

        CREATE TABLE event_files (
            event_seq INTEGER NOT NULL REFERENCES source_events,
            position INTEGER NOT NULL,
            file_id TEXT NOT NULL REFERENCES attachments,
            PRIMARY KEY (event_seq, position)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX event_files_by_file ON event_files (file_id);

        CREATE TABLE file_loans (
            session_id TEXT NOT NULL REFERENCES sessions,
            file_id TEXT NOT NULL REFERENCES attachments,
            writable INTEGER NOT NULL,
            PRIMARY KEY (session_id, file_id)
        ) STRICT, WITHOUT ROWID;

        CREATE TABLE channels (
            id TEXT PRIMARY KEY,
            type TEXT NOT NULL,
            name TEXT,
            bot_slug TEXT REFERENCES bots,
            creator TEXT REFERENCES bots ON DELETE SET NULL,
            avatar TEXT,
            human_nickname TEXT,
            -- These three repeat its latest placement.
            revision INTEGER NOT NULL DEFAULT 0,
            tally INTEGER NOT NULL DEFAULT 0,
            last_seq INTEGER NOT NULL DEFAULT 0,
            created_at TEXT NOT NULL,
            disbanded_at TEXT
        ) STRICT;
        CREATE INDEX channels_by_type ON channels (type);

        CREATE TABLE channel_members (
            channel_id TEXT NOT NULL REFERENCES channels,
            bot_slug TEXT NOT NULL REFERENCES bots,
            PRIMARY KEY (channel_id, bot_slug)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX channel_members_by_bot ON channel_members (bot_slug, channel_id);

        CREATE TABLE placements (
            channel_id TEXT NOT NULL REFERENCES channels,
            revision INTEGER NOT NULL,
            event_seq INTEGER NOT NULL REFERENCES source_events,
            -- How many messages up to this one count as unread, so that a count is a subtraction.
            tally INTEGER NOT NULL,
            PRIMARY KEY (channel_id, revision)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX placements_by_event ON placements (event_seq);

        -- A Bot's Group messages that mention the Human or reply to them.
        CREATE TABLE human_mentions (
            event_seq INTEGER PRIMARY KEY REFERENCES source_events,
            channel_id TEXT NOT NULL REFERENCES channels,
            revision INTEGER NOT NULL,
            bot_slug TEXT NOT NULL REFERENCES bots,
            kind TEXT NOT NULL
        ) STRICT;
        CREATE INDEX human_mentions_by_channel ON human_mentions (channel_id, revision);
        CREATE INDEX human_mentions_by_bot ON human_mentions (bot_slug, event_seq);

        CREATE TABLE admissions (
            bot_slug TEXT NOT NULL REFERENCES bots,
            event_seq INTEGER NOT NULL REFERENCES source_events,
            source_class TEXT NOT NULL,
            wakes INTEGER NOT NULL,
            channel_id TEXT REFERENCES channels,
            state TEXT NOT NULL DEFAULT 'pending',
            answered INTEGER NOT NULL DEFAULT 0,
            reminded INTEGER NOT NULL DEFAULT 0,
            not_notified TEXT,
            rank INTEGER NOT NULL DEFAULT 1,
            hops INTEGER NOT NULL DEFAULT 0,
            -- The Wake Policy that it was admitted under, as JSON.
            policy TEXT,
            -- While deferred: 'digest' (at due_at), 'mention', 'turn' or 'read'. After a failed Turn: 'recovery'.
            waits_for TEXT,
            due_at TEXT,
            -- How many earlier messages of its Channel were too far back to come along as context.
            skipped INTEGER NOT NULL DEFAULT 0,
            -- It is read at the guests' desk of its Channel.
            among_guests INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (bot_slug, event_seq)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX admissions_by_state ON admissions (state, bot_slug, event_seq);
        CREATE INDEX admissions_by_event ON admissions (event_seq);
        CREATE INDEX admissions_pending ON admissions (bot_slug, rank, event_seq) WHERE state = 'pending';
        CREATE INDEX admissions_deferred ON admissions (bot_slug, waits_for, channel_id, event_seq)
            WHERE state = 'deferred';
        CREATE INDEX admissions_unanswered ON admissions (bot_slug, event_seq) WHERE not_notified IS NOT NULL;
        CREATE INDEX admissions_due ON admissions (due_at) WHERE state = 'deferred' AND waits_for = 'digest';

        CREATE TABLE session_origins (
            session_id TEXT PRIMARY KEY REFERENCES sessions,
            channel_id TEXT NOT NULL REFERENCES channels
        ) STRICT, WITHOUT ROWID;

        CREATE TABLE read_positions (
            channel_id TEXT PRIMARY KEY REFERENCES channels,
            revision INTEGER NOT NULL,
            read_at TEXT NOT NULL,
            tally INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;
        """,
    ),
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
    ),
    Migration(2, "ALTER TABLE file_loans ADD COLUMN lent_at TEXT NOT NULL DEFAULT ''"),
    Migration(9, "ALTER TABLE admissions ADD COLUMN task TEXT NOT NULL DEFAULT ''"),
    Migration(
        19,
        """
        CREATE INDEX failure_rows ON source_events (card ->> 'botSlug') WHERE card ->> 'kind' = 'failure';
        """,
    ),
    Migration(
        21,
        """
        -- One for each recording in a person's message. Its words go into the body.
        CREATE TABLE transcripts (
            event_seq INTEGER NOT NULL REFERENCES source_events,
            file_id TEXT NOT NULL REFERENCES attachments,
            channel_id TEXT NOT NULL REFERENCES channels,
            -- 'pending', 'done' or 'failed'.
            state TEXT NOT NULL,
            -- Of the body as it was sent, by which a repeat is known.
            body_hash TEXT NOT NULL,
            PRIMARY KEY (event_seq, file_id)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX transcripts_by_file ON transcripts (file_id);
        CREATE INDEX transcripts_pending ON transcripts (channel_id) WHERE state = 'pending';
        """,
    ),
    Migration(
        23,
        """
        -- Without these, each step of a deletion would read both tables whole.
        CREATE INDEX source_events_by_reply ON source_events (reply_to) WHERE reply_to IS NOT NULL;
        CREATE INDEX admissions_by_channel ON admissions (channel_id);
        """,
    ),
]
