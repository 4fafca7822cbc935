"""Identities, chats and sends, as the Human sees them."""

import msgspec

from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.clock import Timestamp
from botharness.core.outbox import State
from botharness.core.records import Record
from botharness.core.transaction import Reader
from botharness.im import grants, outbox, pairing, seen, sources
from botharness.im.adapter import Account
from botharness.im.grants import Access, Editor, ServiceGrant, ServiceGrantId
from botharness.im.identities import Health, Identity, IdentityId
from botharness.im.outbox import Intent, IntentId
from botharness.im.pairing import PairingCode
from botharness.im.policy import ChatPolicy, PolicyChoices
from botharness.im.seen import SeenChat

_PREVIEW = 2000


class AuthorisedChat(Record, frozen=True):
    id: ServiceGrantId
    slug: Slug
    platform: str
    account: str
    chat_id: str
    name: str
    #: A paired person, and not a group chat.
    direct: bool
    access: Access
    #: What it sets itself, and what is in force with the platform's defaults.
    choices: PolicyChoices
    policy: ChatPolicy
    group_id: ChannelId | None
    #: Of `access`, `choices` and `groupId`.
    revision: int
    #: It is set to collect everything, yet only mentions arrive: the platform may be holding the rest back.
    hears_only_mentions: bool
    last_heard_at: Timestamp | None
    #: The Channel that holds the thread in which something was last heard.
    last_channel_id: ChannelId | None


class ChatEdit(Record, frozen=True):
    """A chat's own settings after a change. Revision 1 is its authorisation."""

    revision: int
    changed_at: Timestamp
    changed_by: Editor
    access: Access
    choices: PolicyChoices
    group_id: ChannelId | None


class SetupProgress(Record, frozen=True):
    """Each is read from what has happened. Nothing marks a step as done."""

    paired: bool
    authorised: bool
    received: bool
    answered: bool


class ChatIdentity(Record, frozen=True):
    id: IdentityId
    slug: Slug
    platform: str
    account: Account
    #: The credential fields that are not secret.
    settings: dict[str, str]
    health: Health
    progress: SetupProgress
    pairing_codes: list[PairingCode]
    chats: list[AuthorisedChat]
    seen_chats: list[SeenChat]


class ChatSend(Record, frozen=True):
    id: IntentId
    identity_id: IdentityId
    kind: outbox.Kind
    platform: str
    account: str
    chat: str
    thread_id: str | None
    #: The start of its text, or its file's name.
    text: str
    state: State
    reason: str | None
    parts: int
    parts_sent: int
    #: `imSendResolve` settles it.
    needs_human: bool
    at: Timestamp
    message_id: EventId | None
    platform_message_ids: list[str]


def identity(db: Reader, stored: Identity, health: Health, now: Timestamp) -> ChatIdentity:
    chats = [chat(db, grant) for grant in grants.of(db, stored)]
    answered = "SELECT 1 FROM im_intents WHERE grant_id = ? AND kind = 'text' AND state = 'accepted' LIMIT 1"
    progress = SetupProgress(
        paired=any(each.direct and each.access == "owner" for each in chats),
        authorised=any(not each.direct for each in chats),
        received=any(each.last_heard_at for each in chats),
        answered=any(db.value(answered, (each.id,)) for each in chats),
    )
    return ChatIdentity(
        id=stored.id,
        slug=stored.slug,
        platform=stored.platform,
        account=stored.account,
        settings=stored.settings,
        health=health,
        progress=progress,
        pairing_codes=pairing.open_codes(db, stored, now),
        chats=chats,
        seen_chats=seen.unauthorised(db, stored),
    )


def chat(db: Reader, grant: ServiceGrant) -> AuthorisedChat:
    sql = "SELECT at, channel_id FROM im_sources WHERE grant_id = ? AND +event_seq NOT NULL ORDER BY seq DESC LIMIT 1"
    heard_at, channel_id = db.row(sql, (grant.id,)) or (None, None)
    in_force = grants.policy_of(db, grant)
    return AuthorisedChat(
        id=grant.id,
        slug=grant.slug,
        platform=grant.identity.platform,
        account=grant.identity.account.name,
        chat_id=grant.chat.id,
        name=grant.chat.name,
        direct=grant.person_id is not None,
        access=grant.access,
        choices=grant.choices,
        policy=in_force,
        group_id=grant.group_id,
        revision=grants.revision(db, grant.id),
        hears_only_mentions=in_force.collect == "all" and sources.only_mentions(db, grant),
        last_heard_at=heard_at,
        last_channel_id=channel_id,
    )


def edits(db: Reader, grant: ServiceGrant, before: int, limit: int) -> list[ChatEdit]:
    sql = """
        SELECT revision, changed_at, changed_by, access, policy, group_id FROM im_grant_edits
        WHERE grant_id = ? AND revision < ? ORDER BY revision DESC LIMIT ?"""
    return [
        ChatEdit(revision, at, by, access, msgspec.json.decode(choices, type=PolicyChoices), group_id)
        for revision, at, by, access, choices, group_id in db.rows(sql, (grant.id, before, limit))
    ]


def send(db: Reader, intent: Intent) -> ChatSend:
    grant = grants.get(db, intent.grant_id)
    return ChatSend(
        id=intent.id,
        identity_id=grant.identity.id,
        kind=intent.kind,
        platform=grant.identity.platform,
        account=grant.identity.account.name,
        chat=grant.chat.name,
        thread_id=intent.route.thread_id,
        text=outbox.text_of(db, intent, _PREVIEW),
        state=intent.state,
        reason=intent.reason,
        parts=intent.parts,
        parts_sent=intent.parts_sent,
        needs_human=bool(intent.needs_human),
        at=intent.created_at,
        message_id=intent.event_id,
        platform_message_ids=outbox.receipts(db, intent),
    )
