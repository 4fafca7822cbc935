"""What is worth a notification. Each function gives None for what the Human has seen, or need not be told."""

from typing import Literal
from urllib.parse import urlencode

from botharness.agent.decisions.actions import Action, ActionKind
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, names, places, read_positions, timeline
from botharness.chat.messaging.records import BotAuthor, ChannelId
from botharness.core.records import Record
from botharness.core.text import shorten
from botharness.core.transaction import Reader

#: A push service takes 4 kB in all.
_LONGEST_BODY = 200


class Notice(Record, frozen=True):
    """The web app's service worker puts it into words."""

    kind: ActionKind | Literal["mention", "reply", "unread", "subscribed"]
    #: A notification replaces any other with its tag.
    tag: str
    #: The address in the web app that a tap opens.
    place: str
    name: str
    group: str | None = None
    body: str = ""


SUBSCRIBED = Notice("subscribed", "subscribed", "#/inbox", "BotHarness")


def of_message(db: Reader, channel_id: ChannelId, revision: int) -> Notice | None:
    """In a Group, only a mention or a reply counts."""
    message = timeline.preview(db, channel_id, revision)
    if not message or not isinstance(message.author, BotAuthor) or _is_read(db, channel_id, revision):
        return None
    group = _group_name(db, channel_id)
    sql = "SELECT kind FROM human_mentions WHERE channel_id = ? AND revision = ?"
    kind: Literal["mention", "reply", "unread"] | None = db.value(sql, (channel_id, revision)) if group else "unread"
    if not kind:
        return None
    body = message.body or shorten(", ".join(each.name for each in message.attachments), _LONGEST_BODY)
    name = names.of_bot(db, message.author.slug)
    return Notice(kind, channel_id, places.of_message(channel_id, message.id), name, group, body)


def of_action(db: Reader, action: Action) -> Notice | None:
    channel_id = action.channel_id or channels.dm_id(action.slug)
    if action.message_id and (card := timeline.find(db, channel_id, action.message_id)):
        is_seen = _is_read(db, channel_id, card.revision)
    else:  # The conversation has been read to its end since.
        at = read_positions.get(db, channel_id)
        is_seen = at is not None and at.read_at >= action.at and at.revision == channels.revision(db, channel_id)
    if is_seen:
        return None
    place = places.of_message(channel_id, action.message_id) if action.message_id else _in_inbox(action.slug)
    # A command may hold a secret, and a notification may be read on a locked screen.
    body = "" if action.kind == "approval" else shorten(action.summary, _LONGEST_BODY)
    return Notice(action.kind, action.id, place, names.of_bot(db, action.slug), _group_name(db, channel_id), body)


def _is_read(db: Reader, channel_id: ChannelId, revision: int) -> bool:
    position = read_positions.get(db, channel_id)
    return position is not None and position.revision >= revision


def _group_name(db: Reader, channel_id: ChannelId) -> str | None:
    name: str | None = db.value("SELECT name FROM channels WHERE id = ? AND type = 'group'", (channel_id,))
    return name


def _in_inbox(slug: Slug) -> str:
    return f"#/inbox?{urlencode({'bot': slug})}"
