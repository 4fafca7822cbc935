from typing import Annotated

from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Identity, Slug
from botharness.chat.groups import avatars, commands, joining, requests
from botharness.chat.groups.commands import GroupName
from botharness.chat.groups.requests import GroupRequest
from botharness.chat.messaging import channels, hops
from botharness.chat.messaging.channels import Channel
from botharness.chat.messaging.methods import OneChannel
from botharness.chat.messaging.records import HUMAN, ChannelId
from botharness.core.method import method
from botharness.core.records import Empty, Record
from botharness.core.transaction import Reader, Transaction


class Group(Record, frozen=True):
    channel: Channel
    #: Those that wait for an answer, oldest first.
    invites: list[GroupRequest]
    join_requests: list[GroupRequest]
    #: Whom `@All Bots` would reach.
    active_members: list[Slug]


class GroupAvatar(Record, frozen=True):
    data_url: str | None = None


class TeamSettings(Record, frozen=True):
    auto_accept_invites: bool
    hop_limit: int


@method
def channel_create(tx: Transaction, /, name: GroupName, members: list[Slug]) -> OneChannel:
    """Creates a Group of the Human and these Bots. It wakes nobody."""
    return OneChannel(channels.get(tx, commands.create(tx, HUMAN, name, members)))


@method
def channel_group(db: Reader, /, channel_id: ChannelId) -> Group:
    """A Group, with its open invitations and join requests."""
    return Group(
        channel=channels.get(db, channel_id),
        invites=requests.pending(db, kind="invite", channel_id=channel_id),
        join_requests=requests.pending(db, kind="join", channel_id=channel_id),
        active_members=channels.active_members(db, channel_id),
    )


@method
def channel_rename(tx: Transaction, /, channel_id: ChannelId, name: GroupName) -> OneChannel:
    """Renames a Group. A DM goes by the name of its Bot, so renaming one renames the Bot."""
    if slug := channels.get(tx, channel_id).bot_slug:
        old = bots.get(tx, slug).identity
        bots.set_identity(tx, slug, Identity.typed(name, old.roles, old.description))
    else:
        commands.rename(tx, HUMAN, channel_id, name)
    return OneChannel(channels.get(tx, channel_id))


@method
def channel_avatar(db: Reader, /, channel_id: ChannelId) -> GroupAvatar:
    """A Group's picture, if it has one."""
    return GroupAvatar(avatars.get(db, channels.head(db, channel_id).id))


@method
def channel_avatar_set(tx: Transaction, /, channel_id: ChannelId, data_url: str | None) -> OneChannel:
    """Gives a Group a PNG, JPEG or WebP of up to 128 KiB as its picture. Null removes it."""
    commands.require_manager(tx, HUMAN, channel_id)
    avatars.replace(tx, channel_id, data_url)
    return OneChannel(channels.get(tx, channel_id))


@method
def channel_group_invite(tx: Transaction, /, channel_id: ChannelId, slug: Slug) -> OneChannel:
    """Invites a Bot. It joins at once, without waking, unless `autoAcceptInvites` is off."""
    joining.invite(tx, HUMAN, channel_id, slug)
    return OneChannel(channels.get(tx, channel_id))


@method
def channel_group_invite_cancel(tx: Transaction, /, channel_id: ChannelId, invite_id: str) -> OneChannel:
    """Takes back an invitation that has no answer yet."""
    joining.cancel_invite(tx, channel_id, invite_id)
    return OneChannel(channels.get(tx, channel_id))


@method
def channel_group_join_decide(tx: Transaction, /, channel_id: ChannelId, request_id: str, accept: bool) -> OneChannel:
    """Answers a Bot's request to join. A different answer afterwards is refused as `already-decided`."""
    joining.decide_join(tx, HUMAN, channel_id, request_id, accept=accept)
    return OneChannel(channels.get(tx, channel_id))


@method
def channel_group_member_remove(tx: Transaction, /, channel_id: ChannelId, slug: Slug) -> OneChannel:
    """Removes a Bot. From now on it can neither read the Group nor write to it."""
    commands.remove(tx, HUMAN, channel_id, slug)
    return OneChannel(channels.get(tx, channel_id))


@method
def channel_group_delete(tx: Transaction, /, channel_id: ChannelId) -> Empty:
    """Disbands a Group for good. Its messages stay, for the Human alone to read and search."""
    commands.disband(tx, channel_id)
    return Empty()


@method
def team_settings(db: Reader, /) -> TeamSettings:
    """Whether invitations are accepted for Bots, and how many messages in a row between Bots may wake."""
    return _settings(db)


@method
def team_settings_set(
    tx: Transaction,
    /,
    auto_accept_invites: bool | None = None,
    hop_limit: Annotated[int, Meta(ge=1, le=1000)] | None = None,
) -> TeamSettings:
    """Changes those that are given."""
    if auto_accept_invites is not None:
        joining.AUTO_ACCEPT.set(tx, auto_accept_invites)
    if hop_limit is not None:
        hops.LIMIT.set(tx, hop_limit)
    return _settings(tx)


def _settings(db: Reader) -> TeamSettings:
    return TeamSettings(joining.AUTO_ACCEPT.get(db), hops.LIMIT.get(db))
