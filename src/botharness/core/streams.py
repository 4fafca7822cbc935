"""Joins two connections, or waits on one."""

import asyncio
from asyncio import StreamReader, StreamWriter
from collections.abc import Callable
from contextlib import closing, suppress

Stream = tuple[StreamReader, StreamWriter]

PIECE_BYTES = 256 * 1024


async def splice(near: Stream, far: Stream, convert: Callable[[bytes], bytes] = bytes) -> None:
    """Copies both ways, and closes both when the far end has no more to say. What it says goes through `convert`."""
    with closing(near[1]), closing(far[1]):
        sending = asyncio.create_task(_copy(near[0], far[1]))
        try:
            await _copy(far[0], near[1], convert)
        finally:
            sending.cancel()


async def _copy(reader: StreamReader, writer: StreamWriter, convert: Callable[[bytes], bytes] = bytes) -> None:
    with suppress(OSError):
        while (data := await reader.read(PIECE_BYTES)) and not writer.is_closing():
            writer.write(convert(data))
            await writer.drain()
        if writer.can_write_eof() and not writer.is_closing():
            writer.write_eof()
            return
    writer.close()


async def readable(descriptor: int) -> None:
    """Returns once there is something to read, or the other end has hung up. It reads nothing."""
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(descriptor)
