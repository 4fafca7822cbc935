"""The vectors of messages, Session events and notes, and the search for the nearest."""

from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from botharness.agent.recall import index, words
from botharness.agent.recall.ranking import CANDIDATES, UNRELATED
from botharness.bots.identity.store import Slug
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction, Value


class Source(NamedTuple):
    """A kind of row that gets vectors."""

    word_index: str
    table: str
    key: str
    scope: str
    #: Of one row. Past them, only its words are searched.
    most_passages: int

    def passages(self, db: Reader, seq: int) -> tuple[str, list[tuple[int, str]]]:
        """The Channel or Bot that the row belongs to, and its texts. Nothing, if it is gone."""
        scope, text = (index.message_text if self is MESSAGES else index.session_text)(db, seq) or ("", "")
        return scope, words.passages(text, self.most_passages)


MESSAGES = Source("message_index", "message_vectors", "event_seq", "channel_id", 8)
SESSIONS = Source("session_index", "session_vectors", "log_seq", "bot_slug", 2)


class Near(NamedTuple):
    cosine: float
    #: Where in the text the passage starts.
    start: int


class Embedded(NamedTuple):
    seq: int
    passages: list[tuple[int, str]]
    vectors: list[bytes]


def exist(db: Reader) -> bool:
    return bool(db.value("SELECT EXISTS (SELECT 1 FROM message_vectors) OR EXISTS (SELECT 1 FROM note_vectors)"))


def missing(db: Reader, source: Source, after: int) -> list[int]:
    """Newest first."""
    sql = f"""
        SELECT rowid FROM {source.word_index} i WHERE rowid > ?
        AND NOT EXISTS (SELECT 1 FROM {source.table} WHERE {source.key} = i.rowid) ORDER BY rowid DESC"""
    return db.column(sql, (after,))


def missing_among(db: Reader, source: Source, seqs: Iterable[int]) -> list[int]:
    sql = f"SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM {source.table} WHERE {source.key} = value)"
    return db.column(sql, (to_json(list(seqs)),))


def store(tx: Transaction, source: Source, rows: Iterable[Embedded]) -> None:
    """Leaves out a row that was purged, masked or deleted while the model read it."""
    sql = f"INSERT OR REPLACE INTO {source.table} ({source.key}, {source.scope}, start, vector) VALUES (?, ?, ?, ?)"
    for row in rows:
        scope, passages = source.passages(tx, row.seq)
        if passages == row.passages:
            for (start, _), vector in zip(passages, row.vectors, strict=True):
                tx.execute(sql, (row.seq, scope, start, vector))


def nearest(db: Reader, source: Source, vector: bytes, condition: str, values: Mapping[str, Value]) -> dict[int, Near]:
    """Among the rows `v` that meet `condition`."""
    _add_distance(db)
    sql = f"""
        SELECT {source.key}, 1 - vec_distance_cosine(vec_int8(vector), vec_int8(:vector)) AS cosine, start
        FROM {source.table} v NOT INDEXED WHERE {condition} ORDER BY cosine DESC LIMIT {3 * CANDIDATES}"""
    found: dict[int, Near] = {}
    for seq, cosine, start in db.rows(sql, {**values, "vector": vector}):
        if cosine > UNRELATED and len(found) < CANDIDATES:
            found.setdefault(seq, Near(cosine, start))
    return found


def nearest_notes(db: Reader, slug: Slug, vector: bytes) -> dict[bytes, float]:
    _add_distance(db)
    sql = """
        SELECT hash, 1 - vec_distance_cosine(vec_int8(vector), vec_int8(?)) AS cosine FROM note_vectors
        WHERE bot_slug = ? ORDER BY cosine DESC LIMIT ?"""
    return {key: cosine for key, cosine in db.rows(sql, (vector, slug, CANDIDATES)) if cosine > UNRELATED}


def note_hashes(db: Reader, slug: Slug) -> set[bytes]:
    return set(db.column("SELECT hash FROM note_vectors WHERE bot_slug = ?", (slug,)))


def store_notes(tx: Transaction, slug: Slug, vectors: Mapping[bytes, bytes]) -> None:
    for key, vector in vectors.items():
        tx.execute(
            "INSERT OR REPLACE INTO note_vectors SELECT slug, ?, ? FROM bots WHERE slug = ?", (key, vector, slug)
        )


def remove_notes(tx: Transaction, slug: Slug, hashes: Iterable[bytes]) -> None:
    for key in hashes:
        tx.execute("DELETE FROM note_vectors WHERE bot_slug = ? AND hash = ?", (slug, key))


def _add_distance(db: Reader) -> None:
    """The package is not imported, as it would import NumPy."""
    if db.value("SELECT 1 FROM pragma_function_list WHERE name = 'vec_version'"):
        return
    package = find_spec("sqlite_vec")
    assert package and package.origin  # noqa: PT018
    db.load_extension(Path(package.origin).with_name("vec0"))
