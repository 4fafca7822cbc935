"""Our messages as Pydantic AI's, and its response as our `Reply`."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, Literal

import msgspec
from pydantic_ai import messages as theirs
from pydantic_ai.usage import RequestUsage

from botharness.core.records import to_json
from botharness.models.interface import Call, Image, Message, Reply, ToolMessage, Usage, UserMessage
from botharness.models.surrogates import whole

#: No request shows it, and asking the clock for each part of a long history takes time.
_NEVER = datetime.fromtimestamp(0, UTC)


class _Block(msgspec.Struct, omit_defaults=True):
    """One part of a response, in `Reply.opaque`. Text and arguments are not repeated: the `Reply` holds them."""

    kind: Literal["thinking", "text", "tool-call"]
    id: str | None = None
    details: dict[str, Any] | None = None
    thought: str = ""
    signature: str | None = None
    length: int = 0


_decode_blocks = msgspec.json.Decoder(list[_Block]).decode


def history(messages: Sequence[Message], system: str) -> list[theirs.ModelMessage]:
    """`system` is Pydantic AI's name for the vendor. The history must have been `fitted` to the Route."""
    converted: list[theirs.ModelMessage] = []
    names: dict[str, str] = {}
    for from_model, run in groupby(messages, lambda message: isinstance(message, Reply)):
        said: list[theirs.ModelResponsePart] = []
        told: list[theirs.ModelRequestPart] = []
        for message in run:
            if isinstance(message, Reply):
                names |= {call.id: call.name for call in message.calls}
                said += _parts(message, system)
            elif isinstance(message, UserMessage):
                told.append(theirs.UserPromptPart(_content(message.text, message.images), timestamp=_NEVER))
            else:
                told.append(_result(message, names[message.call_id]))
        converted.append(
            theirs.ModelResponse(said, provider_name=system, timestamp=_NEVER)
            if from_model
            else theirs.ModelRequest(told)
        )
    return converted


def _result(result: ToolMessage, name: str) -> theirs.ToolReturnPart:
    text = result.content if result.content.strip() else "(empty)"
    return theirs.ToolReturnPart(name, _content(text, result.images), result.call_id, timestamp=_NEVER)


def _content(text: str, images: Sequence[Image]) -> str | list[str | theirs.BinaryContent]:
    if not images:
        return text
    return [text, *(theirs.BinaryContent(image.data, media_type=image.media_type) for image in images)]


def _parts(reply: Reply, system: str) -> Iterator[theirs.ModelResponsePart]:
    """In the order that the model wrote them, which its signatures vouch for."""
    text, calls = reply.text, iter(reply.calls)
    for block in _decode_blocks(reply.opaque) if reply.opaque else ():
        origin: dict[str, Any] = {"id": block.id, "provider_name": system, "provider_details": block.details}
        if block.kind == "thinking":
            yield theirs.ThinkingPart(block.thought, signature=block.signature, **origin)
        elif block.kind == "text":
            written, text = text[: block.length], text[block.length :]
            if written.strip():
                yield theirs.TextPart(written, **origin)
        elif call := next(calls, None):
            yield theirs.ToolCallPart(call.name, call.arguments, call.id, **origin)
    if text.strip():
        yield theirs.TextPart(text)
    yield from (theirs.ToolCallPart(call.name, call.arguments, call.id) for call in calls)


def reply(response: theirs.ModelResponse, author: str) -> Reply:
    blocks: list[_Block] = []
    texts: list[str] = []
    calls: list[Call] = []
    for part in response.parts:
        if isinstance(part, theirs.ThinkingPart):
            blocks.append(_Block("thinking", part.id, part.provider_details, whole(part.content), part.signature))
        elif isinstance(part, theirs.TextPart):
            texts.append(whole(part.content))
            blocks.append(_Block("text", part.id, part.provider_details, length=len(texts[-1])))
        elif isinstance(part, theirs.ToolCallPart):
            blocks.append(_Block("tool-call", part.id, part.provider_details))
            cut_off = response.finish_reason == "length" and part is response.parts[-1]
            calls.append(Call.checked(part.tool_call_id, part.tool_name, arguments_of(part), cut_off=cut_off))
    return Reply(
        text="".join(texts),
        calls=tuple(calls),
        reasoning="\n\n".join(block.thought for block in blocks if block.thought),
        author=author,
        usage=usage_of(response.usage),
        opaque=to_json(blocks) if any(block.kind == "thinking" or block.details for block in blocks) else None,
    )


def arguments_of(call: theirs.ToolCallPart) -> str:
    """As written. Pydantic AI's own accessors would fix or wrap what is not JSON."""
    if isinstance(call.args, str):
        return whole(call.args)
    return whole(json.dumps(call.args, ensure_ascii=False, separators=(",", ":"))) if call.args else ""


def usage_of(usage: RequestUsage) -> Usage | None:
    if not (usage.input_tokens or usage.output_tokens):
        return None
    return Usage(
        input=usage.input_tokens or None,
        cached_input=usage.cache_read_tokens,
        cache_write=usage.cache_write_tokens,
        output=usage.output_tokens,
    )
