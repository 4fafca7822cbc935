"""How the scripted model answers on each route: with some text, or with one tool call."""

import json
from collections.abc import Callable
from typing import NamedTuple

from aiohttp import web


class Call(NamedTuple):
    id: str
    name: str
    arguments: dict


def _chat_completions(said, tokens, is_streamed):
    message, finish = {"role": "assistant", "content": said}, "stop"
    if isinstance(said, Call):
        function = {"name": said.name, "arguments": json.dumps(said.arguments)}
        calls = [{"index": 0, "id": said.id, "type": "function", "function": function}]
        message, finish = {"role": "assistant", "tool_calls": calls}, "tool_calls"
    head = {"id": "chatcmpl", "object": "chat.completion", "created": 0, "model": "mock"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10}
    if not is_streamed:
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return web.json_response(head | {"choices": [choice], "usage": usage})
    head["object"] = "chat.completion.chunk"
    chunks = (
        {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
        {"choices": [], "usage": usage},
    )
    return _events([*(f"data: {json.dumps(head | chunk)}" for chunk in chunks), "data: [DONE]"])


def _anthropic(said, tokens, is_streamed):
    usage = {"input_tokens": tokens, "output_tokens": 10}
    message = {"id": "msg", "type": "message", "role": "assistant", "model": "claude", "content": [], "usage": usage}
    if isinstance(said, Call):
        block, stop = {"type": "tool_use", "id": said.id, "name": said.name, "input": {}}, "tool_use"
        whole, delta = (
            {"input": said.arguments},
            {"type": "input_json_delta", "partial_json": json.dumps(said.arguments)},
        )
    else:
        block, stop = {"type": "text", "text": ""}, "end_turn"
        whole, delta = {"text": said}, {"type": "text_delta", "text": said}
    if not is_streamed:
        return web.json_response(message | {"content": [block | whole], "stop_reason": stop})
    return _named_events(
        {
            "message_start": {"message": message},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": stop}, "usage": usage},
            "message_stop": {},
        }
    )


def _responses(said, tokens, is_streamed):
    if isinstance(said, Call):
        arguments = json.dumps(said.arguments)
        item = {"type": "function_call", "id": f"fc_{said.id}", "call_id": said.id, "name": said.name, "arguments": ""}
        done, place = item | {"arguments": arguments}, {"item_id": item["id"], "output_index": 0}
        middle = {
            "response.function_call_arguments.delta": place | {"delta": arguments},
            "response.function_call_arguments.done": place | {"arguments": arguments},
        }
    else:
        part = {"type": "output_text", "text": said, "annotations": []}
        item = {"type": "message", "id": f"msg_{tokens}", "role": "assistant", "content": []}
        done, place = item | {"content": [part]}, {"item_id": item["id"], "output_index": 0, "content_index": 0}
        middle = {
            "response.content_part.added": place | {"part": part | {"text": ""}},
            "response.output_text.delta": place | {"delta": said, "logprobs": []},
            "response.output_text.done": place | {"text": said, "logprobs": []},
            "response.content_part.done": place | {"part": part},
        }
    done["status"] = "completed"
    usage = {"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}
    usage |= {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
    head = {"id": "resp", "object": "response", "created_at": 0, "model": "gpt", "status": "in_progress", "output": []}
    whole = head | {"status": "completed", "output": [done], "usage": usage}
    if not is_streamed:
        return web.json_response(whole)
    events = {
        "response.created": {"response": head},
        "response.output_item.added": {"output_index": 0, "item": item | {"status": "in_progress"}},
        **middle,
        "response.output_item.done": {"output_index": 0, "item": done},
        "response.completed": {"response": whole},
    }
    return _named_events({kind: rest | {"sequence_number": n} for n, (kind, rest) in enumerate(events.items())})


def _gemini(said, tokens, is_streamed):
    part = {"functionCall": {"name": said.name, "args": said.arguments}} if isinstance(said, Call) else {"text": said}
    response = {
        "candidates": [{"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "candidatesTokenCount": 10, "totalTokenCount": tokens + 10},
        "modelVersion": "gemini",
    }
    return _events([f"data: {json.dumps(response)}"]) if is_streamed else web.json_response(response)


def _named_events(events):
    return _events(f"event: {kind}\ndata: {json.dumps({'type': kind, **rest})}" for kind, rest in events.items())


def _events(events):
    return web.Response(text="".join(f"{event}\n\n" for event in events), content_type="text/event-stream")


class Wire(NamedTuple):
    #: The model that every contestant names. On a vendor's route it is a real one, as clients decide much by the name.
    model_name: str
    path: str
    respond: Callable


WIRES = {
    "compatible": Wire("mock", "/text/v1/chat/completions", _chat_completions),
    "anthropic": Wire("claude-sonnet-5-6", "/text/v1/messages", _anthropic),
    "openai": Wire("gpt-6.2-sol", "/text/v1/responses", _responses),
    "gemini": Wire("gemini-3.8-flash", "/text/{folder:.*}v1beta/models/{model}:{method}", _gemini),
}
