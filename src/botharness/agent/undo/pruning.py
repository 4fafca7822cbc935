"""Takes out of the store what is too old, no longer granted or purged. Blocks.

`prune` and `erase` need the store to themselves.
"""

import os
from collections.abc import Callable, Collection
from datetime import timedelta

from botharness.agent.undo.store import MOST_BYTES, WITHIN, Store
from botharness.agent.undo.versions import LARGE_FILE, kind_of
from botharness.core.clock import Timestamp
from botharness.core.records import to_json
from botharness.core.transaction import AMONG, Reader, Transaction
from botharness.engine.files.scanning import is_within

KEPT_FOR = timedelta(days=30)
#: A deleted file that is larger than the store may be is kept this long, if the disk has room.
OVERSIZE_KEPT_FOR = timedelta(days=1)
MOST_HISTORY_BYTES = 2**30

#: The digests of the links and repositories in edits, which are longer than those of copies.
_NOT_COPIED = """
    SELECT before_digest FROM edits WHERE length(before_digest) > 32
    UNION SELECT after_digest FROM edits WHERE length(after_digest) > 32"""
_LINKS_IN_REPOSITORIES = f"SELECT digest FROM members WHERE repository IN ({_NOT_COPIED}) AND length(digest) > 32"


def prune(store: Store, granted: Collection[str], oldest: Timestamp) -> bool:
    """Says whether the copy of some folder went."""
    with store.transaction() as tx:
        tx.execute("DELETE FROM changes WHERE finished AND at < ?", (oldest,))
        _drop_excess(tx)
        kept = " OR ".join(WITHIN.replace("?1", f"?{place}") for place in range(1, len(granted) + 1)) or "false"
        dropped = tx.execute(f"DELETE FROM files WHERE NOT ({kept})", tuple(map(os.fsencode, granted)))
        _drop_unused(store, tx)
    store.flush()
    return bool(dropped)


def release_links(store: Store, in_use: Collection[str]) -> list[str]:
    """Gives up the links to files that still exist, and returns their paths, to be linked again before a command.

    A second link keeps `gzip` from taking a file, and keeps its space when the Human deletes it.
    """
    with store.transaction() as tx:
        current = _current_links(tx) if store.links.sizes() else {}
        kept = {digest for path, digest in current.items() if any(is_within(path, each) for each in in_use)}
        if current:
            kept.update(tx.column(_LINKS_IN_REPOSITORIES))
        released = [path for path, digest in current.items() if digest not in kept]
        for path in released:
            tx.execute("UPDATE files SET digest = NULL, ctime = 0 WHERE path = ?", (os.fsencode(path),))
    for path in released:
        store.links.remove(current[path])
    return released


def settle_links(store: Store, tx: Transaction, gone: Collection[bytes]) -> None:
    """For linked files that are no longer where they were: a link stays if it is still good, and is needed."""
    needed = _needed_links(tx) if gone else set()
    for digest in gone:
        if digest not in needed:
            store.links.remove(digest)
        elif not store.links.is_unchanged(digest):
            store.forget(tx, digest)


def trim_links(store: Store, recent: Timestamp) -> None:
    """Links whose originals are gone take space. They get what room the copies leave, and the oldest go first."""
    sql = """
        SELECT digest, max(at) FROM (
            SELECT at, coalesce(members.digest, side) AS digest FROM (
                SELECT change_id, before_digest AS side FROM edits UNION SELECT change_id, after_digest FROM edits
            ) JOIN changes ON id = change_id LEFT JOIN members ON repository = side WHERE length(side) > 32
        ) WHERE length(digest) > 32 GROUP BY digest ORDER BY 2"""
    sizes, disk_room = store.links.sizes(), store.disk_room()
    if not sizes or (disk_room >= 0 and sum(sizes.values()) <= MOST_BYTES - store.size()):
        return
    with store.transaction() as tx:
        current = set(_current_links(tx).values())
        held = [(digest, at) for digest, at in tx.rows(sql) if digest in sizes and digest not in current]
        room = MOST_BYTES - store.size() - sum(sizes[digest] for digest, _ in held)
        for digest, at in held:
            if disk_room < 0 or (room < 0 and at < recent):
                store.forget(tx, digest)
                room, disk_room = room + sizes[digest], disk_room + sizes[digest]


def erase(store: Store, slugs: Collection[str], since: Timestamp, holds: Callable[[bytes], bool] | None) -> None:
    """These Bots' changes from that time on, and every name and content that `holds` finds something in."""
    with store.transaction() as tx:
        chosen, which = f"FROM changes WHERE slug {AMONG} AND at >= ?2", (to_json(list(slugs)), since)
        written = f"SELECT after_digest FROM edits WHERE change_id IN (SELECT id {chosen}) AND after_digest != x''"
        tx.execute(f"UPDATE files SET digest = NULL, ctime = 0 WHERE digest IN ({written})", which)
        tx.execute(f"DELETE {chosen}", which)
        # Git's objects are compressed, so no search would find a text in them. They are copied again when needed.
        tx.execute("UPDATE files SET digest = NULL, ctime = 0 WHERE digest != x'' AND instr(path, ?)", (b"/.git/",))
        if holds:
            _erase_matches(tx, holds)
        _drop_unused(store, tx)
        for digest in store.links.sizes():
            if holds and kind_of(digest) == LARGE_FILE and any(map(holds, store.links.chunks(digest))):
                store.forget(tx, digest)
    store.flush()


def _erase_matches(tx: Transaction, holds: Callable[[bytes], bool]) -> None:
    for digest in [digest for digest, data in tx.each("SELECT digest, data FROM contents") if holds(data)]:
        tx.execute("DELETE FROM contents WHERE digest = ?", (digest,))
    is_gone = "length({0}) = 32 AND {0} NOT IN (SELECT digest FROM contents)"
    tx.execute(f"UPDATE files SET digest = NULL, ctime = 0 WHERE {is_gone.format('digest')}")
    for table, column in (("edits", "before_digest"), ("edits", "after_digest"), ("members", "digest")):
        tx.execute(f"UPDATE {table} SET {column} = NULL WHERE {is_gone.format(column)}")
    for name in filter(holds, tx.column("SELECT DISTINCT name FROM members")):
        sql = "UPDATE OR REPLACE members SET name = x'2f', digest = NULL WHERE name = ?"
        tx.execute(sql, (name,))
    for path in filter(holds, tx.column("SELECT path FROM files UNION SELECT path FROM edits")):
        tx.execute("DELETE FROM edits WHERE path = ?", (path,))
        tx.execute("DELETE FROM files WHERE path = ?", (path,))
        # Its folder is no longer listed, or the path would seem to be new when it is next seen.
        tx.execute("UPDATE files SET digest = NULL WHERE path = ?", (path.rpartition(b"/")[0],))


def _drop_excess(tx: Transaction) -> None:
    """The oldest changes go first, and the newest stays whatever its size."""
    sql = """
        SELECT id, (
            SELECT total(length(data)) FROM contents WHERE digest IN (
                SELECT before_digest FROM edits WHERE change_id = id
                UNION SELECT after_digest FROM edits WHERE change_id = id
                UNION SELECT digest FROM edits JOIN members ON repository IN (before_digest, after_digest)
                WHERE change_id = id)
        ) FROM changes WHERE finished ORDER BY at DESC, rowid DESC"""
    total = 0
    for place, (change_id, size) in enumerate(tx.rows(sql)):
        if (total := total + size) > MOST_HISTORY_BYTES and place:
            tx.execute("DELETE FROM changes WHERE id = ?", (change_id,))


def _drop_unused(store: Store, tx: Transaction) -> None:
    edited = "SELECT before_digest AS digest FROM edits UNION SELECT after_digest FROM edits"
    tx.execute(f"DELETE FROM members WHERE repository NOT IN (SELECT digest FROM ({edited}) WHERE digest NOT NULL)")
    used = f"SELECT digest FROM files UNION SELECT digest FROM members UNION {edited}"
    tx.execute(f"DELETE FROM contents WHERE digest NOT IN (SELECT digest FROM ({used}) WHERE digest IS NOT NULL)")
    tx.execute("DELETE FROM by_bots WHERE digest NOT IN (SELECT digest FROM contents)")
    if links := store.links.sizes():
        for digest in links.keys() - _needed_links(tx):
            store.links.remove(digest)


def _current_links(db: Reader) -> dict[str, bytes]:
    rows = db.rows("SELECT path, digest FROM files WHERE length(digest) > 32")
    return {os.fsdecode(path): digest for path, digest in rows}


def _needed_links(db: Reader) -> set[bytes]:
    return {*_current_links(db).values(), *db.column(_NOT_COPIED), *db.column(_LINKS_IN_REPOSITORIES)}
