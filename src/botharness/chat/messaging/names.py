"""What people, Bots and Groups are called now. A stored message keeps ids, so its labels follow a rename."""

from collections.abc import Sequence
from typing import assert_never

import msgspec

from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import (
    Author,
    BotAuthor,
    BridgedAuthor,
    ChannelId,
    HumanAuthor,
    Mention,
    SystemAuthor,
)
from botharness.chat.messaging.source_events import decode_mentions
from botharness.core.settings import Setting
from botharness.core.transaction import Reader

DISPLAY_NAME = Setting[str | None]("human-name", str | None, None)
UNNAMED = "Human"

#: Offsets count the code units of this, as a browser does.
UTF16 = "utf-16-le"


def of_human(db: Reader, channel_id: ChannelId | None = None) -> str:
    nickname = db.value("SELECT human_nickname FROM channels WHERE id = ?", (channel_id,))
    return nickname or DISPLAY_NAME.get(db) or UNNAMED


def of_bot(db: Reader, slug: Slug, otherwise: str | None = None) -> str:
    return db.value("SELECT display_name FROM bots WHERE slug = ?", (slug,)) or otherwise or slug


def of_author(db: Reader, author: Author, channel_id: ChannelId | None) -> str:
    match author:
        case HumanAuthor():
            return of_human(db, channel_id)
        case BotAuthor():
            return of_bot(db, author.slug)
        case BridgedAuthor():
            return author.display_name
        case SystemAuthor():
            return "Host"
        case _:
            assert_never(author)


def relabelled(db: Reader, channel_id: ChannelId | None, stored: str | None) -> tuple[Mention, ...]:
    """A target that is gone keeps the label that it had."""
    if not stored:
        return ()
    return tuple(msgspec.structs.replace(each, label=_label(db, channel_id, each)) for each in decode_mentions(stored))


def spelled(body: str, mentions: Sequence[Mention]) -> str:
    """The body as plain text, with today's labels."""
    if not (mentions and body):
        return body
    units = bytearray(body.encode(UTF16))
    for mention in reversed(mentions):
        units[2 * mention.start : 2 * mention.end] = mention.text.encode(UTF16)
    return units.decode(UTF16)


def _label(db: Reader, channel_id: ChannelId | None, mention: Mention) -> str:
    if mention.bot_slug:
        return of_bot(db, mention.bot_slug, mention.label)
    if mention.human_id:
        return of_human(db, channel_id)
    return db.value("SELECT name FROM channels WHERE id = ?", (mention.channel_id,)) or mention.label
