"""What happens between an event's delivery and its acknowledgement: one command, and no call to anyone."""

from datetime import datetime, timedelta
from typing import assert_never

from msgspec.structs import replace

from botharness.chat import commands
from botharness.core.clock import Timestamp, timestamp
from botharness.core.events import Event
from botharness.core.transaction import Reader, Transaction
from botharness.im import answers, grants, identities, notices, outbox, pairing, seen, sources, threads
from botharness.im.events import ChatEvent, Commanded, Destination, Edited, Joined, Moved, Posted, Pressed, Recalled
from botharness.im.grants import ServiceGrant, ServiceGrantId
from botharness.im.identities import Identity, IdentityId

#: The platform's clock dates a message, and this machine's a Grant.
_CLOCK_SKEW = timedelta(seconds=10)


class Arrived(Event, frozen=True):
    identity_id: IdentityId
    grant_id: ServiceGrantId


class ChatUnnamed(Event, frozen=True):
    identity_id: IdentityId
    chat_id: str


def commit(tx: Transaction, identity_id: IdentityId, event: ChatEvent) -> None:
    identity = identities.get(tx, identity_id)
    if identity.state != "active":
        return
    match event:
        case Posted():
            _message(tx, identity, event, sources.FIRST)
        case Edited(message, version):
            _message(tx, identity, message, f"edit {version}")
        case Recalled(chat_id, message_id):
            if grant := grants.for_chat(tx, identity, chat_id):
                _keep(tx, grant, message_id, sources.RECALLED, event)
        case Pressed():
            if (grant := grants.for_chat(tx, identity, event.chat_id)) and (
                typed := answers.as_typed(tx, grant, event)
            ):
                _keep(tx, grant, typed.message_id, sources.CONTROL, typed)
        case Moved():
            _move(tx, identity, event)
        case Commanded(message):
            _command(tx, identity, message)
        case Joined(chat):
            if chat.kind == "group":
                _see(tx, identity, event)
        case _:
            assert_never(event)


def is_addressed(message: Posted) -> bool:
    return message.mentions_me or message.chat.kind == "direct"


def _message(tx: Transaction, identity: Identity, message: Posted, version: str) -> None:
    # Two bots that answer each other never stop, so no bot is heard.
    if message.sender.is_bot or message.sender.id == identity.account.user_id:
        return
    known = sources.versions(tx, identity, message.chat.id, message.message_id) - {sources.CONTEXT}
    if version in known or sources.RECALLED in known or (known and version == sources.FIRST):
        return
    grant = grants.for_chat(tx, identity, message.chat.id)
    # Not every platform says whose message is being replied to.
    if grant and message.quoted and outbox.behind(tx, grant, message.quoted.message_id):
        message = replace(message, mentions_me=True)
    if paired := pairing.redeem(tx, identity, message):
        # Without its text it wakes nobody. It still has the person's name looked up.
        _keep(tx, paired, message.message_id, version, replace(message, text="", files=(), quoted=None))
        notices.say(tx, paired, Destination(paired.chat.id), notices.PAIRED)
    elif not grant:
        if message.chat.kind == "group":
            _see(tx, identity, message)
    elif not _is_heard(tx, grant, message):
        return
    elif known or _is_collected(tx, grant, message):
        thread_id = threads.answering(message)
        if message.mentions_me and thread_id and not grant.person_id and grants.policy_of(tx, grant).follow_threads:
            threads.set_followed(tx, grant, thread_id, True)
        _keep(tx, grant, message.message_id, version, message if version == sources.FIRST else Edited(message, version))


def _move(tx: Transaction, identity: Identity, move: Moved) -> None:
    seen.forget(tx, identity, move.old_chat_id)
    seen.note(tx, identity, move.chat)
    grant = grants.for_chat(tx, identity, move.old_chat_id)
    if grant and not grants.for_chat(tx, identity, move.chat.id):
        grants.move(tx, grant, move.chat.id)
        outbox.redirect(tx, grant, move.chat.id)


def _command(tx: Transaction, identity: Identity, message: Posted) -> None:
    """A platform offers its menu in every chat, also in those that the Bot is not in. Others do not see it used, so
    a skill that is chosen from it is answered in private.
    """
    if (own := grants.owners_own(tx, identity)) and message.sender.id == own.person_id:
        here = grants.for_chat(tx, identity, message.chat.id)
        grant = here if here and commands.built_in(message.text) else own
        _keep(tx, grant, message.message_id, sources.CONTROL, replace(message, chat=grant.chat))


def _is_heard(db: Reader, grant: ServiceGrant, message: Posted) -> bool:
    if grant.person_id:
        return message.sender.id == grant.person_id
    return grant.access != "owner" or grants.is_owner(db, grant.identity, message.sender.id)


def heard_since(tx: Transaction, grant: ServiceGrant) -> Timestamp:
    # A chat that was authorised while the clock ran ahead must not stay deaf until that time comes.
    return timestamp(datetime.fromisoformat(min(max(grant.since, grant.identity.since), tx.now)) - _CLOCK_SKEW)


def _is_collected(tx: Transaction, grant: ServiceGrant, message: Posted) -> bool:
    if message.at < heard_since(tx, grant):
        return False
    collect = "all" if grant.person_id else grants.policy_of(tx, grant).collect
    if collect == "mentions":
        return message.mentions_me or threads.is_followed(tx, grant, message.thread_id)
    return collect == "all"


def _keep(tx: Transaction, grant: ServiceGrant, message_id: str, version: str, arrival: sources.Arrival) -> None:
    if sources.record(tx, grant, message_id, version, arrival):
        tx.emit(Arrived(grant.identity.id, grant.id))


def _see(tx: Transaction, identity: Identity, event: Posted | Joined) -> None:
    seen.note(tx, identity, event.chat, event.message_id if isinstance(event, Posted) and event.mentions_me else None)
    if not event.chat.name:
        tx.emit(ChatUnnamed(identity.id, event.chat.id))
