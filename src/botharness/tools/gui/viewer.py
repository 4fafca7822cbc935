"""The live viewer's WebSocket: pictures go out only while it is open, and the Human's gestures come in."""

import asyncio
from contextlib import aclosing, suppress

import msgspec
from aiohttp import WSMsgType, web

from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.endpoints import WEBSOCKET, Endpoint, Endpoints
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.events import Events
from botharness.core.tasks import cancel_and_wait
from botharness.tools.gui import store
from botharness.tools.gui.device import Device, Gesture, Screen, named
from botharness.tools.gui.guard import DeviceGuard
from botharness.tools.gui.store import Revoked

VIEW_PATH = "/api/botharness/hands/view"


class Viewer(Endpoints):
    def __init__(self, db: Database, events: Events, guard: DeviceGuard, devices: list[Device]) -> None:
        self._db = db
        self._guard = guard
        self._devices = devices
        self._open: dict[asyncio.Task[None], tuple[Device, Slug]] = {}
        events.subscribe(Revoked, self._revoked)

    def endpoints(self) -> list[Endpoint]:
        about = (
            "A Bot's live screen. JPEG pictures come as binary messages, each after you send `next`, and refusals as "
            "`{code, message}`. While the Bot is paused, send gestures of `type` `pointer`, `wheel`, `key` or `text`."
        )
        return [Endpoint("GET", VIEW_PATH, self._view, about=about, query=("hand", "slug", "view?"), gives=WEBSOCKET)]

    async def _view(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(heartbeat=25, compress=False, max_msg_size=1 << 20)
        await socket.prepare(request)
        try:
            device, slug = named(self._devices, request.query.get("hand", "")), Slug(request.query.get("slug", ""))
            self._db.read(store.require_access, slug, device.name)
            await self._serve(socket, device, slug, await device.screen(slug, request.query.get("view", "")))
        except Refusal as refusal:
            await _tell(socket, refusal)
        await socket.close()
        return socket

    async def _serve(self, socket: web.WebSocketResponse, device: Device, slug: Slug, screen: Screen) -> None:
        seen = asyncio.Event()
        showing = asyncio.create_task(_show(socket, screen, seen))
        listening = asyncio.create_task(self._listen(socket, device, slug, screen, seen))
        self._open[showing] = device, slug
        try:
            done, _ = await asyncio.wait([showing, listening], return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._open[showing]
            await cancel_and_wait(showing, listening)
        for task in done:
            with suppress(ConnectionError, asyncio.CancelledError):
                task.result()

    async def _listen(
        self, socket: web.WebSocketResponse, device: Device, slug: Slug, screen: Screen, seen: asyncio.Event
    ) -> None:
        async for message in socket:
            if message.type is not WSMsgType.TEXT:
                continue
            if message.data == "next":
                seen.set()
                continue
            try:
                gesture = _parse(message.data)
                if not self._db.read(store.is_paused, device, slug):
                    raise Refusal("not-paused", "Pause the Bot before you click or type.")
                await self._guard.drained(device, slug)
                await screen.perform(gesture)
            except Refusal as refusal:
                await _tell(socket, refusal)

    def _revoked(self, event: Revoked) -> None:
        for showing, (device, slug) in self._open.items():
            if device.name == event.device and event.slug in (None, slug):
                showing.cancel()


async def _show(socket: web.WebSocketResponse, screen: Screen, seen: asyncio.Event) -> None:
    """Waits for `next` after each picture, so that a slow line skips pictures and never falls behind."""
    async with aclosing(screen.frames()) as frames:
        async for frame in frames:
            seen.clear()
            await socket.send_bytes(frame)
            await seen.wait()


def _parse(text: str) -> Gesture:
    try:
        gesture: Gesture = msgspec.json.decode(text, type=Gesture)
    except msgspec.DecodeError as error:
        raise InvalidInput("That is not a gesture: {cause}.", cause=error) from error
    return gesture


async def _tell(socket: web.WebSocketResponse, refusal: Refusal) -> None:
    with suppress(ConnectionError):
        await socket.send_json({"code": refusal.code, "message": refusal.message})
