"""Links to the servers that Bots run. Each has a random name under `localhost`, so it shares no origin or cookie."""

import asyncio
import re
from asyncio import StreamReader, StreamWriter
from contextlib import suppress
from secrets import token_hex
from typing import NamedTuple

from yarl import URL

from botharness.core.regex import lazy_regex
from botharness.core.services import Lifecycle
from botharness.core.streams import Stream, splice
from botharness.core.tasks import Tasks
from botharness.engine.sandbox.loopback import Loopbacks

_HOST = lazy_regex(rb"\r\nhost:[ \t]*([\w.]+)", re.IGNORECASE)
_GONE = b"HTTP/1.1 502 Bad Gateway\r\nConnection: close\r\n\r\nThis server is not running.\n"


class Server(NamedTuple):
    bot: str
    port: int
    #: It listens on its Bot's loopback, and not on the Host's.
    is_apart: bool


class Links(Lifecycle):
    def __init__(self, loopbacks: Loopbacks) -> None:
        self._loopbacks = loopbacks
        self._servers: dict[str, Server] = {}
        self._listener: asyncio.Server | None = None
        self._port = 0
        self._starting = asyncio.Lock()
        self._connections = Tasks()

    async def close(self) -> None:
        if self._listener:
            self._listener.close()
        await self._connections.close()

    async def add(self, server: Server) -> URL:
        async with self._starting:
            self._listener = self._listener or await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self._port = self._listener.sockets[0].getsockname()[1]
        self._servers[name := f"{token_hex(16)}.localhost"] = server
        return URL.build(scheme="http", host=name, port=self._port, path="/")

    def remove(self, link: URL) -> None:
        del self._servers[link.host or ""]

    def leads_to_server(self, url: URL) -> bool:
        return url.host in self._servers and url.port == self._port

    def leads_into_sandbox(self, bot: str, url: URL) -> bool:
        """To what that Bot's commands can reach anyway. On the Host's loopback, a port may be any program's."""
        server = self._servers.get(url.host or "")
        return bool(server and server.is_apart and server.bot == bot and url.port == self._port)

    def for_bot(self, bot: str, url: URL) -> URL:
        """To a Bot, `localhost` is where its own servers are."""
        if url.host in ("localhost", "127.0.0.1", "::1", "0.0.0.0"):
            for name, server in self._servers.items():
                if server.is_apart and (server.bot, server.port) == (bot, url.port):
                    return url.with_host(name).with_port(self._port)
        return url

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        self._connections.spawn(self._serve(reader, writer)).add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        with suppress(OSError, EOFError, asyncio.LimitOverrunError):
            named = _HOST.search(head := await reader.readuntil(b"\r\n\r\n"))
            try:
                far = await self._connect(self._servers.get(named[1].decode()) if named else None)
            except OSError:
                writer.write(_GONE)
            else:
                far[1].write(head)
                await splice((reader, writer), far)

    async def _connect(self, server: Server | None) -> Stream:
        if server and not server.is_apart:
            return await asyncio.open_connection("localhost", server.port)
        if server and (loopback := self._loopbacks.by_bot.get(server.bot)):
            return await loopback.connect(server.port)
        raise ConnectionRefusedError
