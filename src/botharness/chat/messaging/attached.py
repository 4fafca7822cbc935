"""Which files a message carries, and who may use them."""

from collections.abc import Sequence

import msgspec

from botharness.bots.identity.store import Slug
from botharness.chat.attachments import store
from botharness.chat.attachments.store import Attachment, FileId
from botharness.chat.messaging.records import Author, BotAuthor, ChannelId, EventId, Message
from botharness.core.errors import InvalidInput, NotFound
from botharness.core.events import Event
from botharness.core.profile import Profile
from botharness.core.transaction import Reader, Transaction

MOST_PER_MESSAGE = 10

_SEEN_BY_BOT = """
    SELECT 1 FROM event_files f JOIN source_events e ON e.seq = f.event_seq
    JOIN placements p ON p.event_seq = f.event_seq JOIN channel_members m ON m.channel_id = p.channel_id
    WHERE f.file_id = :file AND m.bot_slug = :slug
    AND e.id = coalesce(:message, e.id) AND p.channel_id = coalesce(:channel, p.channel_id) LIMIT 1"""


class FileAppended(Event, frozen=True):
    seq: int


def usable(db: Reader, author: Author, file_ids: Sequence[FileId]) -> list[Attachment]:
    """A Bot may use what it imported, and what is in a Channel that it is in now."""
    require_few(file_ids)
    return [_usable(db, author, file_id) for file_id in file_ids]


def require_few(files: Sequence[str]) -> None:
    if len(files) > MOST_PER_MESSAGE:
        raise InvalidInput("That is over the limit of {limit} attachments. Send them in parts.", limit=MOST_PER_MESSAGE)
    if len(set(files)) < len(files):
        raise InvalidInput("The same file is attached twice.")


def may_use(db: Reader, slug: Slug, file_id: FileId) -> bool:
    return store.importer(db, file_id) == slug or _is_seen(db, slug, file_id, None, None)


def seen_by(
    db: Reader, slug: Slug, message_id: EventId | None, file_id: FileId, channel_id: ChannelId | None = None
) -> Attachment:
    if _is_seen(db, slug, file_id, message_id, channel_id or None) and (attachment := store.find(db, file_id)):
        return attachment
    raise NotFound(
        "No {value} in your Channels has a file {file_id!r}. A file id is in its message's `attachments`, and is the "
        "last folder in its path.",
        value=f"message {message_id!r}" if message_id else "message",
        file_id=file_id,
    )


def of_message(message: Message, file_id: FileId) -> Attachment:
    for attachment in message.attachments:
        if attachment.file_id == file_id:
            return attachment
    raise NotFound("That message has no file {file_id!r}.", file_id=file_id)


def of_event(db: Reader, event_id: EventId) -> list[Attachment]:
    sql = """
        SELECT a.id, a.name, a.mime, a.size FROM source_events e JOIN event_files f ON f.event_seq = e.seq
        JOIN attachments a ON a.id = f.file_id WHERE e.id = ? ORDER BY f.position"""
    return [Attachment(*row) for row in db.rows(sql, (event_id,))]


def fingerprints(db: Reader, file_ids: Sequence[FileId]) -> list[str]:
    """The same for two copies of one file."""
    sql = "SELECT sha256 || name FROM attachments WHERE id = ?"
    return [db.value(sql, (file_id,)) or file_id for file_id in file_ids]


def as_first_sent(db: Reader, event_id: EventId, file_ids: Sequence[FileId]) -> Sequence[FileId]:
    """A file is copied each time that it is sent by its path, and a send that is repeated must still be the same."""
    first = [each.file_id for each in of_event(db, event_id)]
    return first if fingerprints(db, first) == fingerprints(db, file_ids) else file_ids


def link(tx: Transaction, event_seq: int, attachments: Sequence[Attachment]) -> None:
    for position, attachment in enumerate(attachments):
        tx.execute("INSERT INTO event_files VALUES (?, ?, ?)", (event_seq, position, attachment.file_id))


def append(tx: Transaction, event_id: EventId, file_id: FileId) -> None:
    """For a file that was fetched after its message was stored."""
    sql = """
        INSERT INTO event_files SELECT seq, (SELECT count(*) FROM event_files WHERE event_seq = seq), ?
        FROM source_events WHERE id = ? RETURNING event_seq"""
    for seq in tx.column(sql, (file_id, event_id)):
        tx.emit(FileAppended(seq))


def labels(attachments: Sequence[Attachment]) -> dict[str, str]:
    """How a Bot learns of the files."""
    listed = "; ".join(f"file_id={each.file_id} {each.name} ({each.size} bytes)" for each in attachments)
    return {"attachments": listed} if listed else {}


def as_they_are_now(profile: Profile, message: Message) -> Message:
    if not message.attachments:
        return message
    current = tuple(store.as_it_is_now(profile, attachment) for attachment in message.attachments)
    return msgspec.structs.replace(message, attachments=current)


def _usable(db: Reader, author: Author, file_id: FileId) -> Attachment:
    if isinstance(author, BotAuthor) and not may_use(db, author.slug, file_id):
        raise NotFound("You have no file with the id {file_id!r}. Give the file's path instead.", file_id=file_id)
    if attachment := store.find(db, file_id):
        return attachment
    raise NotFound("There is no uploaded file {file_id!r}. Attach it again.", file_id=file_id)


def _is_seen(db: Reader, slug: Slug, file_id: FileId, message_id: EventId | None, channel_id: ChannelId | None) -> bool:
    return bool(db.value(_SEEN_BY_BOT, {"file": file_id, "slug": slug, "message": message_id, "channel": channel_id}))
