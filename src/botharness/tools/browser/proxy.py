"""The managed browser's only way out: a SOCKS5 server that connects to nothing but what `Rules` has checked.

Every connection passes here, so a redirect, a frame, a pop-up, a worker or a WebSocket is held like the first page.
"""

import asyncio
from asyncio import StreamReader, StreamWriter
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address

from yarl import URL

from botharness.core.errors import Refusal
from botharness.core.streams import Stream, splice
from botharness.core.tasks import Tasks
from botharness.tools.browser.rules import Rules
from botharness.tools.web import addresses, connections, transfer

_NO_LOGIN = b"\5\0"
_GRANTED, _DENIED = b"\5\0\0\1" + bytes(6), b"\5\2\0\1" + bytes(6)


class Proxy:
    def __init__(self, rules: Rules, environment: Mapping[str, str]) -> None:
        self._rules = rules
        self._environment = environment
        self._server: asyncio.Server | None = None
        self._connections = Tasks()

    async def start(self) -> int:
        """Returns its port on 127.0.0.1."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return int(self._server.sockets[0].getsockname()[1])

    def hang_up(self) -> None:
        self._connections.cancel()

    async def close(self) -> None:
        if self._server:
            self._server.close()
        await self._connections.close()

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        self._connections.spawn(self._serve(reader, writer)).add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        with suppress(OSError, EOFError):
            try:
                far = await self._connect(await _request(reader, writer))
            except (Refusal, OSError, ValueError, asyncio.LimitOverrunError):
                writer.write(_DENIED)
                return
            writer.write(_GRANTED)
            await splice((reader, writer), far)

    async def _connect(self, url: URL) -> Stream:
        found = await self._rules.addresses_of(url)
        return await connections.connect(url, found, transfer.proxy_for(url, self._environment))


async def _request(reader: StreamReader, writer: StreamWriter) -> URL:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(_NO_LOGIN)
    version, command, _, kind = await reader.readexactly(4)
    if (version, command) != (5, 1):
        raise ValueError("not a SOCKS5 CONNECT")
    if kind == 3:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii")
    else:
        host = str(ip_address(await reader.readexactly(4 if kind == 1 else 16)))
    port = int.from_bytes(await reader.readexactly(2))
    return addresses.parse_url(str(URL.build(scheme="https" if port == 443 else "http", host=host, port=port)))
