"""How far the Human has read in each Channel."""

from botharness.chat.messaging.records import ChannelId, ChannelTouched, EventId
from botharness.core.clock import Timestamp
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction


class ReadPosition(Record, frozen=True):
    message_id: EventId
    revision: int
    read_at: Timestamp


def get(db: Reader, channel_id: ChannelId) -> ReadPosition | None:
    sql = """
        SELECT e.id, r.revision, r.read_at
        FROM read_positions r JOIN placements p USING (channel_id, revision) JOIN source_events e ON e.seq = p.event_seq
        WHERE r.channel_id = ?"""
    row = db.row(sql, (channel_id,))
    return ReadPosition(*row) if row else None


def advance(tx: Transaction, channel_id: ChannelId, revision: int) -> None:
    sql = """
        INSERT INTO read_positions
        SELECT channel_id, revision, ?, tally FROM placements WHERE channel_id = ? AND revision = ?
        ON CONFLICT DO UPDATE SET revision = excluded.revision, read_at = excluded.read_at, tally = excluded.tally
        WHERE excluded.revision > revision"""
    if tx.execute(sql, (tx.now, channel_id, revision)):
        tx.emit(ChannelTouched(channel_id))
