"""One exchange with a Chat Completions server, in the dialect that it turns out to speak."""

import asyncio
import re
from dataclasses import replace

import aiohttp
import msgspec

from botharness.models.chat_completions.framing import DONE, payloads
from botharness.models.chat_completions.request import encode
from botharness.models.chat_completions.response import Assembler
from botharness.models.interface import ModelError, OnProgress, Reply, Request, Route
from botharness.models.providers import Dialect
from botharness.models.server import SILENCE_SECONDS, Server

#: What each model's server has taught us by its refusals.
Dialects = dict[tuple[str, str], Dialect]

#: Keep-alive comments and empty chunks do not count as an answer.
STALL_SECONDS: float = SILENCE_SECONDS
#: Usage follows the finish reason, and a clean end after `[DONE]` lets the connection be used again.
_AFTER_FINISH_SECONDS, _AFTER_DONE_SECONDS = 30, 0.25
_ROLE_ORDER = re.compile(r"must alternate|unexpected role|successive (user|messages)", re.IGNORECASE)


class ChatCompletions(msgspec.Struct, frozen=True):
    server: Server
    route: Route
    usual_dialect: Dialect
    dialects: Dialects

    async def respond(self, request: Request, on_progress: OnProgress) -> Reply:
        model = (self.server.base_url, self.route.model)
        dialect = self.dialects.get(model, self.usual_dialect)
        while True:
            assembler = Assembler(self.route.author)
            try:
                await self._stream(encode(request, self.route, dialect), assembler, on_progress)
                reply = assembler.reply()
            except ModelError as error:
                error.usage = assembler.usage
                if assembler.progress or (adapted := _adapted(dialect, error)) == dialect:
                    raise
                dialect = adapted
            else:
                self.dialects[model] = dialect
                return reply

    async def _stream(self, body: bytes, assembler: Assembler, on_progress: OnProgress) -> None:
        now = asyncio.get_running_loop().time
        async with self.server.open("POST", "chat/completions", body) as response:
            try:
                async with asyncio.timeout(STALL_SECONDS) as deadline:
                    async for payload in payloads(response.content.iter_any()):
                        before = assembler.progress
                        if assembler.add(payload):
                            on_progress(assembler.calls, assembler.text)
                        if payload == DONE:
                            deadline.reschedule(now() + _AFTER_DONE_SECONDS)
                        elif assembler.progress != before:
                            patience = _AFTER_FINISH_SECONDS if assembler.is_finished else STALL_SECONDS
                            deadline.reschedule(now() + patience)
            except (TimeoutError, aiohttp.ClientError):
                if not assembler.is_finished:
                    raise


def _adapted(dialect: Dialect, error: ModelError) -> Dialect:
    """The dialect that avoids what the server complained of. Each change goes one way, so the tries are few."""
    said = error.message
    if error.code not in ("model-refused", "model-unavailable"):  # llama.cpp gives a template's complaint as a 500.
        return dialect
    if dialect.stream_options and ("stream_options" in said or "include_usage" in said):
        return replace(dialect, stream_options=False)
    if dialect.cache_marks and "cache_control" in said:
        return replace(dialect, cache_marks=False)
    if not dialect.wants_reasoning and "reasoning_content" in said:
        return replace(dialect, wants_reasoning=True)
    if not dialect.alternates and _ROLE_ORDER.search(said):
        return replace(dialect, alternates=True)
    return dialect
