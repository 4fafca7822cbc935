from botharness.core.migrations import Migration

TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"
_OPTIONS = f"content = '', contentless_delete = 1, {TOKENIZER}"

MIGRATIONS = [
    Migration(
        1,
        f"""
        -- Neither holds any text. A rowid is the seq of a Source Event, or of a Session event.
        CREATE VIRTUAL TABLE message_index USING fts5 (scope, words, {_OPTIONS});
        CREATE VIRTUAL TABLE session_index USING fts5 (scope, words, {_OPTIONS});
        """,
    ),
    Migration(
        5,
        """
        -- One for each passage, which begins at the character `start`.
        CREATE TABLE message_vectors (
            event_seq INTEGER NOT NULL REFERENCES source_events ON DELETE CASCADE,
            channel_id TEXT NOT NULL REFERENCES channels ON DELETE CASCADE,
            start INTEGER NOT NULL,
            vector BLOB NOT NULL,
            UNIQUE (event_seq, start)
        ) STRICT;

        CREATE TABLE session_vectors (
            log_seq INTEGER NOT NULL REFERENCES session_events ON DELETE CASCADE,
            bot_slug TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
            start INTEGER NOT NULL,
            vector BLOB NOT NULL,
            UNIQUE (log_seq, start)
        ) STRICT;

        -- Under the hash of a passage in the Bot's Memory.
        CREATE TABLE note_vectors (
            bot_slug TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
            hash BLOB NOT NULL,
            vector BLOB NOT NULL,
            UNIQUE (bot_slug, hash)
        ) STRICT;
        """,
    ),
]
