"""The model of every contestant, in a process of its own: it answers "Question N:" with "Answer N:", at once.

It searches a request's bytes and builds no object of its history, so a long request costs its sender next to nothing.
"""

import asyncio
import json
import re
import socket
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import msgspec
import uvloop
from aiohttp import web

from benchmarks.race.wires import WIRES, Call


def question(number):
    return f"Question {number}: what is on my list today?"


def answer(number):
    return f"Answer {number}: two reviews and the release notes."


class Request(msgspec.Struct):
    stream: bool = False
    tools: list[msgspec.Raw] | None = None


class Model:
    """It speaks one route alone, so a contestant that falls back to another fails."""

    def __init__(self, route="compatible"):
        self._wire = WIRES[route]
        #: The tool calls that it makes, one for each request, before it answers again.
        self._calls = []
        #: By question, the sizes of the requests with tools. Those without are chores, such as naming a conversation.
        self._sizes = {}
        self._latest = b""
        self._holding = None

    def app(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_post(self._wire.path, self._respond)
        app.router.add_get("/text/v1/models", _fixed({"object": "list", "data": [{"id": "mock"}]}))
        # Without this, Hermes repeats five probes for the kind of server on every turn.
        app.router.add_get("/text/version", _fixed({"version": "1.0.0"}))
        app.router.add_post("/race/hold", self._hold)
        app.router.add_post("/race/calls", self._plan_calls)
        app.router.add_get("/race/sizes/{number}", self._report_sizes)
        app.router.add_get("/race/latest", self._report_latest)
        return app

    async def _hold(self, request):
        self._holding = await request.json()
        return web.json_response(None)

    async def _plan_calls(self, request):
        self._calls = [Call(*each) for each in await request.json()]
        return web.json_response(None)

    async def _report_sizes(self, request):
        return web.json_response(self._sizes.get(int(request.match_info["number"]), []))

    async def _report_latest(self, _):
        return web.Response(body=self._latest)

    async def _decide(self, http):
        """The request, its size in tokens, and the answer."""
        body = await http.read()
        request = msgspec.json.decode(body, type=Request)
        number = max(map(int, re.findall(rb"Question (\d+):", body)), default=0)
        if request.tools:
            self._sizes.setdefault(number, []).append(len(body))
            self._latest = body
        if number == self._holding:
            await asyncio.Future()
        return request, len(body) // 4, self._calls.pop(0) if request.tools and self._calls else answer(number)

    async def _respond(self, http):
        request, tokens, said = await self._decide(http)
        return self._wire.respond(said, tokens, request.stream or http.path.endswith(":streamGenerateContent"))


def _fixed(value):
    async def handle(_):
        return web.json_response(value)

    return handle


class Remote:
    """The driver's side of the model's process."""

    def __init__(self, url, http):
        self.url, self._http = url, http

    async def hold(self, number):
        """From now on a request for this question gets no answer. `None` ends that for the requests to come."""
        await self._ask("POST", "hold", data=json.dumps(number))

    async def plan_calls(self, calls):
        await self._ask("POST", "calls", json=calls)

    async def sizes(self, number):
        return json.loads(await self._ask("GET", f"sizes/{number}"))

    async def latest_request(self):
        return await self._ask("GET", "latest")

    async def _ask(self, verb, path, **options):
        async with self._http.request(verb, f"{self.url}/race/{path}", raise_for_status=True, **options) as response:
            return await response.text()


@asynccontextmanager
async def serving(route):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, descriptor = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
        command = [sys.executable, "-m", __name__, str(descriptor), route]
        process = await asyncio.create_subprocess_exec(*command, pass_fds=[descriptor], cwd=Path(__file__).parents[2])
    try:
        async with aiohttp.ClientSession() as http:
            model = Remote(url, http)
            await model.hold(None)  # Returns once it is up, so that its start is in nobody's time.
            yield model
    finally:
        process.kill()
        await process.wait()


if __name__ == "__main__":
    listener = socket.socket(fileno=int(sys.argv[1]))
    options = {"access_log": None, "print": None, "handler_cancellation": True}
    web.run_app(Model(sys.argv[2]).app(), sock=listener, loop=uvloop.new_event_loop(), **options)
