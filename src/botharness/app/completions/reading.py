"""What a chat request has to say to a Bot, which already remembers the history that comes with it."""

import mimetypes
import re
from base64 import b64decode
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, Literal

import msgspec

from botharness.core.errors import InvalidInput, Refusal

#: The stock prompts with which Open WebUI, LibreChat and NextChat ask, unseen, for titles, tags and suggestions.
_CHORE = re.compile(
    r"\A\s*(### Task:\n(You are an autocompletion system|(?=.*^<chat_history>))"
    r"|(Provide|Please generate) a concise, 5-word-or-less title for the conversation"
    r"|Please generate a four to five word title summarizing our conversation)",
    re.DOTALL | re.MULTILINE,
)
_INSTRUCTING = ("system", "developer")
_PIECE = 256 * 1024


class _Part(msgspec.Struct, tag_field="type"):
    pass


class _Text(_Part, tag="text"):
    text: str


class _Address(msgspec.Struct):
    url: str


class _Image(_Part, tag="image_url"):
    image_url: _Address | str


class _FileData(msgspec.Struct):
    file_data: str
    filename: str = ""


class _File(_Part, tag="file"):
    file: _FileData


class _Message(msgspec.Struct):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    #: Read only if the message is new, so that a strange part in the history does not end the conversation.
    content: str | list[dict[str, Any]] | None = None


class _Format(msgspec.Struct):
    type: str = "text"


class ChatRequest(msgspec.Struct):
    """Sampling settings and `tools` are left out: a Bot has its own."""

    model: str
    messages: list[_Message]
    stream: bool | None = None
    n: int | None = None
    tool_choice: str | dict[str, Any] | None = None
    response_format: _Format | None = None


@dataclass
class Saying:
    """One `user` message."""

    texts: list[str] = field(default_factory=list)
    files: list[tuple[str, bytes]] = field(default_factory=list)


@dataclass(frozen=True)
class Asked:
    instructions: str
    #: Of the conversation up to each of its messages. The last is the request's own.
    fingerprints: list[str]
    #: The `user` messages that it ends with.
    sayings: list[Saying]


def parse(body: bytes) -> ChatRequest:
    try:
        request = msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"), type=ChatRequest)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InvalidInput(f"The body is not a chat request: {error}.") from error
    if request.n not in (None, 1):
        raise InvalidInput("A Bot gives one answer. Leave `n` out.")
    if request.tool_choice not in (None, "auto", "none"):
        raise InvalidInput("A Bot runs its own tools, and cannot call a client's. Leave `tool_choice` out.")
    if request.response_format and request.response_format.type != "text":
        raise InvalidInput("A Bot answers in text. Leave `response_format` out.")
    return request


def read(request: ChatRequest, scope: str) -> Asked:
    """Requests have the same fingerprint only within one `scope`."""
    # System prompts often hold the time of day, so they are no part of a fingerprint.
    talk = [message for message in request.messages if message.role not in _INSTRUCTING]
    digest, fingerprints, answered = blake2b(scope.encode(errors="replace"), digest_size=16), [], 0
    for message in talk:
        digest.update(msgspec.json.encode(message))
        fingerprints.append(digest.hexdigest())
        if message.role != "user":
            answered = len(fingerprints)
    if not (sayings := [_saying(message) for message in talk[answered:]]):
        raise InvalidInput("`messages` must end with a `user` message.")
    told = [text for message in request.messages if message.role in _INSTRUCTING for text in _saying(message).texts]
    if any(map(_CHORE.match, (*told, *sayings[-1].texts))):
        advice = "Give the app another model for titles, tags and suggestions."
        raise Refusal("background-task", f"That is a chat app's own task, so the Bot was not woken. {advice}")
    return Asked("\n\n".join(told).strip(), fingerprints, sayings)


def _saying(message: _Message) -> Saying:
    if not isinstance(message.content, list):
        return Saying([message.content or ""])
    try:
        parts = msgspec.convert(message.content, list[_Text | _Image | _File])
    except msgspec.ValidationError as error:
        raise InvalidInput(f"A part must be `text`, `image_url`, or `file` with `file_data`: {error}.") from error
    saying = Saying()
    for part in parts:
        match part:
            case _Text(text):
                saying.texts.append(text)
            case _File(file):
                saying.files.append(_decoded(file.file_data, file.filename))
            case _Image(_Address(url) | str(url)):
                if url.startswith("data:"):
                    saying.files.append(_decoded(url, ""))
                else:  # Whether to fetch it is up to the Bot, under its own rules for the web.
                    saying.texts.append(f"Image: {url}")
    return saying


def _decoded(data: str, name: str) -> tuple[str, bytes]:
    """In pieces, because no other thread runs while one is decoded."""
    start = data.rfind(",") + 1
    extension = mimetypes.guess_extension(data[: max(start - 1, 0)].removeprefix("data:").partition(";")[0]) or ""
    pieces, rest = [], ""
    try:
        for offset in range(start, len(data), _PIECE):
            rest += "".join(data[offset : offset + _PIECE].split())
            whole = len(rest) if offset + _PIECE >= len(data) else len(rest) // 4 * 4
            pieces.append(b64decode(rest[:whole], validate=True))
            rest = rest[whole:]
        return name or f"attachment{extension}", b"".join(pieces)
    except ValueError as error:
        raise InvalidInput("An image or a file is not in base64.") from error
