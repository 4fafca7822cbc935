"""What each Memory held when it was last scanned, and how that differs from what its Bot knows."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import msgspec

from botharness.agent.memory.scan import Seen
from botharness.bots.identity.store import Slug
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction

Status = Literal["added", "modified", "deleted"]

_NEWS = "memory_files INDEXED BY memory_news WHERE bot_slug = ? AND version IS NOT known_version"


class News(NamedTuple):
    path: str
    status: Status


def has_seen(db: Reader, slug: Slug) -> bool:
    return db.value("SELECT 1 FROM memory_files WHERE bot_slug = ? LIMIT 1", (slug,)) is not None


def under(db: Reader, slug: Slug, path: str) -> str:
    """The files at or under `path`, for `parse`. There may be so many that it should run on a thread."""
    sql = """
        SELECT json_group_object(path, json_array(stamp, version)) FROM memory_files
        WHERE bot_slug = :slug AND version IS NOT NULL"""
    if path:
        # "0" is the character after "/".
        sql += " AND path >= :path AND path < :path || '0' AND (path = :path OR path > :path || '/')"
    return str(db.value(sql, {"slug": slug, "path": path}))


def parse(stored: str) -> dict[str, Seen]:
    return msgspec.json.decode(stored, type=dict[str, Seen])


def record(tx: Transaction, slug: Slug, changes: Mapping[str, Seen | None], *, known: bool) -> None:
    """A change that the Bot knows of is no news, unless it has yet to hear of an earlier one to the same file."""
    sql = """
        INSERT INTO memory_files
        SELECT :slug, key, value ->> 0, value ->> 1, iif(:known, value ->> 1, NULL) FROM json_each(:changes) WHERE true
        ON CONFLICT DO UPDATE SET stamp = excluded.stamp, version = excluded.version,
            known_version = iif(:known AND version IS known_version, excluded.version, known_version)"""
    tx.execute(sql, {"slug": slug, "known": known, "changes": to_json(changes)})
    if None in changes.values():
        _drop_gone(tx, slug)


def news(db: Reader, slug: Slug) -> list[News]:
    status = "CASE WHEN version IS NULL THEN 'deleted' WHEN known_version IS NULL THEN 'added' ELSE 'modified' END"
    return sorted(News(*row) for row in db.rows(f"SELECT path, {status} FROM {_NEWS}", (slug,)))


def mark_known(tx: Transaction, slug: Slug) -> None:
    sql = f"UPDATE memory_files SET known_version = version WHERE bot_slug = ? AND path IN (SELECT path FROM {_NEWS})"
    tx.execute(sql, (slug, slug))
    _drop_gone(tx, slug)


def _drop_gone(tx: Transaction, slug: Slug) -> None:
    gone = "bot_slug = ? AND version IS NULL AND known_version IS NULL"
    tx.execute(f"DELETE FROM memory_files INDEXED BY memory_gone WHERE {gone}", (slug,))
