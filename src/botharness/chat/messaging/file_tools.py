"""An Orchestrator's tools for attachments. A file id is also the last folder in its path."""

import asyncio
from pathlib import Path
from typing import Literal

from botharness.bots.access import grants
from botharness.bots.access.grants import GrantId
from botharness.bots.identity.store import Slug
from botharness.chat.attachments import copies, store
from botharness.chat.attachments.intake import MAX_BYTES
from botharness.chat.attachments.store import Attachment, FileId
from botharness.chat.messaging import attached, by_path, loans
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.database import Database
from botharness.core.errors import InvalidInput
from botharness.core.guest_use import AboutMessage
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.core.services import Services
from botharness.core.text import NonEmpty
from botharness.core.tool import tool
from botharness.core.transaction import Transaction
from botharness.engine.files import documents
from botharness.engine.files.addresses import Address
from botharness.engine.files.roots import Authority
from botharness.engine.files.sites import Sites
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.toolbox import ToolCall, WithImages
from botharness.engine.sessions.waits import Approval


class AtPath(Record, frozen=True):
    path: str


@tool(family="attachments", guests=lambda message_id: AboutMessage(message_id))
async def channel_read_image(
    db: Database,
    call: ToolCall,
    profile: Profile,
    /,
    attachment_id: FileId,
    message_id: EventId | None = None,
    channel_id: ChannelId | None = None,
) -> WithImages:
    """Look at a picture that a message carries. `attachment_id` is its file id."""
    attachment = db.read(attached.seen_by, Slug(call.session.owner), message_id, attachment_id, channel_id)
    content = await asyncio.to_thread(store.load, profile, attachment, MAX_BYTES + 1)
    seen = await documents.read(attachment.name, content, documents.window_for(call.room))
    if not seen.pictures:
        raise InvalidInput(f"{attachment.name} is not a picture. Open it with channel_attachment_open, then read.")
    more = "\n[There is more. Open it with channel_attachment_open, then read.]" * bool(seen.lines)
    return WithImages(attachment.name + more, seen.pictures)


@tool(family="attachments", guests=lambda message_id, access: AboutMessage(message_id) if access == "read" else None)
def channel_attachment_open(
    tx: Transaction,
    call: ToolCall,
    profile: Profile,
    approver: Approver,
    /,
    file_id: FileId,
    message_id: EventId | None = None,
    access: Literal["read", "edit-original"] = "read",
    channel_id: ChannelId | None = None,
) -> AtPath:
    """Get a path to a message's file, for read (also PDF, Word and Excel), grep and bash.
    `edit-original` asks the Human to let you change the file itself, in every message that carries it,
    until your Turn ends.
    """
    attachment = attached.seen_by(tx, Slug(call.session.owner), message_id, file_id, channel_id)
    if writable := access == "edit-original":
        approval = Approval(
            action=Sentence("change the original of {name}", name=attachment.name),
            detail=str(store.require_present(profile, attachment)),
            format="text",
            scope=f"attachment:{file_id}",
            scope_label=Sentence("changes to {name}", name=attachment.name),
        )
        approver.require(call, approval)
    return AtPath(str(loans.lend(tx, profile, call.session, attachment, writable=writable)))


@tool(family="attachments", effects=True)
async def channel_attachment_save(
    db: Database,
    call: ToolCall,
    profile: Profile,
    authority: Authority,
    sites: Sites,
    /,
    file_id: FileId,
    message_id: EventId | None = None,
    destination_path: str = "",
    grant_id: GrantId | None = None,
    channel_id: ChannelId | None = None,
) -> AtPath:
    """Copy a message's file into your Memory, or into the folder of a `grant_id` that you may write to.
    A `destination_path` that is a folder keeps the file's name. Nothing is overwritten.
    """
    slug = Slug(call.session.owner)
    attachment = db.read(attached.seen_by, slug, message_id, file_id, channel_id)
    start = db.read(grants.require_active, slug, grant_id).path if grant_id else ""
    is_whole = destination_path.startswith("~") or Address.parse(destination_path).site
    typed = destination_path if is_whole else _joined(start, destination_path)
    return AtPath(await copies.save(profile, sites, call.session, authority.roots(call.session), attachment, typed))


@tool(family="attachments")
async def channel_attachment_import(call: ToolCall, services: Services, /, file_path: NonEmpty) -> Attachment:
    """Copy a file that you can read into a new attachment of up to 100 MiB, for a tool that takes a file id.
    Nothing is sent. channel_send needs none of this: it takes the path.
    """
    return await by_path.take_in(services, call.session, file_path)


def _joined(start: str, typed: str) -> str:
    site, folder = Address.parse(start)
    return str(Address(site, str(Path(folder, typed)))) + "/" * typed.endswith("/")
