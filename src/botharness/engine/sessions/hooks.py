"""How features above the engine take part in a Turn. Each is a base class for a service."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

from botharness.core.events import Event
from botharness.core.transaction import Reader
from botharness.engine.sessions.log import TurnEnded
from botharness.engine.sessions.store import MAIN_ROOM, Session, SessionId
from botharness.models.interface import Request, Route, ToolSpec, Usage


class Router(ABC):
    @abstractmethod
    def routes(self, db: Reader, session: Session, room: str = MAIN_ROOM) -> Sequence[Route]:
        """A starting Turn's Route, then its fallbacks. Empty waits for one; a `Refusal` fails the Turn."""


class Hold(ABC):
    @abstractmethod
    def holds(self, db: Reader, session: Session) -> bool:
        """While this is true no model request starts. Emit `Woken` when it ends."""


class RequestGate(ABC):
    @abstractmethod
    async def admit(self, session: Session, route: Route) -> bool | TurnEnded:
        """Awaited before each model request. After False the Turn looks at every `Hold`, and then asks again."""


class Preparer(ABC):
    @abstractmethod
    async def prepare(self, session: Session) -> None:
        """Runs before a Turn starts or is picked up, and so delays every reply: be quick."""


class PromptPart(ABC):
    @abstractmethod
    async def text(self, session: Session) -> str | None:
        """Follows the role's instructions, and is frozen with them until the next compaction."""

    async def text_for_side_room(self, session: Session) -> str | None:
        return None


class Briefer(ABC):
    #: Tools that it speaks of. They are declared in full once it has something to say.
    declares: ClassVar[tuple[str, ...]] = ()
    #: Whether it is told in a room where guests write. What it says there, any of them can ask for.
    is_public: ClassVar[bool] = False

    @abstractmethod
    def briefing(self, db: Reader, session: Session) -> str | None:
        """Facts that can change after the prompt is frozen. Asked before every request, and told when they differ."""


class PinnedContext(ABC):
    @abstractmethod
    def pinned(self, db: Reader, session: Session, characters: int) -> str | None:
        """What must come through a compaction word for word, however poor the summary. Not asked in a side room."""


class Keeper(ABC):
    @abstractmethod
    async def keep(self, session: Session, tokens: int, ask: Callable[[Request], Awaitable[str]]) -> None:
        """Saves what should outlast the main room's history, before a compaction. Runs again if that is retried.

        `ask` takes a request of at most `tokens`, and gives the model's text: none if the provider refused it.
        """


class Inspector(ABC):
    @abstractmethod
    async def remark(self, session: Session) -> str | None:
        """Asked after each call with an outside effect. What it says is added to that call's result."""


class Family(NamedTuple):
    """Tools that are declared together."""

    name: str
    specs: Sequence[ToolSpec]

    @property
    def names(self) -> list[str]:
        """Its own, and its tools'."""
        return [self.name, *(spec.name for spec in self.specs)]


class FamilyFilter(ABC):
    @abstractmethod
    def useless(self, db: Reader, session: Session) -> Iterable[str]:
        """Families that the Session has nothing to use on yet, and so is not told of. Asked before every request."""


class ToolSource(ABC):
    """Tools that only some Sessions have, or that are known only while the Host runs."""

    @abstractmethod
    def offered(self, db: Reader, session: Session) -> list[Family]: ...

    async def discover(self, session: Session) -> list[str]:
        """Learns of tools that are not known yet, which may take a while. Says what it could not find out, and why."""
        return []

    def redirect(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        """For a name that no declared tool has: the one that runs it, and that tool's arguments."""
        return None


class Attempted(Event, frozen=True):
    """One model request, good or bad. Emitted exactly once, in the transaction that records what came of it."""

    session: Session
    route: Route
    usage: Usage | None
    failed: bool
    room: str = MAIN_ROOM
    for_compaction: bool = False


class FellBack(Event, frozen=True):
    """A fallback has answered a request, because the Session's own Route failed with this code and message."""

    session: Session
    own: Route
    fallback: Route
    code: str
    message: str


class RetryAsked(Event, frozen=True):
    """A person does not want this Session to wait any longer for its model."""

    session_id: SessionId


class OwnerRerouted(Event, frozen=True):
    """The `Router` has a new answer for one owner's Sessions, so what had failed or was waiting may work now."""

    owner: str
