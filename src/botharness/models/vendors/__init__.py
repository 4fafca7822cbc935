"""Anthropic, OpenAI Responses, Gemini and other vendors, through Pydantic AI's direct model API.

It and an SDK take seconds and tens of megabytes to import, so only this module and `clients` are imported at start-up.
"""

import asyncio
import threading
from types import ModuleType
from typing import TYPE_CHECKING

from botharness.core.secrets import Secrets
from botharness.models.interface import Route
from botharness.models.server import Server
from botharness.models.vendors.clients import Connect, Connected, http_client

if TYPE_CHECKING:
    from httpx2 import AsyncClient

    from botharness.models.vendors.model import VendorModel
    from botharness.models.vendors.subscriptions import ChatGpt

#: With a sign-in's key after it, the name of the secret that holds its tokens.
CHATGPT_TOKENS = "model-tokens:openai-codex:"


class Vendors:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._chatgpt: dict[Server, ChatGpt] = {}
        self._models: dict[tuple[Server, Route], VendorModel] = {}
        self._loading = threading.RLock()  # Two threads that import the same packages can deadlock.

    async def model(self, connect: Connect, server: Server, route: Route) -> "VendorModel":
        return self._models.get((server, route)) or await asyncio.to_thread(self._load, connect, server, route)

    def subscriptions(self) -> ModuleType:
        """Blocks."""
        with self._loading:
            from botharness.models.vendors import subscriptions

            return subscriptions

    def connect_chatgpt(self, server: Server, route: Route, http: "AsyncClient") -> Connected:
        """A `Connect`. A sign-in's models share one client, to which it adds its tokens."""
        if server not in self._chatgpt:
            secret = f"{CHATGPT_TOKENS}{server.api_key}"
            self._chatgpt[server] = self.subscriptions().ChatGpt(server, http, self._secrets, secret)
        return self._chatgpt[server].connect(route)

    def _load(self, connect: Connect, server: Server, route: Route) -> "VendorModel":
        with self._loading:
            from botharness.models.vendors.model import VendorModel

            if (server, route) not in self._models:
                connected = connect(server, route, http_client(server.http, server.proxy, server.patience))
                self._models[server, route] = VendorModel(server, route, *connected)
            return self._models[server, route]
