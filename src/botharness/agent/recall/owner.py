"""Keeps the search index true to rows that were transcribed, masked, purged or deleted."""

from botharness.agent.recall import index
from botharness.agent.recall.words import scope_word, spaced
from botharness.chat.messaging.transcripts import Transcribed
from botharness.core.owner import BY_SLUG, Owner
from botharness.core.records import to_json
from botharness.core.transaction import AMONG, Transaction


def _refresh(tx: Transaction, table: str, seq: int) -> None:
    if table == "source_events":
        index.refresh_message(tx, seq)
    elif table == "session_events" and (found := index.session_text(tx, seq)):
        sql = "UPDATE session_index SET scope = ?, words = ? WHERE rowid = ?"
        tx.execute(sql, (scope_word(found[0]), spaced(found[1]), seq))
        tx.execute("DELETE FROM session_vectors WHERE log_seq = ?", (seq,))


def add_transcript(tx: Transaction, event: Transcribed) -> None:
    _refresh(tx, "source_events", event.event_seq)


def _forget_deleted(tx: Transaction, table: str, seqs: list[int]) -> None:
    if table == "session_events":
        tx.execute(f"DELETE FROM session_index WHERE rowid {AMONG}", (to_json(seqs),))


def _forget_messages(tx: Transaction, seqs: list[int]) -> None:
    tx.execute(f"DELETE FROM message_index WHERE rowid {AMONG}", (to_json(seqs),))
    tx.execute(f"DELETE FROM message_vectors WHERE event_seq {AMONG}", (to_json(seqs),))


OWNER = Owner(
    erase_messages=_forget_messages,
    row_masked=_refresh,
    rows_deleted=_forget_deleted,
    large_tables={"note_vectors": BY_SLUG},
)
