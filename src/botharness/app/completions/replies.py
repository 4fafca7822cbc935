"""Answers and errors in OpenAI's shapes."""

from contextlib import suppress

from aiohttp import web

from botharness.app.completions.answers import TurnFailed
from botharness.core.endpoints import json_response
from botharness.core.errors import Refusal
from botharness.core.ids import new_id
from botharness.core.records import encode_json

_STATUSES = {
    "invalid_api_key": 401,
    "model_not_found": 404,
    "not-found": 404,
    "bot-paused": 409,
    "bot-archived": 409,
    "bot-cold": 409,
    "too-large": 413,
    "internal-error": 500,
    "no-model": 503,
    "storage-unavailable": 503,
}


def error_response(refusal: Refusal) -> web.Response:
    response = json_response(_error(refusal), _status(refusal))
    # OpenAI's libraries would try a 409 or a 5xx twice more. The Host has already retried what is worth it.
    response.headers["X-Should-Retry"] = "false"
    return response


class WholeReply:
    def __init__(self, request: web.Request, model: str, created: int) -> None:
        self._request = request
        self._head = {"id": f"chatcmpl-{new_id()}", "created": created, "model": model}
        self._said: list[str] = []

    def is_heard(self) -> bool:
        return self._request.transport is not None and not self._request.transport.is_closing()

    async def say(self, text: str) -> None:
        self._said.append(text)

    async def keep_alive(self) -> None:
        pass

    async def end(self) -> web.StreamResponse:
        message = {"role": "assistant", "content": "\n\n".join(self._said)}
        return json_response(self._body("chat.completion", message=message, finish_reason="stop"))

    async def fail(self, refusal: Refusal) -> web.StreamResponse:
        return error_response(refusal)

    def _body(self, kind: str, **choice: object) -> object:
        return self._head | {"object": kind, "choices": [{"index": 0, "logprobs": None, **choice}]}


class StreamedReply(WholeReply):
    """It starts only when there is something to write, so that an early error has a status of its own."""

    def __init__(self, request: web.Request, model: str, created: int) -> None:
        super().__init__(request, model, created)
        self._response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
        self._is_open = False

    async def say(self, text: str) -> None:
        await self._write(self._chunk({"content": "\n\n" * bool(self._said) + text}))
        await super().say(text)

    async def keep_alive(self) -> None:
        await self._write(b": waiting\n\n")

    async def end(self) -> web.StreamResponse:
        await self._write(self._chunk({}, "stop") + b"data: [DONE]\n\n")
        return self._response

    async def fail(self, refusal: Refusal) -> web.StreamResponse:
        if not self._is_open:
            return error_response(refusal)
        await self._write(_frame(_error(refusal)))
        return self._response

    def _chunk(self, delta: dict[str, str], finish_reason: str | None = None) -> bytes:
        return _frame(self._body("chat.completion.chunk", delta=delta, finish_reason=finish_reason))

    async def _write(self, frames: bytes) -> None:
        with suppress(ConnectionError):
            if not self._is_open:
                self._is_open = True
                await self._response.prepare(self._request)
                frames = self._chunk({"role": "assistant", "content": ""}) + frames
            await self._response.write(frames)


def _status(refusal: Refusal) -> int:
    return 502 if isinstance(refusal, TurnFailed) else _STATUSES.get(refusal.code, 400)


def _error(refusal: Refusal) -> object:
    kind = "server_error" if _status(refusal) >= 500 else "invalid_request_error"
    message = refusal.message.encode(errors="replace").decode()
    return {"error": {"message": message, "type": kind, "param": None, "code": refusal.code.replace("-", "_")}}


def _frame(data: object) -> bytes:
    return b"data: %s\n\n" % encode_json(data)
