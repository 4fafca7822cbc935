"""The Host's view of its workers. It connects when first asked, and asks only when something needs the answer."""

import asyncio
import time
from collections import Counter
from collections.abc import Coroutine
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.ids import new_id
from botharness.core.secrets import Secrets
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.engine.files.roots import Root
from botharness.engine.files.sites import Procedure
from botharness.engine.sandbox.executor import Run
from botharness.tools.workers import store
from botharness.tools.workers.limits import Description
from botharness.tools.workers.server import Login, require_temporal

if TYPE_CHECKING:
    from botharness.tools.workers.link import Link

T = TypeVar("T")

#: Each worker that Temporal remembers, with None for one that does not answer.
Roll = dict[str, Description | None]

#: Long enough for Assignments that start together to share one roll call.
_FRESH_SECONDS = 2
_CLOSING_SECONDS = 3


async def connect(login: Login) -> "Link":
    require_temporal()
    link: Link = await (await asyncio.to_thread(import_module, "botharness.tools.workers.link")).Link.open(login)
    return link


async def call_roll(link: "Link") -> Roll:
    names = await link.pollers()
    return dict(zip(names, await asyncio.gather(*map(link.describe, names)), strict=True))


class Fleet(Lifecycle):
    def __init__(self, db: Database, events: Events, secrets: Secrets) -> None:
        self._db = db
        self._events = events
        self._secrets = secrets
        self._link: Link | None = None
        self._connecting, self._calling = asyncio.Lock(), asyncio.Lock()
        self._roll: tuple[Link, float, Roll] | None = None
        self._chores = Tasks()
        #: Commands that may be running with nobody waiting for them.
        self._strays: set[str] = set()
        #: Commands under way, by worker and by whether they are background jobs.
        self.load = Counter[tuple[str, bool]]()

    async def start(self) -> None:
        self._strays = set(self._db.read(store.open_commands))
        if self._strays:
            self.in_background(self.link())

    async def close(self) -> None:
        await self._chores.close(grace=_CLOSING_SECONDS)

    async def link(self) -> "Link":
        if not (server := self._db.read(store.SERVER.get)):
            raise Refusal("no-workers", "No Temporal server is set. The Human can set one in Settings, under Workers.")
        login = store.login_for(self._secrets, server)
        async with self._connecting:
            if not self._link or self._link.login != login:
                self._link = await connect(login)
        while self._strays:
            self.in_background(self._cancel(self._link, self._strays.pop()))
        return self._link

    async def roll(self) -> Roll:
        link = await self.link()
        async with self._calling:
            if not self._roll or self._roll[0] is not link or time.monotonic() > self._roll[1]:
                roll = await call_roll(link)
                self._roll = (link, time.monotonic() + _FRESH_SECONDS, roll)
            return self._roll[2]

    async def pool(self, site: str) -> dict[str, Description]:
        members = {name: each for name, each in (await self.roll()).items() if each and site[1:] in each.pools}
        if not members:
            raise Refusal("worker-unavailable", "No worker of the pool {site} answers, so nothing was done.", site=site)
        return members

    async def ask(self, worker: str, procedure: Procedure[T], folders: tuple[Root, ...] = ()) -> T:
        link = await self.link()
        if not isinstance(order := procedure, Run):
            return await link.ask(worker, procedure, folders)
        activity_id, kind, is_over = new_id(), (worker, order.background), False
        await self._db.write(store.open_command, activity_id)
        self._count(kind, 1)
        try:
            result = await link.ask(worker, procedure, folders, activity_id)
            is_over = True
            return result
        finally:
            self._count(kind, -1)
            self.in_background(
                self._db.write(store.close_command, activity_id) if is_over else self._cancel(link, activity_id)
            )

    def in_background(self, chore: Coroutine[Any, Any, object]) -> None:
        """For tidying up, which nobody waits for and which may fail."""

        async def attempt() -> None:
            with suppress(Refusal):
                await chore

        # A chore that comes once this has closed is cancelled before it begins, and the next Host finds its command.
        self._chores.spawn(attempt()).add_done_callback(lambda _: chore.close())

    async def _cancel(self, link: "Link", activity_id: str) -> None:
        if await link.cancel(activity_id):
            await self._db.write(store.close_command, activity_id)
        else:
            self._strays.add(activity_id)

    def _count(self, kind: tuple[str, bool], change: int) -> None:
        self.load[kind] += change
        self._events.publish(store.WorkersChanged())
