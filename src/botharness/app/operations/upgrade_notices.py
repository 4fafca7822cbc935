"""Tells the Human, once and in the Bot's DM, what a migration changed about it."""

from contextlib import suppress

from botharness.chat.messaging import channels, sending
from botharness.chat.messaging.records import SYSTEM
from botharness.core.database import Database
from botharness.core.errors import StorageUnavailable
from botharness.core.services import Lifecycle
from botharness.core.transaction import Reader, Transaction


class UpgradeNotices(Lifecycle):
    def __init__(self, db: Database) -> None:
        self._db = db

    async def start(self) -> None:
        if self._db.read(_are_waiting):
            with suppress(StorageUnavailable):  # They stay for the next start.
                await self._db.write(_post)


def _are_waiting(db: Reader) -> bool:
    return db.value("SELECT 1 FROM upgrade_notices LIMIT 1") is not None


def _post(tx: Transaction) -> None:
    for slug, body in tx.rows("SELECT bot_slug, body FROM upgrade_notices ORDER BY id"):
        sending.send(tx, SYSTEM, channels.ensure_dm(tx, slug), body)
    tx.execute("DELETE FROM upgrade_notices")
