"""The extension's endpoint: pairing by one-use code, and what is shared at this moment."""

import asyncio
import hashlib
import hmac
import io
import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from aiohttp import WSMsgType, web

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.endpoints import WEBSOCKET, Endpoint, Endpoints
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.records import Record
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.text import shorten
from botharness.core.transfers import download_headers
from botharness.tools.browser import store
from botharness.tools.browser.link import Level, Link
from botharness.tools.browser.store import Pairing
from botharness.tools.gui import store as gui
from botharness.tools.gui.store import HandChanged, Revoked

PATH = "/api/botharness/browser/extension"
CODE_LIFE = timedelta(minutes=5)
_HELLO_SECONDS = 10
_LARGEST_MESSAGE = 32 << 20


class _Code(NamedTuple):
    level: Level
    #: Not set for a whole profile.
    slug: Slug | None
    expires: datetime


class _Message(Record, frozen=True):
    type: str
    code: str = ""
    token: str = ""
    url: str = ""
    title: str = ""
    id: int = 0
    value: Any = None
    error: str | None = None


class DailyBrowser(Endpoints, Lifecycle):
    def __init__(self, db: Database, events: Events, clock: Clock) -> None:
        #: A Bot's single tab, and under None the paired profile. Not stored, so a restart lends nothing.
        self.links: dict[Slug | None, Link] = {}
        self._db, self._events, self._clock = db, events, clock
        self._codes: dict[str, _Code] = {}
        #: Redeemed, and waiting for the Human to press Share.
        self._offers: dict[Link, Slug | None] = {}
        self._ending = Tasks()
        events.subscribe(Revoked, self._revoked)

    async def close(self) -> None:
        await self._ending.close()

    def endpoints(self) -> list[Endpoint]:
        link = "The extension's link. Its first message must hold a pairing code or a paired profile's token."
        return [
            Endpoint("GET", PATH, self._connect, public=True, for_extension=True, about=link, gives=WEBSOCKET),
            Endpoint("GET", f"{PATH}.zip", _zip, about="The extension, to load unpacked.", gives="application/zip"),
        ]

    def new_code(self, level: Level, slug: Slug | None) -> str:
        """Replaces any unused one for the same purpose."""
        code = secrets.token_urlsafe(16)
        self._codes = {old: held for old, held in self._codes.items() if held.slug != slug}
        self._codes[code] = _Code(level, slug, self._clock.now() + CODE_LIFE)
        return code

    async def unpair(self) -> None:
        await self._db.write(store.set_pairing, None)
        self._withdraw(None)

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        origin = request.headers.get("Origin", "")
        if not origin.startswith("chrome-extension://"):
            raise web.HTTPNotFound
        socket = web.WebSocketResponse(heartbeat=30, max_msg_size=_LARGEST_MESSAGE, timeout=1)
        await socket.prepare(request)
        with suppress(TimeoutError, TypeError, msgspec.DecodeError, ConnectionError, Refusal):
            hello = _parse(await socket.receive_str(timeout=_HELLO_SECONDS))
            if code := self._admit(hello, origin):
                await self._serve(socket, code, origin, is_paired=bool(hello.token))
            else:
                message = "That code is used up or too old. Get a new one from BotHarness."
                await socket.send_json({"type": "refused", "message": message, "unpaired": bool(hello.token)})
        await socket.close()
        return socket

    def _admit(self, hello: _Message, origin: str) -> _Code | None:
        now = self._clock.now()
        if hello.token:
            pairing = self._db.read(store.PAIRING.get)
            is_known = (
                pairing and pairing.origin == origin and hmac.compare_digest(pairing.token_hash, _hash(hello.token))
            )
            return _Code("profile", None, now) if is_known else None
        code = self._codes.pop(hello.code, None)
        return code if code and code.expires > now else None

    async def _serve(self, socket: web.WebSocketResponse, code: _Code, origin: str, *, is_paired: bool) -> None:
        link, slug = Link(socket, code.level), code.slug
        self._offers[link] = slug
        try:
            bot = self._db.read(bots.get, slug).identity.display_name if slug else ""
            await socket.send_json({"type": "offer", "level": code.level, "bot": bot})
            async for raw in socket:
                message = _parse(raw.data) if raw.type is WSMsgType.TEXT else _Message("")
                if message.type == "result":
                    link.answered(message.id, message.value, message.error)
                elif message.type == "share" and link in self._offers:
                    link.url, link.title = shorten(message.url, 2000), shorten(message.title, 200)
                    await self._share(socket, link, None if slug or is_paired else origin)
                elif message.type == "unpair" and self.links.get(None) is link:
                    await self.unpair()
        finally:
            self._offers.pop(link, None)
            if was_shared := self.links.get(slug) is link:
                del self.links[slug]
                self._events.publish(HandChanged("browser"))
            await link.end()
            if was_shared and slug:
                await self._db.write(gui.revoke, "browser", slug)

    async def _share(self, socket: web.WebSocketResponse, link: Link, new_origin: str | None) -> None:
        slug = self._offers.pop(link)
        if slug:
            await self._db.write(gui.revoke, "browser", slug)  # Which ends a tab that was lent before.
        elif new_origin:
            token = secrets.token_urlsafe(32)
            await self._db.write(lambda tx: store.set_pairing(tx, Pairing(_hash(token), new_origin, tx.now)))
            await socket.send_json({"type": "paired", "token": token})
        self._withdraw(slug)
        self.links[slug] = link
        self._events.publish(HandChanged("browser"))

    def _revoked(self, event: Revoked) -> None:
        if event.device == "browser" and event.slug:
            self._withdraw(event.slug)

    def _withdraw(self, slug: Slug | None) -> None:
        self._codes = {code: held for code, held in self._codes.items() if held.slug != slug}
        offered = [link for link, whose in self._offers.items() if whose == slug]
        for link in filter(None, [*offered, self.links.pop(slug, None)]):
            self._offers.pop(link, None)
            self._ending.spawn(link.end())
        self._events.publish(HandChanged("browser"))


def _parse(text: str) -> _Message:
    return msgspec.json.decode(text, type=_Message)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


async def _zip(_: web.Request) -> web.Response:
    def pack() -> bytes:
        import zipfile

        folder, packed = Path(__file__).with_name("extension"), io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in sorted(folder.rglob("*.*")):
                archive.write(file, file.relative_to(folder))
        return packed.getvalue()

    headers = download_headers("botharness-extension.zip", "application/zip")
    return web.Response(body=await asyncio.to_thread(pack), headers=headers)
