"""`/v1/…`. What serves it is imported by the first request."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from aiohttp import web

from botharness.core.endpoints import Endpoint, Endpoints
from botharness.core.services import Services

if TYPE_CHECKING:
    from botharness.app.completions.routes import Routes


class CompletionsEndpoints(Endpoints):
    def __init__(self, services: Services) -> None:
        self._services = services

    def endpoints(self) -> Sequence[Endpoint]:
        # Public only so that a wrong key is refused in OpenAI's shape too.
        endpoint = partial(Endpoint, handler=self._handle, public=True, checks_token=True)
        json, either = "application/json", "application/json, text/event-stream"
        return [
            endpoint("GET", "/v1/models", about="The Bots, as OpenAI models.", gives=json),
            endpoint("GET", "/v1/models/{model}", about="One Bot, as an OpenAI model.", gives=json),
            endpoint("POST", "/v1/chat/completions", about="Talks to a Bot.", takes=json, gives=either),
            endpoint("POST", "/v1/{other}", about="The rest of OpenAI's API is refused in its own shape.", gives=json),
        ]

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        return await self._routes.handle(request)

    @cached_property
    def _routes(self) -> "Routes":
        from botharness.app.completions.routes import Routes

        return Routes(self._services)
