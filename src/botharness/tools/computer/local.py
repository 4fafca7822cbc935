"""The Host's own desktop, through `cua-driver`, which speaks MCP on its standard streams."""

import asyncio
import io
import itertools
import os
import sys
from base64 import b64decode
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from importlib.metadata import distribution
from typing import Any

import msgspec
from PIL import Image

from botharness import __version__
from botharness.core.errors import Refusal
from botharness.core.extras import require_extra
from botharness.core.sentences import Sentence
from botharness.core.text import shorten
from botharness.tools.computer.desktop import STOPPED, Button, Desktop, Direction, Point, Provider, Window
from botharness.tools.computer.enclosure import Child, spawned
from botharness.tools.gui.keys import Chord

#: By default it reports its use to its makers, and asks GitHub for a newer release.
_NO_CALLS_HOME = {"DO_NOT_TRACK": "1", "CUA_DRIVER_RS_TELEMETRY_ENABLED": "0", "CUA_DRIVER_RS_UPDATE_CHECK": "0"}
#: Neither it nor a program that it opens gets an API key of the Host's.
_VARIABLES = ("PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_", "TZ", "TMPDIR", "XDG_", "DBUS_")
_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY")
_MAC_PERMISSIONS = {"accessibility": "Accessibility", "screen_recording": "Screen Recording"}
_LONGEST_SIDE = 1280
_ANSWER_SECONDS = 30


class Local(Provider):
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = {
            **{name: value for name, value in {**os.environ, **environment}.items() if name.startswith(_VARIABLES)},
            **{name: environment[name] for name in _SCREEN_VARIABLES if name in environment},
            **_NO_CALLS_HOME,
        }

    async def check(self) -> None:
        async with self._permitted():
            pass

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Desktop]:
        async with self._permitted() as desktop:
            await desktop.picture()  # Learns the scale.
            yield desktop

    @asynccontextmanager
    async def _permitted(self) -> AsyncIterator["LocalDesktop"]:
        if sys.platform != "darwin" and not self._environment.get("DISPLAY"):
            raise Refusal("no-screen", "The Host has no screen: DISPLAY is not set. Choose another in Settings.")
        require_extra("computer", "cua_driver", Sentence("The driver for the Host's own desktop"))
        # Found without an import, which would load 50 MB of native code into the Host.
        program = str(distribution("cua-driver").locate_file("cua_driver/bin/cua-driver"))
        argv = [program, "mcp", "--direct", "--embedded", "--no-overlay"]
        async with spawned(argv, self._environment, limit=1 << 27) as child:
            desktop = LocalDesktop(child)
            await desktop.greet()
            require_permissions((await desktop.call("check_permissions", prompt=False))["structuredContent"])
            yield desktop


def require_permissions(granted: Mapping[str, object]) -> None:
    if missing := [name for key, name in _MAC_PERMISSIONS.items() if granted.get(key) is False]:
        raise Refusal(
            "no-permission",
            "macOS has not granted {missing} to the app that runs the Host, such as Terminal. The Human must allow it "
            "in System Settings, under Privacy & Security, and restart that app.",
            missing=" and ".join(missing),
        )
    if granted.get("x11") is False:
        advice = Sentence("The Human must start the Host in an X11 session, or set DISPLAY and XAUTHORITY.")
        raise Refusal("no-permission", "The Host may not connect to its X display. {advice}", advice=advice)


class LocalDesktop(Desktop):
    def __init__(self, child: Child) -> None:
        self._child = child
        self._numbers = itertools.count()
        self._turn = asyncio.Lock()
        #: The driver's pixels in one of the Bot's, and the Bot's pixels in one of a window's points.
        self._zoom = self._per_point = 1.0
        self._owners: dict[int, int] = {}

    async def picture(self) -> Image.Image:
        result = await self.call("get_desktop_state")
        data = next(part["data"] for part in result["content"] if part["type"] == "image")
        picture = await asyncio.to_thread(lambda: Image.open(io.BytesIO(b64decode(data))).convert("RGB"))
        self._zoom = max(1, max(picture.size) / _LONGEST_SIDE)
        self.size = round(picture.width / self._zoom), round(picture.height / self._zoom)
        self._per_point = self.size[0] / result["structuredContent"]["screen_width"]
        return picture

    async def windows(self) -> list[Window]:
        listed = (await self.call("list_windows", on_screen_only=True))["structuredContent"]["windows"]
        self._owners = {each["window_id"]: each["pid"] for each in listed}
        return [
            Window(
                each["window_id"],
                each["title"] or each["app_name"] or "",
                *(round(each["bounds"][side] * self._per_point) for side in ("x", "y", "width", "height")),
            )
            for each in sorted(listed, key=lambda each: -(each.get("z_index") or 0))
        ]

    async def launch(self, program: str, arguments: list[str]) -> None:
        await self.call("launch_app", name=program, additional_arguments=arguments)

    async def focus(self, window: Window) -> None:
        await self.call("bring_to_front", pid=self._owners.get(window.id) or 0, window_id=window.id)

    async def click(self, at: Point, button: Button, count: int) -> None:
        await self._act("click", **self._at(at), button=button, count=count)

    async def drag(self, start: Point, end: Point) -> None:
        await self._act("drag", **self._at(start, "from_"), **self._at(end, "to_"))

    async def scroll(self, at: Point, direction: Direction, notches: int) -> None:
        await self._act("scroll", **self._at(at), direction=direction, amount=notches)

    async def type(self, text: str) -> None:
        await self._act("type_text", text=text)

    async def press(self, chord: Chord) -> None:
        if len(chord.key) == 1 and not chord.modifiers:
            await self.type(chord.key)
            return
        meta = "cmd" if sys.platform == "darwin" else "super"
        await self._act("press_key", key=chord.key, modifiers=[each.replace("meta", meta) for each in chord.modifiers])

    async def ended(self) -> None:
        await self._child.process.wait()

    async def greet(self) -> None:
        client = {"name": "botharness", "version": __version__}
        try:
            await self._request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        except Refusal as refusal:
            raise Refusal(
                "computer-failed", "cua-driver did not start: {cause}", cause=await self._child.complaint()
            ) from refusal
        self._write(method="notifications/initialized")

    async def call(self, tool: str, /, **arguments: object) -> Any:
        result = await self._request("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            raise Refusal("computer-failed", shorten(" ".join(part.get("text", "") for part in result["content"]), 400))
        return result

    async def _act(self, tool: str, /, **arguments: object) -> None:
        await self.call(tool, scope="desktop", **arguments)

    def _at(self, point: Point, prefix: str = "") -> dict[str, int]:
        return {f"{prefix}x": round(point.x * self._zoom), f"{prefix}y": round(point.y * self._zoom)}

    async def _request(self, method: str, /, **parameters: object) -> Any:
        async with self._turn:
            self._write(id=(number := next(self._numbers)), method=method, params=parameters)
            with suppress(TimeoutError):
                async with asyncio.timeout(_ANSWER_SECONDS):
                    async for line in self._child.stdout:
                        # Anything else is a notification, or the answer to a call that was cut off.
                        if (message := msgspec.json.decode(line)).get("id") == number:
                            if "error" in message:
                                raise Refusal("computer-failed", shorten(message["error"]["message"], 400))
                            return message["result"]
        with suppress(ProcessLookupError):
            self._child.process.kill()
        raise Refusal("computer-stopped", STOPPED)

    def _write(self, **message: object) -> None:
        if not self._child.stdin.is_closing():
            self._child.stdin.write(msgspec.json.encode({"jsonrpc": "2.0", **message}) + b"\n")
