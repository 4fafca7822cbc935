"""One `Link` for each active identity. Without one there is no task, and no SDK or plugin is imported."""

import asyncio
from typing import TYPE_CHECKING

from botharness.core.database import Database
from botharness.core.events import Events
from botharness.core.sentences import Sentence
from botharness.core.services import Lifecycle, Services
from botharness.im import identities, outbox
from botharness.im.adapter import Adapter, PlatformError
from botharness.im.arrivals import Arrived, ChatUnnamed
from botharness.im.identities import Health, Identity, IdentityId, IdentitySwitched
from botharness.im.outbox import IntentWaiting
from botharness.im.relay import CardSettled

if TYPE_CHECKING:
    from botharness.im.link import Link

#: Longer than the grace that a send under way is given.
_SECONDS_TO_END = 5


class Connections(Lifecycle):
    def __init__(self, db: Database, events: Events, services: Services) -> None:
        self._db = db
        self._services = services
        self._closed = False
        self._links: dict[IdentityId, Link] = {}
        self._tasks: dict[IdentityId, asyncio.Task[None]] = {}
        self._ending: set[asyncio.Task[None]] = set()
        events.subscribe(IdentitySwitched, lambda event: self._switch(event.identity_id))
        events.subscribe(Arrived, self._pass_on)
        events.subscribe(ChatUnnamed, self._pass_on)
        events.subscribe(IntentWaiting, self._pass_on)
        events.subscribe(CardSettled, self._pass_on)

    async def start(self) -> None:
        if self._db.read(outbox.interrupted):
            await self._db.write(outbox.give_up_on_interrupted)
        for identity in self._db.read(identities.bound):
            self._switch(identity.id)

    async def close(self) -> None:
        self._closed = True
        for identity_id in list(self._tasks):
            self._end(identity_id)
        await asyncio.gather(*self._ending, return_exceptions=True)

    def require(self, identity: Identity) -> tuple["Link", Adapter]:
        if (link := self._links.get(identity.id)) and link.adapter:
            return link, link.adapter
        raise PlatformError(Sentence("{name} is not connected now.", name=identity.account.name))

    def health(self, identity: Identity) -> Health:
        return link.health if (link := self._links.get(identity.id)) else Health("paused")

    def _pass_on(self, event: Arrived | ChatUnnamed | IntentWaiting | CardSettled) -> None:
        if link := self._links.get(event.identity_id):
            link.hear(event)

    def _switch(self, identity_id: IdentityId) -> None:
        self._end(identity_id)
        wanted = [each for each in self._db.read(identities.bound) if (each.id, each.state) == (identity_id, "active")]
        if wanted and not self._closed:
            from botharness.im.link import Link

            link = self._links[identity_id] = Link(self._services, wanted[0])
            self._tasks[identity_id] = asyncio.create_task(_run_after(set(self._ending), link))

    def _end(self, identity_id: IdentityId) -> None:
        self._links.pop(identity_id, None)
        if task := self._tasks.pop(identity_id, None):
            _cancel_until_done(task)
            self._ending.add(task)
            task.add_done_callback(self._ending.discard)


def _cancel_until_done(task: asyncio.Task[None]) -> None:
    """A platform's SDK can swallow a cancellation, or raise something else in its place."""
    if task.cancel():
        task.get_loop().call_later(_SECONDS_TO_END, _cancel_until_done, task)


async def _run_after(ending: set[asyncio.Task[None]], link: "Link") -> None:
    """An account's last connection may still have a send under way."""
    if ending:
        await asyncio.wait(ending)
    await link.run()
