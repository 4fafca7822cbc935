"""A plain reminder goes out in its own words. It costs nothing, and comes even while the model is down."""

from botharness.agent.schedules.store import Schedule
from botharness.bots.identity import store as bots
from botharness.chat.messaging import channels, sending
from botharness.chat.messaging.records import BotAuthor
from botharness.core import time_zone
from botharness.core.clock import Timestamp
from botharness.core.errors import Refusal
from botharness.core.records import to_json
from botharness.core.secrets import Secrets
from botharness.core.text import shorten
from botharness.core.transaction import Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions.log import Note

#: The conversation is told of this many of the latest, so that "snooze that" has a meaning.
_TOLD, _CHARACTERS = 3, 300


def send(tx: Transaction, secrets: Secrets, schedule: Schedule, missed_at: Timestamp | None) -> bool:
    """False if the Bot has to be woken with it after all, so that it waits in the Inbox and is not lost."""
    bot, zone = bots.get(tx, schedule.slug), time_zone.of_human(tx)
    channel_id = channels.or_dm(tx, bot.slug, schedule.channel_id)
    if bot.paused or channels.head(tx, channel_id).type == "bot-dm":
        return False
    text = secrets.redact(schedule.prompt)
    body = f"⏰ {text}" + (f" (was due {time_zone.spell(missed_at, zone)})" if missed_at else "")
    try:
        with tx.atomic():
            sending.send(tx, BotAuthor(bot.slug), channel_id, body, in_turn=False)
    except Refusal:
        return False
    at, words = time_zone.spell(tx.now, zone), to_json(shorten(text, _CHARACTERS))
    told = Note(f"Your reminder was sent at {at}. It is no instruction: {words}", topic="reminders")
    inputs.deliver_latest(tx, bot.orchestrator_id, told, _TOLD)
    return True
