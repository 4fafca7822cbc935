"""The catalog's own database, apart from a Profile's: all that a Host keeps in it can be fetched again."""

from botharness.core import settings
from botharness.core.migrations import Migration

MIGRATIONS = [
    *settings.MIGRATIONS,
    Migration(
        1,
        """
        CREATE TABLE listings (
            seq INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            repository TEXT NOT NULL,
            url TEXT NOT NULL,
            description TEXT NOT NULL,
            topics TEXT NOT NULL,
            stars INTEGER NOT NULL,
            updated_at TEXT NOT NULL,
            checked_at TEXT NOT NULL,
            -- The rest come from files in the repository, as they were at `read_at`.
            read_at TEXT,
            name TEXT,
            roles TEXT NOT NULL DEFAULT '[]',
            readme_path TEXT,
            readme TEXT
        ) STRICT;
        CREATE INDEX listings_by_stars ON listings (stars, id);
        CREATE INDEX listings_by_update ON listings (updated_at, id);
        CREATE VIRTUAL TABLE listing_index USING fts5 (
            names, about, readme,
            content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
        );

        -- A shared catalog's. These outlive a listing, so removing the topic and adding it again clears nothing.
        CREATE TABLE reports (
            id TEXT NOT NULL,
            source TEXT NOT NULL,
            reason TEXT NOT NULL,
            at TEXT NOT NULL,
            PRIMARY KEY (id, source)
        ) STRICT, WITHOUT ROWID;
        CREATE TABLE rulings (id TEXT PRIMARY KEY, hidden INTEGER NOT NULL) STRICT, WITHOUT ROWID;
        CREATE TABLE spent_challenges (nonce TEXT PRIMARY KEY, source TEXT NOT NULL, at TEXT NOT NULL) STRICT;
        """,
    ),
]
