"""A request as the scripted model received it."""

import html
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import takewhile
from typing import Any

import msgspec

_TAGGED = re.compile(r"<(inbox-item|host-note)([^>]*)>\n(.*?)\n</\1>", re.DOTALL)
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_BOT_NAME = re.compile(r"^Your name: (.+)$", re.MULTILINE)


class ModelRequest:
    def __init__(self, content: bytes, headers: Mapping[str, str]) -> None:
        self.size = len(content)
        self.headers = headers
        self.body: dict[str, Any] = msgspec.json.decode(content)
        self.messages: list[dict[str, Any]] = self.body["messages"]
        self.tools: list[str] = [tool["function"]["name"] for tool in self.body.get("tools", ())]

    @property
    def is_assignment(self) -> bool:
        return "report_to_orchestrator" in self.tools

    @property
    def bot_name(self) -> str | None:
        """Of the Bot whose Orchestrator asks. None for a worker or a summary."""
        found: list[str] = _BOT_NAME.findall(_content(self.messages[0]))
        return found[-1] if found else None

    @cached_property
    def text(self) -> str:
        """The content of every message."""
        return "\n".join(map(_content, self.messages))

    @property
    def input(self) -> str:
        """What the model has been told since it last answered."""
        return "\n".join(self._unanswered("user"))

    @property
    def items(self) -> list[dict[str, str]]:
        """An Orchestrator's `input`, as `items_in` gives it."""
        return [item for message in self._unanswered("user") for item in items_in(message)]

    @property
    def said(self) -> list[str]:
        """The bodies of the `items` that the Human wrote in the DM."""
        return [item["body"] for item in self.items if item["kind"] == "human-dm"]

    @property
    def results(self) -> list[str]:
        """The results of the calls in its last answer."""
        return self._unanswered("tool")

    def defect(self) -> str | None:
        """What a strict provider would refuse in this history."""
        due: list[str] = []
        for message in self.messages:
            if due or message["role"] == "tool":
                if not due or message.get("tool_call_id") != due.pop(0):
                    return "Calls and results do not pair up."
                continue
            calls = message.get("tool_calls", ())
            if message["role"] == "assistant" and not (calls or message.get("content")):
                return "An assistant message is empty."
            if not all(_is_object(call["function"]["arguments"]) for call in calls):
                return "A call's arguments are not a JSON object."
            due = [call["id"] for call in calls]
        return "The last calls have no results." if due else None

    def _unanswered(self, role: str) -> list[str]:
        newest_first = takewhile(lambda message: message["role"] != "assistant", reversed(self.messages))
        return [_content(message) for message in newest_first if message["role"] == role][::-1]


def items_in(message: str) -> Iterator[dict[str, str]]:
    """Each inbox item's attributes and `body`, in order. A note from the Host is of the `kind` host-note.

    A plain message in the Human's DM is shown without a tag, so it has no `id` or `channel`.
    """
    for tag, head, body in _TAGGED.findall(message):
        yield {"kind": tag, **{name: html.unescape(value) for name, value in _ATTRIBUTE.findall(head)}, "body": body}
    if plain := _TAGGED.sub("", message).strip():
        yield {"kind": "human-dm", "body": plain}


def _content(message: dict[str, Any]) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _is_object(arguments: str) -> bool:
    try:
        return isinstance(msgspec.json.decode(arguments), dict)
    except msgspec.DecodeError:
        return False
