from typing import Annotated

import msgspec
from msgspec import Meta

from botharness.bots.identity.store import Slug
from botharness.chat.attachments.store import FileId
from botharness.chat.messaging import attached, channels, read_positions, receipts, sending, timeline
from botharness.chat.messaging.channels import Channel
from botharness.chat.messaging.read_positions import ReadPosition
from botharness.chat.messaging.receipts import MessageReceipt
from botharness.chat.messaging.records import HUMAN, ChannelId, EventId, Mention, Message
from botharness.chat.messaging.timeline import Direction, Page
from botharness.core.errors import InvalidInput
from botharness.core.method import method, method_named
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction


class OneChannel(Record, frozen=True):
    channel: Channel


class Channels(Record, frozen=True):
    channels: list[Channel]


class FileReference(Record, frozen=True):
    """An attachment as the Host gave it. Only its id counts."""

    file_id: FileId


class OneMessage(Record, frozen=True):
    message: Message


class Timeline(Record, frozen=True):
    page: Page
    revision: int


class Receipts(Record, frozen=True):
    receipts: list[MessageReceipt]


class Position(Record, frozen=True):
    position: ReadPosition | None = None


@method_named("channels")
def list_channels(
    db: Reader,
    /,
    channel_ids: Annotated[list[ChannelId], Meta(max_length=1000)] | None = None,
    bot_dms_of: Slug | None = None,
) -> Channels:
    """The Human's DMs and Groups, the most recently active first.

    With `channelIds`, those that exist, of any type. With `botDmsOf`, that Bot's DMs with other Bots.
    """
    if channel_ids is not None:
        return Channels(channels.some(db, channel_ids))
    return Channels(channels.bot_dms_of(db, bot_dms_of) if bot_dms_of else channels.every(db))


@method
def channel_get(db: Reader, /, channel_id: ChannelId) -> OneChannel:
    """Any Channel, also one that `channels` leaves out."""
    return OneChannel(channels.get(db, channel_id))


@method
def channel_dm(tx: Transaction, /, slug: Slug) -> OneChannel:
    """The Human's DM with a Bot, created on first use."""
    return OneChannel(channels.get(tx, channels.ensure_dm(tx, slug)))


@method
def channel_send(
    tx: Transaction,
    /,
    channel_id: ChannelId,
    body: str,
    message_id: EventId | None = None,
    reply_to: EventId | None = None,
    attachments: list[FileId | FileReference] | None = None,
    mentions: list[Mention] | None = None,
) -> OneMessage:
    """Sends a message of up to 1 MiB as the Human. Once this answers, the message is on disk.

    `messageId` becomes the message's id and makes a retry safe: the same id again returns the first message, and
    with other content is refused as `duplicate`. `attachments` are up to 10 uploaded files, and with any of them
    `body` may be empty. Each of `mentions` covers `@label` in the body, or `#label` for a Group; text that only looks
    like one addresses nobody. `allBots` is refused as `all-bot-preview-changed` unless it is the number of active
    members.
    """
    file_ids = [each.file_id if isinstance(each, FileReference) else each for each in attachments or ()]
    sent = sending.send(
        tx,
        HUMAN,
        channel_id,
        body,
        message_id=message_id,
        reply_to=reply_to,
        attachments=file_ids,
        mentions=mentions or (),
    )
    return OneMessage(sent.message)


@method
def channel_timeline(
    db: Reader,
    profile: Profile,
    /,
    channel_id: ChannelId,
    direction: Direction | None = None,
    cursor: str | None = None,
    around: EventId | None = None,
    limit: Annotated[int, Meta(ge=1, le=200)] = 50,
) -> Timeline:
    """A page of messages, oldest first: the `latest`, those `older` or `newer` than a cursor, or those `around` one.

    Pass `revision` as the stream's `after` to follow the Channel from here.
    """
    latest = channels.revision(db, channel_id)
    direction = direction or ("around" if around else "older" if cursor else "latest")
    if direction == "around":
        if not around:
            raise InvalidInput("`around` needs the id of a message.")
        anchor = timeline.get(db, channel_id, around).revision
    else:
        anchor = latest if direction == "latest" else timeline.revision_at(cursor)
    page = timeline.page(db, channel_id, latest=latest, direction=direction, anchor=anchor, limit=limit)
    entries = [attached.as_they_are_now(profile, message) for message in page.entries]
    return Timeline(msgspec.structs.replace(page, entries=entries), latest)


@method
def channel_receipts(
    db: Reader, /, channel_id: ChannelId, message_ids: Annotated[list[EventId], Meta(max_length=200)]
) -> Receipts:
    """The receipts of some messages as they are now, for a client that has missed `channel/receipts` events."""
    channels.revision(db, channel_id)
    return Receipts(receipts.of_messages(db, channel_id, message_ids))


@method
def channel_read_position(db: Reader, /, channel_id: ChannelId) -> Position:
    """The last message that the Human has read, if any."""
    channels.revision(db, channel_id)
    return Position(read_positions.get(db, channel_id))


@method
def channel_mark_read(tx: Transaction, /, channel_id: ChannelId, message_id: EventId) -> Position:
    """Moves the read position to a message. It only moves forward."""
    read_positions.advance(tx, channel_id, timeline.get(tx, channel_id, message_id).revision)
    return Position(read_positions.get(tx, channel_id))
