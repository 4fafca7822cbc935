import apsw

from botharness.agent.recall import index
from botharness.agent.recall.words import scope_word, spaced
from botharness.core.migrations import Migration
from botharness.core.transaction import Reader

TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"
_OPTIONS = f"content = '', contentless_delete = 1, {TOKENIZER}"


def _index_file_names(connection: apsw.Connection) -> None:
    db = Reader(connection)
    for seq in db.column("SELECT DISTINCT event_seq FROM event_files"):
        if found := index.message_text(db, seq):
            connection.execute(index.REFRESH_MESSAGE, (scope_word(found[0]), spaced(found[1]), seq))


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
    Migration(15, _index_file_names),
    Migration(
        24,
        """
        -- For deleting a Channel or a Bot.
        CREATE INDEX message_vectors_by_channel ON message_vectors (channel_id);
        CREATE INDEX session_vectors_by_bot ON session_vectors (bot_slug);

        -- A deletion ends by merging each index in short steps. Left on, this would do so in long ones on the way.
        INSERT INTO message_index (message_index, rank) VALUES ('deletemerge', 0);
        INSERT INTO session_index (session_index, rank) VALUES ('deletemerge', 0);
        """,
    ),
]
