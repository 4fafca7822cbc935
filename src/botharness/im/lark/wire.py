"""The platform's JSON, as far as it is read. Times are milliseconds, sent as text."""

from datetime import UTC, datetime
from typing import Generic, TypeVar

from msgspec import Raw, Struct

from botharness.core.clock import Timestamp, timestamp

T = TypeVar("T")


class Page(Struct, Generic[T]):
    items: list[T] | None = None
    has_more: bool = False
    page_token: str | None = None


class Ids(Struct):
    open_id: str = ""


class Mention(Struct):
    key: str
    #: Events give every kind of id, and the API only the one that was asked for.
    id: Ids | str = ""
    name: str = ""

    @property
    def open_id(self) -> str:
        return self.id if isinstance(self.id, str) else self.id.open_id


class Message(Struct, kw_only=True):
    message_id: str
    chat_id: str
    create_time: int
    update_time: int = 0
    #: On every reply, inside a topic or not. Only `thread_id` says that a message is in one.
    root_id: str | None = None
    parent_id: str | None = None
    thread_id: str | None = None
    mentions: list[Mention] | None = None

    @property
    def at(self) -> Timestamp:
        return timestamp(datetime.fromtimestamp(self.create_time / 1000, UTC))


class EventMessage(Message, kw_only=True):
    chat_type: str
    message_type: str
    content: str


class EventSender(Struct):
    sender_id: Ids
    sender_type: str


class MessageEvent(Struct):
    sender: EventSender
    message: EventMessage


class RecallEvent(Struct):
    chat_id: str
    message_id: str


class ChatItem(Struct):
    chat_id: str = ""
    name: str | None = None
    chat_mode: str = ""


class PressContext(Struct):
    open_chat_id: str
    open_message_id: str


class PressAction(Struct):
    value: dict[str, str]


class PressEvent(Struct):
    operator: Ids
    action: PressAction
    context: PressContext


class Header(Struct):
    app_id: str
    event_type: str


class Envelope(Struct):
    header: Header
    event: Raw


class StoredSender(Struct):
    #: An App ID for a bot, and an open id for a person.
    id: str = ""
    sender_type: str = ""


class Body(Struct):
    content: str = ""


class StoredMessage(Message, kw_only=True):
    msg_type: str
    sender: StoredSender
    body: Body | None = None
    deleted: bool = False


class Member(Struct):
    member_id: str
    name: str = ""


class MenuItem(Struct):
    command: str


class Bot(Struct):
    open_id: str
    app_name: str = ""
    activate_status: int = 2


class BotInfo(Struct):
    bot: Bot


class Created(Struct):
    message_id: str | None = None
