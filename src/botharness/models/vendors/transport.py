"""The HTTP client that every SDK is given, through which an exchange sees its own requests and responses."""

import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import httpx2

from botharness.models.server import CONNECT_SECONDS, SILENCE_SECONDS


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
    def __init__(self, proxy: str | None) -> None:
        super().__init__(
            proxy=proxy,
            trust_env=False,
            verify=ssl.create_default_context(),
            timeout=httpx2.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=None, keepalive_expiry=60),
        )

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
