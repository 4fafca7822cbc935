"""One provider's HTTP API, with every failure turned into a `ModelError`."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import TypeVar
from urllib.parse import urlsplit

import aiohttp
import msgspec

from botharness.core.sentences import Sentence
from botharness.models import faults
from botharness.models.interface import ModelError

T = TypeVar("T")

CONNECT_SECONDS = 20
SILENCE_SECONDS = 300
#: A model on a CPU can take this long to read a prompt before its first byte, and would start again if cut off.
LOCAL_SILENCE_SECONDS = 3600
_ERROR_BYTES = 16_384


def bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"}


def is_local(address: str) -> bool:
    """On this machine or a private network."""
    host = urlsplit(address).hostname or ""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".lan", ".internal", ".ts.net"))


@dataclass(frozen=True, kw_only=True)
class Server:
    http: aiohttp.ClientSession
    base_url: str
    api_key: str | None = field(repr=False)
    key_headers: Callable[[str], dict[str, str]] = bearer
    proxy: str | None = field(default=None, repr=False)
    #: llama.cpp closes a connection after a stream without saying so, which fails a request that follows at once.
    keeps_alive: bool = True

    @property
    def patience(self) -> float:
        """For how many seconds it may say nothing."""
        return LOCAL_SILENCE_SECONDS if is_local(self.base_url) else SILENCE_SECONDS

    async def get(self, path: str, shape: type[T]) -> T:
        async with self.open("GET", path) as response:
            try:
                return msgspec.json.decode(await response.read(), type=shape, strict=False)
            except (msgspec.DecodeError, UnicodeError) as error:
                raise self.not_a_model_server() from error

    @asynccontextmanager
    async def open(self, verb: str, path: str, body: bytes | None = None) -> AsyncIterator[aiohttp.ClientResponse]:
        """Yields a successful response, and also catches what fails while it is being read.

        A path that starts with `/` lies beside the API, not under it. A redirect is not followed, as the key would be.
        """
        url = self.base_url.removesuffix("/v1") + path if path.startswith("/") else f"{self.base_url}/{path}"
        timeout = aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=self.patience)
        try:
            async with self.http.request(
                verb, url, data=body, headers=self._headers, timeout=timeout, proxy=self.proxy, allow_redirects=False
            ) as response:
                if response.status >= 400:
                    raise await _error_of(response)
                if response.status >= 300 or response.content_type == "text/html":
                    raise self.not_a_model_server(response.headers.get("Location"))
                yield response
        except TimeoutError as error:
            raise faults.stalled(self.base_url) from error
        except aiohttp.ClientConnectorCertificateError as error:
            raise faults.untrusted(self.base_url) from error
        except (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError, aiohttp.InvalidURL) as error:
            raise faults.unreachable(self.base_url, proxied=bool(self.proxy)) from error
        except aiohttp.ClientError as error:
            raise faults.broken(
                Sentence("The connection to {base_url} failed: {cause}", base_url=self.base_url, cause=error)
            ) from error

    def not_a_model_server(self, moved_to: str | None = None) -> ModelError:
        hint = (
            Sentence("it redirects to {moved_to}", moved_to=moved_to)
            if moved_to
            else Sentence("it usually ends in /v1")
        )
        message = Sentence(
            "{base_url} does not answer as a model server. Check the address in Settings: {hint}.",
            base_url=self.base_url,
            hint=hint,
        )
        return ModelError("model-not-found", message)

    @property
    def _headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json"} | ({} if self.keeps_alive else {"Connection": "close"})
        return headers | (self.key_headers(self.api_key) if self.api_key else {})


async def _error_of(response: aiohttp.ClientResponse) -> ModelError:
    raw = b""
    while len(raw) < _ERROR_BYTES and (more := await response.content.readany()):
        raw += more
    error: object = raw.decode(errors="replace") or response.reason
    with suppress(msgspec.DecodeError, UnicodeError):
        error = msgspec.json.decode(raw)
    return faults.error_in(error, response.status, faults.retry_after_in(response.headers))
