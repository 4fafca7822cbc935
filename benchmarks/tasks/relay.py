"""The first process in a sandbox. It joins the sandbox's loopback to two Unix sockets, and runs the contestant.

relay.py MODEL_PORT MODEL_SOCKET CONTESTANT_PORT CONTESTANT_SOCKET COMMAND...
"""

import asyncio
import sys
from contextlib import closing, suppress


async def copy(reader, writer):
    with closing(writer), suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
            await writer.drain()


def forward_to(connect, *address):
    async def forward(reader, writer):
        try:
            far_reader, far_writer = await connect(*address)
        except OSError:
            await asyncio.sleep(0.1)  # The contestant is still starting, and needs the CPU more than a retry does.
            writer.close()
        else:
            await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    return forward


async def main(model_port, model_socket, port, socket, *command):
    async with (
        await asyncio.start_server(forward_to(asyncio.open_unix_connection, model_socket), "127.0.0.1", model_port),
        await asyncio.start_unix_server(forward_to(asyncio.open_connection, "127.0.0.1", port), socket),
    ):
        process = await asyncio.create_subprocess_exec(*command)
        return await process.wait()


if __name__ == "__main__":
    sys.exit(asyncio.run(main(*sys.argv[1:])))
