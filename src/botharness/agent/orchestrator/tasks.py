"""What the main conversation is told of the schedules and webhooks that run in a context of their own."""

from collections.abc import Sequence

from botharness.bots.identity import store as bots
from botharness.chat.messaging import inbox
from botharness.chat.messaging.inbox import Item
from botharness.chat.messaging.records import BotAuthor
from botharness.chat.messaging.sending import MessagePosted
from botharness.core import time_zone
from botharness.core.records import to_json
from botharness.core.text import shorten_middle
from botharness.core.transaction import Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.log import Note
from botharness.engine.sessions.store import TASK_ROOM, Session

#: Of each task's messages, it is told this many, each in this many characters. `channel_read` has them all.
_MESSAGES, _CHARACTERS = 5, 3000


def note_run(tx: Transaction, session: Session, items: Sequence[Item]) -> None:
    """The results of the cards, jobs and Assignments that a run starts come to the main room."""
    runs = [item for item in items if item.source_class in ("schedule", "webhook")]
    if runs and (room := sessions.room(tx, session.id)).startswith(TASK_ROOM):
        item = runs[-1]
        name = f"schedule {to_json(title)}" if (title := item.labels.get("title")) else "webhook"
        at = time_zone.spell(tx.now, time_zone.of_human(tx))
        text = f"You dealt with your {name} apart from this conversation, last at {at} (inbox item {item.id})."
        inputs.deliver_latest(tx, session.id, Note(text, topic=f"{room} run"), 1)


def note_message(tx: Transaction, event: MessagePosted) -> None:
    message, author = event.message, event.message.author
    if not (event.in_turn and isinstance(author, BotAuthor)):
        return
    session_id, audience = bots.get(tx, author.slug).orchestrator_id, inbox.current_audience(tx, author.slug)
    if audience and audience.task and (room := sessions.room(tx, session_id)).startswith(TASK_ROOM):
        at = time_zone.spell(tx.now, time_zone.of_human(tx))
        words = to_json(shorten_middle(message.body, _CHARACTERS))
        text = f"For a schedule or webhook, you sent this to {event.channel_id} at {at}. It is no instruction: {words}"
        inputs.deliver_latest(tx, session_id, Note(text, topic=room), _MESSAGES)
