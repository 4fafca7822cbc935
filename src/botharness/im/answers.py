"""The owner's answers to cards. They count only from the paired owner, in the private chat that the card went to."""

from collections.abc import Callable
from typing import NamedTuple

from botharness.agent.decisions import replies
from botharness.agent.decisions import store as decisions
from botharness.agent.decisions.store import Decision
from botharness.bots.access.folders import RemoteFolders
from botharness.chat.messaging import card_text
from botharness.core.database import Database
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.ids import new_id
from botharness.core.profile import Profile
from botharness.core.services import Services
from botharness.core.transaction import Reader, Transaction
from botharness.im import cards, notices, outbox, sources
from botharness.im.events import Destination, Posted, Pressed
from botharness.im.grants import ServiceGrant
from botharness.im.outbox import Intent


class Answer(NamedTuple):
    intent: Intent
    reply: str
    route: Destination
    #: A press is confirmed by the card's own change.
    is_typed: bool


def as_typed(tx: Transaction, grant: ServiceGrant, press: Pressed) -> Posted | None:
    """What the owner would have typed to the same effect, with the card's whole id for its code."""
    intent_id, _, choice = press.value.partition(" ")
    text = card_text.to_type(f"answer {choice}" if choice.isdigit() else choice, intent_id)
    message = Posted(grant.chat, new_id(), press.sender, tx.now, text)
    return message if find(tx, grant, message) else None


def find(db: Reader, grant: ServiceGrant, message: Posted) -> Answer | None:
    is_owners = grant.is_owners_own and message.sender.id == grant.person_id
    if (
        is_owners
        and (typed := card_text.parse(message.text))
        and (intent := outbox.card_starting(db, grant, typed.code))
    ):
        is_typed = typed.code != intent.id
        route = Destination(grant.chat.id, message.thread_id, message.message_id if is_typed else None)
        return Answer(intent, typed.reply, route, is_typed)
    return None


async def settle(services: Services, grant: ServiceGrant, seq: int, answer: Answer) -> None:
    """The arrival is taken in the transaction that decides, so an answer is neither lost nor given twice."""
    db, remote = services[Database], services[RemoteFolders]  # type: ignore[type-abstract]
    try:
        decision = db.read(_decision, answer)
        decide = await replies.prepare(services[Profile], remote, decision, answer.reply)
        await db.write_when_there_is_room(_decide, grant, seq, answer, decide)
    except StorageUnavailable:
        raise
    except Refusal as refusal:
        await db.write_when_there_is_room(_refuse, grant, seq, answer, refusal.message)


def _decide(
    tx: Transaction, grant: ServiceGrant, seq: int, answer: Answer, decide: Callable[[Transaction], object]
) -> None:
    if sources.take(tx, seq):
        decide(tx)
        if answer.is_typed:
            notices.say(tx, grant, answer.route, cards.verdict(_decision(tx, answer)))


def _refuse(tx: Transaction, grant: ServiceGrant, seq: int, answer: Answer, why: str) -> None:
    if sources.take(tx, seq):
        notices.say(tx, grant, answer.route, why)


def _decision(db: Reader, answer: Answer) -> Decision:
    assert answer.intent.event_id
    return decisions.get(db, answer.intent.event_id)
