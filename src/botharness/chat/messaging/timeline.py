"""Reading a Channel's messages. Revisions count 1, 2, 3… with no gap, so every window is a range."""

from typing import Any, Literal, assert_never

import msgspec

from botharness.chat.attachments.store import Attachment
from botharness.chat.messaging import names, receipts
from botharness.chat.messaging.records import ChannelId, EventId, Message, Quote
from botharness.chat.messaging.source_events import decode_author, decode_body, decode_card
from botharness.core.errors import InvalidInput, NotFound
from botharness.core.records import Record
from botharness.core.text import shorten
from botharness.core.transaction import Reader

Direction = Literal["latest", "older", "newer", "around"]

_PREVIEW_CHARACTERS = 140

_FILES = "FROM event_files f JOIN attachments a ON a.id = f.file_id WHERE f.event_seq"
_TRANSCRIPT = "(SELECT state FROM transcripts t WHERE t.event_seq = f.event_seq AND t.file_id = a.id)"

_SELECT = f"""
    SELECT e.id, p.revision, e.at, e.author, e.body, e.card, e.notice, e.mentions, q.id, q.author, q.mentions,
           coalesce(nullif(q.body, ''), (SELECT group_concat(a.name, ', ' ORDER BY f.position) {_FILES} = q.seq)),
           (SELECT json_group_array(json_array(a.id, a.name, a.mime, a.size, {_TRANSCRIPT}) ORDER BY f.position)
            {_FILES} = e.seq),
           iif(?2, {receipts.OF_EVENT}, NULL)
    FROM placements p JOIN source_events e ON e.seq = p.event_seq LEFT JOIN source_events q ON q.seq = e.reply_to
    WHERE p.channel_id = ?1"""


class Page(Record, frozen=True):
    #: Oldest first.
    entries: list[Message]
    older_cursor: str | None
    newer_cursor: str | None
    has_older: bool
    has_newer: bool


def between(db: Reader, channel_id: ChannelId, first: int, last: int, *, with_receipts: bool = True) -> list[Message]:
    sql = f"{_SELECT} AND p.revision BETWEEN ?3 AND ?4 ORDER BY p.revision"
    rows = db.rows(sql, (channel_id, with_receipts and receipts.are_kept(channel_id), first, last))
    return [_from_row(db, channel_id, row) for row in rows]


def find(db: Reader, channel_id: ChannelId, message_id: EventId) -> Message | None:
    row = db.row(f"{_SELECT} AND e.id = ?3", (channel_id, receipts.are_kept(channel_id), message_id))
    return _from_row(db, channel_id, row) if row else None


def get(db: Reader, channel_id: ChannelId, message_id: EventId) -> Message:
    if message := find(db, channel_id, message_id):
        return message
    raise NotFound("This Channel has no message {message_id!r}.", message_id=message_id)


def preview(db: Reader, channel_id: ChannelId, revision: int) -> Message | None:
    for message in between(db, channel_id, revision, revision, with_receipts=False):
        body = names.spelled(message.body, message.mentions)
        return msgspec.structs.replace(message, body=shorten(body, _PREVIEW_CHARACTERS), mentions=())
    return None


def page(db: Reader, channel_id: ChannelId, *, latest: int, direction: Direction, anchor: int, limit: int) -> Page:
    """`anchor` is the revision that the page lies before, after or around."""
    match direction:
        case "latest":
            last = latest
        case "older":
            last = min(anchor - 1, latest)
        case "newer":
            last = anchor + limit
        case "around":
            last = min(max(anchor + limit // 2, limit), latest)
        case _:
            assert_never(direction)
    first = max(last - limit + 1, 1)
    entries = between(db, channel_id, first, last)
    return Page(
        entries=entries,
        older_cursor=_cursor(entries[0].revision) if entries else None,
        newer_cursor=_cursor(entries[-1].revision) if entries else None,
        has_older=first > 1,
        has_newer=last < latest,
    )


def revision_at(cursor: str | None) -> int:
    if not (cursor and cursor.startswith("r") and cursor[1:].isdecimal() and len(cursor) < 18):
        raise InvalidInput("`older` and `newer` need the `cursor` of an earlier page.")
    return int(cursor[1:])


def _cursor(revision: int) -> str:
    return f"r{revision}"


def _from_row(db: Reader, channel_id: ChannelId, row: Any) -> Message:
    message_id, revision, at, author, body, card, notice, mentions, *quoted, files, admitted = row
    quoted_id, quoted_author, quoted_mentions, quoted_body = quoted
    body, notice = decode_body(body, notice)
    quote = None
    if quoted_id:
        words = names.spelled(quoted_body or "", names.relabelled(db, channel_id, quoted_mentions))
        quote = Quote(decode_author(quoted_author), shorten(words, _PREVIEW_CHARACTERS))
    return Message(
        id=message_id,
        revision=revision,
        at=at,
        author=decode_author(author),
        body=body,
        reply_to=quoted_id,
        reply_to_preview=quote,
        card=decode_card(card) if card else None,
        attachments=tuple(
            Attachment(file_id, name, mime, size, transcript=transcript)
            for file_id, name, mime, size, transcript in msgspec.json.decode(files)
        ),
        mentions=names.relabelled(db, channel_id, mentions),
        notice=notice,
        receipts=receipts.decode(admitted) if admitted else (),
    )
