"""A virtual screen with a window manager. Each connection from the Host brings one request, and takes its answer."""

import asyncio
import json
import os
import tempfile
import zlib
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from botharness.tools.computer.guest.tunnel import serve_host
from botharness.tools.computer.guest.x11 import Display

WIDTH, HEIGHT = 1280, 800
#: Abstract, like the X server's, so that it exists in this network namespace alone.
_ADDRESS = "\0botharness-desktop"
_KEY_SECONDS = 0.008
#: The default font is too small for OCR.
_RESOURCES = "XTerm*faceName: monospace\nXTerm*faceSize: 14\nXTerm*background: white\nXTerm*foreground: black\n"
_QUIET: dict[str, Any] = {"stdin": DEVNULL, "stdout": DEVNULL, "stderr": DEVNULL}


class Requests:
    def __init__(self, display: Display, framebuffer: Path) -> None:
        self._display = display
        self._framebuffer = framebuffer

    async def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """With `+` and the result, or `-` and the reason."""
        with closing(writer), suppress(ValueError):
            name, *arguments = json.loads(await reader.readline())
            try:
                writer.write(b"+" + (await getattr(self, name)(*arguments) or b""))
            except (OSError, ValueError) as error:
                writer.write(f"-{error}".encode())
            self._display.sync()

    async def picture(self, unless: int | None) -> bytes:
        """Deflated BGRX, after its checksum. It waits a moment for the checksum not to be `unless`."""
        for _ in range(5):
            pixels = self._framebuffer.read_bytes()[-WIDTH * HEIGHT * 4 :]
            if (checksum := zlib.crc32(pixels)) != unless:
                return checksum.to_bytes(4, "big") + await asyncio.to_thread(zlib.compress, pixels, 1)
            await asyncio.sleep(0.05)
        return b""

    async def windows(self) -> bytes:
        return json.dumps(self._display.windows()).encode()

    async def focus(self, window: int) -> None:
        self._display.focus(window)

    async def launch(self, argv: list[str]) -> None:
        await asyncio.create_subprocess_exec(*argv, start_new_session=True, **_QUIET)

    async def point(self, x: int, y: int, button: int, down: bool) -> None:
        self._display.move(x, y)
        if button:
            self._display.button(button, down)

    async def click(self, x: int, y: int, button: int, count: int) -> None:
        self._display.release()  # The Human may have left the viewer in mid-drag.
        for down in (True, False) * count:
            await self.point(x, y, button, down)

    async def drag(self, x: int, y: int, to_x: int, to_y: int) -> None:
        self._display.release()
        await self.point(x, y, 1, True)
        for step in range(1, 11):
            self._display.sync()
            await asyncio.sleep(0.02)
            self._display.move(x + (to_x - x) * step // 10, y + (to_y - y) * step // 10)
        self._display.sync()
        await asyncio.sleep(0.1)  # What is under the pointer must take the drop.
        self._display.release()

    async def press(self, chords: list[list[str]]) -> None:
        self._display.bind([key for keys in chords for key in keys])
        for keys in chords:
            self._display.press(keys)
            self._display.sync()
            await asyncio.sleep(_KEY_SECONDS)


async def main() -> None:
    folder = tempfile.mkdtemp(dir="/dev/shm")
    server = await asyncio.create_subprocess_exec(
        *("Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder, "-noreset"),
        *("-nolisten", "tcp", "-nolisten", "unix"),
        stdin=DEVNULL,
        stdout=PIPE,
    )
    assert server.stdout
    if not (number := (await server.stdout.readline()).decode().strip()):
        raise SystemExit(1)
    await asyncio.to_thread(Path(folder, "resources").write_text, _RESOURCES)
    os.environ.update(DISPLAY=f":{number}", XENVIRONMENT=f"{folder}/resources")
    display = Display(f":{number}")
    manager = await asyncio.create_subprocess_exec("openbox", **_QUIET)
    while not display.is_managed():
        if manager.returncode is not None:
            raise SystemExit("openbox did not start")
        await asyncio.sleep(0.02)
    display.paint()
    display.sync()
    await asyncio.start_unix_server(Requests(display, Path(folder, "Xvfb_screen0")).answer, _ADDRESS, limit=1 << 20)
    await serve_host("ready", partial(asyncio.open_unix_connection, _ADDRESS), server, manager)
