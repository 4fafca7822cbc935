"""Which chats a Bot is in, and what went in and out."""

from typing import Annotated

from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.clock import Clock, Timestamp, timestamp
from botharness.core.database import Database
from botharness.core.errors import NotFound, require_revision
from botharness.core.method import method
from botharness.core.outbox import Verdict
from botharness.core.records import Record
from botharness.core.text import shorten
from botharness.core.transaction import Reader, Transaction
from botharness.im import grants, identities, outbox, platforms, policy, seen, sources, views
from botharness.im.connections import Connections
from botharness.im.events import Chat
from botharness.im.grants import Access, ServiceGrant, ServiceGrantId
from botharness.im.identities import ChatAppsChanged, IdentityId
from botharness.im.outbox import IntentId
from botharness.im.policy import PolicyChoices
from botharness.im.views import AuthorisedChat, ChatEdit, ChatIdentity, ChatSend

_QUOTED = 300


class ChatIdentities(Record, frozen=True):
    identities: list[ChatIdentity]


class AuthorisedChats(Record, frozen=True):
    chats: list[AuthorisedChat]


class ChatEdits(Record, frozen=True):
    edits: list[ChatEdit]


class ChatSends(Record, frozen=True):
    sends: list[ChatSend]


class ChatSource(Record, frozen=True):
    platform: str
    account: str
    chat: str
    chat_id: str
    sender: str
    sender_id: str
    from_guest: bool
    platform_message_id: str
    thread_id: str | None
    sent_at: Timestamp
    files: list[str]
    #: A later Source Revision of the same message: an edit, or its recall.
    superseded_by: EventId | None
    #: The start of the message that it quotes, or of the Bot's own at the head of its thread.
    replies_to: str | None


class ChatMessage(Record, frozen=True):
    source: ChatSource | None
    sends: list[ChatSend]


@method
def im_overview(db: Reader, connections: Connections, clock: Clock, /, slug: Slug | None = None) -> ChatIdentities:
    """The identities of one Bot or of all, with their health, set-up progress and chats."""
    now, held = timestamp(clock.now()), identities.bound(db, slug and bots.get(db, slug).slug)
    return ChatIdentities([views.identity(db, each, connections.health(each), now) for each in held])


@method
async def im_chats_refresh(db: Database, connections: Connections, /, identity_id: IdentityId) -> None:
    """Asks the platform which group chats the account is in."""
    from botharness.im.inbound import patiently

    link, adapter = connections.require(db.read(identities.require_bound, identity_id))
    await patiently(link.list_chats(adapter), 30)


@method
def im_grant_create(
    tx: Transaction, /, identity_id: IdentityId, chat_id: str, access: Access = "guests"
) -> AuthorisedChat:
    """Authorises one of the identity's `seenChats`, from now on. A direct chat is authorised by pairing."""
    identity = identities.require_bound(tx, identity_id)
    if existing := grants.for_chat(tx, identity, chat_id):
        return views.chat(tx, existing)
    for chat in seen.unauthorised(tx, identity):
        if chat.chat_id == chat_id:
            return views.chat(tx, grants.create(tx, identity, Chat(chat_id, "group", chat.name), access))
    raise NotFound(
        "{name} has not seen that chat. Add it to the chat, and mention it there.", name=identity.account.name
    )


@method
def im_grant_set(
    tx: Transaction,
    /,
    grant_id: ServiceGrantId,
    access: Access,
    choices: PolicyChoices | None = None,
    group_id: ChannelId | None = None,
    expected_revision: int | None = None,
) -> AuthorisedChat:
    """Replaces a chat's settings. What `choices` leaves out is inherited. With a `groupId`, what is collected is
    also placed in that Group. With an `expectedRevision`, it is refused if they have changed since.
    """
    grant = _in_force(tx, grant_id)
    if expected_revision is not None:
        require_revision(grants.revision(tx, grant_id), expected_revision)
    grants.configure(tx, grant, access, choices or PolicyChoices(), group_id, "human")
    return views.chat(tx, grants.get(tx, grant_id))


@method
def im_grant_history(
    db: Reader,
    /,
    grant_id: ServiceGrantId,
    before: Annotated[int, Meta(ge=1, le=10**9)] = 10**9,
    limit: Annotated[int, Meta(ge=1, le=200)] = 20,
) -> ChatEdits:
    """Who set a chat's settings to what, latest first. `before` is a revision."""
    return ChatEdits(views.edits(db, grants.get(db, grant_id), before, limit))


@method
def im_grant_revoke(tx: Transaction, /, grant_id: ServiceGrantId) -> None:
    """Ends a chat's authorisation, or a pairing. Sends that have not started fail. What was said stays."""
    grants.revoke(tx, grants.get(tx, grant_id))


@method
def im_defaults_set(tx: Transaction, /, platform: str, choices: PolicyChoices) -> None:
    """Replaces what a platform's group chats inherit."""
    collected = policy.defaults(tx, platforms.get(platform).id).collect
    policy.set_defaults(tx, platform, choices)
    for identity in (each for each in identities.bound(tx) if each.platform == platform):
        for grant in grants.of(tx, identity):
            if not (grant.person_id or grant.choices.collect) and grants.policy_of(tx, grant).collect != collected:
                grants.start_afresh(tx, grant)
        tx.emit(ChatAppsChanged(identity.slug))


@method
def im_bridges(db: Reader, /, channel_id: ChannelId) -> AuthorisedChats:
    """The chats whose messages are placed in a Group."""
    held = (grant for identity in identities.bound(db) for grant in grants.of(db, identity))
    return AuthorisedChats([views.chat(db, grant) for grant in held if grant.group_id == channel_id])


@method
def im_sends(db: Reader, /, slug: Slug, limit: Annotated[int, Meta(ge=1, le=200)] = 30) -> ChatSends:
    """A Bot's latest Outbox Intents. `accepted` means that the platform took it, not that anyone read it."""
    return ChatSends([views.send(db, each) for each in outbox.recent(db, bots.get(db, slug).slug, limit)])


@method
def im_send(db: Reader, /, send_id: IntentId) -> ChatSend:
    """One Outbox Intent."""
    return views.send(db, outbox.get(db, send_id))


@method
def im_send_resolve(tx: Transaction, /, send_id: IntentId, verdict: Verdict) -> None:
    """Settles a send that failed or whose outcome is unknown. After `arrived`, any later parts of it go out."""
    outbox.resolve(tx, send_id, verdict)


@method
def im_message(db: Reader, /, message_id: EventId) -> ChatMessage:
    """Where in a chat app a message came from, or what became of it there."""
    sends = [views.send(db, each) for each in outbox.about(db, message_id)]
    if not (source := sources.find(db, message_id)):
        return ChatMessage(None, sends)
    grant, message = grants.get(db, source.grant_id), source.message
    latest = sources.latest_version(db, grant, message.message_id) or source
    own = outbox.behind(db, grant, message.quoted.message_id if message.quoted else message.thread_id)
    quoted = shorten(message.quoted.text, _QUOTED) if message.quoted else None
    details = ChatSource(
        platform=grant.identity.platform,
        account=grant.identity.account.name,
        chat=grant.chat.name,
        chat_id=grant.chat.id,
        sender=grants.tidy(message.sender.name),
        sender_id=message.sender.id,
        from_guest=source.from_guest,
        platform_message_id=message.message_id,
        thread_id=message.thread_id,
        sent_at=message.at,
        files=[file.name for file in message.files],
        superseded_by=latest.event_id if latest.seq != source.seq else None,
        replies_to=outbox.text_of(db, own, _QUOTED) if own else quoted,
    )
    return ChatMessage(details, sends)


def _in_force(db: Reader, grant_id: ServiceGrantId) -> ServiceGrant:
    if (grant := grants.get(db, grant_id)).revoked:
        raise NotFound("{title} is no longer authorised.", title=grant.title)
    return grant
