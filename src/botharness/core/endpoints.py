"""HTTP routes that a feature serves itself, for what does not fit a bridge method."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct

from botharness.core.sentence_json import encode_with_sentences

WEBSOCKET, REDIRECT = "websocket", "redirect"
BYTES = "application/octet-stream"


class Endpoint(Struct, frozen=True):
    verb: Literal["GET", "POST"]
    #: May hold `{variables}`.
    path: str
    handler: Handler
    #: Needs no login, so the handler must check who is calling. A foreign `Origin` or `Host` is refused all the same.
    public: bool = False
    #: A browser extension's `Origin` is not foreign to it.
    for_extension: bool = False
    #: This and the rest are for the OpenAPI document.
    about: str = ""
    #: The names of its query parameters. `?` ends those that may be left out.
    query: Sequence[str] = ()
    #: The body: a media type, or the type of its JSON.
    takes: type | str | None = None
    #: The answer: media types, `WEBSOCKET`, `REDIRECT`, or the type of the `value` in the bridge's envelope.
    gives: type | str = "application/json"
    #: It is public only to refuse a wrong token, like all else, in its own words.
    checks_token: bool = False


class OwnAddress(Struct, frozen=True):
    """Where this Host is served."""

    port: int
    #: Further host names that it answers to.
    names: frozenset[str]
    #: What it listens on, as given: an address or a name.
    bound_to: str = "127.0.0.1"
    #: The origin at which a proxy serves it.
    public_url: str | None = None


class Endpoints(ABC):
    """A base class for a service."""

    @abstractmethod
    def endpoints(self) -> Sequence[Endpoint]: ...


def json_response(value: object, status: int = 200) -> web.Response:
    return web.Response(body=encode_with_sentences(value), status=status, content_type="application/json")


def success(value: object, status: int = 200) -> web.Response:
    """`value` in the bridge's envelope."""
    return json_response({"ok": True, "value": value}, status)
