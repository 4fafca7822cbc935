"""Drives a real adapter, on its real SDK, as the Host would."""

import asyncio
import uuid
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress

from botharness.core.background import in_background
from botharness.core.errors import StorageUnavailable
from botharness.im import platforms
from botharness.im.adapter import PlatformError
from botharness.im.events import Destination, Posted
from botharness.testing import wait_for


class Sink:
    """Stands in for the database. `gate` holds each commit up, and `broken` fails it."""

    def __init__(self, last_seen):
        self.offered, self.events = [], []
        self.backlogs = {}
        self.connections = 0
        self.gate = None
        self.broken = False
        self._last_seen = last_seen

    async def commit(self, event):
        self.offered.append(event)
        if self.gate:
            await asyncio.shield(asyncio.wrap_future(self.gate))
        if self.broken:
            raise StorageUnavailable("The disk is full.")
        self.events.append(event)

    async def commit_backlog(self, chat_id, backlog):
        await asyncio.gather(*map(self.commit, backlog.messages))
        self.backlogs[chat_id] = backlog

    async def count_events(self, first, last):
        pass

    def connected(self):
        self.connections += 1

    def reconnecting(self, reason):
        pass

    def last_seen(self):
        return self._last_seen

    def threads_in(self, chat_id):
        return []


class Connector:
    """One account. Like the Host, it starts over with a new adapter when `listen` fails for a passing reason."""

    def __init__(self, fake, last_seen=None, **credentials):
        self.fake = fake
        self.platform = platforms.get(fake.platform)
        self.values = {field.name: field.default for field in self.platform.fields} | fake.credentials | credentials
        self.sink = Sink(last_seen or {})
        #: What ended `listen`, in order.
        self.errors = []
        self._running = ExitStack()

    def __enter__(self):
        self._running.enter_context(in_background(self._opened()))
        return self

    def __exit__(self, *_):
        self._running.close()

    @contextmanager
    def listening(self):
        with self:
            self.account = self.run(self.adapter.identify())
            self.run(self._start())
            wait_for(lambda: self.sink.connections and self.fake.connected)
            yield self

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    def heard(self, said):
        """The message as the Host would have it once the names are in."""
        return self.run(self.adapter.complete(wait_for(lambda: self.posts(said))[0]))

    def posts(self, said):
        return [event for event in self.of(Posted) if (event.chat.id, event.message_id) == (said.chat, said.id)]

    def of(self, kind):
        return [event for event in self.sink.events if isinstance(event, kind)]

    def send(self, markdown, route=None):
        route = route or Destination(chat_id=self.fake.group)
        return [self.run(self.adapter.send(route, part, key())) for part in self.adapter.render(markdown)]

    def download(self, file):
        async def read():
            return b"".join([chunk async for chunk in self.adapter.download(file)])

        return self.run(read())

    @asynccontextmanager
    async def _opened(self):
        self._loop, self.listener = asyncio.get_running_loop(), None
        self.adapter = await asyncio.to_thread(self.platform.open, self.values)
        try:
            yield
        finally:
            if self.listener:
                self.listener.cancel()
                with suppress(asyncio.CancelledError):
                    await self.listener
            await self.adapter.close()

    async def _start(self):
        self.listener = asyncio.create_task(self._listen())

    async def _listen(self):
        while True:
            try:
                if self.errors:
                    await self.adapter.close()
                    self.adapter = await asyncio.to_thread(self.platform.open, self.values)
                    await self.adapter.identify()
                await self.adapter.listen(self.sink)
            except Exception as error:
                self.errors.append(error)
                if not isinstance(error, PlatformError | StorageUnavailable):
                    return
                await asyncio.sleep(0.02)


def key():
    return uuid.uuid4().hex


def answering(message):
    return Destination(message.chat.id, message.thread_id or message.opens_thread, message.message_id)
