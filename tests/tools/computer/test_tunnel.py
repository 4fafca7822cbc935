import asyncio
import random
import socket

from botharness.tools.computer.enclosure import Guest
from botharness.tools.computer.guest.tunnel import Tunnel


def test_connections_keep_their_bytes_while_one_is_stalled():
    chance = random.Random(7)
    bodies = [chance.randbytes(chance.choice([1, 65_535, 65_536, 2_000_000])) for _ in range(12)]

    async def reverse(reader, writer):
        writer.write((await reader.readexactly(int(await reader.readline())))[::-1])
        writer.close()

    async def ask(guest, body):
        reader, writer = await guest.connect()
        writer.write(b"%d\n%b" % (len(body), body))
        return reader, writer

    async def main():
        server = await asyncio.start_server(reverse, "127.0.0.1", 0)
        near, far = [await asyncio.open_connection(sock=end) for end in socket.socketpair()]
        other = Tunnel(*far, lambda: asyncio.open_connection(*server.sockets[0].getsockname()), is_host=False)
        serving, guest = asyncio.create_task(other.run()), Guest("", Tunnel(*near, None, is_host=True))

        stalled, _kept_open = await ask(guest, bytes(8_000_000))
        asked = [await ask(guest, body) for body in bodies]
        assert [await reader.read() for reader, _ in asked] == [body[::-1] for body in bodies]

        near[1].close()
        await asyncio.gather(serving, guest.life)
        assert len(await stalled.read()) < 8_000_000
        server.close()

    asyncio.run(main())
