"""Messages as clients see them."""

from typing import Literal, NewType

from botharness.bots.identity.store import Slug
from botharness.chat.attachments.store import Attachment
from botharness.chat.messaging.cards import Card
from botharness.core.clock import Timestamp
from botharness.core.events import Broadcast
from botharness.core.records import Record

ChannelId = NewType("ChannelId", str)
#: A message's id is the id of its Source Event.
EventId = NewType("EventId", str)
#: `dm` is the Human's with one Bot. `outside` stands for a conversation in a chat app, and has one Bot in it.
ChannelType = Literal["dm", "group", "bot-dm", "outside"]
AdmissionState = Literal["deferred", "pending", "observed", "handled", "revoked"]

#: A Profile has one Human.
HUMAN_ID = "human"


class ChannelTouched(Broadcast, frozen=True):
    """A Channel has a new latest message or unread count."""

    topic = "channel/touched"
    channel_id: ChannelId


class ChannelBroadcast(Broadcast, frozen=True):
    """Goes only to the clients that follow this Channel."""

    channel_id: ChannelId


class ChannelRewritten(ChannelBroadcast, frozen=True):
    """Some of its messages were transcribed, purged or masked. Read again those that you hold."""

    topic = "channel/rewritten"


class HumanAuthor(Record, frozen=True, tag_field="kind", tag="human"):
    pass


class BotAuthor(Record, frozen=True, tag_field="kind", tag="bot"):
    slug: Slug


class SystemAuthor(Record, frozen=True, tag_field="kind", tag="system"):
    pass


class BridgedAuthor(Record, frozen=True, tag_field="kind", tag="bridged"):
    """Someone in a chat app. They choose their own name, so it proves nothing."""

    platform: str
    sender_id: str
    display_name: str
    #: The name of the conversation that they wrote in.
    chat: str | None = None
    #: The account is paired as the Human's own.
    owner: bool = False


Author = HumanAuthor | BotAuthor | BridgedAuthor | SystemAuthor

HUMAN, SYSTEM = HumanAuthor(), SystemAuthor()


def is_human(author: Author) -> bool:
    """Here, or from a chat app."""
    return isinstance(author, HumanAuthor) or (isinstance(author, BridgedAuthor) and author.owner)


class Quote(Record, frozen=True):
    author: Author
    body: str


class Mention(Record, frozen=True):
    """A stretch of a body that stands for exactly one target. Show its sign and `label` in place of that stretch."""

    #: When read, the target's name as it is now.
    label: str
    #: In UTF-16 code units, with the sign.
    start: int
    end: int
    bot_slug: Slug | None = None
    human_id: str | None = None
    channel_id: ChannelId | None = None
    #: `@All Bots`: how many that was.
    all_bots: int | None = None

    @property
    def text(self) -> str:
        return ("#" if self.channel_id else "@") + self.label


class Receipt(Record, frozen=True):
    bot_slug: Slug
    state: AdmissionState


class BotDmNotice(Record, frozen=True, tag_field="kind", tag="bot-dm"):
    """The action chip: it points at what one Bot sent to another."""

    bot_slug: Slug
    to_bot_slug: Slug
    channel_id: ChannelId
    message_id: EventId


class MembershipNotice(Record, frozen=True, tag_field="kind", tag="membership"):
    bot_slug: Slug
    change: Literal["joined", "left", "removed"]


class HopLimitNotice(Record, frozen=True, tag_field="kind", tag="hop-limit"):
    bot_slug: Slug
    hops: int


class FolderChangeNotice(Record, frozen=True, tag_field="kind", tag="folder-change"):
    """A Turn changed files in granted folders. `folderChangeUndo` puts them back."""

    bot_slug: Slug
    change_id: str
    file_count: int


class StoppedNotice(Record, frozen=True, tag_field="kind", tag="stopped"):
    """The Human stopped a Turn."""

    bot_slug: Slug


#: What a system row says, for a client to word. Its body says the same in English.
Notice = BotDmNotice | FolderChangeNotice | MembershipNotice | HopLimitNotice | StoppedNotice


class Message(Record, frozen=True):
    id: EventId
    #: Its place in its Channel, counting from 1.
    revision: int
    at: Timestamp
    author: Author
    body: str
    reply_to: EventId | None = None
    reply_to_preview: Quote | None = None
    card: Card | None = None
    attachments: tuple[Attachment, ...] = ()
    mentions: tuple[Mention, ...] = ()
    notice: Notice | None = None
    #: In a Group or a Bot DM, how far it has got with each Bot that it was admitted to.
    receipts: tuple[Receipt, ...] = ()
