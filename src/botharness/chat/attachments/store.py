"""An attachment's record, and where its bytes are: `attachments/<fileId>/<name>` in the Profile."""

import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Literal, NewType

import msgspec

from botharness.bots.identity.store import Slug
from botharness.chat.attachments import names
from botharness.core.errors import NotFound
from botharness.core.profile import Profile
from botharness.core.records import Record, to_json
from botharness.core.transaction import AMONG, Reader, Transaction
from botharness.engine.files.opening import open_regular

FileId = NewType("FileId", str)


class Attachment(Record, frozen=True):
    file_id: FileId
    name: str
    mime: str
    size: int
    #: The file was moved or deleted on the Host.
    missing: bool = False
    #: For a recording in a person's message. Once it is `done`, the words are in the body.
    transcript: Literal["pending", "done", "failed"] | None = None


def find(db: Reader, file_id: FileId) -> Attachment | None:
    row = db.row("SELECT id, name, mime, size FROM attachments WHERE id = ?", (file_id,))
    return Attachment(*row) if row else None


def importer(db: Reader, file_id: FileId) -> Slug | None:
    slug: Slug | None = db.value("SELECT imported_by FROM attachments WHERE id = ?", (file_id,))
    return slug


def delete(tx: Transaction, profile: Profile, file_ids: Collection[str]) -> list[Path]:
    """Returns their folders, for the caller to remove."""
    tx.execute(f"DELETE FROM attachments WHERE id {AMONG}", (to_json(list(file_ids)),))
    return [home(profile) / file_id for file_id in file_ids]


def disown(tx: Transaction, slug: Slug) -> list[FileId]:
    """Returns those that the Bot had imported."""
    return tx.column("UPDATE attachments SET imported_by = NULL WHERE imported_by = ? RETURNING id", (slug,))


def home(profile: Profile) -> Path:
    return profile.home / "attachments"


def path_of(profile: Profile, attachment: Attachment) -> Path:
    """The file is alone in its folder, so the folder can be lent."""
    return home(profile) / attachment.file_id / names.on_disk(attachment.name)


def as_it_is_now(profile: Profile, attachment: Attachment) -> Attachment:
    """A Bot that edits an original could leave a link in its place, so nothing here follows one."""
    with suppress(OSError):
        status = path_of(profile, attachment).lstat()
        if stat.S_ISREG(status.st_mode):
            return msgspec.structs.replace(attachment, size=status.st_size)
    return msgspec.structs.replace(attachment, missing=True)


def require_present(profile: Profile, attachment: Attachment) -> Path:
    if as_it_is_now(profile, attachment).missing:
        raise _gone(attachment)
    return path_of(profile, attachment)


def open_file(profile: Profile, attachment: Attachment) -> BinaryIO:
    """Blocks."""
    try:
        return open_regular(path_of(profile, attachment))
    except OSError as error:
        raise _gone(attachment) from error


def load(profile: Profile, attachment: Attachment, most: int) -> bytes:
    """Blocks."""
    with open_file(profile, attachment) as file:
        return file.read(most)


def _gone(attachment: Attachment) -> NotFound:
    return NotFound("{name} was moved or deleted on the Host. It has to be attached again.", name=attachment.name)
