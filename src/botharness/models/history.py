"""Makes a history that any mix of models wrote acceptable to the one that reads it next.

What a message becomes depends only on those before it, so a growing history keeps its start, and caches stay warm.
"""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from botharness.core.regex import lazy_regex
from botharness.models import schemas
from botharness.models.interface import Message, ModelError, Reply, Request, ToolMessage, UserMessage

_UNSEEN = "\n[An image is left out here, because this model did not accept it.]"
_SHORT_ID = lazy_regex(r"[a-zA-Z0-9]{9}")
_NOT_IN_A_NAME = lazy_regex(r"[^a-zA-Z0-9_-]")
_ABOUT_IMAGES = lazy_regex(r"image|vision|multi-?modal|mmproj", re.IGNORECASE)
_ABOUT_TOOLS = lazy_regex(r"schema|grammar|\btools\b|function_?declarations|\$ref", re.IGNORECASE)
_ABOUT_REASONING = lazy_regex(r"signature|encrypted|thinking`? block|reasoning.*item|item.*reasoning", re.IGNORECASE)


def fitted(request: Request, author: str, *, short_ids: bool, refused: frozenset[int]) -> Request:
    """`refused` holds the fingerprints of the images, opaque reasoning and tools that this model would not take."""
    fitting = request.memo.setdefault((author, short_ids, refused), _Fitting(author, short_ids, refused))
    for message in request.messages[fitting.seen :]:
        fitting.add(message)
    tools = [schemas.simplified(spec) if hash(spec.name) in refused else spec for spec in request.tools]
    return replace(request, messages=fitting.messages, tools=tools, memo=fitting.memo)


class _Fitting:
    def __init__(self, author: str, short_ids: bool, refused: frozenset[int]) -> None:
        self.seen = 0
        self.messages: list[Message] = []
        self.memo: dict[object, Any] = {}
        self._author, self._short_ids, self._refused = author, short_ids, refused
        self._used: set[str] = set()
        self._renamed: dict[str, str] = {}

    def add(self, message: Message) -> None:
        self.seen += 1
        if isinstance(message, ToolMessage):
            self.messages.append(self._result(message))
        elif isinstance(message, Reply):
            if message.calls or message.text.strip():  # Strict servers refuse an empty assistant message.
                self.messages.append(self._reply(message))
        elif self._has_refused_image(message):
            self.messages.append(UserMessage(message.text + _UNSEEN))
        elif message.text.strip():
            self.messages.append(message)

    def _reply(self, reply: Reply) -> Reply:
        foreign = reply.author != self._author
        if foreign or (reply.opaque and hash(reply.opaque) in self._refused):
            reply = replace(reply, opaque=None)
        if reply.reasoning and reply.author.partition(":")[0] != self._author.partition(":")[0]:
            reply = replace(reply, reasoning="")
        self._renamed = {}
        for call in reply.calls:
            if foreign or call.id in self._used or (self._short_ids and not _SHORT_ID.fullmatch(call.id)):
                self._renamed[call.id] = short_id(f"{len(self.messages)}:{call.id}")
            self._used.add(call.id)
        if self._renamed or any(call.name != _plain(call.name) for call in reply.calls):
            calls = (replace(c, id=self._renamed.get(c.id, c.id), name=_plain(c.name)) for c in reply.calls)
            reply = replace(reply, calls=tuple(calls))
        return reply

    def _result(self, result: ToolMessage) -> ToolMessage:
        if result.call_id in self._renamed:
            result = replace(result, call_id=self._renamed[result.call_id])
        if self._has_refused_image(result):
            result = replace(result, content=result.content + _UNSEEN, images=())
        return result

    def _has_refused_image(self, message: UserMessage | ToolMessage) -> bool:
        return any(hash(image) in self._refused for image in message.images)


def short_id(seed: str) -> str:
    """Nine letters and digits, the one form of call id that every provider takes."""
    return sha256(seed.encode()).hexdigest()[:9]


def suspects(request: Request, error: ModelError, refused: set[int]) -> set[int]:
    """The fingerprints of what may have caused `error` and can be done without, besides those already `refused`.

    The images are blamed, not the model, so that one damaged file does not leave a sighted model blind.
    """
    if error.code in ("model-auth", "model-balance", "model-busy", "context-overflow"):
        return set()
    if not error.transient and _ABOUT_REASONING.search(error.message) and (signed := set(_signed(request.messages))):
        return signed
    names = [spec.name for spec in request.tools if schemas.is_foreign(spec) and hash(spec.name) not in refused]
    tools = {hash(name) for name in [name for name in names if name in error.message] or names}
    if tools and _ABOUT_TOOLS.search(error.message):
        return tools
    images = {hash(image) for each in request.messages if not isinstance(each, Reply) for image in each.images}
    if error.code == "model-refused":
        return images or tools
    return images if _ABOUT_IMAGES.search(error.message) else set()


def _plain(name: str) -> str:
    """A model can call anything, but vendors refuse a history with any other kind of name."""
    return _NOT_IN_A_NAME.sub("_", name)[:64]


def _signed(messages: Sequence[Message]) -> Iterator[int]:
    return (hash(message.opaque) for message in messages if isinstance(message, Reply) and message.opaque)
