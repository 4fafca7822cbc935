"""Keeps the search index true to rows that were masked, purged or deleted."""

from botharness.agent.recall.index import searchable_text
from botharness.agent.recall.words import scope_word, spaced
from botharness.core.owner import Owner
from botharness.core.records import to_json
from botharness.core.transaction import AMONG, Transaction
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions

_SET = "SET scope = ?, words = ? WHERE rowid = ?"


def _refresh(tx: Transaction, table: str, seq: int) -> None:
    if table == "source_events":
        sql = "SELECT channel_id, body FROM placements JOIN source_events ON seq = event_seq WHERE seq = ? LIMIT 1"
        for channel_id, body in tx.rows(sql, (seq,)):
            tx.execute(f"UPDATE message_index {_SET}", (scope_word(channel_id), spaced(body), seq))
    elif table == "session_events":
        session_id, event = tx.row("SELECT session_id, event FROM session_events WHERE seq = ?", (seq,))
        session = sessions.get(tx, session_id)
        text = searchable_text(session, log.decode(event))
        tx.execute(f"UPDATE session_index {_SET}", (scope_word(session.owner), spaced(text), seq))


def _forget_deleted(tx: Transaction) -> None:
    tx.execute("DELETE FROM message_index WHERE rowid NOT IN (SELECT event_seq FROM placements)")
    tx.execute("DELETE FROM session_index WHERE rowid NOT IN (SELECT seq FROM session_events)")


def _forget_messages(tx: Transaction, seqs: list[int]) -> None:
    tx.execute(f"DELETE FROM message_index WHERE rowid {AMONG}", (to_json(seqs),))


OWNER = Owner(erase_messages=_forget_messages, row_masked=_refresh, rows_deleted=_forget_deleted)
