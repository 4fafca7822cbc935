"""One exchange with a Chat Completions server, in the dialect that it turns out to speak."""

import asyncio
import re
from dataclasses import replace

import aiohttp
import msgspec

from botharness.core.regex import lazy_regex
from botharness.models import faults
from botharness.models.chat_completions.framing import DONE, payloads
from botharness.models.chat_completions.request import encode
from botharness.models.chat_completions.response import Assembler
from botharness.models.interface import ModelError, OnProgress, Reply, Request, Route
from botharness.models.providers import Dialect
from botharness.models.server import Server

#: What each model's server has taught us by its refusals.
Dialects = dict[tuple[str, str], Dialect]

#: Credit that buys a shorter answer than this counts as none.
_LEAST_OUTPUT_TOKENS = 1000
#: Usage follows the finish reason, and a clean end after `[DONE]` lets the connection be used again.
_AFTER_FINISH_SECONDS, _AFTER_DONE_SECONDS = 30, 0.25
_ROLE_ORDER = lazy_regex(r"must alternate|unexpected role|successive (user|messages)", re.IGNORECASE)


class ChatCompletions(msgspec.Struct, frozen=True):
    server: Server
    route: Route
    usual_dialect: Dialect
    dialects: Dialects
    #: The server's name for the model, if it is not the Route's.
    served_as: str | None = None

    async def respond(self, request: Request, on_progress: OnProgress) -> Reply:
        model = (self.server.base_url, self.route.model)
        dialect = self.dialects.get(model, self.usual_dialect)
        route = msgspec.structs.replace(self.route, model=self.served_as or self.route.model)
        max_tokens = None  # Not remembered, as the balance changes.
        while True:
            assembler = Assembler(self.route.author)
            try:
                await self._stream(encode(request, route, dialect, max_tokens), assembler, on_progress)
                reply = assembler.reply()
            except ModelError as error:
                error.usage = assembler.usage
                if error.rejected_call is not None and request.tools:
                    return assembler.rejected(error.rejected_call, error.message)
                adapted = _adapted(dialect, error), _affordable(max_tokens, error)
                if assembler.progress or adapted == (dialect, max_tokens):
                    raise
                dialect, max_tokens = adapted
            else:
                self.dialects[model] = dialect
                return reply

    async def _stream(self, body: bytes, assembler: Assembler, on_progress: OnProgress) -> None:
        now, stall = asyncio.get_running_loop().time, self.server.patience
        async with self.server.open("POST", "chat/completions", body) as response:
            try:
                async with asyncio.timeout(stall) as deadline:
                    async for payload in payloads(response.content.iter_any()):
                        before = assembler.progress
                        assembler.add(payload)
                        if payload == DONE:
                            deadline.reschedule(now() + _AFTER_DONE_SECONDS)
                        elif assembler.progress != before:  # Keep-alives and empty chunks are no answer.
                            on_progress(assembler.calls, assembler.text)
                            deadline.reschedule(now() + (_AFTER_FINISH_SECONDS if assembler.is_finished else stall))
            except (TimeoutError, aiohttp.ClientError):
                if not assembler.is_finished:
                    raise


def _affordable(max_tokens: int | None, error: ModelError) -> int | None:
    """OpenRouter wants credit for the longest answer that a request allows. The limit only ever goes down."""
    fewer = (faults.affordable_output_in(error) or 0) * 9 // 10
    return min(fewer, max_tokens or fewer) if fewer >= _LEAST_OUTPUT_TOKENS else max_tokens


def _adapted(dialect: Dialect, error: ModelError) -> Dialect:
    """The dialect that avoids what the server complained of. Each change goes one way, so the tries are few."""
    said = error.message
    if error.code not in ("model-refused", "model-unavailable"):  # llama.cpp gives a template's complaint as a 500.
        return dialect
    if dialect.stream_options and ("stream_options" in said or "include_usage" in said):
        return replace(dialect, stream_options=False)
    if dialect.cache_marks and "cache_control" in said:
        return replace(dialect, cache_marks=False)
    if dialect.cache_key and "prompt_cache_key" in said:
        return replace(dialect, cache_key=False)
    if dialect.reasons == "if-asked" and "Reasoning is mandatory" in said:
        return replace(dialect, reasons="always")
    if "does not support thinking" in said:
        return replace(dialect, reasons="never")
    if not dialect.wants_reasoning and "reasoning_content" in said:
        return replace(dialect, wants_reasoning=True)
    if not dialect.alternates and _ROLE_ORDER.search(said):
        return replace(dialect, alternates=True)
    return dialect
