"""What a Bot has answered so far, and whether there is more to come. It is all read from the database."""

from typing import NamedTuple

import msgspec

from botharness.app.completions import store
from botharness.app.completions.asking import require_awake
from botharness.app.completions.store import Exchange
from botharness.bots.identity import store as bots
from botharness.chat.messaging import admissions, channels, inbox, timeline
from botharness.chat.messaging.cards import ApprovalCard, FailureCard
from botharness.chat.messaging.records import HUMAN, BotAuthor, Message
from botharness.core.errors import NotFound, Refusal
from botharness.core.transaction import Reader
from botharness.engine.sessions import store as sessions

KEPT = "Your message is kept."


class Answer(NamedTuple):
    messages: list[Message]
    #: Once it is whole: the revision that it reaches.
    ends_at: int | None = None
    #: Why the rest cannot come.
    obstacle: Refusal | None = None


def so_far(db: Reader, seq: int) -> Answer:
    if not (exchange := store.get(db, seq)):
        raise NotFound("The message was deleted before it was answered.")
    channel_id = channels.dm_id(exchange.slug)
    last = exchange.ends_at or channels.revision(db, channel_id)
    since = timeline.between(db, channel_id, (exchange.starts_after or last) + 1, last)
    said: list[Message] = []
    for message in since:
        if isinstance(message.author, BotAuthor):
            said.append(message)
        elif message.author == HUMAN and said and said[-1].revision > exchange.revision:
            return Answer(said, message.revision - 1)
    if exchange.ends_at:
        return Answer(said, last)
    has_messages = _has_messages(db, exchange)
    if not has_messages and not _awaits_work(db, exchange, said):
        return Answer(said, last)
    return Answer(said, obstacle=_obstacle(db, exchange, since) if has_messages else None)


def text_of(message: Message) -> str:
    """The API has no place for a file or a button, so it says where they are."""
    notes = [f"[{file.name} is attached in BotHarness.]" for file in message.attachments]
    if isinstance(message.card, ApprovalCard):
        notes.append(f"[Decide in BotHarness, or with `botharness approval allow {message.id}`.]")
    elif message.card:
        notes.append("[Answer this in BotHarness.]")
    return "\n\n".join(filter(None, (message.body, *notes)))


def _has_messages(db: Reader, exchange: Exchange) -> bool:
    """The request's own message, or a report that it led to, is still to be dealt with."""
    sql = f"""
        SELECT 1 FROM {admissions.BY_STATE} WHERE state IN ('pending', 'observed') AND bot_slug = ? AND wakes
        AND channel_id = ? AND event_seq >= ? LIMIT 1"""
    return bool(db.value(sql, (exchange.slug, channels.dm_id(exchange.slug), exchange.seq)))


def _awaits_work(db: Reader, exchange: Exchange, said: list[Message]) -> bool:
    """Work that has put a card before the Human may wait for days."""
    if any(message.card and message.revision > exchange.revision for message in said):
        return False
    earlier = msgspec.json.decode(exchange.earlier_work or "[]")
    return exchange.earlier_work is not None and bool(set(store.work_for_dm(db, exchange.slug)) - set(earlier))


def _obstacle(db: Reader, exchange: Exchange, since: list[Message]) -> Refusal | None:
    try:
        require_awake(db, exchange.slug, KEPT)
    except Refusal as refusal:
        return refusal
    failure = sessions.progress(db, bots.get(db, exchange.slug).orchestrator_id).failure
    if not failure or inbox.is_ready(db, exchange.slug, only_from_human=True):
        return None
    rows = [message.body for message in since if isinstance(message.card, FailureCard)]
    cause = rows[-1] if rows else "The Bot's Turn failed."
    return TurnFailed(failure, f"{cause} {KEPT} The same request tries it again.")


class TurnFailed(Refusal):
    """Its code is that of the failure row."""
