"""What fetching and searching share: the proxy, and reading no more than a limit."""

from collections.abc import Mapping

import aiohttp
from yarl import URL

from botharness import __version__
from botharness.core import proxies
from botharness.core.connection_faults import known_cause
from botharness.core.sentences import Sentence

MAX_BYTES = 5 * 1024 * 1024
SECONDS = 30
USER_AGENT = f"Mozilla/5.0 (compatible; BotHarness/{__version__})"


def proxy_for(url: URL, environment: Mapping[str, str]) -> str | None:
    """Only https uses one. A tunnel goes to the address it is given, but a plain proxy looks the name up again."""
    return proxies.proxy_for(str(url), environment) if url.scheme == "https" else None


async def read_bounded(response: aiohttp.ClientResponse, limit: int = MAX_BYTES) -> tuple[bytes, bool]:
    """The body, counted after decompression, and whether that is all of it."""
    body = bytearray()
    async for chunk in response.content.iter_chunked(1 << 16):
        body += chunk
        if len(body) > limit:
            return bytes(body[:limit]), False
    return bytes(body), True


def cause_of(error: Exception) -> str:
    # The text of these holds a URL, which for a proxy may hold its password.
    if isinstance(error, aiohttp.InvalidURL):
        return Sentence("its address, or the one in `https_proxy`, is not valid")
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return Sentence("the proxy answered {status}", status=error.status)
    if isinstance(error, aiohttp.ClientResponseError):
        return Sentence("its answer is not valid HTTP")
    return known_cause(error) or str(error) or type(error).__name__
