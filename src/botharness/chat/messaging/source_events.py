"""The record of something that was said or that happened. Only a transcript or a purge changes one."""

from collections.abc import Mapping, Sequence

import msgspec

from botharness.chat.messaging.cards import Card
from botharness.chat.messaging.records import Author, EventId, Mention, Notice
from botharness.core.records import Record, to_json
from botharness.core.sentence_json import encode_with_sentences, restore_sentences
from botharness.core.sentences import Sentence, Wording
from botharness.core.transaction import Transaction


class _BodyWording(Record, frozen=True, tag_field="kind", tag="wording"):
    """Stored in place of a notice, for a body that the Host made from a template."""

    wording: Wording


decode_author = msgspec.json.Decoder(Author).decode
_decode_card = msgspec.json.Decoder(Card).decode
_decode_notice = msgspec.json.Decoder(Notice | _BodyWording).decode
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
    wording = _BodyWording(body.wording) if isinstance(body, Sentence) and body.wording["params"] else None
    stored_card = encode_with_sentences(card).decode() if card else None
    optional = (to_json(part) if part else None for part in (notice or wording, mentions, labels))
    return int(tx.value(sql, (event_id, tx.now, to_json(author), body, reply_to, stored_card, *optional)))


def decode_card(stored: str) -> Card:
    card: Card = _decode_card(stored)
    return restore_sentences(card, stored)


def decode_body(body: str, stored_notice: str | None) -> tuple[str, Notice | None]:
    notice = _decode_notice(stored_notice) if stored_notice else None
    return (Sentence.made_from(body, notice.wording), None) if isinstance(notice, _BodyWording) else (body, notice)
