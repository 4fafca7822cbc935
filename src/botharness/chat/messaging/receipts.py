"""How far a message has got with each Bot. A receipt is the state of an Admission, and has no row of its own."""

from collections.abc import Sequence

import msgspec

from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import AdmissionState, ChannelBroadcast, ChannelId, EventId, Receipt
from botharness.core.records import Record, to_json
from botharness.core.transaction import Reader

#: A subquery for the Source Event `e`.
OF_EVENT = """(
    SELECT json_group_array(json_object('botSlug', bot_slug, 'state', state))
    FROM admissions WHERE event_seq = e.seq AND state != 'revoked')"""

decode = msgspec.json.Decoder(tuple[Receipt, ...]).decode


class MessageReceipt(Record, frozen=True):
    message_id: EventId
    bot_slug: Slug
    state: AdmissionState


class ReceiptsChanged(ChannelBroadcast, frozen=True):
    """Each takes the place of that Bot's receipt on that message; `revoked` removes it. Never replayed."""

    topic = "channel/receipts"
    receipts: list[MessageReceipt]


def are_kept(channel_id: ChannelId | None) -> bool:
    """In the Human's DM the one Bot's state says as much."""
    return channel_id is not None and channel_id.startswith(("group-", "bots-"))


def of_messages(db: Reader, channel_id: ChannelId, message_ids: Sequence[EventId]) -> list[MessageReceipt]:
    sql = """
        SELECT e.id, a.bot_slug, a.state
        FROM json_each(?) j CROSS JOIN source_events e ON e.id = j.value
        CROSS JOIN admissions a INDEXED BY admissions_by_event ON a.event_seq = e.seq WHERE a.channel_id = ?"""
    return [MessageReceipt(*row) for row in db.rows(sql, (to_json(message_ids), channel_id))]
