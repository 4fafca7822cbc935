"""A Bot finds its colleagues and its Channels. Neither list holds anything of a Soul or a Memory."""

from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug, StoredBot
from botharness.chat.messaging import channels, names, paging
from botharness.chat.messaging.records import HUMAN_ID, ChannelId, ChannelType
from botharness.core.errors import NotFound
from botharness.core.records import Record
from botharness.core.text import shorten
from botharness.core.tool import tool
from botharness.core.transaction import Reader
from botharness.engine.sessions.toolbox import ToolCall

Filter = Annotated[str, Meta(max_length=200)]

_MOST_MEMBERS = 30


class Contact(Record, frozen=True):
    bot_id: Slug
    name: str
    roles: str = ""
    description: str = ""


class Contacts(Record, frozen=True):
    contacts: list[Contact]
    next_cursor: str | None = None


class Joined(Record, frozen=True):
    channel_id: ChannelId
    type: ChannelType
    name: str
    #: Names by id, the Human's among them.
    members: dict[str, str]
    more_members: int = 0


class JoinedChannels(Record, frozen=True):
    channels: list[Joined]
    next_cursor: str | None = None
    outcome: str | None = None


@tool(family="colleagues")
def list_bot_contacts(
    db: Reader,
    call: ToolCall,
    /,
    query: Filter = "",
    bot_id: Slug | None = None,
    cursor: str | None = None,
    limit: int = 20,
) -> Contacts:
    """Find other Bots by name, role or description. `bot_id` gives more of one's description.
    Use a `botId` with bot_dm_send, group_invite_bot or mention_bot_ids.
    """
    others = sorted(
        (bot for bot in bots.every(db) if bot.standing == "active" and bot.slug != call.session.owner),
        key=lambda bot: bot.slug,
    )
    if bot_id:
        if not (found := [_contact(bot, 1000) for bot in others if bot.slug == bot_id]):
            raise NotFound(f"You have no active colleague {bot_id!r}.")
        return Contacts(found)
    cursors = paging.Cursors(call.session.owner, query := query.strip().casefold())
    after = cursors.position(cursor) or ""
    matching = [_contact(bot, 160) for bot in others if bot.slug > after and query in _searched(bot)]
    page = paging.fitting(matching[: paging.clamp(limit, 50)], call.room)
    return Contacts(page, cursors.at(page[-1].bot_id) if len(page) < len(matching) else None)


@tool(family="colleagues")
def channel_list(
    db: Reader,
    call: ToolCall,
    /,
    channel_id: ChannelId | None = None,
    name: Filter = "",
    type: Literal["group", "dm", "outside"] | None = None,
    member_bot_ids: list[Slug] | None = None,
    cursor: str | None = None,
    limit: int = 20,
) -> JoinedChannels:
    """List the Groups and DMs that you are in, with their members. Each filter narrows it.
    Conversations in chat apps are listed only for `type` outside.
    """
    slug, name, wanted = Slug(call.session.owner), name.strip().casefold(), set(member_bot_ids or ())
    cursors = paging.Cursors(slug, channel_id, name, type, *sorted(wanted))
    sql = f"""
        SELECT c.id, c.type, {channels.NAME} FROM channel_members m JOIN channels c ON c.id = m.channel_id
        WHERE m.bot_slug = ?1 AND m.channel_id > ?2 AND c.id = coalesce(?3, c.id)
        AND iif(?4 IS NULL, c.type != 'outside' OR ?3 IS NOT NULL, c.type IN (?4, 'bot-' || ?4))
        ORDER BY m.channel_id"""
    matching = (
        _joined(db, found, kind, called)
        for found, kind, called in db.rows(sql, (slug, cursors.position(cursor) or "", channel_id or None, type))
        if name in called.casefold() and all(channels.is_member(db, found, each) for each in wanted)
    )
    limit = paging.clamp(limit, 100)
    candidates = list(islice(matching, limit + 1))
    page = paging.fitting(candidates[:limit], call.room)
    return JoinedChannels(
        channels=page,
        next_cursor=cursors.at(page[-1].channel_id) if len(page) < len(candidates) else None,
        outcome="no-accessible-match" if channel_id and not page else None,
    )


def _searched(bot: StoredBot) -> str:
    return "\n".join((bot.slug, bot.identity.display_name, *bot.identity.roles, bot.identity.description)).casefold()


def _contact(bot: StoredBot, room: int) -> Contact:
    identity = bot.identity
    roles = shorten(", ".join(identity.roles), 160)
    return Contact(bot.slug, shorten(identity.display_name, 128), roles, shorten(identity.description, room))


def _joined(db: Reader, channel_id: ChannelId, kind: ChannelType, name: str) -> Joined:
    slugs = channels.members(db, channel_id)
    members: dict[str, str] = {HUMAN_ID: names.of_human(db, channel_id)} if kind in ("dm", "group") else {}
    for slug in slugs[:_MOST_MEMBERS]:
        members[slug] = shorten(names.of_bot(db, slug), 40)
    return Joined(channel_id, kind, shorten(name, 128), members, max(0, len(slugs) - _MOST_MEMBERS))
