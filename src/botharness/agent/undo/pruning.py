"""Takes out of the store what is too old, no longer granted or purged. Blocks, and needs the store to itself."""

import os
from collections.abc import Callable, Collection
from datetime import timedelta

from botharness.agent.undo.store import WITHIN, Store
from botharness.core.clock import Timestamp
from botharness.core.records import to_json
from botharness.core.transaction import AMONG, Transaction

KEPT_FOR = timedelta(days=30)
MOST_HISTORY_BYTES = 2**30


def prune(store: Store, granted: Collection[str], oldest: Timestamp) -> bool:
    """Says whether the copy of some folder went."""
    with store.transaction() as tx:
        tx.execute("DELETE FROM changes WHERE finished AND at < ?", (oldest,))
        _drop_excess(tx)
        kept = " OR ".join(WITHIN.replace("?1", f"?{place}") for place in range(1, len(granted) + 1)) or "false"
        dropped = tx.execute(f"DELETE FROM files WHERE NOT ({kept})", tuple(map(os.fsencode, granted)))
        _drop_unused(tx)
    store.flush()
    return bool(dropped)


def erase(store: Store, slugs: Collection[str], since: Timestamp, holds: Callable[[bytes], bool] | None) -> None:
    """These Bots' changes from that time on, and every name and content that `holds` finds something in."""
    with store.transaction() as tx:
        chosen, which = f"FROM changes WHERE slug {AMONG} AND at >= ?2", (to_json(list(slugs)), since)
        written = f"SELECT after_digest FROM edits WHERE change_id IN (SELECT id {chosen}) AND after_digest != x''"
        tx.execute(f"UPDATE files SET digest = NULL, ctime = 0 WHERE digest IN ({written})", which)
        tx.execute(f"DELETE {chosen}", which)
        if holds:
            _erase_matches(tx, holds)
        _drop_unused(tx)
    store.flush()


def _erase_matches(tx: Transaction, holds: Callable[[bytes], bool]) -> None:
    for digest in [digest for digest, data in tx.each("SELECT digest, data FROM contents") if holds(data)]:
        tx.execute("DELETE FROM contents WHERE digest = ?", (digest,))
    is_gone = "!= x'' AND {0} NOT IN (SELECT digest FROM contents)"
    tx.execute(f"UPDATE files SET digest = NULL, ctime = 0 WHERE digest {is_gone.format('digest')}")
    for column in ("before_digest", "after_digest"):
        tx.execute(f"UPDATE edits SET {column} = NULL WHERE {column} {is_gone.format(column)}")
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
                UNION SELECT after_digest FROM edits WHERE change_id = id)
        ) FROM changes WHERE finished ORDER BY at DESC, rowid DESC"""
    total = 0
    for place, (change_id, size) in enumerate(tx.rows(sql)):
        if (total := total + size) > MOST_HISTORY_BYTES and place:
            tx.execute("DELETE FROM changes WHERE id = ?", (change_id,))


def _drop_unused(tx: Transaction) -> None:
    used = "SELECT digest FROM files UNION SELECT before_digest FROM edits UNION SELECT after_digest FROM edits"
    tx.execute(f"DELETE FROM contents WHERE digest NOT IN (SELECT digest FROM ({used}) WHERE digest IS NOT NULL)")
