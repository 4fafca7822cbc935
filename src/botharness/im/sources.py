"""Which message on a platform each Source Event came from."""

from typing import Any

import msgspec

from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.im.events import Edited, Posted, Recalled
from botharness.im.grants import ServiceGrant, ServiceGrantId
from botharness.im.identities import Identity

Arrival = Posted | Edited | Recalled

#: The versions of a message besides its edits. `CONTEXT` is a copy read from history, which must not make the real
#: delivery look like a repeat.
FIRST, RECALLED, CONTEXT = "", "recalled", "context"
#: What the owner did with a menu or a button, which is no message on the platform.
CONTROL = "control"

_SELECT = """
    SELECT s.seq, s.grant_id, s.version, s.envelope, s.from_guest, s.event_seq, e.id, s.channel_id, e.body
    FROM im_sources s JOIN source_events e ON e.seq = s.event_seq"""
_decode_arrival = msgspec.json.Decoder(Arrival).decode
_decode_envelope = msgspec.json.Decoder(Posted).decode


class Source(msgspec.Struct, frozen=True):
    seq: int
    grant_id: ServiceGrantId
    version: str
    #: With the Source Event's body as its text.
    message: Posted
    from_guest: bool
    event_seq: int
    event_id: EventId
    channel_id: ChannelId | None


def record(tx: Transaction, grant: ServiceGrant, message_id: str, version: str, arrival: Arrival | None) -> int | None:
    """Returns the row's `seq`, or None for a repeat."""
    sql = """
        INSERT OR IGNORE INTO im_sources (grant_id, identity_id, chat_id, message_id, version, at, arrival)
        VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING seq"""
    stored = to_json(arrival) if arrival else None
    seq: int | None = tx.value(sql, (grant.id, grant.identity.id, grant.chat.id, message_id, version, tx.now, stored))
    return seq


def versions(db: Reader, identity: Identity, chat_id: str, message_id: str) -> set[str]:
    sql = "SELECT version FROM im_sources WHERE identity_id = ? AND chat_id = ? AND message_id = ?"
    return set(db.column(sql, (identity.id, chat_id, message_id)))


def arrived(db: Reader, grant_id: ServiceGrantId, limit: int) -> dict[int, Arrival]:
    sql = "SELECT seq, arrival FROM im_sources WHERE grant_id = ? AND arrival IS NOT NULL ORDER BY seq LIMIT ?"
    return {seq: _decode_arrival(arrival) for seq, arrival in db.rows(sql, (grant_id, limit))}


def take(tx: Transaction, seq: int) -> bool:
    """False if it was admitted or discarded meanwhile."""
    return bool(tx.execute("UPDATE im_sources SET arrival = NULL WHERE seq = ? AND arrival IS NOT NULL", (seq,)))


def discard_arrivals(tx: Transaction, grant: ServiceGrant) -> None:
    tx.execute("UPDATE im_sources SET arrival = NULL WHERE grant_id = ? AND arrival IS NOT NULL", (grant.id,))


def link(
    tx: Transaction, seq: int, message: Posted, event_seq: int, channel_id: ChannelId, *, from_guest: bool
) -> None:
    quoted = message.quoted and msgspec.structs.replace(message.quoted, text="")
    envelope = to_json(msgspec.structs.replace(message, text="", quoted=quoted))
    sql = "UPDATE im_sources SET envelope = ?, from_guest = ?, event_seq = ?, channel_id = ? WHERE seq = ?"
    tx.execute(sql, (envelope, from_guest, event_seq, channel_id, seq))


def find(db: Reader, event_id: EventId | None) -> Source | None:
    """By its own id, or by that of a copy in a Group."""
    copied = "SELECT source_seq FROM im_copies WHERE event_seq = (SELECT seq FROM source_events WHERE id = ?)"
    return _first(db, "WHERE e.id = ?", event_id) or _first(db, f"WHERE s.seq = ({copied})", event_id)


def latest_version(db: Reader, grant: ServiceGrant, message_id: str | None) -> Source | None:
    where = "WHERE s.identity_id = ? AND s.chat_id = ? AND s.message_id = ? AND +s.grant_id = ? ORDER BY s.seq DESC"
    return _first(db, where, grant.identity.id, grant.chat.id, message_id, grant.id)


def latest_in(db: Reader, channel_id: ChannelId) -> Source | None:
    return _first(db, "WHERE s.channel_id = ? AND s.version != ? ORDER BY s.seq DESC", channel_id, RECALLED)


def newest_id(db: Reader, grant: ServiceGrant) -> str:
    sql = "SELECT message_id FROM im_sources WHERE grant_id = ? AND version = ? ORDER BY seq DESC LIMIT 1"
    return db.value(sql, (grant.id, FIRST)) or ""


def only_mentions(db: Reader, grant: ServiceGrant) -> bool:
    """Whether several messages have come under the chat's present settings, and each of the latest was a mention."""
    sql = """
        SELECT count(*) >= 3 AND min(coalesce(envelope ->> 'mentionsMe', 0))
        FROM (SELECT at, version, envelope FROM im_sources WHERE grant_id = ? ORDER BY seq DESC LIMIT 50)
        WHERE at >= ? AND version = ? AND envelope IS NOT NULL"""
    return bool(db.value(sql, (grant.id, grant.since, FIRST)))


def _first(db: Reader, where: str, *parameters: str | None) -> Source | None:
    row = db.row(f"{_SELECT} {where} LIMIT 1", parameters)
    return _from_row(row) if row else None


def _from_row(row: Any) -> Source:
    seq, grant_id, version, envelope, from_guest, event_seq, event_id, channel_id, body = row
    message = msgspec.structs.replace(_decode_envelope(envelope), text=body)
    return Source(seq, grant_id, version, message, bool(from_guest), event_seq, event_id, channel_id)
