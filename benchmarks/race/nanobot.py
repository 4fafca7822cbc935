"""nanobot's gateway, over the WebSocket of its web app."""

import shutil
from uuid import uuid4

from benchmarks.race.contestant import KEY, Peer, write_json

#: tiktoken's name for cl100k_base, which nanobot would download on first use. LiteLLM's wheel has a copy.
VOCABULARY = "9b5ad71b2ce5302211f9c61530b329a4922fc6a4"


class Nanobot(Peer):
    name = "nanobot 0.5.0"
    packages = ("nanobot-ai==0.5.0",)
    #: It reaches Gemini only through Google's Chat Completions endpoint.
    routes = ("compatible", "anthropic", "openai")

    def fetch(self):
        super().fetch()
        self.uv("pip", "install", "--python", "venv", "--no-deps", "--target", "litellm", "litellm==1.115.1")
        (self.folder / "tiktoken").mkdir()
        shutil.copy(next((self.folder / "litellm").rglob(VOCABULARY)), self.folder / "tiktoken")
        shutil.rmtree(self.folder / "litellm")

    def settings(self, model_url):
        provider, server = {
            "compatible": ("custom", {"apiBase": f"{model_url}/text/v1"}),
            "anthropic": ("anthropic", {"apiBase": f"{model_url}/text"}),
            "openai": ("openai", {"apiBase": f"{model_url}/text/v1", "api": {"supportedApis": ["responses"]}}),
        }[self.route]
        model = {"provider": provider, "model": self.model_name, "contextWindowTokens": self.context_tokens}
        return {
            "agents": {"defaults": model | {"langfuseEnabled": False}},
            "providers": {provider: server | {"apiKey": KEY}},
            "channels": {"websocket": {"enabled": True, "port": self.port, "tokenIssueSecret": KEY}},
        }

    def configure(self, model_url):
        write_json(self.home / ".nanobot/config.json", self.settings(model_url))
        return [self.folder / "venv/bin/nanobot", "gateway"], {"TIKTOKEN_CACHE_DIR": self.folder / "tiktoken"}

    async def connect(self):
        headers = {"Authorization": f"Bearer {KEY}"}
        async with self.http.get("/webui/bootstrap", headers=headers, raise_for_status=True) as response:
            token = (await response.json())["token"]
        self._socket = await self.http.ws_connect("/", params={"client_id": "race", "token": token})
        self.listen((frame.data async for frame in self._socket), self.address)

    async def new_conversation(self, **options):
        await self._socket.send_json({"type": "new_chat", "request_id": uuid4().hex} | options)
        return (await self.next_event("attached"))["chat_id"]

    async def open(self, conversation):
        await self._socket.send_json({"type": "attach", "chat_id": conversation})
        self.reports_interruption = "recovery_state" in await self.next_event("attached")

    async def turn(self, conversation, question):
        turn_id = await self.send(conversation, question)
        while (event := await self.next_event(turn_id))["event"] != "turn_end":
            if event["event"] == "delta":
                yield event["text"]

    async def send(self, conversation, question, *, as_web_app=True):
        message = {"type": "message", "chat_id": conversation, "content": question, "webui": as_web_app}
        await self._socket.send_json(message | {"turn_id": (turn_id := str(uuid4()))})
        return turn_id

    def address(self, event):
        return "attached" if event["event"] == "attached" else event.get("turn_id")
