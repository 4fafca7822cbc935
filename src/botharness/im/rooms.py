"""A chat with guests has two side rooms, so that what a guest wrote and what the Bot read unasked never share a prompt.

The guests' room has the talk of each thread in which a guest has written, and the results that the owner allowed
there. The owner's has the rest: threads of the owner alone, and every report, job, schedule and goal of that chat.
"""

from botharness.chat.messaging import channels, inbox, timeline
from botharness.chat.messaging.audiences import Audience, SideRooms
from botharness.chat.messaging.records import BotAuthor, BridgedAuthor, Message
from botharness.chat.messaging.sending import MessagePosted
from botharness.core.records import to_json
from botharness.core.text import shorten_middle
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.log import Note
from botharness.im import grants, threads

#: How much of what it missed the guests' room is told: this many messages, in this many characters together.
_MESSAGES, _CHARACTERS = 20, 6000
_MISSED = "Earlier in this conversation, for information. channel_read has it in full."


class GuestRooms(SideRooms):
    def room_of(self, db: Reader, audience: Audience) -> str | None:
        thread = threads.find(db, audience.channel_id)
        if not (thread and (rooms := thread.grant.side_rooms)):
            return None
        return rooms.guests if audience.has_guests else rooms.owner

    def has_guests(self, side_room: str) -> bool:
        return not side_room.endswith(grants.OWNERS_ROOM)

    def catch_up(self, tx: Transaction, audience: Audience) -> Note | None:
        channel_id = audience.channel_id
        sql = "SELECT missed_from FROM im_threads WHERE channel_id = ?"
        if not (channel_id and audience.has_guests and (first := tx.value(sql, (channel_id,)))):
            return None
        tx.execute("UPDATE im_threads SET missed_from = NULL WHERE channel_id = ?", (channel_id,))
        last = channels.revision(tx, channel_id)
        since = timeline.between(tx, channel_id, max(first, last - 5 * _MESSAGES), last)
        revised = {each.reply_to for each in since if isinstance(each.author, BridgedAuthor)}
        if not (missed := [each for each in since if each.id not in revised and _was_missed(tx, each)][-_MESSAGES:]):
            return None
        share = _CHARACTERS // len(missed)
        lines = (f"{_speaker(each)}: {to_json(shorten_middle(each.body, share))}" for each in missed)
        return Note("\n".join((_MISSED, *lines)))


def note_if_missed(tx: Transaction, event: MessagePosted) -> None:
    if event.channel_type != "outside" or not isinstance(author := event.message.author, BotAuthor):
        return
    if not (event.in_turn and inbox.has_guests(tx, author.slug)):
        sql = "UPDATE im_threads SET missed_from = ? WHERE channel_id = ? AND missed_from IS NULL"
        tx.execute(sql, (event.message.revision, event.channel_id))


def _was_missed(db: Reader, message: Message) -> bool:
    """Only what everyone in the chat has read. The rest of that comes through the Inbox."""
    if isinstance(message.author, BridgedAuthor):
        sql = "SELECT 1 FROM admissions JOIN source_events e ON e.seq = event_seq WHERE e.id = ? AND among_guests"
        return message.author.owner and not db.value(sql, (message.id,))
    return isinstance(message.author, BotAuthor) and not message.card


def _speaker(message: Message) -> str:
    return "You" if isinstance(message.author, BotAuthor) else "The Human"
