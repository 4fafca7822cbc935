"""Files that were uploaded or imported, and that no message came to have."""

import asyncio
import logging
from datetime import timedelta

from botharness.chat.attachments import store as attachments
from botharness.core.clock import Clock, timestamp
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.files import remove
from botharness.core.profile import Profile
from botharness.core.services import Lifecycle
from botharness.core.transaction import Reader
from botharness.data.deletion import tables

logger = logging.getLogger(__name__)

#: A tab that was left open over a restart may yet send one.
_KEPT = timedelta(days=7)


def files(db: Reader, older_than: str | None = None) -> list[str]:
    unused = "".join(
        f" AND id NOT IN (SELECT {each.columns[0]} FROM {table} WHERE {each.columns[0]} IS NOT NULL)"
        for table in tables.ordinary(db)
        for each in tables.references(db, table)
        if each.parent == "attachments"
    )
    return db.column(f"SELECT id FROM attachments WHERE (?1 IS NULL OR created_at < ?1){unused}", (older_than,))


class UnsentFiles(Lifecycle):
    def __init__(self, db: Database, profile: Profile, clock: Clock) -> None:
        self._db = db
        self._profile = profile
        self._clock = clock

    async def start(self) -> None:
        """The files go before their rows, so that a crash leaves none that nothing names."""
        if old := self._db.read(files, timestamp(self._clock.now() - _KEPT)):
            try:
                for file_id in old:
                    await asyncio.to_thread(remove, attachments.home(self._profile) / file_id)
                await self._db.write(attachments.delete, self._profile, old)
            except (OSError, Refusal) as error:
                logger.warning("Files that were never sent could not be deleted: %s", error)
