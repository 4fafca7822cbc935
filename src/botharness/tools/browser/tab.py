"""A tab, in whichever browser. All that is done to a page is built on these few operations."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from botharness.core.errors import Refusal


class Closed(Refusal):
    def __init__(self) -> None:
        super().__init__("tab-closed", "The tab was closed, or the browser stopped. Use browser_tabs or browser_open.")


class Replaced(Refusal):
    def __init__(self) -> None:
        super().__init__("stale-ref", "The page changed meanwhile. Observe again.")


class Upload(NamedTuple):
    name: str
    mime: str
    content: bytes


class Document(ABC):
    @abstractmethod
    async def run(self, name: str, *values: object) -> Any:
        """Calls a function of `extension/actions.js`. Raises `Replaced` if a navigation cuts it off."""

    async def inside(self, ref: int) -> "Document | None":
        """What a frame shows, if that may be read."""
        return None


class Tab(Document):
    id: str
    url: str
    title: str
    #: It was opened for the Bot, which may therefore send it elsewhere, or close it.
    is_own: bool
    #: Whether the Bot's action that is under way agrees to a `confirm`.
    accepts_dialogs = False

    @abstractmethod
    async def send(self, method: str, **parameters: object) -> Any:
        """A command of the Chrome DevTools Protocol."""

    @abstractmethod
    async def require_allowed(self, url: str) -> None:
        """Raises `Refusal` unless the Bot may see and touch this tab's page at `url`."""

    @abstractmethod
    async def close(self) -> None: ...

    async def choose_files(self, opening: Callable[[], Awaitable[None]], files: Sequence[Upload]) -> None:
        """Awaits `opening()`, and answers the file chooser that it brings up."""
        raise Refusal("not-shared", "Files can be uploaded only in the managed browser.")


class Tabs(ABC):
    """Those that one Bot may use."""

    #: What happened outside any call, to be told with the next result.
    notes: list[str]
    current_id: str | None = None

    @abstractmethod
    async def all(self) -> Sequence[Tab]: ...

    @abstractmethod
    async def create(self) -> Tab: ...

    async def find(self, tab_id: str | None) -> Tab | None:
        return next((tab for tab in await self.all() if tab.id == tab_id), None)

    def select(self, tab: Tab) -> None:
        self.current_id = tab.id

    async def arrivals(self) -> None:  # noqa: B027
        """Waits a little for pop-ups and downloads that have begun."""

    async def stop_waiting(self) -> None:  # noqa: B027
        """Gives up the current tab's navigation, since its page cannot be read until the server answers."""
