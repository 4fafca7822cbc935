"""Reports to a shared catalog, and its operator's word on them."""

from itertools import groupby
from typing import NamedTuple

from botharness.core.errors import NotFound
from botharness.core.transaction import Reader, Transaction
from botharness.data.marketplace import store
from botharness.data.marketplace.records import FullName, ListingId

REPORTS_THAT_HIDE = 5


class Reported(NamedTuple):
    repository: FullName
    hidden: bool
    reasons: list[str]


def report(tx: Transaction, listing_id: ListingId, source: str, reason: str) -> None:
    """A source counts once. Reports never overturn a ruling."""
    store.detail(tx, listing_id)
    tx.execute("INSERT OR REPLACE INTO reports VALUES (?, ?, ?, ?)", (listing_id, source, reason, tx.now))
    if tx.value("SELECT count(*) FROM reports WHERE id = ?", (listing_id,)) >= REPORTS_THAT_HIDE:
        tx.execute("INSERT OR IGNORE INTO rulings VALUES (?, true)", (listing_id,))


def rule(tx: Transaction, repository: FullName, *, hidden: bool) -> None:
    if not tx.execute(
        "INSERT OR REPLACE INTO rulings SELECT id, ? FROM listings WHERE repository = ? COLLATE NOCASE",
        (hidden, repository),
    ):
        raise NotFound(f"The catalog has no repository {repository}.")


def reported(db: Reader) -> list[Reported]:
    rows = db.rows(
        "SELECT repository, ifnull(hidden, false), reason FROM reports JOIN listings USING (id) "
        "LEFT JOIN rulings USING (id) ORDER BY repository, at"
    )
    return [
        Reported(repository, bool(hidden), [row[2] for row in group])
        for (repository, hidden), group in groupby(rows, key=lambda row: row[:2])
    ]
