"""Reasoning and tool calls that a server left in a reply's text, because it did not recognise them.

An answer may also talk about such markup. It does so in code, or in the middle of a sentence.
"""

import re
from collections.abc import Collection

from msgspec.structs import replace

from botharness.core.regex import lazy_regex
from botharness.core.text import cut_from_prose, find_in_prose
from botharness.models import written_calls
from botharness.models.interface import Call, Reply

_THINK = "(?:seed:)?(?:think|thinking|thought)"
_OPEN = rf"<{_THINK}>|\[THINK\]|<\|channel>thought|(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>"
_CLOSE = rf"</{_THINK}>|\[/THINK\]|<channel\|>|<\|end\|><\|start\|>assistant(?:<\|channel\|>final<\|message\|>)?"
_OPENING = lazy_regex(_OPEN)
_CLOSING = lazy_regex(rf"""(?<![ "'“])(?:{_CLOSE})|(?:{_CLOSE})(?=\n)""")
_THOUGHT = lazy_regex(rf"(?ms)(?:\A\s*+(?:{_OPEN})|(?:^|(?<=think>))(?:{_OPEN})(?! ))(.*?)(?:{_CLOSE}|\Z)\s*")

#: How the common chat templates begin a call, unless a sentence goes on from there.
_CALL = lazy_regex(
    r"(?:<(?:\w{1,12}:)?tool_calls?>|<function=|<function_calls>|<invoke name=\"|\[TOOL_CALLS\]|<\|channel\|>commentary"
    r"|<\|(?:python_tag|tool_call\w{0,20})\|?>|<[|｜‖]{1,2}(?:DSML[|｜‖]|tool▁call))"
    r"""(?![.,;:!?)"'，。；：）”]| ?[一-鿿]| [a-z]{1,20}[ .,](?!\{|<arg_key>))"""
)
_STARTS_A_LINE = lazy_regex(r"(?:\A|\n) {0,3}\Z")
_ENDS_A_SENTENCE = lazy_regex(r"[.:!。：！] ?\Z")
_HALF_A_TAG = lazy_regex(r"(?:<\|channel[^\n]*|<(?:[^\s<>][^<>\n]*>?)?|\[[A-Z_/]*)\Z")
_LONGEST_TAG = 400


def separated(reply: Reply, tools: Collection[str]) -> Reply:
    """`tools` are the names that the request declared."""
    thought, text = _split_thought(reply.text)
    calls: list[Call] = []
    if tools and (start := _start_of_calls(text)) is not None:
        text, calls = text[:start].rstrip(), written_calls.tagged(text[start:])
    elif tools and not reply.calls and (bare := written_calls.bare(text, tools)):
        text, calls = "", bare
    if text == reply.text:
        return reply
    return replace(reply, text=text, reasoning=reply.reasoning + thought, calls=reply.calls or tuple(calls))


def visible(unfinished: str) -> str:
    """The part of a text that is still coming in which `separated` is likely to leave as text."""
    text = _split_thought(unfinished)[1]
    if text.lstrip().startswith(("{", "[{", "```json")):
        return ""
    found = next(find_in_prose(_CALL, text), None) or _HALF_A_TAG.search(text, max(0, len(text) - _LONGEST_TAG))
    return text[: found.start()] if found else text


def unopened_thought(text: str) -> re.Match[str] | None:
    """The end of reasoning whose opening tag the chat template wrote, so that nothing marks its start."""
    closing = None if text.lstrip().startswith("{") else next(find_in_prose(_CLOSING, text), None)
    return closing if closing and not _OPENING.search(text, 0, closing.start()) else None


def _split_thought(content: str) -> tuple[str, str]:
    first = ""
    if closing := unopened_thought(content):
        first, content = content[: closing.start()], content[closing.end() :].lstrip()
    text, thoughts = cut_from_prose(_THOUGHT, content)
    return first + "".join(each[1] for each in thoughts), text


def _start_of_calls(text: str) -> int | None:
    """In the middle of a line, markup is a call only if the text ends with it, whole or cut off."""
    end, last_closed = len(text.rstrip()), text.rfind("</")
    ends_in_markup = text.endswith((">", "}", "]"), 0, end)
    for found in find_in_prose(_CALL, text):
        start, before = found.start(), text[max(0, found.start() - 5) : found.start()]
        is_cut_off = last_closed < start and _ENDS_A_SENTENCE.search(before)
        if _STARTS_A_LINE.search(before) or is_cut_off or (ends_in_markup and found.end() < end):
            return start
    return None
