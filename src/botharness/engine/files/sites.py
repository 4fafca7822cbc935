"""A tool decides on the Host what may be done. Its procedure then runs on the machine that has the path."""

import asyncio
import posixpath
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, ClassVar, Generic, NamedTuple, TypeVar

import msgspec

from botharness.core.secrets import Secrets
from botharness.core.services import Services
from botharness.engine.files import env_files
from botharness.engine.files.leases import AccessTakenAway, Leases
from botharness.engine.files.roots import Authority, Root, Roots, still_holds
from botharness.engine.sessions.store import Session

T = TypeVar("T")

#: Something in `Profile.temps`.
TempName = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]+\Z")]


class ShellText(NamedTuple):
    text: str
    #: Where it starts.
    folder: str


class Procedure(msgspec.Struct, Generic[T], frozen=True, tag=True, forbid_unknown_fields=True):
    """Work at one path. It and its result may cross the network, so neither holds a key, and it asks nobody."""

    path: str
    #: Whether it may have changed something, if its machine is lost before it answers.
    effects: ClassVar[bool] = False
    #: Whether it may print files that it does not name.
    reads_anywhere: ClassVar[bool] = False

    async def run(self, roots: Roots, here: Services) -> T:
        raise NotImplementedError

    def target(self, roots: Roots) -> Callable[[], Path] | None:
        """If it writes just one path, what finds that path. That may block."""
        return None

    def shell_text(self, roots: Roots) -> ShellText | None:
        return None

    def with_notes(self, result: T, notes: list[str]) -> T:
        """Adds what the model should know about what it wrote."""
        return result

    @property
    def named_env_files(self) -> list[str]:
        """Those that it may print, from `path`."""
        return []

    @property
    def is_job(self) -> bool:
        """Whether it goes on beside its Session's Turns."""
        return False


class WriteObserver(ABC):
    @abstractmethod
    def observing(
        self,
        session: Session,
        roots: Roots,
        target: Callable[[], Path] | None,
        shell: ShellText | None,
        *,
        is_job: bool,
    ) -> AbstractAsyncContextManager[list[str]]:
        """Goes around whatever may write on this machine: at `target`, or without one anywhere in `roots`.

        When it ends, the list has notes for the result.
        """


class Dispatcher(ABC):
    @abstractmethod
    async def carry(self, session: Session, site: str, folders: tuple[Root, ...], procedure: Procedure[T]) -> T:
        """Runs the procedure on a worker, at most once, with those of its folders."""


class Sites:
    def __init__(
        self, authority: Authority, dispatcher: Dispatcher, leases: Leases, observer: WriteObserver, services: Services
    ) -> None:
        self._authority = authority
        self._observer = observer
        self._dispatcher = dispatcher
        self._leases = leases
        self._services = services

    async def run(self, session: Session, procedure: Procedure[T], roots: Roots | None = None) -> T:
        """Without `roots`, it has those that the Session holds now. Losing one of them ends it."""
        held = roots or self._authority.roots(session)
        site, path = held.route(procedure.path)
        is_allowed = partial(still_holds, self._authority, session, site, held)
        if roots and not is_allowed():
            raise AccessTakenAway
        async with self._leases.holding(is_allowed):
            if site is None:
                named = [posixpath.join(path, name) for name in procedure.named_env_files]
                await self._learn_secrets(held, path, *named, anywhere=procedure.reads_anywhere)
                target, shell = procedure.target(held), procedure.shell_text(held)
                writing = self._observer.observing(session, held, target, shell, is_job=procedure.is_job)
                async with writing if procedure.effects else nullcontext(list[str]()) as notes:
                    result = await procedure.run(held, self._services)
                if named:  # It may have just made one.
                    await self._learn_secrets(held, path, *named)
                return procedure.with_notes(result, notes) if notes else result
            return await self._dispatcher.carry(
                session, site, held.remote[site], msgspec.structs.replace(procedure, path=path)
            )

    @asynccontextmanager
    async def writing(self, session: Session, path: Path | None = None) -> AsyncIterator[None]:
        """Goes around a write on this machine that no procedure makes. Without a `path`, it may touch any root."""
        roots = self._authority.roots(session)
        if not path:
            await self._learn_secrets(roots, anywhere=True)
        async with self._observer.observing(session, roots, (lambda: path) if path else None, None, is_job=False):
            yield

    async def _learn_secrets(self, roots: Roots, *starts: str, anywhere: bool = False) -> None:
        if env_files.folders_of(roots):
            await asyncio.to_thread(env_files.learn, self._services[Secrets], roots, starts, anywhere=anywhere)
