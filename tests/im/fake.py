"""What every fake chat platform has in common: how a test drives it. One instance is one bot account."""

import asyncio
import socket
import time
from collections import deque
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass, field

from aiohttp import web

from botharness.core.background import in_background

ADA, BOB = "Ada", "Bob"


@dataclass(eq=False)
class Delivery:
    """One event on its way to the bot."""

    payload: object
    sent_at: float | None = None
    ack_seconds: float | None = None
    attempts: int = 0

    def attempt(self):
        self.sent_at = time.monotonic()
        self.attempts += 1

    def acknowledge(self):
        if self.ack_seconds is None:
            self.ack_seconds = time.monotonic() - self.sent_at


@dataclass(eq=False)
class Said:
    """A person's message. `thread` is the platform's id of the thread or topic that it is in."""

    id: str
    chat: str
    thread: str | None
    raw: dict
    deliveries: list[Delivery] = field(default_factory=list)

    @property
    def acked(self):
        """Whether each event about it so far has been acknowledged."""
        return all(delivery.ack_seconds is not None for delivery in self.deliveries)

    @property
    def ack_seconds(self):
        return max(delivery.ack_seconds for delivery in self.deliveries)


@dataclass(eq=False)
class Sent:
    """The bot's message, as people see it. `pings` is whom the platform would notify for its text."""

    id: str
    chat: str
    thread: str | None = None
    reply_to: str | None = None
    text: str = ""
    pings: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    buttons: list[str] = field(default_factory=list)
    raw: dict = field(default_factory=dict)


class FakePlatform:
    """A subclass gives the attributes below, `routes`, and each `on_…` coroutine, which runs on the fake's loop."""

    platform: str
    credentials: dict[str, str]
    bot_id: str
    group: str
    other_group: str
    #: Which of "acknowledgement", "buttons", "edit", "history", "quote" and "recall" the real service offers a bot.
    offers: frozenset[str]
    #: The wait, in seconds, that a "throttle" asks for.
    RETRY_AFTER = 7

    def __init__(self):
        self.sent: list[Sent] = []
        self.revoked = False
        #: While set, each new request gets 503.
        self.down = False
        self._faults = deque()
        self._errors = []
        self._running = ExitStack()

    def __enter__(self):
        self.url = self._running.enter_context(in_background(self._serving()))
        return self

    def __exit__(self, *_):
        self._running.close()
        if self._errors:
            raise self._errors[0]

    # What people do

    def say(self, text, *, chat=None, sender=ADA, mention=True, thread=None, quote=None, files=None) -> Said:
        """`thread` and `quote` are earlier messages. Nobody mentions the bot in a direct chat."""
        chat = chat or getattr(thread or quote, "chat", self.group)
        mention = mention and chat != self.direct(sender)
        return self.run(self.on_say(text, chat, sender, mention, thread, quote, files or {}))

    def edit(self, said, text):
        self.run(self.on_edit(said, text))

    def recall(self, said):
        self.run(self.on_recall(said))

    def press(self, sent, label, sender=ADA) -> Delivery:
        return self.run(self.on_press(sent, label, sender))

    # What the platform does

    def redeliver(self, said):
        """Sends its events again, acknowledged or not. What is unacknowledged also comes on each new connection."""
        self.run(self.on_redeliver(said))

    def disconnect(self):
        """Cuts the connection without a word."""
        self.run(self.on_disconnect())

    def revoke(self):
        self.revoked = True
        self.disconnect()

    @contextmanager
    def unplugged(self):
        """Cuts every connection and refuses new ones. The port stays this fake's, so nothing else can answer."""
        self.run(self._unplug())
        yield
        self.run(self._plug_in())

    def next_send(self, *faults):
        """One for each coming send. "refuse" and "throttle" post nothing. The others post, and then "drop" cuts
        the socket, "error" answers 500 and "hang" never answers. None lets a send through."""
        self._faults.extend(faults)

    def stop_faults(self):
        self._faults.clear()

    # For subclasses

    @property
    def connected(self) -> bool:
        raise NotImplementedError

    def direct(self, person) -> str:
        """The id of the bot's direct chat with a person."""
        raise NotImplementedError

    def user_id(self, person) -> str:
        raise NotImplementedError

    def routes(self, app):
        raise NotImplementedError

    async def faulty(self, request, post, *, refused, throttled):
        """Answers a send as `next_send` planned. Each argument is a function that gives the response."""
        fault = self._faults.popleft() if self._faults else None
        if fault in ("refuse", "throttle"):
            return refused() if fault == "refuse" else throttled()
        response = post()
        if fault == "drop":
            request.transport.abort()
        elif fault == "hang":
            await asyncio.Future()
        return web.Response(status=500, text="Internal Server Error") if fault == "error" else response

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(15)

    @asynccontextmanager
    async def _serving(self):
        @web.middleware
        async def remember_errors(request, handler):
            if self.down:
                raise web.HTTPServiceUnavailable
            try:
                return await handler(request)
            except (web.HTTPException, ConnectionError):
                raise
            except Exception as error:
                self._errors.append(error)
                raise

        self.loop = asyncio.get_running_loop()
        app = web.Application(client_max_size=2**28, middlewares=[remember_errors])
        self.routes(app)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        with socket.socket() as self._port:
            self._port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            self._port.bind(("127.0.0.1", 0))
            try:
                await self._plug_in()
                yield f"http://127.0.0.1:{self._port.getsockname()[1]}"
            finally:
                await self._runner.cleanup()

    async def _plug_in(self):
        self._site = web.TCPSite(self._runner, *self._port.getsockname(), reuse_port=True)
        await self._site.start()

    async def _unplug(self):
        await self._site.stop()
        for connection in self._runner.server.connections:
            connection.force_close()
