"""One streamed exchange with a vendor."""

import asyncio
import logging
import ssl
from collections.abc import Callable
from typing import Any, cast

from msgspec.structs import replace
from pydantic_ai import exceptions
from pydantic_ai import messages as theirs
from pydantic_ai.direct import model_request_stream
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.settings import ModelSettings, ThinkingLevel
from pydantic_ai.tools import ToolDefinition

from botharness.core.sentences import Sentence
from botharness.models import faults, surrogates
from botharness.models.interface import ModelError, OnProgress, PartialCall, Reply, Request, Route
from botharness.models.server import Server
from botharness.models.vendors import messages, transport
from botharness.models.vendors.reuse import CONVERSATION_FIELDS, Reuse, ToolSets

logger = logging.getLogger(__name__)

_CODES: dict[type[Exception], str] = {
    exceptions.ModelContextWindowExceededError: "context-overflow",
    exceptions.ModelAuthenticationError: "model-auth",
    exceptions.ModelNotFoundError: "model-not-found",
    exceptions.ModelRateLimitError: "model-busy",
}


class VendorModel:
    def __init__(self, server: Server, route: Route, model: Model, settings: ModelSettings) -> None:
        self.context_tokens = model.context_window
        self._server = server
        self._author = route.author
        self._model = model
        self._settings = settings.copy()
        self._tool_sets: ToolSets = {}
        if route.effort:
            self._settings["thinking"] = cast(ThinkingLevel, route.effort != "none" and route.effort)

    async def respond(self, request: Request, on_progress: OnProgress) -> Reply:
        if not (field := CONVERSATION_FIELDS.get(self._model.system)):
            return await self._exchange(request, on_progress, None)
        reuse = Reuse(replace(request, memo=request.memo.setdefault(self, {})), field, self._tool_sets)
        reply = await self._exchange(reuse.shortened, on_progress, reuse.completed)
        reuse.keep()
        return reply

    async def _exchange(
        self, request: Request, on_progress: OnProgress, rewrite: Callable[[bytes], bytes] | None
    ) -> Reply:
        history = messages.history(request.messages, self._model.system)
        parameters, settings = self._parameters(request)
        stream: StreamedResponse | None = None
        stall = 2 * self._server.patience  # These models can think for minutes and show nothing but keep-alives.
        try:
            async with (
                transport.exchange(rewrite),
                asyncio.timeout(stall) as deadline,
                model_request_stream(
                    self._model, history, model_settings=settings, model_request_parameters=parameters, instrument=False
                ) as stream,
            ):
                calls: dict[int, PartialCall] = {}
                text: list[str] = []
                async for event in stream:
                    deadline.reschedule(asyncio.get_running_loop().time() + stall)
                    _add(event, calls, text)
                    on_progress(list(calls.values()), text)
            return messages.reply(_whole(stream.get()), self._author)
        except Exception as cause:  # Whatever a vendor's bytes make its SDK raise is that vendor's fault.
            error = self._fault(cause)
            error.usage = messages.usage_of(stream.usage) if stream else None
            raise error from None

    def _parameters(self, request: Request) -> tuple[ModelRequestParameters, ModelSettings]:
        settings = self._settings
        if self._model.system in ("openai", "openai-codex"):
            settings = settings | cast(ModelSettings, {"openai_prompt_cache_key": request.cache_key})
        parameters = ModelRequestParameters(
            instruction_parts=[theirs.InstructionPart(request.system)] if request.system else [],
            function_tools=[
                ToolDefinition(
                    name=tool.name, description=tool.description, parameters_json_schema=tool.parameters, strict=False
                )
                for tool in request.tools
            ],
        )
        if request.tools and not request.may_call:
            settings = settings | {"tool_choice": "none"}  # Caches and signatures start with the tools, so those stay.
        elif not request.tools and "cache" in settings:
            settings = settings | {"cache": False}  # Nothing follows a summary, and writing to the cache costs more.
        return parameters, settings

    def _fault(self, cause: Exception) -> ModelError:
        address = self._server.base_url
        match cause:
            case ModelError():
                return cause
            case _ if _is_untrusted(cause):
                return faults.untrusted(address)
            case TimeoutError() | exceptions.ModelTimeoutError():
                return faults.stalled(address)
            case exceptions.ModelConnectionError() if not cause.in_stream:
                return faults.unreachable(address, proxied=bool(self._server.proxy))
            case exceptions.ContentFilterError():
                return faults.filtered(cause.message)
            case exceptions.ModelAPIError() if "the grant was rejected" in cause.message:  # It has no type of its own.
                return ModelError(
                    "model-auth", Sentence("The sign-in has ended. Sign in again in Settings, under Model.")
                )
            case exceptions.ModelAPIError():
                return _reported(cause)
            case exceptions.UserError():
                return faults.fault("model-refused", None, cause.message)
        logger.warning("%s raised %s", self._author, type(cause).__name__)  # Its text may quote a secret.
        return faults.broken(
            Sentence("The response from {address} could not be read: {cause!r}", address=address, cause=cause)
        )


def _is_untrusted(error: BaseException | None) -> bool:
    return error is not None and (isinstance(error, ssl.SSLCertVerificationError) or _is_untrusted(error.__cause__))


def _reported(error: exceptions.ModelAPIError) -> ModelError:
    status, wait = None, error.retry_after
    if isinstance(error, exceptions.ModelHTTPError):
        status, wait = error.status_code, faults.retry_after_in(error.headers or {}) or wait
    detail = faults.detail_of(faults.unwrapped(error.body or error.message))
    if isinstance(error, exceptions.ModelQuotaExceededError):
        return faults.exhausted(status, detail, wait)
    if code := next((code for kind, code in _CODES.items() if isinstance(error, kind)), None):
        return faults.fault(code, status, detail, wait)
    if not status or status < 400:
        status = 400 if isinstance(error, exceptions.ModelRequestRejectedError) else None
    return faults.classify(status, detail, wait)


def _add(event: theirs.ModelResponseStreamEvent, calls: dict[int, PartialCall], text: list[str]) -> None:
    match event:
        case (
            theirs.PartStartEvent(part=theirs.TextPart(content=more))
            | theirs.PartDeltaEvent(delta=theirs.TextPartDelta(content_delta=more))
        ):
            text.append(surrogates.whole(more))
        case theirs.PartStartEvent(index=index, part=theirs.ToolCallPart() as part):
            calls[index] = PartialCall(part.tool_call_id, part.tool_name, messages.arguments_of(part))
        case theirs.PartDeltaEvent(index=index, delta=theirs.ToolCallPartDelta(args_delta=str(more))) if index in calls:
            calls[index].arguments += surrogates.whole(more)


def _whole(response: theirs.ModelResponse) -> theirs.ModelResponse:
    details: dict[str, Any] = response.provider_details or {}
    if response.finish_reason == "content_filter":
        raise faults.filtered(str(details.get("refusal") or ""))
    if response.finish_reason == "error" or not (response.finish_reason or details.get("finish_reason")):
        raise faults.broke_off()
    return response
