"""A virtual X desktop in an enclosure: the private target and the container target."""

import asyncio
import zlib
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from functools import partial

import msgspec
from PIL import Image

from botharness.core.errors import Refusal
from botharness.core.text import shorten
from botharness.tools.browser.proxy import Proxy
from botharness.tools.computer.desktop import STOPPED, Button, Desktop, Direction, Point, Provider, Window
from botharness.tools.computer.enclosure import Enclosure, Guest, guest_in
from botharness.tools.computer.guest.desktop import HEIGHT, WIDTH
from botharness.tools.computer.keys import KEYSYMS, typable
from botharness.tools.computer.sight import jpeg
from botharness.tools.gui.device import Gesture, Key, Pointer, Screen, Text, Wheel
from botharness.tools.gui.keys import Chord

_BUTTONS = {"left": 1, "middle": 2, "right": 3}
_WHEEL = {"up": 4, "down": 5, "left": 6, "right": 7}
_MODIFIERS = {"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L", "meta": "Super_L"}
_WHITE_SPACE = {"\n": "Return", "\t": "Tab"}
_PICTURE_BYTES = WIDTH * HEIGHT * 4
_ANSWER_SECONDS = 15
_NOTCH_PIXELS = 50
_KEYS_AT_ONCE = 100


class Virtual(Provider):
    def __init__(self, enclosure: Enclosure, proxy: Callable[[], Proxy] | None = None) -> None:
        """Without `proxy` it has no network."""
        self.enclosure = enclosure
        self._proxy = proxy

    async def check(self) -> None:
        await self.enclosure.check()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Desktop]:
        async with AsyncExitStack() as stack:
            way_out, proxy = None, self._proxy() if self._proxy else None
            if proxy:
                way_out = partial(asyncio.open_connection, "127.0.0.1", await proxy.start())
                stack.push_async_callback(proxy.close)
            async with guest_in(self.enclosure, ["x11", "desktop"], way_out=way_out) as guest:
                yield VirtualDesktop(guest)


class VirtualDesktop(Desktop, Screen):
    size = WIDTH, HEIGHT

    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._wheel = {"x": 0.0, "y": 0.0}

    async def picture(self) -> Image.Image:
        return await asyncio.to_thread(_decode, await self._ask("picture", None))

    async def windows(self) -> list[Window]:
        return msgspec.json.decode(await self._ask("windows"), type=list[Window])

    async def launch(self, program: str, arguments: list[str]) -> None:
        await self._ask("launch", [program, *arguments])

    async def focus(self, window: Window) -> None:
        await self._ask("focus", window.id)

    async def click(self, at: Point, button: Button, count: int) -> None:
        await self._ask("click", *at, _BUTTONS[button], count)

    async def drag(self, start: Point, end: Point) -> None:
        await self._ask("drag", *start, *end)

    async def scroll(self, at: Point, direction: Direction, notches: int) -> None:
        await self._ask("click", *at, _WHEEL[direction], notches)

    async def type(self, text: str) -> None:
        for start in range(0, len(text), _KEYS_AT_ONCE):
            await self._ask("press", [[_WHITE_SPACE.get(each, each)] for each in text[start : start + _KEYS_AT_ONCE]])

    async def press(self, chord: Chord) -> None:
        await self._ask("press", [[*(_MODIFIERS[each] for each in chord.modifiers), KEYSYMS.get(chord.key, chord.key)]])

    async def ended(self) -> None:
        await asyncio.wait([self._guest.life])

    def screen(self) -> Screen:
        return self

    async def frames(self) -> AsyncGenerator[bytes]:
        checksum = None
        while True:
            if answer := await self._ask("picture", checksum):
                checksum = int.from_bytes(answer[:4])
                yield await asyncio.to_thread(jpeg, await asyncio.to_thread(_decode, answer), self.size)

    async def perform(self, gesture: Gesture) -> None:
        match gesture:
            case Pointer():
                button = 0 if gesture.action == "move" else _BUTTONS[gesture.button]
                await self._ask("point", *_point(gesture), button, gesture.action == "down")
            case Wheel():
                await self._turn(_point(gesture), "x", gesture.dx, ("left", "right"))
                await self._turn(_point(gesture), "y", gesture.dy, ("up", "down"))
            case Key():
                await self.press(Chord.parse(gesture.key))
            case Text():
                await self.type(typable(gesture.text))

    async def _turn(self, at: Point, axis: str, pixels: float, directions: tuple[Direction, Direction]) -> None:
        """A touchpad sends a few pixels at a time, and X knows only notches."""
        self._wheel[axis] += pixels
        if notches := int(self._wheel[axis] / _NOTCH_PIXELS):
            self._wheel[axis] -= notches * _NOTCH_PIXELS
            await self.scroll(at, directions[notches > 0], abs(notches))

    async def _ask(self, *request: object) -> bytes:
        reader, writer = await self._guest.connect()
        answer = bytearray()
        with closing(writer), suppress(ConnectionError):
            writer.write(msgspec.json.encode(request) + b"\n")
            try:
                async with asyncio.timeout(_ANSWER_SECONDS):
                    while len(answer) < 2 * _PICTURE_BYTES and (data := await reader.read(1 << 18)):
                        answer += data
            except TimeoutError as error:
                self._guest.life.cancel()  # It hangs, and only a new one can serve.
                raise Refusal("computer-stopped", STOPPED) from error
        if answer.startswith(b"-"):
            raise Refusal("computer-failed", shorten(answer[1:].decode(errors="replace"), 400))
        if not answer:
            raise Refusal("computer-stopped", STOPPED)
        return bytes(answer[1:])


def _point(gesture: Pointer | Wheel) -> Point:
    return Point(min(round(gesture.x * WIDTH), WIDTH - 1), min(round(gesture.y * HEIGHT), HEIGHT - 1))


def _decode(answer: bytes) -> Image.Image:
    try:
        pixels = zlib.decompressobj().decompress(answer[4:], _PICTURE_BYTES)
        return Image.frombytes("RGB", (WIDTH, HEIGHT), pixels, "raw", "BGRX")
    except (zlib.error, ValueError) as error:
        raise Refusal("computer-stopped", STOPPED) from error
