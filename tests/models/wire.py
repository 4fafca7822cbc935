"""A loopback server that gives whatever bytes a test hands it."""

import asyncio
import json
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from aiohttp import web

from botharness.core.background import in_background


@dataclass
class Received:
    url: str
    headers: dict
    body: dict


@dataclass
class Refuse:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


@dataclass
class Forever:
    """Repeats until the client hangs up."""

    content: bytes


def sse(*events):
    return [
        (f"event: {event['type']}\n" if "type" in event else "").encode() + f"data: {json.dumps(event)}\n\n".encode()
        for event in events
    ]


def chat(*deltas, finish="stop", **last):
    return sse(
        *({"choices": [{"delta": each}]} for each in deltas),
        {"choices": [{"delta": {}, "finish_reason": finish}], **last},
    )


class Wire:
    """`pages` answers by path. Any other POST gets the next answer played: a `Refuse`, a document or bytes."""

    def __init__(self):
        self.pages = {}
        self.requests = []
        self.streaming = 0
        #: Returns what a real provider would refuse in a request's body.
        self.check = lambda body: None
        self._answers = []
        self._defects = []
        self._running = ExitStack()

    def __enter__(self):
        self.url = self._running.enter_context(in_background(self._serving()))
        return self

    def __exit__(self, *_):
        self._running.close()
        assert not self._defects

    def play(self, *answers):
        """The last one repeats."""
        self._answers = list(answers)

    @property
    def last(self):
        return self.requests[-1].body

    @asynccontextmanager
    async def _serving(self):
        runner = web.ServerRunner(web.Server(self._handle, handler_cancellation=True), shutdown_timeout=0.01)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()

    async def _handle(self, http):
        content = await http.content.read()
        is_form = http.content_type == "application/x-www-form-urlencoded" and not content.startswith(b"{")
        body = dict(parse_qsl(content.decode())) if is_form else json.loads(content or "{}")
        request = Received(str(http.url), {k.lower(): v for k, v in http.headers.items()}, body)
        answer = self.pages.get(http.path, Refuse(404, "No such page"))
        if http.method == "POST" and http.path not in self.pages:
            self.requests.append(request)
            answer = self._answers.pop(0) if self._answers[1:] else self._answers[0]
            if defect := self.check(request.body):
                self._defects.append(defect)
                answer = Refuse(400, {"error": {"message": defect}})
        answer = answer(request) if callable(answer) else answer
        if isinstance(answer, Refuse):
            return web.json_response(answer.body, status=answer.status, headers=answer.headers)
        if isinstance(answer, dict):
            return web.Response(text=json.dumps(answer, indent=2), content_type="application/json")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(http)
        self.streaming += 1
        with suppress(ConnectionError, asyncio.CancelledError):
            for part in answer:
                while isinstance(part, Forever):
                    await response.write(part.content)
                    await asyncio.sleep(0.02)
                await response.write(part)
        self.streaming -= 1
        return response
