"""Keeps the search index true to rows that were rewritten or deleted behind its back."""

from botharness.agent.recall.index import searchable_text
from botharness.agent.recall.words import scope_word, spaced
from botharness.core.transaction import Transaction
from botharness.data.deletion import tables
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions


def refresh(tx: Transaction, table: str, seq: int) -> None:
    if table == "source_events":
        sql = "SELECT channel_id, body FROM placements JOIN source_events ON seq = event_seq WHERE seq = ? LIMIT 1"
        for channel_id, body in tx.rows(sql, (seq,)):
            _replace(tx, "message_index", seq, channel_id, body)
    elif table == "session_events":
        session_id, event = tx.row("SELECT session_id, event FROM session_events WHERE seq = ?", (seq,))
        session = sessions.get(tx, session_id)
        _replace(tx, "session_index", seq, session.owner, searchable_text(session, log.decode(event)))


def forget_deleted(tx: Transaction) -> None:
    tx.execute("DELETE FROM message_index WHERE rowid NOT IN (SELECT event_seq FROM placements)")
    tx.execute("DELETE FROM session_index WHERE rowid NOT IN (SELECT seq FROM session_events)")


def compact(tx: Transaction) -> None:
    """A deleted row's words stay in an index until its segments are merged."""
    for index in tables.full_text(tx):
        tx.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")


def _replace(tx: Transaction, index: str, seq: int, scope: str, text: str) -> None:
    tx.execute(f"UPDATE {index} SET scope = ?, words = ? WHERE rowid = ?", (scope_word(scope), spaced(text), seq))
