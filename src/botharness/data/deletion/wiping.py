"""Takes deleted rows out of the database's files, in steps so short that other writes hardly wait.

The writer has `secure_delete` on, so SQLite has already zeroed the rows themselves. Two kinds of copy are left:
words in a search index, and old pages in the write-ahead log.
"""

import asyncio
from functools import partial

import apsw

from botharness.core.database import Database
from botharness.core.errors import StorageUnavailable
from botharness.core.transaction import Transaction
from botharness.data.deletion import tables

_PAGES_MERGED, _USUAL_AUTOMERGE = 12, 4
#: How long a reader, such as a backup, may keep the write-ahead log from being emptied.
_READERS_SECONDS, _RETRY_SECONDS = 60, 0.02


def stop_merging_on_writes(tx: Transaction) -> None:
    """Until `wipe` is done. SQLite would have any write, such as a reply, do up to 50 ms of the merging."""
    _set_automerge(tx, 0)


async def wipe(db: Database) -> None:
    for index in db.read(tables.full_text):
        pages = -_PAGES_MERGED  # A negative number begins a merge of the whole index, and a positive one carries it on.
        while await db.alone(partial(_merge, index, pages)):
            pages = _PAGES_MERGED
    await db.write(_set_automerge, _USUAL_AUTOMERGE)
    await _empty_log(db)


def _set_automerge(tx: Transaction, segments: int) -> None:
    for index in tables.full_text(tx):
        tx.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('automerge', ?)", (segments,))


def _merge(index: str, pages: int, connection: apsw.Connection) -> bool:
    """Says whether there was anything to do."""
    before = connection.total_changes()
    with connection:
        connection.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('merge', ?)", (pages,))
    return connection.total_changes() - before > 1


async def _empty_log(db: Database) -> None:
    """By trying again, since SQLite would hold the writer while it waited for the readers."""
    now = asyncio.get_running_loop().time
    give_up = now() + _READERS_SECONDS
    while True:
        try:
            await db.alone(lambda connection: connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE))
            return
        except StorageUnavailable as refusal:
            if not isinstance(refusal.__cause__, apsw.BusyError) or now() > give_up:
                raise
        await asyncio.sleep(_RETRY_SECONDS)
