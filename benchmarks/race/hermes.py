"""Hermes Agent's gateway, over its API server."""

import json
from uuid import uuid4

from benchmarks.race.contestant import KEY, Peer, write_json


class Hermes(Peer):
    name = "Hermes 0.19.0"
    #: Its API server needs aiohttp, which the base install leaves out.
    packages = ("hermes-agent==0.19.0", "aiohttp==3.14.1")

    def take_route(self, route):
        super().take_route(route)
        if route == "anthropic":  # Its SDK is an extra, which gets an install of its own.
            self.packages = ("hermes-agent[anthropic]==0.19.0", *self.packages[1:])
            self.folder = self.folder.with_name(f"{self.folder.name}-anthropic")

    def settings(self, model_url):
        provider, path = {
            "compatible": ("custom", "/v1"),
            "anthropic": ("race", ""),
            "openai": ("race", "/v1"),
            # It speaks Gemini's own protocol only to an address that has these words in it.
            "gemini": ("gemini", "/generativelanguage.googleapis.com/v1beta"),
        }[self.route]
        self._server = server = {"base_url": f"{model_url}/text{path}", "api_key": KEY}
        transport = {"anthropic": "anthropic_messages", "openai": "codex_responses"}.get(self.route)
        return ({"providers": {provider: server | {"transport": transport}}} if transport else {}) | {
            "model": server | {"provider": provider, "default": self.model_name, "context_length": self.context_tokens},
            # Each of these would download something while it runs.
            "model_catalog": {"enabled": False},
            "security": {"allow_lazy_installs": False, "tirith_enabled": False},
            # By default it refuses an eleventh turn at once.
            "gateway": {"api_server": {"max_concurrent_runs": 20}},
        }

    def configure(self, model_url):
        file = write_json(self.home / ".hermes/config.yaml", self.settings(model_url))
        server = {"API_SERVER_ENABLED": "true", "API_SERVER_KEY": KEY, "API_SERVER_PORT": self.port}
        if self.route == "gemini":
            server |= {"GEMINI_API_KEY": KEY, "GEMINI_BASE_URL": self._server["base_url"]}
        return [self.folder / "venv/bin/hermes", "gateway", "run"], server | {"HERMES_HOME": file.parent}

    async def connect(self):
        async with self.http.get("/health", raise_for_status=True):
            self.http.headers["Authorization"] = f"Bearer {KEY}"

    async def new_conversation(self):
        async with self.http.post("/api/sessions", json={"id": (session := uuid4().hex)}, raise_for_status=True):
            return session

    async def open(self, conversation):
        """Each request names its session."""

    async def turn(self, conversation, question):
        async for event in self.events_of(conversation, question):
            yield event.get("delta", "")

    async def events_of(self, conversation, question):
        path = f"/api/sessions/{conversation}/chat/stream"
        async with self.http.post(path, json={"message": question}, raise_for_status=True) as response:
            async for line in response.content:
                if line.startswith(b"data:"):
                    yield json.loads(line[5:])
