"""What happens on a platform, in the same words for all of them. Ids are the platform's own, kept as text."""

from typing import Literal

from botharness.core.clock import Timestamp
from botharness.core.records import Record


class Chat(Record, frozen=True):
    id: str
    #: `direct` holds one person and the Bot. Anything with more people in it is a `group`.
    kind: Literal["direct", "group"]
    name: str = ""


class Person(Record, frozen=True):
    id: str
    name: str = ""
    is_bot: bool = False


class Destination(Record, frozen=True):
    """Where a message goes."""

    chat_id: str
    #: None is the chat's main timeline.
    thread_id: str | None = None
    #: The message that is being answered, for platforms that quote it or need it to find the thread.
    reply_to: str | None = None


class RemoteFile(Record, frozen=True):
    #: Whatever `Adapter.download` needs. It is stored, so it holds no credential.
    handle: str
    name: str
    size: int | None = None


class Quoted(Record, frozen=True):
    message_id: str
    #: Empty when the event does not carry them and `Adapter.complete` could not read them.
    text: str = ""
    sender: Person | None = None
    files: tuple[RemoteFile, ...] = ()


class Posted(Record, frozen=True, tag_field="kind", tag="posted"):
    """A message. The Host drops repeats by account, `chat.id` and `message_id`, so adapters need not."""

    chat: Chat
    message_id: str
    sender: Person
    at: Timestamp
    #: Markdown, with each mention written as `@name`.
    text: str
    #: It names this account, or replies to a message of this account's. `@channel` does neither.
    mentions_me: bool = False
    #: The thread or topic that it was posted inside.
    thread_id: str | None = None
    #: The thread that an answer would start, on platforms where a main-timeline message is answered in one.
    opens_thread: str | None = None
    quoted: Quoted | None = None
    files: tuple[RemoteFile, ...] = ()


class Edited(Record, frozen=True, tag_field="kind", tag="edited"):
    #: The whole message as it now reads, under its old `message_id`.
    message: Posted
    #: The same for a redelivery and different for another edit, such as the time of the edit.
    version: str


class Recalled(Record, frozen=True, tag_field="kind", tag="recalled"):
    chat_id: str
    message_id: str


class Pressed(Record, frozen=True, tag_field="kind", tag="pressed"):
    """Someone pressed a `Button`. The Host decides whether they may."""

    chat_id: str
    message_id: str
    sender: Person
    value: str


class Joined(Record, frozen=True, tag_field="kind", tag="joined"):
    """The account was added to a chat. That lets the Human find the chat, and grants nothing."""

    chat: Chat


class Moved(Record, frozen=True, tag_field="kind", tag="moved"):
    """The platform gave a group chat a new id. It is the same chat, and its messages are numbered anew."""

    old_chat_id: str
    chat: Chat


class Commanded(Record, frozen=True, tag_field="kind", tag="commanded"):
    """A slash command that the platform took itself, and so left no message in the chat."""

    #: As if it had been typed to the Bot. Its `message_id` only tells it from a redelivery.
    message: Posted


ChatEvent = Posted | Edited | Recalled | Pressed | Joined | Moved | Commanded
