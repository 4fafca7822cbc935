"""Many connections, in both directions, over one pipe. With it the guest needs no network and no shared socket."""

import asyncio
import itertools
import struct
import sys
from asyncio import StreamReader, StreamWriter
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress

Connection = tuple[StreamReader, StreamWriter]
Connect = Callable[[], Awaitable[Connection]]

#: Where programs in a container find the Host's SOCKS5 proxy.
PROXY_PORT = 1080

_HEAD = struct.Struct("!BQH")
_OPEN, _DATA, _TAKEN, _CLOSE = range(4)
_PIECE = 0xFFFF
#: Pieces in flight on one connection, so that a slow reader holds up no other and fills no memory.
_WINDOW = 8
_MOST_CONNECTIONS = 512


class _Stream:
    def __init__(self) -> None:
        self.arrived: asyncio.Queue[bytes] = asyncio.Queue(_WINDOW + 1)
        self.credit = asyncio.Semaphore(_WINDOW)


class Tunnel:
    def __init__(self, reader: StreamReader, writer: StreamWriter, connect: Connect | None, *, is_host: bool) -> None:
        """`connect` gives the near end of each connection that the far end opens."""
        self._reader, self._writer, self._connect = reader, writer, connect
        self._numbers = itertools.count(is_host, 2)
        self._streams: dict[int, _Stream] = {}
        self._relays: set[asyncio.Task[None]] = set()
        self._is_over = False

    def carry(self, reader: StreamReader, writer: StreamWriter) -> None:
        """Joins a connection to a new one at the far end."""

        async def connected() -> Connection:
            return reader, writer

        if self._is_over:
            writer.close()
            return
        self._send(_OPEN, number := next(self._numbers))
        self._begin(number, connected)

    async def run(self) -> None:
        """Returns when the far end has gone, or has broken the rules."""
        try:
            with suppress(EOFError, OSError, asyncio.QueueFull):
                while True:
                    kind, number, size = _HEAD.unpack(await self._reader.readexactly(_HEAD.size))
                    self._receive(kind, number, await self._reader.readexactly(size))
                    await asyncio.sleep(0)
        finally:
            self._is_over = True
            await asyncio.sleep(0)  # A relay must have begun, to close its connection.
            for relay in self._relays:
                relay.cancel()
            await asyncio.gather(*self._relays, return_exceptions=True)

    def _receive(self, kind: int, number: int, data: bytes) -> None:
        if stream := self._streams.get(number):
            if kind == _TAKEN:
                stream.credit.release()
            else:
                stream.arrived.put_nowait(data)
        elif kind == _OPEN:
            if self._connect and len(self._streams) < _MOST_CONNECTIONS:
                self._begin(number, self._connect)
            else:
                self._send(_CLOSE, number)

    def _begin(self, number: int, connect: Connect) -> None:
        self._streams[number] = _Stream()
        self._relays.add(relay := asyncio.create_task(self._relay(number, connect)))
        relay.add_done_callback(self._relays.discard)

    async def _relay(self, number: int, connect: Connect) -> None:
        try:
            with suppress(OSError):
                reader, writer = await connect()
                ways = [asyncio.create_task(way) for way in (self._out(number, reader), self._in(number, writer))]
                with closing(writer):
                    try:
                        await asyncio.wait(ways, return_when=asyncio.FIRST_COMPLETED)
                    finally:
                        for way in ways:
                            way.cancel()
                        await asyncio.gather(*ways, return_exceptions=True)
        finally:
            del self._streams[number]
            self._send(_CLOSE, number)

    async def _out(self, number: int, reader: StreamReader) -> None:
        while data := await reader.read(_PIECE):
            await self._streams[number].credit.acquire()
            self._send(_DATA, number, data)
            await self._writer.drain()

    async def _in(self, number: int, writer: StreamWriter) -> None:
        while (data := await self._streams[number].arrived.get()) and not writer.is_closing():
            writer.write(data)
            await writer.drain()
            self._send(_TAKEN, number)

    def _send(self, kind: int, number: int, data: bytes = b"") -> None:
        if not self._writer.is_closing():
            self._writer.write(_HEAD.pack(kind, number, len(data)) + data)


async def serve_host(greeting: str, connect: Connect, *programs: asyncio.subprocess.Process) -> None:
    """The guest's end. Says that it is ready, and returns when the Host hangs up or one of `programs` ends."""
    loop, reader = asyncio.get_running_loop(), StreamReader()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    pipe, protocol = await loop.connect_write_pipe(lambda: asyncio.StreamReaderProtocol(StreamReader()), sys.stdout)
    writer = StreamWriter(pipe, protocol, None, loop)
    tunnel = Tunnel(reader, writer, connect, is_host=False)
    await asyncio.start_server(tunnel.carry, "127.0.0.1", PROXY_PORT)
    writer.write(f"{greeting}\n".encode())
    ends = [asyncio.create_task(tunnel.run()), *(asyncio.create_task(program.wait()) for program in programs)]
    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
