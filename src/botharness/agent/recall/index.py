"""Keeps the index in step, inside the transactions that write what it covers."""

import re

from botharness.agent.recall.words import scope_word, spaced
from botharness.chat.messaging import admissions
from botharness.chat.messaging.attached import FileAppended
from botharness.chat.messaging.sending import MessagePlaced
from botharness.core.regex import lazy_regex
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.log import Input, LogErasing, LogEvent, Logged, Response, Result
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

REFRESH_MESSAGE = "UPDATE message_index SET scope = ?, words = ? WHERE rowid = ?"
#: Of one Session event. Messages are indexed whole.
_INDEXED_CHARACTERS = 8000
#: What these say is in a Channel already, or is the search itself.
_UNINDEXED_TOOLS = ("channel_send", "bot_dm_send", "speak", "sleep", "recall", "channel_read", "tool_help")
_UNINDEXED_RESULTS = ('{"channelId"', '{"sleeping"', '{"recalled"', '{"messages"')
#: Found through their Channels only, so that a Bot which has left one finds them no more.
_MESSAGE = lazy_regex(rf'<inbox-item [^>]*kind="(?:{"|".join(admissions.SPOKEN)})".*?</inbox-item>\n?', re.DOTALL)


def searchable_text(session: Session, event: LogEvent) -> str:
    match event:
        case Input(text, said_at=None):
            return _MESSAGE.sub("", text) if session.role == ORCHESTRATOR else text
        case Response(reply):
            calls = (call.arguments for call in reply.calls if call.name not in _UNINDEXED_TOOLS)
            is_answer = session.role == ORCHESTRATOR and not reply.calls
            return "" if is_answer else "\n".join(filter(None, (reply.text, *calls)))
        case Result(content=content) if not content.startswith(_UNINDEXED_RESULTS):
            return content
        case _:
            return ""


def message_text(db: Reader, seq: int) -> tuple[str, str] | None:
    """Its Channel, and its text with the names of its files, if it is still in one."""
    sql = """
        SELECT channel_id, concat_ws(char(10), nullif(body, ''), (
            SELECT group_concat(a.name, char(10) ORDER BY f.position)
            FROM event_files f JOIN attachments a ON a.id = f.file_id WHERE f.event_seq = seq
        )) FROM placements JOIN source_events ON seq = event_seq WHERE seq = ? LIMIT 1"""
    row: tuple[str, str] | None = db.row(sql, (seq,))
    return row


def session_text(db: Reader, seq: int) -> tuple[str, str] | None:
    """The Bot whose event it is, and what is searched of it, if it is still there."""
    if not (row := db.row("SELECT session_id, event FROM session_events WHERE seq = ?", (seq,))):
        return None
    session = sessions.get(db, row[0])
    return session.owner, searchable_text(session, log.decode(row[1]))[:_INDEXED_CHARACTERS]


def add_message(tx: Transaction, event: MessagePlaced) -> None:
    if event.message.notice:
        return
    sql = """
        INSERT INTO message_index (rowid, scope, words)
        SELECT event_seq, ?, ? FROM placements WHERE channel_id = ? AND revision = ?"""
    text = "\n".join([event.message.body, *(file.name for file in event.message.attachments)])
    tx.execute(sql, (scope_word(event.channel_id), spaced(text), event.channel_id, event.revision))


def add_file(tx: Transaction, event: FileAppended) -> None:
    refresh_message(tx, event.seq)


def refresh_message(tx: Transaction, seq: int) -> None:
    """A vector says much of its text, so it goes, and is made again later."""
    if found := message_text(tx, seq):
        tx.execute(REFRESH_MESSAGE, (scope_word(found[0]), spaced(found[1]), seq))
        tx.execute("DELETE FROM message_vectors WHERE event_seq = ?", (seq,))


def add_session_event(tx: Transaction, logged: Logged) -> None:
    if text := searchable_text(logged.session, logged.event):
        sql = "INSERT INTO session_index (rowid, scope, words) VALUES (?, ?, ?)"
        tx.execute(sql, (logged.seq, scope_word(logged.session.owner), spaced(text[:_INDEXED_CHARACTERS])))


def remove_session(tx: Transaction, event: LogErasing) -> None:
    sql = "DELETE FROM session_index WHERE rowid IN (SELECT seq FROM session_events WHERE session_id = ?)"
    tx.execute(sql, (event.session_id,))
