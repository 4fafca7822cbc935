"""DeepSeek Harness, in its `sdk` profile: JSON-RPC on the standard streams, with no web server."""

import json
import subprocess
from uuid import uuid4

from benchmarks.race.contestant import KEY, Peer, write_json


class DeepSeek(Peer):
    name = "DeepSeek Harness 0.2.1rc2"
    packages = ("--prerelease=allow", "deepseek-harness-sdk==0.2.1rc2")

    def configure(self, model_url):
        # It speaks Gemini's protocol only through the provider of its own catalog.
        self._provider = "google" if self.route == "gemini" else "mock"
        provider = {
            "compatible": {"api": "openai-completions", "baseURL": f"{model_url}/text/v1"},
            "anthropic": {"api": "anthropic-messages", "baseURL": f"{model_url}/text"},
            "openai": {"api": "openai-responses", "baseURL": f"{model_url}/text/v1"},
            "gemini": {"baseURL": f"{model_url}/text/v1beta"},
        }[self.route]
        models = [{"id": self.model_name, "contextWindow": self.context_tokens, "maxTokens": 8192}]
        providers = {self._provider: provider | {"apiKeyEnv": "MOCK_API_KEY", "models": models}}
        patch = write_json(self.home / "patch.yml", [{"id": "llm-pi-ai", "config": {"providers": providers}}])
        (self.home / "work").mkdir()
        # The runtime itself, so that its SDK's Python process counts in neither its time nor its memory.
        runtime = min(self.folder.glob("venv/lib/*/site-packages/deepseek_harness_runtime/runtime/deepseek-harness-*"))
        quiet = {"DSH_TELEMETRY_DISABLED": 1, "DSH_TELEMETRY_MODE": "DISABLED"}
        variables = quiet | {"DSH_HOME": self.home / ".dsh", "MOCK_API_KEY": KEY}
        return [runtime, "--profile", "sdk", "--patch", patch], variables

    def streams(self, output):
        return {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "limit": 2**24}

    async def connect(self):
        self.listen(self.process.stdout, lambda event: event.get("id") or event["params"].get("sessionId"))
        await self._call("initialize", cwd=str(self.home / "work"), provider=self._provider, model=self.model_name)

    async def new_conversation(self):
        # Asking for its folder creates the session, which would otherwise count in its first reply.
        await self._call("session/working-directory/get", sessionId=(session := uuid4().hex))
        return session

    async def open(self, conversation):
        await self._call("session/resume", sessionId=conversation)

    async def turn(self, conversation, question):
        self.events.pop(conversation, None)  # An earlier "idle" is not the end of this turn.
        await self._call("session/prompt", sessionId=conversation, contentBlocks=[{"type": "text", "text": question}])
        while (news := (await self.next_event(conversation))["params"]).get("status") != "idle":
            if news.get("event", {}).get("type", "").startswith("assistant/"):
                yield json.dumps(news["event"])

    async def _call(self, method, **params):
        request = {"jsonrpc": "2.0", "id": uuid4().hex, "method": method, "params": params}
        self.process.stdin.write(f"{json.dumps(request)}\n".encode())
        answer = await self.next_event(request["id"])
        assert "error" not in answer, answer
