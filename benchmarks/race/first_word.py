"""How long the first word of a first answer takes on a local model, where the wait is the reading of the prompt.

Each contestant gets a new home and a new llama.cpp server of the same build, with the model loaded. Ours is the
built-in one, which the Host starts. The question is sent `--pause` seconds after the conversation is created.
"""

import argparse
import asyncio
import json
import sys
import time
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

import aiohttp
import uvloop
from aiohttp import web

from benchmarks.kit import figure, scratch, table
from benchmarks.race import isolation
from benchmarks.race.botharness import BotHarness
from benchmarks.race.contestant import free_port
from benchmarks.race.deepseek import DeepSeek
from benchmarks.race.hermes import Hermes
from benchmarks.race.nanobot import Nanobot
from botharness.models.local.server import LocalServer

PEERS = {"nanobot": Nanobot, "hermes": Hermes, "deepseek": DeepSeek}
QUESTION = "What is the capital of Australia?"
#: Hermes's prompt alone nearly fills the built-in server's usual context.
CONTEXT_TOKENS = 32_768


class OnBuiltInServer(BotHarness):
    context_tokens = CONTEXT_TOKENS

    def configure(self, model_url):
        command, variables = super().configure(model_url)
        return command, variables | {"BOTHARNESS_MODEL": f"local:{model_url}"}

    async def turn(self, conversation, question):
        """A draft counts, as a peer's streamed text does."""
        await self._call("channelSend", channelId=conversation[1], body=question)
        async for line in self._streams[conversation[1]].content:
            event = json.loads(line[5:]) if line.startswith(b"data:") else {}
            if "draftId" in event or event.get("message", {}).get("author", {}).get("kind") == "bot":
                yield event.get("message", event).get("body", "")


@asynccontextmanager
async def serving(file):
    """The built-in server, at the kind of address that the peers are set up for."""
    server, port = LocalServer(lambda: None, context_tokens=CONTEXT_TOKENS), free_port()
    endpoint = await server.endpoint(str(file))
    headers = {"Authorization": f"Bearer {endpoint.api_key}", "Content-Type": "application/json"}

    async def relay(request):
        url, body = f"{endpoint.base_url}/{request.match_info['path']}", await request.read()
        async with aiohttp.request(request.method, url, data=body, headers=headers) as answer:
            response = web.StreamResponse(status=answer.status, headers={"Content-Type": answer.content_type})
            await response.prepare(request)
            async for chunk in answer.content.iter_any():
                await response.write(chunk)
            return response

    app = web.Application()
    app.router.add_route("*", "/text/v1/{path:.*}", relay)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    try:
        yield f"http://127.0.0.1:{port}"
    finally:
        await runner.cleanup()
        await server.close()


async def first_word(contestant, model, pause):
    with scratch() as folder:
        contestant.move_in(folder / "home", model)
        async with contestant.running():
            conversation = await contestant.new_conversation()
            await asyncio.sleep(pause)
            started = time.perf_counter()
            async with aclosing(contestant.turn(conversation, QUESTION)) as pieces:
                async for piece in pieces:
                    if piece.strip():
                        return figure(time.perf_counter() - started, "s")
    return "no answer"


async def race(peers, file, pause):
    rows = [(BotHarness.name, await first_word(OnBuiltInServer(), file, pause))]
    for peer in peers:
        async with serving(file) as url:
            rows.append((peer.name, await first_word(peer, url, pause)))
    return rows


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.race.first_word", description=__doc__)
    parser.add_argument("model", type=Path, help="a GGUF file")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--pause", type=float, default=15, help="seconds to type the question (%(default)s)")
    parser.add_argument("--cache", type=Path, default="~/.cache/botharness-race", help="for the peers' installs")
    options = parser.parse_args()
    peers = [PEERS[name](options.cache.expanduser() / name) for name in options.peers]
    for peer in peers:
        peer.install()
    if peers and not isolation.is_offline():
        isolation.require_support()
        isolation.replace_with_offline([sys.executable, "-m", __spec__.name, *sys.argv[1:]])
    table(["Agent", "First word"], uvloop.run(race(peers, options.model.resolve(), options.pause)))


if __name__ == "__main__":
    main()
