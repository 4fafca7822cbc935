"""HTTP for adapters: the proxy to use, and what a failed request says about a send."""

import os

import aiohttp

from botharness.core import proxies
from botharness.core.connection_faults import cause_without_text
from botharness.core.errors import InvalidInput
from botharness.core.sentences import Sentence
from botharness.im.adapter import BadCredentials, Deferred, Failed, PlatformError, Unknown

#: Raised before a byte of the request has left.
_UNSENT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.ClientHttpProxyError)

FAULTS = (aiohttp.ClientError, OSError)
SILENCE_SECONDS = 60
#: No limit on a request's whole time, which a large file would exceed.
TIMEOUT = aiohttp.ClientTimeout(connect=15, sock_read=SILENCE_SECONDS)


class CallFailed(PlatformError):
    """A call that did not succeed, with what that means if it was a send. `detail` is the platform's own word."""

    def __init__(self, outcome: Failed | Deferred | Unknown, detail: str = "") -> None:
        super().__init__(outcome.reason, outcome.seconds or None if isinstance(outcome, Deferred) else None)
        self.outcome = outcome
        self.detail = detail


def new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(timeout=TIMEOUT)


def proxy_for(url: str) -> str | None:
    try:
        return proxies.proxy_for(url, os.environ)
    except InvalidInput as error:
        raise BadCredentials(error.sentence) from None


def network_failure(platform: str, error: Exception, unsent: tuple[type[Exception], ...] = _UNSENT) -> CallFailed:
    """Leaves out the error's own text: it may hold the address, and an address may hold a token."""
    name = cause_without_text(error)
    if isinstance(error, unsent):
        reason = Sentence("Could not connect to {platform} ({name}).", platform=platform, name=name)
        return CallFailed(Deferred(reason))
    reason = Sentence("The connection to {platform} broke before it answered ({name}).", platform=platform, name=name)
    return CallFailed(Unknown(reason))
