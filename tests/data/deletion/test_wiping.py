"""What deleted rows leave in the database's files is removed while other writes go on."""

import asyncio
import random
from contextlib import closing

import apsw
import pytest

from botharness.core.database import Database
from botharness.core.events import Events
from botharness.core.migrations import Migration, migrate, open_read_only
from botharness.data.deletion import wiping
from tests.support import files_with

SECRET = "7xk9wv42"
TABLES = Migration(
    1,
    """
    CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT);
    CREATE INDEX notes_by_text ON notes (text);
    CREATE VIRTUAL TABLE words USING fts5 (text, content = '', contentless_delete = 1);
    INSERT INTO words (words, rank) VALUES ('deletemerge', 0);""",
)


def churn(tx, chance, rounds, secret=""):
    """Rows that come, grow and go in any order are moved between pages, where SQLite 3.40 left copies."""
    for _ in range(rounds):
        key = chance.randrange(1500)
        words = [f"{chance.randrange(10**6)}" for _ in range(chance.choice([3, 20, 60, 60, 900]))]
        text = " ".join(f"q{word}{secret}" if key % 3 == 0 else word for word in words)
        tx.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (key, text))
        tx.execute("INSERT OR REPLACE INTO words (rowid, text) VALUES (?, ?)", (key, text[:200]))


@pytest.mark.parametrize("seed", range(2))
def test_no_byte_of_a_deleted_row_is_left_and_no_other_is_harmed(tmp_path, clock, seed):
    async def run():
        db, chance = Database(tmp_path / "botharness.db", Events(), clock), random.Random(seed)
        await db.open([TABLES])
        for _ in range(30):
            await db.write(churn, chance, 100, SECRET)
        for table in ("notes", "words"):
            await db.write(lambda tx, table=table: tx.execute(f"DELETE FROM {table} WHERE rowid % 3 = 0"))
        await db.write(wiping.stop_merging_on_writes)
        await db.alone(lambda connection: connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE))
        assert files_with(tmp_path, SECRET) == ["botharness.db"]  # In the index.

        with closing(open_read_only(db.path)) as reader, reader:  # As a backup does, it holds on to old pages.
            reader.execute("SELECT count(*) FROM notes").fetchall()
            wiped = asyncio.create_task(wiping.wipe(db))
            await db.write(churn, chance, 5)
            assert not (await asyncio.wait([wiped], timeout=0.2))[0]
        while not (await asyncio.wait([wiped], timeout=0.015))[0]:
            await db.write(churn, chance, 5)
        await wiped
        assert files_with(tmp_path, SECRET) == []
        assert db.read(lambda db: db.value("SELECT v FROM words_config WHERE k = 'automerge'")) == 4
        notes = db.read(lambda db: db.rows("SELECT * FROM notes"))
        await db.close()
        return notes

    notes = asyncio.run(run())
    with closing(apsw.Connection(str(tmp_path / "botharness.db"))) as connection:
        assert connection.pragma("integrity_check") == "ok"
        assert connection.execute("SELECT * FROM notes").fetchall() == notes


def test_an_upgrade_leaves_behind_what_an_older_host_deleted(tmp_path):
    migrate(tmp_path / "botharness.db", [TABLES])
    with closing(apsw.Connection(str(tmp_path / "botharness.db"))) as connection:
        connection.execute("INSERT INTO notes VALUES (1, ?); DELETE FROM notes WHERE id = 1", (SECRET * 2000,))
    migrate(tmp_path / "botharness.db", [TABLES, Migration(2, "CREATE TABLE more (id)")])
    assert files_with(tmp_path, SECRET) == ["botharness.db.generation-1"]
