"""Reasoning and tool calls that a server left in a reply's text, because it did not recognise them."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from msgspec.structs import replace

from botharness.core.ids import new_id
from botharness.core.records import to_json
from botharness.core.text import find_in_prose
from botharness.models.history import short_id
from botharness.models.interface import Call, Reply

_OPENING = re.compile(r"\s*<(think|thinking|thought)>")
_CLOSING = re.compile(r"</(think|thinking|thought)>")
#: How the common chat templates begin a call.
_CALL = re.compile(
    r"<tool_calls?>|<function=|<function_calls>|<invoke name=|\[TOOL_CALLS\]|<\|python_tag\|>|<\|?tool_call[|_]"
    r"|<[|｜]+(?:DSML|tool▁call)|<\|channel\|>commentary|<minimax:tool_call>"
)
#: A call is at the start of its line or ends a sentence. Elsewhere the model is talking about the tag.
_BEFORE_A_CALL = re.compile(r"(?:^|[\n.:!。：！])[ \t]*\Z")
_XML_CALL = re.compile(r'<(?:function=|invoke name=")([\w.-]+)"?>(.*?)</(?:function|invoke)>', re.DOTALL)
_XML_ARGUMENT = re.compile(r'<parameter(?:=| name=")([\w.-]+)"?>\n?(.*?)\n?</parameter>', re.DOTALL)
_FENCED = re.compile(r"```(?:json)?\s*(.*?)\s*```", re.DOTALL)
_BETWEEN_CALLS = re.compile(r"(?:[\s,;\[\]]|</?tool_calls?>|TOOL_CALLS|<\|python_tag\|>)*")
_UNREADABLE = 'Your call came as text that could not be read. Make it again, with "arguments" as valid JSON.'
_decoder = json.JSONDecoder(strict=False)  # Models put real line breaks in strings.


def separated(reply: Reply, tools: Collection[str]) -> Reply:
    """`tools` are the names that the request declared."""
    thought, text = _split_thought(reply.text)
    calls: list[Call] = []
    if tools and (start := _start_of_calls(text)) is not None:
        text, calls = text[:start].rstrip(), list(_written_calls(text[start:])) or [_call("unnamed", None)]
    elif tools and not reply.calls and (bare := _bare_calls(text, tools)):
        text, calls = "", bare
    if text == reply.text:
        return reply
    return replace(reply, text=text, reasoning=reply.reasoning + thought, calls=reply.calls or tuple(calls))


def visible(unfinished: str) -> str:
    """The part of a text that is still coming in which `separated` is likely to leave as text."""
    text = _split_thought(unfinished)[1]
    if text.lstrip().startswith(("{", "[{", "```json")):
        return ""
    return re.sub(r"[<\[][^\s>\]]{0,24}\Z", "", text[: _start_of_calls(text)])


def _split_thought(content: str) -> tuple[str, str]:
    """The chat template may have written the opening tag itself."""
    opening, closing = _OPENING.match(content), _CLOSING.search(content)
    if opening and not closing:
        return content[opening.end() :], ""
    if closing and (opening or not (content.lstrip().startswith("{") or f"<{closing[1]}>" in content)):
        return content[opening.end() if opening else 0 : closing.start()], content[closing.end() :].lstrip()
    return "", content


def _start_of_calls(text: str) -> int | None:
    starts = (found.start() for found in find_in_prose(_CALL, text))
    return next((at for at in starts if _BEFORE_A_CALL.search(text, max(0, at - 20), at) or _has_call(text, at)), None)


def _has_call(text: str, start: int) -> bool:
    return any(not call.flaw for call in _written_calls(text[start:]))


def _written_calls(markup: str) -> Iterator[Call]:
    if in_xml := _XML_CALL.findall(markup):
        yield from (_call(name, dict(_XML_ARGUMENT.findall(body))) for name, body in in_xml)
        return
    objects, rest = _objects(markup)
    yield from (_call(str(each.get("name", "")), _arguments(each)) for each in objects)
    if objects and rest.startswith("{"):
        yield _call("unnamed", None)


def _bare_calls(text: str, tools: Collection[str]) -> list[Call]:
    """With no tag, only a text that is nothing but calls of declared tools counts. Other JSON may be an answer."""
    text = text.strip()
    objects, rest = _objects(fenced[1] if (fenced := _FENCED.fullmatch(text)) else text)
    if rest or not all(
        str(each.get("name")) in tools and each.keys() & {"arguments", "parameters"} for each in objects
    ):
        return []
    return [_call(each["name"], _arguments(each)) for each in objects]


def _objects(text: str) -> tuple[list[dict[str, Any]], str]:
    """The JSON objects with which a text starts, and what follows them."""
    objects, position = [], 0
    while (gap := _BETWEEN_CALLS.match(text, position)) and text.startswith("{", position := gap.end()):
        try:
            value, position = _decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            break
        objects.append(value)
    return objects, text[position:]


def _arguments(written: dict[str, Any]) -> object:
    return written.get("arguments", written.get("parameters")) or {}


def _call(name: str, arguments: object) -> Call:
    call_id = short_id(new_id())
    try:
        if arguments is not None:
            return Call.checked(call_id, name, to_json(arguments), cut_off=False)
    except UnicodeError:  # Half of a surrogate pair.
        pass
    return Call(call_id, "unnamed", "{}", _UNREADABLE)
