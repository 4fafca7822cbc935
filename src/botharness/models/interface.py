"""What the agent loop asks of a model, in terms that belong to no provider."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, Protocol, TypeVar

import msgspec

from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.models.surrogates import Joiner

Number = TypeVar("Number", int, float)

#: No request comes near these. A figure past them is a server's mistake, and would in time overflow a sum.
_MOST_TOKENS, _MOST_DOLLARS = 10**9, 10_000


class Route(Record, frozen=True):
    """Which model answers, and where."""

    provider: str
    model: str
    base_url: str | None = None
    #: Reasoning effort. None leaves it to the provider.
    effort: str | None = None

    @property
    def author(self) -> str:
        return f"{self.provider}:{self.model}"


class ToolSpec(Record, frozen=True):
    name: str
    description: str
    parameters: dict[str, Any]


class Call(Record, frozen=True):
    id: str
    name: str
    #: Always a JSON object, because strict providers refuse a history that holds anything else.
    arguments: str
    #: Why the call must not run.
    flaw: str | None = None

    @classmethod
    def checked(cls, id: str, name: str, arguments: str, *, cut_off: bool) -> "Call":
        name = name.strip() or "unnamed"
        if cut_off:
            return cls(id, name, "{}", "The output limit cut this call off. Send less at a time.")
        try:
            for _ in range(2):  # Some servers encode what is already JSON text once more.
                if arguments.lstrip().startswith('"'):
                    arguments = msgspec.json.decode(arguments, type=str)
            arguments = Joiner()(arguments.encode()).decode()
            msgspec.json.decode(arguments.strip() or "{}", type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError) as error:
            return cls(id, name, "{}", f"The arguments must be one JSON object: {error}.")
        return cls(id, name, arguments.strip() or "{}")


class Usage(Record, frozen=True):
    """Tokens as the provider counted them. None is unknown, not zero."""

    #: The whole prompt, cached or not.
    input: int | None = None
    cached_input: int | None = None
    cache_write: int | None = None
    output: int | None = None
    #: What was charged, from a gateway that says so.
    dollars: float | None = None

    @property
    def counts(self) -> tuple[int, int, int, int]:
        """The tokens, with zero for unknown."""
        return self.input or 0, self.cached_input or 0, self.cache_write or 0, self.output or 0

    def plausible(self) -> "Usage":
        """Without the figures that cannot be true."""
        prompt, output = _within(self.input, _MOST_TOKENS), _within(self.output, _MOST_TOKENS)
        dollars = _within(self.dollars, _MOST_DOLLARS)
        if prompt is None:
            return Usage(output=output, dollars=dollars)
        cached = _within(self.cached_input, prompt)
        return Usage(prompt, cached, _within(self.cache_write, prompt - (cached or 0)), output, dollars)


def _within(count: Number | None, most: int) -> Number | None:
    return count if count is not None and 0 <= count <= most else None


class Image(Record, frozen=True):
    media_type: str
    data: bytes


class UserMessage(Record, frozen=True, tag=True):
    text: str
    images: tuple[Image, ...] = ()


class Reply(Record, frozen=True, tag=True):
    """One whole response."""

    text: str = ""
    calls: tuple[Call, ...] = ()
    reasoning: str = ""
    #: `provider:model`.
    author: str = ""
    usage: Usage | None = None
    #: Signed or encrypted reasoning, in its provider's own form. Valid only after the messages that it followed.
    opaque: str | None = None


class ToolMessage(Record, frozen=True, tag=True):
    call_id: str
    content: str
    images: tuple[Image, ...] = ()


Message = UserMessage | Reply | ToolMessage


class Request(msgspec.Struct, frozen=True, kw_only=True):
    system: str
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    #: False asks for text alone.
    may_call: bool = True
    #: Shared by requests whose `messages` only grow. What was made of the earlier ones is kept here, to be made once.
    memo: dict[object, Any] = msgspec.field(default_factory=dict)

    @property
    def cache_key(self) -> str:
        """The same for requests that start alike, so that a provider sends them to the machine that has them cached."""
        return sha256(self.system.encode()).hexdigest()[:32]


class PartialCall(msgspec.Struct):
    """A call that is still streaming in."""

    id: str = ""
    name: str = ""
    arguments: str = ""


class OnProgress(Protocol):
    def __call__(self, calls: Sequence[PartialCall], text: Sequence[str] = (), /) -> None:
        """All of a response so far, with its text in the pieces that it came in. Reasoning is left out."""


class Model(Protocol):
    async def respond(self, request: Request, on_progress: OnProgress) -> Reply:
        """Returns a whole response or raises `ModelError`. Calls `on_progress` whenever it has grown."""


class ModelError(Refusal):
    def __init__(self, code: str, message: str, *, transient: bool = False, retry_after: float | None = None) -> None:
        super().__init__(code, message)
        self.transient = transient
        self.retry_after = retry_after
        #: What the failed attempt is known to have used.
        self.usage: Usage | None = None
        #: What the model wrote, if the server refused to pass it on as a call.
        self.rejected_call: str | None = None
