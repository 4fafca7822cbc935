"""A `Request` as Chat Completions JSON. The same history always gives the same bytes, which keeps caches warm."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any, assert_never

import msgspec

from botharness.core.records import encode_json
from botharness.models.chat_completions.chunks import Signed
from botharness.models.interface import Image, Message, Reply, Request, Route, ToolMessage, UserMessage
from botharness.models.providers import Dialect

Json = dict[str, Any]


def encode(request: Request, route: Route, dialect: Dialect, max_tokens: int | None = None) -> bytes:
    """The history must have been `fitted` to the Route."""
    any_model = route.model == "openrouter/auto"
    settled, rest = ([], request.messages) if dialect.alternates or any_model else _split(request, dialect)
    messages = [{"role": "system", "content": request.system}, *_messages(rest, dialect)]
    if dialect.alternates:
        messages = _alternating(messages, filler=_reply(Reply("Noted."), dialect))
    if dialect.cache_marks and ("claude" in route.model or any_model):
        # If the router picks Gemini, a mark at the very end has the prompt billed twice, and one on a result is unused.
        markable = (
            [each for each in messages[:-1] if each["content"] and each["role"] != "tool"] if any_model else messages
        )
        for message in (messages[0], *markable[-1:]):  # Claude caches only up to a mark. Other models need none.
            if message["content"]:
                message["content"] = _parts(message["content"])
                message["content"][-1]["cache_control"] = {"type": "ephemeral"}

    body: Json = {"model": route.model, "stream": True, **_effort(route.effort, dialect)}
    if dialect.stream_options:
        body["stream_options"] = {"include_usage": True}
    if dialect.cache_key:
        body["prompt_cache_key"] = request.cache_key
    if max_tokens:
        body["max_tokens"] = max_tokens
    if request.tools and request.may_call:
        body["tools"] = [{"type": "function", "function": spec} for spec in request.tools]
    return encode_json(body | {"messages": [messages[0], *settled, *messages[1:]]})


def _split(request: Request, dialect: Dialect) -> tuple[list[msgspec.Raw], Sequence[Message]]:
    """The messages before the last step, as JSON that is made once, and the rest."""
    count, settled = request.memo.get(dialect, (0, []))
    new = request.messages[count:]
    last = next((place for place in reversed(range(len(new))) if not isinstance(new[place], ToolMessage)), 0)
    settled = settled + [msgspec.Raw(encode_json(each)) for each in _messages(new[:last], dialect)]
    request.memo[dialect] = count + last, settled
    return settled, new[last:]


def _effort(effort: str | None, dialect: Dialect) -> Json:
    if not effort or dialect.reasons == "never":
        return {}
    if effort == "none" and dialect.reasons == "always":
        effort = "low"
    match dialect.effort_style:
        case "plain":
            return {"reasoning_effort": effort}
        case "openrouter":
            return {"reasoning": {"effort": effort}}
        case "deepseek" if effort == "none":
            return {"thinking": {"type": "disabled"}}
        case "deepseek":
            return {"thinking": {"type": "enabled"}, "reasoning_effort": effort}
        case _:
            assert_never(dialect.effort_style)


def _messages(messages: Sequence[Message], dialect: Dialect) -> Iterator[Json]:
    """A tool message holds text alone, so the images of a step follow its last result in a user message."""
    shown: list[Json] = []
    for message in messages:
        if shown and not isinstance(message, ToolMessage):
            yield {"role": "user", "content": shown}
            shown = []
        match message:
            case UserMessage(images=images) if images:
                yield {"role": "user", "content": [*_parts(message.text), *map(_image, images)]}
            case UserMessage():
                yield {"role": "user", "content": message.text}
            case ToolMessage():
                yield {"role": "tool", "tool_call_id": message.call_id, "content": message.content}
                if message.images:
                    shown += [*_parts(f"From the result of call {message.call_id}:"), *map(_image, message.images)]
            case Reply():
                yield _reply(message, dialect)
            case _:
                assert_never(message)
    if shown:
        yield {"role": "user", "content": shown}


def _reply(reply: Reply, dialect: Dialect) -> Json:
    message: Json = {"role": "assistant", "content": reply.text}
    if reply.calls:
        message["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in reply.calls
        ]
    if dialect.wants_reasoning:
        message["reasoning_content"] = reply.reasoning
    if reply.opaque:
        signed = msgspec.json.decode(reply.opaque, type=Signed)
        if signed.details:
            message["reasoning_details"] = signed.details
        for position, call in enumerate(message.get("tool_calls", ())):
            if position in signed.extras:
                call["extra_content"] = signed.extras[position]
    return message


def _image(image: Image) -> Json:
    url = f"data:{image.media_type};base64,{b64encode(image.data).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _parts(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _alternating(messages: list[Json], filler: Json) -> list[Json]:
    turns = messages[:1]
    for message in messages[1:]:
        last = turns[-1]
        if message["role"] == last["role"] == "user":
            first, second = last["content"], message["content"]
            plain = isinstance(first, str) and isinstance(second, str)
            last["content"] = f"{first}\n\n{second}" if plain else _parts(first) + _parts(second)
            continue
        if message["role"] == "user" and last["role"] == "tool":
            turns.append(filler)
        turns.append(message)
    return turns
