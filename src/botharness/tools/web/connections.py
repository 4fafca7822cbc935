"""Opens a connection to addresses that were checked, directly or through the Host's own proxy."""

import asyncio
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress

from yarl import URL

from botharness.core.streams import Stream
from botharness.tools.web.addresses import Address

_SECONDS = 10


async def connect(url: URL, found: Sequence[Address], proxy: str | None) -> Stream:
    """With no addresses, the proxy is given the name."""
    found = sorted(found, key=lambda address: address.version)
    if proxy:
        target = url.with_host(str(found[0])) if found else url
        return await _tunnel(URL(proxy), f"{target.host_subcomponent}:{url.port}")
    for address in found:
        with suppress(OSError):
            async with asyncio.timeout(_SECONDS):
                return await asyncio.open_connection(str(address), url.port)
    raise ConnectionError("it does not answer")


async def to_proxy(proxy: URL) -> Stream:
    async with asyncio.timeout(_SECONDS):
        return await asyncio.open_connection(proxy.raw_host, proxy.port, ssl=proxy.scheme == "https" or None)


def login_for(proxy: URL) -> str | None:
    return f"Basic {b64encode(f'{proxy.user}:{proxy.password}'.encode()).decode()}" if proxy.user else None


async def _tunnel(proxy: URL, target: str) -> Stream:
    head = f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n"
    if login := login_for(proxy):
        head += f"Proxy-Authorization: {login}\r\n"
    reader, writer = await to_proxy(proxy)
    try:
        writer.write(f"{head}\r\n".encode())
        async with asyncio.timeout(_SECONDS):
            if (await reader.readuntil(b"\r\n\r\n")).split()[1:2] != [b"200"]:
                raise ConnectionError("the Host's own proxy refused it")
    except BaseException:
        writer.close()
        raise
    return reader, writer
