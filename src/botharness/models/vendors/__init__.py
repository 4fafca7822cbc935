"""Anthropic, OpenAI Responses, Gemini and other vendors, through Pydantic AI's direct model API.

It and an SDK take seconds and tens of megabytes to import, so only this module and `clients` are imported at start-up.
"""

import asyncio
import threading
from typing import TYPE_CHECKING

from botharness.models.interface import Route
from botharness.models.server import Server
from botharness.models.vendors.clients import Connect, http_client

if TYPE_CHECKING:
    from httpx2 import AsyncClient

    from botharness.models.vendors.model import VendorModel


class Vendors:
    def __init__(self) -> None:
        self._models: dict[tuple[Server, Route], VendorModel] = {}
        self._http_by_proxy: dict[str | None, AsyncClient] = {}
        self._loading = threading.Lock()  # Two threads that import the same packages can deadlock.

    async def model(self, connect: Connect, server: Server, route: Route) -> "VendorModel":
        return self._models.get((server, route)) or await asyncio.to_thread(self._load, connect, server, route)

    async def close(self) -> None:
        for http in list(self._http_by_proxy.values()):
            await http.aclose()

    def _load(self, connect: Connect, server: Server, route: Route) -> "VendorModel":
        with self._loading:
            from botharness.models.vendors.model import VendorModel

            if server.proxy not in self._http_by_proxy:
                self._http_by_proxy[server.proxy] = http_client(server.proxy)
            if (server, route) not in self._models:
                connected = connect(server, route, self._http_by_proxy[server.proxy])
                self._models[server, route] = VendorModel(server, route, *connected)
            return self._models[server, route]
