"""The shapes of a Chat Completions response, wide enough for what real servers send."""

from typing import Any

import msgspec

from botharness.models.interface import Usage


class Function(msgspec.Struct):
    name: str | None = None
    arguments: Any = None


class CallDelta(msgspec.Struct):
    index: int | None = None
    id: str | int | None = None
    function: Function | None = None
    #: Gemini's signature.
    extra_content: dict[str, Any] | None = None


class Part(msgspec.Struct):
    type: str = "text"
    text: str | None = None
    thinking: "str | list[Part] | None" = None


class Delta(msgspec.Struct):
    content: str | list[Part] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    #: OpenRouter's signed or encrypted reasoning.
    reasoning_details: list[dict[str, Any]] | None = None
    tool_calls: list[CallDelta] | None = None
    function_call: Function | None = None


class _InputDetails(msgspec.Struct):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None


class _CostDetails(msgspec.Struct):
    upstream_inference_cost: float | None = None


class Counts(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _InputDetails | None = None
    prompt_cache_hit_tokens: int | None = None
    cached_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    #: OpenRouter's charge. With the person's own key for the vendor, it is only a fee on top of the vendor's.
    cost: Any = None
    is_byok: bool | None = None
    cost_details: _CostDetails | None = None

    def after(self, earlier: Usage | None) -> Usage | None:
        """Counts are running totals. A server that does not count sends zeros."""
        if not (self.prompt_tokens or self.completion_tokens):
            return earlier
        known, details = earlier or Usage(), self.prompt_tokens_details or _InputDetails()
        output = self.completion_tokens
        if output is not None and self.prompt_tokens and self.total_tokens:
            output = max(output, self.total_tokens - self.prompt_tokens)  # xAI and Gemini leave reasoning out of it.
        cached = _first(details.cached_tokens, self.prompt_cache_hit_tokens, self.cached_tokens, known.cached_input)
        return Usage(
            input=self.prompt_tokens or known.input,
            cached_input=cached,
            cache_write=_first(details.cache_write_tokens, self.cache_creation_input_tokens, known.cache_write),
            output=_first(output, known.output),
            dollars=self.cost + self._vendors_charge() if isinstance(self.cost, int | float) else known.dollars,
        )

    def _vendors_charge(self) -> float:
        return (self.is_byok and self.cost_details and self.cost_details.upstream_inference_cost) or 0.0


class Choice(msgspec.Struct):
    delta: Delta | None = None
    #: In a response that was not streamed.
    message: Delta | None = None
    finish_reason: str | None = None
    usage: Counts | None = None
    error: Any = None


class _Groq(msgspec.Struct):
    usage: Counts | None = None


class Chunk(msgspec.Struct):
    object: str | None = None
    choices: list[Choice] | None = None
    usage: Counts | None = None
    x_groq: _Groq | None = None
    error: Any = None


class Signed(msgspec.Struct, omit_defaults=True):
    """What `Reply.opaque` holds."""

    details: list[dict[str, Any]] = []
    #: By the position of the call.
    extras: dict[int, dict[str, Any]] = {}


decode = msgspec.json.Decoder(Chunk, strict=False).decode


def _first(*counts: int | None) -> int | None:
    return next((count for count in counts if count is not None), None)
