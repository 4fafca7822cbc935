"""The two ways into a Group. Neither gives a Bot any access until it is accepted."""

import msgspec

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.groups import commands, requests
from botharness.chat.groups.requests import Actor, GroupRequest, State
from botharness.chat.messaging import channels, hops, inbox, names
from botharness.chat.messaging.admissions import SourceClass
from botharness.chat.messaging.records import HUMAN, BotAuthor, ChannelId, EventId
from botharness.core.errors import NotFound, Refusal
from botharness.core.settings import Setting
from botharness.core.transaction import Transaction

AUTO_ACCEPT = Setting[bool]("auto-accept-invites", bool, True)


def invite(tx: Transaction, actor: Actor, channel_id: ChannelId, slug: Slug) -> GroupRequest | None:
    """None if the Bot is in already. Inviting it again while it decides gives the first invitation."""
    commands.require_manager(tx, actor, channel_id)
    if channels.is_member(tx, channel_id, bots.require_open(tx, slug).slug):
        return None
    for earlier in requests.pending(tx, kind="invite", channel_id=channel_id, slug=slug):
        return earlier
    request = requests.add(tx, "invite", channel_id, slug, requests.slug_of(actor))
    if AUTO_ACCEPT.get(tx) or requests.pending(tx, kind="join", channel_id=channel_id, slug=slug):
        return _decide(tx, request, "accepted", actor)
    body = f"{names.of_author(tx, actor, channel_id)} invites you to this Group. Answer with group_invite_respond."
    requests.note_asked(tx, request, _tell(tx, slug, "group-invite", request, actor, body))
    return request


def cancel_invite(tx: Transaction, channel_id: ChannelId, invite_id: str) -> None:
    commands.require_manager(tx, HUMAN, channel_id)
    request = requests.find(tx, "invite", invite_id)
    if not (request and request.channel_id == channel_id):
        raise NotFound("This Group has no invitation {invite_id!r}.", invite_id=invite_id)
    _decide(tx, request, "cancelled", HUMAN)


def respond(tx: Transaction, slug: Slug, invite_id: str, *, accept: bool) -> GroupRequest:
    request = requests.find(tx, "invite", invite_id)
    if not (request and request.bot_slug == slug):
        raise NotFound("You have no invitation {invite_id!r}.", invite_id=invite_id)
    return _decide(tx, request, "accepted" if accept else "declined", BotAuthor(slug))


def ask_to_join(tx: Transaction, slug: Slug, channel_id: ChannelId) -> None:
    """Does nothing, and says nothing, for an id that is no Group: a Bot must not learn which ids are."""
    sql = "SELECT 1 FROM channels WHERE id = ? AND type = 'group' AND disbanded_at IS NULL"
    if not tx.value(sql, (channel_id,)) or requests.pending(tx, kind="join", channel_id=channel_id, slug=slug):
        return
    request = requests.add(tx, "join", channel_id, slug)
    if creator := commands.creator_of(tx, channel_id):
        body = f"{names.of_bot(tx, slug)} ({slug}) asks to join your Group. Answer with group_join_decide."
        requests.note_asked(tx, request, _tell(tx, creator, "group-join-request", request, BotAuthor(slug), body))


def decide_join(tx: Transaction, actor: Actor, channel_id: ChannelId, request_id: str, *, accept: bool) -> GroupRequest:
    commands.require_manager(tx, actor, channel_id)
    request = requests.find(tx, "join", request_id)
    if not (request and request.channel_id == channel_id):
        raise NotFound("This Group has no join request {request_id!r}.", request_id=request_id)
    return _decide(tx, request, "accepted" if accept else "declined", actor)


def _decide(tx: Transaction, request: GroupRequest, state: State, actor: Actor) -> GroupRequest:
    """The same answer again, as from a double click, changes nothing. A different one is refused."""
    if request.state == state:
        return request
    if request.state != "pending":
        raise Refusal("already-decided", "That was already {state}.", state=request.state)
    settled = [request]
    if state == "accepted":
        settled = requests.pending(tx, channel_id=request.channel_id, slug=request.bot_slug)
        commands.let_in(tx, request.channel_id, request.bot_slug)
    for each in settled:
        requests.settle(tx, each, state, actor)
        if each.kind == "join" and actor != BotAuthor(each.bot_slug):
            _tell(tx, each.bot_slug, "group-join-decision", each, actor, f"Your request to join was {state}.")
    return msgspec.structs.replace(request, state=state)


def _tell(
    tx: Transaction, slug: Slug, source_class: SourceClass, request: GroupRequest, actor: Actor, body: str
) -> EventId:
    is_member = channels.is_member(tx, request.channel_id, slug)
    labels = {"invite_id" if request.kind == "invite" else "request_id": request.id, "group_id": request.channel_id}
    if is_member or source_class == "group-invite":
        labels["group"] = channels.name_of(tx, request.channel_id)
    depth = hops.of_next_message(tx, actor.slug) if isinstance(actor, BotAuthor) else 0
    return inbox.post(
        tx,
        slug,
        source_class,
        author=actor,
        body=body,
        labels=labels,
        channel_id=request.channel_id,
        wakes=not hops.is_over(tx, depth),
        hops=depth,
    )
