"""What chat apps add to erasing a message: its other copies here, its unsent parts, and the copy over there."""

from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.data.deletion.content import AMONG
from botharness.data.deletion.reports import Copy
from botharness.im import outbox

_SOURCES = f"""
    SELECT * FROM im_sources
    WHERE event_seq {AMONG} OR seq IN (SELECT source_seq FROM im_copies WHERE event_seq {AMONG})"""
_SENDS = f"SELECT * FROM im_intents WHERE event_id IN (SELECT id FROM source_events WHERE seq {AMONG})"


def with_twins(db: Reader, seqs: list[int]) -> list[int]:
    """One message in a chat is a Source Event for each edit, each Bot that heard it, and each Group that shows it."""
    sql = f"""
        WITH twins AS (
            SELECT seq, event_seq FROM im_sources
            WHERE (chat_id, message_id) IN (SELECT chat_id, message_id FROM ({_SOURCES})))
        SELECT event_seq FROM twins WHERE event_seq IS NOT NULL
        UNION SELECT event_seq FROM im_copies WHERE source_seq IN (SELECT seq FROM twins)"""
    return sorted({*seqs, *db.column(sql, (to_json(seqs),))})


def copies_of(db: Reader, seqs: list[int]) -> list[Copy]:
    sql = f"""
        SELECT DISTINCT platform, name FROM im_grants g JOIN im_identities i ON i.id = identity_id
        WHERE g.id IN (SELECT grant_id FROM ({_SOURCES}) UNION SELECT grant_id FROM ({_SENDS})) ORDER BY 1, 2"""
    return [Copy("chat-app", f"{name} ({platform.title()})") for platform, name in db.rows(sql, (to_json(seqs),))]


def let_go(tx: Transaction, seqs: list[int]) -> None:
    for intent_id in tx.column(f"SELECT id FROM ({_SENDS}) WHERE state = 'pending'", (to_json(seqs),)):
        outbox.withdraw(tx, outbox.get(tx, intent_id), "The Human erased the message.")
    tx.execute(
        f"UPDATE im_sources SET envelope = json_remove(envelope, '$.files') WHERE event_seq {AMONG}", (to_json(seqs),)
    )
