"""`channel_read`. What it returns of a message is all of it, or a part that says how to get the rest."""

from typing import Literal

import msgspec

from botharness.agent.recall import filters
from botharness.agent.recall.filters import AuthorKind, Filter, Place
from botharness.agent.recall.methods import Query
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions, attached, channels, destinations, names, paging, timeline
from botharness.chat.messaging.records import Author, ChannelId, EventId, Message
from botharness.core import time_zone
from botharness.core.database import Database
from botharness.core.errors import InvalidInput
from botharness.core.guest_use import ReadsChannel
from botharness.core.records import Record
from botharness.core.text import shorten
from botharness.core.tool import tool
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.toolbox import ToolCall


class Read(Record, frozen=True):
    id: EventId
    channel_id: ChannelId
    at: str
    author: Author
    name: str
    body: str
    reply_to: EventId | None = None
    #: The ids behind its `@` and `#` labels.
    mentions: tuple[str, ...] = ()
    attachments: str | None = None
    #: Set if `body` goes on. Pass it with this `id` as `message_id`.
    content_cursor: str | None = None


class Reading(Record, frozen=True):
    #: Oldest first. The index knows a result of this tool by it, and leaves it out.
    messages: list[Read]
    #: Set if there are older ones.
    next_cursor: str | None = None


@tool(family="recall", guests=ReadsChannel)
async def channel_read(
    db: Database,
    call: ToolCall,
    /,
    channel_id: ChannelId | None = None,
    scope: Literal["channel", "joined"] = "channel",
    text: Query = "",
    author_kind: AuthorKind | None = None,
    author_bot_id: Slug | None = None,
    since: str = "",
    until: str = "",
    around: EventId | None = None,
    cursor: str | None = None,
    limit: int = 20,
    message_id: EventId | None = None,
    content_cursor: str | None = None,
) -> Reading:
    """Read the latest messages of a Channel of yours, by default the one you are answering, or those `around` one.
    `text` (words), author and dates narrow it; `scope` joined looks for `text` in all your Channels. `cursor` goes
    further back. For the rest of a long message, give its `message_id` and `content_cursor`.
    """
    slug, limit = Slug(call.session.owner), paging.clamp(limit, 200)
    wanted = Filter.typed(text, author_kind, author_bot_id, since, until, db.read(time_zone.of_human))
    if scope == "joined" and (channel_id or around or message_id or not wanted.text):
        raise InvalidInput("The scope joined needs a `text`, and takes no channel_id, around or message_id.")
    channel_ids = db.read(_readable, slug, channel_id) if scope == "channel" else db.read(channels.joined_by, slug)
    if message_id:
        return await db.write(lambda tx: _one(tx, slug, channel_ids[0], message_id, content_cursor, call.room))

    cursors = paging.Cursors(slug, *wanted, *channel_ids)
    before = cursors.number(cursor)
    if around and not before:
        before = db.read(_a_little_after, channel_ids[0], around, limit, call.room)
    places = await db.read_on_thread(filters.newest, channel_ids, wanted, before, limit + 1)
    return await db.write(lambda tx: _page(tx, slug, places, limit, cursors, call.room))


def _readable(db: Reader, slug: Slug, named: ChannelId | None) -> list[ChannelId]:
    channel_id = named or destinations.inbound(db, slug) or channels.dm_id(slug)
    channels.require_member(db, channel_id, slug)
    return [channel_id]


def _a_little_after(db: Reader, channel_id: ChannelId, message_id: EventId, limit: int, room: int) -> int | None:
    """Where a page must end to have the message near its middle. Long ones after it must not crowd it out."""
    middle = timeline.get(db, channel_id, message_id)
    last, left = middle.revision, (paging.room_for_entries(room) - paging.size(_read(db, channel_id, middle))) // 2
    for message in timeline.between(db, channel_id, last + 1, last + (limit - 1) // 2, with_receipts=False):
        if (left := left - paging.size(_read(db, channel_id, message))) < 0:
            break
        last = message.revision
    sql = "SELECT event_seq FROM placements WHERE channel_id = ? AND revision = ?"
    seq: int | None = db.value(sql, (channel_id, last + 1))
    return seq


def _page(tx: Transaction, slug: Slug, places: list[Place], limit: int, cursors: paging.Cursors, room: int) -> Reading:
    page, left = list[Read](), paging.room_for_entries(room)
    for _, channel_id, revision in places[:limit]:
        channels.require_member(tx, channel_id, slug)  # It may have been removed during the search.
        (message,) = timeline.between(tx, channel_id, revision, revision, with_receipts=False)
        read = _read(tx, channel_id, message)
        if page and paging.size(read) > left:
            break
        page.append(_part(read, 0, left))
        left -= paging.size(page[-1]) + 1
    admissions.observe_read(tx, slug, [each.id for each in page if not each.content_cursor])
    return Reading(page[::-1], cursors.at(places[len(page) - 1].seq) if len(page) < len(places) else None)


def _one(
    tx: Transaction, slug: Slug, channel_id: ChannelId, message_id: EventId, cursor: str | None, room: int
) -> Reading:
    channels.require_member(tx, channel_id, slug)
    whole = _read(tx, channel_id, timeline.get(tx, channel_id, message_id))
    part = _part(whole, _cursors_in(whole).number(cursor) or 0, paging.room_for_entries(room))
    if not part.content_cursor:
        admissions.observe_read(tx, slug, [message_id])
    return Reading([part])


def _read(db: Reader, channel_id: ChannelId, message: Message) -> Read:
    targets = (each.bot_slug or each.human_id or each.channel_id or "all" for each in message.mentions)
    return Read(
        id=message.id,
        channel_id=channel_id,
        at=message.at,
        author=message.author,
        name=shorten(names.of_author(db, message.author, channel_id), 64),
        body=names.spelled(message.body, message.mentions),
        reply_to=message.reply_to,
        mentions=tuple(dict.fromkeys(targets)),
        attachments=attached.labels(message.attachments).get("attachments"),
    )


def _cursors_in(whole: Read) -> paging.Cursors:
    """A rename can change the body, and with it what an offset means."""
    return paging.Cursors(whole.id, len(whole.body))


def _part(whole: Read, start: int, room: int) -> Read:
    length = max(room, 1)
    while True:
        end = start + length
        rest = _cursors_in(whole).at(end) if end < len(whole.body) else None
        part = msgspec.structs.replace(whole, body=whole.body[start:end], content_cursor=rest)
        over = paging.size(part) - room
        if over <= 0 or length <= 1:
            return part
        # As JSON one character takes up to six.
        length = max(1, len(part.body) - max(1, over // 6))
