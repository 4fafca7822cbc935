"""Channels and who is in them. The Human is in every DM of their own and in every Group."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.messaging import names, timeline
from botharness.chat.messaging.records import ChannelId, ChannelType, Message
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound, Refusal
from botharness.core.ids import derived_id, new_id
from botharness.core.records import Record, to_json
from botharness.core.sentences import Sentence
from botharness.core.transaction import Parameters, Reader, Transaction

#: The name of the Channel `c`. A DM goes by the names of its Bots.
NAME = """coalesce(c.name, (
    SELECT group_concat(display_name, ' & ') FROM channel_members JOIN bots ON slug = bot_slug WHERE channel_id = c.id
), '')"""

_SELECT = f"""
    SELECT c.id, c.type, c.revision, c.disbanded_at IS NOT NULL, {NAME},
           (SELECT json_group_array(bot_slug) FROM channel_members WHERE channel_id = c.id),
           c.tally - coalesce((SELECT tally FROM read_positions WHERE channel_id = c.id), 0),
           c.created_at, c.bot_slug, c.creator, c.avatar, c.human_nickname
    FROM channels c"""


class Channel(Record, frozen=True):
    id: ChannelId
    type: ChannelType
    name: str
    members: list[Slug]
    revision: int
    #: Messages from others after the Human's read position.
    unread: int
    created_at: Timestamp
    #: What the Human is called here.
    human_name: str
    #: In a Human's DM, its Bot.
    bot_slug: Slug | None = None
    #: With its body cut short, and its mentions as plain text.
    latest_message: Message | None = None
    #: The Bot that manages a Group beside the Human.
    creator: Slug | None = None
    #: Changes whenever `channelAvatar` has a new picture.
    avatar: str | None = None
    human_nickname: str | None = None
    disbanded: bool = False
    #: The Human may look, and not write.
    read_only: bool = False


class Head(NamedTuple):
    """The little of a Channel that a command needs."""

    id: ChannelId
    type: ChannelType
    revision: int
    disbanded: bool

    @property
    def has_human(self) -> bool:
        return self.type in ("dm", "group") and not self.disbanded


def dm_id(slug: Slug) -> ChannelId:
    return ChannelId(f"dm-{slug}")


def ensure_dm(tx: Transaction, slug: Slug) -> ChannelId:
    channel_id = dm_id(bots.get(tx, slug).slug)
    if _create(tx, channel_id, "dm", [slug], bot_slug=slug):
        tx.emit(RosterChanged())
    return channel_id


def ensure_bot_dm(tx: Transaction, one: Slug, other: Slug) -> ChannelId:
    channel_id = ChannelId(f"bots-{derived_id(*sorted((one, other)))}")
    if _create(tx, channel_id, "bot-dm", [one, other]):
        tx.emit(RosterChanged())
    return channel_id


def create_group(tx: Transaction, name: str, slugs: Sequence[Slug], creator: Slug | None) -> ChannelId:
    channel_id = ChannelId(f"group-{new_id()}")
    _create(tx, channel_id, "group", slugs, name=name, creator=creator)
    tx.emit(RosterChanged())
    return channel_id


def rename(tx: Transaction, channel_id: ChannelId, name: str) -> None:
    tx.execute("UPDATE channels SET name = ? WHERE id = ?", (name, channel_id))
    tx.emit(RosterChanged())


def set_avatar(tx: Transaction, channel_id: ChannelId, version: str | None) -> None:
    tx.execute("UPDATE channels SET avatar = ? WHERE id = ?", (version, channel_id))
    tx.emit(RosterChanged())


def drop_creator(tx: Transaction, channel_id: ChannelId, slug: Slug) -> None:
    tx.execute("UPDATE channels SET creator = NULL WHERE id = ? AND creator = ?", (channel_id, slug))


def mark_disbanded(tx: Transaction, channel_id: ChannelId) -> None:
    tx.execute("UPDATE channels SET disbanded_at = ?, creator = NULL WHERE id = ?", (tx.now, channel_id))
    tx.emit(RosterChanged())


def open_outside(tx: Transaction, channel_id: ChannelId, slug: Slug, name: str) -> None:
    """Gives a conversation in a chat app its Channel. Opening it again renames it, and lets the Bot back in."""
    if not _create(tx, channel_id, "outside", [slug], name=name, bot_slug=slug):
        tx.execute("UPDATE channels SET name = ?1 WHERE id = ?2 AND name != ?1", (name, channel_id))
        tx.execute("INSERT OR IGNORE INTO channel_members VALUES (?, ?)", (channel_id, slug))


def members(db: Reader, channel_id: ChannelId) -> list[Slug]:
    return db.column("SELECT bot_slug FROM channel_members WHERE channel_id = ?", (channel_id,))


def active_members(db: Reader, channel_id: ChannelId) -> list[Slug]:
    """Those that take messages. A paused Bot does."""
    sql = f"SELECT slug FROM channel_members JOIN bots b ON slug = bot_slug WHERE channel_id = ? AND {bots.OPEN}"
    return db.column(sql, (channel_id,))


def joined_by(db: Reader, slug: Slug) -> list[ChannelId]:
    return db.column("SELECT channel_id FROM channel_members WHERE bot_slug = ?", (slug,))


def groups_of(db: Reader, slug: Slug) -> list[ChannelId]:
    return db.column("SELECT channel_id FROM channel_members WHERE bot_slug = ? AND channel_id GLOB 'group-*'", (slug,))


def is_member(db: Reader, channel_id: ChannelId, slug: Slug) -> bool:
    return bool(db.value("SELECT 1 FROM channel_members WHERE channel_id = ? AND bot_slug = ?", (channel_id, slug)))


def or_dm(tx: Transaction, slug: Slug, channel_id: ChannelId | None) -> ChannelId:
    return channel_id if channel_id and is_member(tx, channel_id, slug) else ensure_dm(tx, slug)


def require_member(db: Reader, channel_id: ChannelId, slug: Slug) -> None:
    """To a Bot, a Channel that it is not in looks the same as one that does not exist."""
    if not is_member(db, channel_id, slug):
        raise NotFound(
            "You are in no Channel {channel_id!r}. channel_list shows the ones that you are in.", channel_id=channel_id
        )


def require_human(channel: Head) -> None:
    if not channel.has_human:
        why = (
            Sentence("This Group was disbanded")
            if channel.disbanded
            else Sentence("You are not a member of this conversation")
        )
        raise Refusal("read-only", "{why}, so it can only be read.", why=why)


def head(db: Reader, channel_id: ChannelId) -> Head:
    row = db.row("SELECT id, type, revision, disbanded_at IS NOT NULL FROM channels WHERE id = ?", (channel_id,))
    if row is None:
        raise _missing(channel_id)
    return Head(*row)


def revision(db: Reader, channel_id: ChannelId) -> int:
    return head(db, channel_id).revision


def name_of(db: Reader, channel_id: ChannelId) -> str:
    return str(db.value(f"SELECT {NAME} FROM channels c WHERE id = ?", (channel_id,)))


def get(db: Reader, channel_id: ChannelId) -> Channel:
    for channel in _where(db, "c.id = ?", (channel_id,)):
        return channel
    raise _missing(channel_id)


def every(db: Reader) -> list[Channel]:
    """Those that the Human is in."""
    return _where(db, "c.type IN ('dm', 'group') AND c.disbanded_at IS NULL")


def some(db: Reader, channel_ids: Sequence[ChannelId]) -> list[Channel]:
    return _where(db, "c.id IN (SELECT value FROM json_each(?))", (to_json(channel_ids),))


def bot_dms_of(db: Reader, slug: Slug) -> list[Channel]:
    joined = "c.id IN (SELECT channel_id FROM channel_members WHERE bot_slug = ?)"
    return _where(db, f"{joined} AND +c.type = 'bot-dm'", (bots.get(db, slug).slug,))


def _create(
    tx: Transaction,
    channel_id: ChannelId,
    kind: ChannelType,
    slugs: Sequence[Slug],
    *,
    name: str | None = None,
    bot_slug: Slug | None = None,
    creator: Slug | None = None,
) -> bool:
    """False if it was there already."""
    sql = "INSERT OR IGNORE INTO channels (id, type, name, bot_slug, creator, created_at) VALUES (?, ?, ?, ?, ?, ?)"
    if not tx.execute(sql, (channel_id, kind, name, bot_slug, creator, tx.now)):
        return False
    tx.execute("INSERT INTO channel_members SELECT DISTINCT ?, value FROM json_each(?)", (channel_id, to_json(slugs)))
    return True


def _missing(channel_id: ChannelId) -> NotFound:
    return NotFound("There is no Channel {channel_id!r}. A Bot's DM is opened with channelDm.", channel_id=channel_id)


def _where(db: Reader, condition: str, values: Parameters = ()) -> list[Channel]:
    """The most recently active first."""
    human_name = names.of_human(db)
    found = []
    for row in db.rows(f"{_SELECT} WHERE {condition} ORDER BY c.last_seq DESC, c.rowid DESC", values):
        channel = Head(*row[:4])
        name, slugs, unread, created_at, bot_slug, creator, avatar, nickname = row[4:]
        found.append(
            Channel(
                id=channel.id,
                type=channel.type,
                name=name,
                members=msgspec.json.decode(slugs),
                revision=channel.revision,
                unread=unread if channel.has_human else 0,
                created_at=created_at,
                human_name=nickname or human_name,
                bot_slug=bot_slug if channel.type == "dm" else None,
                latest_message=timeline.preview(db, channel.id, channel.revision),
                creator=creator,
                avatar=avatar,
                human_nickname=nickname,
                disbanded=bool(channel.disbanded),
                read_only=not channel.has_human,
            )
        )
    return found
