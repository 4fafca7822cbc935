"""What leaves for a chat app, decided in the transaction in which it happens.

A Bot's message in a chat's Channel goes to that chat. A card or a failure is the owner's business: it goes to the
owner's private chat, and the people who are waiting hear only that there is a delay.
"""

from botharness.agent.decisions import store as decisions
from botharness.agent.decisions.store import Decision, DecisionChanged
from botharness.agent.orchestrator import outages
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, destinations, inbox
from botharness.chat.messaging.admissions import BY_STATE
from botharness.chat.messaging.records import SYSTEM, BotAuthor, EventId, Message
from botharness.chat.messaging.sending import MessagePosted
from botharness.chat.messaging.transcripts import NotTranscribed
from botharness.core.errors import InvalidInput
from botharness.core.events import Event
from botharness.core.sentences import Sentence
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions.log import Note
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.turn import TurnOver
from botharness.im import cards, grants, notices, outbox, sources, threads
from botharness.im.arrivals import is_addressed
from botharness.im.events import Destination
from botharness.im.grants import ServiceGrant
from botharness.im.identities import IdentityId
from botharness.im.outbox import Intent, IntentMiscarried, IntentRescued
from botharness.im.threads import Thread

#: Already 25 messages in Telegram. A mebibyte would take seconds to format, and fill a chat for minutes.
_LONGEST_TEXT = 100_000
#: Nobody in the chat is waiting behind these.
_UNPROMPTED = ("group-ordinary", "schedule", "goal")
_RESCUED = "has been seen to by the Human; do not send it again"


class CardSettled(Event, frozen=True):
    identity_id: IdentityId
    chat_id: str
    message_id: str
    text: str


def carry(tx: Transaction, grant: ServiceGrant, message: Message, route: Destination) -> None:
    if len(message.body) > _LONGEST_TEXT:
        raise InvalidInput(
            "That is over the limit of {limit} characters for a chat app. Send it as a file.", limit=_LONGEST_TEXT
        )
    if message.body:
        outbox.accept(tx, grant, "text", route, event_id=message.id)
    for attachment in message.attachments:
        outbox.accept(tx, grant, "file", route, event_id=message.id, file_id=attachment.file_id)


def _route(db: Reader, thread: Thread, quoted: EventId | None = None) -> Destination:
    if not (source := sources.find(db, quoted)) and not thread.grant.person_id:
        sql = f"""
            SELECT e.id FROM {BY_STATE} JOIN source_events e ON e.seq = event_seq
            WHERE state = 'observed' AND bot_slug = ? AND channel_id = ? AND source_class = 'group-mention'
            ORDER BY event_seq DESC LIMIT 1"""
        source = sources.find(db, db.value(sql, (thread.grant.slug, thread.channel_id)))
    if not source and thread.thread_id:
        source = sources.latest_in(db, thread.channel_id)
    answered = source.message.message_id if source and source.message.chat.id == thread.grant.chat.id else None
    return Destination(thread.grant.chat.id, thread.thread_id, answered)


def carry_answer(tx: Transaction, event: MessagePosted) -> None:
    message = event.message
    is_answer = event.channel_type == "outside" and event.admit and isinstance(message.author, BotAuthor)
    if is_answer and not message.card and (thread := threads.find(tx, event.channel_id)):
        carry(tx, thread.grant, message, _route(tx, thread, message.reply_to))


def note_for_main_room(tx: Transaction, event: MessagePosted) -> None:
    """The Human's reply to a message from a side room comes to the main one, which never saw that message."""
    message, author = event.message, event.message.author
    if not isinstance(author, BotAuthor) or message.card or event.channel_id != channels.dm_id(author.slug):
        return
    thread = threads.find(tx, destinations.inbound(tx, author.slug))
    if event.in_turn and thread and thread.grant.side_rooms:
        body = f"While in {thread.grant.title}, channel {thread.channel_id}, you told the Human: {message.body}"
        inbox.post(tx, author.slug, "outbox", author=SYSTEM, body=body, labels={}, channel_id=None, wakes=False)


def follow_card(tx: Transaction, event: DecisionChanged) -> None:
    decision = decisions.get(tx, event.message_id)
    if decision.state == "pending":
        if thread := threads.find(tx, decision.origin):
            _put_to_owner(tx, thread, decision)
        return
    for intent in outbox.about(tx, decision.message_id):
        outbox.withdraw(tx, intent, Sentence("It was settled before it could be sent."))
        grant = grants.get(tx, intent.grant_id)
        if decision.state == "closed" and not grants.obstacle(tx, grant):
            for message_id in outbox.receipts(tx, intent) if intent.parts == 1 else ():
                settled = CardSettled(grant.identity.id, grant.chat.id, message_id, cards.settled(decision))
                if settled not in tx.events:
                    tx.emit(settled)


def put_waiting_cards(tx: Transaction, own: ServiceGrant) -> None:
    """Those that the owner's chat has not had, since their work began somewhere else."""
    for decision in () if grants.obstacle(tx, own) else decisions.in_state(tx, "pending"):
        sends = (each for each in outbox.about(tx, decision.message_id) if each.state != "failed")
        if decision.session.owner == own.slug and not any(each.grant_id == own.id for each in sends):
            outbox.accept(tx, own, "card", Destination(own.chat.id), event_id=decision.message_id)


def _put_to_owner(tx: Transaction, thread: Thread, decision: Decision) -> None:
    owner = grants.owners_own(tx, thread.grant.identity)
    if owner and not grants.obstacle(tx, owner):
        is_there = thread.grant.is_owners_own
        route, heading = (
            (_route(tx, thread), None) if is_there else (Destination(owner.chat.id), f"[{thread.grant.title}]")
        )
        outbox.accept(tx, owner, "card", route, event_id=decision.message_id, notice=heading)
    is_awaited = decision.session.role == ORCHESTRATOR and any(
        each.person_waits for each in inbox.unanswered(tx, thread.grant.slug)
    )
    if is_awaited and not thread.grant.is_owners_own and destinations.inbound(tx, thread.grant.slug) == decision.origin:
        notices.say(tx, thread.grant, _route(tx, thread), notices.ASKED_OWNER)


def tell_of_failure(tx: Transaction, event: TurnOver) -> None:
    slug, cause = Slug(event.session.owner), event.ending.message
    if event.session.role != ORCHESTRATOR or not (event.ending.code and cause):
        return
    if not (thread := threads.find(tx, destinations.inbound(tx, slug))):
        return
    if thread.grant.is_owners_own:
        notices.say(
            tx, thread.grant, _route(tx, thread), cause, unless_just_said=outages.is_trying_again(tx, event.session.id)
        )
    elif any(each.source_class not in _UNPROMPTED for each in inbox.observed(tx, slug)):
        notices.say(tx, thread.grant, _route(tx, thread), notices.FAILED, unless_just_said=True)


def tell_not_transcribed(tx: Transaction, event: NotTranscribed) -> None:
    source = sources.find(tx, event.message_id)
    if source and is_addressed(source.message) and (thread := threads.find(tx, event.channel_id)):
        words = event.reason if thread.grant.is_owners_own else notices.NOT_TRANSCRIBED
        notices.say(tx, thread.grant, _route(tx, thread, event.message_id), words)


def tell_of_miscarriage(tx: Transaction, event: IntentMiscarried) -> None:
    fate = "was not sent" if event.intent.state == "failed" else "may not have arrived; do not send it again"
    _tell_bot(tx, event.intent, fate, event.intent.reason or "")


def _tell_bot(tx: Transaction, intent: Intent, fate: str, reason: str = "") -> None:
    """Without waking it: an answer to this could only miscarry the same way."""
    if intent.kind in ("text", "file"):
        grant = grants.get(tx, intent.grant_id)
        body = f"Your {intent.kind} in message {intent.event_id} to {grant.title} {fate}. {reason}".rstrip()
        inbox.post(tx, grant.slug, "outbox", author=SYSTEM, body=body, labels={}, channel_id=None, wakes=False)
        for room in grant.side_rooms or ():
            note = Note(f"Your {intent.kind} in message {intent.event_id} {fate}.")
            inputs.deliver(tx, bots.get(tx, grant.slug).orchestrator_id, note, "context-update", room)


def tell_of_rescue(tx: Transaction, event: IntentRescued) -> None:
    _tell_bot(tx, event.intent, _RESCUED)
