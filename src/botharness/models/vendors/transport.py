"""The HTTP client that every SDK is given, through which an exchange sees its own requests and responses."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import aiohttp
import httpx2

from botharness.models.server import CONNECT_SECONDS


class _Exchange(NamedTuple):
    rewrite: Callable[[bytes], bytes] | None
    responses: AsyncExitStack


_exchange = ContextVar[_Exchange]("exchange")


@asynccontextmanager
async def exchange(rewrite: Callable[[bytes], bytes] | None) -> AsyncIterator[None]:
    """Each body that the block sends goes through `rewrite`, and each response is closed at its end.

    Google's SDK leaves an abandoned stream to the garbage collector, and the model would write on at our cost.
    """
    async with AsyncExitStack() as responses:
        token = _exchange.set(_Exchange(rewrite, responses))
        try:
            yield
        finally:
            _exchange.reset(token)


class Client(httpx2.AsyncClient):
    """It needs no closing: its connections are those of `http`, which every other provider uses too."""

    def __init__(self, http: aiohttp.ClientSession, proxy: str | None, patience: float) -> None:
        timeout = httpx2.Timeout(patience, connect=CONNECT_SECONDS)
        super().__init__(transport=_Transport(http, proxy), trust_env=False, timeout=timeout)

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        current = _exchange.get(None)
        if current and current.rewrite:
            body = current.rewrite(await request.aread())
            headers = request.headers.copy()
            headers["Content-Length"] = str(len(body))
            request = httpx2.Request(
                request.method, request.url, headers=headers, content=body, extensions=request.extensions
            )
        response = await super().send(request, **options)
        if current:
            current.responses.push_async_callback(response.aclose)
        return response


class _Transport(httpx2.AsyncBaseTransport):
    """`httpx-aiohttp` would report a refused connection as a timeout."""

    def __init__(self, http: aiohttp.ClientSession, proxy: str | None) -> None:
        self._http = http
        self._proxy = proxy

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        seconds = request.extensions.get("timeout", {}).get("read")
        with _as_httpx_errors():
            response = await self._http.request(
                request.method,
                str(request.url),
                headers=request.headers.multi_items(),
                data=await request.aread() or None,
                timeout=aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=seconds),
                proxy=self._proxy,
                allow_redirects=False,
                auto_decompress=False,
            )
        return httpx2.Response(response.status, headers=response.raw_headers, stream=_Body(response))


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx_errors():
            while chunk := await self._response.content.readany():
                yield chunk

    async def aclose(self) -> None:
        self._response.release()


@contextmanager
def _as_httpx_errors() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise httpx2.ReadTimeout("The server did not answer in time.") from error
    except (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError, aiohttp.InvalidURL) as error:
        raise httpx2.ConnectError("Could not connect.") from error  # Its own text may hold a proxy's password.
    except aiohttp.ClientError as error:
        raise httpx2.ReadError("The connection broke off.") from error
