"""Takes a file in, a piece at a time. It is whole and on disk before any record names it."""

import asyncio
import hashlib
import os
import shutil
from collections.abc import AsyncIterable
from pathlib import Path
from typing import BinaryIO

import apsw

from botharness.bots.identity.store import Slug
from botharness.chat.attachments import names, store
from botharness.chat.attachments.store import Attachment, FileId
from botharness.core.database import Database
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.files import sync_folder
from botharness.core.ids import new_id
from botharness.core.profile import Profile
from botharness.core.services import Lifecycle
from botharness.core.transaction import Transaction

MAX_BYTES = 100 * 1024 * 1024


def require_within_limit(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("too-large", "{name} is over the limit of 100 MiB.", name=name)


class Intake(Lifecycle):
    def __init__(self, db: Database, profile: Profile) -> None:
        self._db = db
        self._home = store.home(profile)
        self._incoming = self._home / ".incoming"

    async def start(self) -> None:
        await _remove(self._incoming)

    async def receive(
        self, name: str, pieces: AsyncIterable[bytes], *, upload_id: str | None = None, imported_by: Slug | None = None
    ) -> Attachment:
        """An `upload_id` used before gives back the first file if this one is the same, and is refused if not."""
        name, file_id = names.cleaned(name), FileId(new_id())
        draft, folder = self._incoming / file_id, self._home / file_id
        try:
            size, digest = await _write(draft / names.on_disk(name), pieces)
            await asyncio.to_thread(_publish, draft, folder)
        except ConnectionError:
            raise
        except OSError as error:
            raise StorageUnavailable("{name} could not be stored: {cause}.", name=name, cause=error.strerror) from error
        finally:
            await _remove(draft)

        arrived = Attachment(file_id, name, names.mime_of(name), size)
        try:
            kept = await self._db.write(_record, arrived, digest, upload_id, imported_by)
        except Refusal:
            await _remove(folder)
            raise
        if kept != arrived:
            await _remove(folder)
        return kept

    async def discard(self, file_id: FileId, imported_by: Slug | None = None) -> None:
        if await self._db.write(_forget, file_id, imported_by):
            await _remove(self._home / file_id)


def _record(
    tx: Transaction, arrived: Attachment, digest: str, upload_id: str | None, imported_by: Slug | None
) -> Attachment:
    if first := tx.row("SELECT sha256, id, name, mime, size FROM attachments WHERE upload_id = ?", (upload_id,)):
        attachment = Attachment(*first[1:])
        if (first[0], attachment.name) != (digest, arrived.name):
            raise Refusal("duplicate", "That upload id was already used for a different file. Use a new id.")
        return attachment
    row = (arrived.file_id, arrived.name, arrived.mime, arrived.size, digest, upload_id, imported_by, tx.now)
    tx.execute("INSERT INTO attachments VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    return arrived


def _forget(tx: Transaction, file_id: FileId, imported_by: Slug | None) -> bool:
    try:
        return bool(tx.execute("DELETE FROM attachments WHERE id = ? AND imported_by IS ?", (file_id, imported_by)))
    except apsw.ConstraintError:  # A message refers to it.
        return False


async def _write(path: Path, pieces: AsyncIterable[bytes]) -> tuple[int, str]:
    size, digest = 0, hashlib.sha256()

    def create() -> BinaryIO:
        path.parent.mkdir(parents=True)
        return path.open("xb")

    def append(piece: bytes) -> None:
        file.write(piece)
        digest.update(piece)

    def finish() -> None:
        file.flush()
        os.fsync(file.fileno())

    with await asyncio.to_thread(create) as file:
        async for piece in pieces:
            require_within_limit(path.name, size := size + len(piece))
            await asyncio.to_thread(append, piece)
        await asyncio.to_thread(finish)
    return size, digest.hexdigest()


def _publish(draft: Path, folder: Path) -> None:
    sync_folder(draft)
    draft.rename(folder)
    sync_folder(folder.parent)


async def _remove(folder: Path) -> None:
    await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
