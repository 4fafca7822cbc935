"""The listings, and their index."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from botharness.agent.recall import words
from botharness.core.clock import Timestamp, timestamp
from botharness.core.errors import InvalidInput, NotFound
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.data.marketplace.github import Repository
from botharness.data.marketplace.records import TOPIC, FullName, Listing, ListingDetail, ListingId, Listings, Sort

PAGE = 30
MOST_RESULTS = 200

_COLUMNS = "id, repository, url, name, roles, description, topics, stars, updated_at"
_SHOWN = "id NOT IN (SELECT id FROM rulings WHERE hidden)"
#: GitHub serves a branch's files from a cache for five minutes, so what is read that soon after a push may be old.
_UNREAD = "(read_at IS NULL OR unixepoch(read_at) < unixepoch(updated_at) + 300)"
_ORDERS: dict[Sort, tuple[str, type]] = {"stars": ("stars", int), "updated": ("updated_at", str)}


class Files(NamedTuple):
    name: str | None
    roles: list[str]
    readme_path: str | None
    readme: str


def put(tx: Transaction, repositories: Iterable[Repository]) -> None:
    """Lists those that are public and carry the topic, and unlists the others."""
    for each in repositories:
        if not each.consents:
            remove(tx, [each.node_id])
            continue
        searchable = (each.full_name, each.description or "", to_json([t for t in each.topics if t != TOPIC]))
        before = tx.row("SELECT repository, description, topics FROM listings WHERE id = ?", (each.node_id,))
        updated_at = timestamp(each.pushed_at or each.created_at)
        tx.execute(
            """
            INSERT INTO listings (id, repository, description, topics, url, stars, updated_at, checked_at)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (id) DO UPDATE
            SET (repository, description, topics, url, stars, updated_at, checked_at) = (?2, ?3, ?4, ?5, ?6, ?7, ?8)
            """,
            (each.node_id, *searchable, each.html_url, each.stargazers_count, updated_at, tx.now),
        )
        if before != searchable:
            _index(tx, each.node_id)


def put_files(tx: Transaction, listing_id: ListingId, files: Files) -> None:
    if tx.execute(
        "UPDATE listings SET (read_at, name, roles, readme_path, readme) = (?, ?, ?, ?, ?) WHERE id = ?",
        (tx.now, files.name, to_json(files.roles), files.readme_path, files.readme, listing_id),
    ):
        _index(tx, listing_id)


def remove(tx: Transaction, ids: Iterable[ListingId]) -> None:
    for listing_id in ids:
        for seq in tx.column("DELETE FROM listings WHERE id = ? RETURNING seq", (listing_id,)):
            tx.execute("DELETE FROM listing_index WHERE rowid = ?", (seq,))


def unchecked(db: Reader, since: Timestamp) -> list[tuple[ListingId, FullName]]:
    """Those that GitHub has said nothing of since then, the longest unchecked first."""
    return db.rows("SELECT id, repository FROM listings WHERE checked_at < ? ORDER BY checked_at", (since,))


def unread(db: Reader) -> list[tuple[ListingId, FullName]]:
    """Those whose files may have changed, in the order in which people see them."""
    return db.rows(f"SELECT id, repository FROM listings WHERE {_UNREAD} AND {_SHOWN} ORDER BY stars DESC")


def detail(db: Reader, listing_id: ListingId) -> ListingDetail:
    row = db.row(f"SELECT {_COLUMNS}, readme_path, readme FROM listings WHERE id = ? AND {_SHOWN}", (listing_id,))
    if row is None:
        raise NotFound("This Bot is not listed in the Marketplace.")
    *columns, path, readme = row
    listing = _listing(columns)
    return ListingDetail(listing, readme, f"{listing.url}/blob/HEAD/{path}" if path else None)


def browse(db: Reader, sort: Sort, cursor: str | None) -> Listings:
    """A cursor is the last key that was shown, so listings that come or go shift no later page."""
    column, kind = _ORDERS[sort]
    after = _key_in(cursor, kind) if cursor else ()
    rows = db.rows(
        f"SELECT {column}, {_COLUMNS} FROM listings WHERE {_SHOWN} {f'AND ({column}, id) < (?, ?)' if after else ''} "
        f"ORDER BY {column} DESC, id DESC LIMIT {PAGE + 1}",
        after,
    )
    following = urlsafe_b64encode(msgspec.json.encode(rows[PAGE - 1][:2])).decode() if len(rows) > PAGE else None
    return Listings([_listing(row[1:]) for row in rows[:PAGE]], following)


def search(db: Reader, query: str) -> Listings:
    """The best matches first. The last word may be unfinished."""
    if not words.terms(query):
        return Listings([])
    for expression in filter(None, (words.begun(query) or words.whole(query), words.begun_past_stem(query))):
        if rows := db.rows(
            f"SELECT {_COLUMNS} FROM listing_index JOIN listings ON seq = listing_index.rowid "
            f"WHERE listing_index MATCH ? AND {_SHOWN} "
            f"ORDER BY bm25(listing_index, 10, 4, 1), stars DESC LIMIT {MOST_RESULTS}",
            (expression,),
        ):
            break
    return Listings([_listing(row) for row in rows])


def _index(tx: Transaction, listing_id: ListingId) -> None:
    seq, *texts = tx.row(
        "SELECT seq, concat_ws(' ', repository, name), concat_ws(' ', description, roles, topics), ifnull(readme, '') "
        "FROM listings WHERE id = ?",
        (listing_id,),
    )
    tx.execute(
        "INSERT OR REPLACE INTO listing_index (rowid, names, about, readme) VALUES (?, ?, ?, ?)",
        (seq, *map(words.spaced, texts)),
    )


def _listing(row: Any) -> Listing:
    listing_id, repository, url, name, roles, description, topics, stars, updated_at = row
    name = name or repository.partition("/")[2]
    roles, topics = msgspec.json.decode(roles), msgspec.json.decode(topics)
    return Listing(listing_id, repository, url, name, roles, description, topics, stars, updated_at)


def _key_in(cursor: str, kind: type) -> tuple[int | str, ...]:
    try:
        key, listing_id = msgspec.json.decode(urlsafe_b64decode(cursor), type=tuple[int | str, str])
        if isinstance(key, kind) and (isinstance(key, str) or abs(key) < 2**63):
            return key, listing_id
    except (ValueError, msgspec.DecodeError):
        pass
    raise InvalidInput("That cursor is not from this list. Start again without one.")
