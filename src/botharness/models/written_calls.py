"""Reads calls in the notations of the common chat templates: one JSON object each, or a name and then its arguments."""

import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from botharness.core.ids import new_id
from botharness.core.records import to_json
from botharness.core.regex import lazy_regex
from botharness.models.history import short_id
from botharness.models.interface import Call

#: DeepSeek puts this in each tag of what is otherwise the usual XML.
_DSML = lazy_regex(r"(?<=[</])[|｜‖]{1,2}DSML[|｜‖]{1,2}")
_BETWEEN = lazy_regex(r"(?:[\s,;\[\]]|TOOL_CALLS|```(?:json)?|<(?!tool_response)[^<>\s=]{1,40}>|function(?=<｜))*+")
_NAME = lazy_regex(
    r'(?:<function=|<invoke name="|commentary to=)?(?:functions\.)?([\w.-]++)(?::\d+)?"?>?'
    r"(?:\s|\[ARGS\]|<[|｜][^<>]{1,40}>|(?:```)?json)*+"
)
_ARGUMENT = lazy_regex(
    r'(?s)<parameter(?:=| name=")([\w.-]++)[^<>]*>\n?(.*?)\n?</parameter>\s*'
    r"|<arg_key>([\w.-]+)</arg_key>\s*<arg_value>(.*?)</arg_value>\s*"
)
_END_OF_CALL = lazy_regex(r"</(?:function|invoke|tool_call)>")
_UNREADABLE = 'Your call came as text that could not be read. Make it again, with "arguments" as valid JSON.'
_decoder = json.JSONDecoder(strict=False)  # Models put real line breaks in strings.


def tagged(markup: str) -> list[Call]:
    """For text that starts with a call's tag. What cannot be read becomes a call that is refused."""
    calls, rest = _read(_DSML.sub("", markup))
    is_broken = not calls or rest.startswith(("{", "<function=", "<invoke "))
    return [*calls, Call(short_id(new_id()), "unnamed", "{}", _UNREADABLE)] if is_broken else calls


def bare(text: str, tools: Collection[str]) -> list[Call]:
    """With no tag, only a text that is nothing but calls of declared tools counts. Other JSON may be an answer."""
    if not (text.lstrip().startswith(("{", "[", "```")) and ('"arguments"' in text or '"parameters"' in text)):
        return []
    calls, rest = _read(text)
    return calls if not rest and all(call.name in tools for call in calls) else []


def _read(markup: str) -> tuple[list[Call], str]:
    """The calls with which a text starts, and what follows them."""
    calls, position = [], 0
    with suppress(ValueError, RecursionError):
        while gap := _BETWEEN.match(markup, position):
            position = gap.end()
            name, arguments, end = _one(markup, position)
            calls.append(Call.checked(short_id(new_id()), name, to_json(arguments), cut_off=False))
            position = end
    return calls, markup[position:]


def _one(markup: str, position: int) -> tuple[str, object, int]:
    """A call's name, its arguments and its end. Raises `ValueError` if none starts here."""
    if markup.startswith("{", position):
        written, end = _decoder.raw_decode(markup, position)
        if isinstance(name := written.get("name"), str) and name.isprintable():
            return name, written.get("arguments", written.get("parameters")) or {}, end
    elif named := _NAME.match(markup, position):
        if markup.startswith("{", position := named.end()):
            return named[1], *_decoder.raw_decode(markup, position)
        arguments: dict[str, Any] = {}
        while found := _ARGUMENT.match(markup, position):
            arguments[found[1] or found[3]], position = found[2] if found[1] else found[4], found.end()
        if closed := _END_OF_CALL.match(markup, position):
            return named[1], arguments, closed.end()
    raise ValueError
