"""The seam between the Host and one account on one platform.

An adapter verifies and normalises events, and does what its platform's `Capabilities` declare. It keeps no state
that matters, drops no repeats, checks no authority and wakes nobody. Its SDK must not repeat a send by itself.
"""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Literal, Protocol

from botharness.chat.commands import Command
from botharness.core.clock import Timestamp
from botharness.core.errors import Refusal
from botharness.core.outbox import Accepted as Accepted
from botharness.core.outbox import Deferred as Deferred
from botharness.core.outbox import Failed as Failed
from botharness.core.outbox import Outcome as Outcome
from botharness.core.outbox import Unknown as Unknown
from botharness.core.records import Record
from botharness.im.events import Chat, ChatEvent, Destination, Posted, RemoteFile


class Account(Record, frozen=True):
    """Who the credentials belong to, as the platform tells it."""

    #: The same for the same bot after its keys are replaced, and different for any other.
    fingerprint: str
    #: `Person.id` in this account's own messages.
    user_id: str
    name: str
    workspace: str = ""
    #: An https address that opens a direct chat with it.
    chat_url: str | None = None
    #: What is amiss but does not stop it, such as a missing scope. Each says how to fix it.
    warnings: tuple[str, ...] = ()


class BadCredentials(Refusal):
    """Trying again cannot help: the Host stops connecting until the Human acts on `message`."""

    def __init__(self, message: str, **params: object) -> None:
        super().__init__("im-credentials", message, **params)


class PlatformError(Refusal):
    """A connection or a read failed, and may work later."""

    def __init__(self, message: str, retry_after: float | None = None, **params: object) -> None:
        super().__init__("im-unavailable", message, **params)
        self.retry_after = retry_after


class Button(Record, frozen=True):
    label: str
    #: Comes back in `Pressed`. At most 64 ASCII characters.
    value: str
    style: Literal["plain", "primary", "danger"] = "plain"


class HistoryPage(Record, frozen=True):
    #: Oldest first, with the names filled in.
    messages: list[Posted]
    next_cursor: str | None = None


class Backlog(Record, frozen=True):
    """What was said in a chat after `Sink.last_seen`."""

    #: Oldest first.
    messages: list[Posted]
    #: If there was too much, the time before which the rest was left unread.
    cut_off_at: Timestamp | None = None
    #: Why the platform does not let the chat be read.
    refusal: str | None = None


class Sink(Protocol):
    """The Host's side of `Adapter.listen`. Call it on the Host's event loop."""

    async def commit(self, event: ChatEvent) -> None:
        """Returns once the event is on disk or is known to be unwanted. Acknowledge only then, and not if it raises.

        Calls may overlap and share one write to the disk, so do not hold an event back until the last one is in.
        They are recorded in the order in which they began.
        """

    async def commit_backlog(self, chat_id: str, backlog: Backlog) -> None:
        """Until then the chat's `last_seen` stays as it is, whatever else is committed."""

    async def count_events(self, first: int, last: int) -> None:
        """The numbers of a batch, where a platform counts its events. The Human is told of any that were skipped."""

    def connected(self) -> None: ...

    def reconnecting(self, reason: str) -> None:
        """For an adapter that fixes its own connection. One that raises from `listen` need not call it."""

    def last_seen(self) -> dict[str, str]:
        """The newest `message_id` of each authorised chat, or "", for catching up where a platform does not
        redeliver. `commit` drops what was written before a chat was authorised, or during a pause.
        """

    def threads_in(self, chat_id: str) -> list[str]:
        """Those that the Bot was last active in, for catching up where a platform does not list new replies."""


class Adapter(ABC):
    """The Host calls `identify` first and `close` last. Reads raise `PlatformError`; sends return an `Outcome`."""

    @abstractmethod
    async def identify(self) -> Account:
        """Checks every credential that it can. Raises `BadCredentials` or `PlatformError`."""

    @abstractmethod
    async def listen(self, sink: Sink) -> None:
        """Receives until cancelled. If it ends, the Host waits and starts over with a new adapter."""

    @abstractmethod
    async def close(self) -> None: ...

    async def complete(self, message: Posted) -> Posted:
        """Fills in what takes a call, after the acknowledgement: names, and the quoted message. Best effort."""
        return message

    async def chats(self) -> list[Chat]:
        """The group chats that the account is in, where the platform lists them."""
        return []

    @abstractmethod
    def render(self, markdown: str) -> list[str]:
        """Splits Markdown into parts that each fit one message and notify nobody. No network; it runs on a thread.

        Only `send` reads a part, perhaps after a restart.
        """

    @abstractmethod
    async def send(self, route: Destination, part: str, key: str) -> Outcome:
        """Posts one message. `key` is the same for each try at this part, and at most 40 characters."""

    @abstractmethod
    async def send_file(self, route: Destination, path: Path, name: str, mime: str, key: str) -> Outcome: ...

    async def send_buttons(self, route: Destination, text: str, buttons: Sequence[Button], key: str) -> Outcome:
        """With `Capabilities.buttons`. `text` is plain, at most 2,500 characters, and is shown exactly as it is.

        With no buttons, it is a progress message that `retire_buttons` will rewrite.
        """
        return Failed("This platform has no buttons.")

    async def retire_buttons(self, chat_id: str, message_id: str, text: str) -> None:
        """Replaces what `send_buttons` posted with plain `text`. Best effort."""
        return

    async def show_working(self, route: Destination) -> None:
        """A sign that the message `route.reply_to` was taken up, such as "typing". Best effort."""
        return

    async def keep_working(self, route: Destination) -> None:
        """Called every few seconds after `show_working`, for a sign that fades. Best effort."""
        return

    async def show_commands(self, commands: Sequence[Command], chat_id: str | None) -> None:
        """Puts them in the platform's menu, for one chat or for all others. Best effort."""
        return

    @abstractmethod
    def download(self, file: RemoteFile) -> AsyncIterator[bytes]:
        """The file's bytes. The Host enforces its own size limit."""

    async def history(
        self,
        chat: Chat,
        *,
        limit: int,
        thread_id: str | None = None,
        around: Posted | None = None,
        cursor: str | None = None,
    ) -> HistoryPage:
        """With `Capabilities.history`. A thread's root and its latest replies; else what was said on both sides of
        `around`; else the chat's latest messages. `cursor` goes on to older ones.
        """
        raise PlatformError("This platform does not let a bot read earlier messages.")
