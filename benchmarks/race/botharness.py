"""Us: `botharness serve`, over the bridge. A conversation is a new Bot's DM."""

import asyncio
import compileall
import hashlib
import json
import sys
from pathlib import Path

import botharness
from benchmarks.race.contestant import KEY, Contestant, Installed

PACKAGE = Path(botharness.__file__).parent
CHECKOUT = Path(__file__).parents[2]


class BotHarness(Contestant):
    """As it runs from this checkout."""

    name = "BotHarness"
    program = Path(sys.executable).with_name("botharness")

    def install(self):
        compileall.compile_dir(PACKAGE, quiet=1)

    def configure(self, model_url):
        provider, address, key, path = {
            "compatible": ("compatible", "BOTHARNESS_BASE_URL", "BOTHARNESS_API_KEY", "/v1"),
            "anthropic": ("anthropic", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", ""),
            "openai": ("openai", "OPENAI_BASE_URL", "OPENAI_API_KEY", "/v1"),
            "gemini": ("google", "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY", ""),
        }[self.route]
        variables = {
            "BOTHARNESS_MODEL": f"{provider}:{self.model_name}",
            address: f"{model_url}/text{path}",
            key: KEY,
            "BOTHARNESS_RECALL": "words",
            "BOTHARNESS_KEYLESS_SEARCH": "off",
        }
        command = [self.program, "serve", "--port", str(self.port)]
        return command, variables | {"BOTHARNESS_CONTEXT_TOKENS": self.context_tokens}

    async def connect(self):
        async with self.http.get("/healthz", raise_for_status=True):
            self.http.headers["Authorization"] = f"Bearer {(self.home / '.botharness/token').read_text().strip()}"
        self._streams = {}

    async def new_conversation(self):
        slug = (await self._call("create", displayName="Racer"))["bot"]["slug"]
        conversation = slug, (await self._call("channelDm", slug=slug))["channel"]["id"]
        await self.open(conversation)
        return conversation

    async def open(self, conversation):
        slug, channel_id = conversation
        await self._until_idle(slug)  # After a crash, it may be finishing a Turn.
        query = {"channelId": channel_id}
        self._streams[channel_id] = await self.http.get("/api/botharness/stream", params=query, raise_for_status=True)

    async def turn(self, conversation, question):
        slug, channel_id = conversation
        await self._call("channelSend", channelId=channel_id, body=question)
        async for line in self._streams[channel_id].content:
            message = json.loads(line[5:]).get("message") if line.startswith(b"data:") else None
            if message and message["author"]["kind"] == "bot":
                yield message["body"]
                break
        await self._until_idle(slug)

    async def grant(self, conversation, folder):
        await self._call("grantCreate", slug=conversation[0], path=str(folder))

    async def changes_to_undo(self, conversation):
        return len((await self._call("folderChanges", slug=conversation[0]))["changes"])

    async def _until_idle(self, slug):
        """By asking, since the stream holds changes of Activity back for 20 ms."""
        while (await self._call("get", slug=slug))["bot"]["aggregateState"] != "idle":  # noqa: ASYNC110
            await asyncio.sleep(0.001)

    async def _call(self, method, **args):
        async with self.http.post(f"/api/botharness/{method}", json={"args": args}) as response:
            answer = await response.json()
        assert answer["ok"], answer
        return answer["value"]


class PlainInstall(Installed, BotHarness):
    """This checkout as a person installs it. The libraries of a model would also load a developer's packages."""

    packages = ("--reinstall-package=botharness", str(CHECKOUT))

    def __init__(self, folder):
        super().__init__(folder)
        self.program = folder / "venv/bin/botharness"
        sources = [CHECKOUT / "pyproject.toml", *sorted(PACKAGE.rglob("*.py"))]
        self.fingerprint = (hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest(),)
