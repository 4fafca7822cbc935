"""What the Human reads before confirming."""

from typing import Literal

from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId
from botharness.core.errors import Refusal
from botharness.core.records import Record


class Named(Record, frozen=True):
    slug: Slug
    display_name: str


class Dependency(Record, frozen=True):
    """Rows that go too. `table` is what the database calls them."""

    table: str
    count: int


class Copy(Record, frozen=True):
    """Something that holds the content, or may, and stays."""

    kind: Literal[
        "file",
        "memory-history",
        "memory-remote",
        "attachment",
        "record",
        "own-words",
        "session-logs",
        "group-messages",
        "chat-app",
        "model-provider",
        "backups",
    ]
    #: A path, a name or an address.
    subject: str = ""


class ChannelGoing(Record, frozen=True):
    id: ChannelId
    type: str
    name: str
    messages: int


class DeletionReport(Record, frozen=True):
    #: For the confirmation. It is good while the same things would go.
    token: str
    channels: list[ChannelGoing]
    #: The Groups that a Bot leaves, or the Bots that lose a Channel.
    affected: list[str]
    attachments: int
    dependencies: list[Dependency]
    copies: list[Copy]
    #: A Bot's Memory, which stays there unless the confirmation says otherwise.
    memory_dir: str | None = None


class QuotedIn(Dependency, frozen=True):
    """How many rows of a table have a phrase."""

    #: The Bots or Groups whose rows they are, where that is known.
    names: list[str]


class Quotation(Record, frozen=True):
    """A phrase of the purged messages that is elsewhere too."""

    text: str
    places: list[QuotedIn]
    #: False for one that was there before, or that a person wrote again, until `erase` names it.
    erased: bool


class LogCut(Record, frozen=True):
    bot: Named
    sessions: int
    entries: int
    #: Its Turn and its jobs are stopped.
    is_working: bool
    #: What each of its open Assignments is for. They are stopped, and cannot be resumed.
    assignments: list[str]
    #: How many cards that wait for an answer are cancelled.
    cards: int
    #: How many of its changes to granted folders can then no longer be undone.
    folder_changes: int


class PurgeReport(Record, frozen=True):
    token: str
    messages: int
    attachments: list[str]
    #: When the first of the messages came. The logs lose every Turn that had not ended by then.
    since: str
    logs: list[LogCut]
    #: The first hundred, of `quote_count`.
    quotes: list[Quotation]
    quote_count: int
    #: Copies of the database from before an upgrade, which are deleted.
    old_databases: list[str]
    copies: list[Copy]


def require_same(token: str, expected: str) -> None:
    if token != expected:
        raise Refusal("report-stale", "Things have changed since that report, so nothing was done. Read the new one.")
