"""The recordings that people send, from their arrival until their words are in their messages.

A transcript becomes part of the body, so whatever reads, searches or purges a message does the same to it. Until then,
no Bot takes anything from that Channel, so that what was said next does not overtake it.
"""

from collections.abc import Sequence

from botharness.chat.attachments import recordings
from botharness.chat.attachments.store import Attachment, FileId
from botharness.chat.messaging.admissions import BY_STATE
from botharness.chat.messaging.records import (
    Author,
    BridgedAuthor,
    ChannelId,
    ChannelRewritten,
    ChannelTouched,
    EventId,
    HumanAuthor,
)
from botharness.core.events import Event
from botharness.core.ids import derived_id
from botharness.core.records import to_json
from botharness.core.transaction import AMONG, Reader, Transaction
from botharness.engine.sessions.markup import defused
from botharness.engine.sessions.store import Woken

_PENDING = "transcripts INDEXED BY transcripts_pending WHERE transcripts.state = 'pending'"
#: A condition on Admissions.
NOT_HELD = f"NOT EXISTS (SELECT 1 FROM {_PENDING} AND transcripts.channel_id = admissions.channel_id)"


class RecordingArrived(Event, frozen=True):
    pass


class Transcribed(Event, frozen=True):
    """The body of this Source Event has grown."""

    event_seq: int


class NotTranscribed(Event, frozen=True):
    channel_id: ChannelId
    message_id: EventId
    reason: str


def queue(
    tx: Transaction, event_seq: int, channel_id: ChannelId, author: Author, body: str, files: Sequence[Attachment]
) -> None:
    for file in files:
        if isinstance(author, HumanAuthor | BridgedAuthor) and recordings.is_recording(file.name):
            # A Group's copy of a message from a chat app has whatever words its original has by now.
            sql = "SELECT state FROM transcripts WHERE file_id = ? LIMIT 1"
            state = (isinstance(author, BridgedAuthor) and tx.value(sql, (file.file_id,))) or "pending"
            row = (event_seq, file.file_id, channel_id, state, derived_id(body))
            tx.execute("INSERT INTO transcripts VALUES (?, ?, ?, ?, ?)", row)
            tx.emit(RecordingArrived())


def was_sent_as(db: Reader, event_seq: int, body: str) -> bool:
    """Whether this was the message's body before a transcript was added to it."""
    sql = "SELECT 1 FROM transcripts WHERE event_seq = ? AND body_hash = ?"
    return bool(db.value(sql, (event_seq, derived_id(body))))


def holds(db: Reader, channel_id: ChannelId) -> bool:
    return bool(db.value(f"SELECT 1 FROM {_PENDING} AND channel_id = ? LIMIT 1", (channel_id,)))


def next_file(db: Reader) -> FileId | None:
    """The Human's own come before a guest's."""
    sql = f"""
        SELECT file_id FROM (SELECT * FROM {_PENDING}) JOIN source_events ON seq = event_seq
        JOIN event_files USING (event_seq, file_id)
        ORDER BY author ->> 'kind' = 'human' OR coalesce(author ->> 'owner', 0) DESC, seq, position LIMIT 1"""
    file_id: FileId | None = db.value(sql)
    return file_id


def first_channel(db: Reader, file_id: FileId) -> ChannelId | None:
    sql = f"SELECT channel_id FROM {_PENDING} AND file_id = ? ORDER BY event_seq LIMIT 1"
    channel_id: ChannelId | None = db.value(sql, (file_id,))
    return channel_id


def finish(tx: Transaction, file: Attachment, words: str) -> None:
    for seq, _ in _settle(tx, file, "done"):
        body = tx.value("SELECT body FROM source_events WHERE seq = ?", (seq,))
        tx.execute("UPDATE source_events SET body = ? WHERE seq = ?", (_with_words(body, file, defused(words)), seq))
        tx.emit(Transcribed(seq))


def fail(tx: Transaction, file: Attachment, reason: str) -> None:
    """The Bot still gets the message and the file, and is told that the words are missing."""
    sql = """
        UPDATE source_events SET labels = json_set(labels, '$.missing', concat_ws(' ', labels ->> 'missing', ?))
        WHERE seq = ? RETURNING id"""
    for place, (seq, channel_id) in enumerate(_settle(tx, file, "failed")):
        message_id = tx.value(sql, (f"{file.name} could not be transcribed. Whoever awaits an answer was told.", seq))
        if place == 0:
            tx.emit(NotTranscribed(channel_id, message_id, reason))


def forget(tx: Transaction, event_seqs: list[int]) -> None:
    sql = f"DELETE FROM transcripts WHERE event_seq {AMONG} RETURNING channel_id, state"
    for channel_id in {channel_id for channel_id, state in tx.rows(sql, (to_json(event_seqs),)) if state == "pending"}:
        _wake(tx, channel_id)


def _with_words(body: str, file: Attachment, words: str) -> str:
    """Only a bare voice note is its sender's own words. Any other recording may be someone else's, and is quoted."""
    if recordings.is_voice_note(file.name) and body in ("", f"[{file.name}]"):
        return words
    quoted = "\n".join(f"> {line}" for line in words.splitlines())
    return f"{body}\n\n[Transcript of {defused(file.name)}]\n{quoted}".removeprefix("\n\n")


def _settle(tx: Transaction, file: Attachment, state: str) -> list[tuple[int, ChannelId]]:
    """Returns the messages that waited for it, oldest first."""
    sql = "UPDATE transcripts SET state = ? WHERE file_id = ? AND state = 'pending' RETURNING event_seq, channel_id"
    waiting = sorted(tx.rows(sql, (state, file.file_id)))
    for channel_id in {channel_id for _, channel_id in waiting}:
        tx.emit(ChannelRewritten(channel_id))
        tx.emit(ChannelTouched(channel_id))
        _wake(tx, channel_id)
    return waiting


def _wake(tx: Transaction, channel_id: ChannelId) -> None:
    sql = f"""
        SELECT DISTINCT orchestrator_id FROM {BY_STATE} JOIN bots ON slug = bot_slug
        WHERE admissions.state = 'pending' AND channel_id = ? AND wakes"""
    for session_id in tx.column(sql, (channel_id,)):
        tx.emit(Woken(session_id))
