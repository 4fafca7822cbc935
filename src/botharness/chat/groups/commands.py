"""Making, changing and ending a Group. The Human manages every Group, and a Bot those that it created."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.groups import requests
from botharness.chat.groups.requests import Actor
from botharness.chat.messaging import channels, membership, names, sending
from botharness.chat.messaging.records import SYSTEM, BotAuthor, ChannelId, MembershipNotice
from botharness.core.errors import NotFound, Refusal
from botharness.core.sentences import Sentence
from botharness.core.text import require_name
from botharness.core.transaction import Reader, Transaction

GroupName = Annotated[str, Meta(max_length=80)]
Change = Literal["joined", "left", "removed"]

_WORDING: dict[Change, str] = {"joined": "joined", "left": "left", "removed": "was removed from"}


def create(tx: Transaction, actor: Actor, name: str, slugs: Sequence[Slug]) -> ChannelId:
    members = [bots.require_open(tx, slug).slug for slug in dict.fromkeys(slugs)]
    return channels.create_group(tx, require_name(name, Sentence("Group")), members, requests.slug_of(actor))


def rename(tx: Transaction, actor: Actor, channel_id: ChannelId, name: str) -> None:
    require_manager(tx, actor, channel_id)
    channels.rename(tx, channel_id, require_name(name, Sentence("Group")))


def let_in(tx: Transaction, channel_id: ChannelId, slug: Slug) -> None:
    if membership.add(tx, channel_id, slug):
        _tell(tx, channel_id, slug, "joined")


def remove(tx: Transaction, actor: Actor, channel_id: ChannelId, slug: Slug) -> None:
    require_manager(tx, actor, channel_id)
    if not leave(tx, channel_id, slug, "left" if actor == BotAuthor(slug) else "removed"):
        raise NotFound("{slug!r} is not in this Group.", slug=slug)


def leave(tx: Transaction, channel_id: ChannelId, slug: Slug, change: Change = "left") -> bool:
    """False if it was not in. A creator hands the Group to the Human, and the invitations that it made lapse."""
    if not membership.remove(tx, channel_id, slug):
        return False
    channels.drop_creator(tx, channel_id, slug)
    for invite in requests.pending(tx, kind="invite", channel_id=channel_id):
        if invite.invited_by == slug:
            requests.settle(tx, invite, "cancelled", None)
    _tell(tx, channel_id, slug, change)
    return True


def disband(tx: Transaction, channel_id: ChannelId) -> None:
    """Its messages stay, so that its open cards can still be answered."""
    if _group(tx, channel_id).disbanded:
        return
    for request in requests.pending(tx, channel_id=channel_id):
        requests.settle(tx, request, "cancelled", None)
    for slug in channels.members(tx, channel_id):
        membership.remove(tx, channel_id, slug)
    channels.mark_disbanded(tx, channel_id)


def withdraw_bot(tx: Transaction, slug: Slug) -> None:
    cancel_requests(tx, slug)
    for channel_id in channels.groups_of(tx, slug):
        leave(tx, channel_id, slug)


def creator_of(db: Reader, channel_id: ChannelId) -> Slug | None:
    creator: Slug | None = db.value("SELECT creator FROM channels WHERE id = ?", (channel_id,))
    return creator


def require_manager(db: Reader, actor: Actor, channel_id: ChannelId) -> None:
    if slug := requests.slug_of(actor):
        channels.require_member(db, channel_id, slug)
    channels.require_human(_group(db, channel_id))
    if slug and creator_of(db, channel_id) != slug:
        raise Refusal("not-creator", "Only the Human, or the Bot that created this Group, can do that. Ask them.")


def cancel_requests(tx: Transaction, slug: Slug) -> None:
    for request in requests.pending(tx):
        if slug in (request.bot_slug, request.invited_by):
            requests.settle(tx, request, "cancelled", None)


def _group(db: Reader, channel_id: ChannelId) -> channels.Head:
    if (channel := channels.head(db, channel_id)).type != "group":
        raise Refusal("group-required", "That Channel is not a Group.")
    return channel


def _tell(tx: Transaction, channel_id: ChannelId, slug: Slug, change: Change) -> None:
    body = f"{names.of_bot(tx, slug)} {_WORDING[change]} the Group."
    sending.send(tx, SYSTEM, channel_id, body, notice=MembershipNotice(slug, change))
