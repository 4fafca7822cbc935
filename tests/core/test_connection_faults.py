import asyncio
import socket

import aiohttp
import pytest

from botharness.core.connection_faults import cause_without_text


async def cause_of_asking(port):
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=0.3)) as http:
        with pytest.raises((aiohttp.ClientError, TimeoutError)) as failed:
            await http.get(f"http://127.0.0.1:{port}/secret-token")
    return cause_without_text(failed.value)


def test_a_refused_and_a_silent_server_are_told_apart_in_words():
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        port = server.getsockname()[1]
        assert asyncio.run(cause_of_asking(port)) == "the connection was refused"
        server.listen()
        assert asyncio.run(cause_of_asking(port)) == "it did not answer in time"
