"""A strict Chat Completions server on loopback that answers from a script."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import Any, Self

from aiohttp import web

from botharness.core.background import in_background
from botharness.testing.answers import Answer, Call, Failure, Text, event, fail, sleep
from botharness.testing.requests import ModelRequest

Script = Callable[[ModelRequest], Answer]


class ScriptedModel:
    """Use as a context manager. Leaving it raises if the script did, or if any request held an invalid history."""

    API_KEY = "scripted-key-0123456789"

    def __init__(self, script: Script | None = None) -> None:
        self.script: Script = script or (lambda _: sleep())
        self.requests: list[ModelRequest] = []
        self._errors: list[Exception] = []
        self._call_ids = itertools.count(1)
        self._running = ExitStack()

    def __enter__(self) -> Self:
        self.base_url = self._running.enter_context(in_background(self._serving()))
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()
        if self._errors:
            raise self._errors[0]

    @property
    def environment(self) -> dict[str, str]:
        """The variables that point a Host at this model, and keep it from fetching another or searching the web."""
        return {
            "BOTHARNESS_MODEL": "compatible:scripted",
            "BOTHARNESS_BASE_URL": self.base_url,
            "BOTHARNESS_API_KEY": self.API_KEY,
            "BOTHARNESS_RECALL": "words",
            "BOTHARNESS_KEYLESS_SEARCH": "off",
        }

    def play(self, *answers: Answer | Script) -> None:
        """Gives these answers in order, and after them `sleep`."""
        remaining = iter(answers)

        def script(request: ModelRequest) -> Answer:
            answer = next(remaining, sleep())
            return answer if isinstance(answer, Answer) else answer(request)

        self.script = script

    @asynccontextmanager
    async def _serving(self) -> AsyncIterator[str]:
        app = web.Application(client_max_size=2**28)
        app.router.add_post("/v1/chat/completions", self._complete)
        app.router.add_get("/v1/models", self._list_models)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        finally:
            await runner.cleanup()

    async def _list_models(self, _: web.Request) -> web.Response:
        return web.json_response({"object": "list", "data": [{"id": "scripted"}]})

    async def _complete(self, http: web.Request) -> web.StreamResponse:
        answer = self._answer(ModelRequest(await http.read(), dict(http.headers)))
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        with suppress(ConnectionError):
            for part in self._on_the_wire(answer):
                if isinstance(part, Failure):
                    error = {"error": {"message": part.message}}
                    return web.json_response(error, status=part.status, headers=dict(part.headers))
                if isinstance(part, Future):
                    await asyncio.wrap_future(part)
                else:
                    await response.prepare(http)
                    await response.write(part)
        return response

    def _answer(self, request: ModelRequest) -> Answer:
        try:
            if defect := request.defect():
                raise AssertionError(f"A provider would refuse this request. {defect}")
            return self.script(request)
        except Exception as error:
            self._errors.append(error)
            return fail(400, str(error))
        finally:
            self.requests.append(request)  # Last, so that a test that sees the request may change the script.

    def _on_the_wire(self, answer: Answer) -> Iterator[bytes | Failure | Future[None]]:
        calls = 0
        for part in answer.parts:
            if isinstance(part, Text):
                yield _chunk({"content": part.content})
            elif isinstance(part, Call):
                function = {"name": part.name, "arguments": part.arguments}
                call = {"index": calls, "id": f"call_{next(self._call_ids)}", "type": "function", "function": function}
                calls += 1
                yield _chunk({"tool_calls": [call]})
            else:
                yield part
        if not any(isinstance(part, bytes) for part in answer.parts):
            usage = event({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})
            yield _chunk({}, "tool_calls" if calls else "stop") + usage + b"data: [DONE]\n\n"


def _chunk(delta: dict[str, Any], finish: str | None = None) -> bytes:
    return event({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})
