"""Has Pydantic AI and the SDK convert only what is new in a request, and fills in the rest from earlier ones.

Both would walk through every message and every tool's schema at each step, on the event loop. So they get one short
message in place of those that were sent before, and one tool in place of a known set. On its way out, the body gets
back the JSON that they made of those the first time.
"""

from typing import NamedTuple

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from botharness.core.records import encode_json
from botharness.models.interface import Reply, Request, UserMessage

#: By Pydantic AI's name for a vendor, the field of a body that holds the conversation. These are known to spell each
#: step the same, whatever comes before and after it.
CONVERSATION_FIELDS = {"anthropic": "messages", "openai": "input", "google": "contents"}

_STAND_IN = UserMessage("[The conversation so far, 5d1c0e7a9b]")
_MOST_TOOL_SETS = 32
_decode_fields = msgspec.json.Decoder(dict[str, Raw]).decode
_decode_items = msgspec.json.Decoder(list[Raw]).decode

#: The JSON of each set of tools that one model has accepted, the most recently used last.
ToolSets = dict[bytes, Raw]


class _Sent(NamedTuple):
    #: How many of our messages the items were made of.
    messages: int
    items: list[Raw]


class Reuse:
    """For one exchange: convert `shortened`, send its body `completed`, and `keep` that if the vendor takes it."""

    def __init__(self, request: Request, field: str, tool_sets: ToolSets) -> None:
        self._memo, self._field, self._tool_sets = request.memo, field, tool_sets
        self._messages = len(request.messages)  # The list may grow before the exchange ends.
        self._memo_key = request.system, bool(request.tools)
        self._tools_key = encode_json([request.tools, request.may_call])
        self._tools = tool_sets.get(self._tools_key)
        self._earlier: _Sent | None = request.memo.get(self._memo_key)
        self._outgoing: tuple[list[Raw], Raw | None] | None = None

        new = request.messages[self._earlier.messages :] if self._earlier else ()
        if not (new and isinstance(new[0], Reply)):  # Anything else would have to join the last item that was sent.
            self._earlier = None
        self.shortened = replace(
            request,
            messages=[_STAND_IN, *new] if self._earlier else request.messages,
            tools=request.tools[:1] if self._tools else request.tools,
        )

    def completed(self, body: bytes) -> bytes:
        fields = _decode_fields(body)
        items = [item.copy() for item in _decode_items(fields[self._field])]
        if self._earlier:  # Instructions may come before the stand-in, as they did before the first message.
            place = next(place for place, item in enumerate(items) if _STAND_IN.text.encode() in bytes(item))
            items = self._earlier.items + items[place + 1 :]
        if self._tools:
            fields["tools"] = self._tools
        self._outgoing = self._outgoing or (items, fields.get("tools"))
        return encode_json({**fields, self._field: items})

    def keep(self) -> None:
        if not self._outgoing:
            return
        items, tools = self._outgoing
        if b'"cache_control":' not in bytes(items[-1]):  # Such a mark moves on with each step.
            self._memo[self._memo_key] = _Sent(self._messages, items)
        if tools:
            self._tool_sets[self._tools_key] = self._tool_sets.pop(self._tools_key, tools).copy()
            if len(self._tool_sets) > _MOST_TOOL_SETS:
                del self._tool_sets[next(iter(self._tool_sets))]
