"""The file menu. A client names a file by what owns it, never by a path."""

import asyncio
import os
from pathlib import Path
from typing import Literal, assert_never

from botharness.bots.access import grants
from botharness.bots.access.grants import GrantId
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.attachments import store
from botharness.chat.attachments.desktop import Desktop, is_safe_to_open
from botharness.chat.attachments.store import FileId
from botharness.chat.messaging import attached, timeline
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, NotFound
from botharness.core.method import method
from botharness.core.profile import Profile
from botharness.core.records import Arguments, Empty, Record
from botharness.core.transaction import Reader


class AttachmentTarget(Arguments, frozen=True, tag_field="kind", tag="attachment"):
    channel_id: ChannelId
    message_id: EventId
    file_id: FileId


class MemoryTarget(Arguments, frozen=True, tag_field="kind", tag="memory"):
    slug: Slug
    #: Inside the Memory folder.
    path: str = ""


class GrantTarget(Arguments, frozen=True, tag_field="kind", tag="grant"):
    slug: Slug
    grant_id: GrantId


Target = AttachmentTarget | MemoryTarget | GrantTarget


class OnHost(Record, frozen=True):
    path: str
    #: False if the Host's computer has no desktop.
    can_reveal: bool
    #: Also false for a folder, and for a file that the desktop might run.
    can_open: bool


@method
async def file_target(db: Database, profile: Profile, desktop: Desktop, /, target: Target) -> OnHost:
    """Where an attachment, a Memory or a Grant is on the Host's computer, and what `fileOpen` can do with it."""
    path = await _locate(db, profile, target)
    has_desktop = await asyncio.to_thread(desktop.opener) is not None
    return OnHost(str(path), has_desktop, has_desktop and await asyncio.to_thread(is_safe_to_open, path))


@method
async def file_open(
    db: Database, profile: Profile, desktop: Desktop, /, target: Target, action: Literal["open", "reveal"]
) -> Empty:
    """Opens a document, picture or recording in its usual application on the Host's computer, or shows its folder."""
    path = await _locate(db, profile, target)
    await (desktop.open(path) if action == "open" else desktop.reveal(path))
    return Empty()


async def _locate(db: Database, profile: Profile, target: Target) -> Path:
    path = db.read(_path_of, profile, target)
    if not await asyncio.to_thread(lambda: os.path.lexists(path) and os.path.realpath(path) == str(path)):
        raise NotFound("{path} was moved or deleted, or is a link.", path=path)
    return path


def _path_of(db: Reader, profile: Profile, target: Target) -> Path:
    match target:
        case AttachmentTarget():
            message = timeline.get(db, target.channel_id, target.message_id)
            return store.require_present(profile, attached.of_message(message, target.file_id))
        case MemoryTarget():
            inside = Path(target.path)
            if inside.is_absolute() or {"..", ".git"} & {part.casefold() for part in inside.parts}:
                raise InvalidInput("Give a path inside the Memory folder, and outside .git.")
            return profile.memory(bots.get(db, target.slug).slug) / inside
        case GrantTarget():
            return Path(grants.require_active(db, target.slug, target.grant_id).path)
        case _:
            assert_never(target)
