"""A Bot's tools for Groups."""

from botharness.bots.identity.store import Slug
from botharness.chat.groups import commands, joining
from botharness.chat.groups.commands import GroupName
from botharness.chat.messaging import channels
from botharness.chat.messaging.records import BotAuthor, ChannelId
from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.core.tool import tool
from botharness.core.transaction import Transaction
from botharness.engine.sessions.toolbox import ToolCall


class Done(Record, frozen=True):
    channel_id: ChannelId
    outcome: str
    name: str | None = None
    invite_id: str | None = None
    note: str | None = None


@tool(family="groups")
def group_create(tx: Transaction, call: ToolCall, /, name: GroupName) -> Done:
    """Create a Group of you and the Human, which you manage. Add colleagues with group_invite_bot."""
    channel_id = commands.create(tx, _me(call), name, [_me(call).slug])
    return Done(channel_id, "created", channels.name_of(tx, channel_id))


@tool(family="groups")
def group_invite_bot(tx: Transaction, call: ToolCall, /, channel_id: ChannelId, bot_id: Slug) -> Done:
    """Invite a colleague to a Group that you created. Joining does not wake it: mention it when you need it."""
    invite = joining.invite(tx, _me(call), channel_id, bot_id)
    return Done(channel_id, invite.state, invite_id=invite.id) if invite else Done(channel_id, "already-member")


@tool(family="groups")
def group_invite_respond(tx: Transaction, call: ToolCall, /, invite_id: str, accept: bool) -> Done:
    """Accept or decline an invitation in your Inbox."""
    invite = joining.respond(tx, _me(call).slug, invite_id, accept=accept)
    return Done(invite.channel_id, invite.state, invite_id=invite.id)


@tool(family="groups")
def group_join_request(tx: Transaction, call: ToolCall, /, channel_id: ChannelId) -> Done:
    """Ask to join a Group whose id you were given."""
    if channels.is_member(tx, channel_id, _me(call).slug):
        return Done(channel_id, "already-member")
    joining.ask_to_join(tx, _me(call).slug, channel_id)
    return Done(channel_id, "requested", note="If there is such a Group, the decision will reach your Inbox.")


@tool(family="groups")
def group_join_decide(tx: Transaction, call: ToolCall, /, channel_id: ChannelId, request_id: str, accept: bool) -> Done:
    """Accept or decline a request to join a Group that you created."""
    return Done(channel_id, joining.decide_join(tx, _me(call), channel_id, request_id, accept=accept).state)


@tool(family="groups")
def group_rename(tx: Transaction, call: ToolCall, /, channel_id: ChannelId, name: GroupName) -> Done:
    """Rename a Group that you created."""
    commands.rename(tx, _me(call), channel_id, name)
    return Done(channel_id, "renamed", channels.name_of(tx, channel_id))


@tool(family="groups")
def group_remove_member(tx: Transaction, call: ToolCall, /, channel_id: ChannelId, bot_id: Slug) -> Done:
    """Remove a Bot from a Group that you created."""
    commands.remove(tx, _me(call), channel_id, bot_id)
    return Done(channel_id, "member-removed")


@tool(family="groups")
def group_leave(tx: Transaction, call: ToolCall, /, channel_id: ChannelId) -> Done:
    """Leave a Group. You can no longer read it or write to it, and one that you created passes to the Human."""
    slug = _me(call).slug
    if channels.is_member(tx, channel_id, slug) and channels.head(tx, channel_id).type != "group":
        raise Refusal("group-required", "Only a Group can be left.")
    return Done(channel_id, "left" if commands.leave(tx, channel_id, slug) else "not-member")


def _me(call: ToolCall) -> BotAuthor:
    return BotAuthor(Slug(call.session.owner))
