"""The immutable record of something that was said or that happened."""

from collections.abc import Mapping, Sequence

import msgspec

from botharness.chat.messaging.cards import Card
from botharness.chat.messaging.records import Author, EventId, Mention, Notice
from botharness.core.records import to_json
from botharness.core.transaction import Transaction

decode_author = msgspec.json.Decoder(Author).decode
decode_card = msgspec.json.Decoder(Card).decode
decode_notice = msgspec.json.Decoder(Notice).decode
decode_mentions = msgspec.json.Decoder(tuple[Mention, ...]).decode


def record(
    tx: Transaction,
    *,
    event_id: EventId,
    author: Author,
    body: str,
    reply_to: EventId | None = None,
    card: Card | None = None,
    notice: Notice | None = None,
    mentions: Sequence[Mention] = (),
    labels: Mapping[str, str] | None = None,
) -> int:
    """Returns the event's `seq`. `labels` are facts that the Host vouches for, shown to a Bot beside the body."""
    sql = """
        INSERT INTO source_events (id, at, author, body, reply_to, card, notice, mentions, labels)
        VALUES (?, ?, ?, ?, (SELECT seq FROM source_events WHERE id = ?), ?, ?, ?, ?) RETURNING seq"""
    optional = (to_json(part) if part else None for part in (card, notice, mentions, labels))
    return int(tx.value(sql, (event_id, tx.now, to_json(author), body, reply_to, *optional)))
