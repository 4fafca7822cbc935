"""The proxy between every contestant and the model: the same settings and limits for all, and a count of the cost."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import aiohttp
from aiohttp import web

_SAMPLING = {"temperature": 0, "presence_penalty": 0}
_DROPPED = ("frequency_penalty", "top_p", "max_completion_tokens", "stream_options")


class Model(NamedTuple):
    #: What comes before `/chat/completions`.
    url: str
    name: str
    key: str = ""


class Limits(NamedTuple):
    calls: int = 12
    output_tokens: int = 512
    seconds: float = 3600


@dataclass
class Call:
    request: dict
    #: The answer, put together if it was streamed.
    text: str = ""
    tool_calls: list[dict] = field(default_factory=list)
    error: str | None = None
    prompt_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0

    def read(self, body, *, is_stream):
        events = [line[5:] for line in body.splitlines() if line.startswith(b"data:")] if is_stream else [body]
        tool_calls = {}
        for event in (json.loads(each) for each in events if each.strip() != b"[DONE]"):
            if "error" in event:
                self.error = json.dumps(event["error"], ensure_ascii=False)
            if usage := event.get("usage"):
                self.prompt_tokens, self.output_tokens = usage["prompt_tokens"], usage["completion_tokens"]
                self.cached_tokens = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
            for choice in event.get("choices") or ():
                part = choice.get("delta") or choice.get("message") or {}
                self.text += part.get("content") or ""
                for position, piece in enumerate(part.get("tool_calls") or ()):
                    whole = tool_calls.setdefault(piece.get("index", position), {"name": "", "arguments": ""})
                    for key in whole:
                        whole[key] += piece.get("function", {}).get(key) or ""
        self.tool_calls = list(tool_calls.values())


class ModelUnreachable(Exception):
    """No contestant's fault, so the run ends rather than score it."""


class Meter:
    """For one task."""

    def __init__(self, model, limits):
        self.model, self.limits = model, limits
        self.calls = []
        self.was_capped = False
        self._open, self._failure = set(), None

    @asynccontextmanager
    async def serving(self, socket):
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/{style}/v1/chat/completions", self._complete)
        app.router.add_get("/{style}/v1/models", self._list_models)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        headers = {"Authorization": f"Bearer {self.model.key}"} if self.model.key else {}
        timeout = aiohttp.ClientTimeout(total=self.limits.seconds)
        async with aiohttp.ClientSession(headers=headers, timeout=timeout, trust_env=True) as self._http:
            try:
                await web.UnixSite(runner, socket).start()
                yield
                await asyncio.gather(*self._open)  # A call that its sender gave up on costs the same.
            finally:
                await runner.cleanup()
        if self._failure:
            raise ModelUnreachable(f"The model at {self.model.url} cannot be used: {self._failure}")

    async def _list_models(self, _):
        return web.json_response({"object": "list", "data": [{"id": self.model.name}]})

    async def _complete(self, http):
        request = {key: value for key, value in (await http.json()).items() if key not in _DROPPED}
        if len(self.calls) >= self.limits.calls:
            self.was_capped = True
            return _refusal("This task has used all of its calls.")
        request |= _SAMPLING | {"model": self.model.name, "max_tokens": self.limits.output_tokens}
        if request.get("stream"):
            request["stream_options"] = {"include_usage": True}
        self.calls.append(call := Call(request))
        self._open.add(forwarding := asyncio.create_task(self._forward(call)))
        return await asyncio.shield(forwarding)

    async def _forward(self, call):
        started = time.monotonic()
        try:
            async with self._http.post(f"{self.model.url}/chat/completions", json=call.request) as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            call.error = self._failure = str(error) or "it did not answer in time"
            return _refusal(call.error)
        call.seconds = time.monotonic() - started
        if response.ok:
            call.read(body, is_stream=response.content_type == "text/event-stream")
        else:
            call.error = f"{response.status} {body.decode(errors='replace')}"
            if response.status in (401, 402, 403, 404):
                self._failure = call.error
        return web.Response(status=response.status, body=body, content_type=response.content_type, charset="utf-8")


def _refusal(message):
    return web.json_response({"error": {"type": "invalid_request_error", "message": message}}, status=400)
