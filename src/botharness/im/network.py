"""HTTP for adapters: the proxy to use, and what a failed request says about a send."""

import urllib.request
from urllib.parse import urlsplit

import aiohttp

from botharness.core.sentences import Sentence
from botharness.im.adapter import BadCredentials, Deferred, Failed, PlatformError, Unknown

#: Raised before a byte of the request has left.
_UNSENT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.ClientHttpProxyError)
_LOCAL = ("localhost", "127.0.0.1", "::1")

FAULTS = (aiohttp.ClientError, OSError)
SILENCE_SECONDS = 60


class CallFailed(PlatformError):
    """A call that did not succeed, with what that means if it was a send. `detail` is the platform's own word."""

    def __init__(self, outcome: Failed | Deferred | Unknown, detail: str = "") -> None:
        super().__init__(outcome.reason, outcome.seconds or None if isinstance(outcome, Deferred) else None)
        self.outcome = outcome
        self.detail = detail


def new_session() -> aiohttp.ClientSession:
    """No limit on a request's whole time, which a large file would exceed."""
    return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(connect=15, sock_read=SILENCE_SECONDS))


def proxy_for(url: str) -> str | None:
    """By HTTPS_PROXY, HTTP_PROXY and NO_PROXY. aiohttp's own lookup ignores them for a WebSocket."""
    address = urlsplit(url)
    if address.hostname in _LOCAL or urllib.request.proxy_bypass(address.netloc):
        return None
    proxy = urllib.request.getproxies().get(address.scheme.replace("ws", "http"))
    if proxy and proxy.startswith("socks"):
        raise BadCredentials(
            Sentence("A SOCKS proxy is not supported. Set HTTPS_PROXY to an http:// proxy and restart.")
        )
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def network_failure(platform: str, error: Exception, unsent: tuple[type[Exception], ...] = _UNSENT) -> CallFailed:
    """Leaves out the error's own text: it may hold the address, and an address may hold a token."""
    if isinstance(error, unsent):
        return CallFailed(Deferred(f"Could not connect to {platform} ({type(error).__name__})."))
    return CallFailed(Unknown(f"The connection to {platform} broke before it answered ({type(error).__name__})."))
