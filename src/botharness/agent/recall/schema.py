from botharness.core.migrations import Migration

_OPTIONS = "content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'"

MIGRATIONS = [
    Migration(
        1,
        f"""
        -- Neither holds any text. A rowid is the seq of a Source Event, or of a Session event.
        CREATE VIRTUAL TABLE message_index USING fts5 (scope, words, {_OPTIONS});
        CREATE VIRTUAL TABLE session_index USING fts5 (scope, words, {_OPTIONS});
        """,
    )
]
