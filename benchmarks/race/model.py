"""The model of every contestant, in a process of its own: it answers "Question N:" with "Answer N:", at once.

It searches a request's bytes and builds no object of its history, so a long request costs its sender next to nothing.
"""

import asyncio
import json
import re
import socket
import sys
from contextlib import asynccontextmanager

import aiohttp
import msgspec
import uvloop
from aiohttp import web


def question(number):
    return f"Question {number}: what is on my list today?"


def answer(number):
    return f"Answer {number}: two reviews and the release notes."


class Request(msgspec.Struct):
    stream: bool = False
    tools: list[msgspec.Raw] | None = None


class Model:
    def __init__(self):
        #: By question, the sizes of the requests with tools. Those without are chores, such as naming a conversation.
        self._sizes = {}
        self._latest = b""
        self._holding = None

    def app(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_post("/text/v1/chat/completions", self._chat_completions)
        app.router.add_post("/text/v1/messages", self._anthropic)
        app.router.add_get("/text/v1/models", _fixed({"object": "list", "data": [{"id": "mock"}]}))
        # Without this, Hermes repeats five probes for the kind of server on every turn.
        app.router.add_get("/text/version", _fixed({"version": "1.0.0"}))
        app.router.add_post("/race/hold", self._hold)
        app.router.add_get("/race/sizes/{number}", self._report_sizes)
        app.router.add_get("/race/latest", self._report_latest)
        return app

    async def _hold(self, request):
        self._holding = await request.json()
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
        return request, len(body) // 4, answer(number)

    async def _chat_completions(self, http):
        request, tokens, said = await self._decide(http)
        message, finish = {"role": "assistant", "content": said}, "stop"
        head = {"id": "chatcmpl", "object": "chat.completion", "created": 0, "model": "mock"}
        usage = {"prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10}
        if not request.stream:
            choice = {"index": 0, "message": message, "finish_reason": finish}
            return web.json_response(head | {"choices": [choice], "usage": usage})
        head["object"] = "chat.completion.chunk"
        chunks = (
            {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
            {"choices": [], "usage": usage},
        )
        return _events([*(f"data: {json.dumps(head | chunk)}" for chunk in chunks), "data: [DONE]"])

    async def _anthropic(self, http):
        _, tokens, said = await self._decide(http)
        usage = {"input_tokens": tokens, "output_tokens": 10}
        message = {"id": "msg", "type": "message", "role": "assistant", "model": "claude", "content": []}
        events = {
            "message_start": {"message": message | {"usage": usage}},
            "content_block_start": {"index": 0, "content_block": {"type": "text", "text": ""}},
            "content_block_delta": {"index": 0, "delta": {"type": "text_delta", "text": said}},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": "end_turn"}, "usage": usage},
            "message_stop": {},
        }
        return _events(f"event: {kind}\ndata: {json.dumps({'type': kind, **rest})}" for kind, rest in events.items())


def _events(events):
    return web.Response(text="".join(f"{event}\n\n" for event in events), content_type="text/event-stream")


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

    async def sizes(self, number):
        return json.loads(await self._ask("GET", f"sizes/{number}"))

    async def latest_request(self):
        return await self._ask("GET", "latest")

    async def _ask(self, verb, path, **options):
        async with self._http.request(verb, f"{self.url}/race/{path}", raise_for_status=True, **options) as response:
            return await response.text()


@asynccontextmanager
async def serving():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, descriptor = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
        command = [sys.executable, "-P", __file__, str(descriptor)]
        process = await asyncio.create_subprocess_exec(*command, pass_fds=[descriptor])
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
    web.run_app(Model().app(), sock=listener, loop=uvloop.new_event_loop(), **options)
