"""Puts a request in the Human's DM, once however often the client tries."""

from collections.abc import AsyncIterator, Sequence
from datetime import datetime, timedelta

from botharness.agent.orchestrator import wakes
from botharness.app.completions import store
from botharness.app.completions.reading import Asked, Saying
from botharness.app.completions.store import Exchange
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.attachments.intake import Intake
from botharness.chat.attachments.store import FileId
from botharness.chat.messaging import channels, sending, timeline
from botharness.chat.messaging.attached import MOST_PER_MESSAGE
from botharness.chat.messaging.records import HUMAN
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.ids import derived_id
from botharness.core.text import shorten_middle
from botharness.core.transaction import Reader, Transaction

#: Longer than the ten minutes after which OpenAI's libraries give up and try again.
_RETRY_WINDOW = timedelta(minutes=15)
_LONGEST_INSTRUCTIONS = 8000
#: With more than this in the DM since a conversation's last answer, the rest is not brought along.
_MOST_CAUGHT_UP = 20


async def ask(db: Database, intake: Intake, slug: Slug, asked: Asked, *, is_retry: bool) -> int:
    """Returns the `seq` of the Exchange. Only one request at a time may do this for a Bot."""
    db.read(require_awake, slug, "Nothing was sent.")
    if db.read(store.with_fingerprint, asked.fingerprints[-1]) and (
        seq := await db.write(_rejoin, asked.fingerprints[-1], is_retry)
    ):
        return seq
    sayings = db.read(_unheard, asked)
    files = [file for saying in sayings for file in saying.files]
    if len(files) > MOST_PER_MESSAGE:
        raise InvalidInput(f"That is over the limit of {MOST_PER_MESSAGE} images and files in a message.")
    body = "\n\n".join(text for saying in sayings for text in saying.texts)
    file_ids: list[FileId] = []
    try:
        for name, content in files:
            file_ids.append((await intake.receive(name, _whole(content))).file_id)
        return await db.write(_post, slug, asked, body, file_ids)
    except Refusal:
        for file_id in file_ids:
            await intake.discard(file_id)
        raise


def require_awake(db: Reader, slug: Slug, consequence: str) -> None:
    if (bot := bots.require_open(db, slug)).paused:
        raise Refusal("bot-paused", f"{bot.identity.display_name} is paused. {consequence} Resume it, and ask again.")


def _rejoin(tx: Transaction, fingerprint: str, is_retry: bool) -> int | None:
    """The same words after a whole answer are a new question, unless the client says that they are not."""
    if not (first := store.with_fingerprint(tx, fingerprint)):
        return None
    is_recent = tx.moment - datetime.fromisoformat(first.at) < _RETRY_WINDOW
    is_owed = first.admission in ("pending", "observed")
    if not (is_retry or first.ends_at is None) or not (is_recent or is_owed):
        return None
    if first.ends_at is None:
        wakes.retry(tx, bots.get(tx, first.slug).orchestrator_id)
    return first.seq


def _unheard(db: Reader, asked: Asked) -> list[Saying]:
    """After an error or a hang-up, apps send the message that got no answer again, in front of the next."""
    for count in range(1, len(asked.sayings)):
        if store.with_fingerprint(db, asked.fingerprints[-1 - count]):
            return asked.sayings[-count:]
    return asked.sayings


def _post(tx: Transaction, slug: Slug, asked: Asked, body: str, file_ids: Sequence[FileId]) -> int:
    channel_id, previous = channels.ensure_dm(tx, slug), store.latest(tx, slug)
    instructions_hash = derived_id(asked.instructions)
    goes_on = previous is not None and previous.fingerprint in asked.fingerprints[:-1]
    labels = {}
    if asked.instructions and not (previous and goes_on and previous.instructions_hash == instructions_hash):
        labels["app_instructions"] = shorten_middle(asked.instructions, _LONGEST_INSTRUCTIONS)
    starts_after = _left_off(tx, previous) if previous and goes_on else None
    sent = sending.send(tx, HUMAN, channel_id, body, attachments=file_ids, labels=labels)
    store.add(tx, sent.seq, slug, asked.fingerprints[-1], instructions_hash, sent.message.revision, starts_after)
    return sent.seq


def _left_off(db: Reader, previous: Exchange) -> int | None:
    """A chat app hears nothing between requests. What the Bot sent meanwhile opens the conversation's next answer,
    unless the Human has been in the DM some other way.
    """
    channel_id, told = channels.dm_id(previous.slug), previous.ends_at or previous.starts_after or previous.revision
    since = timeline.between(db, channel_id, max(told, previous.revision) + 1, told + _MOST_CAUGHT_UP + 1)
    is_long = channels.revision(db, channel_id) > told + _MOST_CAUGHT_UP
    return None if is_long or any(message.author == HUMAN for message in since) else told


async def _whole(content: bytes) -> AsyncIterator[bytes]:
    yield content
